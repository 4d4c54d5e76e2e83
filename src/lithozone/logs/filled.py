"""Filling several curves of a field, and writing them so that they never pass for measured ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lithozone import io
from lithozone.learning.settings import configure
from lithozone.model import Field, Finding, MissingData, Well
from lithozone.runtime.monitor import notify, track

from .cleaning import is_logarithmic
from .filling import CurveFiller

#: Filled unless others are named. The rest depend on the hole and the mud, which other logs do not tell.
USUAL_TARGETS = ("GR", "RHOB", "NPHI", "PE", "DT", "DTS", "RDEP")


@dataclass(frozen=True, eq=False)
class FilledLogs:
    """The columns of :meth:`CurveFiller.predict` for each curve, their ``units``, and a row of ``scores`` for each."""

    logs: pd.DataFrame
    scores: pd.DataFrame
    units: Mapping[str, str]

    def write(
        self,
        path: str | Path,
        format: str | None = None,
        inputs: Iterable[Path] = (),
        wells: Mapping[str, Well] | None = None,
    ) -> list[Path]:
        """Write the logs as ``lithozone.io.write_logs`` does, stamped as predictions."""
        units, words = dict[str, str](), dict[str, str]()
        for curve, mae, unit in self.scores[["curve", "mae", "unit"]].itertuples(index=False):
            units |= {f"{curve}_{part}": self.units[curve] for part in ("FILLED", "LOW", "HIGH")}
            words[f"{curve}_FILLED"] = f"{curve} with gaps predicted, held-out mean error {mae:.3g} {unit}"
            words |= {f"{curve}_{end}": f"{curve} {end.lower()} end of the 80% range" for end in ("LOW", "HIGH")}
            words[f"{curve}_IS_FILLED"] = f"{curve} 1 if predicted, 0 if measured"
        return io.write_logs(self.logs, path, format, inputs, units=units, descriptions=words, wells=wells)


def fill(
    field: Field,
    targets: Sequence[str] | None = None,
    wells: Sequence[str] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> FilledLogs:
    """Fill the named curves, or each usual log that has gaps, in the named wells or in all that need it.

    ``settings`` are those of :class:`CurveFiller`, over any under ``[logs]`` in the field's own.
    """
    stored = CurveFiller.field_settings(field)
    targets = targets or [layer["target"] for layer in (settings or {}, stored) if "target" in layer][:1]
    tables, scores, units = [], [], {}
    for target in track(targets or _with_gaps(field, wells), "Filling curves"):
        filler = configure(CurveFiller, settings or {}, {"target": target})
        try:
            table = filler.fit(field).predict(field, wells)
        except MissingData as error:
            if targets:
                raise
            notify(Finding("curve not filled", f"{target}: {error}"))
            continue
        curve = filler.target_
        if curve not in units:
            units[curve] = filler.unit_
            tables.append(table.set_index(["well", "md", "unit"]))
            scores.append(_score_row(filler, table))
    if not tables:
        raise MissingData(f"none of {', '.join(USUAL_TARGETS)} has a gap that can be filled; name the curve to fill")
    logs = pd.concat(tables, axis=1).reset_index().sort_values(["well", "md"], ignore_index=True)
    return FilledLogs(logs, pd.DataFrame(scores).round(4), units)


def _score_row(filler: CurveFiller, table: pd.DataFrame) -> dict[str, Any]:
    curve = filler.target_
    return {
        "curve": curve,
        "filled": int(table[f"{curve}_IS_FILLED"].sum()),
        "held_out": filler.split_,
        "unit": f"log10 {filler.unit_}" if is_logarithmic(curve) else filler.unit_,
        **filler.scores_,
    }


def _with_gaps(field: Field, wells: Sequence[str] | None) -> list[str]:
    held = [curve for curve in USUAL_TARGETS if any(curve in well.curves for well in field.wells.values())]
    gappy = set()
    for well in field.select(wells):
        known = {curve: np.isfinite(well.curves.get(curve, np.full(len(well.md), np.nan))) for curve in held}
        anything = np.any(list(known.values()), axis=0)
        gappy |= {curve for curve in held if (anything & ~known[curve]).any()}
    return [curve for curve in held if curve in gappy]
