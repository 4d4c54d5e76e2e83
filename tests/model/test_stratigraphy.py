"""The order of tops where no well shows one above the other."""

import pandas as pd
import pytest

from lithozone.model import Stratigraphy


def picks(*wells):
    rows = [(number, top, md) for number, tops in enumerate(wells) for top, md in tops.items()]
    return pd.DataFrame(rows, columns=["well", "top", "md"])


def test_tops_that_never_meet_are_ordered_by_their_usual_depths_with_a_note():
    table = picks({"A": 0, "B": 20}, {"A": 0, "B": 5}, {"A": 0, "B": 400}, {"A": 0, "C": 70})
    found = Stratigraphy.from_picks(table)
    assert found.order == ("A", "B", "C")
    assert [finding.kind for finding in found.findings] == ["order of tops guessed"]
    assert Stratigraphy.from_picks(table, ["C", "B"]) == Stratigraphy(("A", "C", "B"))


@pytest.mark.parametrize("base", ["Sand Base", "BASE_SAND"])
@pytest.mark.parametrize("listed", [1, -1])
def test_a_base_comes_before_the_top_at_its_depth(base, listed):
    tops = dict([("Sand", 10), ("Basement", 30), (base, 30)][::listed])
    assert Stratigraphy.from_picks(picks(tops, tops)).order == ("Sand", base, "Basement")
