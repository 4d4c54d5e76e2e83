"""Which curves the default picker leans on."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from lithozone.logs.curve_choice import measured
from lithozone.model import METRES, Array, Field, Well
from lithozone.runtime.parallel import spread
from lithozone.tops.picks import Known, known_tops

from .features import PER_PROCESS
from .picker import TopPicker

MOST_WELLS = 30


def curve_importance(field: Field, picker: TopPicker, wells: Iterable[str] | None = None) -> pd.DataFrame:
    """Return by how much the mean error of blind picks rises when each curve is withheld, in the field's unit.

    A curve that others can stand in for scores low, however good it is alone. The only curve has no score.
    """
    own = known_tops(field, origins=("person",))
    items = [(well, own[well.name]) for well in field.select(wells) if well.name in own and well.has_log]
    items = items[:: max(1, len(items) // MOST_WELLS)]
    per_process = PER_PROCESS // (len(picker.model_.framework.curves) + 1) + 1
    errors = pd.DataFrame(
        np.concatenate(list(spread(partial(_errors, picker, field.crs), items, "Withholding curves", per_process)))
    )
    rise = errors.iloc[:, 1:].sub(errors[0], axis=0).mean().to_numpy() / METRES[field.tops_unit]
    table = pd.DataFrame(
        {"curve": picker.model_.framework.curves, "importance": rise.round(3), "unit": field.tops_unit}
    )
    return table.sort_values("importance", ascending=False, ignore_index=True)


def _errors(picker: TopPicker, crs: str | None, item: tuple[Well, Known]) -> Array:
    """Return each top's error with all curves, then without each in turn."""
    well, known = item
    curves = picker.model_.framework.curves
    # Give stand-ins their final names first, so that withholding a curve also withholds its stand-in.
    logs = {name: values for name in curves if (values := measured(well, name)) is not None}
    logs |= {name: well.curves[name] for name in ("CALI",) if name in well.curves}
    errors: list[Array] = []
    for withheld in (None, *curves):
        if withheld and withheld not in logs:
            errors.append(errors[0])
            continue
        partial_well = replace(well, curves={name: values for name, values in logs.items() if name != withheld})
        picks = picker.solve(picker.weigh(partial_well, crs), {}).picks
        errors.append(np.abs([pick.md for pick in picks] - np.array([known.get(p.top) for p in picks], dtype=float)))
    return np.array(errors).T
