"""The facies and logs commands, from files to files."""

import lasio
import pandas as pd
import pytest
from facies_fields import accuracy, as_core, bedded_field, with_well, write_field

import lithozone as lz

TRUTH = bedded_field()
FOREST = ("--method", "random-forest", "--set", "trees=5")


@pytest.fixture
def folder(tmp_path):
    field = as_core(TRUTH, {"W-1": 2.0}).without_answers(["W-5"])
    curves = {name: log for name, log in TRUTH.wells["W-4"].curves.items() if name != "DT"}
    return write_field(with_well(field, "W-4", curves=curves), tmp_path / "field")


def test_train_then_predict_equals_predicting_at_once(command, folder, tmp_path):
    quick = ("--set", "trees=10", "--set", "members=2")
    trained = command("facies", "train", folder, *quick)
    assert trained.status == 0
    assert "moved 2 m down" in trained.err
    model, ratios = folder / "results" / "facies.lzm", tmp_path / "net.csv"
    assert (
        command("facies", "predict", folder, "--model", model, "--well", "w5", "--out", tmp_path / "a.csv").status == 0
    )
    assert command("facies", "predict", folder, *quick, "--net-to-gross", ratios).status == 0
    one, every = pd.read_csv(tmp_path / "a.csv"), pd.read_csv(folder / "results" / "facies.csv")
    assert one["p_Sand"].tolist() == every.query("well == 'W-5'")["p_Sand"].tolist()
    assert accuracy(one, TRUTH, "W-5") > 0.9
    assert len(pd.read_csv(ratios)) == 4 * 2 + 1  # two zones a well, and the whole of the one without tops


def test_las_export_codes_facies_alike_and_is_never_read_back_as_labels(command, folder):
    assert (
        command("facies", "predict", folder, *FOREST, "--format", "las", "--out", folder / "logs" / "ours").status == 0
    )
    for name in ("W-1", "W-5"):
        las = lasio.read(folder / "logs" / "ours" / f"{name}.las")
        assert [las.params[f"FACIES_{code}"].value for code in (1, 2, 3)] == ["Lime", "Sand", "Shale"]
    (folder / "facies.csv").unlink()
    assert lz.read_field(folder).facies.empty


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("predict", "--method", "knn"), "choose from ensemble, svm"),
        (("predict", "--set", "balance=3"), "setting balance cannot be"),
        (("predict", "--out", "{}/facies.csv"), "never overwritten"),
        (("predict", "--penalty", "{}/../penalty.csv"), "no row for Lime"),
        (("validate", "--split", "halves"), "no split 'halves'"),
        (("compare", "--set", "colour=red"), "has the setting colour"),
    ],
)
def test_bad_input_is_refused_plainly(command, folder, words, message):
    (folder.parent / "penalty.csv").write_text("true,Sand,Shale\nSand,0,1\nShale,1,0\n")
    result = command("facies", words[0], folder, *(word.format(folder) for word in words[1:]))
    assert result.status == 1
    assert message in result.err


def test_validate_draws_cored_and_uncored_wells(command, folder):
    assert command("facies", "validate", folder, *FOREST, "--well", "W-1", "--well", "W-5").status == 0
    out = folder / "results" / "facies-validation"
    drawn = {path.stem for path in (out / "figures").glob("*.png")}
    assert drawn == {"facies-confusion", "facies-roc", "facies-blind-W-1", "facies-W-5"}
    assert pd.read_csv(out / "summary.csv")["accuracy"][0] > 0.9
    assert "from the scored well&#39;s own labels" in (out / "report.html").read_text()


def test_compare_writes_its_tables(command, folder):
    assert command("facies", "compare", folder, *FOREST, "--folds", "2").status == 0
    out = folder / "results" / "facies-comparison"
    assert pd.read_csv(out / "methods.csv")["method"].tolist() == ["random-forest"]
    assert pd.read_csv(out / "test-by-facies.csv")["f1"].min() > 0.8


@pytest.mark.parametrize("labelled", [True, False])
def test_explore_gives_electrofacies_with_or_without_labels(command, folder, labelled):
    if not labelled:
        (folder / "facies.csv").unlink()
    curves = [word for curve in ("GR", "RHOB", "NPHI")[: 3 if labelled else 1] for word in ("--curve", curve)]
    assert command("facies", "explore", folder, *curves, "--set", "clusters=2", "--set", "most_clusters=3").status == 0
    out = folder / "results" / "facies-explore"
    assert set(pd.read_csv(out / "electrofacies.csv")["electrofacies"]) == {"E1", "E2"}
    assert (out / "cluster-by-facies.csv").exists() == (out / "figures" / "radviz.png").exists() == labelled


def test_filled_curves_never_pass_for_measured_ones(command, folder):
    result = command("logs", "fill", folder, "--set", "trees=20", "--out", folder / "logs" / "W-4 filled.las")
    assert result.status == 0
    assert lasio.read(folder / "logs" / "W-4 filled.las")["DT_IS_FILLED"].all()
    (folder / "logs" / "W-4 filled-errors.csv").unlink()
    assert set(lz.read_field(folder).wells["W-4"].curves) == {"GR", "RHOB", "NPHI"}


def test_the_step_of_run_writes_predictions_and_net_to_gross(tmp_path):
    step = lz.workflow.facies_step(TRUTH.without_answers(["W-5"]), tmp_path, {"trees": 5, "members": 2})
    assert all(path.is_file() for path in step.files)
    assert step.validation.summary["wells"] == 4
    beds = TRUTH.facies.query("well == 'W-5' and facies == 'Sand'")[["top", "base"]].clip(1000, 1060)
    net = pd.read_csv(tmp_path / "net-to-gross.csv").query("well == 'W-5'")["net"].sum()
    assert net == pytest.approx((beds["base"] - beds["top"]).sum(), rel=0.1)
    curve = (
        lz.facies.with_facies_curve(TRUTH, step.predictions, ["Sand", "Shale", "Lime"]).wells["W-5"].discrete["FACIES"]
    )
    assert [curve.names[code] for code in curve.codes] == list(step.predictions.query("well == 'W-5'")["facies"])
