"""What holds for every figure, and what must not be drawn where nothing was measured."""

import inspect
import pkgutil
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from layer_cake import layer_cake
from matplotlib.figure import Figure

import lithozone as lz
from lithozone import plots
from lithozone.model import Trajectory, tops_table


def test_every_figure_is_a_public_draw_function_that_returns_a_figure():
    modules = [import_module(f"lithozone.plots.{module.name}") for module in pkgutil.iter_modules(plots.__path__)]
    public = {
        name: function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_") and name != "new_figure"
    }
    figures = {name for name, function in public.items() if function.__annotations__["return"] is Figure}
    assert figures == {name for name in public if name.startswith("draw_")}
    assert figures == {name for name in plots.__all__ if name.startswith("draw_")}
    assert all(public[name].__doc__ for name in figures)


def test_a_gap_holds_no_curve_and_no_facies_and_a_coarser_run_is_no_gap():
    md = np.concatenate([np.arange(100, 120, 0.125), np.arange(130, 140, 0.125), np.arange(140, 160, 0.5)])
    well = lz.Well("W", md, {"GR": np.full(len(md), 50.0), "RHOB": np.where(md == 110, 0, 2.3)})
    gamma, density = plots.log_tracks(well)
    assert gamma.md[np.isnan(gamma.curves[0].values)].tolist() == [120]
    assert density.md[np.isnan(density.curves[0].values)].tolist() == [110, 120]

    field = lz.Field({"W": well})
    predicted = pd.DataFrame({"well": "W", "md": md, "unit": "m", "facies": "Sand", "given_facies": None})
    (beds,) = plots.facies_tracks(field, "W", predicted, {})
    assert (beds.top.tolist(), beds.base.tolist()) == ([100, 130], [120, 159.5])
    drawn = plots.draw_facies_well(field, "W", predicted, {"Sand": "#ffff00"}).axes[0].collections
    (boxes,) = [shapes for shapes in drawn if shapes.get_facecolor().tolist() == [[1, 1, 0, 1]] * 2]
    assert [box.get_extents().intervaly.tolist() for box in boxes.get_paths()] == [[100, 120], [130, 159.5]]


def with_tops(field, wells):
    rows = [{"well": well, "top": top, "md": md} for well, tops in wells.items() for top, md in tops.items()]
    return replace(field, tops=tops_table(rows))


def test_wells_from_one_platform_are_as_far_apart_as_at_the_tops_shown():
    field = with_tops(layer_cake(), {name: {"Seabed": 100, "Sand": 1100} for name in ("W-1", "W-2")})
    slanted = Trajectory.from_angles([0, 2000], [30, 30], [90, 90])
    twin = replace(field.wells["W-1"], name="W-2", trajectory=slanted)
    columns = plots.build_panel(replace(field, wells=field.wells | {"W-2": twin}), ["W-1", "W-2"]).columns
    assert plots.distances(columns) == ["550 m"]
    assert plots.distances(columns, ["Seabed"]) == ["50 m"]


def test_sections_and_maps_pass_over_the_overburden():
    tops = {"Seabed": 100, "Mud": 300, "Cap": 1030, "Sand": 1050, "Barrier": 1070, "Floor": 1100}
    field = with_tops(layer_cake(), {"W-1": tops, "W-2": tops, "W-3": {"Seabed": 100}})
    assert plots.main_tops(field) == ["Cap", "Sand", "Barrier", "Floor"]
    assert plots.usual_datum(field, ["W-1", "W-2", "W-3"]) == "Cap"
    assert plots.usual_datum(field, ["W-3"]) == "Seabed"
    assert plots.main_tops(layer_cake()) == list(layer_cake().stratigraphy.order)


def test_no_depth_is_labelled_above_the_datum_or_past_the_end_of_a_well():
    panel = plots.build_panel(layer_cake(), ["W-6"])
    labels = [text.get_text() for text in plots.draw_panel(panel, window=(-300, 2000)).axes[0].texts]
    assert labels[0] == "0" and 900 <= float(labels[-1]) <= 1150


def test_a_zone_does_not_thin_towards_a_well_that_ends_in_it():
    field = with_tops(layer_cake(), {"W-1": {"Sand": 1020, "Floor": 1120}, "W-2": {"Sand": 1130}})
    drawn = plots.draw_panel(plots.build_panel(field, ["W-1", "W-2"])).axes[0].collections
    (near_top, far_top, far_base, near_base) = drawn[-2].get_paths()[0].vertices[:4, 1]
    assert near_base - near_top == pytest.approx(far_base - far_top) == field.wells["W-2"].md[-1] - 1130


def test_names_on_a_map_never_cover_each_other():
    places = np.random.default_rng(0).uniform(0, 9000, (40, 2))
    wells = [
        lz.Well(f"AA/{n:02}-24-085-12W4/0", easting=east, northing=north) for n, (east, north) in enumerate(places)
    ]
    figure = plots.draw_well_map(lz.Field({well.name: well for well in wells}))
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) > 20
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
