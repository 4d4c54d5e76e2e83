"""The panel description, its drawing, and the choice of colours and wells."""

from dataclasses import replace

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from layer_cake import HOSTILE, TOPS, layer_cake, true_tops
from PIL import Image

import lithozone as lz
from lithozone import plots
from lithozone.model import Trajectory, Well


def without(field, well, top):
    return replace(field, tops=field.tops[(field.tops["well"] != well) | (field.tops["top"] != top)])


def with_well(field, name, **changes):
    return replace(field, wells={**field.wells, name: replace(field.wells[name], **changes)})


def test_tracks_are_the_conventional_ones():
    gamma, resistivity, porosity = plots.log_tracks(layer_cake().wells["W-1"])
    assert (gamma.shading, porosity.shading) == ("ramp", "crossover")
    assert resistivity.curves[0].scale.across([0.2, 20, 2000, -1]) == pytest.approx([0, 0.5, 1, 0])
    density, neutron = (curve.scale for curve in porosity.curves)
    assert density.across(2.7) == pytest.approx(neutron.across(0.0))  # limestone with no porosity overlays


def test_scales_widen_for_a_field_that_would_run_off_them():
    well = layer_cake().wells["W-1"]
    scales = plots.scales_for(
        [replace(well, curves={"GR": well.curves["GR"] * 1.7, "NPHI": well.curves["NPHI"] + 0.2})]
    )
    assert (scales["GR"].right, scales["NPHI"].left, scales["RHOB"].left) == (250, 0.6, 1.65)


def test_classes_become_beds_and_gaps_stay_gaps():
    track = plots.class_track("Facies", [0, 1, 2, 3, 4, 5], ["a", "a", None, "b", "a", "a"], {})
    assert list(zip(track.top, track.base, track.names, strict=True)) == [(0, 2, "a"), (3, 4, "b"), (4, 5, "a")]


def test_picks_in_feet_are_drawn_at_their_depth_and_a_missing_zone_pinches_out():
    feet = true_tops(5) / 0.3048
    picks = pd.DataFrame({"well": "W-6", "top": TOPS, "md": feet, "md_low": feet - 1, "md_high": feet + 1})
    (column,) = plots.build_panel(
        layer_cake(unit="ft"), ["W-6"], picks.drop(2).assign(unit="ft", status="picked")
    ).columns
    assert [mark.md for mark in column.marks] == pytest.approx(np.delete(true_tops(5), 2))
    zones = {zone.name: (zone.top, zone.base) for zone in column.zones}
    assert zones["Upper Sand"] == pytest.approx(true_tops(5)[[1, 3]])
    assert zones["Barrier"] == pytest.approx(true_tops(5)[[3, 3]])


def test_wells_hang_by_vertical_depth():
    field = with_well(layer_cake(), "W-2", trajectory=Trajectory.from_angles([0, 2000], [60, 60], [0, 0]))
    columns = plots.build_panel(field, ["W-1", "W-2"]).columns
    assert [path.at(1100) for path in plots.hang(columns, "tvdss")] == pytest.approx([1100 - 30, 550 - 31])
    flat = plots.hang(columns, "Barrier")
    assert [path.at(true_tops(number)[2] + 10) for number, path in enumerate(flat)] == pytest.approx([10, 5])


def test_a_well_without_the_datum_is_lined_up_by_its_other_tops_and_says_so():
    field = with_well(without(layer_cake(), "W-2", "Cap"), "W-2", kb=None)
    columns = plots.build_panel(field, ["W-1", "W-2"]).columns
    for datum, note in (("Cap", "no Cap"), ("tvdss", "no datum")):
        first, second = plots.hang(columns, datum)
        assert (first.note, second.note) == ("", note)
        assert np.median(first.at(true_tops(0)[1:]) - second.at(true_tops(1)[1:])) == pytest.approx(0, abs=1e-6)


def test_a_climbing_hole_does_not_fold_over():
    field = with_well(layer_cake(), "W-1", trajectory=Trajectory.from_angles([0, 1000, 1140], [0, 70, 110], [0, 0, 0]))
    (path,) = plots.hang(plots.build_panel(field, ["W-1"]).columns, "tvdss")
    assert (np.diff(path.level) > 0).all()


def test_a_drawn_panel_shows_its_beds_whatever_the_names_and_leaves_matplotlib_alone(tmp_path):
    field = layer_cake((HOSTILE, "W-2", "W-3"), blind=1)
    field = replace(field, wells={**field.wells, "Dry": Well("Dry")}, settings={"colours": {"sand": "magenta"}})
    md = field.wells["W-3"].md
    extra = {
        HOSTILE: plots.facies_tracks(field, HOSTILE, None, plots.facies_colours(field)),
        "W-3": [
            plots.share_track("p", md, {"_a": md * 0 + 1}, {"_a": "#00ffff"}),
            plots.curve_track(md, {"$": md * np.nan}),
        ],
    }
    before = dict(mpl.rcParams)
    figure = plots.draw_panel(plots.build_panel(field, field.wells, extra=extra), "tvdss", height=3)
    plots.save_figure(figure, tmp_path / "panel.png")
    with Image.open(tmp_path / "panel.png") as image:
        pixels = {colour: count for count, colour in image.convert("RGB").getcolors(1 << 20)}
    assert min(pixels[255, 0, 255], pixels[0, 255, 255]) > 500
    assert dict(mpl.rcParams) == before
    with pytest.raises(lz.InputError, match="choose md, tvdss or one of Cap"):
        plots.draw_panel(plots.build_panel(field, ["W-2"]), "Lid")


def test_like_facies_get_distinct_colours_and_a_bad_colour_is_a_finding():
    field = replace(layer_cake(), settings={"colours": {"Shale": "shaly"}})
    with lz.monitor() as findings:
        colours = plots.facies_colours(field, ["Fine sand", "Shaly sand", "Coal", "Type 7"])
    assert len(set(colours.values())) == 6
    assert colours["Sand"] == plots.facies_colours(layer_cake())["Sand"]
    assert [finding.kind for finding in findings] == ["unknown colour"]


def test_a_typical_section_joins_blind_wells_to_interpreted_ones_and_needs_no_positions():
    field = layer_cake()
    assert len(set(plots.typical_section(field)) & {"W-5", "W-6"}) == 2
    unplaced = replace(field, wells={name: replace(well, easting=None) for name, well in field.wells.items()})
    assert len(plots.typical_section(unplaced)) == 4
    with pytest.raises(lz.InputError, match="no well has a position"):
        plots.draw_well_map(unplaced)


def test_picks_that_only_serve_as_zones_are_not_drawn_as_accepted():
    field = layer_cake()
    picks = pd.DataFrame({"well": ["W-6"], "top": "Cap", "md": 1040.0, "unit": "m", "status": "picked"})
    panel = lz.plots.build_panel(field.with_picks(picks), ["W-6"])
    assert [mark.kind for mark in panel.columns[0].marks] == ["picked"]
    assert lz.plots.draw_panel(panel).axes


def test_a_well_draws_itself_between_two_depths_in_its_fields_unit():
    well = layer_cake(unit="ft").wells["W-1"]
    axes, head = well.plot(top=3350, base=3500, curves=["gr"]).axes
    assert "MD\nft" in [text.get_text() for text in head.texts]
    assert "3400" in [text.get_text() for text in axes.texts]
    assert not len(axes.get_yticks())  # depth is labelled once
    assert sorted(axes.get_ylim()) == pytest.approx([3350 * 0.3048, 3500 * 0.3048])
    with pytest.raises(lz.InputError, match="no log from 100 to 200 ft"):
        well.plot(100, 200)
    with pytest.raises(lz.InputError, match="no curve XYZ"):
        well.plot(curves=["XYZ"])


def test_a_distant_well_with_no_log_does_not_stretch_the_map():
    field = layer_cake()
    bare = {name: lz.Well(name, easting=east, northing=6_101_000.0) for name, east in (("In", 503e3), ("Out", 560e3))}
    field = lz.Field({**field.wells, **bare})
    assert set(lz.plots.well_paths(field)) == set(field.wells) - {"Out"}
    assert lz.plots.draw_well_map(field).axes[0].get_xlim()[1] < 520e3
