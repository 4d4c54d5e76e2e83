"""A top that nobody picked is unknown, unless the field shows that it was looked for."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from layer_cake import TOPS, layer_cake, true_tops

import lithozone as lz
from lithozone.model import Well, tops_table
from lithozone.tops.chain.framework import build_framework

NAMES = tuple(f"W-{number}" for number in range(1, 41))
TRUTH = pd.concat(pd.DataFrame({"well": name, "top": TOPS, "true": true_tops(n)}) for n, name in enumerate(NAMES))


def field_of(count):
    return layer_cake(NAMES[:count], blind=0, samples=280)


def keeping(field, kept):
    return replace(field, tops=field.tops[kept])


def flagged(field, names, **flags):
    return replace(field, wells={**field.wells, **{name: replace(field.wells[name], **flags) for name in names}})


def errors(field, picker=None):
    """Return the error of each pick that the field lacks; NaN where none is given."""
    picks = (picker or lz.TopPicker(steps=0)).fit(field).predict(field).query("origin == 'predicted'").merge(TRUTH)
    return (picks["md"] - picks["true"]).abs()


def learned(field, top):
    """Return how many wells a top is taken to be absent from, and in how many it is unknown."""
    framework = build_framework(field, None, None)
    column = framework.nodes.index((top,))
    return framework.references.absent[:, column].sum(), framework.references.unknown[:, column].sum()


@pytest.mark.parametrize("top", [TOPS[0], TOPS[2], TOPS[4]])
def test_a_marker_given_in_one_well_is_picked_in_all_the_others(top):
    field = field_of(40)  # more wells than are correlated with, so the one must be sought out
    field = keeping(field, (field.tops["top"] != top) | (field.tops["well"] == "W-1"))
    with lz.monitor() as findings:
        error = errors(field)
    assert len(error) == 39
    assert (error < 1).all()
    assert [finding.message.split(",")[0] for finding in findings] == [f"{top} is picked in 1 well"]


def test_networks_that_have_not_seen_a_new_marker_do_not_spoil_it():
    field = field_of(8)
    field = keeping(field, (field.tops["top"] != "Barrier") | (field.tops["well"] == "W-1"))
    assert (errors(field, lz.TopPicker(steps=30, networks=2)) < 1).all()


def test_a_marker_clicked_in_a_well_with_no_other_tops_is_new():
    field = field_of(8)
    field = keeping(field, (field.tops["top"] == TOPS[4]) == (field.tops["well"] == "W-1"))
    assert learned(field, TOPS[4]) == (0, 7)


@settings(max_examples=5)
@given(st.integers(0, 1000), st.floats(0.2, 0.5))
def test_a_field_picked_here_and_there_is_completed(seed, share):
    field = field_of(16)
    kept = (np.random.default_rng(seed).random(len(field.tops)) < share) | (field.tops["well"] == "W-1")
    assert (errors(keeping(field, kept)) < 1).mean() > 0.95


def test_wells_in_review_teach_no_absence():
    field = field_of(12)
    field = keeping(field, (field.tops["top"] != "Barrier") | field.tops["well"].isin(NAMES[:11]))
    assert learned(field, "Barrier") == (1, 0)
    assert learned(flagged(field, ["W-12"], in_review=True), "Barrier") == (0, 1)
    assert learned(flagged(field, NAMES[:11], in_review=True), "Barrier") == (0, 1)  # it is new, and being carried
    assert learned(flagged(field, NAMES[:12], in_review=True), "Barrier") == (0, 1)


def test_a_pick_out_of_order_is_not_an_absence():
    field = field_of(8)
    wrong = (field.tops["well"] == "W-3") & (field.tops["top"] == "Barrier")
    assert learned(replace(field, tops=field.tops.assign(md=field.tops["md"].mask(wrong, 1010.0))), "Barrier") == (0, 1)


def test_a_zone_that_thins_out_across_the_map_is_absent():
    md, wells, tops = np.arange(1000, 1100, 0.5), {}, []
    for number in range(36):
        name, east = f"W{number}", number % 6
        wells[name] = Well(name, md, {"GR": 60 + 20 * np.sin(md)}, easting=500.0 * east, northing=500.0 * (number // 6))
        depths = {"A": 1020, "Wedge": 1040, "C": 1050} if east < 2 else {"A": 1020, "C": 1040}
        tops += [{"well": name, "top": top, "md": depth} for top, depth in depths.items()]
    assert learned(lz.Field(wells, tops_table(tops)), "Wedge") == (24, 0)


def test_a_local_name_for_a_zone_is_not_a_new_marker():
    field = field_of(20)
    renamed = field.tops["top"].mask(field.tops["well"].isin(NAMES[:2]) & (field.tops["top"] == "Barrier"), "Local")
    assert learned(replace(field, tops=field.tops.assign(top=renamed)), "Local") == (18, 0)


def test_a_finished_well_gains_no_picks_and_is_still_validated():
    field = field_of(8)
    field = keeping(field, (field.tops["top"] != "Barrier") | field.tops["well"].isin(["W-1", "W-2"]))
    field = flagged(field, ["W-3", "W-4"], finished=True)
    assert learned(field, "Barrier") == (2, 4)
    picker = lz.TopPicker(steps=0).fit(field)
    assert set(picker.predict(field)["well"]) == set(NAMES[4:8])
    assert picker.predict(field, ["W-3"])["status"].tolist() == ["given", "given", "absent", "given", "given"]
    assert lz.tops.validate(field, picker, folds=2).picks.query("well == 'W-3'")["md"].notna().all()


@pytest.mark.parametrize("last", [0, 1, 2])
def test_every_top_under_the_log_is_below_it_and_has_no_thickness_of_zero(last):
    field = field_of(8)
    sometimes_absent = field.tops["top"].isin(TOPS[3:]) & field.tops["well"].isin(NAMES[:5])
    tops = field.tops.assign(status=np.where(sometimes_absent, "absent", "given"))
    well = field.wells["W-8"]
    kept = well.md < true_tops(7)[last] + 3
    short = replace(well, md=well.md[kept], curves={name: values[kept] for name, values in well.curves.items()})
    field = replace(field, tops=tops.assign(md=tops["md"].mask(sometimes_absent)), wells={**field.wells, "W-8": short})
    field = field.without_answers(["W-8"])
    picks = lz.TopPicker(steps=0).fit(field).predict(field)
    statuses = picks["status"].tolist()
    assert set(statuses[statuses.index("below_log") :]) == {"below_log"}
    for top in TOPS[last + 1 :]:
        assert "W-8" not in lz.report.map_values(field, picks, lz.tops.review_queue(picks), "thickness", top)[0]


def test_a_doubtful_absence_is_in_the_queue_and_a_sure_one_is_not():
    field = field_of(3).without_answers(["W-3"])
    rows = [
        lz.tops.Pick("W-3", TOPS[0], "picked", 1034.0, 1033.8, 1034.2, 0.99),
        lz.tops.Pick("W-3", TOPS[1], "absent", probability=0.3, md_alternative=1048.0),
        lz.tops.Pick("W-3", TOPS[2], "absent", probability=0.01),
    ]
    queue = lz.tops.review_queue(lz.tops.pick_table(field, TOPS, field.select("W-3"), rows))
    assert queue["top"].tolist() == [TOPS[1], TOPS[0]]
    assert queue["reason"][0] == "left out, with a 30% chance that it is there, near 1048.0 m"


@pytest.mark.parametrize("kb", [37.0, None])
def test_a_top_above_every_log_is_not_picked_inside_a_new_one(kb):
    field = field_of(8).without_answers(["W-8"])
    seabed = pd.DataFrame({"well": NAMES[:7], "top": "Seabed", "md": 960.0 + np.arange(7)})
    field = flagged(replace(field, tops=tops_table(pd.concat([seabed, field.tops]))), ["W-8"], kb=kb)
    assert lz.TopPicker(steps=0).fit(field).predict(field)["status"].tolist() == ["above_log", *["picked"] * 5]


def test_a_validation_does_not_report_its_folds_as_if_they_were_the_field():
    field = field_of(8)
    field = keeping(field, (field.tops["top"] != "Barrier") | field.tops["well"].isin(NAMES[:2]))
    tasks = set()
    with lz.monitor(lambda task, *_: tasks.add(task)) as findings:
        lz.tops.validate(field, lz.TopPicker(steps=0), folds=2)
    assert not findings
    assert "Correlating" in tasks
