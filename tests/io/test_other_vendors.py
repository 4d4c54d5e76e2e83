"""The kinds of file in cases/more, as other programs and people write them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from io_files import converted, field_of, las, picks_of, said
from numpy.testing import assert_allclose
from pyproj import Transformer

import lithozone as lz
from lithozone.learning.splits import families

SOUTH_WEST = {"east": -244.33, "north": -244.33, "tvd": 1959.63}
WITH_MINUTES = {"inclination": 20.75, "azimuth": 225.25}
IN_GONS = {"inclination": 36, "azimuth": 90}
DIPPING = {"inclination": 30, "tvd": 86.6}
ANGLES = "0,0,0\n1000,10,225\n2000,20,225\n"
REPORT = """Measured    Incl    Drift      True Vertical
Depth       Angle   Direction  Depth
ft          deg     deg        ft
--------    -----   ---------  -------
0           0       0          0
1000        10      225        994.93
2000        20      225        1959.63
"""
SURVEYS = [
    ("Meas. Depth (ft),Incl. (deg),Azim. (deg)\n" + ANGLES, SOUTH_WEST),
    ("Survey Depth (ft),Inclination (°),Azimuth (°)\n" + ANGLES, SOUTH_WEST),
    (REPORT, SOUTH_WEST),
    ("MD ft;TVD ft;Northing ft;N/S;Easting ft;E/W\n0;0;0;N;0;E\n2000;1959,63;244,33;S;244,33;W\n", SOUTH_WEST),
    ("MD (ft),TVD (ft),N/S,E/W\n0,0,0,0\n2000,1959.63,244.33 South,244.33 West\n", SOUTH_WEST),
    ("MD (ft),Inc,Direction\n0,0,N 0 E\n1000,10,S 45° 00' W\n2000,20,S 45 deg W\n", SOUTH_WEST),
    ("MD (ft),Inc,Bearing\n0,0,Due North\n1000,10,South 45 West\n2000,20,S.45.0W.\n", SOUTH_WEST),
    ("MD (ft),Inc,Bearing,N/S,E/W\n0,0,0,N,E\n1000,10,45,S,W\n2000,20,45,S,W\n", SOUTH_WEST),
    ("MD (ft),Inclination,Minutes,Azimuth,Minutes\n0,0,0,0,0\n2000,20,45,225,15\n", WITH_MINUTES),
    ("MD (ft),Inc (DD.MM),Azi (DD.MMSS)\n0,0,0\n2000,20.45,225.1500\n", WITH_MINUTES),
    ("# angles in gon\nMD (m),Inc,Az\n0,0,0\n200,40,100\n", IN_GONS),
    ("MD (m),Inc (gradians),Az (gradians)\n0,0,0\n200,40,100\n", IN_GONS),
    ("MD_m,INC_radian,AZI_radian\n0,0,0\n200,0.628319,1.570796\n", IN_GONS),
    ("HOLEID,AT (m),AZ,DIP\nDH1,0,90,-60\nDH1,100,90,-60\n", DIPPING),
    ("# Inclination is measured from horizontal\nDepth (m),Inclination,Azimuth\n0,60,90\n100,60,90\n", DIPPING),
    ("Depth (m),Inclination from horizontal,Azimuth\n0,60,90\n100,60,90\n", DIPPING),
]


def warnings_of(read):
    return [str(found) for found in read.findings if found.severity != "note" and found.kind != "no depth unit"]


@pytest.mark.parametrize(("text", "last"), SURVEYS)
def test_surveys(tmp_path, text, last):
    read = converted(tmp_path, "a.txt", text)
    assert_allclose(read.table[list(last)].iloc[-1], list(last.values()), atol=0.01)
    assert not warnings_of(read)


def test_grad_may_be_german_for_degrees(tmp_path):
    read = converted(tmp_path, "a.csv", "MD (m),Inc (Grad),Az\n0,0,0\n200,40,100\n")
    assert "write deg" in said(read, "heading not understood")


def test_resinsight_paths_need_no_headings_and_may_hold_several_wells(tmp_path):
    text = "-- a note\nname W-1\n4e5 6e6 0 31\n4e5 6e6 1000 1031\n-999\nWELLNAME: 'W 2'\n5e5 6e6 0 20\n5e5 6e6 9 29\n"
    table = converted(tmp_path, "a.dev", text).table
    assert table.groupby("well")["tvdss"].last().to_dict() == {"W-1": 1000, "W 2": 9}


HERON = [["H 1", "Marl", 3100], ["H 1", "Lime", 3250]]
ROWS = "\nH 1,Marl,3100\nH 1,Lime,3250\n"
LEASES = "\nH,1,Marl,3100\nP,1,Marl,3300\nP,2,Marl,3120\n"
BY_LEASE = [["H 1", "Marl", 3100], ["P 1", "Marl", 3300], ["P 2", "Marl", 3120]]
BY_WELL = [["H 1", "Marl", 3100], ["H 1", "Lime", 3250], ["H 2", "Marl", 3120], ["H 2", "Lime", 3275]]
IN_GROUPS = "Formation,H 1,,H 2,\n,MD,TVDSS,MD,TVDSS\nMarl,3100,1200,3120,1220\nLime,3250,1350,3275,1375\n"
TOPS = [
    ("Borehole,Rock Unit,Top Depth [m]" + ROWS, HERON),
    ("Well,Formation Picked,Picked Depth (ft)" + ROWS, HERON),
    ("Well,Reservoir,Log Top" + ROWS, HERON),
    ("Farm,No.,Formation,Top" + LEASES, BY_LEASE),
    ("Property,Well No,Formation,Top" + LEASES, BY_LEASE),
    ("Well Name,Well #,Formation,Top" + LEASES, BY_LEASE),
    ("Well Name,Well Nbr,Top,MD\nH 4,1,Marl,31\nH 4,2,Marl,32\n", [["H 4 1", "Marl", 31], ["H 4 2", "Marl", 32]]),
    ("Well,Marl,Lime,Spud,Cum Oil (bbl),IP (bopd)\nH 1,3100,3250,1984,12000,55\n", HERON),
    ("Well,Marl,Marl Struct,Marl Sw,Marl h,Lime MD,Lime Sub-sea\nH 1,3100,-1200,0.3,12,3250,-1350\n", HERON),
    (",Marl,,Lime,\nWell,MD,TVDSS,MD,TVDSS\nH 1,3100,1200,3250,1350\nH 2,3120,1220,3275,1375\n", BY_WELL),
    (IN_GROUPS, BY_WELL),
    (",H 1,H 2\nMarl,3100,3120\nLime,3250,3275\n", BY_WELL),
]


@pytest.mark.parametrize(("text", "picks"), TOPS)
def test_tops(tmp_path, text, picks):
    read = converted(tmp_path, "a.csv", text, kind="tops")
    assert read.table[["well", "top", "md"]].to_numpy().tolist() == picks
    assert not warnings_of(read)


def test_merged_headings_in_a_workbook(tmp_path):
    rows = [line.split(",") for line in IN_GROUPS.splitlines()]
    lz.io.write_table(pd.DataFrame([["Our tops", "", "", "", ""], *rows], columns=list("abcde")), tmp_path / "a.xlsx")
    table = lz.io.read_file(tmp_path / "a.xlsx", "tops").table
    assert table[["well", "top", "md"]].to_numpy().tolist() == BY_WELL
    assert table["tvdss"].tolist() == [1200, 1350, 1220, 1375]


def test_a_bare_number_that_may_be_the_wells_is_reported(tmp_path):
    read = converted(tmp_path, "a.csv", "Well Name,Number,Formation,Top" + LEASES, kind="tops")
    assert "Well number" in said(read, "column not read")


@pytest.mark.parametrize(
    "table",
    [
        "Depth (m),Reference\nW-1,Marl,960,TVD SS",
        "Depth (m),Depth Mode\nW-1,Marl,960,True Vertical Depth Subsea",
        "Depth,Units\nW-1,Marl,960,mTVDSS",
        "Depth (m),Type\nW-1,Marl,960,TVD-SS",
        "Depth (m),Type\nW-1,Marl,1001,Measured Depth",
        "Depth (m below sea level)\nW-1,Marl,960",
        "Depth (true vertical m)\nW-1,Marl,1001",
    ],
)
def test_the_kind_of_depth_in_any_words(tmp_path, table):
    field = field_of(tmp_path, {"logs/a.las": las(header="EKB.M 41 :"), "tops.csv": f"Well,Top,{table}\n"})
    assert picks_of(field) == [("W-1", "Marl", 1001)]


@pytest.mark.parametrize(("heading", "stock"), [("MD", 0), ("MD", -1), ("MD", 9999), ("TVDSS", 0)])
def test_a_stock_value_is_no_pick(tmp_path, heading, stock):
    text = f"Well,Top,{heading}\nA,Marl,3100\nA,Lime,3250\nB,Marl,{stock}\nB,Lime,3275\n"
    assert converted(tmp_path, "a.csv", text).table[heading.lower()].tolist() == [3100, 3250, 3275]


def test_a_top_that_crops_out_keeps_its_zero(tmp_path):
    text = "Well,Top,MD\nA,Marl,400\nA,Lime,550\nB,Marl,0\nB,Lime,120\n"
    assert converted(tmp_path, "a.csv", text).table["md"].tolist() == [400, 550, 0, 120]


@pytest.mark.parametrize(
    "text",
    [
        "Well,Location,Latitude,Longitude\nA,BHL,58.3,-100.4\nA,SHL,58.2,-100.3",
        "Well,Latitude (Btm),Longitude (Btm),Latitude (Top),Longitude (Top)\nA,58.3,-100.4,58.2,-100.3",
        "Well,Surf_Lat83,Surf_Long83\nA,58.2,100.3",
        "Well,Wh_Lat,Wh_Long\nA,58.2,-100.3",
        "Well,Lat_Y,Long_X\nA,58.2,-100.3",
        "Well,Lat,Long\nA,58 12 00 North,100 18 00 West",
        "Well,Lat,Long\nA,581200N,1001800W",
        "# longitudes are degrees west\nWell,Lat,Long\nA,58.2,100.3",
    ],
)
def test_heads(tmp_path, text):
    read = converted(tmp_path, "a.csv", text + "\n", kind="wells")
    assert_allclose(read.table[["latitude", "longitude"]], [[58.2, -100.3]])
    assert not warnings_of(read)


def test_a_minus_among_west_longitudes_is_east(tmp_path):
    read = converted(tmp_path, "a.csv", "Well,Lat,Longitude (positive west)\nA,58,0.3\nB,58,-0.2\n", kind="wells")
    assert read.table["longitude"].tolist() == [-0.3, 0.2]


def test_curves_by_other_names(tmp_path):
    steps = np.array([0, 1, 3, 2, 4])
    text = las(curves={"DENL.G/CC": 2.2 + steps / 100, "ILDC.mS/m": 200 + 50 * steps})
    assert_allclose(converted(tmp_path, "a.las", text).table[["RHOB", "RDEP"]].iloc[0], [2.2, 5])


@pytest.mark.parametrize("text", [las().replace("1000.0 :", "1000.0 : First TVD"), las(header="INDEX. TVD : Type")])
def test_a_header_that_speaks_of_vertical_depth_is_reported(tmp_path, text):
    assert "measured depth" in said(converted(tmp_path, "a.las", text), "vertical depths")


@pytest.mark.parametrize(
    ("names", "related"),
    [
        (["204/20-1", "204/20-1Z"], True),
        (["NO 15/9-19 A", "15/9-19 BT2"], True),
        (["15/9-F-11", "15/9-F-11 T2"], True),
        (["Heron 1", "Heron 1 ST2"], True),
        (["42-999-00001", "42-999-00001-01"], True),
        (["204/20-1", "204/20-11"], False),
        (["204/20-7", "204/20a-7"], False),
        (["15/9-F-1", "15/9-F-11 A"], False),
        (["Heron 1", "Heron 1A"], False),
        (["Heron 1 ST1", "Heron 2 ST1"], False),
    ],
)
def test_sidetracks_by_name_are_validated_together(tmp_path, names, related):
    field = field_of(tmp_path, {f"logs/{'xy'[place]}.las": las(name) for place, name in enumerate(names)})
    first, second = families(field.wells.values()).values()
    assert (first == second) == related == bool(said(field, "sidetrack by name"))


def test_a_log_that_names_no_well_is_reported(tmp_path):
    files = {"logs/WLC_COMPOSITE_1.las": las(""), "tops.csv": "well,top,md_m\nW-1,Marl,1001\n"}
    assert "[matches]" in said(field_of(tmp_path, files), "log names no well")


def projected(epsg, longitude):
    return Transformer.from_crs(4326, epsg, always_xy=True).transform(longitude, 58.3)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("UTMZ", "{}"), ("UTM", "{}"), ("Grid", "UTM{}"), ("Map Zone", "Zone {}"), ("SRS", "326{}"), ("Zone", "{}V")],
)
def test_the_zone_under_any_heading(tmp_path, heading, cell):
    rows = [f"Well,{heading},Operator,Status,X,Y"]
    for name, zone, longitude in (("A", 31, 5.97), ("B", 32, 6.03)):
        rows.append(",".join(map(str, [name, cell.format(zone), "Acme", "dry", *projected(32600 + zone, longitude)])))
    a, b = field_of(tmp_path, {"logs/A.las": las("A"), "wells.csv": "\n".join(rows)}).wells.values()
    assert np.hypot(a.easting - b.easting, a.northing - b.northing) == pytest.approx(3518, abs=2)


@pytest.mark.parametrize(
    "table",
    [
        "Lat,Lon,Spheroid\nW-1,58.3,2,WGS84",
        "Lat,Lon,Geodetic Reference\nW-1,58.3,2,World Geodetic System 1984",
        "Lat84,Lon84\nW-1,58.3,2",
    ],
)
def test_the_datum_in_any_words(tmp_path, table):
    files = {"logs/a.las": las(), "wells.csv": f"Well,{table}\n", "lithozone.toml": 'crs = "EPSG:23031"'}
    well = field_of(tmp_path, files).wells["W-1"]
    assert_allclose([well.easting, well.northing], projected(23031, 2), atol=0.1)


@pytest.mark.parametrize(
    ("headings", "east"),
    [
        ("MD,Inc,Azi (TN)", -97),
        ("MD,Inc,Azi [°T]", -97),
        ("MD,Inc,Azimuth True North", -97),
        ("# All azimuths relative to true north\nMD,Inc,Azi", -97),
        ("Referenced to True North\nMD,Inc,Azi", -97),
        ("MD,Inc,Azimuth Grid North", 0),
    ],
)
def test_true_north_in_any_words(tmp_path, headings, east):
    x, y = projected(32631, 5.97)
    files = {"logs/a.las": las(), "wells.csv": f"well,x,y\nW-1,{x},{y}\n", "lithozone.toml": 'crs = "EPSG:32631"'}
    field = field_of(tmp_path, files | {"surveys/W-1.csv": f"{headings}\n0,0,0\n1000,60,0\n3000,60,0\n"})
    assert field.wells["W-1"].trajectory.points[-1, 0] == pytest.approx(east, abs=1)


def test_other_items_of_a_log_header(tmp_path):
    header = "LATI. 58.3 :\nLONG.DEGW 0.3 :\nDREF. RT :\nERT.M 29 :\nEKB.M 30 :"
    field = field_of(tmp_path, {"logs/a.las": las(header=header)})
    well = field.wells["W-1"]
    assert_allclose([well.easting, well.northing, well.kb], [*projected(32630, -0.3), 29], atol=0.1)


def test_gzipped_logs(tmp_path):
    (tmp_path / "logs").mkdir()
    packed = gzip.compress(las("A").encode())
    for name, content in {"A": packed, "cut": packed[:-20], "huge": gzip.compress(b" " * 21_000_000)}.items():
        (tmp_path / f"logs/{name}.las.gz").write_bytes(content)
    field = lz.read_field(tmp_path)
    assert {name: len(well.md) for name, well in field.wells.items()} == {"A": 5}
    assert "cannot be unpacked" in said(field, "unreadable file") and "the limit" in said(field, "unreadable file")


@pytest.mark.parametrize(("kind", "other"), [("logs", "GR"), ("checkshots", "TWT")])
def test_a_row_of_units_that_undoes_the_headings_is_refused(tmp_path, kind, other):
    with pytest.raises(lz.InputError, match="no row of headings"):
        converted(tmp_path, "a.csv", f"Depth,{other}\n(m base),(ms)\n1000,40\n1001,50\n", kind=kind)
