"""The logs among the cases in cases/more, each with the result that cases.tsv gives for it."""

import numpy as np
import pytest
from io_files import CASES, said
from numpy.testing import assert_allclose

import lithozone as lz

MORE = CASES / "more"


def test_depth_not_first_curve():
    read = lz.io.read_file(MORE / "depth_not_first_curve_a.las")
    assert_allclose(read.table["md"], np.arange(1200, 1202.1, 0.5))
    assert set(read.table["unit"]) == {"ft"}
    assert read.table[["GR", "SP"]].T.to_numpy().tolist() == [[41, 47, 66, 90, 95], [-52, -50, -44, -31, -28]]
    assert set(read.table["BS"]) == {7.875} and said(read, "depth not first")


def test_index_described_tvd():
    with pytest.raises(lz.InputError, match=r"vertical depth .*True vertical depth subsea"):
        lz.io.read_file(MORE / "index_described_tvd_a.las")


def test_neutron_counts():
    read = lz.io.read_file(MORE / "neutron_counts.las")
    assert read.table.columns[3:].tolist() == ["NEUT"] and read.table["NEUT"].tolist() == list(range(22, 43))
    assert "count rate" in said(read, "unit in doubt")


def test_las3_ascii_after_others():
    path = MORE / "las3_ascii_after_others_a.las"
    assert lz.io.read_file(path).table[["md", "unit", "GR", "RHOB"]].to_numpy().tolist() == [
        [2100, "ft", 55, 2.41],
        [2100.5, "ft", 71, 2.46],
        [2101, "ft", 88, 2.52],
    ]
    assert lz.io.read_file(path, "tops").table[["top", "md"]].to_numpy().tolist() == [["Marl A", 2100.5]]


def test_slimhole_curve_names():
    read = lz.io.read_file(MORE / "curves_not_known_a.las")
    assert_allclose(read.table[["GR", "RHOB", "RDEP"]].iloc[[0, -1]], [[50, 2.2, 20], [54, 2.24, 24]])
    assert "GR is GAM(NAT)" in said(read, "curve recognised")


def test_conductivity():
    read = lz.io.read_file(MORE / "curves_not_known_b.las")
    assert_allclose(read.table[["RDEP", "CILD"]].T, [[5, 4, 2.5, 2, 10], [200, 250, 400, 500, 100]])


def test_rms_several_wells():
    table = lz.io.read_file(MORE / "rms_several_wells.w").table
    rows = [(1025, 60), (1026, 67), (1027, 74)]
    assert table[["well", "md", "GR"]].to_numpy().tolist() == [[well, *row] for well in ("W-1", "W-2") for row in rows]


def test_las3_lithology_line_break():
    table = lz.io.read_file(MORE / "las3_lithology_line_break.las", "facies").table
    assert table[["top", "base", "facies"]].to_numpy().tolist() == [
        [10, 20, "Sandstone, grey. Some pebbles."],
        [20, 32, "Shale"],
    ]


def test_zipped_las():
    field = lz.read_field(MORE / "zipped_las")
    assert {name: well.has_log for name, well in field.wells.items()} == {"Tern 1": True, "Tern 2": True}
