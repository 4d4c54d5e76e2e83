"""The chain against brute force, and the choice of picks from it."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lithozone.tops.chain import fusion
from lithozone.tops.chain.decoding import choose_cells, level_of, quantiles
from lithozone.tops.chain.features import CONTEXT
from lithozone.tops.chain.forward_backward import INNER, OPEN, solve_chain
from lithozone.tops.chain.training.fusion_training import label_scores, log_likelihood


def random_chain(seed, tops, cells):
    random = np.random.default_rng(seed)
    pairs = np.array([(a, b) for a in range(tops) for b in range(a + 1, tops) if random.random() < 0.7], dtype=int)
    links = random.normal(0, 2, (len(pairs), 2, random.integers(1, cells + 2)))
    return random.normal(0, 3, (tops, cells + 3)), pairs.reshape(-1, 2), links


def enumerated(scores, pairs, links):
    tops, absent = len(scores), scores.shape[1] - 1
    below, link_of = absent - 1, {tuple(pair): number for number, pair in enumerate(pairs)}
    chance, use = np.zeros_like(scores), np.zeros_like(links)
    for states in product(range(absent + 1), repeat=tops):
        present = [(top, state) for top, state in enumerate(states) if state != absent]
        if any(upper > lower for (_, upper), (_, lower) in pairwise(present)):
            continue
        used = []
        for (a, upper), (b, lower) in pairwise(present):
            kind = INNER if upper > 0 and lower < below else OPEN
            thickness = lower - upper if kind == INNER else max(lower - upper - 1, 0)
            if (a, b) in link_of and thickness < links.shape[2]:
                used.append((link_of[a, b], kind, thickness))
        weight = np.exp(scores[range(tops), states].sum() + sum(links[at] for at in used))
        chance[range(tops), states] += weight
        for at in used:
            use[at] += weight
    total = chance[0].sum()
    return chance / total, use / total, np.log(total)


@given(st.integers(0, 10_000), st.integers(1, 4), st.integers(1, 5))
def test_posterior_equals_enumeration(seed, tops, cells):
    chain = random_chain(seed, tops, cells)
    chance, use, log_total = enumerated(*chain)
    solved = solve_chain(*chain)
    np.testing.assert_allclose(solved.probability, chance, atol=1e-9)
    np.testing.assert_allclose(solved.link_use, use, atol=1e-9)
    assert solved.log_total == pytest.approx(log_total)


def test_a_long_chain_of_contradicting_evidence_stays_a_distribution():
    scores = np.full((120, 203), -50.0)
    scores[range(120), np.arange(120)[::-1] + 1] = 0
    chance = solve_chain(scores, np.empty((0, 2), dtype=int), np.empty((0, 2, 1))).probability
    np.testing.assert_allclose(chance.sum(axis=1), 1, atol=1e-6)


@given(st.integers(0, 10_000))
def test_chosen_picks_are_in_order(seed):
    chance = np.random.default_rng(seed).dirichlet(np.full(40, 0.05), size=6)
    cells = choose_cells(chance)
    assert (cells >= 0).all()
    assert (np.diff(cells) >= 0).all()


def test_a_pick_goes_to_the_likelier_bed_and_an_unlikely_top_is_left_out():
    chance = np.zeros((2, 60))
    chance[0, [10, 40]], chance[1, 50] = [0.4, 0.6], 0.02
    assert choose_cells(chance).tolist() == [40, -1]


def test_quantiles_and_levels_are_inverse():
    chance = np.random.default_rng(0).dirichlet(np.ones(30))
    assert [level_of(chance, cell) for cell in quantiles(chance, np.array([0.1, 0.9]))] == pytest.approx([0.1, 0.9])


def test_the_gradient_of_the_weights_matches_finite_differences():
    random = np.random.default_rng(1)
    scores, context = random.normal(0, 0.5, (3, 15, len(fusion.SCORES))), random.normal(size=(3, len(CONTEXT)))
    links = random.random((2, 2, 6, len(fusion.default_weights(3, 20, random)["links"])))
    case = fusion.FusionInput(scores, context, np.array([[0, 1], [1, 2]]), links)
    answer = label_scores(np.array([2.3, np.nan, 9.0]), np.array([False, True, False]), 12)
    weights = {name: w + random.normal(0, 0.1, w.shape) for name, w in fusion.default_weights(3, 20, random).items()}
    for name, gradient in log_likelihood(weights, case, answer)[1].items():
        way = 1e-5 * random.normal(size=gradient.shape)
        ahead, behind = (log_likelihood(weights | {name: weights[name] + s * way}, case, answer)[0] for s in (1, -1))
        assert (gradient * way).sum() == pytest.approx((ahead - behind) / 2, rel=0.02), name
