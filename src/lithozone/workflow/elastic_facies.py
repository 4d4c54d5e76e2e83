"""Handing facies, described or predicted, to the elastic methods."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lithozone import elastic, facies
from lithozone.model import METRES, Field, InputError, MissingData, centred_beds, facies_table
from lithozone.runtime.monitor import capture_findings

GAMMA_WELLS, OTHER_WELLS = 4, 12  # checked by default, and the most that are only learned from
#: Logs that owe nothing to the gamma ray. Computed curves, such as shale volume and effective porosity, often do.
_FREE_OF_GAMMA = ("RHOB", "DPHI", "NPHI", "PE", "DT", "DTS", "VP", "VS", "AI", "VPVS", "RDEP", "RMED", "RSHA")


def predict_facies(field: Field, settings: Mapping[str, Any], wells: Sequence[str] | None = None) -> pd.DataFrame:
    """Train the default facies classifier, and predict these wells, or all."""
    return facies.make_classifier(field, None, settings).fit(field).predict(field, wells)


def with_predicted(field: Field, predictions: pd.DataFrame) -> Field:
    """Return the field with a classifier's table in place of its described facies."""
    beds = []
    for name, rows in predictions.groupby("well", sort=False):
        md = (rows["md"] * rows["unit"].map(METRES)).to_numpy()
        labels = rows["facies"].astype(object).fillna("").to_numpy()
        tops, bases, names = centred_beds(md, labels, field.wells[str(name)].step)
        beds.append(pd.DataFrame({"well": name, "top": tops, "base": bases, "facies": names}))
    table = facies_table(pd.concat(beds) if beds else None)
    return replace(field, facies=table[table["facies"] != ""])


def gamma_check(
    field: Field, predictions: pd.DataFrame, settings: Mapping[str, Any], wells: Sequence[str] | None = None
) -> elastic.GammaCheck:
    """Make synthetic gamma ray logs, with a second facies classifier that never sees the gamma ray as a control.

    By default four wells are checked, those with no described facies first.
    """
    able = [
        well.name
        for well in field.wells.values()
        if np.isfinite(well.curves.get("GR", np.nan) * elastic.elastic_logs(well)["vpvs"]).any()
    ]
    if not able:
        raise MissingData(f"no well in {field.name} has gamma ray beside sonic and shear logs, to make a synthetic one")
    described = {*field.facies["well"]}
    wells = wells or sorted(able, key=lambda name: name in described)[:GAMMA_WELLS]
    others = [name for name in able if name not in wells]
    used = [*wells, *np.random.default_rng(0).permutation(others)[:OTHER_WELLS].tolist()]
    predicted = with_predicted(field, predictions[predictions["well"].isin(used)])
    control = _predicted_without_gamma(field, settings, [name for name in used if name in able])
    return elastic.synthetic_gamma(predicted, control, wells, random_state=int(settings.get("random_state", 0)))


def _predicted_without_gamma(field: Field, settings: Mapping[str, Any], names: Sequence[str]) -> Field | None:
    """Tops are left out too, since they are mostly picked on the gamma ray."""
    with capture_findings():
        shifted = facies.with_shifted_core(field)
        wells = {
            name: replace(well, curves={curve: log for curve, log in well.curves.items() if curve in _FREE_OF_GAMMA})
            for name, well in field.wells.items()
        }
        bare = replace(shifted, wells=wells, tops=field.tops[:0], facies=shifted.facies.assign(source="log"))
        try:
            return with_predicted(field, predict_facies(bare, {**settings, "curves": None}, names))
        except InputError:
            return None
