"""Projection, neighbours and kriging recover known answers."""

import numpy as np
import pytest
from pyproj import Transformer

from lithozone.model import Trajectory, Well
from lithozone.spatial.kriging import krige
from lithozone.spatial.neighbours import NeighbourIndex, far_from_all, well_spacing
from lithozone.spatial.projection import on_map

GRID = np.array([(x, y) for x in range(4) for y in range(4)], dtype=float)
SLANTED = Trajectory.from_angles([0, 500, 1500, 3000], [0, 20, 85, 90], [0, 40, 60, 70])


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize(("target", "metres"), [("EPSG:32614", 1.0), ("EPSG:2231", 1200 / 3937)])  # the second in feet
def test_a_hole_is_the_same_place_on_another_map(absolute, target, metres):
    well = Well("W", easting=750_000.0, northing=4_450_000.0, kb=10.0, trajectory=SLANTED)
    if absolute:
        well = Well("W", trajectory=Trajectory.from_positions(SLANTED.md, *well.position(SLANTED.md).T))
    md = np.linspace(0, 3200, 9)
    easting, northing, tvdss = well.position(md).T
    expected = np.column_stack(Transformer.from_crs("EPSG:32613", target, always_xy=True).transform(easting, northing))
    (moved,) = on_map([well], "EPSG:32613", target)
    # The maps' scales differ by a part in a thousand, and a hole's length does not stretch with them.
    np.testing.assert_allclose(moved.position(md), np.column_stack([expected * metres, tvdss]), atol=1)


def test_a_well_with_no_position_gains_none():
    (moved,) = on_map([Well("W", trajectory=SLANTED)], "EPSG:32613", "EPSG:32614")
    assert (moved.easting, moved.trajectory) == (None, SLANTED)


def test_neighbours_leave_out_the_family():
    index = NeighbourIndex(np.arange(16) + 100, GRID, np.arange(16) // 2)
    rows, distance = index.nearest(np.array([0.0, 0.1]), 2, outside_family=0)
    assert rows.tolist() == [104, 105]
    assert distance[0] == pytest.approx(np.hypot(1, 0.1))


@pytest.mark.parametrize(("easting", "far"), [(20_000.0, False), (400_000.0, True), (None, False)])
def test_only_a_distant_well_is_far(easting, far):
    known = np.vstack([500 * GRID, [np.nan, np.nan]])
    assert well_spacing(known[:-1]) == 500
    assert (far_from_all(Well("W", easting=easting, northing=0.0), known, 500) is not None) == far


def test_kriging_recovers_a_plane_in_spite_of_an_outlier():
    values = 10 * GRID[:, 0] + np.random.default_rng(0).normal(0, 0.3, 16)
    values[5] += 200
    estimate, deviation = krige(GRID, values, np.array([1.5, 1.5]), prior_deviation=5)
    assert estimate == pytest.approx(15, abs=3)
    assert krige(GRID, values, np.array([9.0, 9.0]), prior_deviation=5)[1] > 2 * deviation
