"""The ``facies`` commands."""

from pathlib import Path
from typing import Annotated

import typer

import lithozone as lz
from lithozone.model import counted

from . import options as use
from .console import open_field, say, show_table, working

app = typer.Typer()

METHODS = "ensemble (the default), svm, one-class-svm, gaussian-process, random-forest, neural-network or voting."
MethodOption = Annotated[str | None, typer.Option("--method", help=METHODS, metavar="NAME")]
Penalty = Annotated[
    Path | None, typer.Option(help="The cost of each mistake: rows true, columns predicted.", metavar="CSV")
]
Folds = Annotated[int, typer.Option(help="How many groups of labels to hold out in turn.", min=2, metavar="N")]
SplitOption = Annotated[
    str, typer.Option(help="What to hold out: wells, blocks (under four wells), or random samples, which flatters.")
]


@app.command()
def explore(
    folder: use.FieldFolder,
    out: use.OutFolder = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
) -> None:
    """Summarise, rank and cluster the logs. Needs no labels."""
    with working():
        field = open_field(folder)
        explorer = lz.facies.make_explorer(field, use.typed_settings(settings, seed, curve))
        found, page = lz.workflow.write_facies_exploration(
            field, explorer, use.output_path(field, out, "facies-explore")
        )
    show_table(found.statistics)
    if found.ranking is not None:
        show_table(found.ranking)
    say(f"AIC and BIC suggest {found.suggested} electrofacies. Wrote {page}")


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
    """Learn from the described facies, and save the model."""
    with working(scheduler):
        field = open_field(folder)
        path = use.output_path(field, out, "facies.lzm")
        lz.io.check_target(path, field.files)
        classifier = lz.facies.make_classifier(field, method, use.typed_settings(settings, seed, curve)).fit(field)
        classifier.save(path, field.files)
    show_table(classifier.shifts_)
    say(f"Learned {len(classifier.classes_)} facies from {', '.join(classifier.curves_)}. Wrote {path}")


@app.command()
def predict(
    folder: use.FieldFolder,
    out: use.OutFile = None,
    file_format: use.Format = None,
    net_to_gross: Annotated[Path | None, typer.Option(help="Also write net-to-gross by zone.", metavar="FILE")] = None,
    penalty: Penalty = None,
    model: use.Model = None,
    method: MethodOption = None,
    well: use.Wells = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Predict facies, with probabilities, at every log sample. Your own labels stay beside them."""
    typed = use.typed_settings(settings, seed, curve)
    use.refuse_with_model(model, method, typed)
    with working(scheduler):
        trained = lz.facies.load_model(model) if model else None
        costs = lz.io.read_penalty(penalty) if penalty else None
        field = open_field(folder, well if model else None)
        wells = lz.io.match_wells(field, well)
        path = use.output_path(field, out, f"facies{lz.io.LOG_FORMATS.get(file_format or '', '.csv')}")
        inputs = (*field.files, *filter(None, [model, penalty]))
        lz.io.logs_format(path, file_format)
        for target in filter(None, [None if file_format == "las" else path, net_to_gross]):
            lz.io.check_target(target, inputs)
        if costs is not None and trained is None:
            lz.facies.stated_costs(costs, sorted(field.facies["facies"].unique()))  # refuse a bad table before training
        classifier = trained or lz.facies.make_classifier(field, method, typed).fit(field)
        predictions = classifier.predict(field, wells, costs)
        written = lz.facies.write_facies(predictions, path, file_format, inputs, field.wells)
        if net_to_gross:
            lz.io.write_table(lz.facies.net_to_gross(field, predictions), net_to_gross, inputs)
    done = predictions["well"].nunique()
    if trained is None:
        show_table(classifier.shifts_)
    if trained is None and not wells:  # only then does the table hold all the labels
        beyond = lz.facies.beyond_labels(field, predictions)
        if warning := lz.facies.reach_in_words(predictions, beyond):
            say(warning)
    say(
        f"Classified {predictions['facies'].count():,} samples in {counted(done, 'well')}, "
        f"{predictions['unfamiliar'].mean():.1%} of them unlike the training data; "
        f"skipped {counted(len(wells or field.wells) - done, 'well')}. "
        f"Wrote {written[0] if len(written) == 1 else written[0].parent}"
    )


@app.command()
def validate(
    folder: use.FieldFolder,
    out: use.OutFolder = None,
    folds: Folds = 4,
    split: SplitOption = "auto",
    penalty: Penalty = None,
    method: MethodOption = None,
    well: Annotated[list[str] | None, typer.Option(help="Draw this well. Repeatable.", metavar="NAME")] = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Measure one method's accuracy on your own labels, and draw them beside the prediction."""
    with working(scheduler):
        costs = lz.io.read_penalty(penalty) if penalty else None
        field = open_field(folder)
        classifier = lz.facies.make_classifier(field, method, use.typed_settings(settings, seed, curve))
        results, wells = use.output_path(field, out, "facies-validation"), lz.io.match_wells(field, well)
        validation, page = lz.workflow.write_facies_validation(
            field, classifier, results, wells, folds=folds, split=split, penalty=costs
        )
    show_table(validation.report)
    say(f"{validation.in_words()} Wrote {page}")


@app.command()
def compare(
    folder: use.FieldFolder,
    out: use.OutFolder = None,
    folds: Folds = 4,
    split: SplitOption = "auto",
    penalty: Penalty = None,
    method: Annotated[list[str] | None, typer.Option(help="Only this method. Repeatable.", metavar="NAME")] = None,
    curve: use.Curves = None,
    seed: use.Seed = None,
    settings: use.SettingsOption = None,
    scheduler: use.Scheduler = None,
) -> None:
    """Score every method on the same folds, then test the best once on a held-out 30%."""
    with working(scheduler):
        costs = lz.io.read_penalty(penalty) if penalty else None
        field = open_field(folder)
        classifiers = lz.facies.make_classifiers(field, method, use.typed_settings(settings, seed, curve))
        results = use.output_path(field, out, "facies-comparison")
        comparison, page = lz.workflow.write_facies_comparison(
            field, classifiers, results, folds=folds, split=split, penalty=costs
        )
    show_table(comparison.table)
    say(f"The best is {comparison.test.method}. On the labels set aside: {comparison.test.in_words()} Wrote {page}")
