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
NETWORKS = [lz.FaciesClassifier(**QUICK, steps=25), lz.facies.NeuralNetwork(neurons=16, steps=150)]


@pytest.mark.parametrize("model", [lz.FaciesClassifier(**QUICK), *NETWORKS], ids=["trees", "sequence", "dense"])
def test_a_scored_well_never_learns_from_its_own_labels(model):
    field = as_core(TRUTH, {"W-1": 1.0, "W-2": 2.0})
    first = lz.facies.validate(field, model, folds=5, scored_folds=1)
    (well,) = first.by_well["well"]
    swapped = field.facies["facies"].mask(
        field.facies["well"] == well, field.facies["facies"].replace({"Sand": "Lime", "Lime": "Sand"})
    )
    second = lz.facies.validate(replace(field, facies=field.facies.assign(facies=swapped)), model, 5, scored_folds=1)
    both = first.samples.merge(second.samples, on="md")
    assert len(both) > 100
    assert both["p_Sand_x"].equals(both["p_Sand_y"])
    assert first.summary["accuracy"] > 0.9 > 0.6 > second.summary["accuracy"]
    assert first.zones == ("zones from the interpreter's tops" if model.uses_zones else "no zones")


@pytest.mark.parametrize("model", NETWORKS, ids=["sequence", "dense"])
def test_the_same_seed_gives_the_same_networks_and_another_seed_others(model):
    first, again, other = (model.clone(random_state=seed).fit(TRUTH).predict(TRUTH, ["W-5"]) for seed in (3, 3, 4))
    pd.testing.assert_frame_equal(first, again, check_exact=True)
    assert not first["p_Sand"].equals(other["p_Sand"])


def test_a_named_fold_takes_its_sidetracks_labels_out_of_training():
    field = with_beds(with_well(TRUTH, "W-2", parent="W-1"), ("W-2", 1020.0, 1020.9, "Coal"))
    assert "p_Coal" in lz.facies.validate(field, FOREST, [["W-3"]]).samples
    assert "p_Coal" not in lz.facies.validate(field, FOREST, [["W-1"]]).samples


def test_moved_core_is_scored_at_both_depths():
    field = as_core(TRUTH, dict.fromkeys(TRUTH.wells, 1.0))
    validation = lz.facies.validate(field, FOREST, [["W-1"]])
    predicted = FOREST.clone().fit(field.without_answers(["W-1"])).predict(field, ["W-1"])
    given = facies_at(field.facies.query("well == 'W-1'"), predicted["md"])
    expected = (predicted["facies"] == given)[pd.notna(given)].mean()
    assert validation.summary["accuracy_as_given"] == pytest.approx(expected, abs=0.01)
    assert expected < 0.7 < 0.9 < validation.summary["accuracy"]
    assert f"{validation.summary['accuracy_as_given']:.0%} at the depths as given" in validation.in_words()
    assert "accuracy_as_given" not in lz.facies.validate(TRUTH, FOREST, [["W-1"]]).summary


def blind_picks(*wells):
    tops = TRUTH.tops[TRUTH.tops["well"].isin(wells)]
    return tops[["well", "top"]].assign(md=(tops["md"] + 10) / 0.3048, unit="ft", status="picked")


@pytest.mark.parametrize(
    ("unlabelled_has_tops", "picks", "words", "lower_tops"),
    [
        (True, None, "zones from the interpreter's tops", [1030, 1030]),
        (False, None, "no zones", []),
        (False, blind_picks("W-1", "W-2", "W-3"), "zones from picked tops", [1040, 1040]),
        (False, blind_picks("W-1"), "zones from picked tops in 1 of 2 wells and no zones in the other 1", [1040]),
    ],
)
def test_held_out_wells_get_no_better_zones_than_the_predicted_ones(unlabelled_has_tops, picks, words, lower_tops):
    field = TRUTH.without_answers(["W-5"])
    field = replace(field, tops=TRUTH.tops) if unlabelled_has_tops else field.with_picks(blind_picks("W-5"))
    validation = lz.facies.validate(field, lz.FaciesClassifier(**QUICK), [["W-1", "W-2"]], blind_picks=picks)
    assert validation.zones == words
    lower = validation.samples.query("zone == 'Lower'").groupby("well")["md"].min()
    assert list(lower) == pytest.approx(lower_tops, abs=0.15)


def test_the_step_of_run_asks_for_blind_picks_only_where_zones_were_picked(tmp_path):
    field = TRUTH.without_answers(["W-5"])
    picked = field.with_picks(blind_picks("W-5"))
    step = lz.workflow.facies_step(picked, tmp_path / "a", QUICK, lambda: blind_picks(*TRUTH.wells))
    assert "Scored with zones from picked tops," in step.sections[0].summary
    step = lz.workflow.facies_step(replace(field, tops=TRUTH.tops), tmp_path / "b", QUICK, pytest.fail)
    assert step.validation.zones == "zones from the interpreter's tops"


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
    assert set(validation.roc) == {"Sand", "Shale", "Lime"}
    assert "Never recognised: Coal." in validation.in_words()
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
    slanted = with_well(
        TRUTH,
        "W-1",
        md=md,
        curves={"GR": np.ones(len(md))},
        trajectory=Trajectory.from_angles([0, 2000], [60, 60], [0, 0]),
    )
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


@pytest.mark.parametrize(("zoned", "first_beyond"), [(True, 1200), (False, 1145)])
def test_the_report_warns_of_predictions_far_from_any_label(zoned, first_beyond, tmp_path):
    truth = bedded_field(2, 400.0)
    field = as_core(truth, dict.fromkeys(truth.wells, 0.0))
    field = field if zoned else replace(field, tops=field.tops.iloc[:0])
    step = lz.workflow.facies_step(field, tmp_path, {"trees": 3, "members": 2})
    beyond = lz.facies.beyond_labels(field, step.predictions)
    assert step.predictions.loc[beyond, "md"].min() == pytest.approx(first_beyond, abs=4)
    assert f"{beyond.mean():.0%} of the classified samples lie in zones or at depths" in step.sections[0].summary
    all_labelled = step.predictions.assign(given_facies="Sand")
    assert not lz.facies.reach_in_words(all_labelled, lz.facies.beyond_labels(field, all_labelled))
