"""Heads, maps and surveys, in the conventions that people use."""

import numpy as np
import pytest
from io_files import converted, field_of, las, said
from numpy.testing import assert_allclose
from pyproj import Geod, Transformer

from lithozone.io.names import well_key

LOG = {"logs/A.las": las("A", 900, 1300, 10, header="EKB.M 25 :")}
HEAD = {"wells.csv": "well,x,y\nA,500000,6000000"}


def projected(crs, longitude, latitude, source="EPSG:4326"):
    return Transformer.from_crs(source, crs, always_xy=True).transform(longitude, latitude)


@pytest.mark.parametrize(
    ("header", "kb"),
    [
        ("LMF. RKB :\nEDF.M 24 :\nEKB.M 25 :", 25),
        ("LMF. Drill floor :\nEDF.M 24 :\nEKB.M 25 :", 24),
        ("LMF. GL :\nEKB.M 25 :", None),
        ("LMF. MSL :\nEKB.M 25 :", 0),
        ("LMF. KB :\nPDAT. Mean sea level :\nAPD.M 30 :", 30),
        ("LMF. KB :\nPDAT. GROUND LEVEL :\nAPD.M 4 :\nEGL.M 20 :", 24),
        ("LMF. GL :\nPDAT. GL :\nEPD.M 20 :\nEKB.M 25 :", 20),
        ("PDAT. SEA BED :\nAPD.M 130 :", None),
    ],
)
def test_the_level_that_a_log_is_measured_from(tmp_path, header, kb):
    assert field_of(tmp_path, LOG | {"logs/B.las": las("B", header=header)}).wells["B"].kb == kb


def test_a_bracket_says_which_elevation_it_is(tmp_path):
    table = converted(tmp_path, "a.csv", "well,Elevation (GL),Elevation (KB)\nA,20,25", kind="wells").table
    assert table["kb"].tolist() == [25]


def test_the_geodetic_datum_in_a_log(tmp_path):
    header = "LATI. 58.44 :\nLONG. 1.88 :\nGDAT. WGS 84 :"
    well = field_of(tmp_path, {"logs/A.las": las("A", header=header), "lithozone.toml": "crs = 23031"}).wells["A"]
    assert_allclose([well.easting, well.northing], projected(23031, 1.88, 58.44), atol=0.01, rtol=0)


@pytest.mark.parametrize(
    "text",
    [
        "Latitude (S),Longitude (W)\nA,13.5,70.25",
        "Lat,Long\nA,−１３.５,70º15'W",
        "Latitude South,West Longitude\nA,13.5,70.25",
        "Lat,Long,N/S,E/W\nA,13.5,70.25,South,West",
        "Lat Deg,Lat Min,Lat Sec,Lon Deg,Lon Min,Lon Sec\nA,-13,30,0,-70,15,0",
        "Lat_D,Lat_M,Lat_S,H,Lon_D,Lon_M,Lon_S,H\nA,13,29,60,S,70,15,0,W",
        "Latitude (N+ S-),Longitude (NAD83)\nA,-13.5,70.25",
    ],
)
def test_hemispheres(tmp_path, text):
    table = converted(tmp_path, "a.csv", f"well,{text}", kind="wells").table
    assert_allclose(table[["latitude", "longitude"]], [[-13.5, -70.25]])


def test_a_lost_minus_sign_is_set_aside_among_few_wells(tmp_path):
    field = field_of(tmp_path, LOG | {"wells.csv": "well,lat,lon\nA,38.51,98.52\nB,38.52,-98.53"})
    assert field.wells["A"].easting is None and field.crs == "EPSG:32614"
    assert "minus sign" in said(field, "suspect position")


@pytest.mark.parametrize(
    ("files", "crs"),
    [
        ({"wells.csv": "well,Easting (ED50 UTM 31N),Northing (ED50 UTM 31N)\nA,435000,6478000"}, "EPSG:23031"),
        ({"wells.csv": "well,x,y,epsg\nA,435000,6478000,23031"}, "EPSG:23031"),
        ({"wells.csv": "well,x,y,zone,datum\nA,435000,6478000,31,ED50"}, "EPSG:23031"),
        ({"wells.csv": "CRS: GDA94 / MGA Zone 51\nwell,x,y\nA,435000,8478000"}, "EPSG:28351"),
        ({"wells.csv": "well,x,y,lat,lon\nA,500000,6000000,54.1481,3.0001"}, "EPSG:32631"),
        ({"wells.csv": "well,lat,lon,datum\nA,38.2,-98.5,NAD27"}, "EPSG:26714"),
        (
            HEAD | {"surveys/A.dev": "# ED50-UTM31\nmd x y z\n0 500000 6000000 25\n900 500000 6000000 -875"},
            "EPSG:23031",
        ),
        ({"logs/A.las": las("A", header="X.M 435000 :\nY.M 6478000 :\nGDAT. ED50 :\nHZCS. UTM 31N :")}, "EPSG:23031"),
        (HEAD, None),
    ],
)
def test_the_crs_is_known_wherever_a_file_gives_it(tmp_path, files, crs):
    assert field_of(tmp_path, LOG | files).crs == crs


@pytest.mark.parametrize("told_by", ["utm zone", "lat,lon", ""])
def test_two_zones_become_one_map(tmp_path, told_by):
    rows = []
    for well, longitude, zone in (("A", 5.95, 31), ("B", 5.97, 31), ("C", 6.05, 32)):
        easting, northing = projected(32600 + zone, longitude, 60.5)
        told = {"utm zone": f",{zone}N", "lat,lon": f",60.5,{longitude}", "": ""}[told_by]
        rows.append(f"{well},{easting},{northing}{told}")
    files = {"wells.csv": "\n".join([f"well,x,y,{told_by}".strip(","), *rows])}
    files["surveys/C.csv"] = f"md,x,y,tvdss\n0,{easting},{northing},-25\n1000,{easting},{northing},975"
    field = field_of(tmp_path, LOG | files | {"lithozone.toml": '[units]\nsurveys = "m"'})
    if told_by:
        assert_allclose(field.wells["C"].position(500)[0, :2], projected(32631, 6.05, 60.5), atol=0.01, rtol=0)
    else:
        assert "two groups" in said(field, "mixed UTM zones")


def test_eastings_that_contradict_the_latitudes(tmp_path):
    files = {"wells.csv": "well,x,y,lat,lon\nA,500000,6005000,54.1481,3.0001", "lithozone.toml": "crs = 32631"}
    assert "5.0 km" in said(field_of(tmp_path, LOG | files), "positions disagree")


@pytest.mark.parametrize(
    "text",
    [
        "md,inc,azi\n0,30,S90W\n1000,30,N 90° W",
        "md,dip,azimuth\n0,60,W\n1000,60,W",
        "md,Inc (from horizontal),azi\n0,60,270\n1000,60,270",
        "md,inc,azi,tvd\n0,60,270,0\n1000,60,270,866.025",
        "md,inc,azi,tvd\n0,0.523599,4.712389,0\n1000,0.523599,4.712389,866.025",
        "md,inc,azi,dx,dy\n0,30,262,0,0\n1000,30,262,-500,0",
        "md,inc,azi,x,y\n0,30,272,500000,6000000\n1000,30,272,499500,6000000",
        "md,inc,azi,x,y,tvdss\n800,30,270,499600,6000000,667.82\n1000,30,270,499500,6000000,841.025",
        "md,inc,ns,bearing,ew\n0,30,S,90,W\n1000,30,N,90,W",
        "md,inc,azi\n0,150,270\n1000,150,270",
        "md,inc,bearing,quadrant\n0,30,90,SW\n1000,30,90,NW",
        "md,tvd,north,south,east,west\n0,0,0,,0,\n1000,866.025,,0,,500",
        "md,tvd,north,east\n0,0,0 N,0 E\n1000,866.025,0.0 N,500.0 W",
    ],
)
def test_one_path_in_other_conventions(tmp_path, text):
    field = field_of(tmp_path, LOG | HEAD | {"surveys/A.csv": text})
    assert_allclose(field.wells["A"].position(1200), [[499400, 6000000, 1014.23]], atol=0.01, rtol=0)
    assert not said(field, "survey contradicts itself")


@pytest.mark.parametrize("columns", ["tvd\n0,30,90,0\n1000,30,90,950", "dx,dy\n0,30,90,0,0\n1000,30,90,-500,0"])
def test_a_survey_that_contradicts_itself(tmp_path, columns):
    assert said(converted(tmp_path, "a.csv", f"md_m,inc,azi,{columns}"), "survey contradicts itself")


@pytest.mark.parametrize("header", ["North reference: True\nmd,inc,azi", "md,inc,Azimuth (true)"])
def test_true_north_is_turned_to_the_grid(tmp_path, header):
    files = {"wells.csv": "well,lat,lon\nA,61.1,5.8", "surveys/A.csv": f"{header}\n0,30,45\n1000,30,45"}
    longitude, latitude, _ = Geod(ellps="WGS84").fwd(5.8, 61.1, 45, 500)
    position = field_of(tmp_path, LOG | files).wells["A"].position(1000)[0, :2]
    assert_allclose(position, projected(32631, longitude, latitude), atol=0.2, rtol=0)
    assert "set crs" in said(field_of(tmp_path, HEAD), "north of a survey")


def test_a_survey_that_starts_deep_leaves_a_vertical_head(tmp_path):
    field = field_of(tmp_path, LOG | HEAD | {"surveys/A.csv": "md,inc,azi\n1000,90,90\n1200,90,90"})
    radius = 2000 / np.pi
    assert_allclose(field.wells["A"].position([0, 1000]), [[500000, 6000000, -25], [500000 + radius, 6e6, radius - 25]])


@pytest.mark.parametrize(
    ("name", "well"),
    [
        ("F-15D_ACTUAL", "NO 15/9-F-15 D"),
        ("15.9-F-15_final", "NO 15/9-F-15"),
        ("F-15/survey.csv", "NO 15/9-F-15"),
        ("F-1_ACTUAL", None),
        ("F-15_PLAN", None),
    ],
)
def test_a_survey_named_for_the_end_of_one_wells_name(tmp_path, name, well):
    heads = "well\nA\nNO 15/9-F-15\nNO 15/9-F-15 D\nNO 15/9-F-1\nNO 16/2-F-1"
    field = field_of(tmp_path, LOG | {"wells.csv": heads, f"surveys/{name}": "md_m,inc,azi\n0,0,0\n900,9,9"})
    assert [name for name, found in field.wells.items() if found.trajectory] == ([well] if well else [])


def test_canadian_uwis():
    spellings = ["100/02-01-050-01W4/00", "00/02-01-050-01W4/0", "100020105001W400", "00/2-1-50-1 W4M/0"]
    others = ["102/02-01-050-01W4/00", "100/02-01-050-01W4/02", "100/02-01-050-01W5/00", "1AA/02-01-050-01W4/00"]
    assert len(set(map(well_key, spellings))) == 1 and len(set(map(well_key, spellings + others))) == 5
    assert well_key("200/a-001-B/094-H-01/00") == well_key("00/A-1-B/94-H-1/0") == well_key("200A001B094H0100")
