"""The report's account of picked tops: which to check first, and the correlation panel."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lithozone import plots
from lithozone.model import METRES, Field, counted
from lithozone.plots.panel import Posterior

from .page import Section

SHOWN = 8  # picks to check first


def tops_in_words(field: Field, picks: pd.DataFrame, saved_model: bool) -> str:
    """Say what was learned from and what was picked."""
    taught = field.horizons.dropna(subset="md")
    learned = f"Learned from {counted(len(taught), 'top')} in {counted(taught['well'].nunique(), 'well')}"
    learned = "Used a saved model" if saved_model else learned
    picked = picks[picks["status"] == "picked"]
    if picked.empty:
        return f"{learned}, and found no further top to pick."
    unread = picks.loc[picks["status"] == "no_data", "well"].nunique()
    skipped = f" {counted(unread, 'well')} had no usable log." if unread else ""
    return f"{learned}, and picked {len(picked):,} more in {counted(picked['well'].nunique(), 'well')}.{skipped}"


def review_section(
    field: Field, picks: pd.DataFrame, queue: pd.DataFrame, support: Sequence[str], posteriors: Mapping[str, Posterior]
) -> Section:
    """List the head of the review queue, and draw its first pick among the wells that ``support`` it."""
    if queue.empty:
        return Section("Picks to check first", "There is nothing to check.")
    first, unit = queue.iloc[0], field.tops_unit
    suspects = int((queue["status"] == "given").sum())
    own = f" The logs disagree with {suspects:,} of your own picks." if suspects else ""
    summary = f"Start with {first['top']} in {first['well']} ({first['reason']}).{own}"
    rows = queue.head(SHOWN)
    ranges = [f"{low:.1f} – {high:.1f}" if high >= low else "" for low, high in rows[["md_low", "md_high"]].to_numpy()]
    table = pd.DataFrame(
        {
            **{"Well": rows["well"], "Top": rows["top"], f"MD ({unit})": rows["md"]},
            **{f"Model's 80% range ({unit})": ranges, "Doubt": rows["doubt"], "Why": rows["reason"]},
        }
    )
    section = Section("Picks to check first", summary)
    caption = f"The most doubtful of {len(queue):,}. `lithozone serve` steps through them all."
    section.table(table, caption, formats={f"MD ({unit})": ".1f", "Doubt": ".0%"}, colours=plots.zone_colours(field))

    # Where the user's pick is in doubt, or we left a top out, the depth that we would suggest is drawn as a pick.
    suggested = queue[queue["status"] != "picked"].dropna(subset="md_alternative")
    drawn = pd.concat([picks, suggested.assign(md=suggested["md_alternative"], status="picked")])
    wells = plots.beside_support(field, first["well"], first["top"], support)
    panel = plots.build_panel(field, wells, drawn, posteriors=posteriors)
    depths = first[["md", "md_low", "md_high", "md_alternative"]].astype(float).dropna()
    apart = (depths - depths.iloc[0]).abs().max() * METRES[unit] if len(depths) else 0
    half = max(plots.close_reach(panel.columns), 1.3 * apart)
    caption = f"{first['top']} in {first['well']}, among the interpreted wells that it was correlated with."
    return section.figure(plots.draw_panel(panel, first["top"], (-half, half), height=4), "first-to-check", caption)


def panel_section(
    field: Field, picks: pd.DataFrame, wells: Sequence[str], extra: Mapping[str, Sequence["plots.Track"]]
) -> Section:
    """Draw the wells flattened on a top with their usual logs, and a longer section of gamma ray in TVDSS."""
    section = Section("Correlation panel")
    datum = plots.usual_datum(field.with_picks(picks), wells)
    caption = "Picked wells among interpreted neighbours" + ("." if datum == "md" else f", flattened on {datum}.")
    section.figure(plots.draw_panel(plots.build_panel(field, wells, picks, extra), datum, height=7), "panel", caption)
    across = plots.across_field(field, list(picks.dropna(subset="md")["well"].unique()))
    if len(across) > len(wells):
        figure = plots.draw_panel(plots.build_panel(field, across, picks, curves=["GR"]), "tvdss", height=5)
        section.figure(figure, "structural-section", "A structural section along the length of the field.")
    return section
