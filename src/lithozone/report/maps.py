"""What maps of picks are coloured by, and the report's section of them."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from lithozone import plots, tops
from lithozone.model import Array, Field

from .page import Section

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
        absent = tops.wells_without_zone(picks, top)
        values = zones[zones["zone"] == top].groupby("well")["thickness_tvd"].first()
        values, label = values.combine_first(pd.Series(0.0, index=absent)), f"Vertical thickness ({unit})"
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
    """Map the wells with the line of the panel, confidence, the most often picked top and the thickest zone."""
    section = Section("Maps")
    placed = picks.dropna(subset="md")
    if not plots.well_paths(field) or placed.empty:
        return section.text("There are no maps, since no well has both a position and a top.")
    done = plots.interpreted_wells(field)
    groups = {"Interpreted": [name for name in field.wells if name in done]}
    groups["Picked"] = [name for name in placed["well"].unique() if name not in done]
    groups["No tops"] = sorted(set(field.wells).difference(*groups.values()))
    caption = "Wells where their logs end, and the line of the correlation panel."
    section.figure(plots.draw_well_map(field, None, "Wells", groups, line), "map-wells", caption)

    def add(kind: MapKind, top: str, caption: str) -> None:
        values, label = map_values(field, picks, queue, kind, top)
        if values:
            title = f"{top}: {label}" if top else label
            figure = plots.draw_well_map(field, values, title, groups, (), plots.SHADES[kind], top_places(picks, top))
            section.figure(figure, f"map-{kind}", caption)

    add("confidence", "", "Low values mark the wells to look at first.")
    add(
        "depth",
        plots.usual_datum(field.with_picks(picks), list(field.wells)),
        "Given and picked tops, each where its well meets it.",
    )
    thickness = tops.zone_thicknesses(field, picks).groupby("zone")["thickness_tvd"].sum()
    if thickness.any():
        add("thickness", thickness.idxmax(), "The thickest zone. The workbench maps every top and zone.")
    return section
