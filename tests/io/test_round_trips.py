"""What we write, we read back the same; our predictions stay ours; and names stay harmless."""

import tempfile
from pathlib import Path

import lasio
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from io_files import field_of, las, said
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.io.names import clean, label_key, well_key

AWKWARD = [
    "0012",
    "NA",
    "None",
    "=1+1",
    "-A",
    "15/9-F-11 A",
    "Скв-12",
    "Åre, lower",
    "a;b",
    "O'Neil #2",
    "x: y",
    "../up",
]
names = st.sampled_from(AWKWARD) | st.text("abÅØ019 -/.,;'=@(", min_size=1, max_size=8).map(
    lambda text: clean("Z" + text)
)
depths = st.integers(1, 9_000_000).map(lambda millimetres: millimetres / 1000)
units = st.sampled_from(["m", "ft"])


@st.composite
def picks(draw):
    wells, tops = (draw(st.lists(names, min_size=1, max_size=3, unique_by=key)) for key in (well_key, label_key))
    origins = st.sampled_from(["person", "accepted", "predicted"])
    rows = [(well, top, draw(depths), draw(origins)) for well in wells for top in tops]
    return pd.DataFrame(rows, columns=["well", "top", "md", "origin"]).assign(unit=draw(units))


@st.composite
def logs(draw):
    frames = []
    for well in draw(st.lists(names, min_size=1, max_size=2, unique_by=well_key)):
        md = sorted(draw(st.lists(depths, min_size=3, max_size=6, unique=True)))
        size = {"min_size": len(md) - 1, "max_size": len(md) - 1}
        values = draw(st.lists(st.floats(-900, 900) | st.just(np.nan), **size))
        zones = draw(st.lists(st.sampled_from([*AWKWARD, None]), **size))
        frames.append(
            pd.DataFrame(
                {"well": well, "md": md, "unit": "", "DT": 170.0, "x": [1.5, *values], "zone": ["Top", *zones]}
            )
        )
    return pd.concat(frames, ignore_index=True).assign(unit=draw(units))


@pytest.mark.parametrize("format", lz.io.TOPS_FORMATS)
@given(table=picks())
def test_tops(format, table):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out" + lz.io.TOPS_FORMATS[format])
        lz.io.write_tops(table, path, format)
        back = lz.io.read_file(path).table[table.columns]
    assert sorted(back.to_numpy().tolist()) == sorted(table.to_numpy().tolist())


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "las"])
@given(table=logs())
def test_logs(format, table):
    with tempfile.TemporaryDirectory() as folder:
        files = lz.io.write_logs(table, Path(folder, f"out.{format}"), stamp=["x"])
        read = [lz.io.read_file(file) for file in files]
        theirs = [lasio.read(str(file), encoding="ascii") for file in files if format == "las"]
    back = pd.concat([converted.table for converted in read])
    assert {converted.predicted for converted in read} == {("x",)}
    assert (
        back[["well", "unit", "zone"]].fillna("").to_numpy().tolist()
        == table[["well", "unit", "zone"]].fillna("").to_numpy().tolist()
    )
    assert_allclose(back[["md", "DT", "x"]], table[["md", "DT", "x"]], rtol=1e-9)
    if theirs:
        assert_allclose(np.vstack([file.data[:, :3] for file in theirs]), table[["md", "DT", "x"]], rtol=1e-9)


FACIES = pd.DataFrame(
    {
        "well": "W-1",
        "md": [1000, 1000.5, 1001, 1001.5],
        "unit": "m",
        "facies": ["Sand", "Sand", None, "Silty mud"],
        "DTS": 150.0,
    }
)


def test_intervals(tmp_path):
    lz.io.write_logs(FACIES, tmp_path / "out.csv", "intervals")
    beds = lz.io.read_file(tmp_path / "out.csv").table
    assert beds[["top", "base", "facies", "origin"]].to_numpy().tolist() == [
        [1000, 1001, "Sand", "predicted"],
        [1001.5, 1002, "Silty mud", "predicted"],
    ]


def test_las_for_other_programs(tmp_path):
    header = {"UWI": "0512337066", "EKB": (25.0, "m")}
    lz.io.write_logs(FACIES, tmp_path / "logs/a.las", codes={"facies": ["Coal", "Sand"]}, header=header, stamp=False)
    file = lasio.read(str(tmp_path / "logs/a.las"))
    assert [item.value for item in file.params] == ["Coal", "Sand", "Silty mud"]
    assert (file.well.STEP.value, file.curves.DTS.unit) == (0.5, "us/ft")
    assert_allclose(file["FACIES"], [2, 2, np.nan, 3])
    field = lz.read_field(tmp_path)
    assert (field.wells["W-1"].kb, field.wells["W-1"].uwi, field.facies["facies"].tolist()) == (
        25,
        "0512337066",
        ["Sand", "Silty mud"],
    )


@pytest.mark.parametrize(
    ("name", "format"),
    [("logs/W-1.las", None), ("logs/all.parquet", None), ("facies.csv", None), ("facies.xlsx", "intervals")],
)
def test_our_logs_never_pass_for_labels_or_measurements(tmp_path, name, format):
    lz.io.write_logs(FACIES, tmp_path / name, format)
    field = field_of(tmp_path, {"logs/raw/W-1.las": las()})
    (well,) = field.wells.values()
    assert field.facies.empty and list(well.curves) == ["GR"] and not well.discrete
    assert said(field, "our own prediction")


def test_our_picks_are_not_learned_from_even_without_their_origin(tmp_path):
    tops = "well,top,md,unit,status\nW-1,A,1000,m,given\nW-1,B,1001,m,picked\nW-1,C,,m,absent\nW-1,D,,m,below_log"
    field = field_of(tmp_path, {"logs/a.las": las(), "tops.csv": tops})
    assert field.horizons["top"].tolist() == ["A"] and "2 tops" in said(field, "our own picks")


def test_formulas_stay_text(tmp_path):
    table = pd.DataFrame({"=head": ["=1+1", "@SUM(A1)", "+A", "http://x"], "md": [-1.5, np.nan, 2, 3]})
    lz.io.write_table(table, tmp_path / "a.csv")
    lz.io.write_table(table, tmp_path / "a.xlsx")
    assert (tmp_path / "a.csv").read_text().split() == ["'=head,md", "'=1+1,-1.5", "'@SUM(A1),", "'+A,2", "http://x,3"]
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ("=head", *table["=head"])]


def test_names_cannot_steer_a_file_or_break_a_header(tmp_path):
    wells = ["../../up", "/etc/x", "..", "a/b", "A\\b", "CON", "x" * 400, "two\n~A lines"]
    table = pd.DataFrame({"well": wells, "md": 5.0, "unit": "m", "GR": 1.0})
    files = lz.io.write_logs(table, tmp_path / "deep/er/out.las")
    assert {file.resolve().parent for file in files} == {tmp_path.resolve() / "deep/er/out"}
    assert len({file.name.casefold() for file in files}) == len(wells)
    assert [lz.io.read_file(file).table["well"][0] for file in files] == list(map(clean, wells))


@pytest.mark.parametrize("name", ["a.csv", "a.las", "a.xlsx"])
def test_an_input_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(lz.InputError, match="never overwritten"):
        lz.io.write_logs(FACIES, tmp_path / name, inputs=[tmp_path / name])
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("names", "codes", "written"),
    [
        (["Sand", "Shale", "Coal"], {"Shale": 65000, "Sand": 30000}, [30000, 65000, 1]),
        (["65000", "30000", "0"], ["0", "30000", "65000"], [65000, 30000, 0]),
        (["Sand", "1", "01"], (), [2, 1, 3]),
    ],
)
def test_facies_codes_leave_as_given(tmp_path, names, codes, written):
    table = pd.DataFrame({"well": "W-1", "md": [1.0, 2.0, 3.0], "unit": "m", "facies": names})
    (path,) = lz.io.write_logs(table, tmp_path / "a.las", codes={"facies": codes})
    assert lasio.read(path)["FACIES"].tolist() == written
    assert lz.io.read_file(path).table["facies"].tolist() == names
