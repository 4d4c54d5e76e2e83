"""Validation, the audit, the review queue and zones."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from layer_cake import TOPS, layer_cake, true_tops

import lithozone as lz
from lithozone.tops.validation import usual_tolerance

NAMES = tuple(f"W-{number}" for number in range(1, 9))
QUICK = lz.TopPicker(steps=0)


@pytest.fixture(scope="module")
def field():
    return layer_cake(NAMES, blind=1)


@pytest.fixture(scope="module")
def validation(field):
    return lz.tops.validate(field, QUICK, folds=2)


def moved(field, well, metres, top=None):
    chosen = (field.tops["well"] == well) & (top is None or field.tops["top"] == top)
    return replace(field, tops=field.tops.assign(md=field.tops["md"] + metres * chosen))


def test_validation_scores_every_pick_and_beats_its_baselines(validation):
    summary = validation.summary
    assert (summary["wells"], summary["picks"], summary["found"]) == (7, 35, 1)
    assert summary["mae"] < 0.4 < min(summary["structure_mae"], summary["nearest_well_mae"])
    assert validation.by_top["top"].tolist() == list(TOPS)
    assert validation.by_distance["picks"].sum() == 35
    assert set(validation.importance["curve"]) == {"GR", "RDEP", "NPHI", "RHOB"}


def test_changing_a_held_out_wells_tops_changes_none_of_its_predictions(field, validation):
    other = lz.tops.validate(moved(field, "W-3", 4.0), QUICK, folds=2)
    before, after = (one.picks.query("well == 'W-3'").reset_index() for one in (validation, other))
    columns = ["md", "md_low", "md_high", "probability"]
    pd.testing.assert_frame_equal(before[columns], after[columns])
    np.testing.assert_allclose(before["error"] - after["error"], 4.0, atol=1e-3)


def test_a_held_out_wells_tops_do_not_reach_the_networks_and_a_seed_repeats_them(field):
    picker = lz.TopPicker(steps=8, networks=2)
    first = lz.tops.validate(field, picker, folds=2, scored_folds=1)
    blind = first.picks["well"].iloc[0]
    again = lz.tops.validate(moved(field, blind, 4.0), picker, folds=2, scored_folds=1)
    pd.testing.assert_frame_equal(first.blind_picks, again.blind_picks, check_exact=True)
    reseeded = replace(picker, random_state=1).fit(field).predict(field)
    assert not reseeded.equals(replace(picker).fit(field).predict(field))


@pytest.mark.parametrize("named_as_parent", [True, False])
def test_a_blind_wells_parent_with_no_log_is_hidden_with_it(field, validation, named_as_parent):
    well = field.wells["W-3"]
    parent = lz.Well("Pilot", easting=well.easting, northing=well.northing, kb=well.kb)
    wells = {**field.wells, "Pilot": parent, "W-3": replace(well, parent="Pilot" if named_as_parent else None)}
    tops = pd.concat([field.tops, field.tops.query("well == 'W-3'").assign(well="Pilot")], ignore_index=True)
    scored = lz.tops.validate(replace(field, wells=wells, tops=tops), QUICK, folds=2).picks.query("well == 'W-3'")
    assert scored["distance_km"].min() > 0.4
    assert scored["nearest_well_error"].abs().mean() > 0.5


def test_the_hit_tolerance_follows_the_zones_and_not_the_cells(field, validation):
    assert lz.tops.validate(field, lz.TopPicker(steps=0, cell_size=4), folds=2).tolerance == validation.tolerance == 1
    assert usual_tolerance(replace(field, tops=field.tops.assign(md=20 * field.tops["md"]), tops_unit="ft")) == 45


def test_only_picks_that_a_person_placed_are_scored(field):
    origin = field.tops["well"].map({"W-1": "accepted", "W-2": "predicted"}).fillna("person")
    scored = lz.tops.validate(replace(field, tops=field.tops.assign(origin=origin)), QUICK, folds=2).picks
    assert set(scored["well"]) == set(NAMES[2:7])


def test_one_well_cannot_be_validated(field):
    with pytest.raises(lz.InputError, match="two wells"):
        lz.tops.validate(field.without_answers(NAMES[1:]), QUICK)


@pytest.mark.parametrize(("top", "metres"), [("Upper Sand", 7.0), ("Cap", -45.0)])  # the second is above the log
def test_the_audit_puts_a_misplaced_pick_first_and_in_the_queue(field, top, metres):
    wrong = moved(field, "W-4", metres, top)
    picker = replace(QUICK).fit(wrong)
    audit = lz.tops.audit(wrong, picker)
    assert audit.loc[audit["suspicion"] > 0.5, ["well", "top"]].to_numpy().tolist() == [["W-4", top]]
    assert audit["difference"][0] == pytest.approx(metres, abs=0.6)
    queue = lz.tops.review_queue(picker.predict(wrong), audit)
    assert queue["well"].tolist() == ["W-4", *["W-8"] * 5]
    assert queue["doubt"].between(0, 1).all()
    assert lz.tops.review_queue(picker.predict(wrong, wrong.wells), audit)["well"][0] == "W-4"  # before what teaches


@pytest.mark.parametrize("blind", [0, 1])
def test_zones_join_given_and_picked_tops(blind):
    field = layer_cake(NAMES[:4], blind=blind, unit="ft")
    picks = replace(QUICK).fit(field).predict(field)
    zones = lz.tops.zone_thicknesses(field, picks).query("well == 'W-4'")
    np.testing.assert_allclose(zones["thickness_tvd"] * 0.3048, np.diff(true_tops(3), append=np.nan), atol=1)
    assert set(zones["status"]) == {"picked" if blind else "given"}
    assert lz.tops.zone_logs(field, picks).query("well == 'W-4'")["zone"].dropna().unique().tolist() == list(TOPS)
    zoned = field.with_picks(picks)
    assert len(zoned.zone_tops) == 20
    assert zoned.horizons.equals(field.horizons.reset_index(drop=True))  # our picks stay predictions
    assert len(lz.tops.review_queue(picks)) == 5 * blind


@pytest.mark.parametrize(("interpreted", "head"), [(1, {("W5", "A"), ("W4", "B")}), (25, {("W8", "A"), ("W7", "A")})])
def test_the_queue_starts_with_what_teaches_most_in_a_young_field_and_with_doubt_later(interpreted, head):
    """The picked wells lie in a line from the interpreted ones, and A is far the more doubtful top."""
    wells = {f"W{n}": lz.Well(f"W{n}", easting=1000.0 * n, northing=0.0) for n in range(1, 9)}
    given = {f"G{n}": lz.Well(f"G{n}", easting=-3000.0, northing=float(n)) for n in range(interpreted)}
    tops = pd.DataFrame([{"well": name, "top": top, "md": md} for name in given for top, md in (("A", 10), ("B", 50))])
    field = lz.Field(wells | given, tops)
    picks = [lz.tops.Pick(name, "A", "picked", 10, 5 - n, 15, 1.0) for n, name in enumerate(wells)]
    picks += [lz.tops.Pick(name, "B", "picked", 50, 49.9, 50.1, 1.0) for name in wells]
    queue = lz.tops.review_queue(lz.tops.pick_table(field, "AB", field.select(), picks))
    assert len(queue) == 16
    assert set(queue[["well", "top"]].head(2).itertuples(False, None)) == head
    assert queue["reason"].str.contains("teach").any() == (interpreted == 1)


def test_a_log_that_stops_short_of_most_picks_does_not_accuse_them(field):
    well = field.wells["W-4"]
    kept = well.md < true_tops(3)[0] + 6
    short = replace(well, md=well.md[kept], curves={name: values[kept] for name, values in well.curves.items()})
    field = replace(field, wells={**field.wells, "W-4": short})
    assert lz.tops.audit(field, replace(QUICK).fit(field)).query("well == 'W-4'")["top"].tolist() == ["Cap"]
