"""What a run refuses before it starts its long work."""

from collections.abc import Iterable
from pathlib import Path

from lithozone.io.export.atomic import check_folder, check_targets
from lithozone.io.export.ownership import is_field
from lithozone.io.export.record import RUN, Record
from lithozone.logs.curve_choice import choose_curves
from lithozone.model import Field, InputError


def results_folder(field: Field, out: str | Path | None) -> Path:
    """Return the folder for a run's results, refusing one that cannot be written or that a field would read."""
    if out is None and field.root is None:
        raise InputError("this field was not read from a folder, so say where its results go")
    folder = Path(out) if out is not None else Path(field.root or "") / "results"
    check_folder(folder)
    if field.root is not None:
        root, target = field.root.resolve(), folder.resolve()
        read = {parent.resolve() for parent in {path.parent for path in field.files}} - {root}
        if target == root or any(target.is_relative_to(parent) for parent in read if parent.is_relative_to(root)):
            raise InputError(f"results in {folder} would be read back as the field's own data; choose another folder")
    if is_field(folder):
        raise InputError(f"{folder} holds a field, which would read the results back as data; choose another folder")
    return folder


def check_results(field: Field, folder: Path, names: Iterable[str]) -> None:
    """Refuse a run that would write over a file of the user's. ``names`` are the files and folders that it writes."""
    targets, record = [], Record(folder)
    for path in (folder / name for name in names):
        if path.suffix:
            targets.append(path)
        elif path.exists():
            check_folder(path)
            targets += [inside for inside in path.iterdir() if record.was_written_by(RUN, inside)]
    check_targets(targets, field.files)


def check_curves(field: Field, curves: Iterable[str] | None) -> None:
    """Refuse a curve that no well has, even where the step that would use it is then skipped."""
    if curves:
        choose_curves(list(field.wells.values()), curves)
