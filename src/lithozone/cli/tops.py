"""The ``tops`` commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lithozone as lz
from lithozone.model import counted

from . import options as use
from .console import open_field, say, show_table, working

app = typer.Typer()
MethodOption = Annotated[
    str | None, typer.Option("--method", help="chain (the default) or window-cnn.", metavar="NAME")
]


@app.command()
def train(
    folder: use.FieldFolder,
    out: use.OutFile = None,
    method: MethodOption = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Learn from the interpreted wells, and save the model."""
    with working(scheduler):
        field = open_field(folder)
        path = use.output_path(field, out, "tops.lzm")
        lz.io.check_target(path, field.files)
        picker = lz.tops.make_picker(field, method, use.typed_settings(settings, seed, curve)).fit(field)
        picker.save(path, field.files)
        _explain(field, picker, _beside(path, picker.method))
    say(f"Learned {counted(len(picker.order_), 'top')}. Wrote {path}")


@app.command()
def pick(
    folder: use.FieldFolder,
    out: use.OutFile = None,
    file_format: use.Format = None,
    zones: Annotated[Path | None, typer.Option(help="Also write zone logs here: .las, .csv or .parquet.")] = None,
    model: use.Model = None,
    method: MethodOption = None,
    well: use.Wells = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Pick the tops that wells lack, each with an 80% range. Your own picks are kept."""
    typed = use.typed_settings(settings, seed, curve)
    use.refuse_with_model(model, method, typed)
    with working(scheduler):
        picker = lz.tops.load_model(model) if model else None
        field = open_field(folder, well if model else None)
        wells = lz.io.match_wells(field, well)
        path = use.output_path(field, out, f"picks{lz.io.TOPS_FORMATS.get(file_format or '', '.csv')}")
        lz.io.tops_format(path, file_format)
        inputs = (*field.files, *filter(None, [model]))
        if zones:
            lz.io.logs_format(zones)
        for target in filter(None, [path, zones]):
            lz.io.check_target(target, inputs)
        picker = picker or lz.tops.make_picker(field, method, typed).fit(field)
        picks = lz.workflow.picker_extras(picker).pick(field, picker, _beside(path, "windows"), wells)
        lz.io.write_tops(picks, path, format=file_format, inputs=inputs)
        if zones:
            lz.io.write_logs(lz.tops.zone_logs(field, picks), zones, inputs=inputs, wells=field.wells)
    counts = picks["status"].value_counts()
    skipped = picks.loc[picks["status"] == "no_data", "well"].nunique()
    said = f"Picked {counted(counts.get('picked', 0), 'top')} in {counted(picks['well'].nunique() - skipped, 'well')}"
    said += f" and kept {counts['given']:,} of yours" if "given" in counts else ""
    said += f"; skipped {counted(skipped, 'well')} with no usable log" if skipped else ""
    say(f"{said}. Wrote {path}")


@app.command()
def validate(
    folder: use.FieldFolder,
    out: use.OutFolder = None,
    folds: Annotated[int, typer.Option(help="How many groups of wells to hold out in turn.", min=2, metavar="N")] = 5,
    tolerance: Annotated[float | None, typer.Option(help="The error that still counts as a hit.", min=0)] = None,
    method: MethodOption = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Measure the error on your own wells, picking each one blind."""
    with working(scheduler):
        field = open_field(folder)
        results = use.output_path(field, out, "tops-validation")
        lz.io.check_target(results / "report.html", field.files)
        picker = lz.tops.make_picker(field, method, use.typed_settings(settings, seed, curve))
        validation = lz.tops.validate(field, picker, folds, tolerance)
        page = lz.report.write_tops_validation(field, validation, results, importance=validation.importance)
        _explain(field, picker, results / picker.method)
    show_table(validation.by_top)
    show_table(validation.by_distance)
    say(_verdict(validation.summary, validation.unit, validation.tolerance) + f" Wrote {page}")


@app.command()
def audit(
    folder: use.FieldFolder,
    out: use.OutFile = None,
    model: use.Model = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """List your own picks that look wrong, worst first."""
    typed = use.typed_settings(settings, seed, curve)
    use.refuse_with_model(model, None, typed)
    with working(scheduler):
        field = open_field(folder)
        path, inputs = use.output_path(field, out, "audit.csv"), (*field.files, *filter(None, [model]))
        lz.io.check_target(path, inputs)
        picker = lz.tops.load_model(model) if model else lz.tops.make_picker(field, "chain", typed).fit(field)
        scored = lz.tops.audit(field, picker)
        lz.io.write_table(scored, path, inputs)
    suspect = scored[scored["suspicion"] >= lz.tops.SUSPECT]
    show_table(suspect.head(20))
    say(f"{len(suspect)} of your {len(scored)} picks look wrong. Wrote {path}")


def _explain(field: "lz.Field", picker: Any, folder: Path) -> None:
    if page := lz.workflow.picker_extras(picker).explain(field, picker, folder):
        say(f"Wrote {page}")


def _beside(path: Path, name: str) -> Path:
    return path.with_name(f"{path.stem}-{name}")


def _verdict(figures: dict[str, Any], unit: str, tolerance: float) -> str:
    return (
        f"On {figures['wells']} blind wells the mean error is {figures['mae']:.2f} {unit}; {figures['hit_rate']:.0%} "
        f"of picks are within {tolerance:g} {unit}, and the 80% ranges hold {figures['coverage80']:.0%} of the time."
    )
