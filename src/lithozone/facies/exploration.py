"""A first look at the logs and labels, as the paper takes it before any classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.logs.cleaning import Cleaning, is_logarithmic
from lithozone.logs.context import cleaned_logs, input_curves
from lithozone.logs.derived import DERIVED, petrophysics, with_derived
from lithozone.model import METRES, Array, Field, InputError, Well

from .core_shift import CoreShift, shift_core
from .electrofacies import Electrofacies
from .labels import facies_names, sample_shares
from .method import Length, named
from .ranking import rank_curves
from .unfamiliar import watched_curves

DRAWN = 6000  # samples kept for figures


@dataclass(frozen=True, eq=False, repr=False)
class Exploration:
    """What the logs hold. Those tables that need labels are None without them.

    Attributes
    ----------
    statistics, correlation
        Of the cleaned curves, over the labelled samples or else over all. Resistivity is correlated as log10.
    derived
        How ``VSH`` and ``PHI`` were derived in each well.
    sample
        A draw of those samples for figures, with ``facies``: the label or else the electrofacies.
    logs
        A row per log sample: ``electrofacies``, its ``probability``, ``VSH`` and ``PHI``.
    cluster_means, cluster_by_facies
        The typical logs of each electrofacies, and its samples of each facies.
    """

    statistics: pd.DataFrame
    correlation: pd.DataFrame
    derived: pd.DataFrame
    sample: pd.DataFrame
    criteria: pd.DataFrame
    suggested: int
    cluster_means: pd.DataFrame
    logs: pd.DataFrame
    class_counts: pd.DataFrame | None
    ranking: pd.DataFrame | None
    cluster_by_facies: pd.DataFrame | None
    shifts: pd.DataFrame

    def _repr_html_(self) -> str:
        return str(self.statistics.to_html(index=False, float_format="{:.2f}".format))


@dataclass(kw_only=True, eq=False)
class Explorer:
    """Summarise, rank and cluster the logs. Other settings are those of :class:`FaciesMethod`.

    Parameters
    ----------
    clusters
        How many electrofacies to make; by default where AIC and BIC level off, among 1 to ``most_clusters``.
    """

    curves: Sequence[str] | None = None
    cleaning: Cleaning = "plausible"
    core_shift: CoreShift = "auto"
    max_shift: Length | None = None
    clusters: Annotated[int, Limits(ge=1, le=40)] | None = None
    most_clusters: Annotated[int, Limits(ge=2, le=40)] = 12
    random_state: Annotated[int, Limits(ge=0)] = 0

    def explore(self, field: Field) -> Exploration:
        """Explore a field, with or without facies."""
        rock, (settled, shifts) = petrophysics(field), shift_core(with_derived(field), self.core_shift, self.max_shift)
        wells = [well for well in settled.wells.values() if well.has_log]
        measured = input_curves(field, wells, self.curves)
        extra = [curve for curve in DERIVED if self.curves is None and any(curve in well.curves for well in wells)]
        logs = pd.concat(
            [pd.DataFrame(cleaned_logs(well, [*measured, *extra], self.cleaning)) for well in wells], ignore_index=True
        )
        logs = logs.dropna(axis=1, how="all")
        names = facies_names(settled) if len(settled.facies) else []
        shares = _shares(settled, wells, names) * logs.notna().any(axis=1).to_numpy()[:, None]
        labelled = shares.any(axis=1)
        studied = labelled if labelled.any() else logs.notna().any(axis=1).to_numpy()

        clustered = _together(logs[studied], [curve for curve in measured if curve in logs], self.curves is None)
        complete = logs.loc[studied, clustered].dropna().to_numpy()
        if len(complete) < max(20, 2 * (self.clusters or 0)):
            raise InputError(
                f"only {len(complete)} samples have all of {', '.join(clustered)}; choose others with --curve"
            )
        mixture = Electrofacies.fitted(complete, self.clusters, self.most_clusters, self.random_state)
        chances = mixture.probabilities(logs[clustered].to_numpy())
        cluster = np.where(np.isfinite(chances[:, 0]), chances.argmax(axis=1), -1)
        clusters = [f"E{number}" for number in range(1, len(mixture.weights) + 1)]
        means = _as_measured(pd.DataFrame(mixture.means * mixture.spread + mixture.centre, columns=clustered))
        means = pd.concat([pd.DataFrame({"electrofacies": clusters, "share": mixture.weights}), means], axis=1)

        colouring = named(names, shares.argmax(axis=1)) if labelled.any() else named(clusters, cluster)
        sample = logs.assign(facies=colouring)[studied].dropna(subset="facies")
        statistics = _as_measured(logs[studied]).describe().T.astype({"count": int}).rename_axis("curve").reset_index()
        statistics.insert(
            1, "unit", [next((w.units[c] for w in wells if c in w.units), "") for c in statistics["curve"]]
        )
        counts = ranking = crossed = None
        if labelled.any():
            counts = _class_counts(settled, names, shares)
            ranking = rank_curves({curve: logs[curve].to_numpy() for curve in logs if curve not in extra}, shares)
            crossed = pd.DataFrame(
                np.eye(len(clusters) + 1)[cluster[labelled], :-1].T @ shares[labelled], clusters, names
            )
            crossed = crossed.round().astype(int).rename_axis("electrofacies")
        derived = [
            {
                "well": well.name,
                "curve": curve,
                "method": "as given" if curve in field.wells[well.name].curves else words,
            }
            for well in wells
            for curve, words in rock.describe(well).items()
        ]
        unit = field.facies_unit
        curve_table = pd.DataFrame(
            {
                "well": named(
                    [well.name for well in wells], np.repeat(np.arange(len(wells)), [len(well.md) for well in wells])
                ),
                **{"md": (np.concatenate([well.md for well in wells]) / METRES[unit]).round(4), "unit": unit},
                **{"electrofacies": named(clusters, cluster), "probability": chances.max(axis=1).round(4)},
                **{curve: logs[curve].round(4) for curve in DERIVED if curve in logs},
            }
        )
        return Exploration(
            statistics,
            logs[studied].corr(),
            pd.DataFrame(derived, columns=["well", "curve", "method"]),
            sample.sample(min(len(sample), DRAWN), random_state=self.random_state),
            mixture.criteria,
            mixture.suggested,
            means,
            curve_table,
            counts,
            ranking,
            crossed,
            shifts,
        )


def _shares(field: Field, wells: Sequence[Well], names: Sequence[str]) -> Array:
    beds = dict(list(field.facies.groupby("well")))
    none = field.facies.iloc[:0]
    return np.vstack([sample_shares(beds.get(well.name, none), well.md, well.step, names) for well in wells])


def _together(logs: pd.DataFrame, curves: Sequence[str], choose: bool) -> list[str]:
    """Return the curves to cluster: of those that speak of the rock, as many as a good part of the samples all have."""
    chosen: list[str] = []
    for curve in watched_curves(curves) if choose else curves:
        if not choose or logs[[*chosen, curve]].notna().all(axis=1).mean() >= 0.3:
            chosen.append(curve)
    return chosen or list(logs[list(curves)].count().nlargest(1).index)


def _as_measured(logs: pd.DataFrame) -> pd.DataFrame:
    return logs.assign(**{curve: 10 ** logs[curve] for curve in logs if is_logarithmic(curve)})


def _class_counts(field: Field, names: Sequence[str], shares: Array) -> pd.DataFrame:
    beds = field.facies.assign(thickness=(field.facies["base"] - field.facies["top"]) / METRES[field.facies_unit])
    table = beds.groupby("facies").agg(thickness=("thickness", "sum"), beds=("top", "size"), wells=("well", "nunique"))
    samples = shares.sum(axis=0, dtype=float)
    table = table.reindex(names).assign(
        samples=samples.round().astype(int), share=samples / samples.sum(), unit=field.facies_unit
    )
    return table.reset_index()[["facies", "samples", "share", "thickness", "unit", "beds", "wells"]]
