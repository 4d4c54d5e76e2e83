"""The tables and fields among the cases in cases/more, each with the result that cases.tsv gives for it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from io_files import CASES, picks_of, said
from numpy.testing import assert_allclose
from pyproj import Transformer

import lithozone as lz

MORE = CASES / "more"
FOOT = 0.3048
HERONS = [
    ["Heron 1", "Marl A", 3100],
    ["Heron 1", "Lime B", 3250],
    ["Heron 2", "Marl A", 3120],
    ["Heron 2", "Lime B", 3275],
]

# file: some columns of its last station, and the kind of finding that it must give
SURVEYS = {
    "survey_letter_columns_a.csv": ({"md": 2000, "east": -244.3, "north": -244.3}, None),
    "survey_from_horizontal_a.csv": ({"md": 100, "tvd": 99.99}, "inclination repaired"),
    "survey_starts_deep_a.csv": ({"md": 2200, "inclination": 44}, "survey starts deep"),
    "survey_angle_units_a.csv": ({"inclination": 36, "azimuth": 90}, None),
    "survey_angle_units_b.csv": ({"inclination": 20.75, "azimuth": 225}, None),
    "survey_bearings_a.csv": ({"azimuth": 225, "east": -244.33, "north": -244.33, "tvd": 1959.63}, None),
    "survey_bearings_b.csv": ({"inclination": 20.75, "azimuth": 225.25}, None),
    "survey_dip_a.csv": ({"md": 100, "tvd": 86.60, "east": 50}, None),
    "survey_dip_b.csv": ({"inclination": 3, "tvd": 199.88}, None),
    "survey_two_line_heading.csv": ({"md": 2000, "tvd": 1959.63}, None),
    "survey_resinsight.dev": ({"md": 1541, "easting_m": 400100, "tvdss": 1500}, "no depth unit"),
}
TOPS = {
    "tops_head_elevation_a.txt": [["15-999-20001", "Marl A", 3100], ["15-999-20001", "Lime B", 3250]],
    "tops_wide_extra_a.csv": HERONS,
    "tops_column_per_well_a.csv": HERONS,
    "tops_lease_and_number.csv": [
        ["Heron 1", "Marl A", 3100],
        ["Plover 1", "Lime B", 3300],
        ["Plover 2", "Marl A", 3120],
    ],
    "tops_headings_a.csv": [["Z01-01", "Alpha Group", 0], ["Z01-01", "Beta Formation", 700]],
    "tops_headings_c.csv": [["42999000010000", "Marl A", 7100]],
}
HEADS = {"wells_bracket_dropped_a.csv": [31.90, -102.10], "wells_positions_ignored_a.csv": [38.21, -98.51]}


def apart(field, first, second):
    return np.linalg.norm((field.wells[first].position(0) - field.wells[second].position(0))[0, :2])


def in_feet(field):
    return [(well, top, round(md / FOOT)) for well, top, md in picks_of(field)]


def test_no_case_is_left_without_a_test():
    written = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*_cases.py"))
    listed = pd.read_csv(MORE / "cases.tsv", sep="\t")["case"]
    assert len(listed) == 38 and [name for name in listed if f'"{name}"' not in written] == []


@pytest.mark.parametrize("name", SURVEYS)
def test_survey(name):
    last, finding = SURVEYS[name]
    read = lz.io.read_file(MORE / name, "survey")
    assert read.table.iloc[-1][list(last)].to_dict() == pytest.approx(last, abs=0.01)
    assert len(read.table) == (2 if name == "survey_dip_a.csv" else 3)
    assert [finding.kind for finding in read.findings] == ([finding] if finding else [])


@pytest.mark.parametrize("name", TOPS)
def test_tops(name):
    table = lz.io.read_file(MORE / name, "tops").table
    assert table[["well", "top", "md"]].to_numpy().tolist() == TOPS[name]
    subsea = [1200, 1350, 1210, 1365] if name == "tops_wide_extra_a.csv" else []
    assert list(table.get("tvdss", [])) == subsea


@pytest.mark.parametrize("name", HEADS)
def test_heads(name):
    assert lz.io.read_file(MORE / name, "wells").table.loc[0, ["latitude", "longitude"]].tolist() == HEADS[name]


def test_subsea_as_elevation():
    field = lz.read_field(MORE / "subsea_sign_a")
    assert [md for _, _, md in in_feet(field)] == [6200, 6500, 6220, 6530]
    assert "either sign" in said(field, "sign of TVDSS")


def test_depth_type():
    assert lz.read_field(MORE / "tops_depth_type_a").tops["md"].tolist() == [1040, 1040]


def test_zero_is_empty():
    field = lz.read_field(MORE / "tops_zero_is_empty")
    assert [md for _, _, md in in_feet(field)] == [3100, 3400, 3120, 3275] and not said(field, "tops out of order")


def test_canadian_uwi():
    field = lz.read_field(MORE / "dls_uwi_a")
    assert [well.has_log for well in field.wells.values()] == [True] and len(field.tops) == 1


def test_two_utm_zones():
    field = lz.read_field(MORE / "utm_zones_a")
    assert apart(field, "99/1-1", "99/1-3") == pytest.approx(4800, abs=100) and field.crs == "EPSG:32631"
    assert "zone 32N" in said(field, "positions reprojected")


def test_west_longitudes():
    assert apart(lz.read_field(MORE / "longitude_west_a"), "Tern 1", "Tern 2") == pytest.approx(30200, abs=100)
    assert apart(lz.read_field(MORE / "longitude_west_b"), "Heron 1", "Heron 2") == pytest.approx(1400, abs=50)


def test_latitudes_on_another_datum():
    well = lz.read_field(MORE / "latitudes_other_datum").wells["A"]
    expected = Transformer.from_crs("EPSG:4326", "EPSG:23031", always_xy=True).transform(1.8875, 58.4416)
    assert_allclose([well.easting, well.northing], expected, atol=0.01, rtol=0)


def test_true_north():
    last = pd.read_csv(MORE / "survey_true_north" / "surveys" / "A.dev", comment="#", sep=r"\s+").iloc[-1]
    position = lz.read_field(MORE / "survey_true_north").wells["A"].position(last["MD"])[0]
    assert np.linalg.norm(position[:2] - last[["X", "Y"]]) < 1


def test_checkshots_above_the_datum():
    shots = lz.read_field(MORE / "checkshots_above_datum").wells["A"].checkshots
    assert len(shots.md) == 21 and np.interp(1000, shots.md, shots.twt) == 160
