"""The ``volume`` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

import lithozone as lz

from .console import open_field, say, working
from .options import (
    Curves,
    FieldFolder,
    OutFolder,
    Scheduler,
    Seed,
    SettingsOption,
    Wells,
    output_path,
    refuse_with_model,
    typed_settings,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from lithozone import Field
    from lithozone.workflow import ElasticResults

app = typer.Typer()

Facies = Annotated[
    str | None, Option(help="Facies to learn from: described (the default) or predicted.", metavar="KIND")
]
FaciesModel = Annotated[Path | None, Option("--model", help="Predict facies with this trained model.", metavar="FILE")]
Zones = Annotated[list[str] | None, Option("--zone", help="Learn from this zone only. Repeatable.", metavar="NAME")]
Resolution = Annotated[
    float | None, Option(help="Average the logs over this many metres; 0 for none. By default the cubes' own.")
]
AiError = Annotated[
    float | None, Option(help="Inversion error in impedance, as a share: 0.05 is 5%. By default measured.")
]
VpvsError = Annotated[float | None, Option(help="Inversion error in Vp/Vs. By default measured.")]
Priors = Annotated[str | None, Option(help="Shares of the facies; by default the wells'.", metavar="NAME:SHARE,...")]


@app.command()
def classify(
    field: FieldFolder,
    ai: Annotated[Path | None, Option(help="Acoustic impedance, as SEG-Y.", metavar="CUBE")] = None,
    vpvs: Annotated[
        Path | None, Option(help="Vp/Vs, as SEG-Y with the same traces; none for impedance alone.", metavar="CUBE")
    ] = None,
    out: OutFolder = None,
    domain: Annotated[str | None, Option(help="time or depth; by default whichever the wells match.")] = None,
    window: Annotated[
        str | None,
        Option(
            help="Two times, depths or tops to classify between, or all; by default the wells' beds.",
            metavar="TOP,BASE",
        ),
    ] = None,
    zone: Zones = None,
    facies: Facies = None,
    model: FaciesModel = None,
    resolution: Resolution = None,
    ai_error: AiError = None,
    vpvs_error: VpvsError = None,
    priors: Priors = None,
    inline_byte: Annotated[int | None, Option(help="Trace header byte of the inline number.")] = None,
    crossline_byte: Annotated[int | None, Option(help="Trace header byte of the crossline number.")] = None,
    well: Annotated[list[str] | None, Option(help="Draw the section through this well. Repeatable.")] = None,
    seed: Seed = None,
    curve: Curves = None,
    set_: SettingsOption = None,
    scheduler: Scheduler = None,
) -> None:
    """Turn an impedance cube, and any Vp/Vs cube, into facies, probability, confidence and porosity cubes."""
    settings = typed_settings(set_, seed, curve) | _given(
        ai=ai,
        vpvs=vpvs,
        domain=domain,
        window=window and _window(window),
        zones=zone,
        facies=facies or (model and "predicted"),
        resolution=resolution,
        ai_error=ai_error,
        vpvs_error=vpvs_error,
        priors=priors,
        inline_byte=inline_byte,
        crossline_byte=crossline_byte,
        section=well,
    )
    refuse_with_model(model, None, typed_settings(None, seed, curve))
    with working(scheduler):
        read = open_field(field)
        results = lz.workflow.classify_volume(read, output_path(read, out, "cubes"), settings, _predicted(read, model))
    _conclude(results)


@app.command()
def check(
    field: FieldFolder,
    out: OutFolder = None,
    zone: Zones = None,
    facies: Facies = None,
    model: FaciesModel = None,
    resolution: Resolution = None,
    well: Wells = None,
    seed: Seed = None,
    curve: Curves = None,
    set_: SettingsOption = None,
) -> None:
    """See, without cubes, which facies elastic logs separate, and check predicted facies by a synthetic gamma ray."""
    settings = typed_settings(set_, seed, curve) | _given(zones=zone, facies=facies, resolution=resolution)
    refuse_with_model(model, None, typed_settings(None, None, curve))
    with working():
        read = open_field(field)
        wells = lz.io.match_wells(read, well)
        folder = output_path(read, out, "elastic")
        results = lz.workflow.check_elastic(read, folder, settings, _predicted(read, model), wells)
    _conclude(results)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _window(typed: str) -> tuple[str, str] | str:
    if typed.lower() == "all":
        return "all"
    ends = typed.split("," if "," in typed else ":")
    if len(ends) != 2:
        raise lz.InputError(f"--window cannot be {typed!r}; give a top and a base, as in 1800,2100, or all")
    return ends[0].strip(), ends[1].strip()


def _predicted(field: "Field", model: Path | None) -> "DataFrame | None":
    return lz.facies.load_model(model).predict(field) if model else None


def _conclude(results: "ElasticResults") -> None:
    for sentences in results.summary:
        typer.echo(sentences)
    say(f"Open {results.report}; the other results lie beside it.")
