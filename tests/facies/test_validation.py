"""Held-out scores, exploration and net-to-gross."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from facies_fields import QUICK, as_core, bedded_field, with_beds, with_well
from scipy.stats import f_oneway

import lithozone as lz
from lithozone.facies.folds import make_folds
from lithozone.facies.labels import sample_shares
from lithozone.facies.published.ranking import rank_curves
from lithozone.model import Trajectory, facies_at

TRUTH = bedded_field()
FOREST = lz.facies.RandomForest(trees=5)


def test_a_scored_well_never_learns_from_its_own_labels():
    field = as_core(TRUTH, {"W-1": 1.0, "W-2": 2.0})
    first = lz.facies.validate(field, lz.FaciesClassifier(**QUICK), folds=5, scored_folds=1)
    (well,) = first.by_well["well"]
    swapped = field.facies["facies"].mask(
        field.facies["well"] == well, field.facies["facies"].replace({"Sand": "Lime", "Lime": "Sand"})
    )
    second = lz.facies.validate(
        replace(field, facies=field.facies.assign(facies=swapped)), lz.FaciesClassifier(**QUICK), 5, scored_folds=1
    )
    both = first.samples.merge(second.samples, on="md")
    assert len(both) > 100
    assert both["p_Sand_x"].equals(both["p_Sand_y"])
    assert first.summary["accuracy"] > 0.9 > 0.6 > second.summary["accuracy"]
    assert first.zones == "zones from the interpreter's tops"


def test_picked_zones_are_named_as_such():
    field = replace(TRUTH, tops=TRUTH.tops.assign(origin="predicted", status="picked"))
    assert "picked tops" in lz.facies.validate(field, lz.FaciesClassifier(**QUICK), scored_folds=1).zones


@pytest.mark.parametrize(("split", "gap"), [("wells", np.inf), ("blocks", 1.0), ("random", 0.1)])
def test_folds_cover_every_sample_once_and_keep_their_distance(split, gap):
    labelled = {name: well.md for name, well in TRUTH.wells.items()}
    folds = make_folds(TRUTH, labelled, split, 4, 0)
    for name, md in labelled.items():
        assert (sum(fold.holds(name, md).astype(int) for fold in folds) == 1).all()
        for fold in folds:
            beds = fold.training(TRUTH).facies.query("well == @name")
            learned = md[sample_shares(beds, md, 0.15, ["Sand", "Shale", "Lime"]).any(axis=1)]
            assert np.abs(learned[:, None] - md[fold.holds(name, md)]).min(initial=np.inf) >= gap


def test_few_wells_are_split_by_depth_and_sidetracks_count_as_one():
    field = with_well(with_well(TRUTH, "W-2", parent="W-1"), "W-3", parent="W-1")
    validation = lz.facies.validate(field, FOREST)
    assert validation.split.startswith("depth blocks")
    assert validation.summary["samples"] == validation.confusion.sum().sum() == 2000
    assert validation.summary["accuracy"] > 0.93
    assert (validation.report["auc"] > 0.98).all()


def test_a_facies_seen_in_one_well_is_scored_as_missed_and_named():
    with lz.monitor() as findings:
        validation = lz.facies.validate(with_beds(TRUTH, ("W-1", 1020.0, 1020.9, "Coal")), FOREST)
    assert validation.report.set_index("facies").loc["Coal", ["recall", "support"]].tolist() == [0, 6]
    assert any(finding.kind == "facies never found" and "Coal" in finding.message for finding in findings)


@pytest.mark.parametrize("split", ["wells", "blocks", "random"])
def test_comparison_shares_its_folds_and_tests_the_best_on_what_was_set_aside(split):
    poor = lz.facies.OneClassSVM(curves=["GR"])
    comparison = lz.facies.compare(TRUTH, [poor, FOREST], folds=2, split=split)
    assert list(comparison.table["method"]) == ["random-forest", "one-class-svm"]
    assert comparison.test.method == "random-forest"
    ours, theirs = (validation.samples[["well", "md"]] for validation in comparison.validations.values())
    assert ours.equals(theirs)
    assert ours.merge(comparison.test.samples).empty
    assert len(comparison.test.samples) / 2000 == pytest.approx(0.3, abs=0.101)


def test_ranking_agrees_with_the_textbook_statistics():
    well = TRUTH.wells["W-1"]
    names = facies_at(TRUTH.facies.query("well == 'W-1'"), well.md)
    shares = pd.get_dummies(names).to_numpy(float)
    ranking = rank_curves({"noise": np.sin(well.md * 1e3), "GR": well.curves["GR"]}, shares).set_index("curve")
    assert list(ranking.index) == ["GR", "noise"]
    assert ranking["influence"].sum() == pytest.approx(100)
    assert ranking.loc["GR", "f_statistic"] == pytest.approx(
        f_oneway(*(well.curves["GR"][own > 0] for own in shares.T))[0]
    )
    each = [abs(np.corrcoef(well.curves["GR"], own)[0, 1]) for own in shares.T]
    assert ranking.loc["GR", "pearson"] == pytest.approx(each @ shares.mean(axis=0))


def test_clusters_recover_the_facies_whatever_curves_a_well_has():
    field = with_well(TRUTH, "W-5", curves={name: TRUTH.wells["W-5"].curves[name] for name in ("GR", "DT")})
    found = lz.facies.Explorer(most_clusters=7).explore(field)
    assert found.suggested in (3, 4)  # the blur at bed boundaries may make a cluster of its own
    assert found.cluster_by_facies.max(axis=1).sum() > 0.88 * 2000
    assert found.logs["electrofacies"].notna().all()
    assert found.class_counts["samples"].sum() == 2000
    assert "sandstone matrix 2.65" in " ".join(found.derived["method"])


def test_net_to_gross_is_vertical_and_by_zone():
    md = np.arange(1000.25, 1020, 0.5)
    slanted = with_well(TRUTH, "W-1", md=md, trajectory=Trajectory.from_angles([0, 2000], [60, 60], [0, 0]))
    sand = md < 1004
    predictions = pd.DataFrame({"well": "W-1", "md": md, "unit": "m", "facies": np.where(sand, "Sand", "Shaly sand")})
    predictions = predictions.assign(
        p_Sand=0.1 + 0.9 * sand, **{"p_Shaly sand": 0.9 * ~sand}, zone=np.where(md < 1010, "A", "B")
    )
    table = lz.facies.net_to_gross(slanted, predictions)
    assert np.allclose(
        table[["gross", "net", "net_to_gross", "expected_net_to_gross"]], [[5, 2, 0.4, 0.46], [5, 0, 0, 0.1]]
    )
    assert lz.facies.net_to_gross(slanted, predictions, ["sand", "shaly sand"])["net_to_gross"].tolist() == [1, 1]
    with pytest.raises(lz.InputError, match="net names Grit"):
        lz.facies.net_to_gross(slanted, predictions, ["Grit"])
