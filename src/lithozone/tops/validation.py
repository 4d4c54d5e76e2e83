"""How well a picker does on wells that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lithozone.learning.splits import well_folds, with_relatives
from lithozone.model import METRES, Field, InputError, MissingData
from lithozone.runtime.monitor import track, without_findings

from .base import Picker
from .chain.evidence.structure import expected_depths
from .chain.framework import Framework, build_framework
from .chain.importance import MOST_WELLS, curve_importance
from .chain.picker import TopPicker
from .chain.references import NOBODY

TOLERANCE = {"m": 1.0, "ft": 3.0}
THICK_ZONE_TOLERANCES = ((150.0, 15), (50.0, 5))  # past this median vertical thickness in metres, this many times that


@dataclass(frozen=True, eq=False)
class Validation:
    """Blind picks beside the interpreter's. Depths and errors are in ``unit``; a hit is within ``tolerance``.

    Attributes
    ----------
    picks
        A row per pick that a person placed inside a log. ``error`` is ours less theirs, empty where we gave none.
        ``structure_error`` is that of mapping the top from other wells without looking at a log, and
        ``nearest_well_error`` that of copying its level from the nearest well.
    importance
        For the default picker, ``curve_importance`` on the blind wells.
    blind_picks
        Every top of the scored wells as picked blind, in the form that ``predict`` returns.
    """

    picks: pd.DataFrame
    unit: str
    tolerance: float
    method: str
    folds: int
    importance: pd.DataFrame | None = None
    blind_picks: pd.DataFrame | None = None

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of ``by_top`` over all tops."""
        return {"wells": self.picks["well"].nunique(), "folds": self.folds, **self._figures(self.picks)}

    @property
    def by_top(self) -> pd.DataFrame:
        """A row per top: how often it was found, its errors, and how often the 80% range held."""
        return pd.DataFrame({"top": top, **self._figures(rows)} for top, rows in self.picks.groupby("top", sort=False))

    @property
    def by_distance(self) -> pd.DataFrame:
        """Errors in four bands of distance to the nearest interpreted well."""
        placed = self.picks.dropna(subset="distance_km")
        bands = np.ceil(4 * placed["distance_km"].rank(method="max", pct=True))
        rows = [
            {
                "distance_km": f"{band['distance_km'].min():.2f} to {band['distance_km'].max():.2f}",
                **self._figures(band),
            }
            for _, band in placed.groupby(bands)
        ]
        return pd.DataFrame(
            rows, columns=["distance_km", "picks", "mae", "median", "structure_mae", "nearest_well_mae"]
        )

    def _figures(self, picks: pd.DataFrame) -> dict[str, Any]:
        found, error = picks.dropna(subset="md"), picks["error"].abs()
        return {
            "picks": len(picks),
            "found": len(found) / len(picks),
            "mae": error.mean(),
            "median": error.median(),
            "hit_rate": (error <= self.tolerance + 1e-3).mean(),
            "coverage80": found["md_true"].between(found["md_low"] - 1e-3, found["md_high"] + 1e-3).mean(),
            "width80": (found["md_high"] - found["md_low"]).median(),
            "structure_mae": picks["structure_error"].abs().mean(),
            "nearest_well_mae": picks["nearest_well_error"].abs().mean(),
        }

    def _repr_html_(self) -> str:
        return str(self.by_top.round(2).to_html(index=False, na_rep=""))


def validate(
    field: Field, picker: Picker, folds: int = 5, tolerance: float | None = None, scored_folds: int | None = None
) -> Validation:
    """Cross-validate by well: train a copy of the picker without each fold's tops, and pick that fold blind.

    Parameters
    ----------
    folds
        How many groups the wells are dealt into. A well is held out with its parent and sidetracks, logged or not.
    tolerance
        The error that still counts as a hit, in the field's unit. By default it is 1 m or 3 ft, and 5 or 15 times
        that where the median zone is over 50 or 150 m thick.
    scored_folds
        Score only this many of the folds.
    """
    if folds < 2:
        raise InputError(f"folds cannot be {folds}: validation needs at least 2")
    field, picker = field.without_picks(), picker.for_field(field)
    truth = scored_picks(field)
    groups = well_folds(field, list(truth["well"].unique()), folds, getattr(picker, "random_state", 0))
    if len(groups) < 2:
        raise MissingData(
            "validation needs at least two wells with tops inside their logs, not sidetracks of each other"
        )
    scored = groups[:scored_folds]
    results = [
        _blind_fold(field, picker, blind, MOST_WELLS // len(scored) + 1) for blind in track(scored, "Validating")
    ]
    blind_picks = pd.concat([result.picks for result in results], ignore_index=True)
    baselines = pd.concat([result.baselines for result in results], ignore_index=True)
    picks = _errors(field, truth[truth["well"].isin(blind_picks["well"])], blind_picks, baselines)
    importance = _mean_importance([result.importance for result in results if result.importance is not None])
    tolerance = usual_tolerance(field) if tolerance is None else tolerance
    return Validation(picks, field.tops_unit, tolerance, picker.method, len(groups), importance, blind_picks)


def usual_tolerance(field: Field) -> float:
    """Return the error that counts as a hit, in the field's unit. It follows the zones, and no setting of a picker."""
    tops = field.horizons.dropna(subset="md").sort_values("md")
    thickness = np.concatenate([[], *(np.diff(field.wells[well].tvd(md)) for well, md in tops.groupby("well")["md"])])
    usual = np.median(thickness[thickness > 0]) if (thickness > 0).any() else 0.0
    multiple = next((multiple for least, multiple in THICK_ZONE_TOLERANCES if usual > least), 1)
    return TOLERANCE[field.tops_unit] * multiple


class _FoldResult(NamedTuple):
    picks: pd.DataFrame
    baselines: pd.DataFrame
    importance: pd.DataFrame | None


def _blind_fold(field: Field, picker: Picker, blind: Sequence[str], importance_wells: int) -> _FoldResult:
    rest = field.without_answers(with_relatives(field, blind))
    with without_findings():  # they would describe this fold, and not the user's field
        fitted = picker.clone().fit(rest)
    picks = fitted.predict(rest, blind)
    if isinstance(fitted, TopPicker):
        framework, importance = fitted.model_.framework, curve_importance(field, fitted, blind[:importance_wells])
    else:
        framework, importance = build_framework(rest, None, None), None
    return _FoldResult(picks, _baselines(rest, framework, blind), importance)


def _errors(field: Field, truth: pd.DataFrame, blind_picks: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    """Return the table of ``Validation.picks``, by top and well."""
    ours = blind_picks[["well", "top", "md", "md_low", "md_high", "probability", "status"]]
    picks = truth.merge(ours.drop_duplicates(["well", "top"]), how="left").merge(baselines, how="left")
    scale = METRES[field.tops_unit]
    for baseline in ("structure", "nearest_well"):
        picks[f"{baseline}_error"] = (picks.pop(baseline) - picks["md_true"]) / scale
    picks["md_true"] /= scale
    picks["error"] = picks["md"] - picks["md_true"]
    rank = {top: number for number, top in enumerate(field.stratigraphy.order)}
    picks = picks.sort_values("well").sort_values("top", key=lambda tops: tops.map(rank), kind="stable")
    return picks.reset_index(drop=True).round(4)


def _mean_importance(folds: Sequence[pd.DataFrame]) -> pd.DataFrame | None:
    if not folds:
        return None
    means = pd.concat(folds).groupby(["curve", "unit"], as_index=False).mean().dropna().round(3)
    return means[["curve", "importance", "unit"]].sort_values("importance", ascending=False)


def scored_picks(field: Field) -> pd.DataFrame:
    """Return ``well``, ``top`` and ``md_true`` (metres) of the picks that a person placed inside a log."""
    own = field.horizons[field.horizons["origin"] == "person"].dropna(subset="md")
    own = own.sort_values("md").drop_duplicates(["well", "top"]).sort_index()
    logged = {well.name: (well.md[0], well.md[-1]) for well in field.wells.values() if well.has_log}
    inside = [
        well in logged and logged[well][0] <= md <= logged[well][1] for well, md in own[["well", "md"]].to_numpy()
    ]
    return own.loc[inside, ["well", "top", "md"]].rename(columns={"md": "md_true"})


def _baselines(field: Field, framework: Framework, wells: Sequence[str]) -> pd.DataFrame:
    """Return the measured depth of each top by structure alone and by the nearest well's level, in metres."""
    references, rows = framework.references, []
    for well in field.select(wells):
        if (grid := framework.grid(well)) is None:
            continue
        mapped, _ = expected_depths(references, grid, NOBODY)
        for number, node in enumerate(framework.nodes):
            position = grid.position[int(np.clip(np.nan_to_num(grid.cell(mapped[number])), 0, len(grid) - 1))]
            nearest, distance = references.nearest_with_level(number, references.locate(position), 1, NOBODY)
            if len(nearest):
                copied = references.position[nearest[0], number, 2] - grid.position[0, 2] + grid.depth[0]
                placed = np.isfinite([*position[:2], *references.position[nearest[0], number, :2]]).all()
                depths = grid.md_at(np.array([mapped[number], copied]))
                rows += [(well.name, top, *depths, distance[0] / 1000 if placed else np.nan) for top in node]
    table = pd.DataFrame(rows, columns=["well", "top", "structure", "nearest_well", "distance_km"])
    return table.astype({"well": str, "top": str, "structure": float, "nearest_well": float, "distance_km": float})
