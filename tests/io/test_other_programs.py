"""Our exports hold what other programs' formats ask for, and their libraries read them."""

import re

import lasio
import numpy as np
import pandas as pd
import pytest
from io_files import field_of, las, lay_out
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.runtime.monitor import monitor

PICKS = pd.DataFrame(
    [
        ("Top Hugin", 1001.5, 1000.0, 1003.0, 0.9, "predicted", "horizon", "", ""),
        ("Sleipner", 1020.0, 1010.0, 1030.0, 0.3, "predicted", "horizon", "", ""),
        ("Skagerrak", 1040.0, 1040.0, 1040.0, 1.0, "person", "horizon", "", "FP"),
        ("Main break", 1050.0, 1050.0, 1050.0, 1.0, "person", "fault", "A B", ""),
        ("Oil leg", 1060.0, 1060.0, 1060.0, 1.0, "person", "contact", "CD", ""),
    ],
    columns=["top", "md", "md_low", "md_high", "probability", "origin", "type", "interpreter", "qualifier"],
).assign(well="15/9-F-11 A", unit="m", easting=435050.25, northing=6478563.5, tvdss=lambda picks: picks["md"] - 54.9)


def written(folder, format, picks=PICKS):
    lz.io.write_tops(picks, path := folder / f"picks{lz.io.TOPS_FORMATS[format]}", format)
    return path


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "petrel", "rms"])
def test_the_user_s_types_and_interpreters_come_back(tmp_path, format):
    back = lz.io.read_file(written(tmp_path, format)).table.set_index("top").loc[PICKS["top"]]
    own, columns = (PICKS["origin"] == "person").to_numpy(), ["md", "type", "interpreter"]
    assert back["origin"].tolist() == PICKS["origin"].tolist()
    assert back.loc[own, columns].to_numpy().tolist() == PICKS.loc[own, columns].to_numpy().tolist()


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet", "petrel", "rms"])
def test_qualifiers_and_observation_numbers_come_back_through_a_field(tmp_path, format):
    tops = "well,top,md_m,Qlf,Obs#\nW-1,Hugin,1000.5,FP,1\nW-1,Hugin,1001.5,,2\nW-1,Ty,1000,,\n"
    field = field_of(tmp_path / "a", {"logs/a.las": las(), "tops.csv": tops})
    assert field.tops["observation"].tolist() == ["1", "2", ""]
    picks = field.tops.assign(unit="m")
    lz.io.write_tops(
        picks, lay_out(tmp_path / "b", {"logs/a.las": las()}) / f"tops{lz.io.TOPS_FORMATS[format]}", format
    )
    back = lz.read_field(tmp_path / "b").tops.sort_values("md")
    assert back[["qualifier", "observation"]].to_numpy().tolist() == [["", ""], ["FP", "1"], ["", "2"]]


def test_beds_keep_the_user_s_facies_codes(tmp_path):
    samples = {"md": [1.0, 2.0, 3.0], "facies": ["Sand", "Sand", "Shale"], "facies_code": [30000, 30000, 65000]}
    lz.io.write_logs(pd.DataFrame(samples).assign(well="A", unit="m"), tmp_path / "beds.csv", "intervals")
    back = lz.io.read_file(tmp_path / "beds.csv").table
    assert back[["facies", "code"]].to_numpy().tolist() == [["Sand", 30000], ["Shale", 65000]]


def test_petrel_tops_carry_range_probability_and_qualifier(tmp_path):
    header, rows = written(tmp_path, "petrel").read_text().split("BEGIN HEADER\n")[1].split("END HEADER\n")
    assert header.splitlines()[8:] == ["Confidence factor", "FLOAT,MD low", "FLOAT,MD high", "STRING,Qualifier"]
    assert rows.splitlines()[1:3] == [
        '435050.25 6478563.50 -965.10 1020.00 Horizon "Sleipner" "15/9-F-11 A" "lithozone" 0.30 1010.00 1030.00 ""',
        '435050.25 6478563.50 -985.10 1040.00 Horizon "Skagerrak" "15/9-F-11 A" "" 1.00 1040.00 1040.00 "FP"',
    ]


@pytest.mark.parametrize(
    ("format", "first"),
    [("opendtect", '"15/9-F-11 A"\t1001.50\t"Top Hugin"'), ("rms-picks", '"Top Hugin" "15/9-F-11 A" 1001.50')],
)
def test_a_format_with_no_probability_leaves_out_an_unlikely_pick_and_says_so(tmp_path, format, first):
    with monitor() as findings:
        path = written(tmp_path, format)
    assert path.read_text().splitlines()[1] == first
    assert lz.io.read_file(path).table["top"].tolist() == ["Top Hugin", "Skagerrak", "Main break", "Oil leg"]
    assert "Sleipner in 15/9-F-11 A" in findings[0].message


def test_xtgeo_reads_our_rms_points_and_writes_them_as_our_rms_picks(tmp_path):
    xtgeo = pytest.importorskip("xtgeo")
    likely = PICKS[PICKS["probability"] > 0.5]
    points = xtgeo.points_from_file(written(tmp_path, "rms", likely), fformat="csv")
    theirs = points.get_dataframe()[["X_UTME", "Y_UTMN", "Z_TVDSS", "MD", "MD_LOW", "PROBABILITY"]]
    assert_allclose(theirs, likely[["easting", "northing", "tvdss", "md", "md_low", "probability"]])

    points.to_file(tmp_path / "theirs.txt", "rms_wellpicks", wcolumn="WELL", hcolumn="HORIZON", mdcolumn="MD")
    paths = (tmp_path / "theirs.txt", written(tmp_path, "rms-picks"))
    pd.testing.assert_frame_equal(*(pd.read_csv(path, sep=" ", header=None, comment="#") for path in paths))


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_las_meets_the_standard(tmp_path, kind):
    values = np.array([1.5e-15, -2e-7, 3e22], dtype=kind)
    table = pd.DataFrame({"well": "Скв-12", "md": [1e-5, 1.0, 2.0], "unit": "m", "ГК": values, "RDEP": 1.0, "b": 2.0})
    table = table.assign(c=3.0, zone=["Åre", "Are", "砂岩"])
    words = {"b": "Twice", "c": "Twice", "zone": "A sentence that is far too long to be anybody's name for a log"}
    wells = {"Скв-12": lz.Well("Скв-12", uwi="0512337066", kb=25.0, easting=435050.25, northing=6478563.5)}
    (path,) = lz.io.write_logs(table, tmp_path / "a.las", descriptions=words, wells=wells, stamp=False)

    text = path.read_bytes().decode("ascii")
    assert text.startswith("~V") and not re.search(r"\d[eE][-+]?\d", text.split("~Well")[1].replace("u5CA9", ""))
    file = lasio.read(path)
    mandatory = ["STRT", "STOP", "STEP", "NULL", "COMP", "WELL", "FLD", "LOC", "CTRY", "SRVC", "DATE", "UWI"]
    assert set(mandatory) <= set(file.well.keys())
    assert [file.well[key].value for key in ("WELL", "UWI", "EKB", "X")] == ["Skv-12", "0512337066", 25, 435050.25]
    assert [curve.descr for curve in file.curves] == ["Measured depth", "GK", "Deep resistivity", "b", "c", "zone"]
    assert words["zone"] in file.other
    assert_allclose(file["GK"], values, rtol=1e-7)
    assert (
        lz.io.read_file(path).table[["well", "zone"]].to_numpy().tolist() == table[["well", "zone"]].to_numpy().tolist()
    )


def test_las_to_las_keeps_the_datum_and_position(command, tmp_path):
    items = "UWI. 0512337066 :\nEKB.ft 100 :\nX.m 435050.25 :\nY.m 6478563.5 :\n"
    before = field_of(tmp_path / "A", {"logs/a.las": las().replace("~C", f"{items}~C", 1)}).wells["W-1"]
    assert command("convert", tmp_path / "A/logs/a.las", "--out", tmp_path / "B/logs/a.las").status == 0
    after = lz.read_field(tmp_path / "B").wells["W-1"]
    for well in (before, after):
        assert (well.uwi, well.kb, well.easting, well.northing) == ("0512337066", 30.48, 435050.25, 6478563.5)
