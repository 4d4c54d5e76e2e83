"""Wells with their logs, described facies and predicted facies."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lithozone.model import METRES, Array, Field

from .gaps import with_gaps
from .panel import build_panel
from .panel_figure import draw_panel
from .tracks import Track, class_track, share_track

TALLEST = 150.0  # metres shown; over more, beds cannot be told apart


def draw_facies_well(field: Field, well: str, predictions: pd.DataFrame, colours: Mapping[str, str]) -> Figure:
    """Draw a well's logs beside its labels, predicted facies and their probabilities.

    ``predictions`` is a classifier's table, or a validation's samples. Of a long interval, the part with the
    most beds is shown.
    """
    rows = predictions[predictions["well"] == well]
    depths, md = rows["md"].to_numpy() * METRES[rows["unit"].iloc[0]], with_gaps(field.wells[well]).md
    given = "true" if "true" in rows else "given_facies"
    shown = rows[given if rows[given].notna().any() else "facies"]
    window = _busiest(depths[shown.notna()], pd.factorize(shown.dropna())[0])
    # On the log's own samples, so that what was not scored is left blank.
    rows = rows.set_axis(np.searchsorted(md, depths - 1e-3)).groupby(level=0).head(1).reindex(range(len(md)))
    tracks: list[Track] = []
    if rows[given].notna().any():
        cored = (field.facies.loc[field.facies["well"] == well, "source"] == "core").all()
        tracks.append(class_track("Core" if cored else "Described", md, rows[given], colours))
    tracks.append(class_track("Predicted", md, rows["facies"], colours))
    probabilities = {column[2:]: rows[column] for column in rows if column.startswith("p_")}
    if probabilities:
        tracks.append(share_track("Probability", md, probabilities, colours))
    panel = build_panel(field, [well], extra={well: tracks}, unit=field.facies_unit)
    return draw_panel(panel, window=window)


def _busiest(md: Array, facies: Array) -> tuple[float, float]:
    changes = md[np.flatnonzero(np.diff(facies, prepend=-1))]
    first = changes[(np.searchsorted(changes, changes + TALLEST) - np.arange(len(changes))).argmax()]
    top = md[0] if md[-1] - md[0] <= TALLEST else first
    base = md[np.searchsorted(md, top + TALLEST, side="right") - 1]
    return top - 2, base + 2
