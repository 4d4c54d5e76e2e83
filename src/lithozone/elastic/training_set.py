"""The well samples that the facies densities are learned from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lithozone.model import Finding
from lithozone.runtime.monitor import notify

from .upscaling import RockLog, upscale

PURE = 0.8  # a facies that never fills this share of a window is only seen mixed with others
THIN_SAMPLES = 4  # of the logs themselves, kept for such a facies


def usable_attributes(logs: Sequence[RockLog]) -> list[str]:
    """Return ``ai``, with ``vpvs`` if at least two facies have it."""
    with_shear = {name for log in logs for name in pd.unique(log.facies[log.in_zones & np.isfinite(log.ai + log.vpvs)])}
    return ["ai", "vpvs"] if len(with_shear - {None}) > 1 else ["ai"]


def training_samples(
    logs: Sequence[RockLog], resolution: float, facies_scale: float | None, attributes: Sequence[str]
) -> pd.DataFrame:
    """Return the averaged samples that have a facies and the attributes.

    Rows marked ``thin`` are log samples of a facies that never fills a window, so that it can still be recognised.
    """
    labelled = [*attributes, "facies"]
    samples = upscale(logs, resolution, facies_scale).dropna(subset=labelled).assign(thin=False)
    if not resolution:
        return samples.reset_index(drop=True)
    purest = samples.groupby("facies")["purity"].max()
    thick = {None, *purest.index[purest >= PURE]}
    with_thin = [log for log in logs if not thick.issuperset(log.facies)]
    unaveraged = upscale(with_thin, 0) if with_thin else samples[:0]
    thin = unaveraged[~unaveraged["facies"].isin(thick)].dropna(subset=labelled)
    tables = [samples]
    for name, rows in thin.groupby("facies"):
        message = (
            f"{name} never fills a window of {facies_scale or resolution:.3g} m; its density also takes in "
            "a few samples of the logs themselves, in case it thickens between the wells"
        )
        notify(Finding("facies below seismic resolution", message, "note"))
        spaced = (np.arange(THIN_SAMPLES) + 0.5) / THIN_SAMPLES * len(rows)
        tables.append(rows.sort_values("ai").iloc[spaced.astype(int)].assign(thin=True))
    return pd.concat(tables, ignore_index=True)
