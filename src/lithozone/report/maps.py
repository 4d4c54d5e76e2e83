"""What maps of picks are coloured by, and the report's section of them."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from lithozone import plots, tops
from lithozone.model import Array, Field
from lithozone.tops.zones import zone_under

from .page import Section

#: What a map of picks can be coloured by.
MapKind = Literal["depth", "thickness", "confidence"]


def map_values(
    field: Field, picks: pd.DataFrame, queue: pd.DataFrame, kind: MapKind, top: str = ""
) -> tuple[dict[str, float], str]:
    """Return a number for each well that has one, and what the numbers are.

    ``picks`` holds every well's tops, and ``queue`` is their review queue. Confidence is one less the doubt
    of the top or, with no ``top``, of the well's most doubtful one.
    """
    unit = field.tops_unit
    if kind == "confidence":
        if top:
            picks, queue = picks[picks["top"] == top], queue[queue["top"] == top]
        doubt = queue.groupby("well")["doubt"].max().reindex(picks.dropna(subset="md")["well"].unique(), fill_value=0)
        values, label = 100 * (1 - doubt), "Confidence (%)" if top else "Confidence, worst top (%)"
    elif kind == "thickness":
        zones = tops.zone_thicknesses(field, picks)
        zone = zone_under(field, top)
        absent = tops.wells_without_zone(picks, zone)
        values = zones[zones["zone"] == zone].groupby("well")["thickness_tvd"].first()
        values = values.combine_first(pd.Series(0.0, index=absent))
        label = f"Vertical thickness ({unit})" if zone == top else f"Vertical thickness of {zone} ({unit})"
    else:
        rows = picks[picks["top"] == top]
        depth = "tvdss" if rows["tvdss"].notna().any() else "md"
        values, label = rows.groupby("well")[depth].min(), f"{depth.upper()} ({unit})"
    return values.dropna().to_dict(), label


def top_places(picks: pd.DataFrame, top: str) -> dict[str, Array]:
    """Return the easting and northing at which each well meets a top."""
    rows = picks[picks["top"] == top].dropna(subset=["easting", "northing"])
    return dict(zip(rows["well"], rows[["easting", "northing"]].to_numpy(), strict=True))


def maps_section(field: Field, picks: pd.DataFrame, queue: pd.DataFrame, line: Sequence[str]) -> Section:
    """Map the wells with the line of the panel, confidence, and a top and a zone of the main interval."""
    section = Section("Maps")
    placed, paths = picks.dropna(subset="md"), plots.well_paths(field)
    if not paths or placed.empty:
        return section.text("There are no maps, since no well has both a position and a top.")
    done = plots.interpreted_wells(field) | {name for name, well in field.wells.items() if well.finished}
    groups = {"Interpreted": [name for name in field.wells if name in done]}
    groups["Picked"] = [name for name in placed["well"].unique() if name not in done]
    groups["No tops"] = sorted(set(field.wells).difference(*groups.values()))
    caption = "Wells where their logs end, and the line of the correlation panel. Crowded names are left out."
    section.figure(plots.draw_well_map(field, None, "Wells", groups, line), "map-wells", caption)

    def add(kind: MapKind, top: str, caption: str) -> None:
        values, label = map_values(field, picks, queue, kind, top)
        if values:
            title = f"{top}: {label}" if top else label
            places, limits = top_places(picks, top), (0, 100) if kind == "confidence" else None
            figure = plots.draw_well_map(field, values, title, groups, (), plots.SHADES[kind], places, limits)
            blank = " White wells have no value." if any(name not in values for name in paths) else ""
            section.figure(figure, f"map-{kind}", caption + blank)

    add("confidence", "", "Low values mark the wells to look at first.")
    if common := plots.common_tops(field.with_picks(picks), list(field.wells)):
        add("depth", common[len(common) // 2], "A top in the middle of the picked interval, where each well meets it.")
    thickness = tops.zone_thicknesses(field, picks).groupby("zone")["thickness_tvd"].median().reindex(common)
    if thickness.max() > 0:
        add("thickness", thickness.idxmax(), "The interval's thickest zone. The workbench maps every top and zone.")
    return section
