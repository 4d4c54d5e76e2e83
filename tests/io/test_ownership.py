"""Only what lithozone wrote is replaced, by every writer; and a failed write names its file and leaves nothing."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import lasio
import numpy as np
import pandas as pd
import pytest
from io_files import field_of, las
from matplotlib.figure import Figure

import lithozone as lz
from lithozone.io.export.atomic import renewing, staging
from lithozone.io.export.record import RECORD
from lithozone.learning.model_file import StoredModel, write_model
from lithozone.runtime.monitor import monitor

PICKS = pd.DataFrame({"well": ["W-1"], "top": "A", "md": 1001.0, "unit": "m", "origin": "predicted"})
LOGS = pd.DataFrame({"well": "W-1", "md": [1.0, 2.0], "unit": "m", "GR": 50.0})
TRACE = np.ones((1, 2))
WRITERS = {
    "a.csv": lambda path: lz.io.write_table(PICKS, path),
    "a.xlsx": lambda path: lz.io.write_tops(PICKS, path),
    "a.parquet": lambda path: lz.io.write_logs(LOGS, path),
    "a.txt": lambda path: lz.io.write_tops(PICKS, path),
    "a.las": lambda path: lz.io.write_logs(LOGS, path),
    "W-2.las": lambda path: lz.io.write_logs(pd.concat([LOGS, LOGS.assign(well="W-2")]), path.parent, "las"),
    "a.sgy": lambda path: lz.io.write_cube(path, TRACE, TRACE, TRACE, 0, 4),
    "a.lzm": lambda path: write_model(path, StoredModel("tops", "chain", {}, {"a": TRACE})),
    "a.png": lambda path: lz.plots.save_figure(Figure((1, 1)), path),
    "a.html": lambda path: lz.report.write_page(path, "A", [], lz.Field({})),
}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("name", WRITERS)
def test_a_writer_replaces_its_own_file_and_no_other(tmp_path, name):
    write, path = WRITERS[name], tmp_path / "out" / name
    path.parent.mkdir()
    path.write_text("mine")
    with pytest.raises(lz.InputError, match=f"{name} is not a file that lithozone wrote"):
        write(path)
    assert contents(path.parent) == {name: b"mine"}

    with lz.io.overwriting():
        write(path)
    write(path)
    copy = shutil.copytree(path.parent, tmp_path / "copy", copy_function=shutil.copyfile)
    write(copy / name)
    assert [path.name for path in copy.glob(".*")] == [RECORD]

    times, edited = path.stat(), b"?" + path.read_bytes()[1:]
    path.write_bytes(edited)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    with pytest.raises(lz.InputError, match=f"{name} has been changed since"):
        write(path)
    assert path.read_bytes() == edited


@pytest.mark.parametrize(
    ("name", "settings"),
    [("tops.csv", ""), ("tops/more.csv", ""), ("results/picks.csv", 'paths.tops = "results/picks.csv"')],
)
def test_a_file_of_ours_that_a_field_reads_is_the_user_s(tmp_path, name, settings):
    lz.io.write_tops(PICKS.assign(origin="person"), tmp_path / name)
    field = field_of(tmp_path, {"logs/a.las": las(), **({"lithozone.toml": settings} if settings else {})})
    with pytest.raises(lz.InputError, match="part of a field's own data"):
        lz.io.write_tops(PICKS[:0], tmp_path / name)
    with pytest.raises(lz.InputError, match="never overwritten"):
        lz.io.write_tops(PICKS[:0], tmp_path / name, inputs=field.files, overwrite=True)
    assert len(lz.read_field(tmp_path).tops) == 1
    lz.io.write_tops(PICKS[:0], tmp_path / name, overwrite=True)
    assert pd.read_csv(tmp_path / name).empty


def test_a_script_that_exports_under_a_field_s_names_can_be_run_again(tmp_path):
    for gamma in (1.0, 2.0):
        lz.io.write_logs(LOGS.assign(GR=gamma), tmp_path / "alone/logs", "las")
        lz.io.write_logs(LOGS, tmp_path / "field/logs/a.las", stamp=False)
        lz.io.write_tops(PICKS, tmp_path / "field/tops.csv")
    assert lasio.read(tmp_path / "alone/logs/W-1.las")["GR"][0] == 2
    with pytest.raises(lz.InputError, match="part of a field's own data"):
        lz.io.write_logs(LOGS.assign(GR=0.0), tmp_path / "field/logs/a.las")


def test_a_command_offers_to_overwrite_and_may_convert_into_a_field_again(command, tmp_path):
    field_of(tmp_path, {"logs/a.las": las(), "tops.csv": "well,top,md\nW-1,A,1000", "new.csv": "well,top,md\nW-1,B,9"})
    words = ("convert", tmp_path / "new.csv", "--out", tmp_path / "tops.csv")
    refused = command(*words)
    assert (refused.status, refused.err.strip().endswith("add --overwrite")) == (1, True)
    assert [command(*words, "--overwrite").status, command(*words).status] == [0, 0]
    assert command("convert", tmp_path / "logs/a.las", "--out", tmp_path / "new.csv").status == 1


@pytest.mark.parametrize("place", [0, -1])
def test_a_large_cube_is_known_by_its_ends_and_blocks_between(tmp_path, place):
    path, pairs = tmp_path / "a.sgy", np.ones((3000, 2))
    for _ in range(2):
        lz.io.write_cube(path, np.ones((3000, 1000)), pairs, pairs, 0, 4)
    np.memmap(path)[place] += 1
    with pytest.raises(lz.InputError, match="has been changed since"):
        lz.io.check_target(path)


def renew(folder, *names):
    with renewing(folder) as scratch:
        for name in names:
            lz.io.write_table(PICKS, scratch / name)


def test_renewing_removes_only_its_own_stale_files(tmp_path):
    renew(tmp_path, "kept.csv", "stale.csv", "edited.csv", "taken.csv", "logs-a/1.csv", "logs-b/1.csv")
    renew(tmp_path / "another-run", "stale.csv")
    shutil.copytree(tmp_path / "logs-a", tmp_path / "backup")
    (tmp_path / "edited.csv").write_text("mine")
    (tmp_path / "logs-b/notes.csv").write_text("mine")
    lz.io.write_table(PICKS, tmp_path / "taken.csv")
    renew(tmp_path, "kept.csv")
    assert {name for name, data in contents(tmp_path).items() if data and not name.endswith(RECORD)} == {
        *("kept.csv", "edited.csv", "taken.csv", "logs-b/notes.csv", "backup/1.csv", "another-run/stale.csv")
    }
    assert not (tmp_path / "logs-a").exists()


def test_the_record_does_not_grow_with_every_rerun(tmp_path):
    for md in range(30):
        lz.io.write_table(PICKS.assign(md=md), tmp_path / "a.csv")
    assert len((tmp_path / RECORD).read_text().splitlines()) < 6


KILLED = """
import os, sys
from lithozone.io.export.atomic import staging
with staging(sys.argv[1]) as scratch:
    (scratch / "half.csv").write_text("half")
    os._exit(9)
"""


def test_a_killed_writer_s_folder_is_removed_and_a_living_one_s_is_not(tmp_path):
    with staging(tmp_path) as living:
        (living / "b.csv").write_text("b")
        assert subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=False).returncode == 9
        assert len(list(tmp_path.rglob("half.csv"))) == 1
        lz.io.write_table(PICKS, tmp_path / "a.csv")
    assert set(contents(tmp_path)) == {"a.csv", "b.csv", RECORD}


FULL = """
import resource, signal, sys
import lasio
import numpy as np, pandas as pd, lithozone as lz
table = pd.DataFrame({"well": "W", "md": np.arange(3000.0), "unit": "m", "GR": np.random.rand(3000)})
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
for path in sys.argv[1:]:
    try:
        lz.io.write_logs(table, path)
    except OSError as error:
        print(error)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_names_the_file_and_leaves_nothing(tmp_path):
    paths = [tmp_path / "new" / f"a.{suffix}" for suffix in ("csv", "xlsx", "parquet", "las")]
    said = subprocess.run([sys.executable, "-c", FULL, *paths], capture_output=True, text=True, check=True).stdout
    for path, line in zip(paths, said.splitlines(), strict=True):
        assert line.startswith(f"{path} could not be written") and "make room" in line
    assert not contents(tmp_path)


def test_a_locked_file_is_named_before_any_other_is_replaced(tmp_path, monkeypatch):
    renew(tmp_path, "a.csv", "b.csv")
    before, real_open = contents(tmp_path), Path.open

    def open_unless_locked(path, mode="r", **options):
        if path == tmp_path / "b.csv" and "+" in mode:
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_open(path, mode, **options)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    with pytest.raises(OSError, match=r"b\.csv could not be written.*another program"), renewing(tmp_path) as scratch:
        for name in ("a.csv", "b.csv"):
            lz.io.write_table(LOGS, scratch / name)
    assert contents(tmp_path) == before


def first_release_results(folder):
    """Lay out a run's results as 0.1.0 left them, with no record, and a file of the user's among them."""
    links = "".join(f'<a href="./{name}">' for name in ("picks.csv", "audit.csv", "facies.csv", "zone-logs"))
    files = {
        **dict.fromkeys(("picks.csv", "audit.csv", "facies.csv"), "well,origin"),
        **{"zone-logs/W-1.las": "Predicted by lithozone", "zone-logs/mine.las": "mine", "notes.csv": "mine"},
        **{".writing-a1b2c3d4/picks.csv": "half"},
        "report.html": f"<title>A: Interpretation report</title> · lithozone 0.1.0</p>{links}",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
        os.utime(folder / name, (1e9, 1e9))


def test_results_of_the_first_release_are_replaced_and_later_edits_to_them_are_kept(tmp_path):
    first_release_results(results := tmp_path / "results")
    (results / "facies.csv").write_text("well,origin\nedited")
    with pytest.raises(lz.InputError, match=r"notes\.csv is not a file that lithozone wrote"):
        renew(results, "notes.csv")
    with monitor() as findings:
        renew(results, "picks.csv", "facies.csv")
    left = {name: data for name, data in contents(results).items() if data}
    assert set(left) == {
        "picks.csv",
        "facies.csv",
        "notes.csv",
        "zone-logs/mine.las",
        "before-upgrade/facies.csv",
        RECORD,
    }
    assert left["before-upgrade/facies.csv"].endswith(b"edited") and "before-upgrade" in findings[0].message
