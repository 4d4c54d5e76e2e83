import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from elastic_rocks import layered_cubes, layered_field, segyio_cube, traces_of, with_curves, without_curve, write_pair

import lithozone as lz
from lithozone.demo.rock import FACIES
from lithozone.model import MissingData, facies_at
from lithozone.workflow import elastic_facies


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return lz.demo.write_field(lz.demo.tidal_field(wells=8, blind=1), tmp_path_factory.mktemp("demo"))


def test_the_demo_cubes_beat_the_majority_class_and_are_reported(demo, command):
    shown = command("volume", "classify", demo, "--well", "syn-05", "--well", "SYN-01")
    out = demo / "results" / "cubes"
    assert shown.status == 0 and "At the wells they give the described facies" in shown.out
    legend = pd.read_csv(out / "legend.csv")
    assert list(legend.columns) == ["code", "facies", "file"]
    assert {path.name for path in out.glob("*.sgy")} == {
        "facies.sgy",
        "confidence.sgy",
        "porosity.sgy",
        *legend["file"][1:],
    }
    codes, truth = (traces_of(folder / "facies.sgy").astype(int) for folder in (out, demo / "results" / "truth"))
    true, named = np.array(FACIES)[truth[codes > 0] - 1], legend["facies"].to_numpy()[codes[codes > 0]]
    assert np.mean(true == named) > pd.Series(true).value_counts(normalize=True).max() + 0.15
    assert pd.read_csv(out / "cube_agreement.csv")["ai_correlation"].median() > 0.7
    figures = {"cube-well-section", "cube-inline-crossline", "cube-slice", "elastic-pdfs", "elastic-confusion"}
    assert {path.stem for path in out.glob("figures/*.png")} == figures | {"rock-physics", "velocity-check"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--ai", "cubes/vpvs.sgy", "--vpvs", "cubes/ai.sgy"], "swapped"),
        (["--ai", "cubes/vpvs.sgy"], "given as both"),
        (["--ai", "tops.csv"], "not SEG-Y"),
        (["--ai", "missing.sgy"], "there is no SEG-Y file missing.sgy"),
        (["--set", "windw=1,2"], "no setting 'windw'"),
        (["--window", "1300"], "window cannot be '1300'"),
        (["--well", "nowhere"], "nowhere"),
        (["--out", "tops.csv"], "is a file"),
    ],
)
def test_bad_input_gives_a_plain_message_and_no_output(demo, command, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(demo)
    shown = command("volume", "classify", ".", "--out", tmp_path / "out", *words)
    assert (shown.status, cause in shown.err, (tmp_path / "out").exists()) == (1, True, False)


def test_an_ibm_cube_alone_is_classified_by_a_fresh_process_with_default_settings(demo, tmp_path):
    cube = lz.io.open_cube(demo / "cubes" / "ai.sgy")
    traces = cube.read(range(cube.traces))
    headers = {byte: traces.word(byte) for byte in (181, 185, 189, 193)} | {71: -100, 105: -cube.start}
    ibm = segyio_cube(tmp_path / "ibm.sgy", 1.1 * traces.values(), headers, format=1, interval=cube.interval)
    words = ["volume", "classify", demo, "--ai", ibm, "--vpvs", "none", "--out", tmp_path / "out"]
    line = [sys.executable, "-c", "from lithozone.cli.app import main; main()", *words]
    shown = subprocess.run(line, capture_output=True, text=True, check=False)
    assert shown.returncode == 0 and "from impedance alone" in shown.stdout
    assert float(re.search(r"a bias of (\S+)% in impedance", shown.stderr)[1]) == pytest.approx(10, abs=1.5)


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        (lambda field: replace(field, facies=field.facies[:0]), True),
        (lambda field: replace(field, facies=field.facies.assign(facies="shale")), True),
        (lambda field: without_curve(field, "DT"), True),
        (lambda field: replace(field, settings={"cubes": {"ai": "lost.sgy"}}), False),
        (lambda field: replace(field, settings={**field.settings, "elastic": {"ai_error": 5}}), False),
        (lambda field: replace(field, settings={**field.settings, "elastic": {"zones": ["Nowhere"]}}), False),
    ],
)
def test_run_can_tell_missing_data_from_bad_input(tmp_path, change, missing):
    ai, vpvs, _, start, interval = layered_cubes()
    field = change(replace(layered_field(), settings={"cubes": write_pair(tmp_path, ai, vpvs, start, interval)}))
    with pytest.raises(lz.InputError) as refusal:
        lz.workflow.run_cubes(field, None, None, tmp_path / "out")
    assert isinstance(refusal.value, MissingData) == missing


def test_a_field_that_names_no_cubes_says_so_and_run_skips_them(demo, command, tmp_path):
    bare = shutil.copytree(demo, tmp_path / "bare", ignore=shutil.ignore_patterns("*.toml", "results", "cubes"))
    assert "no ai cube is named" in command("volume", "classify", bare).err
    assert lz.workflow.run_cubes(lz.read_field(bare), None, None, tmp_path) == []


def test_one_well_with_impedance_alone_and_no_position_still_gets_cubes_and_a_page(tmp_path):
    def as_given(curves):
        return {"AI": 304_800 / curves["DT"] * curves["RHOB"], "VPVS": curves["DTS"] / curves["DT"]}

    field = with_curves(layered_field(1, checkshots=False), as_given)
    field = replace(field, wells={"W-1": replace(field.wells["W-1"], easting=None, northing=None, kb=None)})
    ai, vpvs, _, start, interval = layered_cubes()
    results = lz.workflow.classify_volume(field, tmp_path / "out", write_pair(tmp_path, ai, vpvs, start, interval))
    assert results.volume.counts.sum() == ai.size
    assert not (tmp_path / "out" / "porosity.sgy").exists()
    assert "no porosity cube" in results.report.read_text(encoding="utf-8").lower()


def predictions_of(field):
    return pd.concat(
        pd.DataFrame({"well": name, "md": well.md / 0.3048, "unit": "ft"}).assign(
            facies=facies_at(field.facies[field.facies["well"] == name], well.md)
        )
        for name, well in field.wells.items()
    )


def test_run_scores_predicted_wells_apart_and_its_control_never_sees_the_gamma_ray(tmp_path, monkeypatch):
    full, seen = layered_field(), []
    ai, vpvs, _, start, interval = layered_cubes()
    paths = write_pair(tmp_path, ai, vpvs, start, interval)
    field = replace(
        full.without_answers(["W-4"]),
        root=tmp_path,
        settings={"cubes": {key: path.name for key, path in paths.items()}},
    )
    monkeypatch.setattr(elastic_facies, "predict_facies", lambda bare, *_: seen.append(bare) or predictions_of(full))
    monkeypatch.setattr(elastic_facies, "GAMMA_WELLS", 1)
    sections = lz.workflow.run_cubes(field, None, predictions_of(full), tmp_path / "out")
    assert [section.title for section in sections][::3] == ["Facies cubes", "Synthetic gamma ray"]
    wells = pd.read_csv(tmp_path / "out/cubes/cube_agreement.csv", index_col="well")
    assert wells.loc["W-4", "predicted_agreement"] > 0.9 and wells["agreement"].isna().tolist() == [0, 0, 0, 1]
    scores = pd.read_csv(tmp_path / "out/cubes/synthetic_gamma_scores.csv")
    assert (set(scores["well"]), len(scores)) == ({"W-4"}, 5)
    assert seen[0].tops.empty and not any("GR" in well.curves for well in seen[0].wells.values())
