"""A synthetic field together with its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lithozone.model import Field, InputError, Well, facies_table, tops_table

from .drilling import Row
from .earth import Earth
from .rock import COLOURS


@dataclass(frozen=True)
class Synthetic:
    """A generated field.

    Attributes
    ----------
    field
        What a geologist would have: the blind wells have logs, but no tops or facies.
    truth
        The same wells with every true top and, where the field has facies, the true facies of every well.
    blind
        The names of the uninterpreted wells.
    earth
        The earth that the wells were drilled in.
    """

    field: Field
    truth: Field
    blind: tuple[str, ...]
    earth: Earth


def check_counts(wells: int, blind: int) -> None:
    if not 0 <= blind < wells:
        raise InputError(f"{wells} wells cannot include {blind} blind ones; at least one must be interpreted")


def assemble(
    name: str,
    earth: Earth,
    wells: Sequence[Well],
    blind: int,
    tops: list[Row],
    facies: Sequence[Row] = (),
    described: Sequence[Row] = (),
) -> Synthetic:
    """Gather wells, of which the last ``blind`` are uninterpreted, with their true and their described facies."""
    present = {row["facies"] for row in facies}
    settings = {
        "name": name,
        "synthetic": True,
        "zone_order": [unit.name for unit in earth.units if unit.picked],
        "colours": {facies: colour for facies, colour in COLOURS.items() if facies in present},
    }
    truth = Field(
        {well.name: well for well in wells},
        tops_table(tops),
        facies_table(facies),
        name=name,
        synthetic=True,
        settings=settings,
    )
    hidden = tuple(well.name for well in wells[len(wells) - blind :])
    return Synthetic(replace(truth, facies=facies_table(described)).without_answers(hidden), truth, hidden, earth)
