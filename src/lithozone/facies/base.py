"""What every facies classifier shares: its labels, its table of results and its model file."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.learning.estimator import Estimator
from lithozone.learning.kernels import expansion
from lithozone.learning.model_file import StoredModel, grouped
from lithozone.learning.splits import families
from lithozone.logs.cleaning import Cleaning
from lithozone.logs.curve_choice import cleaned_logs, has_rock_curve, lithology_curves
from lithozone.logs.derived import DERIVED, Petrophysics, petrophysics
from lithozone.model import METRES, Array, Field, Finding, MissingData, Well, zones_at
from lithozone.runtime.monitor import capture_findings, notify
from lithozone.runtime.parallel import spread

from .beds import choose_beds, cost_matrix
from .core_shift import CoreShift, check_stated, shift_core
from .labels import check_classes, facies_names, report_outside, sample_shares
from .novelty import fit_familiar, unfamiliar, watched_curves

Arrays = dict[str, Array]
Length = Annotated[float, Limits(ge=0, le=200)]
MOSTLY_UNFAMILIAR = 0.2  # of a well, for a finding


@dataclass(frozen=True, eq=False)
class Site:
    """A well as a classifier meets it: its tops and beds in metres, and its own and its sidetracks' names."""

    well: Well
    tops: pd.DataFrame
    beds: pd.DataFrame
    family: frozenset[str]


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled well: its cleaned input curves, and each facies' share of each sample (zeros where unlabelled)."""

    site: Site
    logs: Arrays
    shares: Array

    @property
    def labelled(self) -> Array:
        return np.asarray(self.shares.any(axis=1))


def sites(field: Field, wells: Iterable[Well]) -> list[Site]:
    family, members = families(field.wells.values()), dict[int, set[str]]()
    for name, number in family.items():
        members.setdefault(number, set()).add(name)
    tables = [
        (dict(list(table.groupby("well", sort=False))), table.iloc[:0]) for table in (field.zone_tops, field.facies)
    ]
    return [
        Site(well, *(by_well.get(well.name, empty) for by_well, empty in tables), frozenset(members[family[well.name]]))  # type: ignore[call-arg]
        for well in wells
    ]


@dataclass(kw_only=True, eq=False)
class FaciesMethod(Estimator):
    """The settings and behaviour of every facies classifier. Lengths are in the unit of the facies table.

    Parameters
    ----------
    curves
        The curves to learn from; ``VSH`` and ``PHI`` are derived where a well lacks them.
    cleaning
        ``plausible``, ``pauta`` or ``off``; see :func:`lithozone.logs.cleaned`.
    core_shift, max_shift
        How core is moved to log depth; see :func:`shift_core`.
    balance
        From 0 to 1: how far rare facies are favoured when choosing. At 1 every facies counts alike.
        The probabilities stay those of the rock as it was met.
    min_thickness
        No predicted bed is thinner.

    Attributes
    ----------
    classes_, curves_
        The facies and the curves that were learned.
    shifts_
        What was done with each core run.
    """

    task: ClassVar[str] = "facies"
    default_method: ClassVar[str | None] = "ensemble"
    shared_settings: ClassVar[tuple[str, ...]] = (
        "curves",
        "cleaning",
        "core_shift",
        "max_shift",
        "balance",
        "min_thickness",
        "random_state",
    )

    curves: Sequence[str] | None = None
    cleaning: Cleaning = "plausible"
    core_shift: CoreShift = "auto"
    max_shift: Length | None = None
    balance: Annotated[float, Limits(ge=0, le=1)] = 0.0
    min_thickness: Length = 0.0
    random_state: Annotated[int, Limits(ge=0)] = 0

    @property
    def uses_zones(self) -> bool:
        return False

    @abstractmethod
    def _learn(self, field: Field, examples: Sequence[Example], rng: np.random.Generator) -> None:
        """Put all that is learned into ``arrays_`` (groups of arrays) and ``details_`` (JSON)."""

    @abstractmethod
    def _chances(self, site: Site, logs: Arrays) -> Array:
        """Return each sample's probability of each facies. Rows that are not ``_usable`` are ignored."""

    def _replay(self, group: str) -> Array:
        """Compute from a group's arrays what its library gave for its probe rows."""
        return expansion(self.arrays_[group], self.arrays_[group]["probe"])

    def _choose_curves(self, field: Field, examples: Sequence[Example]) -> tuple[str, ...]:
        return self.curves_

    def _usable(self, logs: Arrays) -> Array:
        """Mark the samples that can be classified."""
        return has_rock_curve(logs)

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return what ``[facies]`` says for this method; ``net`` there is for net-to-gross."""
        return {name: value for name, value in super().field_settings(field).items() if name != "net"}

    def _fit(self, field: Field) -> None:
        """Learn from the field's facies, after moving core to log depth."""
        rng = np.random.default_rng(self.random_state)
        self.arrays_: dict[str, Arrays] = {}
        self.details_: dict[str, Any] = {"unit": field.facies_unit, "petrophysics": vars(petrophysics(field))}
        names = facies_names(field)
        settled, self.shifts_ = shift_core(field, self.core_shift, self.max_shift)
        check_stated(self.core_shift, field, self.shifts_)
        examples = self._examples(settled, names)
        self._learn(settled, examples, rng)
        shares = np.vstack([example.shares[example.labelled] for example in examples])
        self.arrays_["training"] = {"proportions": shares.sum(axis=0, dtype=float) / shares.sum(dtype=float)}
        watched = np.vstack([self._watched(example.logs)[example.labelled] for example in examples])
        for subset, machine in fit_familiar(watched, shares.argmax(axis=1), rng).items():
            self.arrays_[f"familiar {subset}"] = machine

    def predict(
        self, field: Field, wells: Iterable[str] | None = None, penalty: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        """Return a row for each log sample of the named wells, or of all, in the unit of the facies table.

        Parameters
        ----------
        penalty
            The cost of each mistake (rows true, columns predicted). The facies of least expected cost is chosen.

        Returns
        -------
        predictions
            ``well, md, unit, facies``, a ``p_<facies>`` for each, ``confidence`` (the probability of the chosen
            one), ``unfamiliar`` (1 for rock unlike the training data), ``zone``, and ``given_facies``, the
            user's own label at log depth. Samples without the input curves have no facies.
        """
        self.check_fitted()
        weight = self.arrays_["training"]["proportions"] ** -self.balance
        costs = (
            cost_matrix(penalty, self.classes_) * (weight / (weight @ self.arrays_["training"]["proportions"]))[:, None]
        )
        chosen = field.select(wells)
        if field.facies["well"].isin([well.name for well in chosen]).any():
            with capture_findings():
                field, _ = shift_core(field, self.core_shift, self.max_shift)
        work = partial(type(self)._table, self, costs, field.facies_unit)
        tables = [table for table in spread(work, sites(field, chosen), "Classifying") if table is not None]
        if not tables:
            raise MissingData(f"no well to classify has the curves learned from ({', '.join(self.curves_)})")
        return pd.concat(tables, ignore_index=True)

    def _stored(self) -> tuple[dict[str, Any], Arrays]:
        self._verify()
        details: dict[str, Any] = {"classes": self.classes_, "curves": self.curves_, "learned": self.details_}
        details["shifts"] = self.shifts_.to_dict("list")
        arrays = {name: array for group, held in self.arrays_.items() for name, array in grouped(group, held).items()}
        return details, arrays

    def _restore(self, stored: StoredModel) -> None:
        self.classes_, self.curves_ = tuple(stored.details["classes"]), tuple(stored.details["curves"])
        self.details_, self.shifts_ = stored.details["learned"], pd.DataFrame(stored.details["shifts"])
        self.arrays_ = {group: stored.group(group) for group in {name.partition("/")[0] for name in stored.arrays}}
        if self.arrays_["training"]["proportions"].shape != (len(self.classes_),):
            raise ValueError("the arrays are for other facies")
        self._verify()

    def _verify(self) -> None:
        for group, held in self.arrays_.items():
            if "probe" in held and not np.allclose(self._replay(group), held["expected"], rtol=1e-3, atol=5e-3):
                raise ValueError(f"the arrays of {group} do not predict as the fitted model did")

    def _with_derived(self, well: Well, curves: Iterable[str]) -> Well:
        wanted = {curve.upper() for curve in curves} & set(DERIVED)
        return Petrophysics(**self.details_["petrophysics"]).added_to(well) if wanted else well

    def _logs(self, well: Well) -> Arrays:
        return cleaned_logs(self._with_derived(well, self.curves_), self.curves_, self.cleaning)

    def _watched(self, logs: Arrays) -> Array:
        return np.column_stack([logs[curve] for curve in watched_curves(self.curves_)])

    def _examples(self, field: Field, names: Sequence[str]) -> list[Example]:
        labelled = sites(field, field.select(field.facies["well"].unique()))
        if not labelled:
            raise MissingData(
                f"no well of {field.name} has both facies and a log; `lithozone check` shows what was read"
            )
        wells = [self._with_derived(site.well, self.curves or ()) for site in labelled]
        self.curves_ = lithology_curves(wells, self.curves)
        examples = [
            Example(site, self._logs(site.well), sample_shares(site.beds, site.well.md, site.well.step, names))
            for site in labelled
        ]
        for example in examples:
            logged = has_rock_curve(example.logs)
            report_outside(example.site.beds, example.site.well, example.site.well.md[logged], field)
        self.curves_ = self._choose_curves(field, examples)
        for number, example in enumerate(examples):
            logs = {curve: example.logs[curve] for curve in self.curves_}
            examples[number] = replace(example, logs=logs, shares=example.shares * self._usable(logs)[:, None])
        counts: Mapping[str, Array] = {example.site.well.name: example.shares.sum(axis=0) for example in examples}
        self.classes_ = check_classes(pd.DataFrame(counts, names).T, field)
        kept = [names.index(name) for name in self.classes_]
        return [replace(example, shares=example.shares[:, kept]) for example in examples if example.labelled.any()]

    def _table(self, costs: Array, unit: str, site: Site) -> pd.DataFrame | None:
        well = site.well
        logs = self._logs(well)
        usable = self._usable(logs)
        if not (well.has_log and usable.any()):
            lacking = ", ".join(curve for curve, values in logs.items() if not np.isfinite(values).any())
            why = (
                f"it lacks {lacking or 'a depth where all input curves are logged'}"
                if well.has_log
                else "it has no log"
            )
            notify(Finding("well not classified", f"not classified: {why}", "error", well.name))
            return None
        chances = np.where(usable[:, None], self._chances(site, logs), np.nan).astype(float)
        thinnest = self.min_thickness * METRES[self.details_["unit"]]
        facies = choose_beds(well.md, well.step, chances @ costs, self.details_.get("boundary_price", 0.0), thinnest)
        machines = {group.split()[1]: held for group, held in self.arrays_.items() if group.startswith("familiar")}
        strange = unfamiliar(machines, self._watched(logs))
        if (share := strange[usable].mean()) > MOSTLY_UNFAMILIAR:
            message = f"{share:.0%} of the log is unlike any rock learned from; distrust facies marked unfamiliar"
            notify(Finding("unfamiliar rock", message, well=well.name))
        own = list(site.beds["facies"].unique())
        given = sample_shares(site.beds, well.md, well.step, own)
        given = np.column_stack([np.zeros(len(given)), given]).argmax(axis=1) - 1
        return pd.DataFrame(
            {
                **{"well": well.name, "md": (well.md / METRES[unit]).round(4), "unit": unit},
                "facies": named(self.classes_, facies),
                **{f"p_{name}": chance for name, chance in zip(self.classes_, chances.round(4).T, strict=True)},
                "confidence": chances[np.arange(len(facies)), facies].round(4),
                "unfamiliar": np.where(usable, strange, np.nan),
                "zone": pd.array(zones_at(site.tops, well.md), dtype="str"),
                "given_facies": named(own, given),
            }
        )


def named(names: Sequence[str], numbers: Array) -> Any:
    """Return the name for each number as a text column; -1 has none."""
    return pd.array([*names, None], dtype="str").take(numbers)
