"""What a saved picker remembers: its map, and its weights by name."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from layer_cake import layer_cake, true_tops

import lithozone as lz
from lithozone.spatial.projection import on_map
from lithozone.tops.chain import features, fusion
from lithozone.tops.chain.evidence.source import EvidenceSource

FIELD = replace(layer_cake(), crs="EPSG:32612")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tops.lzm"
    lz.TopPicker(steps=0).fit(FIELD).save(path)
    return path


def in_next_zone(crs):
    wells = on_map(FIELD.select(["W-5", "W-6"]), FIELD.crs, "EPSG:32611")
    return lz.Field({well.name: well for well in wells}, crs=crs)


def test_wells_on_another_map_are_picked_the_same_and_keep_their_own_positions(saved):
    picker, field = lz.load_model(saved), in_next_zone("EPSG:32611")
    with lz.monitor() as findings:
        here, there = picker.predict(FIELD), picker.predict(field)
    columns = ["md", "md_low", "md_high", "probability"]
    np.testing.assert_allclose(there[columns], here[columns], atol=0.002)
    assert there["easting"].iloc[0] == pytest.approx(field.wells["W-5"].easting, abs=0.01)
    assert not findings


def test_a_well_far_from_all_that_the_model_knows_is_a_finding(saved):
    with lz.monitor() as findings:
        picks = lz.load_model(saved).predict(in_next_zone(None))
    assert [(finding.kind, finding.well) for finding in findings] == [
        ("far from the training wells", name) for name in ("W-5", "W-6")
    ]
    assert picks["notes"].str.contains("far from").all()
    np.testing.assert_allclose(picks["md"], np.r_[true_tops(4), true_tops(5)], atol=1)


def test_a_model_opens_with_a_newer_source_of_evidence_at_zero(saved, monkeypatch):
    before = lz.load_model(saved).predict(FIELD)

    def noise(comparison):
        return {"noise": np.random.default_rng(0).normal(0, 9, comparison.zeros().shape)}

    monkeypatch.setattr(features, "SOURCES", (EvidenceSource({"noise": 1.0}, noise), *features.SOURCES))
    monkeypatch.setattr(features, "SCORES", ("noise", *features.SCORES))
    monkeypatch.setattr(fusion, "SCORES", ("noise", *fusion.SCORES))
    monkeypatch.setattr(fusion, "IS_STRUCTURE", np.append(False, fusion.IS_STRUCTURE))
    newer = lz.load_model(saved)
    assert newer.features(FIELD.wells["W-5"]).score("noise").any()
    pd.testing.assert_frame_equal(newer.predict(FIELD), before, atol=1e-3)
