"""Beds to samples, core shifts, and samples back to beds."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from facies_fields import as_core, bedded_field, with_well
from hypothesis import given
from hypothesis import strategies as st

import lithozone as lz
from lithozone.facies.beds import boundaries, choose_beds
from lithozone.facies.labels import sample_shares, without_overlaps
from lithozone.model import facies_at, facies_table, runs

TRUTH = bedded_field()
SHIFTS = {"W-1": 2.3, "W-2": -4.0, "W-3": 0.0}


def beds(*rows):
    return pd.DataFrame(rows, columns=["top", "base", "facies"])


def test_thick_beds_include_their_top_and_not_their_base():
    shares = sample_shares(beds((0, 1, "a"), (1.5, 2.5, "b")), np.arange(5) / 2, 0.5, ["a", "b"])
    assert shares.tolist() == [[1, 0], [1, 0], [0, 0], [0, 1], [0, 1]]


def test_a_bed_thinner_than_a_sample_counts_by_its_share():
    shares = sample_shares(
        beds((0, 1.05, "a"), (1.05, 1.15, "b"), (1.15, 3, "a")), np.arange(1, 5) / 2, 0.5, ["a", "b"]
    )
    assert np.allclose(shares, [[1, 0], [0.8, 0.2], [1, 0], [1, 0]])


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9)), min_size=1, max_size=8, unique_by=lambda bed: bed[1]))
def test_where_beds_overlap_the_thinnest_is_kept(spans):
    settled = without_overlaps(beds(*((top, top + thickness, str(thickness)) for top, thickness in spans)))
    for md in np.arange(30) + 0.5:
        over = [thickness for top, thickness in spans if top <= md < top + thickness]
        assert facies_at(settled, [md])[0] == (str(min(over)) if over else None)


@pytest.mark.parametrize("others", [[], ["W-4", "W-5"]])
@pytest.mark.parametrize(("unit", "metres"), [("m", 1), ("ft", 0.3048)])
def test_known_shifts_are_recovered(others, unit, metres):
    field = replace(as_core(TRUTH, SHIFTS).without_answers(others), facies_unit=unit)
    with lz.monitor() as findings:
        settled, shifts = lz.facies.shift_core(field)
    assert list(shifts["status"]) == ["shifted", "shifted", "on depth"]
    assert np.allclose(shifts["shift"] * metres, list(SHIFTS.values()), atol=0.11)
    assert [finding.well for finding in findings if finding.kind == "core shifted"] == ["W-1", "W-2"]
    assert lz.facies.shift_core(settled)[1].empty  # it is never moved twice


def test_each_run_has_its_own_shift():
    truth = bedded_field(3, 120.0)
    parts = [as_core(truth, {"W-1": shift}, top, top + 30).facies for shift, top in ((1.0, 1010), (3.0, 1070))]
    field = replace(truth, facies=pd.concat([parts[0], parts[1].query("well == 'W-1'")], ignore_index=True))
    assert np.allclose(lz.facies.shift_core(field)[1]["shift"], [1, 3], atol=0.11)


@pytest.mark.parametrize("core_shift", ["auto", 2.0])
@pytest.mark.parametrize(
    ("source", "run", "moves"),
    [("log", "", False), ("log", "1", False), ("", "", False), ("", "1", True), ("core", "", True)],
)
def test_only_labels_marked_as_core_move(source, run, moves, core_shift):
    field = as_core(bedded_field(2, 300), {"W-1": 2.0}, source=source)
    field = replace(field, facies=field.facies.assign(core_run=run))
    with lz.monitor() as findings:
        settled, _ = lz.facies.shift_core(field, core_shift)
    assert any(finding.kind == "facies may be core" for finding in findings) == (source == run == "")
    first = [table.query("well == 'W-1'")["top"].min() for table in (field.facies, settled.facies)]
    assert first[1] - first[0] == pytest.approx(2.0 if moves else 0.0, abs=0.11 if moves else 0)


@pytest.mark.parametrize("seed", range(4))
def test_core_that_the_logs_do_not_show_stays(seed):
    unrelated = bedded_field(1, seed=seed + 1).wells["W-1"].curves
    shifts = lz.facies.shift_core(with_well(as_core(TRUTH, {"W-1": 2.0}), "W-1", curves=unrelated))[1]
    assert shifts[["status", "shift"]].to_numpy().tolist() == [["unclear", 0]]


def test_shifts_can_be_bounded_set_or_forbidden():
    field = as_core(TRUTH, SHIFTS)
    assert np.allclose(lz.facies.shift_core(field, max_shift=3)[1]["shift"], [2.3, 0, 0], atol=0.11)
    assert not lz.facies.shift_core(field, "off")[1]["shift"].any()
    assert np.allclose(lz.facies.shift_core(field, {"W-1 run 1": 0.5, "W-3": -1})[1]["shift"], [0.5, -4, -1], atol=0.11)
    with pytest.raises(lz.InputError, match="'W-4', which is no cored well"):
        lz.FaciesClassifier(core_shift={"W-4": 1.0}).fit(field)


def test_core_overrides_a_log_interpretation_beside_it():
    core = facies_table([{"well": "W-1", "top": 1010, "base": 1030, "facies": "Grit", "source": "core"}])
    settled = lz.facies.with_shifted_core(replace(TRUTH, facies=pd.concat([TRUTH.facies, core], ignore_index=True)))
    found = facies_at(settled.facies.query("well == 'W-1'"), [1005, 1010, 1020, 1029.9, 1031])
    assert list(found == "Grit") == [False, True, True, True, False]


@given(st.integers(0, 10**6), st.integers(1, 7), st.sampled_from([0, 0.3, 1.0]), st.integers(0, 4))
def test_chosen_beds_are_the_cheapest_that_are_thick_enough(seed, count, price, thinnest):
    costs = np.random.default_rng(seed).random((count, 3))

    def total(facies):
        starts, stops = runs(facies)
        allowed = (stops - starts).min() >= min(thinnest, count)
        return costs[np.arange(count), facies].sum() + price * boundaries(facies) if allowed else np.inf

    best = min(total(np.array(facies)) for facies in product(range(3), repeat=count))
    assert total(choose_beds(np.arange(count, dtype=float), 1.0, costs, price, thinnest)) == pytest.approx(best)
