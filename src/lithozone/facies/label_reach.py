"""Which predictions lie beyond the part of the section that was described, where no score says how good they are."""

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field

MARGIN = 100.0  # metres above the shallowest label and below the deepest that still count as like them
WORTH_SAYING = 0.1  # of the classified samples


def beyond_labels(field: Field, predictions: pd.DataFrame) -> Array:
    """Mark the classified rows of a whole field's predictions that lie in a zone with no labels in any well.

    Where a row or the labels have no zone, it is beyond them if it lies over 100 m above or below them all.
    """
    labelled = predictions["given_facies"].notna().to_numpy()
    if not labelled.any():
        return np.zeros(len(predictions), dtype=bool)
    depth = np.empty(len(predictions))
    md = predictions["md"].to_numpy() * METRES[predictions["unit"].iloc[0]]
    for name, rows in predictions.groupby("well", sort=False).indices.items():
        depth[rows] = field.wells[str(name)].tvd(md[rows])
    beyond = (depth < depth[labelled].min() - MARGIN) | (depth > depth[labelled].max() + MARGIN)
    zones = predictions["zone"]
    if len(described := zones[labelled].dropna().unique()):
        beyond = np.where(zones.notna(), ~zones.isin(described), beyond)
    return np.asarray(beyond & predictions["facies"].notna().to_numpy())


def reach_in_words(predictions: pd.DataFrame, beyond: Array) -> str:
    """Return a warning for the reader if much of the prediction lies beyond the labels, and otherwise nothing."""
    share = beyond.sum() / max(predictions["facies"].count(), 1)
    if share < WORTH_SAYING:
        return ""
    return (
        f"{share:.0%} of the classified samples lie in zones or at depths where no facies is described. "
        "The classifier can only name the facies that it has met, so distrust it there."
    )
