"""The tracks that the workbench draws for a well."""

from dataclasses import replace

from layer_cake import layer_cake

import lithozone as lz
from lithozone.plots import track_name
from lithozone.workbench.sections import Sections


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
