"""A well's tracks for the workbench, with nothing drawn where nothing was measured."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter

from lithozone.model import METRES, Array, Well
from lithozone.plots import Track
from lithozone.plots.tracks import CurveTrack

GAP = 2.5  # steps; samples further apart have a gap between them
NEARBY_STEPS = 21  # that the usual step is taken from, since spliced runs may be sampled differently


def gap_starts(md: Array) -> Array:
    """Return the depth of the first missing sample of each stretch where a log has no rows."""
    steps = np.diff(md)
    usual = median_filter(steps, NEARBY_STEPS, mode="reflect") if steps.size else steps
    gaps = steps > GAP * usual
    return np.asarray(md[:-1][gaps] + usual[gaps])


def with_gaps(well: Well) -> Well:
    """Return the well with a null sample in each gap, so that curves and shading break there."""
    starts = gap_starts(well.md)
    rows = np.searchsorted(well.md, starts)
    curves = {name: np.insert(values, rows, np.nan) for name, values in well.curves.items()}
    if "RHOB" in curves:  # a density of zero is a null by another name, and would be shaded as gas crossover
        curves["RHOB"] = np.where(curves["RHOB"] > 0, curves["RHOB"], np.nan)
    return replace(well, md=np.insert(well.md, rows, starts), curves=curves)


def facies_with_gaps(well: Well, predicted: pd.DataFrame) -> pd.DataFrame:
    """Return a well's predicted facies with a row of no facies in each gap, so that no bed runs across it."""
    if predicted.empty:
        return predicted
    unit = predicted["unit"].iloc[0]
    nulls = pd.DataFrame({"well": well.name, "md": gap_starts(well.md) / METRES[unit], "unit": unit})
    return pd.concat([predicted, nulls], ignore_index=True).sort_values("md", kind="stable")


def track_name(track: Track) -> str:
    """Return the name by which the page shows and hides a track."""
    return track.curves[0].name if isinstance(track, CurveTrack) else track.title
