"""Making the default classifier's probabilities, and its number of beds, true to held-out labels."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from lithozone.facies.beds import boundaries, choose_beds
from lithozone.facies.folds import Fold
from lithozone.learning.calibration import fit_pool, pooled
from lithozone.model import Array

from .training_set import FaciesTrainingSet

#: The weights of the trees and of their partner, where the held-out labels are too few to say.
WITH_NETWORK, WITH_DISCRIMINANT = (0.6, 0.4), (0.3, 0.8)
MOST_ROWS = 40_000
# Errors run through whole beds and whole wells, so samples are worth far less than their number.
METRES_PER_EVIDENCE, EVIDENCE_PER_WELL = 2, 40
PRICES = (0.0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6)  # of a boundary, in metres of wrong facies

ASSOCIATION = 30.0  # metres
SHARPENING, ASSOCIATION_WEIGHT = 1.07, 0.15  # exponents
ASSOCIATION_FLOOR = 0.1  # so that a facies which is absent from the rock around stays possible


def calibrate(training: FaciesTrainingSet, folds: Sequence[Fold], scores: Array) -> tuple[dict[str, Array], float]:
    """Return the pool of the kinds of member, and the lowest price of a boundary that gives no surplus of beds.

    ``scores`` are the members' log-odds on the folds' calibration rows, shaped ``(kinds, rows, facies)``.
    """
    plan = training.plan
    depths, shares, judged = [], [], []
    for fold in folds:
        met = training.met_facies(fold)
        for well in training.wells:
            if len(rows := well.calibration_rows(fold)):
                depths.append(well.source.well.md[rows])
                shares.append(well.source.shares[rows])
                judged.append(shares[-1] * met)  # no member is judged on a facies that it never met
    every = scores.shape[1] // MOST_ROWS + 1
    evidence = min(plan.samples * plan.step / METRES_PER_EVIDENCE, EVIDENCE_PER_WELL * len(training.wells))
    usual = WITH_NETWORK if plan.steps else WITH_DISCRIMINANT
    pool = fit_pool(scores[:, ::every], np.vstack(judged)[::every], usual, evidence)

    costs = np.split(1 - pooled(pool, scores), np.cumsum([len(md) for md in depths])[:-1])
    true_count = sum(boundaries(own.argmax(axis=1)) for own in shares)

    def count(price: float) -> int:
        return sum(boundaries(choose_beds(md, plan.step, cost, price)) for md, cost in zip(depths, costs, strict=True))

    return pool, next((price for price in PRICES if count(price) <= true_count), PRICES[-1])


def sharpened(probabilities: Array, usable: Array, step: float, proportions: Array) -> Array:
    """Sharpen a mean of members, which is right more often than any one that was calibrated alone.

    Also lean towards the facies that the rock around holds more of than usual, since facies come in associations:
    ``p ← p^1.07 · (mean p over 30 m / proportion + 0.1)^0.15``, normalised.
    """
    around = uniform_filter1d(probabilities[usable], 2 * round(ASSOCIATION / step / 2) + 1, axis=0)
    sharp = probabilities**SHARPENING
    sharp[usable] *= (around / proportions + ASSOCIATION_FLOOR) ** ASSOCIATION_WEIGHT
    return np.asarray(sharp / sharp.sum(axis=1, keepdims=True))
