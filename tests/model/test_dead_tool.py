"""One rule for dead and stuck tools."""

import numpy as np
import pytest

from lithozone.model.dead_tool import is_dead, stuck_samples

MD = np.arange(0, 100, 0.5)
LIVE = np.random.default_rng(0).normal(2.4, 0.1, len(MD))


@pytest.mark.parametrize(
    ("md", "values"),
    [
        (MD, np.full(len(MD), 2.65)),
        (MD[::20], np.full(10, 2.65)),
        (MD, np.where(np.arange(len(MD)) % 10, 2.65, np.nan)),
    ],
    ids=["long", "coarse", "cut by gaps"],
)
def test_a_curve_that_is_called_dead_is_dropped_whole(md, values):
    assert is_dead(md, values, "RHOB")
    assert (stuck_samples(md, values, "RHOB") == np.isfinite(values)).all()


@pytest.mark.parametrize(("curve", "samples"), [("BS", 200), ("SW", 200), ("FLAG", 200), ("RHOB", 10), ("RHOB", 0)])
def test_a_constant_that_is_no_fault_is_kept(curve, samples):
    assert not is_dead(MD[:samples], np.ones(samples), curve)
    assert not stuck_samples(MD[:samples], np.ones(samples), curve).any()


def test_a_stuck_stretch_is_dropped_but_a_water_leg_and_a_blocked_log_are_not():
    stretch = (MD >= 40) & (MD < 60)
    values = np.where(stretch, 1.0, LIVE)
    assert (stuck_samples(MD, values, "RHOB") == stretch).all()
    assert not stuck_samples(MD, values, "SW").any()
    assert not stuck_samples(MD, np.repeat(LIVE[:8], 25), "RHOB").any()
