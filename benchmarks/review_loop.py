"""How fast the picks improve as a simulated reviewer follows the queue and retrains, from one interpreted well."""

import numpy as np
import pandas as pd

import lithozone as lz
from lithozone.tops.validation import scored_picks

from .harness import Bench
from .tops_scores import public_folds

ROUNDS, DECISIONS = 5, 20  # retrainings, and decisions before each
HIT = 1.0 + 1e-6  # metres


def run(bench: Bench) -> None:
    """Each patch has 31 Athabasca wells. The reviewer gives the interpreter's answer to whatever is shown."""
    shares: dict[str, list[list[tuple[float, float]]]] = {"queue": [], "random": []}
    for number, (field, _, blind, _) in enumerate(public_folds(bench.data_set("athabasca"), "tops-partial")):
        start = field.without_answers(blind)
        truth = scored_picks(field).query("well in @blind")
        first_picks = lz.TopPicker().fit(start).predict(start, field.wells)
        for order, patches in shares.items():
            rng = np.random.default_rng(number) if order == "random" else None
            patches.append(_review(field, start, first_picks, truth, rng))
            falls = -np.diff([every for every, _ in patches[-1]])
            bench.record(f"patch {number}, {order}", last=patches[-1][-1][0], largest_fall=max(falls.max(), 0.0))
    for done in range(ROUNDS + 1):
        queue, random = (np.mean([patch[done] for patch in shares[order]], axis=0) for order in ("queue", "random"))
        figures = {"queue": queue[0], "random": random[0], "unreviewed, queue": queue[1], "and random": random[1]}
        bench.record(f"{done * DECISIONS} decisions", **figures)


def _review(
    field: lz.Field, start: lz.Field, picks: pd.DataFrame, truth: pd.DataFrame, rng: np.random.Generator | None
) -> list[tuple[float, float]]:
    """Return the share of all picks within 1 m, and of those not yet reviewed, after each retraining."""
    answers = lz.tops.known_tops(field)
    edits: list[lz.io.Edit] = []
    shares = [_hits(picks, truth)]
    for _ in range(ROUNDS):
        queue = lz.tops.review_queue(picks)
        shown = queue.head(DECISIONS) if rng is None else queue.sample(DECISIONS, random_state=rng)
        edits += [_decision(row, answers[row.well].get(row.top)) for row in shown.itertuples()]
        edited = lz.io.with_edits(start, edits)
        picks = lz.TopPicker().fit(edited).predict(edited, field.wells)
        shares.append(_hits(picks, truth))
    return shares


def _decision(shown: pd.Series, answer: float | None) -> lz.io.Edit:
    if answer is None:
        return lz.io.Edit(shown.well, shown.top, "absent")
    if abs(shown.md - answer) <= HIT:
        return lz.io.Edit(shown.well, shown.top, "accept", shown.md)
    return lz.io.Edit(shown.well, shown.top, "move", answer)


def _hits(picks: pd.DataFrame, truth: pd.DataFrame) -> tuple[float, float]:
    both = truth.merge(picks, "left", on=["well", "top"])
    hit = (both["md"] - both["md_true"]).abs() <= HIT
    return hit.mean(), hit[both["status"] != "given"].mean()
