"""What holds for every figure, and what must not be drawn where nothing was measured."""

import inspect
import pkgutil
from importlib import import_module

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import lithozone as lz
from lithozone import plots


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
