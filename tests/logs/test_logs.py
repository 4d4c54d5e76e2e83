"""Cleaning, derived curves and filling."""

from dataclasses import replace

import numpy as np
import pytest
from facies_fields import bedded_field, with_well

import lithozone as lz

MD = 1000 + 0.15 * np.arange(600)


def well(**curves):
    return lz.Well("W", MD, curves)


def test_default_cleaning_keeps_the_coal_that_the_pauta_rule_deletes():
    density = 2.4 + 0.03 * np.sin(MD)
    density[100:110], density[300] = 1.4 + 0.01 * np.sin(MD[:10]), 9.9
    assert np.flatnonzero(np.isnan(lz.logs.cleaned(well(RHOB=density), "RHOB"))).tolist() == [300]
    assert np.isnan(lz.logs.cleaned(well(RHOB=density), "RHOB", "pauta")[100:110]).all()


def test_pauta_fills_short_runs_exactly_on_a_cubic_and_leaves_gaps():
    true = ((MD - 1045) / 30) ** 3
    spiked = true.copy()
    spiked[[0, 50, 51, 52]], spiked[200] = 40, np.nan
    filled = lz.logs.pauta(MD, spiked)
    assert np.flatnonzero(np.isnan(filled)).tolist() == [0, 200]
    assert np.allclose(filled[50:53], true[50:53])


def test_a_stuck_tool_is_masked_but_a_blocked_log_is_not():
    gamma = 60 + 20 * np.sin(MD)
    gamma[500:] = 42
    assert np.isnan(lz.logs.cleaned(well(GR=gamma), "GR")).sum() == 100
    assert np.isfinite(lz.logs.cleaned(well(GR=np.repeat([30.0, 90, 40], 200)), "GR")).all()


@pytest.mark.parametrize(
    "padding",
    [[(0, 450, 42)], [(0, 200, 42), (350, 600, 77)], [(0, 150, 0), (200, 350, 0), (400, 600, 0)], [(0, 600, 42)]],
    ids=["above the tool's run", "at both ends", "between runs", "a dead tool"],
)
def test_padding_is_masked_though_it_fills_most_of_the_log(padding):
    gamma, padded = 60 + 20 * np.sin(MD), np.zeros(len(MD), dtype=bool)
    for first, last, value in padding:
        gamma[first:last], padded[first:last] = value, True
    assert (np.isnan(lz.logs.cleaned(well(GR=gamma), "GR")) == padded).all()


def test_a_constant_curve_of_the_users_own_is_kept():
    assert np.isfinite(lz.logs.cleaned(well(SALINITY=np.full(len(MD), 35.0)), "SALINITY")).all()


def test_shale_volume_and_porosity_follow_their_stated_end_points():
    logs = well(GR=np.linspace(0, 150, 600), RHOB=np.linspace(2.71, 2.368, 600))
    field = lz.Field({"W": logs}, settings={"logs": {"gr_clean": 30, "gr_shale": 120, "matrix": "limestone"}})
    derived = lz.logs.with_derived(field).wells["W"].curves
    assert np.allclose(derived["VSH"], np.clip((logs.curves["GR"] - 30) / 90, 0, 1))
    assert np.allclose(derived["PHI"][[0, -1]], [0, 0.2])
    assert lz.logs.petrophysics(field).describe(logs) == {
        "VSH": "linear gamma-ray index, clean 30.0 API, shale 120.0 API",
        "PHI": "density porosity, limestone matrix 2.71 g/cm³, fluid 1 g/cm³",
    }
    assert lz.logs.Petrophysics().end_points(logs) == pytest.approx((7.5, 142.5))


@pytest.mark.parametrize(
    "settings", [{"gr_clean": 90, "gr_shale": 20}, {"matrix_density": 2650}, {"matrix": "granite"}]
)
def test_impossible_end_points_are_refused(settings):
    with pytest.raises(lz.InputError, match=next(iter(settings))):
        lz.logs.petrophysics(lz.Field({}), settings)


@pytest.mark.parametrize(("wells", "split"), [(6, "wells"), (2, "blocks")])
def test_a_missing_curve_is_filled_within_its_stated_error_and_range(wells, split):
    truth = bedded_field(wells, 150.0)
    true = truth.wells["W-1"].curves["DT"]
    field = with_well(
        truth, "W-1", curves={name: log for name, log in truth.wells["W-1"].curves.items() if name != "DT"}
    )
    filler = lz.logs.CurveFiller(target="dtc", trees=40).fit(field)
    filled = filler.predict(field)
    assert filler.split_ == split
    assert set(filled["well"]) == {"W-1"}
    assert np.abs(filled["DT_FILLED"] - true).mean() < 1.25 * filler.scores_["mae"] < 3
    assert np.mean((filled["DT_LOW"] <= true) & (true <= filled["DT_HIGH"])) == pytest.approx(0.8, abs=0.12)


def test_measured_values_are_kept_and_resistivity_is_filled_in_ohms():
    truth = bedded_field(2)
    wells = {
        name: replace(w, curves={**w.curves, "RDEP": 10 ** (3 - w.curves["GR"] / 40)})
        for name, w in truth.wells.items()
    }
    true = wells["W-1"].curves["RDEP"]
    gap = np.abs(wells["W-1"].md - 1030) < 4
    wells["W-1"].curves["RDEP"] = np.where(gap, np.nan, true)
    filled = lz.logs.fill(replace(truth, wells=wells), settings={"trees": 40}).logs
    assert filled["RDEP_IS_FILLED"].tolist() == gap.tolist()
    assert filled["RDEP_FILLED"][~gap].tolist() == true[~gap].tolist()
    assert filled["RDEP_LOW"][~gap].isna().all()
    assert np.median(np.abs(np.log10(filled["RDEP_FILLED"] / true)[gap])) < 0.1


def test_what_cannot_be_filled_is_refused():
    with pytest.raises(lz.InputError, match="has the curve DTS"):
        lz.logs.fill(bedded_field(1), ["DTS"])
    with pytest.raises(lz.InputError, match="has a gap"):
        lz.logs.fill(bedded_field(1))
