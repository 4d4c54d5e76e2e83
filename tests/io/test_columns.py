"""What a column is taken for: what else the file says of it, what is reported, and what the settings override."""

import json

import pandas as pd
import pytest
from io_files import converted, field_of, las, lay_out, picks_of, said

import lithozone as lz

LOG = {"logs/A.las": las("A", 900, 1300, 10, header="EKB.M 25 :")}
PICKS = [("A", "Upper Sand", 1000.5), ("A", "Lower", 1201.0)]
RULED = """# Qlf column

Well A
  Well name Surface name Obs#  Qlf MD       TVDSS    TWT   Intrp
  --------- ------------ ----- --- -------- -------- ----- -----
  A         Upper Sand   1         1000.50  -975.50        AB

Well A again
  Well name Surface name Obs#  Qlf MD       TVDSS    TWT   Intrp
  --------- ------------ ----- --- -------- -------- ----- -----
  A         Lower        1     FP  1201.00  -1176.00 900.0 AB
"""


def tops(folder, text, toml=""):
    return field_of(folder, LOG | {"tops.csv": text, "lithozone.toml": toml})


@pytest.mark.parametrize(
    "text",
    [
        RULED,
        'Well Top Depth\n---- --- -----\nA "Upper Sand" 1000.5\nA Lower 1201',
        "All depths are TVDSS\nwell,top,depth\nA,Upper Sand,975.5\nA,Lower,1176",
        "Depths are MD, not TVDSS\nwell,top,depth\nA,Upper Sand,1000.5\nA,Lower,1201",
        "well,top,depth\nA,Upper Sand,-975.5\nA,Lower,-1176",
        "well,formation,Top (m asl)\nA,Upper Sand,-975.5\nA,Lower,-1176",
        "well,formation,Top (TVDSS)\nA,Upper Sand,975.5\nA,Lower,1176",
        "well,top,depth,reference\nA,Upper Sand,975.5,SS\nA,Lower,1201,TVD",
        "well,top,depth,lithology\nA,Upper Sand,1000.5,SS\nA,Lower,1201,SS",
        "well,top,md,elevation\nA,Upper Sand,1000.5,25\nA,Lower,1201,25",
        "well,top,md (m),tvdss (ft)\nA,Upper Sand,1000.5,3200.5\nA,Lower,1201,3858.3",
        "Well,Formation,Measured\n,,Depth\nA,Upper Sand,1000.5\nA,Lower,1201",
        "Well,Upper Sand,Upper Sand Thickness,Lower,Lower TWT,Missing\nA,1000.5,200.5,1201,900,0",
        "Well,Elevation,Spud Year,Upper Sand,Lower\nA,25,1999,1000.5,1201",
        "Well,MD Upper Sand,SS Upper Sand,MD Lower,SS Lower,Lower Qual\nA,1000.5,-975.5,1201,-1176,2",
        "well,top,depth,datum\nA,Upper Sand,975.5,MSL\nA,Lower,1201,KB",
        "Well,Upper Sand SS,Lower SS\nA,-975.5,-1176",
        "Horizon,A (m),B (m)\nUpper Sand,1000.5,\nLower,1201,",
    ],
)
def test_the_rest_of_a_table_says_what_its_depths_are(tmp_path, text):
    field = tops(tmp_path, text)
    assert picks_of(field) == PICKS and not said(field, "pick off the path")


@pytest.mark.parametrize("corner", ["", "Well", "Name"])
def test_a_column_for_each_well_whatever_the_corner_says(tmp_path, corner):
    files = {f"logs/Heron {number}.las": las(f"Heron {number}") for number in (1, 2)}
    field = field_of(tmp_path, files | {"tops.csv": f"{corner},Heron 1,Heron 2\nMarl,1001,1002"})
    assert picks_of(field) == [("Heron 1", "Marl", 1001), ("Heron 2", "Marl", 1002)]


def test_a_heads_elevation_beside_a_single_pick(tmp_path):
    field = tops(tmp_path, "well,top,md,elevation\nA,B,1000,25")
    assert field.tops["tvdss"].isna().all() and field.wells["A"].trajectory is None


def test_a_sandstone_is_not_a_subsea_depth(tmp_path):
    assert picks_of(tops(tmp_path, "Well,Berea SS,Lower\nA,1000,1201")) == [
        ("A", "Berea SS", 1000),
        ("A", "Lower", 1201),
    ]


def test_a_top_at_the_surface_keeps_its_zero(tmp_path):
    assert len(tops(tmp_path, "well,top,md\nA,Drift,0\nA,Lower,1201\nB,Drift,400\nB,Lower,1100").tops) == 4


@pytest.mark.parametrize(
    ("name", "text", "kind", "words"),
    [
        ("tops.csv", "well,top,Depth (below ground)\nA,B,1000", "heading not understood", "below ground"),
        ("tops.csv", "well,top,md,from\nA,B,1000,GL", "column not read", "holds GL"),
        ("facies.csv", "well,top,base,facies,depths\nA,1000,1001,Sand,TVDSS", "column not read", "holds TVDSS"),
        ("facies.csv", "Depths are TVDSS\nwell,top,base,facies\nA,1000,1001,Sand", "title not understood", "TVDSS"),
        ("wells.csv", "well,kb (above ground)\nA,5", "heading not understood", "above ground"),
        ("wells.csv", "well,BH latitude,BH longitude\nA,50.1,3.1", "column not read", "BH latitude, BH longitude"),
        ("wells.csv", "well,Elevation\nA,20", "column not read", "Elevation"),
        ("surveys/A.csv", "md,inc (% grade),azi\n0,0,0\n1200,3,9", "heading not understood", "grade"),
        ("checkshots/A.csv", "md,twt\n25,0\n1025,4000", "implausible checkshots", "500 m/s"),
    ],
)
def test_what_could_change_a_meaning_is_reported(tmp_path, name, text, kind, words):
    assert words in said(field_of(tmp_path, LOG | {name: text}), kind)


def test_remarks_are_no_cause_for_a_warning(tmp_path):
    field = tops(tmp_path, "Well,Formation (NPD),Top (m below KB),Datum,Comment,Checked\nA,B,1000,KB,fine,TRUE")
    assert [finding for finding in field.findings if finding.severity != "note"] == []


@pytest.mark.parametrize(
    ("text", "toml"),
    [
        (
            "Bohrung,Einheit,Teufe (m)\nA,Upper Sand,1000.5\nA,Lower,1201",
            'well = "Bohrung"\ntop = "einheit"\nmd = "Teufe"',
        ),
        ("well,top,md,depth\nA,Upper Sand,1,1000.5\nA,Lower,2,1201", 'md = "depth"'),
        ("well,top,depth\nA,Upper Sand,975.5\nA,Lower,1176", 'tvdss = "depth"'),
        ("well,Upper Sand,Lower,Porosity\nA,1000.5,1201,12", 'ignore = ["Porosity"]'),
    ],
)
@pytest.mark.parametrize("place", ["tops", '"tops.csv"'])
def test_the_settings_name_a_column(tmp_path, text, toml, place):
    assert picks_of(tops(tmp_path, text, f"[columns.{place}]\n{toml}")) == PICKS


def test_the_settings_settle_the_sign_of_a_subsea_depth(tmp_path):
    files = {"logs/A.las": las("A", 100, 3000, 10, header="EKB.M 1500 :"), "tops.csv": "well,top,subsea\nA,B,-200"}
    for role, md in (("tvdss", 1300), ("elevation", 1700)):
        field = field_of(tmp_path, files | {"lithozone.toml": f'[columns.tops]\n{role} = "subsea"'})
        assert field.tops["md"][0] == md and not said(field, "sign of TVDSS")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[columns.tops]\nmd = "Teufe"', "headings are well, top, md"),
        ('[columns.tops]\ntvds = "md"', "did you mean tvdss"),
        ('[columns.top]\nmd = "md"', "columns.top"),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, toml, message):
    with pytest.raises(lz.InputError, match=message):
        tops(tmp_path, "well,top,md\nA,B,1000", toml)


def test_check_shows_the_columns(tmp_path, command):
    surveys = {f"surveys/{well}.csv": "MD,Incl,Azim,DLS\n0,0,0,0\n1200,3,9,0" for well in "AB"}
    lay_out(tmp_path, LOG | surveys | {"tops.csv": "Well,Formation,Top,Remark\nA,B,1000,x\nB,B,1000,y"})
    assert json.loads(command("check", tmp_path, "--json").out)["columns"] == [
        {"files": ["tops.csv"], "read": {"Well": "well", "Formation": "top", "Top": "md"}, "not_read": ["Remark"]},
        {"files": list(surveys), "read": {"MD": "md", "Incl": "inclination", "Azim": "azimuth"}, "not_read": ["DLS"]},
    ]
    shown = command("check", tmp_path).out
    assert "Top -> md" in shown and "surveys/A.csv and 1 more" in shown and "not read: Remark" in shown


def test_headings_on_two_rows_of_a_workbook(tmp_path):
    rows = [["Measured", "Incl.", "Azimuth"], ["Depth", "Angle", None], [0, 60, 90], [100, 60, 90]]
    pd.DataFrame(rows).to_excel(tmp_path / "a.xlsx", header=False, index=False)
    assert lz.io.read_file(tmp_path / "a.xlsx").table["tvd"].tolist() == [0, 50]


def test_a_name_and_a_number_make_a_well(tmp_path):
    text = "Well Name,Well No,Top,MD\nHeron,1,B,1\nHeron,2H,B,2"
    assert converted(tmp_path, "a.csv", text).table["well"].tolist() == ["Heron 1", "Heron 2H"]
