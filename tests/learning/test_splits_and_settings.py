"""Holding wells out, typed settings, and the U-Net's two back ends."""

from dataclasses import dataclass

import numpy as np
import pytest

from lithozone.learning.nets import unet
from lithozone.learning.settings import configure
from lithozone.learning.splits import split_rows, well_folds, with_relatives
from lithozone.model import Field, InputError, Trajectory, Well


def test_sidetracks_are_held_out_together_but_a_platforms_wells_are_not():
    def well(name, azimuth, kick_off=300, parent=None):
        path = Trajectory.from_angles([0, kick_off, kick_off + 500], [0, 0, 40], [azimuth] * 3)
        return Well(name, np.arange(1500.0, 2500), easting=0.0, northing=0.0, trajectory=path, parent=parent)

    wells = [well("A", 0), well("B", 90), well("B T2", 180, parent="B"), well("C", 0, 2000), well("D", 90, 1800)]
    field = Field({one.name: one for one in wells})
    assert sorted(well_folds(field, list(field.wells), 5)) == [["A"], ["B", "B T2"], ["C", "D"]]


def test_a_parent_with_no_log_is_held_out_too_without_tying_a_platform_together():
    def well(name, azimuth):
        path = Trajectory.from_angles([0, 300, 800], [0, 0, 40], [azimuth] * 3)
        return Well(name, np.arange(1500.0, 2500), easting=0.0, northing=0.0, trajectory=path)

    wells = [well("A", 0), well("B", 90), Well("pilot", easting=0.0, northing=0.5)]
    wells += [Well("far", easting=50.0, northing=0.0), Well("named", parent="B"), Well("nowhere")]
    field = Field({one.name: one for one in wells})
    assert sorted(well_folds(field, ["A", "B"], 2)) == [["A"], ["B"]]
    assert with_relatives(field, ["A"]) == ["A", "pilot"]
    assert set(with_relatives(field, ["B"])) == {"B", "named", "pilot"}


@pytest.mark.parametrize(("wells", "kind"), [(1, "blocks"), (3, "blocks"), (4, "wells")])
def test_rows_are_tested_once_and_never_trained_on_within_the_gap(wells, kind):
    rng = np.random.default_rng(wells)
    names, depths = rng.choice(list("ABCD"[:wells]), 900), rng.uniform(1000, 1200, 900)
    split = split_rows(Field({name: Well(name) for name in "ABCD"}), names, depths, 3, 2.0)
    assert split.kind == kind
    assert (sum(test.astype(int) for _, test in split.folds) == 1).all()
    for train, test in split.folds:
        same_well = names[train, None] == names[test]
        assert np.abs(depths[train, None] - depths[test])[same_well].min(initial=np.inf) > 2.0
        assert train.mean() > 0.4


@dataclass(kw_only=True)
class Method:
    steps: int | None = 3
    curves: list[str] | None = None
    priors: dict[str, float] | None = None
    bed_aware: bool = False


def test_typed_settings_are_converted_and_later_layers_win():
    typed = {"steps": "none", "curves": "GR, RHOB", "priors": "sand:2,shale:1", "bed-aware": "yes"}
    expected = Method(steps=None, curves=["GR", "RHOB"], priors={"sand": 2, "shale": 1}, bed_aware=True)
    assert configure(Method, {"steps": 9}, typed) == expected
    with pytest.raises(InputError, match=r"steps cannot be '2\.5'"):
        configure(Method, {"steps": "2.5"})


def test_the_unet_gives_the_same_in_numpy_and_jax_at_any_length():
    import jax

    random = np.random.default_rng(0)
    weights, logs = unet.initial_weights(3, 2, 8, 2, random), random.normal(size=(2, 37, 3)).astype(np.float32)
    in_jax = jax.jit(lambda: unet.forward(weights, logs, jax.numpy))()
    assert in_jax.shape == (2, 37, 2)
    np.testing.assert_allclose(unet.forward(weights, logs), in_jax, atol=1e-4)
