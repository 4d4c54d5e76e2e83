"""A converted file says what the original said, or is refused."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from io_files import converted, field_of, las

import lithozone as lz
from lithozone.io.logs.las import skim_las
from lithozone.io.source import Refusal, Source

PICKS = pd.DataFrame(
    {
        "well": ["A", "A", "B", "B", "B"],
        "top": ["Upper", "Lower", "Upper", "Middle", "Lower"],
        "md": [1000.0, 1100.5, 1010.25, np.nan, 1120.0],
        "unit": "ft",
        "status": ["given", "picked", "picked", "absent", "picked"],
        "origin": ["person", "predicted", "predicted", "predicted", "predicted"],
        "md_low": [np.nan, 1098.0, 1001.5, np.nan, 1119.0],
        "md_high": [np.nan, 1103.0, 1030.0, np.nan, 1122.75],
        "probability": [np.nan, 0.9, 0.3, 0.1, 0.5],
        "tvdss": [975.0, 1075.5, 985.25, np.nan, 1095.0],
        "easting": [500000.0, 500001.0, 501000.0, np.nan, 501002.0],
        "northing": [6000000.0, 6000001.0, 6001000.0, np.nan, 6001002.0],
        "interpreter": ["Regional study", "", "", "", ""],
        "qualifier": ["poor", "", "", "", ""],
    }
)
VERTICAL = (
    "~V\nVERS. 2.0 :\n~W\nSTRT.M 100 :\nSTOP.M 101 :\nWELL. A :\n~C\nDEPT.M : {}\nGR.GAPI :\n~A {}\n100 5\n101 6\n"
)


@pytest.mark.parametrize("target", ["petrel", "rms", "opendtect", "rms-picks"])
@pytest.mark.parametrize(("name", "format"), [("a.csv", None), ("a.xlsx", None), ("a.txt", "petrel"), ("a.csv", "rms")])
def test_converted_picks_are_written_as_the_picks_themselves(tmp_path, name, format, target):
    lz.io.write_tops(PICKS, tmp_path / name, format)
    lz.io.write_tops(PICKS, tmp_path / "direct", target)
    written = lz.io.read_file(tmp_path / name).write(tmp_path / "converted", target)
    assert (tmp_path / "converted").read_text() == (tmp_path / "direct").read_text()
    assert written == (4 if target in ("petrel", "rms") else 3)


def test_the_command_counts_the_rows_written_and_names_a_doubtful_pick(tmp_path):
    lz.io.write_tops(PICKS, tmp_path / "picks.csv")
    command = [
        sys.executable,
        "-c",
        "from lithozone.cli.app import main; main()",
        "convert",
        "picks.csv",
        "--out",
        "picks.dat",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    words = " ".join((done.stdout + done.stderr).split())
    assert "wrote 3 rows" in words
    assert "Upper in B" in words


def test_a_range_takes_the_unit_of_the_depths_and_a_confidence_in_words_is_passed_over(tmp_path):
    table = converted(tmp_path, "tops.csv", "well,top,MD (m),MD low (ft),Probability\nA,B,310,1000,high\n").table
    assert table["md_low"].tolist() == [304.8]
    assert "probability" not in table


def test_a_field_reads_the_same_tops_with_or_without_their_range(tmp_path):
    log = {"logs/A.las": las("A", 900, 1200, 10)}
    plain = field_of(tmp_path / "a", log | {"tops.csv": "well,top,md_m\nA,B,1000"})
    ranged = field_of(tmp_path / "b", log | {"tops.csv": "well,top,md_m,md_low,probability\nA,B,1000,990,0.4"})
    pd.testing.assert_frame_equal(ranged.tops, plain.tops)


@pytest.mark.parametrize(
    ("description", "labels"),
    [
        ("", "TVD GR"),
        ("Depth", "TVDSS GR"),
        ("Depth", "tvd(m) GR(API)"),
        ("Depth below mean sea level", ""),
        ("Depth below MSL", "DEPT GR"),
        ("Depth subsea", ""),
    ],
)
def test_any_hint_of_a_vertical_index_refuses_the_log(tmp_path, description, labels):
    with pytest.raises(lz.InputError, match="indexed by vertical depth"):
        converted(tmp_path, "a.las", VERTICAL.format(description, labels))
    with pytest.raises(Refusal, match="indexed by vertical depth"):
        skim_las(Source(tmp_path / "a.las", "a.las"))


@pytest.mark.parametrize(
    ("description", "labels"), [("Depth from KB, 25 m above sea level", "Log data"), ("", "MD GR")]
)
def test_measured_depth_is_not_taken_for_vertical(tmp_path, description, labels):
    assert converted(tmp_path, "a.las", VERTICAL.format(description, labels)).table["md"].tolist() == [100, 101]
