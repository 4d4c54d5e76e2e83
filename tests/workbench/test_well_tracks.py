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


def test_a_well_without_the_facies_curves_keeps_its_logs(tmp_path):
    field = layer_cake()
    bare = replace(field.wells["W-6"], curves={"SP": field.wells["W-6"].curves["GR"]})
    review = lz.workbench.Review(replace(field, wells=field.wells | {"W-6": bare}, root=tmp_path), lz.TopPicker())
    review.classifier = review.trainer.classifier()
    assert track_name(Sections(review).tracks("W-5")[-1]) == "Predicted"
    assert track_name(Sections(review).tracks("W-6")[0]) == "SP"


def test_a_gap_holds_no_curve_and_no_facies_and_a_coarser_run_is_no_gap():
    md = np.concatenate([np.arange(100, 120, 0.125), np.arange(130, 140, 0.125), np.arange(140, 160, 0.5)])
    well = Well("W", md, {"GR": np.full(len(md), 50.0), "RHOB": np.where(md == 110, 0, 2.3)})
    shown = with_gaps(well)
    assert shown.md[np.isnan(shown.curves["GR"])].tolist() == [120]
    assert shown.md[np.isnan(shown.curves["RHOB"])].tolist() == [110, 120]
    facies = facies_with_gaps(well, pd.DataFrame({"well": "W", "md": md, "unit": "m", "facies": "Sand"}))
    beds = class_track("Predicted", facies["md"], facies["facies"], {})
    assert (beds.top.tolist(), beds.base.tolist()) == ([100, 130], [120, 159.5])
