"""Cubes with an inversion's faults, classified with the default settings."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from elastic_rocks import traces_of
from scipy.ndimage import gaussian_filter1d
from scipy.spatial import KDTree

import lithozone as lz
from lithozone import elastic
from lithozone.demo.cubes import INTERVAL, START, inverted_cubes
from lithozone.demo.rock import FACIES
from lithozone.elastic import lookup, volume
from lithozone.elastic.calibration.bias import fit_bias


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    made = lz.demo.tidal_field(wells=16, blind=1)
    field, cubes = lz.facies.with_shifted_core(made.field), inverted_cubes(made.earth)
    paths = np.vstack([well.position(well.md[::20])[:, :2] for well in field.wells.values()])
    away = KDTree(paths).query(cubes.places)[0] > 200

    def classify(ai=cubes.ai, vpvs=cubes.vpvs, start=START, model=None, **settings):
        folder = tmp_path_factory.mktemp("cubes")
        for name, values in (("ai", ai), ("vpvs", vpvs)):
            lz.io.write_cube(folder / name, values, cubes.lines, cubes.places, start, INTERVAL)
        with pytest.MonkeyPatch.context() as patch, lz.monitor() as findings:
            patch.setattr(lookup, "CELLS", 128)
            tie = elastic.tie_cubes(field, elastic.Inversion(ai=folder / "ai", vpvs=folder / "vpvs", **settings))
            result = elastic.classify_cubes(tie, (model or elastic.ElasticClassifier()).fit(field), folder)
        codes = traces_of(folder / "facies.sgy").astype(int)
        right = result.model.names(codes) == np.array(FACIES)[cubes.facies]
        confidence = traces_of(folder / "confidence.sgy")
        return SimpleNamespace(volume=result, codes=codes, right=right, confidence=confidence, findings=findings)

    clean = classify()
    return SimpleNamespace(classify=classify, cubes=cubes, clean=clean, scored=(clean.codes > 0) & away[:, None])


def noise(cubes, seed):
    return np.random.default_rng(seed).normal(size=cubes.ai.shape)


def across(cubes):
    return (cubes.places[:, :1] - cubes.places[:, 0].mean()) / 2000


FAULTS = {
    "offset": lambda cubes: (1.08 * cubes.ai, cubes.vpvs + 0.15),
    "damped": lambda cubes: (0.6 * cubes.ai + 4000, 0.6 * cubes.vpvs + 0.8),
    "trends": lambda cubes: (cubes.ai * (1 + 0.08 * across(cubes)), cubes.vpvs + np.linspace(-0.15, 0.15, 81)),
    "blurred": lambda cubes: (gaussian_filter1d(0.95 * cubes.ai, 2), gaussian_filter1d(cubes.vpvs + 0.15, 2)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_biased_noisy_cube_is_nearly_as_accurate_as_a_clean_one_and_no_surer(demo, fault):
    ai, vpvs = FAULTS[fault](demo.cubes)
    spoiled = demo.classify(ai * (1 + 0.03 * noise(demo.cubes, 0)), vpvs + 0.05 * noise(demo.cubes, 1))
    assert spoiled.right[demo.scored].mean() > demo.clean.right[demo.scored].mean() - 0.05 > 0.6
    assert spoiled.confidence[demo.scored].mean() <= demo.clean.confidence[demo.scored].mean()


def test_a_plain_bias_and_a_shift_are_measured_reported_and_wholly_undone(demo):
    biased = demo.classify(1.08 * demo.cubes.ai, demo.cubes.vpvs + 0.15, START + 8)
    found, clean = biased.volume.calibration, demo.clean.volume.calibration
    assert np.subtract(found.mean_biases, clean.mean_biases) == pytest.approx([0.08, 0.15], abs=0.005)
    assert (found.shift, found.smoothing.radius) == (8, 0)
    assert np.mean(biased.codes == demo.clean.codes) > 0.97
    (note,) = [finding for finding in biased.findings if finding.kind == "cubes calibrated at the wells"]
    assert f"{found.mean_biases[1]:+.3f} in Vp/Vs" in note.message and "moved by +8 ms" in note.message


def test_the_resolution_and_scatter_are_found_without_being_told(demo):
    response = demo.clean.volume.model.response_
    assert 7 < response.resolution < 13  # the demo's cubes are blurred to 8 m at half height
    assert 0.025 < response.errors[0] < 0.045 and 0.025 < response.errors[1] < 0.055  # the logs' errors add to theirs


def test_what_the_user_states_wins(demo):
    stating = elastic.ElasticClassifier(resolution=6, vpvs_error=0.01)
    stated = demo.classify(vpvs=demo.cubes.vpvs + 0.15 + 0.1 * noise(demo.cubes, 0), model=stating).volume
    assert (stated.model.response_.resolution, stated.model.response_.errors[1]) == (6, 0.01)
    assert stated.model.response_.errors[0] > 0.02 and stated.calibration.smoothing.radius == 0
    as_given = demo.classify(vpvs=demo.cubes.vpvs + 0.15, calibrate=False).volume
    assert as_given.counts["Sandstone"] < 0.2 * demo.clean.volume.counts["Sandstone"]


def test_smoothing_is_the_mean_of_the_live_neighbours_however_the_cube_is_cut_into_blocks(demo, monkeypatch):
    ai = np.where(noise(demo.cubes, 0) > 2, -999.25, demo.cubes.ai)
    whole = demo.classify(ai, smoothing=80)
    monkeypatch.setattr(volume, "BLOCK", 40_000)
    np.testing.assert_allclose(demo.classify(ai, smoothing=80).confidence, whole.confidence, atol=0.02)
    assert not whole.codes[ai < 0].any()
    numbers, cube = np.array([0, 1000, len(ai) - 1]), whole.volume.tie.ai
    (smoothed,) = whole.volume.calibration.smoothing.values([cube.read(numbers)], numbers)
    near = KDTree(demo.cubes.places).query_ball_point(demo.cubes.places[numbers], 80)
    means = [np.ma.masked_less(ai[rows], 0).mean(axis=0) for rows in near]
    np.testing.assert_allclose(smoothed, np.where(ai[numbers] > 0, means, ai[numbers]), rtol=1e-5)


def test_a_scored_well_neither_calibrates_the_cubes_nor_teaches_the_facies(demo):
    result, name = demo.clean.volume, "SYN-01"
    field, well = result.tie.field, result.tie.field.wells[name]
    curves = {**well.curves, "DTS": 1.3 * well.curves["DTS"]}
    spoiled = replace(field, wells={**field.wells, name: replace(well, curves=curves)})
    tie = replace(result.tie, field=spoiled)
    again = elastic.classify_cubes(tie, elastic.ElasticClassifier().fit(spoiled), result.folder / "again")
    before, after = (elastic.check_wells(one).by_well.set_index("well") for one in (result, again))
    changed = ~np.isclose(before["held_out_confidence"], after["held_out_confidence"], equal_nan=True)
    assert changed.any() and name not in before.index[changed]


def test_a_trend_is_taken_only_if_it_holds_in_held_out_wells_and_is_never_extrapolated():
    rng = np.random.default_rng(0)
    wells = np.repeat(np.arange(12), 50)
    positions = np.column_stack([rng.uniform(0, 5000, (12, 2))[wells], np.tile(np.arange(50), 12)])
    log = rng.normal(1.9, 0.1, len(wells))
    cube = 0.7 * log + 0.6 + rng.normal(0, 0.02, len(wells))
    bias, error = fit_bias(log, cube, positions, wells, fit_gain=True)
    assert (bias.gain, bias.offset, error.std()) == pytest.approx((0.7, 0.6, 0.02 / 0.7), rel=0.1)
    assert not bias.slopes.any()
    bias, _ = fit_bias(log, cube + 4e-5 * positions[:, 0], positions, wells, fit_gain=True)
    assert bias.slopes == pytest.approx([4e-5, 0, 0], abs=2e-6)
    assert bias.trend(0, np.array(1e6)) == bias.trend(0, positions[:, 0].max())
