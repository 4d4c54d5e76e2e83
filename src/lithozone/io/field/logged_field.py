"""A field part way through being read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lithozone.io.logs.log import Log
from lithozone.io.measures import Length
from lithozone.io.tables.rows import Spans, settle_unit
from lithozone.io.tables.table import Table
from lithozone.io.wells.index import WellIndex
from lithozone.model import Array

from .folder import Folder


@dataclass
class LoggedField:
    """A field once its logs are read and matched to wells, against which its tables are then placed.

    ``columns`` gathers, by file, what each heading was taken for.
    """

    folder: Folder
    index: WellIndex
    logs: Mapping[str, Sequence[Log]]
    spans: Spans
    log_units: Collection[str]
    columns: dict[str, dict[str, str]] = field(default_factory=dict)

    def record(self, table: Table) -> None:
        self.columns.setdefault(table.source.label, {}).update(table.roles)

    def unit_for(self, table: Table, well: str, depths: Array) -> Length:
        """Settle the unit of one well's survey or checkshots, which end near where its log does."""
        base = self.spans.get(well, (np.nan, np.nan))[1]
        deepest = np.abs(depths[np.isfinite(depths)]).max(initial=0)
        # Reaching only part of the way down is common, so it counts a little for that reading.
        return settle_unit(table, self.log_units, lambda unit: max(0.6 < deepest * unit.metres / base < 1.8, 0.2))
