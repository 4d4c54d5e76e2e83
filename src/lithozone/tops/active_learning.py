"""Which of our picks would teach the picker most, if a person decided on them.

While few wells have a top, the most doubtful picks make poor examples: they lie in the oddest wells, and the doubts
themselves cannot be trusted yet. A pick in the middle of the wells that still lack the top teaches more.
"""

import numpy as np
import pandas as pd

from lithozone.model import Array

# A decision is worth: doubt + TEACHING / examples² * coverage * probability / (1 + tops in its well) ** SAME_WELL.
TEACHING = 40.0
SAME_WELL = 0.15
ENOUGH_EXAMPLES = 20  # wells with a top, from which one more teaches next to nothing
PLANNED = 40  # decisions that are ordered one by one; by the end of them the picker will have been trained again
MOST_CANDIDATES = 200  # for each top


class _Top:
    """One top's candidates, as rows of the queue, and how far each is from the nearest well that has the top."""

    def __init__(self, rows: Array, places: Array, example_places: Array) -> None:
        self.rows = rows
        self.examples = len(example_places)
        self._apart = np.linalg.norm(places[:, None] - places, axis=2)
        to_examples = np.linalg.norm(places[:, None] - example_places, axis=2)
        self._nearest = np.fmin.reduce(to_examples, axis=1, initial=np.nanmax(self._apart, initial=0) + 1)

    def teaching(self) -> Array:
        """Return TEACHING / examples² * coverage: how much nearer a candidate brings the rest to an example, 0 to 1."""
        nearer = np.nansum(np.maximum(self._nearest[:, None] - self._apart, 0), axis=0)
        coverage = nearer / nearer.max() if nearer.any() else np.ones(len(nearer))
        return np.asarray(TEACHING / self.examples**2 * coverage)

    def decide(self, row: int) -> None:
        self.examples += 1
        self._nearest = np.fmin(self._nearest, self._apart[np.searchsorted(self.rows, row)])


def plan_review(queue: pd.DataFrame, given: pd.DataFrame) -> list[tuple[int, bool]]:
    """Return the positions of the queue's rows to review first, each with whether it was chosen more to teach.

    ``given`` holds the user's own picks. The plan is empty where every top has enough of them.
    """
    tops = _young_tops(queue, given)
    if not tops:
        return []
    doubt, probability = queue["doubt"].to_numpy(), queue["probability"].fillna(1).to_numpy()
    well, names = pd.factorize(queue["well"])
    tops_in_well = given["well"].value_counts().reindex(names, fill_value=0).to_numpy().copy()
    suspect = (queue["status"] == "given").to_numpy()  # a wrong example misleads, so these come first of all
    teaching = np.zeros(len(queue))
    top_of: dict[int, _Top] = {}
    for top in tops:
        teaching[top.rows] = top.teaching()
        top_of |= dict.fromkeys(top.rows.tolist(), top)

    plan, waiting = [], np.ones(len(queue), dtype=bool)
    for _ in range(min(PLANNED, len(queue))):
        taught = teaching * probability / (1 + tops_in_well[well]) ** SAME_WELL
        among = waiting & suspect if (waiting & suspect).any() else waiting
        row = int(np.where(among, doubt + taught, -np.inf).argmax())
        plan.append((row, bool(taught[row] > doubt[row])))
        waiting[row] = False
        tops_in_well[well[row]] += 1
        if chosen := top_of.get(row):
            chosen.decide(row)
            teaching[chosen.rows] = chosen.teaching()
    return plan


def _young_tops(queue: pd.DataFrame, given: pd.DataFrame) -> list[_Top]:
    places = queue[["easting", "northing"]].to_numpy(float)
    counts = given["top"].value_counts()
    tops = []
    for name in counts.index[counts < ENOUGH_EXAMPLES]:
        rows = np.flatnonzero((queue["top"] == name) & (queue["status"] == "picked"))
        rows = rows[:: len(rows) // MOST_CANDIDATES + 1]
        if len(rows):
            examples = given.loc[given["top"] == name, ["easting", "northing"]].to_numpy(float)
            tops.append(_Top(rows, places[rows], examples))
    return tops
