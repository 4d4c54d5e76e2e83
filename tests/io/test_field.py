"""Folders: whose log is whose, where the wells stand, settings, and the two commands."""

import json

import numpy as np
import pandas as pd
import pytest
from io_files import CASES, field_of, las, lay_out, said
from numpy.testing import assert_allclose

import lithozone as lz


def logged(field):
    return {name for name, well in field.wells.items() if well.has_log}


@pytest.mark.parametrize(
    ("tabled", "headed", "same"),
    [
        ("15/9-F-11 A", "15_9_f_11a", True),
        ("NO 15/9-13", "15/9-13", True),
        ("15/9-13", "NO_15_9-13", True),
        ("00/01-01-073-05W5/0", "00010107305W50", True),
        ("05-123-37066", "5123370660000", True),
        ("Poseidon_1", "POSEIDON1", True),
        ("UK 15/9-13", "NO 15/9-13", False),
        ("15/9-F-11", "15/9-F-11 A", False),
        ("15/9-11", "15/91-1", False),
        ("W-1", "W-11", False),
        ("0012", "12", False),
        ("05123370660000", "05123370660100", False),
    ],
)
def test_names_match_only_when_they_are_one_well(tmp_path, tabled, headed, same):
    field = field_of(tmp_path, {"logs/x.las": las(headed), "tops.csv": f"well,top,md\n{tabled},B,1001"})
    assert logged(field) == {tabled if same else headed}


def test_file_column_then_file_name_then_uwi_then_header(tmp_path):
    wells = "well,uwi,file\nA,,B.las\nB,,\nC,100123,\nD,,\nE,,"
    files = {
        "B": las("E", 1, 2),
        "b_": las("E", 2, 3),
        "x": las("E", 3, 4, header="UWI. 100123 :"),
        "y": las("D", 4, 5),
    }
    field = field_of(tmp_path, {f"logs/{name}.las": text for name, text in files.items()} | {"wells.csv": wells})
    assert {name: field.wells[name].md[0] for name in logged(field)} == {"A": 1, "B": 2, "C": 3, "D": 4}


@pytest.mark.parametrize("known", [{}, {"tops.csv": "well,top,md\nW-1,B,1001"}])
@pytest.mark.parametrize(
    "second",
    [("other", las()), ("W-1_ST2", las(top=1100, base=1102)), ("other", las(top=1100, base=1102, header="UWI. 222 :"))],
)
def test_a_shared_header_alone_never_merges_files(tmp_path, known, second):
    field = field_of(tmp_path, {"logs/W-1.las": las(header="UWI. 111 :"), f"logs/{second[0]}.las": second[1]} | known)
    assert len(logged(field)) == 2 and said(field, "shared well name")


def test_runs_of_a_known_well_join_by_their_header(tmp_path):
    files = {"logs/x.las": las(), "logs/y.las": las(top=1010, base=1012)}
    assert logged(field_of(tmp_path, files)) == {"x", "y"}
    assert len(field_of(tmp_path, {"wells.csv": "well\nW-1"}).wells["W-1"].md) == 10


def test_a_folder_for_each_well(tmp_path):
    field = field_of(
        tmp_path, {f"logs/{well}/run{run}.las": las("", run * 10, run * 10 + 1) for well in "AB" for run in (1, 2)}
    )
    assert {name: len(well.md) for name, well in field.wells.items()} == {"A": 6, "B": 6}


def test_files_named_like_runs_that_cover_the_same_ground_are_two_wells(tmp_path):
    assert len(logged(field_of(tmp_path, {f"logs/North_Main_{n}.las": las("") for n in (1, 2)}))) == 2


def test_wells_that_matching_would_confuse(tmp_path):
    field = field_of(tmp_path, {"wells.csv": "well\nA-1\nA1", "logs/x.las": las("A-1"), "logs/y.las": las("a_1")})
    assert logged(field) == {"A-1", "a_1"} and "A-1 and A1" in said(field, "wells easily confused")
    assert logged(field_of(tmp_path, {"lithozone.toml": '[matches]\n"y.las" = "A1"'})) == {"A-1", "A1"}


def test_a_log_links_a_name_in_one_table_to_a_uwi_in_another(tmp_path):
    tables = {"tops.csv": "uwi,top,md\n4238334746,B,1001", "facies.csv": "well,top,base,facies\nSmith 1,1000,1001,Sand"}
    field = field_of(tmp_path, {"logs/x.las": las("SMITH #1", header="API. 42383347460000 :")} | tables)
    assert list(field.wells) == field.facies["well"].tolist() == ["4238334746"]
    with pytest.raises(lz.InputError, match="no well 'Jones'"):
        lz.io.match_wells(field, ["42-383-34746", "Jones"])


def test_one_name_for_two_uwis_in_a_table(tmp_path):
    field = field_of(
        tmp_path, {"logs/111.las": las(), "tops.csv": "well,uwi,top,md\nSmith,111,B,1001\nSmith,222,B,1002"}
    )
    assert field.tops["well"].tolist() == ["111", "222"]


@pytest.mark.parametrize(
    ("header", "kb"),
    [
        ("EREF.F 100 :\nEKB.M 7 :", 30.48),
        ("EKB. -999.25 :\nEDF. 24,5 :", 24.5),
        ("DREF. GL :\nEKB.M 9 :\nEGL.M 5 :", 5),
        ("APD.M 4 :\nEPD.M 600 :", 604),
        ("GL.M 5 :", None),
    ],
)
def test_datum_from_the_header(tmp_path, header, kb):
    assert field_of(tmp_path, {"logs/a.las": las(header=header)}).wells["W-1"].kb == pytest.approx(kb)


def test_suspect_heads_are_set_aside(tmp_path):
    heads = pd.DataFrame(
        {"well": [f"W{n}" for n in range(12)], "lat": 56 + np.arange(1, 13) / 100, "lon": -111.5, "kb_m": 600.0}
    )
    heads.loc[[0, 1, 2], "kb_m"], heads.loc[[3, 4], "lon"] = [0, 6810, 60], [111.5, 0]
    field = field_of(tmp_path, {"logs/W0.las": las(), "wells.csv": heads.to_csv(index=False)})
    wells = list(field.wells.values())
    assert [well.doubts for well in wells] == [("suspect datum",)] * 3 + [("suspect position",)] * 2 + [()] * 7
    assert [well.kb for well in wells[:4]] == [None, None, None, 600] and wells[3].easting is None
    assert field.crs == "EPSG:32612" and wells[6].northing - wells[5].northing == pytest.approx(1113, abs=1)


def test_latitudes_join_eastings_through_the_crs(tmp_path):
    files = {"logs/A.las": las("A"), "wells.csv": "well,x,y,lat,lon\nA,500100,6000000,,\nB,,,54.1481041,3.0000001"}
    field = field_of(tmp_path, files)
    assert field.wells["B"].easting is None and said(field, "two kinds of position")
    well = field_of(tmp_path, {"lithozone.toml": 'crs = "EPSG:32631"'}).wells["B"]
    assert_allclose([well.easting, well.northing], [500000, 6000000], atol=1, rtol=0)


def test_no_survey_among_deviated_wells(tmp_path):
    surveys = "well,md,inc,azi\nA,0,0,0\nA,1000,40,0\nZ,0,0,0"
    field = field_of(tmp_path, {"logs/A.las": las("A"), "logs/B.las": las("B"), "surveys.csv": surveys})
    assert "B:" in said(field, "no survey") and "Z is no well" in said(field, "surveys of an unknown well")
    assert "no survey, taken as vertical" in field.wells["B"].doubts


def test_reading_some_wells_changes_nothing_else(tmp_path):
    files = {f"logs/W-{n}.las": las(f"W-{n}", header=f"EKB.M {20 + n} :") for n in range(3)}
    whole = field_of(tmp_path, files | {"tops.csv": "well,top,md\nW-0,B,1001\nW-2,B,1500"})
    part = lz.read_field(tmp_path, wells=["w_1"])
    assert logged(part) == {"W-1"} and part.findings == whole.findings
    assert [well.kb for well in part.wells.values()] == [well.kb for well in whole.wells.values()]
    assert part.tops.equals(whole.tops) and part.wells["W-1"].to_frame().equals(whole.wells["W-1"].to_frame())


def test_results_and_hidden_files_are_never_read(tmp_path):
    files = {
        "A.las": las("A"),
        "results/B.las": las("B"),
        "._A.las": "\0",
        "~$tops.xlsx": "\0",
        "Tops.CSV": "well,top,md\nA,B,1001",
    }
    field = field_of(tmp_path, files | {"lithozone.toml": 'name = "North"\n[paths]\nlogs = "."'})
    assert (field.name, list(field.wells), len(field.tops), len(field.files)) == ("North", ["A"], 1, 3)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"lithozone.toml": "zone_ordr = []"}, "did you mean zone_order"),
        ({"lithozone.toml": "name = "}, "not valid TOML"),
        ({"lithozone.toml": "zone_order = 3"}, "zone_order cannot be 3"),
        ({"lithozone.toml": '[units]\ntops = "yards"'}, "units.tops"),
        ({"lithozone.toml": '[paths]\ntops = "gone.csv"'}, "gone.csv"),
        ({"lithozone.toml": 'crs = "EPSG:4326"'}, "not a map projection"),
        ({"lithozone.toml": '[use]\nfacies_curve = "ROCK"'}, "ROCK"),
        ({"tops.csv": "x", "tops.txt": "x"}, "both tops.csv and tops.txt"),
    ],
)
def test_bad_settings(tmp_path, files, message):
    with pytest.raises(lz.InputError, match=message):
        field_of(tmp_path, {"logs/a.las": las()} | files)


def test_check(tmp_path, command):
    files = {f"logs/{n}.las": las(f"W-{n}", curves={"NPHI.V/V": [10, 15, -999.25, 25, 30]}) for n in range(50)}
    lay_out(tmp_path, files | {"tops.csv": "well,top,md\nW-1,Lower,1002\nW-1,Upper,1001"})
    shown = command("check", tmp_path)
    assert shown.status == 0 and len(shown.out.splitlines()) < 30
    assert "unit repaired (50)" in shown.out and shown.out.index("Upper") < shown.out.index("Lower")
    summary = json.loads(command("check", tmp_path, "--json").out)
    assert summary["curves"] == [{"name": "NPHI", "unit": "v/v", "wells": 50, "coverage": 0.8}]
    assert sum(finding["kind"] == "unit repaired" for finding in summary["findings"]) == len(summary["wells"]) == 50
    failed = command("check", tmp_path / "logs")
    assert failed.status == 1 and "has no logs" in failed.err


@pytest.mark.parametrize(
    ("name", "kind", "columns"),
    [
        ("units_si.las", None, "well,md,unit,GR,RHOB,NPHI,DT"),
        ("las3_comma.las", "tops", "well,top,md,unit"),
        ("facies_change_points.las", "facies", "well,top,base,unit,facies"),
        ("petrel_tops_feet.txt", None, "well,top,md,unit"),
        ("petrel_heads_handmade.txt", None, "well,easting,northing,kb,unit"),
        ("survey_two_stations.csv", None, "well,md,unit,inclination,azimuth,east,north,tvd"),
        ("core_intervals.csv", None, "well,top,base,unit,facies"),
    ],
)
def test_convert_gives_a_file_that_converts_to_itself(tmp_path, command, name, kind, columns):
    once, twice = tmp_path / "1.csv", tmp_path / "2.csv"
    assert command("convert", CASES / name, "--out", once, *(["--kind", kind] if kind else [])).status == 0
    assert command("convert", once, "--out", twice).status == 0
    assert once.read_text().startswith(columns) and once.read_text() == twice.read_text()


def test_convert_refuses_without_writing(tmp_path, command):
    lay_out(tmp_path, {"a.csv": "well,top,md\nA,B,1"})
    for words, message in [
        ((CASES / "ragged_rows.las", "--out", tmp_path / "b.csv"), "line 17"),
        ((tmp_path / "a.csv", "--out", tmp_path / "a.csv"), "never overwritten"),
        ((tmp_path / "a.csv", "--out", tmp_path / "b.txt"), "--unit"),
        ((tmp_path / "a.csv", "--out", tmp_path / "b.pdf"), "the formats are"),
    ]:
        shown = command("convert", *words)
        assert shown.status == 1 and message in shown.err
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_near_name_is_pointed_out_and_never_matched(tmp_path):
    field = field_of(
        tmp_path, {"logs/x.las": las("Kronos 1"), "logs/A.las": las("A ST2"), "wells.csv": "well\nKronons_1\nA"}
    )
    assert "if Kronos 1 is the same well" in said(field, "well with no log")
    assert "A ST2" in said(field, "log names another well")
