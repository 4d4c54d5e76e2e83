"""Facies from impedance and Vp/Vs, by Bayes' rule on a density for each facies."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field as Limits

from lithozone.learning.estimator import Estimator
from lithozone.learning.model_file import StoredModel
from lithozone.learning.settings import setting_names
from lithozone.model import METRES, Array, Field, Finding, InputError, MissingData
from lithozone.runtime.monitor import capture_findings, notify

from .inversion import Inversion
from .pdfs import Pdf
from .rock_physics import FaciesLines
from .settings import WORKFLOW_SETTINGS, is_for_facies, stated_settings
from .storage import restored_logs, stored_logs
from .training_set import training_samples, usable_attributes
from .upscaling import COARSEST, SAMPLES_PER_WINDOW, RockLog, rock_logs, seismic_scale
from .well_logs import ATTRIBUTES, check_logs

USUAL_RESOLUTION = 8.0  # metres, until there are cubes to measure


@dataclass(frozen=True)
class CubeResponse:
    """How an inversion sees the rock.

    Attributes
    ----------
    resolution
        The vertical thickness in metres that it averages over.
    errors, correlation
        A standard deviation as a share of the impedance and, if there is a Vp/Vs cube, one in Vp/Vs;
        and the correlation between the two.
    facies_scale
        A sample's facies is the commonest over so many metres; by default over the resolution. For cubes it is no
        more than two samples, so that a blurred cube is asked the same question as a sharp one, and is less sure.
    """

    resolution: float
    errors: tuple[float, ...]
    correlation: float = 0.0
    facies_scale: float | None = None


@dataclass(kw_only=True, eq=False)
class ElasticClassifier(Estimator):
    """Classify facies from acoustic impedance and Vp/Vs, or impedance alone, at the scale of a seismic inversion.

    ``fit`` learns from the field's facies wherever there are elastic logs too. It sets ``classes_``, ``pdfs_`` and
    ``priors_``; the ``response_`` that they allow for; ``samples_``, which were learned from; and the lines
    ``porosity_`` (against impedance) and ``velocity_`` (against porosity), which are None without porosity.

    Attributes
    ----------
    resolution
        The vertical thickness in metres that logs are averaged over; 0 for the logs as they are. By default 8 m,
        and for classifying cubes their own, as measured at the wells.
    ai_error, vpvs_error
        The inversion's error, which widens every density: a standard deviation as a share of the impedance
        (0.05 is 5%), and one in Vp/Vs. By default none, and for classifying cubes their own.
    priors
        The relative share of each facies; by default its share of the wells' thickness.
    zones
        Learn from these zones only.
    reach
        A sample further than about this many kernel widths from every well sample stays unclassified.
    """

    task: ClassVar[str] = "elastic"
    method: ClassVar[str] = "kde"

    resolution: Annotated[float, Limits(ge=0, le=COARSEST)] | None = None
    ai_error: Annotated[float, Limits(ge=0, le=0.5)] | None = None
    vpvs_error: Annotated[float, Limits(ge=0, le=1)] | None = None
    priors: dict[str, Annotated[float, Limits(ge=0, allow_inf_nan=False)]] | None = None
    zones: tuple[str, ...] = ()
    reach: Annotated[float, Limits(gt=0, le=6)] = 4.0

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        others = {*setting_names(Inversion), *WORKFLOW_SETTINGS}
        stated = stated_settings(field)
        return {name: value for name, value in stated.items() if name not in others and not is_for_facies(name)}

    @property
    def attributes(self) -> list[str]:
        """What the fitted classifier takes: ``ai``, and ``vpvs`` unless the wells or the cubes lack it."""
        return list(ATTRIBUTES)[: len(self.response_.errors)]

    def for_cubes(self, measured: CubeResponse, without: Collection[str] = ()) -> Self:
        """Return a copy that has learned again, for cubes like these and ``without`` some wells.

        A resolution or an error in the settings wins over the measured one.
        """
        self.check_fitted()
        adapted, hidden = copy(self), set(without)
        adapted._learn_logs([log for log in self.logs_ if log.well not in hidden], self._overriding(measured))
        return adapted

    def learn(self, samples: pd.DataFrame) -> Self:
        """Learn the densities and priors alone, from rows that all have ``facies``, ``ai`` and perhaps ``vpvs``."""
        if not self.is_fitted:
            errors = tuple(0.0 for name in ATTRIBUTES if name in samples)
            self.response_ = self._overriding(CubeResponse(USUAL_RESOLUTION, errors))
        groups = {str(name): rows[self.attributes].to_numpy() for name, rows in samples.groupby("facies")}
        # Windows overlap, so there is only about one new sample in every half window.
        independent = 2 / SAMPLES_PER_WINDOW if self.response_.resolution else 1
        self.samples_ = samples
        self.classes_ = tuple(groups)
        self.pdfs_ = [
            Pdf.estimate(points, self.response_.errors, independent * len(points), self.response_.correlation)
            for points in groups.values()
        ]
        self.priors_ = self._priors({name: len(points) for name, points in groups.items()})
        self.porosity_: FaciesLines | None = None
        self.velocity_: FaciesLines | None = None
        return self

    def probabilities(self, ai: ArrayLike, vpvs: ArrayLike | None = None) -> Array:
        """Return each facies' probability, shaped ``(n, facies)``, from impedance in m/s·g/cm³ and Vp/Vs.

        It is ``prior * density``, scaled to sum to one. The row of a sample that is unknown, or far from every
        facies, is all zeros.
        """
        self.check_fitted()
        if vpvs is None and "vpvs" in self.attributes:
            raise InputError("this classifier learned from impedance and Vp/Vs; give vpvs too")
        points = np.column_stack([ai] if vpvs is None else [ai, vpvs])[:, : len(self.attributes)]
        nearness = np.array([pdf.nearness(points) for pdf in self.pdfs_])
        joint = nearness * (self.priors_ * [pdf.height for pdf in self.pdfs_])[:, None]
        familiar = nearness[self.priors_ > 0].max(axis=0) >= np.exp(-(self.reach**2) / 2)
        return np.divide(joint, joint.sum(axis=0), out=np.zeros_like(joint), where=familiar).T

    def classify(self, ai: ArrayLike, vpvs: ArrayLike | None = None) -> Array:
        """Return the name of the most likely facies, or None for a sample that stays unclassified."""
        return self.names(facies_codes(self.probabilities(ai, vpvs)))

    def names(self, codes: Array) -> Array:
        """Return the facies that each code stands for: None for 0, and ``classes_`` from 1."""
        return np.asarray(np.array([None, *self.classes_], dtype=object)[codes])

    def predict(self, field: Field, wells: Iterable[str] | None = None) -> pd.DataFrame:
        """Classify the wells' own averaged logs: ``well, md, unit, ai, vpvs, facies`` and ``p_<facies>``."""
        self.check_fitted()
        chosen = replace(field, wells={well.name: well for well in field.select(wells)})
        rows = seismic_scale(chosen, self.response_.resolution, self.zones)
        rows = rows.dropna(subset=self.attributes, ignore_index=True)
        probabilities = self.probabilities(rows["ai"], rows["vpvs"])
        table = rows.assign(md=rows["md"] / METRES[field.facies_unit], unit=field.facies_unit)
        table = table[["well", "md", "unit", "ai", "vpvs"]].assign(facies=self.names(facies_codes(probabilities)))
        return table.join(pd.DataFrame(probabilities, columns=[f"p_{name}" for name in self.classes_]))

    def _fit(self, field: Field) -> None:
        check_logs(field)
        described = list(field.facies["facies"].unique())
        if unknown := [name for name in self.priors or () if name not in described]:
            raise InputError(f"there is a prior for {unknown[0]!r}, but the facies are {', '.join(described)}")
        names = [name for name in field.facies["well"].unique() if name in field.wells]
        logs = [log.around_facies() for log in rock_logs(field, self.zones, names) if pd.notna(log.facies).any()]
        errors = (0.0,) * len(usable_attributes(logs))
        self._learn_logs(logs, self._overriding(CubeResponse(USUAL_RESOLUTION, errors)))

    def _learn_logs(self, logs: Sequence[RockLog], response: CubeResponse) -> None:
        self.logs_ = logs
        self.response_ = response
        samples = training_samples(logs, response.resolution, response.facies_scale, self.attributes) if logs else None
        if samples is None or samples["facies"].nunique() < 2:
            place = f"in {', '.join(self.zones)}" if self.zones else "in any well"
            raise MissingData(
                f"fewer than two facies are described {place} where there are elastic logs; "
                'describe more, or learn from predicted facies with facies="predicted"'
            )
        self.learn(samples)
        self.porosity_ = FaciesLines.fit(samples, "ai", "porosity", self.classes_)
        self.velocity_ = FaciesLines.fit(samples, "porosity", "vp", self.classes_)
        described = {name for log in logs for name in pd.unique(log.facies[log.in_zones]) if name}
        for name in sorted(described - {*self.classes_}):
            needed = " and ".join(ATTRIBUTES[attribute] for attribute in self.attributes)
            notify(Finding("facies without elastic logs", f"{name} nowhere has {needed}; cubes will lack it"))

    def _overriding(self, measured: CubeResponse) -> CubeResponse:
        stated = (self.ai_error, self.vpvs_error)[: len(measured.errors)]
        errors = tuple(found if own is None else own for own, found in zip(stated, measured.errors, strict=True))
        if errors != measured.errors:
            measured = replace(measured, errors=errors, correlation=0.0)
        if self.resolution is not None:
            measured = replace(measured, resolution=self.resolution, facies_scale=None)
        return measured

    def _priors(self, counts: dict[str, int]) -> Array:
        shares: dict[str, Any] = self.priors or counts
        if lacking := [name for name in counts if name not in shares]:
            raise InputError(f"priors leave out {', '.join(lacking)}; give every facies one, or 0 to rule it out")
        weights = np.array([shares[name] for name in counts], float)
        if not weights.any():
            raise InputError(f"the priors of {', '.join(counts)} are all 0; at least one must be more")
        return np.asarray(weights / weights.sum())

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The logs are stored, and not the densities, since those depend on the cubes that the model will meet."""
        details, arrays = stored_logs(self.logs_)
        response = self.response_
        return details | {
            "response": [response.resolution, response.errors, response.correlation, response.facies_scale]
        }, arrays

    def _restore(self, stored: StoredModel) -> None:
        self.zones = tuple(self.zones)
        resolution, errors, correlation, facies_scale = stored.details["response"]
        with capture_findings():  # they were reported when it was fitted
            logs = restored_logs(stored.details, stored.arrays)
            self._learn_logs(logs, CubeResponse(resolution, tuple(errors), correlation, facies_scale))


def facies_codes(probabilities: Array) -> Array:
    """Number the most likely facies from 1, with 0 where all probabilities are zero."""
    return np.where(probabilities.any(axis=1), probabilities.argmax(axis=1) + 1, 0)
