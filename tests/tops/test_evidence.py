"""Each source of evidence recovers a known answer."""

from dataclasses import replace

import numpy as np
import pytest
from layer_cake import layer_cake, true_tops

from lithozone.correlation.dtw import tie_costs
from lithozone.correlation.pair_costs import PairCosts
from lithozone.correlation.similarity import CAP, channels, default_similarity
from lithozone.correlation.well_grid import to_grid
from lithozone.logs.curve_choice import conditioned
from lithozone.model import Field, Trajectory, Well, tops_table
from lithozone.tops.chain.evidence.structure import expected_depths
from lithozone.tops.chain.framework import build_framework
from lithozone.tops.chain.references import NOBODY

BEDS = np.repeat(np.random.default_rng(0).normal(size=(2, 120)), 4, axis=1).astype(np.float32)


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        (np.arange(480), 301),
        (np.arange(100, 400), 201),  # a shorter log
        (np.linspace(0, 479, 600).round().astype(int), 376),  # thicker
        (np.r_[0:120, 250:480], 171),  # a fault cuts out section
        (np.arange(200), 201),  # the top is below the log
        (np.arange(350, 480), 0),  # and above it
    ],
)
def test_warping_finds_the_tie(rows, cell):
    costs = PairCosts(BEDS[:, rows], default_similarity(2)).against(BEDS)
    whole = tie_costs(costs, np.array([300]), stretch_cost=0.5, gap_cost=8.0)[0, -1].sum(axis=0)
    assert abs(whole.argmin() - cell) <= 2


@pytest.mark.parametrize("curves", [1, 4, 40])
def test_tabulated_pair_costs_follow_their_formula(curves):
    rng = np.random.default_rng(curves)
    reference, well = rng.normal(0, 2, (2, curves, 90)).clip(-6, 6).astype(np.float32)
    reference[0, :9] = well[-1, 50:60] = np.nan
    similarity = default_similarity(curves)
    apart = np.abs(channels(reference)[:, :, None] - channels(well)[:, None])
    exact = 1.7 * np.nansum(np.sqrt(np.minimum(apart, CAP)) - 0.8, axis=0) / np.sqrt(len(apart))
    error = np.abs(PairCosts(well, similarity).against(reference) - exact)
    assert error.mean() < 0.04 * exact.std()
    assert error.max() < 0.4


def test_wells_with_no_curve_in_common_have_no_pair_costs():
    first, second = BEDS.copy(), BEDS.copy()
    first[0] = second[1] = np.nan
    assert PairCosts(first, default_similarity(2)).against(second) is None


@pytest.mark.parametrize(
    ("zones", "cell"),
    [([20] * 10, 0.5), ([300] * 8, 8), ([300] * 6 + [40, 30, 10, 8], 1), ([20] * 7 + [2, 2], 0.5)],
    ids=["a reservoir", "thick formations", "a reservoir under them", "stringers"],
)
def test_cells_are_fine_enough_for_the_zones(zones, cell):
    picks = 100 + np.cumsum([0, *zones])
    md = np.arange(0, picks[-1] + 50, 0.25)
    tops = tops_table([{"well": "W", "top": f"T{number}", "md": at} for number, at in enumerate(picks)])
    assert build_framework(Field({"W": Well("W", md, {"GR": 60 + 20 * np.sin(md)})}, tops), None, None).step == cell


def dipping_field(datum_error=0.0):
    md, wells, tops = np.arange(900, 1400, 0.5), {}, []
    for number, (x, y) in enumerate(np.random.default_rng(0).uniform(0, 4000, (20, 2))):
        kb = 20.0 + (datum_error if number == 0 else 0)
        wells[f"W{number}"] = Well(f"W{number}", md, {"GR": 60 + 20 * np.sin(md)}, easting=x, northing=y, kb=kb)
        tops.append({"well": f"W{number}", "top": "A", "md": 1020 + 0.05 * x})
    return Field(wells, tops_table(tops))


def structure_at(field, **place):
    frame = build_framework(field, None, None)
    return expected_depths(frame.references, frame.grid(replace(field.wells["W1"], **place)), NOBODY)[0][0]


def test_structure_follows_dip_out_to_a_flank_well():
    deepest = dipping_field().tops["md"].max()
    assert deepest + 10 < structure_at(dipping_field(), easting=4600.0, northing=2000.0) < 1020 + 0.05 * 4600 + 5


def test_structure_discounts_a_well_with_a_wrong_datum():
    odd = dipping_field().wells["W0"]
    found = structure_at(dipping_field(datum_error=200), easting=odd.easting + 100, northing=odd.northing)
    assert found == pytest.approx(1020 + 0.05 * (odd.easting + 100), abs=25)


def test_what_is_not_rock_is_masked():
    md = np.arange(0, 200, 0.25)
    gr, density, caliper = 60 + np.sin(md), 2.3 + 0.1 * np.sin(md), np.full(len(md), 8.5)
    gr[100:200], gr[300], caliper[400:420] = 75.0, -500, 16
    logs = conditioned(Well("W", md, {"GR": gr, "DPHI": (2.65 - density) / 1.65, "CALI": caliper}), ["GR", "RHOB"])
    assert np.flatnonzero(np.isnan(logs[0])).tolist() == [*range(100, 200), 300]
    assert np.flatnonzero(np.isnan(logs[1])).tolist() == list(range(400, 420))
    np.testing.assert_allclose(logs[1, :400], density[:400])


def test_the_beds_of_a_blocked_log_are_no_gaps():
    blocked = np.repeat([30.0, 90, 40, 110, 55], 80)
    assert (conditioned(Well("W", np.arange(400) / 4, {"GR": blocked}), ["GR"])[0] == blocked).all()


def test_a_gap_between_runs_stays_a_gap():
    md = np.r_[np.arange(0, 50, 0.25), np.arange(80, 120, 0.25)]
    column = to_grid(Well("W", md, {"GR": 50 + md}), ["GR"], 0.5)
    gap = (column.depth > 50.5) & (column.depth < 79.5)
    assert np.isnan(column.logs[0, gap]).all()
    np.testing.assert_allclose(column.logs[0, 1:90], 50 + column.depth[1:90], atol=0.01)


def test_the_column_is_vertical_and_ends_where_the_hole_turns_horizontal():
    path = Trajectory.from_angles([0, 1060, 1070, 1140], [60, 60, 92, 92], [0, 0, 0, 0])
    column = to_grid(replace(layer_cake().wells["W-1"], trajectory=path), ["GR"], 0.25)
    assert column.turned_at == pytest.approx(1065, abs=10)
    assert column.md[20] - column.md[0] == pytest.approx(10)


def test_tops_that_always_coincide_are_one_node():
    field = layer_cake(blind=0)
    twins = [{"well": name, "top": "Twin", "md": true_tops(number)[2]} for number, name in enumerate(field.wells)]
    field = replace(field, tops=tops_table([*field.tops.to_dict("records"), *twins]))
    assert [set(node) for node in build_framework(field, None, None).nodes if len(node) > 1] == [{"Barrier", "Twin"}]
