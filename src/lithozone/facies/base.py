"""What every facies classifier shares: its labels, its table of results and its model file."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field as Limits

from lithozone.learning.estimator import Estimator
from lithozone.learning.model_file import StoredModel, grouped
from lithozone.logs.cleaning import Cleaning
from lithozone.logs.curve_choice import cleaned_logs, has_rock_curve, lithology_curves
from lithozone.logs.derived import DERIVED, Petrophysics, petrophysics
from lithozone.model import METRES, Array, Field, Finding, MissingData, Well, zones_at
from lithozone.runtime.monitor import capture_findings, notify
from lithozone.runtime.parallel import spread
from lithozone.spatial.projection import on_map

from .beds import choose_beds, cost_matrix
from .codes import with_codes
from .core_shift import CoreShift, ShortLength, check_stated, shift_core
from .labels import check_classes, commonest_facies, facies_names, named, report_outside, sample_shares
from .novelty import NoveltyDetector, watched_curves
from .wells import LabelledWell, Logs, WellRecord, well_records

MOSTLY_UNFAMILIAR = 0.2  # of a well, for a finding
SHARED_SETTINGS = ("curves", "cleaning", "core_shift", "max_shift", "balance", "min_thickness", "random_state")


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
    proportions_
        Each facies' share of the labelled samples.
    codes_
        The user's code for each facies, where the labels came with codes.
    crs_
        The map that the wells learned from were on. Other wells are moved onto it to be classified.
    shifts_
        What was done with each core run.
    """

    task: ClassVar[str] = "facies"
    default_method: ClassVar[str | None] = "ensemble"
    shared_settings: ClassVar[tuple[str, ...]] = SHARED_SETTINGS

    curves: Sequence[str] | None = None
    cleaning: Cleaning = "plausible"
    core_shift: CoreShift = "auto"
    max_shift: ShortLength | None = None
    balance: Annotated[float, Limits(ge=0, le=1)] = 0.0
    min_thickness: ShortLength = 0.0
    random_state: Annotated[int, Limits(ge=0)] = 0

    @abstractmethod
    def _learn(self, field: Field, wells: Sequence[LabelledWell], rng: np.random.Generator) -> None:
        """Learn the method's own state. It may also set ``boundary_price_``."""

    @abstractmethod
    def _probabilities(self, record: WellRecord, logs: Logs) -> Array:
        """Return each sample's probability of each facies. Rows that are not ``_usable`` are ignored."""

    @abstractmethod
    def _own_state(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return what ``_learn`` learned, as JSON and as named arrays."""

    @abstractmethod
    def _restore_own_state(self, details: dict[str, Any], stored: StoredModel) -> None:
        """Take back what ``_own_state`` gave."""

    @abstractmethod
    def _verify(self) -> None:
        """Raise ValueError if the method's arrays are unsound. It is called on saving and on opening."""

    def _choose_curves(self, field: Field, wells: Sequence[LabelledWell]) -> tuple[str, ...]:
        return self.curves_

    def _usable(self, logs: Logs) -> Array:
        """Mark the samples that can be classified."""
        return has_rock_curve(logs)

    @property
    def uses_zones(self) -> bool:
        """Whether the method learns from the zones that the tops give."""
        return False

    @classmethod
    def field_settings(cls, field: Field) -> dict[str, Any]:
        """Return what ``[facies]`` says for this method; ``net`` there is for net-to-gross."""
        return {name: value for name, value in super().field_settings(field).items() if name != "net"}

    def _fit(self, field: Field) -> None:
        rng = np.random.default_rng(self.random_state)
        self.unit_, self.crs_ = field.facies_unit, field.crs
        self.codes_ = {name: int(code) for name, code in field.facies_codes.items()}
        self.petrophysics_ = petrophysics(field)
        self.boundary_price_ = 0.0
        names = facies_names(field)
        settled, self.shifts_ = shift_core(field, self.core_shift, self.max_shift)
        check_stated(self.core_shift, field, self.shifts_)
        wells = self._labelled_wells(settled, names)
        self._learn(settled, wells, rng)
        shares = np.vstack([well.shares[well.labelled] for well in wells])
        self.proportions_ = shares.sum(axis=0, dtype=float) / shares.sum(dtype=float)
        watched = np.vstack([self._watched(well.logs)[well.labelled] for well in wells])
        self.novelty_ = NoveltyDetector.fit(watched, shares.argmax(axis=1), rng)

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
            user's own label at log depth. Where the labels came with codes, ``facies_code`` follows. Samples
            without the input curves have no facies.
        """
        self.check_fitted()
        weight = self.proportions_**-self.balance
        weight /= weight @ self.proportions_
        costs = cost_matrix(penalty, self.classes_) * weight[:, None]
        chosen = on_map(field.select(wells), field.crs, self.crs_)
        if field.facies["well"].isin([well.name for well in chosen]).any():
            with capture_findings():
                field, _ = shift_core(field, self.core_shift, self.max_shift)
        work = partial(type(self)._table, self, costs, field.facies_unit)
        tables = [table for table in spread(work, well_records(field, chosen), "Classifying") if table is not None]
        if not tables:
            raise MissingData(f"no well to classify has the curves learned from ({', '.join(self.curves_)})")
        return with_codes(pd.concat(tables, ignore_index=True), field.facies_codes, self.codes_)

    def _stored(self) -> tuple[dict[str, Any], dict[str, Array]]:
        self._verify()
        self.novelty_.verify()
        own_details, own_arrays = self._own_state()
        shared = {"unit": self.unit_, "petrophysics": vars(self.petrophysics_), "boundary_price": self.boundary_price_}
        details = {
            "classes": self.classes_,
            "curves": self.curves_,
            "codes": self.codes_,
            "crs": self.crs_,
            "shifts": self.shifts_.to_dict("list"),
            "learned": shared | own_details,
        }
        return details, grouped("training", {"proportions": self.proportions_}) | self.novelty_.arrays() | own_arrays

    def _restore(self, stored: StoredModel) -> None:
        details, learned = stored.details, stored.details["learned"]
        self.classes_ = tuple(details["classes"])
        self.curves_ = tuple(details["curves"])
        self.shifts_ = pd.DataFrame(details["shifts"])
        self.unit_ = learned["unit"]
        self.petrophysics_ = Petrophysics(**learned["petrophysics"])
        # Format 1 has no codes and no CRS, and a boundary price only for the ensemble.
        self.codes_ = details.get("codes", {})
        self.crs_ = details.get("crs")
        self.boundary_price_ = learned.get("boundary_price", 0.0)
        self.proportions_ = stored.group("training")["proportions"]
        if self.proportions_.shape != (len(self.classes_),):
            raise ValueError("the arrays are for other facies")
        self.novelty_ = NoveltyDetector.from_stored(stored)
        self._restore_own_state(learned, stored)
        self._verify()
        self.novelty_.verify()

    def _with_derived(self, well: Well, curves: Iterable[str]) -> Well:
        wanted = {curve.upper() for curve in curves} & set(DERIVED)
        return self.petrophysics_.added_to(well) if wanted else well

    def _logs(self, well: Well) -> Logs:
        return cleaned_logs(self._with_derived(well, self.curves_), self.curves_, self.cleaning)

    def _watched(self, logs: Logs) -> Array:
        return np.column_stack([logs[curve] for curve in watched_curves(self.curves_)])

    def _labelled_wells(self, field: Field, names: Sequence[str]) -> list[LabelledWell]:
        """Settle ``curves_`` and ``classes_``, and return the wells that have labels beside those curves."""
        records = well_records(field, field.select(field.facies["well"].unique()))
        if not records:
            raise MissingData(f"no well of {field.name} has both facies and a log; check that their well names match")
        candidates = [self._with_derived(record.well, self.curves or ()) for record in records]
        self.curves_ = lithology_curves(candidates, self.curves)
        wells = []
        for record in records:
            well, logs = record.well, self._logs(record.well)
            report_outside(record.beds, well, well.md[has_rock_curve(logs)], field)
            wells.append(LabelledWell(record, logs, sample_shares(record.beds, well.md, well.step, names)))

        self.curves_ = self._choose_curves(field, wells)
        wells = [self._on_chosen_curves(well) for well in wells]
        counts = pd.DataFrame({one.well.name: one.shares.sum(axis=0) for one in wells}, names).T
        self.classes_ = check_classes(counts, field)
        kept = [names.index(name) for name in self.classes_]
        return [replace(well, shares=well.shares[:, kept]) for well in wells if well.labelled.any()]

    def _on_chosen_curves(self, well: LabelledWell) -> LabelledWell:
        logs = {curve: well.logs[curve] for curve in self.curves_}
        return replace(well, logs=logs, shares=well.shares * self._usable(logs)[:, None])

    def _table(self, costs: Array, unit: str, record: WellRecord) -> pd.DataFrame | None:
        well, logs = record.well, self._logs(record.well)
        usable = self._usable(logs)
        if not (well.has_log and usable.any()):
            notify(Finding("well not classified", f"not classified: {_what_lacks(well, logs)}", "error", well.name))
            return None
        probabilities = np.where(usable[:, None], self._probabilities(record, logs), np.nan).astype(float)
        thinnest = self.min_thickness * METRES[self.unit_]
        facies = choose_beds(well.md, well.step, probabilities @ costs, self.boundary_price_, thinnest)
        unfamiliar = self.novelty_.unfamiliar(self._watched(logs))
        if (share := unfamiliar[usable].mean()) > MOSTLY_UNFAMILIAR:
            message = f"{share:.0%} of the log is unlike any rock learned from; distrust facies marked unfamiliar"
            notify(Finding("unfamiliar rock", message, well=well.name))
        probabilities = probabilities.round(4)
        return pd.DataFrame(
            {
                "well": well.name,
                "md": (well.md / METRES[unit]).round(4),
                "unit": unit,
                "facies": named(self.classes_, facies),
                **{f"p_{name}": column for name, column in zip(self.classes_, probabilities.T, strict=True)},
                "confidence": probabilities[np.arange(len(facies)), facies],
                "unfamiliar": np.where(usable, unfamiliar, np.nan),
                "zone": pd.array(zones_at(record.tops, well.md), dtype="str"),
                "given_facies": commonest_facies(record.beds, well),
            }
        )


def _what_lacks(well: Well, logs: Logs) -> str:
    if not well.has_log:
        return "it has no log"
    lacking = ", ".join(curve for curve, values in logs.items() if not np.isfinite(values).any())
    return f"it lacks {lacking or 'a depth where all input curves are logged'}"
