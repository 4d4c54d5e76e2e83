"""What every method of picking tops shares."""

from dataclasses import dataclass
from typing import ClassVar

from lithozone.learning.estimator import Estimator
from lithozone.model import Field, MissingData, Well

from .picks import known_tops


@dataclass(kw_only=True, eq=False)
class Picker(Estimator):
    """An estimator whose ``predict`` returns a ``pick_table``."""

    task: ClassVar[str] = "tops"
    default_method: ClassVar[str | None] = "chain"

    @property
    def order_(self) -> tuple[str, ...]:
        """The tops that were learned, shallowest first."""
        raise NotImplementedError


def picked_wells(field: Field) -> list[Well]:
    """Return the wells that have a top to learn from, refusing a field where none of them has a log."""
    known = known_tops(field)
    wells = [well for well in field.wells.values() if any(md is not None for md in known.get(well.name, {}).values())]
    if not wells:
        raise MissingData(f"{field.name} has no tops to learn from; add a tops.csv with the columns well, top and md")
    if not any(well.has_log for well in wells):
        raise MissingData("no well has both tops and a log; `lithozone check` shows how their names were matched")
    return wells
