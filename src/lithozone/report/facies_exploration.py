"""The page of ``facies explore``."""

from lithozone import plots
from lithozone.facies import Exploration
from lithozone.logs.derived import DERIVED
from lithozone.model import Field

from .facies import add_shifts
from .page import Section


def exploration_sections(field: Field, found: Exploration) -> list[Section]:
    """Return sections on the logs, on the facies where there are any, and on the electrofacies."""
    labelled = found.ranking is not None
    colours = plots.facies_colours(field, found.cluster_means["electrofacies"])
    scope = "the samples with a described facies" if labelled else "all samples"
    logs = Section("The logs", f"{len(found.statistics)} curves were studied over {scope}.")
    formats = dict.fromkeys(found.statistics.columns[3:], ".4g") | {"count": ","}
    logs.table(found.statistics, "Values that no rock gives are left out.", formats=formats)
    logs.figure(
        plots.draw_curve_correlation(found.correlation),
        "correlation",
        "Curves that correlate closely repeat each other.",
    )
    if len(found.derived):
        methods = found.derived.pivot(index="well", columns="curve", values="method").reset_index()
        logs.heading("Shale volume and porosity").table(
            methods, "Set end points and matrix under [logs] in lithozone.toml.", 12
        )

    clusters = len(found.cluster_means)
    summary = (
        f"AIC and BIC level off at {found.suggested} clusters; every well has a curve of {clusters} electrofacies."
    )
    electrofacies = Section("Electrofacies", summary)
    caption = "Neighbouring samples are near copies, so both criteria keep falling slowly; the knee is what counts."
    electrofacies.figure(plots.draw_cluster_criteria(found.criteria, found.suggested), "aic-bic", caption)
    electrofacies.table(found.cluster_means, "The typical logs of each.", 40, {"share": ".0%"}, colours)
    if found.cluster_by_facies is not None:
        crossed = found.cluster_by_facies.reset_index(allow_duplicates=True)
        electrofacies.table(crossed, "Samples of each described facies in each electrofacies.", 40, colours=colours)

    sections, ranked = [logs, electrofacies], list(found.cluster_means.columns[2:])
    if found.ranking is not None and found.class_counts is not None:
        ranked = list(found.ranking["curve"])
        summary = f"{len(found.class_counts)} facies are described; {', '.join(ranked[:4])} tell them apart best."
        sections.insert(1, described := Section("Described facies", summary))
        counts, influence = (
            found.class_counts.set_index("facies")["samples"],
            found.ranking.set_index("curve")["influence"],
        )
        described.figure(plots.draw_bars(counts, "Samples of each facies", "Samples", colours), "class-counts")
        described.figure(plots.draw_bars(influence, "Ranking of the curves", "Influence factor (%)"), "ranking")
        described.table(found.class_counts, rows=64, formats={"share": ".1%", "samples": ","}, colours=colours)
        caption = "Influence is the mean of a curve's part of all F statistics and of all correlations."
        described.table(found.ranking, caption, formats={"coverage": ".0%", "f_statistic": ",.0f", "pearson": ".2f"})
        add_shifts(described, found.shifts)
    # A sample needs every curve to have a place in RadViz, so curves that few have stay out of it.
    common = [curve for curve in ranked if found.sample[curve].notna().mean() >= 0.5] or ranked
    everything = [c for c in found.correlation if c not in DERIVED and found.sample[c].notna().mean() >= 0.5]
    caption = "Kernel densities: the contours hold half and four fifths of each class."
    sections[1].heading("How the classes overlap").figure(
        plots.draw_pair_plots(found.sample, common[:4], colours), "pairs", caption
    )
    if len(common) >= 3:
        groups = {"All curves": everything or common, "The best three" if labelled else "Three curves": common[:3]}
        caption = "RadViz: each curve pulls a sample towards its anchor, the harder the higher it reads."
        sections[1].figure(plots.draw_radviz(found.sample, groups, colours), "radviz", caption)
    return sections
