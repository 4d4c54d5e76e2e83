"""A well as a classifier meets it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lithozone.learning.splits import families
from lithozone.model import Array, Field, Well

Logs = dict[str, Array]


@dataclass(frozen=True, eq=False)
class WellRecord:
    """A well with its rows of the field's tops and facies (metres), and the names of it and its sidetracks."""

    well: Well
    tops: pd.DataFrame
    beds: pd.DataFrame
    family: frozenset[str]

    @property
    def has_tops(self) -> bool:
        return bool(self.tops["md"].notna().any())


@dataclass(frozen=True, eq=False)
class LabelledWell:
    """A well to learn from: its cleaned input curves, and each facies' share of each sample (zeros if unlabelled)."""

    record: WellRecord
    logs: Logs
    shares: Array

    @property
    def well(self) -> Well:
        return self.record.well

    @property
    def labelled(self) -> Array:
        return np.asarray(self.shares.any(axis=1))


def well_records(field: Field, wells: Iterable[Well]) -> list[WellRecord]:
    family = families(field.wells.values())
    members: dict[int, set[str]] = {}
    for name, number in family.items():
        members.setdefault(number, set()).add(name)
    tops, no_tops = dict(list(field.zone_tops.groupby("well", sort=False))), field.zone_tops.iloc[:0]
    beds, no_beds = dict(list(field.facies.groupby("well", sort=False))), field.facies.iloc[:0]
    return [
        WellRecord(
            well, tops.get(well.name, no_tops), beds.get(well.name, no_beds), frozenset(members[family[well.name]])
        )
        for well in wells
    ]
