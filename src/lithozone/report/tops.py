"""The report's account of picked tops: which to check first, and the correlation panel."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lithozone import plots
from lithozone.model import METRES, Field, counted
from lithozone.plots.panel import TopProbabilities

from .page import Section

SHOWN, SHOWN_PER_WELL = 8, 2  # picks to check first; a well's neighbouring tops are mostly wrong together
FEW_TEACHERS = 5  # interpreted wells; from fewer, the picker cannot measure its own errors well


def tops_in_words(field: Field, picks: pd.DataFrame, saved_model: bool) -> str:
    """Say what was learned from and what was picked, and when that is too little to trust."""
    picked = picks[picks["status"] == "picked"]
    taught = field.horizons.dropna(subset="md").sort_values("md").drop_duplicates(["well", "top"])
    teachers, accepted = taught["well"].nunique(), int((taught["origin"] == "accepted").sum())
    learned = f"Learned from {counted(len(taught), 'top')} in {counted(teachers, 'well')}"
    learned += f" ({len(taught) - accepted:,} of yours and {counted(accepted, 'accepted pick')})" if accepted else ""
    learned = "Used a saved model" if saved_model else learned
    if picked.empty:
        return f"{learned}, and found no further top to pick."
    more = f"{len(picked):,} more" if not saved_model else counted(len(picked), "top")
    sentences = [f"{learned}, and picked {more} in {counted(picked['well'].nunique(), 'well')}."]
    if unread := picks.loc[picks["status"] == "no_data", "well"].nunique():
        sentences.append(f"{counted(unread, 'well')} had no usable log.")
    if teachers < FEW_TEACHERS and not saved_model:
        sentences.append(
            "From so few wells the ranges and probabilities are only a rough guide: review a few more, and run again."
        )
    return " ".join(sentences)


def review_section(
    field: Field,
    picks: pd.DataFrame,
    queue: pd.DataFrame,
    support: Sequence[str],
    posteriors: Mapping[str, TopProbabilities],
) -> Section:
    """List the head of the review queue, and draw its first pick among the wells that ``support`` it."""
    if queue.empty:
        return Section("Picks to check first", "There is nothing to check.")
    first, unit = queue.iloc[0], field.tops_unit
    summary = f"Start with {first['top']} in {first['well']} ({first['reason']})."
    if suspects := int((queue["status"] == "given").sum()):
        summary += f" The logs disagree with {suspects:,} of your own picks."
    if left_out := int(queue["md"].isna().sum()):
        summary += f" {counted(left_out, 'top')} that got no pick may be there after all."
    section = Section("Picks to check first", summary)

    rows = queue.groupby("well").head(SHOWN_PER_WELL).head(SHOWN)
    ranges = rows[["md_low", "md_high"]].to_numpy()
    columns = {
        "Well": rows["well"],
        "Top": rows["top"],
        f"MD ({unit})": ["no pick" if pd.isna(md) else f"{md:.1f}" for md in rows["md"]],
        f"Model's 80% range ({unit})": [
            f"{low:.1f}\u00a0–\u00a0{high:.1f}" if high >= low else "" for low, high in ranges
        ],
        "Doubt": rows["doubt"],
        "Why": rows["reason"],
    }
    caption = "`lithozone serve` steps through them all."
    if len(rows) < len(queue):
        caption = (
            f"The first of {len(queue):,} in the review queue, and at most {SHOWN_PER_WELL} from a well. {caption}"
        )
    section.table(pd.DataFrame(columns), caption, formats={"Doubt": ".0%"}, colours=plots.zone_colours(field))
    _add_first_pick(section, field, picks, queue.head(1), support, posteriors)
    return section


def _add_first_pick(
    section: Section,
    field: Field,
    picks: pd.DataFrame,
    row: pd.DataFrame,
    support: Sequence[str],
    posteriors: Mapping[str, TopProbabilities],
) -> None:
    first = row.iloc[0]
    depths = first[["md", "md_low", "md_high", "md_alternative"]].astype(float).dropna()
    if depths.empty:  # a top that was left out, with no likeliest depth to look at
        return
    wells = plots.beside_support(field, first["well"], first["top"], support)
    among = "the wells that it was correlated with" if support else "the nearest wells that have it"
    caption = f"{first['top']} in {first['well']}, among {among}."
    if first["status"] != "picked" and pd.notna(first["md_alternative"]):
        picks = pd.concat([picks, row.assign(md=row["md_alternative"], status="picked")])
        if first["status"] == "given":
            caption += " Your pick is the black line, and the dashed one is the depth that the logs suggest."
        else:
            caption += " It got no pick; the dashed line at zero is its likeliest depth."
    panel = plots.build_panel(field, wells, picks, posteriors=posteriors)
    apart = (depths - depths.iloc[0]).abs().max() * METRES[field.tops_unit]
    half = max(plots.close_reach(panel.columns), 1.3 * apart)
    section.figure(plots.draw_panel(panel, first["top"], (-half, half), height=4), "first-to-check", caption)


def panel_section(
    field: Field, picks: pd.DataFrame, wells: Sequence[str], extra: Mapping[str, Sequence["plots.Track"]]
) -> Section:
    """Draw the main interval flattened on a top with the usual logs, and a longer section of gamma ray in TVDSS."""
    section, picked_field = Section("Correlation panel"), field.with_picks(picks)
    datum, main = plots.usual_datum(picked_field, wells), plots.main_tops(picked_field)
    panel = plots.build_panel(field, wells, picks, extra)
    window = plots.default_window(panel.columns, plots.hang(panel.columns, datum), main if datum in main else None)
    has_picks = any(mark.kind == "picked" for column in panel.columns for mark in column.marks)
    caption = "Picked wells among their neighbours" if has_picks else "Neighbouring wells"
    caption += "." if datum == "md" else f", flattened on {datum.rstrip('.')}."
    caption += " Distances are measured at the deepest top that two wells share."
    section.figure(plots.draw_panel(panel, datum, window, height=7), "panel", caption)
    across = plots.across_field(field, list(picks.dropna(subset="md")["well"].unique()))
    if len(across) > len(wells):
        figure = plots.draw_panel(plots.build_panel(field, across, picks, curves=["GR"]), "tvdss", height=5)
        section.figure(figure, "structural-section", "A structural section along the length of the field.")
    return section
