"""Fields and wells from DataFrames and lasio, and what the constructors check."""

from dataclasses import replace

import lasio
import numpy as np
import pandas as pd
import pytest
from io_files import field_of, las, picks_of, said
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import lithozone as lz

LOGS = pd.DataFrame(
    {
        "Well Name": ["A-1"] * 3 + ["0012"] * 3,
        "DEPTH": [1002, 1001, 1000] * 2,
        "gamma": [50, -999.25, 70] * 2,
        "ZDEN (kg/m3)": [2400, 2500, np.nan] * 2,
        "NPHI": [20.0, 25, 30] * 2,
    }
)
FRAMES = {
    "tops": pd.DataFrame(
        {"Well": ["a_1", "0012", "0012"], "Formation": ["Marl", "marl", "Lime"], "MD": [1001, 1000.5, None]}
    ),
    "wells": pd.DataFrame({"well": ["A-1", "0012"], "X": [5e5, 5.01e5], "Y": [6e6, 6e6], "KB": [80, 90]}),
    "facies": pd.DataFrame({"well": "A-1", "from": [1000, 1001], "to": [1001, 1002], "lithology": ["Sand", "Mud"]}),
    "surveys": pd.DataFrame({"well": "A-1", "md": [0, 1000], "inc": [0, 90], "azi": [0, 0]}),
    "checkshots": pd.DataFrame({"well": "0012", "md": [500, 1000], "twt (ms)": [150, 300]}),
}


def test_frames_give_what_their_files_give(tmp_path):
    files = {f"{part}.csv": frame.to_csv(index=False) for part, frame in (FRAMES | {"logs": LOGS}).items()}
    units = "".join(f'{part} = "ft"\n' for part in ("logs", *FRAMES))
    filed = field_of(tmp_path, files | {"lithozone.toml": f"[units]\n{units}"})
    before = LOGS.copy()
    framed = lz.Field.from_frames(logs=LOGS, **FRAMES, unit="ft")

    assert_frame_equal(framed.to_frame(), filed.to_frame())
    assert_frame_equal(framed.tops, filed.tops)
    assert_frame_equal(framed.facies, filed.facies)
    assert [(f.kind, f.message) for f in framed.findings] == [(f.kind, f.message) for f in filed.findings]
    well = framed.wells["A-1"]
    assert_allclose(well.to_frame()[["md", "GR", "RHOB", "NPHI"]].iloc[-1], [1002, 50, 2.4, 0.2])
    assert well.tvd(304.8) == pytest.approx(636.62 * 0.3048, abs=0.01)
    assert_allclose(framed.wells["0012"].checkshots.twt[-1], 300)
    assert picks_of(framed) == [("A-1", "Marl", 305.1048), ("0012", "Marl", 304.9524)]
    assert (framed.root, framed.files, framed.name) == (None, (), "field")
    assert_frame_equal(LOGS, before)


@pytest.mark.parametrize(
    "shaped",
    [
        lambda logs: logs.set_index(["Well Name", "DEPTH"]),
        lambda logs: logs.convert_dtypes(),
        lambda logs: logs.astype(object),
        lambda logs: logs.astype(str),
        lambda logs: logs.astype({"Well Name": "category", "DEPTH": "float32"}),
        lambda logs: logs.sample(frac=1, random_state=0),
        lambda logs: logs.reset_index(drop=True).reindex(range(8)),
        lambda logs: [logs[:3], logs[3:]],
        lambda logs: {
            name: rows.drop(columns="Well Name").set_index("DEPTH") for name, rows in logs.groupby("Well Name")
        },
    ],
)
def test_logs_in_any_shape(shaped):
    field = lz.Field.from_frames(shaped(LOGS), unit="m")
    assert set(field.wells) == {"A-1", "0012"}
    assert_allclose([field.wells["0012"].md, field.wells["0012"].curves["GR"]], [[1000, 1001, 1002], [70, np.nan, 50]])


def test_dicts_by_well_and_settings():
    log = pd.DataFrame({"md": [1000, 1001], "mine": [1, 2]})
    tops = {"15/9-1": pd.DataFrame({"top": ["Marl"], "md": [1001]})}
    surveys = {"15/9-1": FRAMES["surveys"].drop(columns="well")}
    settings = {"aliases": {"GR": "mine"}, "tops": {"steps": 0}}
    field = lz.Field.from_frames({"15/9-1": log, 7: log}, tops, surveys=surveys, unit="m", settings=settings)
    assert list(field.wells) == ["15/9-1", "7"] and picks_of(field) == [("15/9-1", "Marl", 1001)]
    assert field.wells["15/9-1"].trajectory and list(field.wells["7"].curves) == ["GR"]
    assert field.settings == settings


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"unit": None}, 'no depth unit; give unit="m"'),
        ({"unit": "yards"}, "unit cannot be 'yards'"),
        ({"logs": {}}, "logs is empty"),
        ({"logs": "logs.csv"}, "logs cannot be a str"),
        ({"logs": LOGS.drop(columns="Well Name")}, "no column of wells"),
        ({"logs": LOGS.drop(columns="DEPTH")}, "measured depth"),
        ({"tops": FRAMES["tops"].drop(columns="MD")}, "tops: "),
        ({"settings": {"alias": {}}}, "did you mean aliases"),
    ],
)
def test_frames_that_cannot_be_read(given, message):
    with pytest.raises(lz.InputError, match=message):
        lz.Field.from_frames(**{"logs": LOGS, "unit": "m"} | given)


def test_a_lasio_object_gives_what_its_file_gives(tmp_path):
    curves = {"GRC.GAPI": [50.123456789, -999.25, 70], "NPHI.V/V": [20, 25, 30], "LITH.": ["sand", "mud", "mud"]}
    text = las("A-1", base=1001, unit="F", header="EKB.F 80 :\nUWI. 05123370660000 :", curves=curves)
    filed = field_of(tmp_path, {"logs/a.las": text}).wells["A-1"]
    well = lz.Well.from_frame(lasio.read(text))
    assert_frame_equal(well.to_frame(), filed.to_frame(), check_exact=True)
    assert (well.kb, well.uwi) == (filed.kb, filed.uwi) and said(well, "unit repaired")
    assert list(lz.Field.from_frames([lasio.read(text), lasio.read(las("B"))]).wells) == ["A-1", "B"]
    assert_allclose(lz.Well.from_frame(lasio.read(text).df(), unit="ft").md, filed.md)


def test_a_well_from_a_frame_and_back():
    well = lz.Well.from_frame(LOGS[:3], unit="ft")
    assert well.name == "A-1" and said(well, "undeclared null")
    assert_frame_equal(lz.Well.from_frame(well.to_frame()).to_frame(), well.to_frame())
    assert lz.Well.from_frame(LOGS[:3], "B", unit="m").name == "B"
    with pytest.raises(lz.InputError, match="holds 2 wells"):
        lz.Well.from_frame(LOGS, unit="m")


def test_frames_are_in_the_unit_of_the_field(tmp_path):
    files = {"logs/a.las": las("A", 304.8, 306.8), "tops.csv": "well,top,md_ft\nA,Marl,1001"}
    field = field_of(tmp_path, files)
    assert field.to_frame().loc[0, ["log_top", "unit"]].tolist() == [pytest.approx(1000), "ft"]
    assert field.wells["A"].to_frame().loc[0, ["md", "unit"]].tolist() == [pytest.approx(1000), "ft"]
    assert replace(field, tops_unit="m").wells["A"].to_frame()["md"][0] == 304.8


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"md": [3, 2, 1]}, "must increase, but does not at 2"),
        ({"md": [1, 1, 2]}, "must increase"),
        ({"md": [1, np.nan, 3]}, "does not at nan"),
        ({"md": [1, 2, np.inf]}, "does not at inf"),
        ({"curves": {"GR": [1, 2]}}, "GR has 2 values for 3 depths"),
        ({"curves": {"GR": ["a", "b", "c"]}}, "GR does not hold numbers"),
        ({"depth_unit": "feet"}, "depth_unit cannot be"),
    ],
)
def test_a_well_checks_what_it_is_given(given, message):
    with pytest.raises(lz.InputError, match=message):
        lz.Well("A", **{"md": [1, 2, 3]} | given)


def test_a_field_completes_plain_tables():
    well = lz.Well("A", pd.Series([1, 2, 3]), {"GR": [4, 5, 6]})
    field = lz.Field([well], pd.DataFrame({"well": "A", "top": ["Marl", "Lime"], "md": [2, None]}))
    assert field.horizons["top"].tolist() == ["Marl"] and field.wells["A"].units == {"GR": "API"}
    again = replace(field, name="other")
    assert again.tops is field.tops and again.wells["A"] is well


@pytest.mark.parametrize(
    ("tops", "message"),
    [
        ({"Well": "A", "top": "Marl", "md": 2}, "no column well"),
        ({"well": "B", "top": "Marl", "md": 2}, "names the well 'B'"),
        ({"well": "A", "top": "Marl", "md": "deep"}, "not a number"),
        ({"well": "A", "top": "Marl", "md": 2, "unit": "ft"}, "must be in metres"),
    ],
)
def test_a_field_refuses_tables_that_need_reading(tops, message):
    with pytest.raises(lz.InputError, match=f"{message}.*from_frames"):
        lz.Field({"A": lz.Well("A")}, pd.DataFrame([tops]))


def test_the_key_of_a_dict_is_matched_to_the_tables_as_any_name_is():
    tops = pd.DataFrame({"well": ["NO 15/9-1"], "top": "Marl", "md": 1001})
    field = lz.Field.from_frames({"15_9-1": lasio.read(las("15_9-1"))}, tops)
    assert list(field.wells) == ["NO 15/9-1"] and field.wells["NO 15/9-1"].has_log


def test_a_well_is_plotted_in_the_unit_of_its_field(tmp_path):
    field = field_of(tmp_path, {"logs/a.las": las("A", 300, 320), "tops.csv": "well,top,md_ft\nA,Marl,1001"})
    figure = field.wells["A"].plot(top=1000, base=1030, curves=["GR"])
    assert figure.axes[0].get_ylim() == pytest.approx((1030 * 0.3048, 1000 * 0.3048))  # drawn in metres
