"""The tracks that the workbench draws for a well."""

from dataclasses import replace

import numpy as np
import pandas as pd
from layer_cake import layer_cake

import lithozone as lz
from lithozone.model import Well
from lithozone.plots.tracks import class_track
from lithozone.workbench.sections import Sections
from lithozone.workbench.well_tracks import facies_with_gaps, track_name, with_gaps


def test_a_gap_holds_no_curve_and_no_facies_and_a_coarser_run_is_no_gap():
    md = np.concatenate([np.arange(100, 120, 0.125), np.arange(130, 140, 0.125), np.arange(140, 160, 0.5)])
    well = Well("W", md, {"GR": np.full(len(md), 50.0), "RHOB": np.where(md == 110, 0, 2.3)})
    shown = with_gaps(well)
    assert shown.md[np.isnan(shown.curves["GR"])].tolist() == [120]
    assert shown.md[np.isnan(shown.curves["RHOB"])].tolist() == [110, 120]
    facies = facies_with_gaps(well, pd.DataFrame({"well": "W", "md": md, "unit": "m", "facies": "Sand"}))
    beds = class_track("Predicted", facies["md"], facies["facies"], {})
    assert (beds.top.tolist(), beds.base.tolist()) == ([100, 130], [120, 159.5])


def test_a_field_with_no_tops_gets_facies_and_a_well_without_their_curves_keeps_its_logs(tmp_path, monkeypatch):
    field = layer_cake(samples=140)
    bare = replace(field.wells["W-6"], curves={"SP": field.wells["W-6"].curves["GR"]})
    field = replace(field, wells=field.wells | {"W-6": bare}, tops=field.tops.iloc[:0], root=tmp_path)
    review = lz.workbench.Review(field, lz.TopPicker(steps=0))
    review.start()
    review.background.wait()
    assert "no tops" in review.background.problem
    sections = Sections(review)
    assert track_name(sections.tracks("W-5")[-1]) == "Predicted"
    assert track_name(sections.tracks("W-6")[0]) == "SP"

    panels, draw_panel = [], lz.plots.draw_panel
    monkeypatch.setattr(
        lz.plots, "draw_panel", lambda panel, *a, **k: panels.append(panel) or draw_panel(panel, *a, **k)
    )
    sections.draw(["W-5"], "md", (1000, 1100), ["RDEP", "Predicted"], tmp_path / "section.png")
    assert [track_name(track) for track in panels[0].columns[0].tracks] == ["GR", "RHOB"]
