"""The paper's evaluation of a trained network: naming accuracy, and what each feature adds to it."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lithozone.learning.metrics import accuracy, class_report, confusion_matrix
from lithozone.model import Array
from lithozone.runtime.parallel import spread

from . import network
from .fitting import ZoneImages
from .picker import WindowCNN
from .zonation import Zoner

SCORES = ["precision", "recall", "f1"]


@dataclass(frozen=True, eq=False)
class NamingEvaluation:
    """How well a network names zones that are already cut out. It says nothing of where it puts tops.

    Attributes
    ----------
    held_out
        The examples that were scored: ``test``, or ``validation`` if the picker kept no test set.
    by_well
        Whether those come from wells that the network never saw.
    training, testing
        Confusion matrices; rows are the interpreter's zones.
    report
        ``zone``, ``precision``, ``recall``, ``f1`` and ``support``, then the macro and weighted averages.
    importance
        ``feature``, the mean ``accuracy_drop`` when it is shuffled among the images, and the standard deviation
        of that drop, in the column ``spread``.
    """

    held_out: str
    by_well: bool
    accuracy: float
    training: pd.DataFrame
    testing: pd.DataFrame
    report: pd.DataFrame
    importance: pd.DataFrame


def evaluate_naming(picker: WindowCNN, repeats: int = 100) -> NamingEvaluation:
    """Score a fitted picker on its held-out zones, shuffling each feature ``repeats`` times."""
    picker.check_fitted()
    order, zones = picker.order_, picker.zones_
    held_out = "test" if (zones["role"] == "test").any() else "validation"
    classes = [zone for zone in order if zone in {*zones["zone"], *zones["named"]}]
    learned, held = (zones[zones["role"] == role] for role in ("training", held_out))
    training, testing = (confusion_matrix(rows["zone"], rows["named"], classes) for rows in (learned, held))
    by_well = set(held["well"]).isdisjoint(learned["well"])
    importance = _permutation_importance(picker, repeats)
    return NamingEvaluation(held_out, by_well, accuracy(testing), training, testing, _report(testing), importance)


def _report(confusion: pd.DataFrame) -> pd.DataFrame:
    report = class_report(confusion)
    scored = report[report["support"] > 0].fillna(0)
    averages = {
        name: [*np.average(scored[SCORES], axis=0, weights=weights), scored["support"].sum()]
        for name, weights in (("macro average", None), ("weighted average", scored["support"]))
    }
    whole = pd.concat([report, pd.DataFrame(averages, index=[*SCORES, "support"]).T])
    return whole.astype({"support": int}).rename_axis("zone").reset_index()


def _permutation_importance(picker: WindowCNN, repeats: int) -> pd.DataFrame:
    names, held = picker.features_.names, picker.held_out_
    unshuffled = np.tile(np.arange(len(held.zones)), (repeats, 1))
    rng = np.random.default_rng(picker.random_state)
    work = partial(_accuracies, picker.zoner_, held)
    shuffles = [(feature, rng.permuted(unshuffled, axis=1)) for feature in range(len(names))]
    no_shuffle = (0, unshuffled[:1])
    intact, *shuffled = spread(work, [no_shuffle, *shuffles], "Shuffling features")
    drops = intact - np.array(shuffled)
    table = pd.DataFrame({"feature": names, "accuracy_drop": drops.mean(axis=1), "spread": drops.std(axis=1)})
    return table.sort_values("accuracy_drop", ascending=False, kind="stable", ignore_index=True)


def _accuracies(zoner: Zoner, held: ZoneImages, job: tuple[int, Array]) -> Array:
    """Return the accuracy with one feature dealt among the images in each of several orders."""
    feature, orders = job
    profiles = np.tile(held.profiles, len(orders))
    profiles[feature] = held.profiles[feature][:, orders.ravel()]
    named = network.probabilities(zoner.weights, profiles, zoner.width).argmax(axis=1)
    return np.asarray((named.reshape(orders.shape) == held.zones).mean(axis=1))
