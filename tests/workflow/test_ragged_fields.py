"""However ragged a field is, checking it, running it and editing it end in a report or a plain refusal."""

import os
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from ragged_fields import FAULTS, Ragged, write_ragged
from starlette.testclient import TestClient

import lithozone as lz
from lithozone.model import METRES
from lithozone.workbench.app import make_app

EXAMPLES = int(os.environ.get("LITHOZONE_RAGGED_FIELDS", 6))
QUICK = ("--set", "steps=0", "--set", "facies.steps=0", "--set", "facies.trees=5", "--folds", 2)


@st.composite
def plans(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    wells = int(random.integers(1, 8))
    faults = frozenset(fault for fault in FAULTS if random.random() < 0.45)
    return Ragged(wells, int(random.integers(1, wells + 1)), faults, int(random.integers(10_000)))


@settings(
    max_examples=EXAMPLES,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@example(Ragged(1, 1, frozenset(), 0))
@example(Ragged(3, 3, frozenset({"feet"}), 0))
@example(Ragged(6, 4, frozenset(FAULTS), 1))
@given(plans())
def test_a_ragged_field_ends_in_a_report_or_a_plain_refusal(command, tmp_path_factory, plan):
    folder = tmp_path_factory.mktemp("ragged")
    own = write_ragged(plan, folder)
    inputs = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        assert command("check", folder).status == 0
        ran = command("run", folder, *QUICK)
        assert ran.status == 0 or "nothing to run" in ran.err, ran.err
        assert (folder / "results" / "report.html").exists() == (ran.status == 0)
        if (folder / "results" / "picks.csv").exists():
            picks = pd.read_csv(folder / "results" / "picks.csv")
            check_picks(picks, own)
            edit_one(folder, picks)
    assert all(path.read_bytes() == content for path, content in inputs.items())


def check_picks(picks, own):
    given = picks[picks["status"] == "given"]
    assert set(given[["well", "top", "md"]].itertuples(False)) == set(
        own.dropna()[["well", "top", "md"]].itertuples(False)
    )
    ours = picks[picks["status"] == "picked"]
    assert ours["md"].between(ours["md_low"], ours["md_high"]).all()
    assert (ours.groupby("well")["md"].diff().fillna(0) >= 0).all()
    assert picks.loc[~picks["status"].isin(["given", "picked"]), "md"].isna().all()


def edit_one(folder, picks):
    """Accept one of our picks in the workbench or, failing that, call one of the user's absent."""
    review = lz.workbench.Review(lz.read_field(folder), lz.load_model(folder / "results" / "tops-model.lzm"))
    client = TestClient(make_app(review), base_url="http://127.0.0.1:8750")
    row = picks.query("type == 'horizon'").dropna(subset="md").sort_values("status").iloc[-1]
    md = row["md"] * METRES[row["unit"]]
    edit = {"well": row["well"], "top": row["top"]}
    edit |= {"action": "accept", "md": md} if row["status"] == "picked" else {"action": "absent"}
    change = {"well": row["well"], "top": row["top"], "before": None, "after": edit}
    assert "error" not in client.post("/api/change", json={"changes": [change]}).json()
    assert client.post("/api/export", json={"format": "petrel"}).text.startswith("# Petrel")
    known = lz.tops.known_tops(lz.read_field(folder))[row["well"]][row["top"]]
    assert known == (pytest.approx(md, abs=1e-3) if row["status"] == "picked" else None)
