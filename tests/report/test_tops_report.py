"""What the report says and maps of tops."""

from dataclasses import replace

import pandas as pd
import pytest
from layer_cake import TOPS, layer_cake, true_tops

import lithozone as lz
from lithozone.report.tops import review_section, tops_in_words
from lithozone.report.tops_validation import accuracy_in_words
from lithozone.tops.picks import Pick


def table(field, picks=()):
    return lz.tops.pick_table(field, field.stratigraphy.order, list(field.wells.values()), picks)


def with_rows(field, *rows):
    return replace(field, tops=pd.concat([*rows, field.tops], ignore_index=True))


def test_two_names_of_one_surface_share_a_thickness_and_a_local_pinch_out_is_zero():
    field = layer_cake()
    group = field.tops[field.tops["top"] == "Upper Sand"].assign(top="Group")
    for above, expected in (([0, 0, 0, 0], true_tops(0)[2] - true_tops(0)[1]), ([0, 2, 2, 2], 0)):
        named = with_rows(field, group.assign(md=group["md"] - above))
        picks = table(named)
        values, _ = lz.report.map_values(named, picks, lz.tops.review_queue(picks), "thickness", "Group")
        assert values["W-1"] == pytest.approx(expected)


def test_a_repeat_counts_once_and_accepted_picks_and_few_wells_are_named():
    field = layer_cake()
    first = field.tops.head(1)
    field = with_rows(field, first.assign(md=1135.0), first.assign(well="W-5", origin="accepted"))
    picks = table(field, [Pick("W-6", "Cap", "picked", 1040.0)])
    said = tops_in_words(field, picks, saved_model=False)
    assert said == "Learned from 21 tops in 5 wells (20 of yours and 1 accepted pick), and picked 1 more in 1 well."
    assert "only a rough guide" in tops_in_words(layer_cake(blind=5), picks, saved_model=False)


@pytest.mark.parametrize("likeliest", [1040.0, float("nan")])
def test_a_doubtful_absence_heads_the_list_and_one_well_does_not_fill_it(likeliest):
    field = layer_cake()
    ours = [Pick("W-5", top, "picked", md, md - 1, md + 1, 0.9) for top, md in zip(TOPS, true_tops(4), strict=True)]
    picks = table(field, [*ours, Pick("W-6", "Cap", "absent", probability=0.45, md_alternative=likeliest)])
    queue = lz.tops.review_queue(picks).sort_values("doubt", ascending=False)
    section = review_section(field, picks, queue, [], {})
    assert "1 top that got no pick may be there" in section.summary
    rows = [[text for text, _ in row] for row in section.blocks[0]["rows"]]
    assert [row[0] for row in rows] == ["W-6", "W-5", "W-5"] and rows[0][2] == "no pick"
    captions = [block["caption"] for block in section.blocks[1:]]
    assert ["It got no pick" in caption for caption in captions] == ([True] if likeliest == 1040 else [])


def test_accuracy_says_when_it_rests_on_few_wells_or_does_not_beat_the_structure():
    validation = lz.tops.validate(layer_cake(samples=140), lz.TopPicker(steps=0), 2)
    assert "so few wells" in accuracy_in_words(validation) and "no better" not in accuracy_in_words(validation)
    worse = replace(validation, picks=validation.picks.assign(error=50.0))
    assert "no better than that" in accuracy_in_words(worse)
