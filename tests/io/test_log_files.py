"""Logs as they are delivered: zipped, as JSON, from xtgeo, damaged, in a folder for each well, or loose."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from io_files import converted, field_of, las, lay_out, said
from log_files import dlis, json_log
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.io.logs import archive


def zipped(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def samples(field):
    return {name: len(well.md) for name, well in field.wells.items()}


@pytest.mark.parametrize("place", ["logs/all.zip", "logs.zip"])
@pytest.mark.parametrize("only", [None, ["A"]])
def test_a_zip_file_is_read_as_a_folder(tmp_path, place, only):
    members = {"A.las": las("A"), "sub\\B.LAS": las("B"), "../C.dlis": dlis("C"), "D.json": json.dumps(json_log("D"))}
    members |= {"bad.las": "no log", "__MACOSX/._A.las": "\0", "scan.pdf": "%PDF"}
    path = zipped(tmp_path / place, members)
    field = lz.read_field(tmp_path, only)
    assert samples(field) == {"A": 5, "B": 5, "C": 40, "D": 3}
    assert [finding.file for finding in field.findings if finding.severity == "error"] == [f"{place}/bad.las"]
    assert "scan.pdf" in said(field, "file not read")
    assert field.files == (path,) and [file for file in tmp_path.rglob("*") if file.is_file()] == [path]


def test_a_zip_file_alone_takes_a_stated_unit_and_keeps_its_findings(tmp_path):
    read = lz.io.read_file(zipped(tmp_path / "a.zip", {"a.las": las(curves={"NPHI.V/V": 25})}), unit="ft")
    assert set(read.table["unit"]) == {"ft"} and "a.zip/a.las" in said(read, "unit repaired")


@pytest.mark.parametrize("copy", ["logs/x.las", "logs/all/x.las"])
def test_a_zip_file_beside_its_unzipped_copy_is_one_well(tmp_path, copy):
    zipped(tmp_path / "logs/all.zip", {"x.las": las()})
    assert samples(field_of(tmp_path, {copy: las()})) == {"W-1": 5}


@pytest.mark.parametrize(("limit", "value"), [("MEMBERS", 1), ("UNPACKED_BYTES", 100), ("_SMALL_BYTES", 100)])
def test_limits_of_a_zip_file(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(archive, limit, value)
    with pytest.raises(lz.InputError, match="past the limit"):
        lz.io.read_file(zipped(tmp_path / "a.zip", {"a.las": las(), "b.las": " " * 1_000_000}))


def test_json_well_logs(tmp_path):
    runs = [json_log("15/9-F-1"), json_log("15/9-F-1", top=1010), json_log("12.10")]
    runs[2]["curves"] += [{"name": "LITH", "valueType": "string"}, {"name": "IMAGE", "dimensions": 2}]
    runs[2]["data"] = [[*row, "sand", [1, 2]] for row in runs[2]["data"]]
    timed = json_log("15/9-F-1") | {"curves": [{"name": "TIME", "unit": "s"}, {"name": "GR"}]}
    field = field_of(tmp_path, {"logs/a.json": json.dumps([*runs, timed]), "logs/about.json": '{"by": "us"}'})
    assert samples(field) == {"15/9-F-1": 6, "12.10": 3}
    assert_allclose(field.wells["12.10"].curves["GR"], [50, np.nan, 70])
    assert field.wells["12.10"].kb == 25 and field.facies["facies"].tolist() == ["sand"]
    assert "IMAGE" in said(field, "array curve") and said(field, "time-indexed log")
    assert [finding.severity for finding in field.findings if finding.file == "logs/about.json"] == ["note"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps([json_log()], indent=1)[:-30], r"line \d+: it is not valid JSON"),
        (json.dumps(json_log() | {"data": [[1, 2], [3]]}), "row 2 .* does not hold 2 values"),
        (json.dumps(json_log() | {"data": None, "header": {"dataUri": "a.bin"}}), "separate binary file"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["cut", "ragged", "binary", "nested"],
)
def test_json_that_cannot_be_read(tmp_path, text, message):
    with pytest.raises(lz.InputError, match=message):
        converted(tmp_path, "a.json", text)


def test_wells_that_xtgeo_writes(tmp_path):
    xtgeo = pytest.importorskip("xtgeo")
    texts = []
    for place, name in enumerate(["A-1", "B-2"]):
        points = {"X_UTME": 5e5 + place, "Y_UTMN": 6e6, "Z_TVDSS": [975.0, 976, 977], "MDEPTH": [1000.0, 1001, 1002]}
        frame = pd.DataFrame(points | {"GR": [50, np.nan, 70], "Facies": [1.0, 1, 2]})
        kinds = {"wlogtypes": {"Facies": "DISC"}, "wlogrecords": {"Facies": {1: "Mud", 2: "Sand"}}}
        xtgeo.Well(25.0, 5e5 + place, 6e6, name, frame, "MDEPTH", **kinds).to_file(tmp_path / "one.w")
        texts.append((tmp_path / "one.w").read_text())
    broken = "1.0\nUnknown\nC-3 1 2 3\n1\nGR UNK lin\n1 2 3 x\n"
    files = {"logs/all.w": "".join([texts[0], broken, texts[1]]), "lithozone.toml": '[units]\nlogs = "m"'}
    field = field_of(tmp_path, files)
    assert samples(field) == {"A-1": 3, "B-2": 3}
    assert_allclose(field.wells["B-2"].position(1001), [[500001, 6e6, 976]])
    assert_allclose(field.wells["B-2"].curves["GR"], [50, np.nan, 70])
    assert field.facies["facies"].tolist() == ["Mud", "Sand"] * 2
    assert f"line {texts[0].count(chr(10)) + 6}: 'x'" in said(field, "unreadable file")


@pytest.mark.parametrize(
    ("content", "rows", "kind"),
    [
        (dlis(), 40, None),
        (dlis() + bytes(1000), 40, "damaged file"),
        (dlis() + b"\x1a" * 128, 40, "damaged file"),
        (dlis()[:-7], 39, "damaged file"),
        (dlis(index_type=""), 40, "index assumed"),
    ],
    ids=["sound", "zeros", "marks", "cut", "untyped"],
)
def test_dlis_gives_what_can_be_recovered(tmp_path, content, rows, kind):
    (tmp_path / "a.dlis").write_bytes(content)
    read = lz.io.read_file(tmp_path / "a.dlis")
    assert_allclose(read.table[["md", "GR"]], [[1000 + row / 2, 40 + row % 9] for row in range(rows)])
    assert [finding.kind for finding in read.findings] == ([kind] if kind else [])


@pytest.mark.parametrize(("index_type", "index"), [("", "TIME"), ("TIME", "DEPT"), ("VERTICAL-DEPTH", "DEPT")])
def test_dlis_against_anything_else_is_refused(tmp_path, index_type, index):
    (tmp_path / "a.dlis").write_bytes(dlis(index_type=index_type, index=index))
    with pytest.raises(lz.InputError, match="not indexed by depth"):
        lz.io.read_file(tmp_path / "a.dlis")


@pytest.mark.parametrize("tables", [{}, {"wells.csv": "well\nNO 15/9-F-1\nB"}])
def test_files_in_a_folder_named_after_their_well_are_one_well(tmp_path, tables):
    files = {
        "logs/15_9-F-1/LWD/x.las": las("NO 15/9-F-1"),
        "logs/15_9-F-1/CPI/y.las": las("15/9-F-1"),
        "logs/15_9-F-1/z.las": las("", 1010, 1012),
        "logs/15_9-F-1/w.las": las("NO 15/9-F-1 T2"),
        "logs/B/x.las": las("B"),
    }
    found = samples(field_of(tmp_path, files | tables))
    assert sorted(found.values()) == [5, 5, 10] and found["NO 15/9-F-1 T2"] == found["B"] == 5


@pytest.mark.parametrize(
    ("second", "wells"),
    [
        (las(top=1010, base=1012), 1),
        (las(curves={"SP.MV": 1}), 1),
        (las(), 2),
        (las(top=1010, base=1012, header="UWI. 2 :"), 2),
    ],
    ids=["deeper", "other curves", "same ground", "other UWI"],
)
def test_files_in_any_folder_of_one_header_join_unless_something_speaks_against_it(tmp_path, second, wells):
    header = "UWI. 1 :" if "UWI" in second else ""
    assert len(field_of(tmp_path, {"logs/7/x.las": las(header=header), "logs/7/y.las": second}).wells) == wells


def test_a_folder_of_loose_files(tmp_path):
    files = {"A.las": las("A"), "b.json": json.dumps(json_log("B")), "Well_picks_v1.dat": "well,top,md\nA,Marl,1001"}
    files |= {"A_SURVEY": "md inc azi\n0 0 0\n1000 90 0", "README": "words", "zones.csv": "well,md,zone\nA,1,x\nA,2,y"}
    field = field_of(tmp_path, files)
    assert samples(field) == {"A": 5, "B": 3} and len(field.tops) == 1
    assert field.wells["A"].tvd(1000) == pytest.approx(636.62, abs=0.01)
    assert "zones.csv" in said(field, "file not read")
    with pytest.raises(lz.InputError, match=r"Well_picks_v1\.dat or old_tops\.csv; say which"):
        lz.read_field(lay_out(tmp_path, {"old_tops.csv": "well,top,md\nA,Marl,1000"}))


def test_files_with_no_extension(tmp_path):
    field = field_of(
        tmp_path, {"logs/A": las("A"), "logs/README": "words", "surveys/A": "md inc azi\n0 0 0\n1000 90 0"}
    )
    assert field.wells["A"].trajectory and not [finding for finding in field.findings if finding.severity == "error"]


@pytest.mark.parametrize(("folder", "name"), [("logs", "WLC_COMPOSITE_1"), ("logs/15_9-F-9", "15_9-F-9")])
def test_a_log_that_names_no_well(tmp_path, folder, name):
    assert list(
        field_of(tmp_path, {f"{folder}/WLC_COMPOSITE_1.json": json.dumps(json_log("") | {"header": {}})}).wells
    ) == [name]
