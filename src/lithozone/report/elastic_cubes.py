"""Report sections on classified cubes, and their checks at the wells."""

from collections.abc import Mapping, Sequence

import pandas as pd

from lithozone.elastic.calibration.plan import calibration_in_words
from lithozone.elastic.lookup import NULL_POROSITY
from lithozone.elastic.views import CubeSection, CubeSlice
from lithozone.elastic.volume import FaciesVolume
from lithozone.elastic.well_checks import WellChecks
from lithozone.model import Field
from lithozone.plots.colours import facies_colours
from lithozone.plots.elastic_cubes import draw_cube_sections, draw_cube_slice
from lithozone.plots.elastic_wells import draw_elastic_wells, draw_rock_physics

from .page import Section


def cubes_section(
    field: Field,
    volume: FaciesVolume,
    checks: WellChecks | None,
    through_wells: CubeSection | None,
    lines: Sequence[CubeSection],
    level: CubeSlice | None,
    source: str,
) -> Section:
    """Show the facies cube, and how well it agrees with the wells' ``source`` facies: described or predicted."""
    colours = facies_colours(field, volume.model.classes_)
    scores = checks.summary if checks else {}
    section = Section("Facies cubes", f"{_window_in_words(volume)} {_agreement_in_words(scores, source)}")
    classified, unlike = int(volume.counts.sum()), volume.unclassified["unlike any facies"]
    shares = {
        "Right in held-out wells": scores.get("held_out_agreement"),
        "Mean confidence there": scores.get("held_out_confidence"),
        "Agreement with predicted facies": scores.get("predicted_agreement"),
    }
    figures = {label: f"{share:.0%}" for label, share in shares.items() if pd.notna(share)}
    figures["Samples classified"] = f"{classified:,}"
    figures["Unlike any facies"] = f"{unlike / (classified + unlike or 1):.1%}"
    section.key_figures(figures)
    section.text(calibration_in_words(volume.plan))
    if through_wells:
        caption = "Each well shows its own facies, at the resolution of the cubes."
        if guessed := [name for name, rows in through_wells.wells.items() if rows["predicted"].any()]:
            caption += f" In {', '.join(guessed)} they are predicted from logs."
        section.figure(draw_cube_sections(volume, [through_wells], colours), "cube-well-section", caption)
    if lines:
        section.figure(draw_cube_sections(volume, lines, colours), "cube-inline-crossline")
    if level:
        depths = checks.samples.groupby("well")["md"].median() if checks else pd.Series()
        places = [field.wells[str(name)].position(md)[0, :2] for name, md in depths.items()]
        wells = pd.DataFrame(places, depths.index, ["easting", "northing"])
        route = list(through_wells.wells) if through_wells else []
        caption = "The line is the section through the wells." if len(route) > 1 else ""
        section.figure(draw_cube_slice(volume, level, colours, wells, route), "cube-slice", caption)
    shares = volume.legend[1:].assign(share=volume.counts.to_numpy() / max(classified, 1), prior=volume.model.priors_)
    shares.columns = ["Code", "Facies", "Probability cube", "Share of the cube", "Prior"]
    caption = "The most likely facies overstates common facies and hides rare ones; for volumes, sum the probabilities."
    section.table(shares, caption, len(shares), dict.fromkeys(shares.columns[3:], ".1%"), colours)
    if checks:
        _add_ties(section, checks)
    return section


def _window_in_words(volume: FaciesVolume) -> str:
    cube = volume.tie.ai
    top, base = max(volume.window[0], cube.start), min(volume.window[1], cube.levels[-1])
    alone = "" if "vpvs" in volume.model.attributes else " from impedance alone,"
    levels = f"between {top:.0f} and {base:.0f} {volume.tie.unit}"
    return f"The cubes are classified{alone} {levels}: {volume.plan.window.reason}."


def _agreement_in_words(scores: Mapping[str, float], source: str) -> str:
    if pd.isna(scores.get("agreement")):
        return "No well with facies lies in them."
    words = f"At the wells they give the {source} facies in"
    baseline = f"the commonest facies alone gives {scores['majority']:.0%}."
    if pd.isna(scores["held_out_agreement"]):
        caveat = "but no well could be held out, so that flatters them"
        return f"{words} {scores['agreement']:.0%} of samples, {caveat}; {baseline}"
    return f"{words} {scores['held_out_agreement']:.0%} of samples, with each well held out; {baseline}"


def _add_ties(section: Section, checks: WellChecks) -> None:
    wells = checks.by_well
    columns = {
        "well": ("Well", ""),
        "in_pdfs": ("Learned from", ""),
        "held_out_agreement": ("Right when held out", ".0%"),
        "agreement": ("Agreement of the written cube", ".0%"),
        "predicted_agreement": ("With predicted facies", ".0%"),
        "majority": ("Commonest facies", ".0%"),
        "ai_correlation": ("Impedance correlation", ".2f"),
        "vp_log_r2": ("Vp R², porosity log", ".2f"),
        "vp_cube_r2": ("Vp R², porosity cube", ".2f"),
    }
    table = wells.assign(in_pdfs=wells["in_pdfs"].map({True: "yes", False: "no"}))
    table = table.sort_values(["held_out_agreement", "agreement"])
    table = table[list(columns)].set_axis([title for title, _ in columns.values()], axis=1).dropna(axis=1, how="all")
    caption = (
        "Worst first. A held-out well neither calibrates the cubes nor teaches the densities. "
        "If it steered the inversion itself, it is still not a blind test."
    )
    section.table(table, caption, formats=dict(columns.values()))


def velocity_section(field: Field, volume: FaciesVolume, checks: WellChecks | None, wells: Sequence[str]) -> Section:
    """Show the rock physics behind the porosity cube and, in ``wells``, the velocities that it models."""
    colours = facies_colours(field, volume.model.classes_)
    section = Section("Porosity and velocity")
    section.text(
        "Each facies has a line of porosity against impedance, and one of Vp against porosity. The porosity cube "
        "weights the first by the facies' probabilities. The second turns porosity back into Vp, as a check. "
        f"Unclassified samples of the porosity cube hold the null value {NULL_POROSITY}."
    )
    if volume.model.velocity_ or volume.model.porosity_:
        section.figure(draw_rock_physics(volume.model, colours), "rock-physics")
    if checks is None or checks.samples["vp_from_cube"].isna().all():
        return section
    named = {
        "R² of Vp from the porosity log": checks.summary["vp_log_r2"],
        "R² of Vp from the porosity cube": checks.summary["vp_cube_r2"],
    }
    section.key_figures({label: f"{r2:.2f}" for label, r2 in named.items() if pd.notna(r2)})
    facies = {"Well": "facies", "Cube": "cube_facies"}
    curves = {"Vp": "vp", "From log": "vp_from_log", "From cube": "vp_from_cube"}
    panel = draw_elastic_wells(
        field, checks.samples, wells or list(checks.by_well["well"]), facies, curves, "m/s", colours
    )
    caption = "Measured Vp at the cubes' resolution, and Vp modelled from the porosity log and from the porosity cube."
    return section.figure(panel, "velocity-check", caption)
