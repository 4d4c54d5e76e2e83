"""Each step of the window CNN alone: features, images, windows, filters and boundaries."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from layer_cake import TOPS, layer_cake, true_tops

import lithozone as lz
from lithozone.model import DiscreteCurve
from lithozone.tops.window_cnn import filters
from lithozone.tops.window_cnn.boundaries import place_tops, top_ranges
from lithozone.tops.window_cnn.examples import assign_roles, interpreted_wells, zone_images
from lithozone.tops.window_cnn.features import choose_features
from lithozone.tops.window_cnn.images import profiles
from lithozone.tops.window_cnn.scanning import place_windows
from lithozone.tops.window_cnn.settings import WindowSettings


def prepared(field, **settings):
    logged = field.select(field.horizons["well"])
    features = choose_features(field, logged, WindowSettings(**settings))
    wells = interpreted_wells(field, logged, TOPS, features)
    return features.with_scales([well.grid for well in wells], [well.tops.interval(well.grid) for well in wells]), wells


def scaled(features, well):
    return dict(zip(features.names, features.scale(well.grid, well.tops.interval(well.grid)), strict=True))


def changed(field, change, names=None):
    wells = {name: change(well) if names is None or name in names else well for name, well in field.wells.items()}
    return replace(field, wells=wells)


def with_facies(well):
    codes = np.digitize(well.curves["GR"], [60, 100]) + 1.0
    return replace(well, discrete={"FACIES": DiscreteCurve(well.md, codes, {1: "Sand", 2: "Silt", 3: "Shale"})})


def test_the_papers_nine_features_leave_resistivity_out():
    field = changed(layer_cake(), lambda well: replace(well, curves={**well.curves, "PE": well.curves["GR"] / 30}))
    features, _ = prepared(changed(field, with_facies))
    assert features.names == ["GR", "RHOB", "NPHI", "PE", "FACIES", "TVDSS", "P1", "P2", "P3"]


def test_cutoffs_clip_before_scaling():
    def hot(well):
        return replace(well, curves={**well.curves, "GR": well.curves["GR"] + 400 * (well.md > 1130)})

    field = changed(layer_cake(), hot)
    assert prepared(field)[1][0].grid.logs[0].max() == 150
    assert prepared(field, cutoffs={"gr": (0, 200)})[1][0].grid.logs[0].max() == 200
    with pytest.raises(lz.InputError, match="cutoffs names PE"):
        prepared(field, cutoffs={"PE": (0, 9)})


def test_three_kinds_of_scaling():
    features, wells = prepared(changed(layer_cake(), with_facies))
    logs = [scaled(features, well) for well in wells]
    for own, name in itertools.product(logs, ["GR", "NPHI", "TVDSS"]):
        assert (own[name].min(), own[name].max()) == (0, 1)
    assert features.facies == ("Shale", "Silt", "Sand")
    assert set(logs[0]["FACIES"]) == {0, 0.5, 1}
    assert not any(np.ptp(own["P1"]) for own in logs)
    assert (min(own["P1"][0] for own in logs), max(own["P1"][0] for own in logs)) == (0, 1)


def test_other_scalings():
    features, wells = prepared(layer_cake(), scaling="training")
    depths = [scaled(features, well)["TVDSS"] for well in wells]
    assert depths[0][0] == 0 < depths[-1][0]
    assert depths[0][-1] < 1 == depths[-1][-1]
    features, wells = prepared(layer_cake(), scaling="interval")
    at_bounds = np.interp(true_tops(0)[[0, -1]], wells[0].grid.md, scaled(features, wells[0])["TVDSS"])
    assert at_bounds == pytest.approx([0, 1], abs=0.01)


def test_facies_is_left_out_when_blind_wells_lack_it_and_follows_a_stated_order():
    field = layer_cake()
    assert "FACIES" not in prepared(changed(field, with_facies, ["W-1", "W-2", "W-3", "W-4"]))[0].names
    field = changed(field, with_facies)
    assert "FACIES" not in prepared(field, facies=False)[0].names
    assert prepared(field, facies_order=["sand", "shale", "silt"])[0].facies == ("Sand", "Shale", "Silt")
    with pytest.raises(lz.InputError, match="leaves out Silt"):
        prepared(field, facies_order=["Sand", "Shale"])


def test_distances_follow_the_hole_and_thickness_is_vertical():
    east = lz.Trajectory.from_angles([0, 2000], [60, 60], [90, 90])
    field = changed(layer_cake(), lambda well: replace(well, trajectory=east), ["W-1"])
    features, wells = prepared(field, reference_points=[490_000, 6_100_000, 0, 0, 1, 1])
    grid = wells[0].grid
    np.testing.assert_allclose(grid.logs[features.names.index("P1")], 10_000 + grid.md * np.sin(np.pi / 3))
    zones, _ = zone_images(wells[:1], TOPS, features)
    np.testing.assert_allclose(zones["thickness"][:4], np.diff(true_tops(0)) / 2)


def test_reference_points_enclose_the_wells():
    field = layer_cake(blind=0)
    corners = np.vstack([np.transpose(prepared(field)[0].points), np.ones(3)])
    for well in field.wells.values():
        assert (np.linalg.solve(corners, [well.easting, well.northing, 1]) > 0).all()


def test_an_image_spans_its_zone_and_never_blends_facies():
    logs = np.array([np.arange(100), np.arange(100) // 10 % 2], np.float32)
    ramp, facies = profiles(logs, np.array([20]), np.array([22]), stepped=1)[..., 0]
    np.testing.assert_allclose(ramp, np.linspace(20, 41, 64), rtol=1e-6)
    assert set(facies) == {0, 1}


def test_a_well_with_only_bounding_tops_gives_no_false_zone():
    field = layer_cake()
    field = replace(field, tops=field.tops[(field.tops["well"] != "W-1") | field.tops["top"].isin(TOPS[::4])])
    features, wells = prepared(field)
    zones, _ = zone_images(wells, TOPS, features)
    assert zones.loc[zones["well"] == "W-1", "zone"].tolist() == ["Basal Shale"]


def test_split_is_80_20_with_20_for_validation_and_keeps_sidetracks_together():
    field = layer_cake([f"W-{number}" for number in range(26)], blind=0, samples=20)
    field = changed(field, lambda well: replace(well, parent="W-0"), ["W-25"])
    wells = np.repeat(list(field.wells), 4)
    for seed in range(5):
        role = assign_roles(field, wells, WindowSettings(), np.random.default_rng(seed)).reshape(26, 4)
        assert (role == role[:, :1]).all()
        assert role[0, 0] == role[25, 0]
        assert np.unique(role[:25, 0], return_counts=True)[1].tolist() == [5, 16, 4]  # test, training, validation
    role = assign_roles(field, wells[:100], WindowSettings(split="zones"), np.random.default_rng(0))
    assert np.unique(role, return_counts=True)[1].tolist() == [20, 64, 16]


def test_the_papers_windows():
    sizes = lz.configure(lz.tops.WindowCNN, {"window_sizes": "5..200/5"}).window_sizes
    first, size = place_windows(range(10, 160), sizes, 1)
    assert sizes == list(range(5, 201, 5))
    assert sorted(zip(size, first, strict=True)) == [(n, at) for n in sizes for at in range(10, 161 - n)]


@pytest.mark.parametrize("typed", [{"width": "0"}, {"cutoffs": "GR:9..1"}, {"window_sizes": "9..1"}, {"epochs": "x"}])
def test_bad_settings_are_named(typed):
    with pytest.raises(lz.InputError, match=f"setting {next(iter(typed))}"):
        lz.configure(lz.tops.WindowCNN, typed)


def windows_of(*rows):
    first, size, zone, match = np.array(rows, dtype=float).reshape(-1, 4).T
    return filters.NamedWindows(first.astype(int), size.astype(int), zone.astype(int), match)


def test_thickness_filter_and_recurrence():
    windows = windows_of((8, 4, 0, 1), (28, 4, 0, 1), (6, 8, 0, 1), (26, 8, 1, 1), (0, 20, 0, 1))
    fitting = filters.fit_thickness(windows, np.array([[4, 8], [np.nan, np.nan]]))
    assert fitting.tolist() == [True, True, True, False, False]
    assert filters.recurrence(windows, fitting).tolist() == [1, 0.5, 1, 0, 0]


def test_sequence_filter_drops_a_better_match_that_is_out_of_order():
    windows = windows_of(
        (0, 10, 0, 0.9), (12, 10, 1, 0.8), (22, 10, 2, 0.9), (40, 10, 0, 1), (1, 4, 2, 1), (2, 9, 0, 0.5)
    )
    unknown = np.full(3, np.nan)
    chosen = filters.best_in_order(windows, windows.match, unknown, 50, 0.01)
    assert chosen.tolist() == [0, 1, 2]
    assert filters.in_sequence(windows, chosen, unknown).tolist() == [True, True, True, False, False, True]
    assert place_tops(windows, chosen, unknown, np.full(3, 10.0)).tolist() == [0, 11, 22]


any_windows = st.lists(
    st.tuples(st.integers(0, 20), st.integers(1, 10), st.integers(0, 3), st.floats(0.1, 1)), max_size=9
)


@given(any_windows)
def test_chosen_windows_are_the_best_of_all_ordered_sets(rows):
    windows = windows_of(*rows)

    def total(chosen):
        kept = [window for window in chosen if window != filters.NONE]
        gaps = windows.first[kept[1:]] - windows.end[kept[:-1]]
        return windows.match[kept].sum() - 0.05 * gaps.sum() if (gaps >= 0).all() else -np.inf

    options = [[filters.NONE, *np.flatnonzero(windows.zone == zone)] for zone in range(4)]
    chosen = filters.best_in_order(windows, windows.match, np.full(4, np.nan), 30, 0.05)
    assert total(chosen) == pytest.approx(max(map(total, itertools.product(*options))))


@given(any_windows, st.integers(0, 3), st.integers(-5, 35))
def test_tops_keep_their_order_about_a_given_one_and_lie_in_their_ranges(rows, zone, depth):
    windows, known, usual = windows_of(*rows), np.where(np.arange(4) == zone, depth, np.nan), np.full(4, 3.0)
    chosen = filters.best_in_order(windows, windows.match, known, 30, 0.05)
    tops = place_tops(windows, chosen, known, usual)
    weight = windows.match * filters.in_sequence(windows, chosen, known)
    low, high = top_ranges(windows, weight, chosen, tops, known, usual)
    assert tops[zone] == depth
    assert (np.diff([low, tops, high]) >= 0).all()
    assert ((low <= tops) & (tops <= high)).all()
