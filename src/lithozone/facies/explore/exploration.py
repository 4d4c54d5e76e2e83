"""A first look at the logs and labels, as the paper takes it before any classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.facies.core_shift import ShiftSettings, shift_core
from lithozone.facies.labels import facies_names, named, sample_shares
from lithozone.facies.novelty import watched_curves
from lithozone.facies.published.ranking import rank_curves
from lithozone.logs.cleaning import Cleaning, is_logarithmic
from lithozone.logs.curve_choice import cleaned_logs, lithology_curves
from lithozone.logs.derived import DERIVED, petrophysics, with_derived
from lithozone.model import METRES, Array, Field, MissingData, Well

from .electrofacies import Electrofacies

FEWEST_CLUSTERED = 200  # labelled samples; with fewer, all samples are clustered
GOOD_PART = 0.3  # of the samples must have all of the clustered curves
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
class Explorer(ShiftSettings):
    """Summarise, rank and cluster the logs. Other settings are those of :class:`FaciesMethod`.

    Parameters
    ----------
    clusters
        How many electrofacies to make; by default where AIC and BIC level off, among 1 to ``most_clusters``.
    """

    curves: Sequence[str] | None = None
    cleaning: Cleaning = "plausible"
    clusters: Annotated[int, Limits(ge=1, le=40)] | None = None
    most_clusters: Annotated[int, Limits(ge=2, le=40)] = 12
    random_state: Annotated[int, Limits(ge=0)] = 0

    def explore(self, field: Field) -> Exploration:
        """Explore a field, with or without facies."""
        return self.for_field(field)._explore(field)

    def _explore(self, field: Field) -> Exploration:
        settled, shifts = shift_core(with_derived(field), self.core_shift, self.max_shift)
        wells = [well for well in settled.wells.values() if well.has_log]
        measured = lithology_curves(wells, self.curves)
        curves = [*measured, *(DERIVED if self.curves is None else ())]
        logs = pd.concat([pd.DataFrame(cleaned_logs(well, curves, self.cleaning)) for well in wells], ignore_index=True)
        logs = logs.dropna(axis=1, how="all")
        logged = logs.notna().any(axis=1).to_numpy()
        inputs = [curve for curve in measured if curve in logs]
        names = facies_names(settled) if len(settled.facies) else []
        shares = _shares(settled, wells, names) * logged[:, None]
        labelled = shares.any(axis=1)
        studied = labelled if labelled.any() else logged

        mixture, clustered = self._clustered(logs[studied if studied.sum() >= FEWEST_CLUSTERED else logged], inputs)
        probabilities = mixture.probabilities(logs[clustered].to_numpy())
        cluster = np.where(np.isfinite(probabilities[:, 0]), probabilities.argmax(axis=1), -1)
        clusters = [f"E{number}" for number in range(1, len(mixture.weights) + 1)]
        means = _as_measured(pd.DataFrame(mixture.scaling.invert(mixture.means), columns=clustered))
        table = _depths(wells, field.facies_unit)
        table = table.assign(electrofacies=named(clusters, cluster), probability=probabilities.max(axis=1))

        colouring = table["electrofacies"]
        counts = ranking = crossed = None
        if labelled.any():
            colouring = named(names, shares.argmax(axis=1))
            counts = _class_counts(settled, names, shares)
            ranking = rank_curves({curve: logs[curve].to_numpy() for curve in inputs}, shares)
            membership = cluster[labelled, None] == np.arange(len(clusters))
            together = membership.T.astype(float) @ shares[labelled]
            crossed = pd.DataFrame(together.round().astype(int), pd.Index(clusters, name="electrofacies"), names)
        sample = logs.assign(facies=colouring)[studied].dropna(subset="facies")
        return Exploration(
            statistics=_statistics(logs[studied], wells),
            correlation=logs[studied].corr(),
            derived=_derivations(field),
            sample=sample.sample(min(len(sample), DRAWN), random_state=self.random_state),
            criteria=mixture.criteria,
            suggested=mixture.suggested,
            cluster_means=pd.DataFrame({"electrofacies": clusters, "share": mixture.weights}).join(means),
            logs=table.join(logs.filter(DERIVED)).round(4),
            class_counts=counts,
            ranking=ranking,
            cluster_by_facies=crossed,
            shifts=shifts,
        )

    def _clustered(self, logs: pd.DataFrame, curves: Sequence[str]) -> tuple[Electrofacies, list[str]]:
        chosen = _together(logs, curves) if self.curves is None else list(curves)
        complete = logs[chosen].dropna().to_numpy()
        if not chosen or len(complete) < max(20, 2 * (self.clusters or 0)):
            raise MissingData(
                f"only {len(complete)} samples have all of {', '.join(chosen)}; choose others with the setting curves"
            )
        return Electrofacies.fitted(complete, self.clusters, self.most_clusters, self.random_state), chosen


def _depths(wells: Sequence[Well], unit: str) -> pd.DataFrame:
    owner = np.repeat(np.arange(len(wells)), [len(well.md) for well in wells])
    md = np.concatenate([well.md for well in wells]) / METRES[unit]
    return pd.DataFrame({"well": named([well.name for well in wells], owner), "md": md, "unit": unit})


def _statistics(logs: pd.DataFrame, wells: Sequence[Well]) -> pd.DataFrame:
    units = {curve: unit for well in wells for curve, unit in well.units.items()}
    table = _as_measured(logs).describe().T.astype({"count": int}).rename_axis("curve").reset_index()
    table.insert(1, "unit", table["curve"].map(units))
    return table


def _derivations(field: Field) -> pd.DataFrame:
    rock = petrophysics(field)
    rows = [
        (well.name, curve, "as given" if curve in well.curves else words)
        for well in field.wells.values()
        for curve, words in rock.describe(well).items()
    ]
    return pd.DataFrame(rows, columns=["well", "curve", "method"])


def _shares(field: Field, wells: Sequence[Well], names: Sequence[str]) -> Array:
    beds = dict(list(field.facies.groupby("well")))
    none = field.facies.iloc[:0]
    return np.vstack([sample_shares(beds.get(well.name, none), well.md, well.step, names) for well in wells])


def _together(logs: pd.DataFrame, curves: Sequence[str]) -> list[str]:
    """Return the curves to cluster: of those that speak of the rock, as many as a good part of the samples all have."""
    chosen: list[str] = []
    for curve in watched_curves(curves):
        if logs[[*chosen, curve]].notna().all(axis=1).mean() >= GOOD_PART:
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
