"""The curve catalogue."""

from collections import Counter

import pytest

from lithozone.model.curves import CATALOGUE, catalogue_name, unit_key, usual_curve


def test_no_alias_has_two_meanings():
    counts = Counter(unit_key(alias) for quantity in CATALOGUE.values() for alias in quantity.aliases)
    assert [alias for alias, count in counts.items() if count > 1] == []


def test_each_quantity_converts_its_own_unit_unchanged():
    assert {quantity.conversions[unit_key(quantity.unit)] for quantity in CATALOGUE.values()} == {1}


@pytest.mark.parametrize(
    ("mnemonic", "name"),
    [
        ("zden", "RHOB"),
        ("GR:2", "GR"),
        ("RHOB_EDIT", "RHOB"),
        ("DTS1", "DTS"),
        ("Vp/Vs", "VPVS"),
        ("Gamma Ray", "GR"),
        ("DRHO", "DRHO"),
        ("DT1", None),
        ("DTS_FILLED", None),
    ],
)
def test_names(mnemonic, name):
    assert catalogue_name(mnemonic) == name


def test_a_typed_curve_prefers_the_wells_own_spelling():
    assert [usual_curve(name, ["DT", "RDEP", "ILD"]) for name in ("dtc", "ild", "X")] == ["DT", "ILD", "X"]
