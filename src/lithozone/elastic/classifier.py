"""Facies from impedance and Vp/Vs, by Bayes' rule on a density for each facies."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field as Limits

from lithozone.model import METRES, Array, Field, Finding, InputError
from lithozone.runtime.monitor import notify

from .pdfs import Pdf
from .rock_physics import FaciesLines
from .well_logs import SAMPLES_PER_WINDOW, check_logs, seismic_scale

PURE, THIN_SAMPLES = 0.8, 4
_LABELLED = ["ai", "vpvs", "facies"]


@dataclass(kw_only=True)
class ElasticClassifier:
    """Classify facies from acoustic impedance and Vp/Vs, at the scale of a seismic inversion.

    Attributes
    ----------
    resolution
        The vertical thickness in metres that logs are averaged over; 0 for the logs as they are.
    ai_error, vpvs_error
        The inversion's error, which widens every density: a standard deviation as a share of the
        impedance (0.05 is 5%), and one in Vp/Vs.
    priors
        The relative share of each facies; by default its share of the wells' thickness.
    zones
        Learn from these zones only.
    reach
        A sample further than about this many kernel widths from every well sample stays unclassified.
    """

    resolution: Annotated[float, Limits(ge=0, le=200)] = 8.0
    ai_error: Annotated[float, Limits(ge=0, le=0.5)] = 0.0
    vpvs_error: Annotated[float, Limits(ge=0, le=1)] = 0.0
    priors: dict[str, Annotated[float, Limits(ge=0, allow_inf_nan=False)]] | None = None
    zones: tuple[str, ...] = ()
    reach: Annotated[float, Limits(gt=0, le=6)] = 4.0

    def fit(self, field: Field) -> Self:
        """Learn from the field's facies, wherever there are elastic logs too.

        Sets ``classes_``, ``pdfs_`` and ``priors_``; ``samples_``, which were learned from; and the lines
        ``porosity_`` (against impedance) and ``velocity_`` (against porosity), which are None without porosity.
        """
        check_logs(field)
        samples = seismic_scale(field, self.resolution, self.zones).dropna(subset=_LABELLED)
        samples = pd.concat([samples.assign(thin=False), *self._thin_facies(field, samples)], ignore_index=True)
        if samples["facies"].nunique() < 2:
            place = f"in {', '.join(self.zones)}" if self.zones else "in any well"
            raise InputError(
                f"fewer than two facies are described {place} where there are sonic, shear and density logs; "
                "describe more, or learn from predicted facies with --facies predicted"
            )
        described = list(field.facies["facies"].unique())
        if unknown := [name for name in self.priors or () if name not in described]:
            raise InputError(f"there is a prior for {unknown[0]!r}, but the facies are {', '.join(described)}")
        for name in [] if self.zones else sorted({*described} - {*samples["facies"]}):
            notify(Finding("facies without elastic logs", f"{name} is nowhere logged with shear; cubes will lack it"))
        self.learn(samples)
        self.porosity_: FaciesLines | None = FaciesLines.fit(samples, "ai", "porosity", self.classes_)
        self.velocity_: FaciesLines | None = FaciesLines.fit(samples, "porosity", "vp", self.classes_)
        return self

    def learn(self, samples: pd.DataFrame) -> Self:
        """Learn the densities and priors alone, from a table in which every row has ``ai``, ``vpvs`` and ``facies``."""
        groups = dict(list(samples.groupby("facies")))
        self.samples_, self.classes_ = samples, tuple(groups)
        self.pdfs_ = [
            Pdf.estimate(rows[["ai", "vpvs"]].to_numpy(), (self.ai_error, self.vpvs_error), self._independent(rows))
            for rows in groups.values()
        ]
        if lacking := [name for name in self.classes_ if self.priors and name not in self.priors]:
            raise InputError(f"priors leave out {', '.join(lacking)}; give every facies one, or 0 to rule it out")
        weights = np.array([self.priors[name] if self.priors else len(rows) for name, rows in groups.items()], float)
        if not weights.any():
            raise InputError(f"the priors of {', '.join(self.classes_)} are all 0; at least one must be more")
        self.priors_ = weights / weights.sum()
        self.porosity_ = None
        self.velocity_ = None
        return self

    def probabilities(self, ai: ArrayLike, vpvs: ArrayLike) -> Array:
        """Return each facies' probability, shaped ``(n, facies)``, from impedance in m/s·g/cm³ and Vp/Vs.

        The row of a sample that is unknown, or far from every facies, is all zeros.
        """
        points = np.column_stack([ai, vpvs])
        nearness = np.array([pdf.nearness(points) for pdf in self.pdfs_])
        joint = nearness * (self.priors_ * [pdf.height for pdf in self.pdfs_])[:, None]
        familiar = nearness[self.priors_ > 0].max(axis=0) >= np.exp(-(self.reach**2) / 2)
        return np.divide(joint, joint.sum(axis=0), out=np.zeros_like(joint), where=familiar).T

    def classify(self, ai: ArrayLike, vpvs: ArrayLike) -> Array:
        """Return the name of the most likely facies, or None for a sample that stays unclassified."""
        return self.names(facies_codes(self.probabilities(ai, vpvs)))

    def names(self, codes: Array) -> Array:
        """Return the facies that each code stands for: None for 0, and ``classes_`` from 1."""
        return np.asarray(np.array([None, *self.classes_], dtype=object)[codes])

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Classify the wells' own averaged logs: ``well, md, unit, ai, vpvs, facies`` and ``p_<facies>``."""
        chosen = replace(field, wells={well.name: well for well in field.select(wells)})
        rows = seismic_scale(chosen, self.resolution, self.zones).dropna(subset=["ai", "vpvs"], ignore_index=True)
        chances = self.probabilities(rows["ai"], rows["vpvs"])
        table = rows.assign(md=rows["md"] / METRES[field.facies_unit], unit=field.facies_unit)
        shares = pd.DataFrame(chances, columns=[f"p_{name}" for name in self.classes_])
        return table[["well", "md", "unit", "ai", "vpvs"]].assign(facies=self.names(facies_codes(chances))).join(shares)

    def _independent(self, rows: pd.DataFrame) -> float:
        """Windows overlap, so there is only about one new sample in every half window."""
        return len(rows) * (2 / SAMPLES_PER_WINDOW if self.resolution else 1)

    def _thin_facies(self, field: Field, samples: pd.DataFrame) -> list[pd.DataFrame]:
        """Return a few log samples of each facies that never fills a window, and so is only seen mixed with others."""
        purest = samples.groupby("facies")["purity"].max()
        thin = [name for name in field.facies["facies"].unique() if purest.get(name, 0) < PURE]
        if not (thin and self.resolution):
            return []
        logs = seismic_scale(field, 0, self.zones).dropna(subset=_LABELLED)
        tables = []
        for name, rows in logs[logs["facies"].isin(thin)].groupby("facies"):
            message = (
                f"{name} never fills a window of {self.resolution:.3g} m; its density also takes in a few samples "
                "of the logs themselves, in case it thickens between the wells"
            )
            notify(Finding("facies below seismic resolution", message, "note"))
            spaced = (np.arange(THIN_SAMPLES) + 0.5) / THIN_SAMPLES * len(rows)
            tables.append(rows.sort_values("ai").iloc[spaced.astype(int)].assign(thin=True))
        return tables


def facies_codes(probabilities: Array) -> Array:
    """Number the most likely facies from 1, with 0 where all probabilities are zero."""
    return np.where(probabilities.any(axis=1), probabilities.argmax(axis=1) + 1, 0)
