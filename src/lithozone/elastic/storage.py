"""The logs that a classifier learned from, as the arrays of a model file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lithozone.model import Array

from .upscaling import RockLog

#: Each array's key in the file, and its name in ``RockLog``. The keys must never change.
_KEYS = {"md": "md", "tvd": "tvd", "ai": "ai", "vpvs": "vpvs", "vp": "vp", "porosity": "porosity", "zones": "in_zones"}


def stored_logs(logs: Sequence[RockLog]) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return JSON details, and the wells' samples end to end."""
    arrays = {key: np.concatenate([getattr(log, name) for log in logs]) for key, name in _KEYS.items()}
    arrays["facies"], names = pd.factorize(np.concatenate([log.facies for log in logs]))
    return {"wells": {log.well: len(log.md) for log in logs}, "facies": list(names)}, arrays


def restored_logs(details: Mapping[str, Any], arrays: Mapping[str, Array]) -> list[RockLog]:
    columns = {name: arrays[key] for key, name in _KEYS.items()}
    columns["facies"] = np.array([*details["facies"], None], object)[arrays["facies"]]  # -1 is no facies
    logs, first = [], 0
    for well, count in details["wells"].items():
        logs.append(RockLog(well, **{name: values[first : first + count] for name, values in columns.items()}))
        first += count
    return logs
