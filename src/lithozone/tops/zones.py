"""Zones between picks: their thicknesses, and as a log."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lithozone.model import METRES, Field, Well, zones_at
from lithozone.model.stratigraphy import SAME_DEPTH

THICKNESS_COLUMNS = ["well", "zone", "top", "base", "thickness_md", "thickness_tvd", "unit", "status"]


def zone_thicknesses(field: Field, picks: pd.DataFrame) -> pd.DataFrame:
    """Return each zone's thickness along the hole and vertically, in the field's unit.

    A zone is named for its top and ends at the next one; a well's last zone has no base. ``status`` is ``given``
    when both ends are the user's. Wells that ``picks`` leaves out are taken from the field's own tops.
    """
    scale, rows = METRES[field.tops_unit], []
    for well, tops in _tops_by_well(field, picks):
        md, given = tops["md"].to_numpy(), (tops["status"] == "given").to_numpy()
        lengths = [md, np.append(md[1:], np.nan), np.diff(md, append=np.nan), np.diff(well.tvd(md), append=np.nan)]
        status = np.where(given & np.append(given[1:], True), "given", "picked")
        for zone, row, kind in zip(tops["top"], np.transpose(lengths) / scale, status, strict=True):
            rows.append((well.name, zone, *row, field.tops_unit, kind))
    return pd.DataFrame(rows, columns=THICKNESS_COLUMNS).round(3)


def zone_under(field: Field, top: str) -> str:
    """Return the name of the zone that a top opens.

    That is its own, unless the user put the next top at the same depth in every well that has both (and two do).
    Then the two are names of one surface, as of a group and its first formation, and the zone takes the later.
    """
    order = field.stratigraphy.order
    if top not in order:
        return top
    depths = field.zone_tops.groupby(["top", "well"])["md"].min().dropna()
    for lower in order[order.index(top) + 1 :]:
        apart = (depths[lower] - depths[top]).dropna()
        if len(apart) < 2 or (apart.abs() >= SAME_DEPTH).any():
            break
        top = lower
    return top


def wells_without_zone(picks: pd.DataFrame, zone: str) -> list[str]:
    """Return the wells in which a zone has no thickness: its top is absent, and the hole goes past its place.

    ``picks`` lists each well's tops in order. Where no deeper top has a depth, the zone may just not be reached.
    """
    horizons = picks[picks["type"] == "horizon"] if "type" in picks else picks
    has_depth = horizons["md"].notna()
    below_a_pick = has_depth.groupby(horizons["well"]).cummax()
    above_a_pick = has_depth[::-1].groupby(horizons["well"]).cummax()[::-1]
    stated = horizons["origin"] == "person" if "origin" in horizons else False
    absent = (horizons["top"] == zone) & (horizons["status"] == "absent") & (stated | (below_a_pick & above_a_pick))
    return list(horizons.loc[absent, "well"].unique())


def zone_logs(field: Field, picks: pd.DataFrame) -> pd.DataFrame:
    """Return ``well``, ``md``, ``unit`` and ``zone`` at every log sample; no zone above a well's first top."""
    zoned = [(well, tops) for well, tops in _tops_by_well(field, picks) if well.has_log]
    zones = np.concatenate([zones_at(tops, well.md) for well, tops in zoned] or [np.empty(0)])
    names = dict.fromkeys([*field.stratigraphy.order, *(top for _, tops in zoned for top in tops["top"])])
    return pd.DataFrame(
        {
            "well": np.repeat([well.name for well, _ in zoned], [len(well.md) for well, _ in zoned]),
            "md": (np.concatenate([well.md for well, _ in zoned] or [np.empty(0)]) / METRES[field.tops_unit]).round(4),
            "unit": field.tops_unit,
            "zone": pd.Categorical(zones, categories=list(names)),
        }
    )


def _tops_by_well(field: Field, picks: pd.DataFrame) -> Iterator[tuple[Well, pd.DataFrame]]:
    """Yield each well's given and picked horizons in metres, from the top down."""
    ours = picks[picks["status"] == "picked"]
    tops = pd.concat([field.horizons, ours.assign(md=ours["md"] * ours["unit"].map(METRES).astype(float))]).dropna(
        subset="md"
    )
    ordered = dict.fromkeys([*field.stratigraphy.order, *picks["top"]])
    tops = tops.assign(
        rank=tops["top"].map({top: number for number, top in enumerate(ordered)}), level=tops["md"].round(3)
    )
    by_well = dict(list(tops.sort_values(["level", "rank"])[["well", "top", "md", "status"]].groupby("well")))
    return ((well, by_well[name]) for name, well in field.wells.items() if name in by_well)
