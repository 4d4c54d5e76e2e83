"""LAS as it is really written, other formats of logs, and the limits."""

import numpy as np
import pandas as pd
import pytest
from io_files import converted, field_of, las, picks_of, said
from numpy import nan
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.io import limits

TWO = {"GR.GAPI": 0, "SP.MV": 0}


def table(folder, rows, curves=TWO, **options):
    return converted(folder, "a.las", las(rows=rows, curves=curves, **options)).table


@pytest.mark.parametrize(
    "rows",
    [
        "1000\t40\t-5\n1001\t50\t-6",
        "1000\t\t40\t-5\n1001 50\t-6",
        "1000, 40, -5\n1001, 50, -6",
        "1000,40,-5\n1001,50,-6",
        "1000,0;40,0;-5\n1001,0;50;-6",
        "1000,0 40,0-5,0\n1001,0 50,0-6,0",
        "# a remark\n\n1.0E+03 +40. -5\n  \n1.001D+03 5e1 -.6e1\n\x1a",
        "1001 50 -6\r1000 40 -5\r",
        "1000 40 -5\n1001 50 -6\n1002 60",
        "1000 40 -5\n-999.25 1 1\n1001 50 -6\n1001 99 99",
    ],
)
def test_one_log_written_many_ways(tmp_path, rows):
    assert table(tmp_path, rows)[["md", "GR", "SP"]].to_numpy().tolist() == [[1000, 40, -5], [1001, 50, -6]]


@pytest.mark.parametrize(
    "mark", ["*******", "-1.#IND00", "NaN", "inf", "(null)", "-9999.00", "1e30", "-999.2500", "ERR"]
)
def test_marks_for_no_value(tmp_path, mark):
    read = table(tmp_path, f"1000 40 -5\n1001 {mark} -6\n1002 60 -7")
    assert_allclose(read[["GR", "SP"]], [[40, -5], [nan, -6], [60, -7]])


def test_fixed_width_numbers_that_touch(tmp_path):
    rows = "1000.0   1.250   2.500\n1001.0   1.5001234.567\n1002.0****************\n1003.0********   4.000"
    read = table(tmp_path, rows, {"A.": 0, "B.": 0})
    assert_allclose(read[["A", "B"]], [[1.25, 2.5], [1.5, 1234.567], [nan, nan], [nan, 4]])


def test_real_values_that_look_like_nulls_are_kept(tmp_path):
    read = table(tmp_path, "1000 -998.5 9999\n1001 -999 999\n1002 -999.5 5", {"Z.M": 0, "RT.OHMM": 0})
    assert_allclose(read[["Z", "RDEP"]], [[-998.5, 9999], [-999, 999], [-999.5, 5]])


@pytest.mark.parametrize(
    ("rows", "wrap", "message"),
    [
        ("1000 40 -5\n1001 50 -6 7\n1002 1 1", "NO", "line 16: 4 values, 3 expected"),
        ("1000 40 -5\n1001 50 -6 7", "NO", "line 16: 4 values, 3 expected"),
        ("1000 40\n1001 50", "NO", "line 15: 2 values"),
        ("1000 40 -5\n1001 50.06.5\n1002 1 1", "NO", "line 16: 2 values"),
        ("1000\n40\n1001\n50 -6 7\n1002\n1 1", "YES", "wrapped record"),
        ("1000 40 -5\n1e9 50 -6", "NO", r"line 16: depth 1e\+09 is outside"),
        ("0 1 1\n1e-6 1 1\n2e-6 1 1\n9000 1 1", "NO", "past the limit"),
        ("-1002 1 1\n-500 1 1", "NO", "outside"),
        ("-600 1 1\n-500 1 1", "NO", "negative"),
        ("5 1 1\n5 2 2", "NO", "every row is at depth 5"),
        ("1000 1 1\n" + las("W-2"), "NO", "line 16: a second LAS file"),
        ("", "NO", "no rows"),
    ],
)
def test_data_that_could_be_misread_is_refused(tmp_path, rows, wrap, message):
    with pytest.raises(lz.InputError, match=message):
        converted(tmp_path, "a.las", las(rows=rows, curves=TWO).replace("WRAP. NO", f"WRAP. {wrap}"))


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ("TIME.S", "by time"),
        ("DEPT.MS", "by time"),
        ("TVDSS.M", "vertical"),
        ("INDEX.", "not a depth"),
        ("DEPT.CUBIT", "CUBIT"),
    ],
)
def test_only_measured_depth_is_an_index(tmp_path, index, message):
    field = field_of(tmp_path, {"logs/a.las": las().replace("DEPT.M", index), "logs/b.las": las("B")})
    assert list(field.wells) == ["B"]
    assert message in " ".join(str(finding) for finding in field.findings if finding.severity == "error")


@pytest.mark.parametrize(
    ("unit", "metres"), [("F", 304.8), ("FEET", 304.8), (".1IN", 2.54), ("CM", 10), ("metres", 1000)]
)
def test_depth_units(tmp_path, unit, metres):
    text = las(unit=unit).replace("DEPT.", "DEPT .").replace("STRT.", "STRT .").replace("STOP.", "STOP .")
    assert field_of(tmp_path, {"logs/a.las": text}).wells["W-1"].md[0] == pytest.approx(metres)


@pytest.mark.parametrize(
    ("version", "line"),
    [
        ("1.2", "WELL: A-1"),
        ("1.2", "A-1: WELL NAME"),
        ("2.0", "WELL NAME: A-1"),
        ("2.0", "A-1 : Name: as on the licence"),
    ],
)
def test_either_layout_of_the_header(tmp_path, version, line):
    text = las(version=version).replace("W-1 :", line)
    assert converted(tmp_path, "a.las", text).table["well"][0] == "A-1"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Северная 1", "cp1251"),
        ("Sjøfugl-1", "cp1252"),
        ("Sjøfugl-1", "utf-16"),
        ("A-1", "utf-16-be"),
        ("ZÅÅ Скв", "utf-8"),
        ("井-1", "utf-8-sig"),
    ],
)
def test_encodings(tmp_path, name, encoding):
    (tmp_path / "a.las").write_bytes(las(name).encode(encoding))
    assert lz.io.read_file(tmp_path / "a.las").table["well"][0] == name


def test_sections_of_tops_lithology_and_survey(tmp_path):
    three = las("A", version="3.0").replace("~A\n", "~Log_Data | Curve\n") + (
        "~Lithology_Definition\nLITHT.M :\nLITHB.M :\nLITHN. :\n~Lithology_Data | Lithology_Definition\n"
        '1000 1001 "Silty sand"\n~Inclinometry_Definition\nMD.M :\nAZIM.DEG :\nDEVI.DEG :\n'
        "~Inclinometry_Data | Inclinometry_Definition\n0 0 0\n1000 0 90\n"
    )
    two = las("B", unit="F").replace("~Curve", "~Tops\nUpper Sand . 1001 : top\n~Curve")
    field = field_of(tmp_path, {"logs/a.las": three, "logs/b.las": two})
    assert field.facies.loc[0, ["well", "top", "base", "facies"]].tolist() == ["A", 1000, 1001, "Silty sand"]
    assert field.wells["A"].tvd(1000) == pytest.approx(636.62, abs=0.01)
    assert picks_of(field) == [("B", "Upper Sand", 305.1048)]


@pytest.mark.parametrize(
    ("curve", "values", "name", "expected", "kind"),
    [
        ("NPHI.%", [0.1, 0.2, 0.3], "NPHI", 0.2, "unit repaired"),
        ("NPHI.V/V", [0.2, 0.5, 6], "NPHI", 0.005, "unit repaired"),
        ("NPHI.PU", [0.5, 0.8, 1.4], "NPHI", 0.008, None),
        ("RHOB.G/CC", [2300, 2400, 2500], "RHOB", 2.4, "unit repaired"),
        ("DT.US/F", [280, 300, 320], "DT", 91.44, "unit repaired"),
        ("DT.US/M", [70, 80, 90], "DT", 80, "unit repaired"),
        ("CALI.", [210, 254, 260], "CALI", 10, "unit inferred"),
        ("VP.", [2.9, 3, 3.1], "VP", 3000, "unit inferred"),
        ("DT.", [160, 170, 180], "DT_UNCONVERTED", 170, "unit in doubt"),
        ("RHOB.G/CC", [23, 24, 25], "RHOB_UNCONVERTED", 24, "unit in doubt"),
        ("GR.CPS", [1, 2, 3], "GR_UNCONVERTED", 2, "unit in doubt"),
    ],
)
def test_units_are_repaired_only_when_one_reading_fits(tmp_path, curve, values, name, expected, kind):
    read = converted(tmp_path, "a.las", las(base=1001, curves={curve: values}))
    assert read.table.columns[3:].tolist() == [name]
    assert read.table[name][1] == pytest.approx(expected)
    assert [finding.kind for finding in read.findings] == ([kind] if kind else [])


def test_settings_settle_units_and_aliases(tmp_path):
    log = las(base=1001, curves={"DT.": [160, 170, 180], "GR.GAPI": 1, "MINE.GAPI": 2, "DT1.US/F": 200})
    toml = '[units]\nDT = "us/m"\n[aliases]\nGR = ["mine"]'
    curves = field_of(tmp_path, {"logs/a.las": log, "lithozone.toml": toml}).wells["W-1"].curves
    assert {name: values[1] for name, values in curves.items()} == pytest.approx(
        {"DT": 51.816, "GR": 2, "GR_2": 1, "DT1": 200}
    )


def test_runs_are_spliced_without_bridging_gaps(tmp_path):
    runs = {
        "logs/W-1_run1.las": las(top=1000, base=1004, curves={"GR.GAPI": 50, "FACIES.": "sand"}),
        "logs/W-1_run2.las": las(top=1010, base=1011, curves={"GR.GAPI": 90, "FACIES.": "shale"}),
        "logs/density/W-1.las": las(top=1000.25, base=1001.25, curves={"RHOB.G/CC": [2.2, 2.4, -999.25]}),
    }
    field = field_of(tmp_path, runs)
    (well,) = field.wells.values()
    assert_allclose(well.md, [*np.arange(1000, 1004.1, 0.5), 1010, 1010.5, 1011])
    assert_allclose(well.curves["GR"], [50] * 9 + [90] * 3)
    assert_allclose(well.curves["RHOB"][:3], [nan, 2.3, nan])
    assert field.facies[["top", "base", "facies"]].to_numpy().tolist() == [
        [1000, 1004.5, "sand"],
        [1010, 1011.5, "shale"],
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_many_wells_in_one_table(tmp_path, suffix):
    rows = {
        "Well Name": ["0012", "NA"] * 2,
        "DEPTH (ft)": [10, 10, 11, 11],
        "GR_API": [1, 2, 3, 4],
        "ZDEN [kg/m3]": 2400,
    }
    (tmp_path / "logs").mkdir()
    write = getattr(pd.DataFrame(rows), {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))
    write(tmp_path / "logs" / f"all.{suffix}", index=False)
    wells = lz.read_field(tmp_path).wells
    assert list(wells) == ["0012", "NA"]
    assert_allclose([wells["NA"].md, *wells["NA"].curves.values()], [[3.048, 3.3528], [2, 4], [2.4, 2.4]])


def test_a_log_with_no_depth_unit_follows_the_field_or_is_refused(tmp_path):
    files = {"logs/A.csv": "depth,GR\n1000,1\n1001,2\n", "logs/b.las": las("B", unit="F")}
    assert field_of(tmp_path, files).wells["A"].md[0] == pytest.approx(304.8)
    field = field_of(tmp_path, {"logs/c.las": las("C")})
    assert "A" not in field.wells and "no depth unit" in said(field, "unreadable file")


def test_rms_well(tmp_path):
    rms = "1.0\nUnknown\nA-1 500000 6000000 25\n2\nMDEPTH UNK lin\nFacies DISC 0 Mud 1 Sand\n"
    rms += "500000 6000000 975 1000 1\n500000.6 6000000 975.8 1001 -999\n"
    field = field_of(tmp_path, {"logs/a.rmswell": rms, "lithozone.toml": '[units]\nlogs = "m"'})
    assert_allclose(field.wells["A-1"].position(1001), [[500000.6, 6000000, 975.8]])
    assert field.facies.loc[0, ["top", "base", "facies"]].tolist() == [1000, 1001, "Sand"]


@pytest.mark.parametrize("name", ["a.dlis", "a.xlsx", "a.parquet", "a.las", "a.csv", "a.rmswell"])
@pytest.mark.parametrize("content", [b"", b"\x89PNG\x00\xff\x98\x81" * 40, b"just some words\n"])
def test_a_damaged_file_of_any_format_is_a_plain_refusal(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(lz.InputError, match=name):
        lz.io.read_file(tmp_path / name, "logs")


@pytest.mark.parametrize(("limit", "value"), [("FILE_BYTES", 50), ("CURVES", 2), ("SAMPLES", 3)])
def test_limits(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(lz.InputError, match="past the limit"):
        converted(tmp_path, "a.las", las(curves=TWO))


def test_different_nulls_side_by_side(tmp_path):
    rows = "1000 1 1\n1001 -999.9 -999.9\n1002 -999 -999\n1003 -999.9 -999.9"
    assert table(tmp_path, rows, {"GR.GAPI": 0, "X.": 0})[["GR", "X"]].count().tolist() == [1, 1]


def test_a_techlog_table_with_two_data_sets(tmp_path):
    text = "wellName,datasetName,MD,GR,RHOB\n,,m,gAPI,g/cm3\nA,LWD,1,50,-9999\nA,LWD,2,60,-9999\n"
    text += "A,WL,1,-9999,2.3\nA,WL,2,-9999,2.4"
    assert converted(tmp_path, "a.csv", text).table.to_numpy().tolist() == [
        ["A", 1, "m", 50, 2.3],
        ["A", 2, "m", 60, 2.4],
    ]


@pytest.mark.parametrize("text", ["time,GR\n0,1\n1,2", "time,depth_m,GR\n0,5,1\n1,5,2\n2,5,2\n3,6,1"])
def test_a_table_indexed_by_time_is_a_finding(tmp_path, text):
    assert "a.csv" in said(field_of(tmp_path, {"logs/a.csv": text, "logs/b.las": las()}), "time-indexed log")


def test_a_dead_tool_is_reported_but_one_bit_size_is_not(tmp_path):
    curves = {"GR.GAPI": np.linspace(40, 90, 101), "RHOB.G/CC": 2.65, "BS.IN": 8.5}
    read = converted(tmp_path, "a.las", las(base=1050, curves=curves))
    assert "RHOB: one value throughout" in said(read, "flat curve")
    assert "BS" not in said(read, "flat curve")
    assert (read.table["RHOB"] == 2.65).all()
