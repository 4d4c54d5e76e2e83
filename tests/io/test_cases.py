"""Every row of cases/cases.tsv, each read as part of a field."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from io_files import CASES, field_of, las, picks_of, said
from numpy import nan
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.model import facies_at, zones_at

MD = [1000, 1000.5, 1001, 1001.5, 1002]
GR = [40, 50, 60, 70, 80]
RHOB = [2.3, 2.35, 2.4, 2.45, 2.5]
NPHI = [0.1, 0.15, 0.2, 0.25, 0.3]
ALIASES = {"GR": GR, "NPHI": NPHI, "RHOB": RHOB, "PE": 3, "RDEP": 10, "DT": 80, "DRHO": 0.01, "DTS": 140}
SANDS = [("DEMO-1", "Upper Sand", 1000.5), ("DEMO-1", "Lower Sand", 1001.5)]

# file: its curves, and words that its findings must hold
LOGS = {
    "wrapped_even_lines.las": ({"GR": GR, "RHOB": RHOB, "NPHI": NPHI}, []),
    "null_mismatch.las": ({"GR": [40, nan, 60, nan, 80]}, ["-999.25", "-9999"]),
    "date_column.las": ({"GR": GR}, []),
    "text_column.las": ({"GR": [40, nan, 60, 70, 80]}, []),
    "comma_decimals.las": ({"GR": GR, "RHOB": RHOB}, []),
    "las3_comma.las": ({"GR": GR, "RHOB": RHOB}, []),
    "run_on.las": ({"GR": [40, nan, 60, 70, 80], "SP": [nan, nan, -12.5, -110.25, -13.5]}, []),
    "duplicate_gr.las": ({"GR": GR, "GR_2": [120, 150, 180, 210, 240]}, ["GR is GR (GAPI), and not GR (CPS)"]),
    "truncated.las": ({"GR": GR}, ["STOP is 1500", "last depth is 1002"]),
    "units_si.las": ({"GR": GR, "NPHI": NPHI, "RHOB": RHOB, "DT": [76.2, 83.82, 91.44, 99.06, 106.68]}, []),
    "units_mislabelled.las": ({"GR": GR, "NPHI": NPHI, "RHOB": RHOB}, ["NPHI (V/V)", "RHOB has"]),
    "aliases_a.las": (ALIASES, []),
    "aliases_b.las": (ALIASES, []),
    "encoding_cp1251.las": ({"GR": GR}, []),
    "numeric_well_name.las": ({"GR": GR}, []),
}
REFUSED = {
    "ragged_rows.las": "ragged_rows.las, line 17: 2 values, 3 expected",
    "depth_unit_conflict.las": r"DEPT says FT, STRT says M.*\[units\]",
    "no_data_marker.las": "no ~A section",
}


def logs(folder, *names, **others):
    return field_of(folder, {f"logs/{name}": CASES / name for name in names} | others)


def beside_a_log(folder, name, case, well="DEMO-1", **log):
    return field_of(folder, {"logs/a.las": las(well, **log), name: CASES / case})


def test_every_case_is_named_in_this_file():
    written = Path(__file__).read_text(encoding="utf-8")
    listed = pd.read_csv(CASES / "cases.tsv", sep="\t")["file"].str.split(" + ", regex=False).explode()
    assert [name for name in listed if f'"{name}"' not in written] == []


@pytest.mark.parametrize("name", LOGS)
def test_log(tmp_path, name):
    field = logs(tmp_path, name)
    (well,) = field.wells.values()
    curves, words = LOGS[name]
    assert_allclose(well.md, MD)
    assert set(well.curves) == set(curves)
    for curve, values in curves.items():
        assert_allclose(well.curves[curve], values)
    assert all(word in " ".join(map(str, field.findings)) for word in words)


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_stops_one_file_and_not_the_rest(tmp_path, name):
    with pytest.raises(lz.InputError, match=REFUSED[name]):
        logs(tmp_path, name)
    field = logs(tmp_path, name, "name_main.las")
    assert list(field.wells) == ["99/1-A-2"]
    assert [finding.file for finding in field.findings if finding.severity == "error"] == [f"logs/{name}"]


def test_the_remedy_for_a_conflict_of_units_works(tmp_path):
    toml = '[units]\n"logs/depth_unit_conflict.las" = "ft"'
    field = logs(tmp_path, "depth_unit_conflict.las", **{"lithozone.toml": toml})
    assert field.wells["DEMO-1"].md[0] == pytest.approx(304.8)


@pytest.mark.parametrize(("name", "well"), [("encoding_cp1251.las", "Скв-12"), ("numeric_well_name.las", "0012")])
def test_well_name(tmp_path, name, well):
    assert list(logs(tmp_path, name).wells) == [well]


def test_text_curve(tmp_path):
    lithology = logs(tmp_path, "text_column.las").wells["DEMO-1"].to_frame()["LITH"]
    assert lithology.fillna("missing").tolist() == ["SAND", "SAND", "missing", "SILTY SAND", "SHALE"]


def test_tops_section(tmp_path):
    assert picks_of(logs(tmp_path, "las3_comma.las")) == SANDS


def test_logged_upward_in_feet(tmp_path):
    field = logs(tmp_path, "reversed_feet.las")
    well = field.wells["DEMO-1"]
    assert_allclose(well.md, [914.4, 914.5524, 914.7048, 914.8572, 915.0096])
    assert_allclose(well.curves["GR"], GR)
    assert field.tops_unit == field.facies_unit == "ft"


def test_uwi_without_its_leading_zero(tmp_path):
    field = logs(tmp_path, "uwi_zero.las", **{"tops.csv": CASES / "uwi_zero_tops.csv"})
    (well,) = field.wells.values()
    assert well.uwi == "05999000010000" and well.has_log
    assert picks_of(field) == [(well.name, "Upper Sand", 1000.5), (well.name, "Lower Sand", 1001.5)]
    assert "leading zero" in said(field, "UWI restored")


def test_uwi_in_scientific_notation(tmp_path):
    with pytest.raises(lz.InputError, match=r"line 2: 5\.999E\+12"):
        beside_a_log(tmp_path, "tops.csv", "uwi_scientific_tops.csv")


def test_names_and_sidetracks(tmp_path):
    field = logs(tmp_path, "name_main.las", "name_sidetrack.las", **{"tops.csv": CASES / "name_tops.csv"})
    depths = dict(zip(field.tops["well"], field.tops["md"], strict=True))
    assert [depths[name] for name in lz.io.match_wells(field, ["99/1-A-2", "99/1-A-2 T2"])] == [1000.5, 1001.0]
    assert [well.has_log for well in field.wells.values()] == [True, True, False]
    assert "99/1-A-21" in said(field, "well with no log")


def test_title_units_and_semicolons(tmp_path):
    field = beside_a_log(tmp_path, "tops.csv", "tops_title_semicolon.csv", unit="FT")
    assert picks_of(field) == SANDS and field.tops_unit == "m"


def test_repeat_and_pinch_out(tmp_path):
    field = beside_a_log(tmp_path, "tops.csv", "tops_repeat_pinch.csv")
    assert zones_at(field.tops, MD).tolist() == list("ACCAA")
    assert len(field.tops) == 4 and "DEMO-1: A" in said(field, "repeated top")


def test_petrel_tops(tmp_path):
    field = beside_a_log(tmp_path, "tops.txt", "petrel_tops_feet.txt")
    assert picks_of(field) == [("DEMO 1", "Upper Sand", 914.5524), ("DEMO 1", "OWC", 914.7048)]
    assert field.tops["type"].tolist() == ["horizon", "other"]
    assert "Lower Sand" in said(field, "top without a depth")
    assert lz.io.read_file(CASES / "petrel_tops_feet.txt").table.loc[0, ["tvdss", "unit"]].tolist() == [2900.5, "ft"]


def test_petrel_heads(tmp_path):
    well = beside_a_log(tmp_path, "wells.txt", "petrel_heads_handmade.txt").wells["DEMO 1"]
    assert (well.easting, well.northing, well.kb) == (500000, 6000000, 25)
    assert lz.io.read_file(CASES / "petrel_heads_handmade.txt").table.loc[0, "td"] == 1500


def test_survey_of_two_stations(tmp_path):
    well = beside_a_log(tmp_path, "surveys/DEMO-1.csv", "survey_two_stations.csv").wells["DEMO-1"]
    assert_allclose(well.tvd([500, 1000]), [450.158, 636.620], atol=5e-4)


def test_core_intervals(tmp_path):
    field = beside_a_log(tmp_path, "facies.csv", "core_intervals.csv")
    assert facies_at(field.facies, MD).tolist() == ["Sand", "Sand", None, "Shale", "Shale"]


def test_one_row_per_change(tmp_path):
    field = logs(tmp_path, "facies_change_points.las")
    depths = np.arange(1000.0, 1006)
    assert_allclose(field.wells["DEMO-1"].discrete["FACIES"].at(depths), [1, 5, 5, 2, 1, nan])
    assert facies_at(field.facies, depths).tolist() == ["1", "5", "5", "2", "1", None]
