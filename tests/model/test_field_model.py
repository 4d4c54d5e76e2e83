"""Paths, the order of tops, and intervals."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lithozone.model import Field, InputError, Stratigraphy, Trajectory, Well, facies_at, zones_at


def test_a_quarter_circle_and_the_straight_line_beyond_it():
    radius = 2000 / np.pi
    found = Trajectory.from_angles([0, 1000], [0, 90], [360, 90]).at([-10, 500, 1000, 1100])
    half = np.sqrt(0.5)
    expected = [[0, 0, -10], [radius * (1 - half), 0, radius * half], [radius, 0, radius], [radius + 100, 0, radius]]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_survey_that_starts_deep_keeps_its_depth():
    well = Well("W", easting=10.0, northing=20.0, kb=25.0, trajectory=Trajectory.from_angles([500], [0], [0]))
    np.testing.assert_allclose(well.position([800]), [[10, 20, 775]])


@given(st.lists(st.tuples(st.floats(1, 300), st.floats(0, 85), st.floats(0, 360)), min_size=2, max_size=8))
def test_a_path_is_as_long_as_its_measured_depth(stations):
    lengths, inclination, azimuth = np.array(stations).T
    path = Trajectory.from_angles(np.cumsum(lengths), inclination, azimuth)
    md = np.linspace(0, lengths.sum() + 50, 40_000)
    assert np.linalg.norm(np.diff(path.at(md), axis=0), axis=1).sum() == pytest.approx(md[-1], rel=1e-4)


def test_stations_out_of_order_are_refused():
    with pytest.raises(InputError, match="90"):
        Trajectory.from_angles([0, 100, 90], [0, 1, 2], [0, 0, 0])


def picks(*wells):
    rows = [(f"W{number}", top, md) for number, well in enumerate(wells) for top, md in well]
    return pd.DataFrame(rows, columns=["well", "top", "md"])


@given(st.integers(0, 1000))
def test_the_order_agrees_with_every_well_however_sparse_the_picks(seed):
    random = np.random.default_rng(seed)
    depths = np.cumsum(random.exponential(30, (12, 8)), axis=1) + random.uniform(0, 2000, (12, 1))
    table = picks(*([(str(top), well[top]) for top in random.permutation(8)[:4]] for well in depths))
    assert {finding.kind for finding in Stratigraphy.from_picks(table).findings} <= {"order of tops guessed"}


def test_wells_that_contradict_or_repeat_are_findings():
    usual = [("A", 10), ("B", 20), ("C", 30)]
    found = Stratigraphy.from_picks(picks(usual, usual, [("A", 40), ("B", 20), ("C", 30)], [*usual, ("A", 35)]))
    assert found.order == ("A", "B", "C")
    assert {(one.kind, one.well) for one in found.findings} == {("tops out of order", "W2"), ("repeated top", "W3")}


def test_a_stated_order_settles_tops_that_never_meet():
    table = picks([("A", 10), ("X", 20), ("C", 30)], [("A", 10), ("Y", 25), ("C", 30)])
    assert Stratigraphy.from_picks(table).order == ("A", "X", "Y", "C")
    assert Stratigraphy.from_picks(table, ["Y", "X"]).order == ("A", "Y", "X", "C")


def test_an_interval_includes_its_top_and_not_its_base():
    assert zones_at(picks([("A", 1), ("B", 2), ("C", 2)]), [0, 1, 2]).tolist() == [None, "A", "C"]
    beds = pd.DataFrame({"top": [1, 3], "base": [2, 4], "facies": ["sand", "shale"]})
    assert facies_at(beds, [0, 1, 2, 3, 4]).tolist() == [None, "sand", None, "shale", None]


def test_a_blind_well_is_neither_finished_nor_in_review():
    field = Field([Well("A", finished=True, in_review=True), Well("B", finished=True)])
    wells = field.without_answers(["A"]).wells
    assert [(well.finished, well.in_review) for well in wells.values()] == [(False, False), (True, False)]
