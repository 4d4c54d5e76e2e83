"""The window on dipping beds."""

from dataclasses import replace

import numpy as np
import pytest
from elastic_rocks import AI, LINES, PLACES, VPVS, layer_at, layered_field, traces_of

import lithozone as lz
from lithozone import elastic
from lithozone.elastic import lookup

LEVELS = 900 + np.arange(350)


def drop(places):
    """Metres by which the beds lie deeper than in the flat field."""
    return (np.array(places) - PLACES[0]) @ [0.4, -0.2]


@pytest.fixture
def classify(tmp_path, monkeypatch):
    """Classify depth cubes of the layered field, tilted, and return the depth in the flat field of each result."""
    monkeypatch.setattr(lookup, "CELLS", 64)
    flat = layered_field(6, checkshots=False)
    wells = {
        name: replace(well, easting=place[0], northing=place[1], kb=well.kb - drop(place))
        for (name, well), place in zip(flat.wells.items(), PLACES[[9, 14, 19, 28, 33, 38]], strict=True)
    }
    restored = LEVELS - drop(PLACES)[:, None]
    for name, values in (("ai", AI), ("vpvs", VPVS)):
        lz.io.write_cube(tmp_path / name, values[layer_at(restored)], LINES, PLACES, LEVELS[0], 1)

    def run(zones=(), tops=flat.tops, **settings):
        field = replace(flat, wells=wells, tops=tops)
        tie = elastic.tie_cubes(field, elastic.Inversion(ai=tmp_path / "ai", vpvs=tmp_path / "vpvs", **settings))
        model = elastic.ElasticClassifier(zones=zones, ai_error=0.05).fit(field)
        elastic.classify_cubes(tie, model, tmp_path / "out")
        inside = np.where(traces_of(tmp_path / "out" / "facies.sgy") > 0, restored, np.nan)
        return np.nanmin(inside, axis=1), np.nanmax(inside, axis=1)

    return run


@pytest.mark.parametrize(
    ("settings", "top", "base"),
    [({}, 1000, 1110), ({"zones": ["Reservoir"]}, 1010, 1060), ({"window": "Platform, Reservoir"}, 1010, 1060)],
)
def test_every_trace_is_classified_over_the_same_beds(classify, settings, top, base):
    tops, bases = classify(**settings)
    np.testing.assert_allclose(tops, top, atol=1.5)
    np.testing.assert_allclose(bases, base, atol=1.5)


def test_without_tops_the_window_is_flat(classify):
    tops, _ = classify(tops=layered_field().tops[:0])
    assert np.ptp(tops + drop(PLACES)) < 1e-6


def test_an_unknown_top_is_refused_with_the_choices(classify):
    with pytest.raises(lz.InputError, match="two of the tops of layers: Reservoir, Platform"):
        classify(window=("Reservoir", "Basement"))
