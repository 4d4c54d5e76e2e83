"""What the user says of a well, a pick or a facies reaches the field as it was given."""

import numpy as np
import pandas as pd
import pytest
from io_files import converted, field_of, las, picks_of, said
from numpy.testing import assert_allclose

import lithozone as lz

LOG = {"logs/A.las": las("A", 900, 3200, 10)}
HEAD = {"wells.csv": "well,x,y,kb_m\nA,500000,6000000,25"}
POSITION = ["easting", "northing", "tvdss"]
# A hole that runs east at 60 degrees from 1,000 m down.
DEVIATED = "well,top,md_m,x,y,z\nA,B,1000,500000,6000000,-975\nA,C,2000,500866,6000000,-1475\n"
DEVIATED += "A,D,3000,501732,6000000,-1975"


def test_finished_as_people_type_it(tmp_path):
    answers = ["Yes", "y", "TRUE", "1", "x", "No", "false", "0", "", "maybe"]
    rows = "".join(f"W{place},{answer}\n" for place, answer in enumerate(answers))
    field = field_of(tmp_path, {"logs/W0.las": las("W0"), "wells.csv": "well,Finished?\n" + rows})
    assert [well.finished for well in field.wells.values()] == [True] * 5 + [False] * 5
    assert "'maybe'" in said(field, "neither yes nor no")


@pytest.mark.parametrize("head", [HEAD, {}])
def test_picks_draw_the_path_of_a_well_with_no_survey(tmp_path, head):
    field = field_of(tmp_path, LOG | head | {"tops.csv": DEVIATED})
    given = [[500000, 6000000, 975], [500866, 6000000, 1475], [501732, 6000000, 1975]]
    assert field.tops[POSITION].to_numpy().tolist() == given
    assert_allclose(field.wells["A"].position(2500), [[501299, 6000000, 1725]], atol=0.1, rtol=0)
    assert said(field, "path from picks") and not said(field, "pick off the path")


@pytest.mark.parametrize(
    "columns", ["md_m,z\nA,B,1000,-975\nA,C,3000,-1975", "md_m,tvd\nA,B,1000,1000\nA,C,3000,2000",
                "md_m,x,y\nA,B,1000,500000,6000000\nA,C,3000,501732,6000000"]
)  # fmt: skip
def test_part_of_a_position_is_enough_to_show_a_deviated_hole(tmp_path, columns):
    field = field_of(tmp_path, LOG | HEAD | {"tops.csv": f"well,top,{columns}"})
    assert field.wells["A"].tvdss(2000) == pytest.approx(1475, abs=0.1) and said(field, "path from picks")


def test_one_pick_is_enough_beside_a_known_head(tmp_path):
    field = field_of(tmp_path, LOG | HEAD | {"tops.csv": "well,top,md_m,x,y,z\nA,D,3000,501732,6000000,-1975"})
    assert_allclose(field.wells["A"].position([0, 3000]), [[500000, 6000000, -25], [501732, 6000000, 1975]])


@pytest.mark.parametrize(
    "files",
    [
        {"tops.csv": DEVIATED, "surveys/A.csv": "md_m,inc,azi\n0,0,0\n3000,0,0"},
        {"tops.csv": "well,top,md_m,tvdss\nA,B,1000,875\nA,C,2000,1875"},  # a datum that is 100 m out
    ],
)
def test_where_our_arithmetic_disagrees_the_pick_stands_and_we_say_so(tmp_path, files):
    field = field_of(tmp_path, LOG | HEAD | files)
    assert field.tops["tvdss"].iloc[1] in (1475, 1875) and field.wells["A"].tvdss(2000) == 1975
    assert said(field, "pick off the path") and not said(field, "path from picks")


def test_only_what_was_given_is_filled_and_in_metres(tmp_path):
    text = "well,top,md_ft,tvdss_ft,x,y\nA,B,4000,3918,0,0\nA,C,5000,,,"
    field = field_of(tmp_path, LOG | HEAD | {"tops.csv": text})
    assert_allclose(field.tops[POSITION], [[np.nan, np.nan, 3918 * 0.3048], [np.nan] * 3])
    assert [finding for finding in field.findings if finding.severity != "note"] == []


def test_the_heads_position_on_every_row_is_not_the_picks(tmp_path):
    text = "well,x,y,top,md_m\nA,500000,6000000,B,1000\nA,500000,6000000,C,2000"
    field = field_of(tmp_path, LOG | {"tops.csv": text, "surveys/A.csv": "md_m,inc,azi\n0,30,90\n3000,30,90"})
    assert field.tops["easting"].isna().all() and field.wells["A"].position(2000)[0, 0] == pytest.approx(501000)


@pytest.mark.parametrize(("name", "format"), [("tops.csv", "csv"), ("tops.txt", "petrel"), ("tops.csv", "rms")])
def test_positions_that_we_wrote_do_not_pass_for_the_users(tmp_path, name, format):
    picks = pd.DataFrame({"well": "A", "top": ["B", "C"], "md": [1000.0, 2000.0], "origin": ["person", "predicted"]})
    picks = picks.assign(unit="m", easting=500000.0, northing=6000000.0, tvdss=picks["md"] - 25)
    lz.io.write_tops(picks, tmp_path / name, format)
    field = field_of(tmp_path, LOG | HEAD | {"surveys/A.csv": "md_m,inc,azi\n0,30,90\n3000,30,90"})
    assert len(field.tops) == 2 and field.tops[POSITION].isna().all(axis=None) and not said(field, "pick off the path")


def test_qualifiers(tmp_path):
    rows = ["B,1000,eroded", "C,1100,FO", "D,,Faulted out", "E,1200,NL", "F,,not logged", "G,1300,NR", "H,,not reached"]
    field = field_of(tmp_path, LOG | {"tops.csv": "well,top,md,qualifier\n" + "\n".join(f"A,{row}" for row in rows)})
    assert field.tops[["top", "md", "status", "qualifier"]].fillna(0).to_numpy().tolist() == [
        ["B", 1000, "given", "eroded"],
        ["C", 1100, "given", "FO"],
        ["D", 0, "absent", "Faulted out"],
        ["E", 1200, "given", "NL"],
        ["G", 1300, "given", "NR"],
    ]
    assert field.stratigraphy.order == ("B", "C", "E")


def test_types_and_interpreters(tmp_path):
    text = (
        "well,top,md,type,interpreter\nA,F1,1000,Fault,Kari\nA,Base oil,1100,Contact,Kari\nA,Shoe Lake,1200,Horizon,Ola"
    )
    tops = field_of(tmp_path, LOG | {"tops.csv": text}).tops
    assert tops["type"].tolist() == ["fault", "contact", "horizon"]
    assert tops["interpreter"].tolist() == ["Kari", "Kari", "Ola"]


@pytest.mark.parametrize(
    ("files", "codes"),
    [
        ({"facies.csv": "well,top,base,facies\nA,1,2,65000\nA,2,3,30000.0"}, {"30000": 30000, "65000": 65000}),
        ({"facies.csv": "well,top,base,facies,code\nA,1,2,Shale,65\nA,2,3,Sand,30"}, {"Sand": 30, "Shale": 65}),
        ({"facies.csv": "well,top,base,facies,facies name\nA,1,2,65,Shale\nA,2,3,30,Sand"}, {"Sand": 30, "Shale": 65}),
        ({"facies.csv": "well,top,base,facies,code\nA,1,2,Shale,1\nA,2,3,Shale,2"}, {}),
        ({"logs/A.las": las("A", header="FACIES_7. Sand :", curves={"FACIES.": [7, 7, 9, 9, 9]})}, {"Sand": 7, "9": 9}),
        ({"logs/A.las": las("A", curves={"FACIES.": ["Sand", "Sand", "Mud", "Mud", "Mud"]})}, {}),
    ],
)
def test_facies_codes(tmp_path, files, codes):
    field = field_of(tmp_path, LOG | files)
    assert field.facies_codes == codes and len(field.facies) == 2 and set(codes) <= set(field.facies["facies"])


@pytest.mark.parametrize(
    "text",
    [
        '"Upper Sand" "A 1" 1000.5\nLower "A 1" 1201',  # RMS
        '"A 1"\t1000.5\t"Upper Sand"\n"A 1"\t1201\t"Lower"',  # OpendTect
        '"A 1" 1000.5 "Upper Sand"\n"A 1" 1201 "Lower"',
        '"A 1" "Upper Sand" 1000.5\n"A 1" Lower 1201',
    ],
)
def test_picks_with_no_headings(tmp_path, text):
    expected = [("A 1", "Upper Sand", 1000.5), ("A 1", "Lower", 1201)]
    assert picks_of(field_of(tmp_path, {"logs/x.las": las("A 1", 900, 1300, 10), "tops.dat": text})) == expected
    assert converted(tmp_path, "a.dat", text).table["well"].tolist() == ["A 1"] * 2


def test_the_fields_wells_or_the_settings_tell_two_columns_of_names_apart(tmp_path):
    assert picks_of(field_of(tmp_path, LOG | {"tops.dat": "A T1 1000"})) == [("A", "T1", 1000)]
    stated = '[columns.tops]\ntop = "1"\nwell = "2"\nmd = "3"'
    assert picks_of(field_of(tmp_path, {"lithozone.toml": stated})) == [("T1", "A", 1000)]


def test_xtgeos_well_picks(tmp_path):
    import xtgeo

    picks = {"X_UTME": 1.0, "Y_UTMN": 2.0, "Z_TVDSS": 3.0, "M_MDEPTH": [1000.5, 1201], "WellName": "Heron"}
    frame = pd.DataFrame(picks | {"TopName": ["Upper", "Lower"]})
    points = xtgeo.Points(values=frame, attributes={"M_MDEPTH": "float", "WellName": "str", "TopName": "str"})
    points.to_file(tmp_path / "picks.txt", "rms_wellpicks", hcolumn="TopName", wcolumn="WellName", mdcolumn="M_MDEPTH")
    table = lz.io.read_file(tmp_path / "picks.txt").table
    assert table[["well", "top", "md"]].to_numpy().tolist() == [["Heron", "Upper", 1000.5], ["Heron", "Lower", 1201]]
