"""Tables of tops, facies, heads, surveys and checkshots, as people save them."""

import pandas as pd
import pytest
from io_files import converted, field_of, las, picks_of, said
from numpy.testing import assert_allclose

import lithozone as lz

LOG = {"logs/A.las": las("A", 900, 1300, 10, header="EKB.M 25 :")}
PICKS = [("A", "Upper Sand", 1000.5), ("A", "Lower", 1201.0)]


def tops(folder, text, **more):
    return field_of(folder, LOG | {"tops.csv": text} | more)


@pytest.mark.parametrize(
    "text",
    [
        "Well Name,Horizon,MD (m)\nA,Upper Sand,1000.5\nA,Lower,1201",
        "Picks, by well, top and md\n\nwell,top,md\n,,m\n\nA,Upper Sand,1000.5\n,,\nA,Lower,1201\nTotal,,2201.5",
        "sep=;\nWELL;TOP;MD\nA;Upper Sand;1.000,5\nA;Lower;1.201",
        "well;top;md\nA;Upper\u00a0Sand;1\u00a0000,5\nA;Lower;1 201",
        'well, top, md\n"A", "Upper Sand" , "1,000.5"\nA, Lower, "1,201"',
        "# well\tmd\tname\nA\t1000.5\tUpper Sand\n# A\t5\tOld\nA\t1201\tLower",
        'well top md\nA "Upper Sand" 1000.5\nA Lower 1201',
        "Well Name    Top Name      Depth m\nA            Upper Sand    1000.5\nA            Lower         1201",
        "Well|Formation|Top|Base\nA|Upper Sand|1000.5|1201\n|Lower|1201|1300",
        "well,unit,top depth\nA,Upper Sand,1000.5\nwell,unit,top depth\nA,Lower,1201",
        "Well,KB,Upper Sand (m),Lower_md,Unpicked,Remark\nA,25,1000.5,1201,,fine",
        "well,top,tvdss\nA,Upper Sand,975.5\nA,Lower,1176",
        "well,top,Depth (m TVDSS)\nA,Upper Sand,-975.5\nA,Lower,-1176",
        "well,top,z\nA,Upper Sand,-975.5\nA,Lower,-1176",
        "well,Upper Sand TVDSS,Lower (TVDSS)\nA,975.5,1176",
        "A,Upper Sand,1000.5\nA,Lower,1201",
        "top,md\nUnpicked,\nUpper Sand,1000.5\nLower,1201",
        "well,top,md\nA,Upper Sand,1000.5 m\nA,Lower,1201m",
        "Well (name),Formation (NPD),Top (m MDRT),Top (m MSL)\nA,Upper Sand,1000.5,1\nA,Lower,1201,2",
        "well,top,Depth (m MSL)\nA,Upper Sand,975.5\nA,Lower,1176",
    ],
)
def test_one_table_of_tops_written_many_ways(tmp_path, text):
    assert picks_of(tops(tmp_path, text)) == PICKS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('well,top,md\nA,B,"1,201"', "line 2: md holds 1,201"),
        ("well;top;md\nA;B;1.201\nA;C;990", "line 2: md holds 1.201"),
        ("well;top;md;dip\nA;B;0;1,5\nA;C;1.000;2,5", "line 3: md holds 1.000"),
        ("well,top,md\nA,B,1000,5", "line 2: 4 values, 3 expected"),
        ('well,top,md\nA,"B,1000\nA,C,1100', "line 2: a quote"),
        ("well,top,md,md\nA,B,1000,1001", "two columns"),
        ("well,top,md_m,unit\nA,B,1000,ft", "one depth unit"),
        ("well,top,md\nA,B,deep", "'deep', which is not a number"),
        ("well,top,md\n,B,1000", "wells is empty"),
        ("well,top,md_m\nA,B,1000 ft", "holds values in ft"),
        ("well,top,Depth (ms)\nA,B,1000", "times"),
        ("well,Einheit,Teufe\nA,B,1000\nA,C,1100", "its wells repeat"),
        ("well,md\nA,1000", "no row of headings"),
        ("well,top,md\n", "no rows"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, message):
    with pytest.raises(lz.InputError, match=message):
        tops(tmp_path, text)


def test_the_decimal_setting_settles_a_doubt(tmp_path):
    for mark, text in ((".", 'well,top,md\nA,B,"1,201"'), (",", "well;top;md\nA;B;1.201")):
        assert tops(tmp_path, text, **{"lithozone.toml": f'decimal = "{mark}"'}).tops["md"][0] == 1201


def test_no_pick_is_dropped_silently(tmp_path):
    field = tops(tmp_path, "well,top,md\nA,B,1000\nA,C,about 1100\nA,D,1e9\nA,,1200\nA,E,eroded\nA,F,5000")
    assert field.tops[["top", "status"]].to_numpy().tolist() == [["B", "given"], ["E", "absent"], ["F", "given"]]
    for kind, words in [
        ("not a number", "line 3"),
        ("impossible depth", "line 4"),
        ("top without a name", "line 5"),
        ("top outside the log", "F at 5000"),
    ]:
        assert words in said(field, kind)


def test_unstated_depth_unit(tmp_path):
    feet = {"logs/B.las": las("B", 100, 5000, 100, "F")}
    assert tops(tmp_path / "only feet fit", "well,top,md\nA,B,3500").tops_unit == "ft"
    assert tops(tmp_path / "mixed logs", "well,top,md\nA,B,1000\nB,B,1100\nA,C,1200", **feet).tops_unit == "m"
    with pytest.raises(lz.InputError, match="metres or feet"):
        tops(tmp_path / "both fit", "well,top,md\nB,B,1000", **feet)
    assert field_of(tmp_path / "both fit", {"lithozone.toml": '[units]\ntops = "ft"'}).tops["md"][0] == 304.8


def test_spellings_of_a_top_are_one_name(tmp_path):
    field = tops(
        tmp_path,
        "well,top,md\nA,Upper Sand,1\nB,Upper Sand,2\nC,UPPER  SAND,3\nD,UpperSand,4\nA,T 1 1,5\nA,T11,6\nA,T1.1,7",
    )
    assert list(field.tops["top"].unique()) == ["Upper Sand", "T 1 1", "T11", "T1.1"]


def test_several_interpreters(tmp_path):
    text = (
        "well,top,md,interpreter\nA,B,1000,one\nA,C,1100,one\nA,D,1150,one\nA,B,1005,two\nA,E,1200,two\nA,E,1,lithozone"
    )
    field = tops(tmp_path, text)
    assert field.tops["md"].tolist() == [1000, 1100, 1150, 1200]
    assert "from one, then two" in said(field, "several interpreters")
    chosen = tops(tmp_path, text, **{"lithozone.toml": '[use]\ninterpreters = ["TWO"]'})
    assert chosen.tops["md"].tolist() == [1005, 1200]
    with pytest.raises(lz.InputError, match="interpreters are one, two"):
        tops(tmp_path, text, **{"lithozone.toml": '[use]\ninterpreters = ["three"]'})


def test_groups_contacts_and_faults(tmp_path):
    text = "well,top,md,level\nA,Brent,1000,Group\nA,Tarbert,1000,Formation\nA,Ness,1100,Formation\n"
    text += "A,OWC,1120,\nA,Fault 2,1130,\nA,TD,1300,"
    field = tops(tmp_path, text)
    assert field.stratigraphy.order == ("Tarbert", "Ness") and len(field.tops) == 6
    assert "the formation tops" in said(field, "several levels") and "OWC (contact)" in said(field, "not a horizon")
    toml = '[use]\nlevel = "group"\n[types]\nOWC = "horizon"'
    assert tops(tmp_path, text, **{"lithozone.toml": toml}).stratigraphy.order == ("Brent", "OWC")


def test_petrel_rows_all_typed_other_are_still_horizons(tmp_path):
    text = 'BEGIN HEADER\nWell\nSurface\nType\nMD\nEND HEADER\n"A" "Ness" Other 1000\n"A" "TD" Other 1300\n'
    assert tops(tmp_path, text).tops["type"].tolist() == ["horizon", "other"]


def test_subsea_tops_follow_a_deviated_hole(tmp_path):
    field = tops(
        tmp_path, "well,top,tvdss_m\nA,B,475\nA,C,-80", **{"surveys/A_dev.csv": "md,inc,azi\n0,60,360\n2000,60,0"}
    )
    assert picks_of(field) == [("A", "B", 1000)] and "line 3" in said(field, "top without a measured depth")


def test_a_workbook_with_notes_and_a_sheet_for_each_well(tmp_path):
    with pd.ExcelWriter(tmp_path / "tops.xlsx") as book:
        pd.DataFrame({"Notes": ["well tops, md in metres"]}).to_excel(book, sheet_name="Notes")
        for well in ("A", "0012"):
            pd.DataFrame({"Top": [7], "MD": [1000.125]}).to_excel(
                book, sheet_name=well, startrow=2, startcol=1, index=False
            )
    assert picks_of(field_of(tmp_path, LOG)) == [("A", "7", 1000.125), ("0012", "7", 1000.125)]


@pytest.mark.parametrize(
    "text",
    [
        "Well,From (m),To (m),Lithology\nA,1000,1002,Sand\nA,1002,1003,none\nA,1010,1012,sand",
        "well,top,thickness,facies\nA,1000,2,Sand\nA,1002,1,none\nA,1010,2,Sand\nA,1012,1,",
        "well,depth,facies\nA,1000,Sand\nA,1001,Sand\nA,1002,none\nA,1010,Sand\nA,1011,Sand",
    ],
)
def test_facies_by_interval_or_by_sample(tmp_path, text):
    beds = field_of(tmp_path, LOG | {"facies.csv": text}).facies
    assert beds[["top", "base", "facies"]].to_numpy().tolist() == [
        [1000, 1002, "Sand"],
        [1002, 1003, "none"],
        [1010, 1012, "Sand"],
    ]


def test_bad_beds_are_reported(tmp_path):
    field = field_of(
        tmp_path, LOG | {"facies.csv": "well,top,base,facies\nA,1000,1005,1\nA,1004,1006,2.0\nA,1009,1007,1"}
    )
    assert field.facies["facies"].tolist() == ["1", "2"]
    assert said(field, "overlapping facies") and "line 4" in said(field, "bed upside down")


@pytest.mark.parametrize(
    "text",
    [
        "MD (ft),Inclination ( deg ),Azimuth\n0,30,90\n3280.84,30,90",
        "md,AZIM_TN,incl,AZIM_GN\n1000,88,30,90\n0,88,30,90",
        "md,inc,azi,tvd,north,east\n200,30,90,173.205,0,100\n1000,30,90,866.025,0,500",
        "md,easting,northing,tvdss\n0,500000,6000000,-25\n1000,500500,6000000,841.025",
        "md,x,y,z\n0,500000,6000000,25\n1000,500500,6000000,-841.025",
        "md,x,y,tvd\n0,500000,6000000,0\n1000,500500,6000000,866.025",
        "md,dx,dy,tvd\n0,0,0,0\n1000,500,0,866.025",
    ],
)
def test_one_path_written_many_ways(tmp_path, text):
    field = field_of(tmp_path, LOG | {"surveys/A.csv": text, "wells.csv": "well,x,y\nA,500000,6000000"})
    assert_allclose(field.wells["A"].position(1200), [[500600, 6000000, 1014.23]], atol=0.01, rtol=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("md,inc,azi\n0,0,0\n500,200,0", "line 3: inc is 200"),
        ("md,inc,azi\n0,0,0\n500,5,\n", "line 3: azi is empty"),
        ("md,inc,azi\n0,0,0\n500,5,0\n400,5,0", "line 4: depth turns back"),
        ("md_m,x,y,tvdss\n0,0,0,0\n1000,0,0,3281", "state the unit"),
    ],
)
def test_a_bad_survey_costs_its_well_the_subsea_depths(tmp_path, text, message):
    field = field_of(tmp_path, LOG | {"surveys/A.csv": text})
    assert message in said(field, "unreadable file")
    assert field.wells["A"].kb is None and "unreadable survey" in field.wells["A"].doubts


@pytest.mark.parametrize(
    "text", ["md,twt\n25,0\n1025,800", "tvdss,OWT (s)\n0,0\n1000,0.4", "Z,TWT picked\n0,0\n-1000,-800"]
)
def test_checkshots(tmp_path, text):
    shots = field_of(tmp_path, LOG | {"checkshots/A.csv": text}).wells["A"].checkshots
    assert_allclose([shots.md, shots.twt], [[25, 1025], [0, 800]])


@pytest.mark.parametrize("angle", ["-13.625", "13°37'30.0''S", "-13/37/30", "13d 37m 30s S", "S 13 37.5"])
def test_angles(tmp_path, angle):
    assert converted(tmp_path, "a.csv", f"well,lat,long\nA,{angle},1.5").table["latitude"][0] == -13.625


def test_penalty_matrix(tmp_path):
    (tmp_path / "p.csv").write_text(";Sand;2\nSand;0;1,5\n2;3;0\n")
    assert lz.io.read_penalty(tmp_path / "p.csv").to_dict("index") == {
        "Sand": {"Sand": 0, "2": 1.5},
        "2": {"Sand": 3, "2": 0},
    }
    (tmp_path / "p.csv").write_text("true,Sand,Shale\nSand,0,\nShale,3,0\n")
    with pytest.raises(lz.InputError, match="line 2: a cost is missing"):
        lz.io.read_penalty(tmp_path / "p.csv")


def test_the_stated_order_takes_the_tables_spelling(tmp_path):
    field = tops(
        tmp_path,
        "well,top,md\nA,Ness,1000\nA,Tarbert,1000",
        **{"lithozone.toml": 'zone_order = ["TARBERT", "ness", "Etive"]'},
    )
    assert field.stratigraphy.order == ("Tarbert", "Ness") and "Etive" in said(field, "unknown top")


@pytest.mark.parametrize("title", ["# Well: A\n# Depth unit: ft\n", "Well,A\nDepth,3000\nDepth unit,ft\n"])
def test_a_title_that_looks_like_headings(tmp_path, title):
    rows = "DEPTH,GR\n1000,40\n1001,50" if "," in title else "DEPTH  GR\n1000  40\n1001  50"
    assert converted(tmp_path, "a.txt", title + rows).table.to_numpy().tolist() == [
        ["A", 1000, "ft", 40],
        ["A", 1001, "ft", 50],
    ]


def test_a_comma_in_a_remark_leaves_points_decimal(tmp_path):
    assert tops(tmp_path, 'well,top,md,remark\nA,B,999.125,"1,5"\nA,C,1100,').tops["md"].tolist() == [999.125, 1100]
