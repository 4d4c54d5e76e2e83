"""The table of picks that every picker returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from lithozone.model import METRES, Array, Field, Well

Status = Literal["given", "picked", "absent", "above_log", "below_log", "no_data"]
#: The statuses of a top that was looked for and has no depth.
NO_DEPTH = ("absent", "above_log", "below_log")

#: One well's known tops: measured depth in metres, or None for a top marked absent.
Known = Mapping[str, float | None]

#: The table's columns, each with its type. An empty table has them too, so that tables can be joined.
COLUMNS: dict[str, type] = {
    "well": str,
    "top": str,
    "md": float,
    "md_low": float,
    "md_high": float,
    "unit": str,
    "probability": float,
    "status": str,
    "tvdss": float,
    "easting": float,
    "northing": float,
    "md_alternative": float,
    "alternative_probability": float,
    "origin": str,
    "notes": str,
    "type": str,
    "interpreter": str,
    "qualifier": str,
    "observation": str,
}


@dataclass(frozen=True)
class Pick:
    """One top in one well, in metres. ``md_alternative`` is a second likely depth, where there is one.

    ``easting``, ``northing`` and ``tvdss`` are set only where the user gave them. Others follow the well's path.
    """

    well: str
    top: str
    status: Status
    md: float = np.nan
    md_low: float = np.nan
    md_high: float = np.nan
    probability: float = np.nan
    md_alternative: float = np.nan
    alternative_probability: float = np.nan
    origin: str = "predicted"
    notes: str = ""
    type: str = "horizon"
    interpreter: str = ""
    qualifier: str = ""
    observation: str = ""
    easting: float = np.nan
    northing: float = np.nan
    tvdss: float = np.nan


def known_tops(field: Field, origins: Sequence[str] = ("person", "accepted")) -> dict[str, dict[str, float | None]]:
    """Return each well's known tops. Of a repeated top, the shallowest pick is given."""
    known: dict[str, dict[str, float | None]] = {}
    rows = field.horizons[field.horizons["origin"].isin(origins)].sort_values("md")
    for well, top, md, status in zip(*(rows[name].tolist() for name in ("well", "top", "md", "status")), strict=True):
        if status == "absent" or np.isfinite(md):
            known.setdefault(well, {}).setdefault(top, None if status == "absent" else md)
    return known


def bracketed(picked: Array) -> Array:
    """Mark the tops from each well's first pick to its last, given where they are picked as ``(wells, tops)``."""
    below_first = np.maximum.accumulate(picked, axis=1)
    above_last = np.maximum.accumulate(picked[:, ::-1], axis=1)[:, ::-1]
    return np.asarray(below_first & above_last)


def wells_to_pick(field: Field, order: Sequence[str], names: Iterable[str] | None) -> list[Well]:
    """Return the named wells or, by default, every well that lacks any of the tops and is not finished."""
    if names is not None:
        return field.select(names)
    known = known_tops(field)
    return [well for well in field.select() if not well.finished and set(order) - set(known.get(well.name, ()))]


def pick_table(field: Field, order: Sequence[str], wells: Sequence[Well], picks: Iterable[Pick]) -> pd.DataFrame:
    """Join new picks with everything the user gave in those wells, in the user's unit, by well and top.

    A finished well gains no picks: the tops that it lacks are absent.
    """
    own = field.tops[field.tops["well"].isin([well.name for well in wells]) & (field.tops["origin"] != "predicted")]
    given = [_as_given(row) for row in own.itertuples() if row.status == "absent" or np.isfinite(row.md)]
    taken = {(pick.well, pick.top) for pick in given}
    by_well: dict[str, list[Pick]] = {well.name: [] for well in wells}
    finished = {well.name for well in wells if well.finished}
    ours = [pick for pick in picks if pick.well not in finished]
    ours += [Pick(name, top, "absent", notes="the well is finished") for name in finished for top in order]
    for pick in [*given, *(pick for pick in ours if (pick.well, pick.top) not in taken)]:
        by_well[pick.well].append(pick)

    rank = {top: number for number, top in enumerate(order)}
    rows = []
    for well in wells:
        listed = sorted(by_well[well.name], key=lambda pick: rank.get(pick.top, len(rank)))
        depths = np.array([pick.md for pick in listed])
        places = np.where(np.isnan(depths)[:, None], np.nan, well.position(depths))
        stated = np.array([(pick.easting, pick.northing, pick.tvdss) for pick in listed]).reshape(-1, 3)
        places = np.where(np.isnan(stated), places, stated)
        for pick, (easting, northing, tvdss) in zip(listed, places, strict=True):
            notes = "; ".join(filter(None, [pick.notes, *well.doubts])) if pick.origin == "predicted" else ""
            rows.append({**vars(pick), "easting": easting, "northing": northing, "tvdss": tvdss, "notes": notes})
    table = pd.DataFrame(rows, columns=list(COLUMNS)).assign(unit=field.tops_unit).astype(COLUMNS)
    lengths = ["md", "md_low", "md_high", "tvdss", "md_alternative"]
    table[lengths] = (table[lengths] / METRES[field.tops_unit]).round(4)
    return table.round({"probability": 3, "alternative_probability": 3, "easting": 2, "northing": 2})


def _as_given(row: Any) -> Pick:
    """Return a row of ``Field.tops`` as a pick, with all that the user said about it."""
    kept = ("origin", "type", "interpreter", "qualifier", "observation", "easting", "northing", "tvdss")
    said = {name: getattr(row, name) for name in kept}
    if row.status == "absent":
        return Pick(row.well, row.top, "absent", probability=0.0, **said)
    return Pick(row.well, row.top, "given", row.md, row.md, row.md, 1.0, **said)
