"""Finding the depth shift at which a core run best matches the logs.

Each run is slid along the log's shale response. How shaly each facies is comes from all the runs and log
interpretations together, so the shift needs neither the facies' names nor a classifier.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from lithozone.logs.curve_choice import cleaned_logs, density_porosity
from lithozone.model import Array, Well

from .labels import thickness_between

TRIAL_STEP = 0.05  # metres between the shifts that are tried
SAMPLE_STEP, MOST_SAMPLES = 0.1, 5000  # along a run; the step is in metres
RESOLUTION = 0.6  # metres that a logging tool averages over
INDEPENDENT = 1.0  # metres of core that count as one piece of evidence
MARGIN = 25  # metres of log above and below the labels that set its scale
OTHER_RUNS_WEIGHT = 2  # in the prior, of each of the well's other runs, against 1 for a small shift
ALTERNATIONS = 4
# A match is clear with this correlation, this much of the posterior near it, and this gain in log-likelihood.
CLEAR_CORRELATION, CLEAR_CERTAINTY, CLEAR_GAIN = 0.5, 0.7, 2.0


@dataclass(frozen=True, eq=False)
class CoreRun:
    """Beds beside a log. A log interpretation is a run with no name, and with 0 as its only trial shift.

    Attributes
    ----------
    shares
        The facies as the tool would see them, shaped ``(samples, facies)``.
    response
        The shale response beside those samples at each trial shift, shaped ``(trials, samples)``.
    evidence
        How many independent samples the run is worth.
    """

    well: str
    name: str
    beds: pd.DataFrame
    shares: Array
    response: Array
    evidence: float

    @classmethod
    def beside(cls, well: Well, response: Array, beds: pd.DataFrame, classes: pd.Index, trials: Array) -> "CoreRun":
        top, base = beds["top"].min(), beds["base"].max()
        md = np.linspace(top, base, int(np.clip((base - top) / SAMPLE_STEP, 2, MOST_SAMPLES)))
        member = np.eye(len(classes))[classes.get_indexer(beds["facies"])]
        thickness = thickness_between(beds, member, md - RESOLUTION / 2, md + RESOLUTION / 2)
        total = thickness.sum(axis=1)
        described = total >= min(RESOLUTION / 2, total.max())
        shares = thickness[described] / np.maximum(total[described, None], 1e-9)

        logged = np.interp(md[described] + trials[:, None], well.md, response, left=np.nan, right=np.nan)
        # Where the log is missing there is no evidence, for or against.
        known = np.isfinite(logged)
        mean = np.nansum(logged, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        evidence = (beds["base"] - beds["top"]).sum() / INDEPENDENT * known.mean()
        return cls(well.name, beds["run"].iloc[0], beds, shares, np.where(known, logged, mean), evidence)

    def correlation(self, shaliness: Array | None) -> Array:
        """Return the match at each shift: with the given shaliness of each facies, or with any that fits best."""
        design = self.shares if shaliness is None else (self.shares @ shaliness)[:, None]
        basis, singular_values, sign = np.linalg.svd(design - design.mean(axis=0), full_matrices=False)
        centred = self.response - self.response.mean(axis=1, keepdims=True)
        projected = centred @ basis[:, singular_values > 1e-6]
        matched = np.linalg.norm(projected, axis=1) if shaliness is None else projected.sum(axis=1) * sign[0, 0]
        return np.asarray(np.nan_to_num(matched / (self.response.std(axis=1) * len(design) ** 0.5 + 1e-9)))

    def log_likelihood(self, shaliness: Array | None) -> Array:
        """Return ``-n / 2 · log(1 - r²)`` at each shift, for ``n`` pieces of evidence with the correlation ``r``."""
        return np.asarray(-self.evidence / 2 * np.log(1 - self.correlation(shaliness).clip(0, 0.99) ** 2))


@dataclass(frozen=True, eq=False)
class ShiftVerdict:
    """A run's likeliest shift in metres, its ``status`` (shifted, on depth or unclear), and the match at each trial."""

    best: float
    status: str
    correlation: Array


def trial_shifts(bound: float) -> Array:
    """Return the shifts to try, in metres, with 0 in the middle."""
    reach = int(bound / TRIAL_STEP + 1e-6)
    return np.arange(-reach, reach + 1) * TRIAL_STEP


def shale_response(well: Well, beds: pd.DataFrame) -> Array:
    """Return the mean of gamma ray and neutron-density separation, or else VSH, or else SP.

    Each is scaled from 0 to 1 between its 5th and 95th percentiles in and around the beds.
    """
    logs = cleaned_logs(well, ("GR", "NPHI", "RHOB", "VSH", "SP"))
    near = (well.md >= beds["top"].min() - MARGIN) & (well.md <= beds["base"].max() + MARGIN)
    separation = logs["NPHI"] - density_porosity(logs["RHOB"])
    for indicators in ([logs["GR"], separation], [logs["VSH"]], [logs["SP"]]):
        scaled = []
        for indicator in indicators:
            if np.isfinite(indicator[near]).any():
                low, high = np.nanpercentile(indicator[near], [5, 95])
                scaled.append(np.clip((indicator - low) / (high - low or np.nan), -0.2, 1.2))
        if scaled:
            return np.asarray(pd.DataFrame(np.transpose(scaled)).mean(axis=1))
    return np.full(len(well.md), np.nan)


def match_runs(cores: Sequence[CoreRun], interpreted: Sequence[CoreRun], trials: Array) -> list[ShiftVerdict]:
    """Judge each core run. The log interpretations help to tell how shaly each facies is."""
    if not cores:
        return []
    shaliness = _shaliness(cores, interpreted, trials)
    likelihoods = {core: core.log_likelihood(shaliness) for core in cores}
    by_well: dict[str, list[CoreRun]] = {}
    for core in cores:
        by_well.setdefault(core.well, []).append(core)
    verdicts = []
    for core in cores:
        prior = _log_prior(trials, [likelihoods[other] for other in by_well[core.well] if other is not core])
        verdicts.append(_judge(trials, core.correlation(shaliness), likelihoods[core], prior))
    return verdicts


def _log_prior(trials: Array, same_well: Sequence[Array] = ()) -> Array:
    """Favour small shifts, and those that the well's other runs show: they share the driller's tally."""
    small = -2 * (trials / max(trials.max(), 1e-9)) ** 2  # a normal distribution, two deviations to the bound
    shown = [gaussian_filter1d(softmax(likelihood + small), RESOLUTION / TRIAL_STEP) for likelihood in same_well]
    return np.asarray(np.log(softmax(small) + OTHER_RUNS_WEIGHT * np.sum(shown, axis=0)))


def _shaliness(cores: Sequence[CoreRun], interpreted: Sequence[CoreRun], trials: Array) -> Array:
    """Alternate between a ridge regression for each facies' shaliness and the best shifts under it.

    It starts twice, from no shifts and from each run's own best, and keeps the better end.
    """
    prior = _log_prior(trials)
    design = np.vstack([(run.shares - run.shares.mean(axis=0)) * (run.evidence > 0) for run in (*cores, *interpreted)])
    ridge = np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T)
    fixed = [run.response[0] for run in interpreted]
    unshifted = [len(trials) // 2] * len(cores)
    each_own_best = [int((core.log_likelihood(None) + prior).argmax()) for core in cores]
    ends = []
    for chosen in (unshifted, each_own_best):
        for _ in range(ALTERNATIONS):
            moved = [core.response[trial] for core, trial in zip(cores, chosen, strict=True)]
            shaliness = ridge @ np.concatenate([*moved, *fixed])
            posterior = np.array([core.log_likelihood(shaliness) + prior for core in cores])
            chosen = list(posterior.argmax(axis=1))
        ends.append((posterior.max(axis=1).sum(), shaliness))
    return np.asarray(max(ends, key=lambda end: end[0])[1])


def _judge(trials: Array, correlation: Array, log_likelihood: Array, log_prior: Array) -> ShiftVerdict:
    posterior = softmax(log_likelihood + log_prior)
    best, unmoved = int(posterior.argmax()), len(trials) // 2
    distance = abs(trials[best])
    one_peak = posterior[np.abs(trials - trials[best]) <= RESOLUTION].sum() >= CLEAR_CERTAINTY
    inside_bound = 0 < best < len(trials) - 1 or best == unmoved
    status = "unclear"
    if one_peak and inside_bound and correlation[best] >= CLEAR_CORRELATION:
        if log_likelihood[best] - log_likelihood[unmoved] >= CLEAR_GAIN and distance > RESOLUTION / 3:
            status = "shifted"
        elif distance <= RESOLUTION:
            status = "on depth"
    return ShiftVerdict(trials[best], status, correlation)
