"""The synthetic gamma ray: a published check of predicted facies in wells without core, and its controls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lithozone.learning.metrics import r_squared
from lithozone.learning.nets.dense import fit_regressor, regress
from lithozone.learning.splits import well_folds, with_relatives
from lithozone.logs.cleaning import cleaned
from lithozone.model import Array, Field, Finding, MissingData
from lithozone.runtime.monitor import notify, track

from .classifier import ElasticClassifier
from .upscaling import seismic_scale

#: Each way of making the synthetic log: its column, and what it is in words.
TRIALS = {
    "same_well": "Fitted in the well it is scored on (as published)",
    "same_well_depth": "The same, from depth alone",
    "held_out": "Fitted in other wells",
    "held_out_without_gr": "Fitted in other wells, facies predicted without gamma ray",
    "held_out_depth": "Fitted in other wells, from depth alone",
}
LONGEST_LAG, FEWEST_SAMPLES = 5.0, 50  # metres; samples in a well
_LAYERS = (32, 32)  # units in the network's hidden layers
_FOLDS = 4
_AMPLE = 3  # with this many times the scored wells to learn from, one fold will do
_SAME_WELL = ("same_well", "same_well_depth")
_DEPTH_ALONE = ("same_well_depth", "held_out_depth")


@dataclass(frozen=True, eq=False)
class GammaCheck:
    """Synthetic gamma ray logs and their scores.

    Attributes
    ----------
    samples
        ``well``, ``md`` (m), ``ai``, ``vpvs``, the predicted ``facies``, the measured ``gr``, and a column for each of
        ``TRIALS``, in API. Held-out trials need a second well, and are missing without one.
    by_well
        ``well``, ``trial``, ``r2``, ``correlation``, and the ``lag`` in metres at which the two logs correlate best,
        positive where the synthetic one is deeper.
    summary
        For each ``trial``, the median of those over the wells.
    """

    samples: pd.DataFrame
    by_well: pd.DataFrame
    summary: pd.DataFrame


def synthetic_gamma(
    predicted: Field, without_gr: Field | None, wells: Sequence[str], steps: int = 400, random_state: int = 0
) -> GammaCheck:
    """Predict the gamma ray of ``wells`` with a neural network, from depth and their own facies' densities.

    In each well, the predicted facies give a density per facies over impedance and Vp/Vs, and so each
    sample's probability of each facies. Those are the network's inputs, at the resolution of the logs.

    Parameters
    ----------
    predicted, without_gr
        The field with predicted facies as its facies, from all logs and from all but the gamma ray.
    """
    table = _inputs(predicted)
    scored = [name for name in wells if name in {*table["well"]}]
    needs = f"a synthetic gamma ray needs {FEWEST_SAMPLES} samples with GR, sonic, shear and density logs"
    if not scored:
        raise MissingData(f"{needs}, which {' and '.join(wells)} cannot give; choose other wells")
    for name in (name for name in wells if name not in scored):
        notify(Finding("no synthetic gamma ray", needs, well=name))
    control = _inputs(without_gr) if without_gr else table[:0]
    fits = _fits(predicted, scored, list(table["well"].unique()), random_state)
    for trial, train, test in track(fits, "Making synthetic gamma ray"):
        source = control if trial == "held_out_without_gr" else table
        learned, applied = source[source["well"].isin(train)], source[source["well"].isin(test)]
        if len(learned) and len(applied):
            synthetic = _synthetic(learned, applied, trial in _DEPTH_ALONE, steps, random_state)
            shared = applied.index.isin(table.index)
            table.loc[applied.index[shared], trial] = synthetic[shared]
    return _scored(table, scored)


def _fits(
    field: Field, scored: list[str], pool: list[str], random_state: int
) -> list[tuple[str, list[str], list[str]]]:
    """Return the networks to fit: the trial, the wells to learn from, and the wells to predict."""
    alone = [([name], [name]) for name in scored]
    apart = []
    for fold in well_folds(field, scored, 1 if len(pool) >= _AMPLE * len(scored) else _FOLDS, random_state):
        hidden = with_relatives(field, fold)
        apart.append(([name for name in pool if name not in hidden], fold))
    return [(trial, train, test) for trial in TRIALS for train, test in (alone if trial in _SAME_WELL else apart)]


def _synthetic(learned: pd.DataFrame, applied: pd.DataFrame, depth_alone: bool, steps: int, random_state: int) -> Array:
    inputs = ["tvd"] if depth_alone else ["tvd", *(name for name in learned.columns if name.startswith("p_"))]
    weights = fit_regressor(learned[inputs].to_numpy(), learned["gr"].to_numpy(), _LAYERS, steps, random_state)
    # A network runs wild beyond the depths it has seen.
    depths = applied["tvd"].clip(learned["tvd"].min(), learned["tvd"].max())
    return regress(weights, applied.assign(tvd=depths)[inputs].to_numpy())


def _scored(table: pd.DataFrame, scored: list[str]) -> GammaCheck:
    trials = [trial for trial in TRIALS if trial in table]
    samples = table.loc[table["well"].isin(scored), ["well", "md", "ai", "vpvs", "facies", "gr", *trials]]
    by_well = pd.DataFrame(
        {
            "well": name,
            "trial": trial,
            **synchrony(rows["md"].to_numpy(), rows["gr"].to_numpy(), rows[trial].to_numpy()),
        }
        for name, rows in samples.groupby("well", sort=False)
        for trial in trials
    )
    summary = by_well.drop(columns="well").groupby("trial", sort=False).median().reset_index()
    return GammaCheck(samples.reset_index(drop=True), by_well, summary)


def synchrony(md: Array, measured: Array, synthetic: Array) -> dict[str, float]:
    """Return ``r2``, ``correlation`` and the ``lag`` in metres of best correlation between two logs."""
    step = float(np.median(np.diff(md)))
    rows = np.round((md - md[0]) / step).astype(int)
    reach = min(round(LONGEST_LAG / step), len(md) // 4)
    even = np.full(rows[-1] + 1 + 2 * reach, np.nan)
    even[rows + reach] = synthetic
    match = np.array([_correlation(measured, even[rows + lag]) for lag in range(2 * reach + 1)])
    lag = float(np.nanargmax(match) - reach) * step if np.isfinite(match).any() else np.nan
    return {"r2": r_squared(measured, synthetic), "correlation": float(match[reach]), "lag": lag}


def _correlation(one: Array, other: Array) -> float:
    both = np.array([one, other])[:, np.isfinite(one + other)]
    return float(np.corrcoef(*both)[0, 1]) if both.size and np.ptp(both, axis=1).all() else np.nan


def _inputs(field: Field) -> pd.DataFrame:
    """Return the samples, indexed by well and depth, with each one's probability of each facies in its own well."""
    tables = []
    named = replace(field, wells={name: field.wells[name] for name in field.facies["well"].unique()})
    for name, rows in seismic_scale(named, 0).dropna(subset=["ai", "vpvs", "facies"]).groupby("well", sort=False):
        well = field.wells[str(name)]
        rows = rows.assign(gr=cleaned(well, "GR")[np.searchsorted(well.md, rows["md"])]).dropna(subset="gr")
        if len(rows) >= FEWEST_SAMPLES:
            own = ElasticClassifier(resolution=0).learn(rows)
            probabilities = own.probabilities(rows["ai"], rows["vpvs"]).T
            shares = {f"p_{facies}": row for facies, row in zip(own.classes_, probabilities, strict=True)}
            tvdss = well.tvdss(rows["md"])
            tables.append(rows.assign(tvd=np.where(np.isfinite(tvdss), tvdss, rows["tvd"]), **shares))
    if not tables:
        raise MissingData(
            "no well has gamma ray, sonic, shear and density together, which the synthetic gamma ray needs"
        )
    table = pd.concat(tables).fillna({name: 0.0 for rows in tables for name in rows if name.startswith("p_")})
    return table.set_index(pd.MultiIndex.from_frame(table[["well", "md"]], names=["hole", "depth"]))
