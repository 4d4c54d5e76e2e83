import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from elastic_rocks import (
    LINES,
    NAMES,
    PLACES,
    POROSITY,
    layered_cubes,
    layered_field,
    segyio_cube,
    traces_of,
    without_curve,
    write_pair,
)

import lithozone as lz
from lithozone import elastic, io
from lithozone.elastic import lookup, volume
from lithozone.elastic.calibration.plan import plan_cubes
from lithozone.model import Trajectory

FIELD = layered_field()
MODEL = elastic.ElasticClassifier(resolution=2, ai_error=0.02, vpvs_error=0.03).fit(FIELD)
AI, VPVS, LAYER, START, INTERVAL = layered_cubes()
LOGGED = slice(41, 127)  # samples of the time cube that the wells cover
HEADERS = {189: LINES[:, 0], 193: LINES[:, 1], 181: PLACES[:, 0], 185: PLACES[:, 1]}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(volume, "BLOCK", 3000)
    monkeypatch.setattr(lookup, "CELLS", 128)


def classify(paths, field=FIELD, **settings):
    tie = elastic.tie_cubes(field, elastic.Inversion(**paths, **settings))
    return elastic.classify_cubes(tie, MODEL, paths["ai"].parent / "out")


def names(result):
    return MODEL.names(traces_of(result.folder / "facies.sgy").astype(int))


@pytest.mark.parametrize("unit", ["ms", "m", "ft"])
def test_the_wells_window_is_classified_in_time_or_depth_without_being_told_which(tmp_path, unit):
    ai, vpvs, layer, start, interval = layered_cubes(unit)
    result = classify(write_pair(tmp_path, ai, vpvs, start, interval))
    metres = {"ms": 1.25, "m": 1, "ft": 0.3048}[unit]
    assert result.tie.unit == unit
    assert np.array(result.window) * metres == pytest.approx([1000, 1110], abs=1.5)
    inside = pd.Series(result.tie.ai.levels).between(*result.window).to_numpy()
    assert (names(result) == np.where(inside, NAMES[layer], None)).all()
    chances = np.array([traces_of(result.folder / file) for file in result.legend["file"][1:]])
    np.testing.assert_allclose(chances.sum(axis=0), np.broadcast_to(inside, layer.shape), atol=1e-6)
    np.testing.assert_array_equal(traces_of(result.folder / "confidence.sgy"), chances.max(axis=0))
    np.testing.assert_allclose(
        traces_of(result.folder / "porosity.sgy"), np.where(inside, POROSITY[layer], -999.25), atol=0.012
    )
    scores = elastic.check_wells(result).summary
    assert min(scores["agreement"], scores["ai_correlation"], scores["vp_log_r2"], scores["vp_cube_r2"]) > 0.9
    assert sum(result.counts) + sum(result.unclassified.values()) == layer.size


def test_the_table_gives_the_models_own_facies_even_at_its_boundaries(monkeypatch):
    monkeypatch.setattr(lookup, "CELLS", 300)
    model = replace(MODEL, ai_error=0.1, vpvs_error=0.1).fit(FIELD)
    ai, vpvs = np.random.default_rng(0).uniform([5500, 1.7], [10000, 2.1], (50_000, 2)).astype(np.float32).T
    table = lookup.Lookup.of(model)
    codes, *chances, _, _ = table.results([ai, vpvs])
    assert np.mean(model.names(codes.astype(int)) == model.classify(ai, vpvs)) > 0.9995
    assert np.abs(np.transpose(chances) - model.probabilities(ai, vpvs)).mean() < 0.005
    assert not table.layers[:-1].reshape(-1, 300, 300)[:, [1, -2]].any()  # nothing is cut off at the rim


def test_dead_traces_nulls_and_strangers_are_null_in_porosity_and_zero_in_the_other_cubes(tmp_path):
    ai, vpvs = AI.copy(), VPVS.copy()
    ai[0], ai[1], vpvs[2], ai[3], vpvs[4], ai[5] = 0, np.nan, -999.25, 1e30, 3.5, -np.inf
    kind = np.where(np.arange(len(ai)) == 6, 2, 1)
    paths = {
        name: segyio_cube(tmp_path / f"{name}.sgy", values, HEADERS | {29: kind}, start=START, interval=1)
        for name, values in (("ai", ai), ("vpvs", vpvs))
    }
    result = classify(paths, window="all")
    for path in result.folder.glob("*.sgy"):
        assert (traces_of(path)[:7] == (-999.25 if path.stem == "porosity" else 0)).all()
    assert "null is -999.25" in result.open("porosity.sgy").text
    assert (names(result)[7:] == NAMES[LAYER[7:]]).all()
    assert result.unclassified == {"outside the window": 0, "no data": 1200, "unlike any facies": 200}
    assert pd.read_csv(result.folder / "legend.csv").iloc[0].tolist()[:2] == [0, "unclassified"]


@pytest.mark.parametrize("factor", [1000, 1 / 0.3048, 0.001])
def test_impedance_in_another_unit_is_converted(tmp_path, factor):
    with lz.monitor() as findings:
        result = classify(write_pair(tmp_path, AI * factor, VPVS, START, INTERVAL))
    assert (names(result)[:, LOGGED] == NAMES[LAYER[:, LOGGED]]).all()
    assert "cube unit converted" in [finding.kind for finding in findings]


def test_integer_cubes_in_mixed_byte_orders_with_a_ragged_outline(tmp_path):
    kept = LINES.sum(axis=1) > 211
    headers = {byte: words[kept] for byte, words in HEADERS.items()}
    ai = segyio_cube(tmp_path / "ai.sgy", AI[kept], headers, 3, "little", START, 1)
    vpvs = segyio_cube(tmp_path / "vpvs.sgy", VPVS[kept] * 1000, headers, 2, "big", START, 1)
    result = classify({"ai": ai, "vpvs": vpvs}, window=(830, 820))
    assert set(names(result)[:, 60:71].ravel()) == {"sand"}
    assert result.counts.sum() == 11 * kept.sum()
    view = elastic.level_slice(result)
    np.testing.assert_array_equal(view.codes.ravel(), np.where(kept, 2, np.nan))
    np.testing.assert_allclose(view.places.reshape(-1, 2), PLACES, atol=0.01)


def test_traces_that_start_at_different_times_are_windowed_by_time(tmp_path):
    delay = np.arange(len(AI)) % 5 * 3
    paths = {}
    for name, values in (("ai", AI), ("vpvs", VPVS)):
        shifted = np.array([trace[late : late + 180] for trace, late in zip(values, delay, strict=True)])
        paths[name] = segyio_cube(tmp_path / f"{name}.sgy", shifted, HEADERS | {109: START + delay}, interval=1)
    result = classify(paths, window=(816, 839))
    assert result.counts.to_dict() == {"lime": 0, "sand": 24 * len(AI), "shale": 0}
    assert all((section.codes == 2).all() for section in elastic.line_sections(result))


@pytest.mark.parametrize(
    ("ai", "vpvs", "settings", "cause"),
    [
        (VPVS, AI, {}, "swapped"),
        (AI * 30, VPVS, {}, "do not overlap the wells' impedance"),
        (AI - 7000, VPVS, {}, "do not overlap the wells' impedance"),
        (AI, VPVS - 1.5, {}, "do not overlap the wells' Vp/Vs"),
        (AI, VPVS, {"ai_unit": "kg/m3*m/s"}, "do not overlap"),
        (AI * np.where(np.arange(200) % 2, 1, 3.28), VPVS, {}, "say which"),
        (AI, VPVS[:, 1:], {}, "differ in geometry: 48 traces of 200 samples"),
        (AI * 0, VPVS, {}, "only dead traces"),
        (AI, VPVS, {"window": (0, 100)}, "runs from 760 to 959 ms"),
    ],
)
def test_bad_cubes_are_refused_by_cause(tmp_path, ai, vpvs, settings, cause):
    with pytest.raises(lz.InputError, match=cause):
        classify(write_pair(tmp_path, ai, vpvs, START, INTERVAL), **settings)
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(("lines", "places", "cause"), [(1, 0, "is inline 15"), (0, 12.5, "lies at 400175 E")])
def test_a_difference_in_the_very_last_trace_leaves_no_cube(tmp_path, lines, places, cause):
    paths, last = write_pair(tmp_path, AI, VPVS, START, INTERVAL), (np.arange(len(AI)) == 47)[:, None]
    io.write_cube(paths["vpvs"], VPVS, LINES + lines * last, PLACES + places * last, START, INTERVAL)
    with pytest.raises(lz.InputError, match=f"trace 48 {cause}"):
        classify(paths)
    assert not list(tmp_path.glob("out/*"))


def test_an_interrupt_leaves_no_cube_and_a_users_own_cube_is_never_replaced(tmp_path):
    def interrupt(task, done, total):
        if task == "Classifying cubes" and done == 2:
            raise KeyboardInterrupt

    paths = write_pair(tmp_path, AI, VPVS, START, INTERVAL)
    with pytest.raises(KeyboardInterrupt), lz.monitor(interrupt):
        classify(paths)
    assert not list(tmp_path.glob("out/*"))
    (tmp_path / "out").mkdir(exist_ok=True)
    (tmp_path / "out" / "porosity.sgy").write_text("the user's")
    with pytest.raises(lz.InputError, match=r"porosity\.sgy"):
        classify(paths)
    assert (tmp_path / "out" / "porosity.sgy").read_text() == "the user's"


def test_untied_wells_give_the_whole_cube_and_a_finding(tmp_path):
    with lz.monitor() as findings:
        result = classify(write_pair(tmp_path, AI, VPVS, START, INTERVAL), layered_field(checkshots=False))
        assert elastic.check_wells(result) is None
    assert (names(result) == NAMES[LAYER]).all()
    assert {"wells not tied to the cube", "cube's vertical axis"} <= {finding.kind for finding in findings}


def test_a_deviated_well_is_followed_from_trace_to_trace(tmp_path):
    path = Trajectory.from_positions([1025, 1135], PLACES[[8, 10], 0], PLACES[[8, 10], 1], [1000, 1098])
    field = replace(FIELD, wells={**FIELD.wells, "W-1": replace(FIELD.wells["W-1"], trajectory=path)})
    tie = elastic.tie_cubes(field, elastic.Inversion(**write_pair(tmp_path, AI, VPVS, START, INTERVAL)))
    placed = tie.placed(pd.DataFrame({"well": "W-1", "md": [1026.0, 1080, 1134]}))
    assert list(placed["trace"]) == [8, 9, 10]


def test_sections_follow_the_wells_asked_for_and_a_line_is_its_own_section(tmp_path):
    result = classify(write_pair(tmp_path, AI, VPVS, START, INTERVAL))
    section = elastic.well_section(result, elastic.check_wells(result).samples, ["W-3", "W-1"])
    assert [rows["position"].mean() for rows in section.wells.values()] == pytest.approx([0, np.hypot(50, 50)])
    assert (section.codes[300, 1:-1] == traces_of(result.folder / "facies.sgy")[0, 41:128]).all()

    headers = {21: np.arange(8), 181: PLACES[8:16, 0], 185: PLACES[8:16, 1]}
    paths = {
        name: segyio_cube(tmp_path / f"{name}.sgy", values[:8], headers, 1, start=START, interval=1)
        for name, values in (("ai", AI), ("vpvs", VPVS))
    }
    line = classify(paths)
    assert (elastic.line_sections(line), elastic.level_slice(line)) == ([], None)
    assert elastic.well_section(line, elastic.check_wells(line).samples).wells["W-1"]["position"].iloc[0] == 2


def test_memory_does_not_grow_with_the_cube(tmp_path, monkeypatch):
    monkeypatch.setattr(volume, "BLOCK", 30_000)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    peaks = []
    for copies in (20, 200):
        paths, grid = {name: tmp_path / f"{name}.sgy" for name in ("ai", "vpvs")}, np.indices((6 * copies, 8))
        lines = grid.reshape(2, -1).T
        for path, values in zip(paths.values(), (AI, VPVS), strict=True):
            io.write_cube(path, np.tile(values, (copies, 1)), lines, PLACES[0] + 25 * lines[:, ::-1], START, INTERVAL)
        tie = elastic.tie_cubes(FIELD, elastic.Inversion(**paths))
        tracemalloc.start()
        elastic.classify_cubes(tie, MODEL, tmp_path / "out")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0] < paths["ai"].stat().st_size


def test_a_cube_cropped_to_the_reservoir_is_neither_shifted_nor_taken_for_blurred(tmp_path):
    cropped = np.where((np.arange(200) > 50) & (np.arange(200) < 86), AI, 0)
    tie = elastic.tie_cubes(FIELD, elastic.Inversion(**write_pair(tmp_path, cropped, VPVS, START, INTERVAL)))
    calibration = plan_cubes(tie, elastic.ElasticClassifier().fit(FIELD)).calibration
    assert calibration.shift == 0 and calibration.response.resolution < 3


def test_a_cube_unlike_the_logs_is_called_a_poor_tie_and_left_unsmoothed(tmp_path):
    noise = np.random.default_rng(0).normal(size=AI.shape)
    for size in (0, 1):
        paths = write_pair(tmp_path, 8000 + 1000 * size * noise, 1.9 + 0.1 * size * noise[::-1], START, INTERVAL)
        with lz.monitor() as findings:
            tie = elastic.tie_cubes(FIELD, elastic.Inversion(**paths))
            result = elastic.classify_cubes(tie, elastic.ElasticClassifier().fit(FIELD), tmp_path / "out")
            elastic.check_wells(result)
        assert "poor well tie" in [finding.kind for finding in findings]
        assert result.calibration.smoothing.radius == 0
        assert result.model.response_.errors[0] > 0.15  # as wide as the facies are apart


def test_xtgeo_reads_our_cubes_with_their_geometry(tmp_path):
    import xtgeo

    result = classify(write_pair(tmp_path, AI, VPVS, START, INTERVAL))
    for path in [tmp_path / "ai.sgy", *result.folder.glob("*.sgy")]:
        cube = xtgeo.cube_from_file(path, fformat="segy")
        assert (cube.xori, cube.yori, cube.zori, cube.xinc, cube.yinc, cube.zinc) == (*PLACES[0], START, 25, 25, 1)
        assert (list(cube.ilines), list(cube.xlines)) == (list(range(10, 16)), list(range(200, 208)))
        np.testing.assert_array_equal(cube.values.reshape(len(LINES), -1), traces_of(path))


@pytest.mark.parametrize(("lost", "cubes"), [(None, ["ai"]), ("DTS", ["ai"]), ("DTS", ["ai", "vpvs"])])
def test_impedance_alone_serves_without_a_vpvs_cube_or_a_shear_log(tmp_path, lost, cubes):
    paths, field = write_pair(tmp_path, 1.1 * AI, VPVS, START, INTERVAL), without_curve(FIELD, lost)
    with lz.monitor() as findings:
        tie = elastic.tie_cubes(field, elastic.Inversion(**{name: paths[name] for name in cubes}))
        result = elastic.classify_cubes(tie, elastic.ElasticClassifier().fit(field), tmp_path / "out")
    assert (names(result)[:, LOGGED] == NAMES[LAYER[:, LOGGED]]).all()
    assert elastic.check_wells(result).summary["held_out_agreement"] > 0.95
    assert ("Vp/Vs cube not used" in [finding.kind for finding in findings]) == ("vpvs" in cubes)


@pytest.mark.parametrize("size", [0.001, 8, 8000])
@pytest.mark.parametrize("name", ["ai", "vpvs"])
def test_seismic_amplitude_is_refused_whatever_its_scale(tmp_path, name, size):
    amplitude = size * np.random.default_rng(0).normal(size=AI.shape)
    cubes = {"ai": AI, "vpvs": VPVS, name: amplitude}
    with pytest.raises(lz.InputError, match=f"{name}.sgy swings about zero"):
        classify(write_pair(tmp_path, cubes["ai"], cubes["vpvs"], START, INTERVAL))


def test_public_amplitude_and_velocity_cubes_are_refused_as_impedance(public_data):
    for path in (public_data("elastic") / "segy").glob("*.sgy"):
        with pytest.raises(lz.InputError, match=r"swings about zero|do not overlap|only dead traces"), lz.monitor():
            plan_cubes(elastic.tie_cubes(FIELD, elastic.Inversion(ai=path)), MODEL)


@pytest.mark.parametrize(
    ("settings", "header", "metres"),
    [({"units": {"xy": "ft"}}, 1, 0.3048), ({"units": {"xy": "m"}}, 2, 1), ({"crs": 32631}, 2, 1), ({}, 2, 0.3048)],
)
def test_the_fields_map_unit_wins_over_the_binary_headers(tmp_path, settings, header, metres):
    words = HEADERS | {181: PLACES[:, 0] / metres * 10, 185: PLACES[:, 1] / metres * 10, 71: -10}
    whole = bytearray(segyio_cube(tmp_path / "ai.sgy", AI, words, start=START, interval=1).read_bytes())
    whole[3255] = header
    (tmp_path / "ai.sgy").write_bytes(whole)
    result = classify({"ai": tmp_path / "ai.sgy"}, replace(FIELD, settings=settings))
    assert set(result.tie.stations["W-1"][1]) == {9}
    np.testing.assert_allclose(result.open("facies.sgy").read([9]).places(), PLACES[[9]], atol=0.1)
