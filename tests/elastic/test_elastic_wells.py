from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from elastic_rocks import KB, layered_field, without_curve
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gaussian_kde

import lithozone as lz
from lithozone.elastic import (
    METHODS,
    CubeResponse,
    ElasticClassifier,
    elastic_logs,
    seismic_scale,
    synthetic_gamma,
    validate,
)
from lithozone.elastic.gamma_check import synchrony
from lithozone.elastic.pdfs import Pdf
from lithozone.model import Field, MissingData, Trajectory, Well, facies_table

FIELD = layered_field()
DRIFT = np.linspace(0, 1e-8, 1000)  # a curve of exactly one value is a dead tool


def one_well(curves, beds=(), **well):
    md = np.arange(len(next(iter(curves.values())))) * 0.1
    rows = [{"well": "W", "top": top, "base": base, "facies": name} for top, base, name in beds]
    return Field({"W": Well("W", md, curves, **well)}, facies=facies_table(rows))


@pytest.mark.parametrize(
    "curves",
    [
        {"DT": 101.6, "DTS": 203.2, "RHOB": 2.3},
        {"VP": 3000, "VS": 1500, "RHOB": 2.3},
        {"AI": 6900, "SI": 3450},
        {"AI": 6900, "VPVS": 2, "DT": 60, "DTS": 100, "RHOB": 2.6},
    ],
)
def test_impedance_and_ratio_are_derived_or_taken_as_given(curves):
    field = one_well({name: value + DRIFT[:200] for name, value in curves.items()})
    for logs in (elastic_logs(field.wells["W"]), seismic_scale(field, 5)):
        np.testing.assert_allclose(logs["ai"], 6900)
        np.testing.assert_allclose(logs["vpvs"], 2)


def test_thin_layers_give_the_backus_average_and_the_commonest_facies():
    hard = np.arange(600) % 10 < 3
    vp, vs, density = np.where(hard, 5000.0, 2500), np.where(hard, 2800.0, 1100), np.where(hard, 2.6, 2.2)
    beds = [bed for top in np.arange(60) - 0.05 for bed in ((top, top + 0.3, "hard"), (top + 0.3, top + 1, "soft"))]
    rows = seismic_scale(one_well({"VP": vp, "VS": vs, "RHOB": density}, beds), 10).query("10 < md < 50")
    p_modulus, shear = (1 / np.mean(1 / (density * speed**2)) for speed in (vp, vs))
    np.testing.assert_allclose(rows["ai"], np.sqrt(p_modulus * density.mean()))
    np.testing.assert_allclose(rows["vpvs"], np.sqrt(p_modulus / shear))
    assert set(rows["facies"]) == {"soft"}


def test_windows_are_vertical_and_gaps_stay_gaps():
    ai = np.where(np.abs(np.arange(1000) - 500) < 150, np.nan, 7000 + DRIFT)
    slanted = Trajectory.from_angles([0, 100], [60, 60], [0, 0])
    rows = seismic_scale(one_well({"AI": ai}, trajectory=slanted), 8)
    assert np.median(np.diff(rows["md"])) == pytest.approx(2, abs=0.11)
    assert not rows["md"].between(35.5, 64.5).any()


@given(st.integers(0, 1000), st.integers(5, 400), st.floats(-0.8, 0.8))
def test_the_gridded_density_is_scipys(seed, count, correlation):
    rng = np.random.default_rng(seed)
    spread = np.outer([900, 0.2], [900, 0.2]) * [[1, correlation], [correlation, 1]]
    points = rng.multivariate_normal([7000, 2], spread, count)
    exact = gaussian_kde(points.T)(points.T)
    np.testing.assert_allclose(Pdf.estimate(points).density(points), exact, atol=0.01 * exact.max())


def test_inversion_error_adds_to_the_spread_and_a_constant_facies_has_a_density():
    pdf = Pdf.estimate(np.tile([5000.0, 2.0], (30, 1)), error=(0.1, 0.05))
    peak, one_deviation = pdf.density(np.array([[5000, 2], [5500, 2]]))
    assert peak == pytest.approx(1 / (2 * np.pi * 500 * 0.05), rel=0.02)
    assert one_deviation / peak == pytest.approx(np.exp(-0.5), rel=0.02)


def test_facies_are_recovered_and_strangers_stay_unclassified():
    model = ElasticClassifier(resolution=4).fit(FIELD)
    named = model.classify([6000, 7000, 11000, 11000, np.nan, np.inf], [1.7, 2.1, 1.9, 3.0, 2, 2])
    assert list(named) == ["sand", "shale", "lime", None, None, None]
    np.testing.assert_allclose(model.priors_, [25 / 110, 30 / 110, 55 / 110], atol=0.01)
    assert model.porosity_.at([6000, 11000], ["sand", "lime"]) == pytest.approx([0.26, 0.04], abs=0.01)
    table = model.predict(replace(FIELD, facies_unit="ft"), ["W-2"])
    assert set(table.loc[(table["md"] * 0.3048 - KB).between(1024, 1046), "facies"]) == {"sand"}
    np.testing.assert_allclose(table.filter(like="p_").sum(axis=1), 1)


def test_priors_and_zones_steer_the_classes():
    wide = {"ai_error": 0.1, "vpvs_error": 0.2}
    for favoured in ("sand", "shale"):
        priors = {"sand": 1, "shale": 1, "lime": 0} | {favoured: 20}
        assert ElasticClassifier(priors=priors, **wide).fit(FIELD).classify([6500], [1.9])[0] == favoured
    assert ElasticClassifier(zones=("Reservoir",)).fit(FIELD).classes_ == ("sand", "shale")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"priors": "sand:1,shale:1"}, "leave out lime"),
        ({"priors": "snad:1"}, "prior for 'snad'"),
        ({"priors": "sand:0,shale:0,lime:0"}, "all 0"),
        ({"zones": "Resevoir"}, "its zones are Reservoir, Platform"),
        ({"ai_error": "5"}, "ai_error cannot be '5'"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(lz.InputError, match=cause):
        lz.configure(ElasticClassifier, settings).fit(FIELD)


@pytest.mark.parametrize("lost", ["DT", "RHOB"])
def test_a_missing_log_is_named_as_missing_data(lost):
    with pytest.raises(MissingData, match="with a density"):
        ElasticClassifier().fit(without_curve(FIELD, lost))


def test_without_shear_facies_come_from_impedance_alone():
    model = ElasticClassifier(resolution=2).fit(without_curve(FIELD, "DTS"))
    assert list(model.classify([6000, 7000, 11000, 20000])) == ["sand", "shale", "lime", None]
    ai = model.samples_.query("facies == 'shale'")["ai"].to_numpy()
    np.testing.assert_allclose(Pdf.estimate(ai[:, None]).density(ai[:, None]), gaussian_kde(ai)(ai), rtol=0.02)
    with pytest.raises(lz.InputError, match="give vpvs too"):
        ElasticClassifier().fit(FIELD).classify([6000])


def test_a_washout_reaches_neither_impedance_nor_porosity():
    well = FIELD.wells["W-1"]
    caved = np.abs(well.md - KB - 1005) < 3
    curves = {"CALI": np.where(caved, 15, 8.5) + DRIFT[: len(caved)], "RHOB": np.where(caved, 1.7, well.curves["RHOB"])}
    field = replace(FIELD, wells={"W-1": replace(well, curves={**well.curves, **curves})})
    logs = seismic_scale(field, 0)
    assert logs[["ai", "porosity"]].isna().eq(caved, axis=0).all(axis=None)
    assert ElasticClassifier(resolution=2).fit(field).samples_["ai"].min() > 5500  # the washout would give 4,700


def test_a_saved_classifier_opens_and_can_still_be_suited_to_other_cubes(tmp_path):
    field = replace(FIELD, settings={"cubes": {"ai": "a.sgy", "zones": ["Reservoir"]}, "elastic": {"ai-error": 0.03}})
    model = ElasticClassifier().fit(field)
    model.save(tmp_path / "model.lzm")
    loaded = METHODS.load(tmp_path / "model.lzm")
    assert (loaded.zones, loaded.ai_error) == (("Reservoir",), 0.03)
    pd.testing.assert_frame_equal(loaded.predict(FIELD), model.predict(FIELD))
    coarse = CubeResponse(15, (0.1,))
    assert loaded.for_cubes(coarse).response_ == CubeResponse(15, (0.03,))
    pd.testing.assert_frame_equal(loaded.for_cubes(coarse).samples_, model.for_cubes(coarse).samples_)


@pytest.mark.parametrize("thickness", [0.9, 4.9])
def test_a_constant_coal_thinner_than_the_window_is_still_recognised(thickness):
    top, base = 15 - thickness / 2, 15 + thickness / 2
    coal = np.abs(np.arange(600) - 150) < 5 * thickness
    sand = np.arange(600) >= 300
    curves = {"AI": np.select([coal, sand], [3400.0, 6000], 7000), "VPVS": np.select([coal, sand], [2.3, 1.7], 2.1)}
    beds = [(0, top, "shale"), (top, base, "coal"), (base, 30, "shale"), (30, 60, "sand")]
    with lz.monitor() as findings:
        model = ElasticClassifier().fit(one_well(curves, beds))
    assert list(model.classify([3400, 7000], [2.3, 2.1])) == ["coal", "shale"]
    assert [finding.kind for finding in findings] == ["facies below seismic resolution"]


def test_validation_cannot_learn_from_the_well_it_scores():
    assert validate(FIELD, ElasticClassifier(resolution=2).fit(FIELD)).accuracy > 0.95
    renamed = FIELD.facies["facies"].mask((FIELD.facies["well"] == "W-1") & (FIELD.facies["facies"] == "lime"), "chalk")
    field = replace(FIELD, facies=FIELD.facies.assign(facies=renamed))
    held_out = validate(field, ElasticClassifier(priors={"chalk": 99, "lime": 1, "sand": 1, "shale": 1}).fit(field))
    assert held_out.split == "held-out wells"
    assert held_out.confusion.loc["chalk", "chalk"] == 0 < held_out.confusion.loc["chalk", "lime"]
    lone = layered_field(1)
    assert validate(lone, ElasticClassifier(resolution=1).fit(lone)).split == "held-out blocks of depth"


def test_synchrony_finds_a_depth_shift_across_a_gap():
    md = np.delete(np.arange(0, 100, 0.25), slice(100, 140))
    scores = synchrony(md, np.sin(md / 3), np.sin((md - 1.5) / 3))
    assert scores["lag"] == 1.5
    assert scores["correlation"] == pytest.approx(np.cos(0.5), abs=0.02)


def test_a_held_out_wells_gamma_ray_does_not_shape_its_synthetic_one():
    check = synthetic_gamma(FIELD, None, ["W-1"], steps=150)
    r2 = check.summary.set_index("trial")["r2"]
    assert min(r2["same_well"], r2["held_out"]) > 0.95 > r2["held_out_depth"]
    well = FIELD.wells["W-1"]
    flipped = replace(well, curves={**well.curves, "GR": 150 - well.curves["GR"]})
    other = synthetic_gamma(replace(FIELD, wells={**FIELD.wells, "W-1": flipped}), None, ["W-1"], steps=150)
    pd.testing.assert_series_equal(other.samples["held_out"], check.samples["held_out"])
    assert other.samples["same_well"].corr(check.samples["same_well"]) < -0.9
