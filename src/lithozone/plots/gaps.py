"""Stretches where nothing was measured, made into nulls so that no curve, shading or bed is drawn across them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lithozone.model import Array, Well

GAP = 2.5  # steps; samples further apart have a gap between them
NEARBY_STEPS = 21  # that the usual step is taken from, since spliced runs may be sampled differently


def gap_starts(md: Array) -> Array:
    """Return the depth of the first missing sample of each stretch where a log has no rows."""
    steps = np.diff(md)
    if not steps.size or steps.max() <= GAP * steps.min():
        return np.empty(0)
    from scipy.ndimage import median_filter

    usual = median_filter(steps, NEARBY_STEPS, mode="reflect")
    gaps = steps > GAP * usual
    return np.asarray(md[:-1][gaps] + usual[gaps])


def with_gaps(well: Well) -> Well:
    """Return the well with a null sample in each gap."""
    starts = gap_starts(well.md)
    rows = np.searchsorted(well.md, starts)
    curves = {name: np.insert(values, rows, np.nan) for name, values in well.curves.items()}
    if "RHOB" in curves:  # a density of zero is a null by another name, and would be shaded as gas crossover
        curves["RHOB"] = np.where(curves["RHOB"] > 0, curves["RHOB"], np.nan)
    return replace(well, md=np.insert(well.md, rows, starts), curves=curves)


def samples_with_gaps(samples: pd.DataFrame) -> pd.DataFrame:
    """Return one well's table of samples with a row in each gap that holds only its ``md``."""
    starts = gap_starts(samples["md"].to_numpy(float))
    if not starts.size:
        return samples
    return pd.concat([samples, pd.DataFrame({"md": starts})], ignore_index=True).sort_values("md", kind="stable")
