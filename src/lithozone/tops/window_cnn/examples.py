"""The interpreted zones of a field as labelled images, and their division into training, validation and test."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lithozone.correlation.well_grid import WellGrid
from lithozone.learning.splits import families
from lithozone.model import Array, Field, Finding, Well
from lithozone.runtime.monitor import notify
from lithozone.runtime.parallel import spread
from lithozone.spatial.projection import on_map
from lithozone.tops.picks import known_tops

from .features import WindowFeatures, beds_by_well
from .images import WellTops, cut_zones, profiles, usual_thicknesses
from .network import ROWS
from .settings import WindowSettings

FEWEST_FAMILIES = 5  # with fewer, whole wells cannot be spared for both validation and test


@dataclass(frozen=True, eq=False)
class InterpretedWell:
    """A well with its known tops and its measured features."""

    name: str
    tops: WellTops
    grid: WellGrid


def interpreted_wells(
    field: Field, wells: Iterable[Well], order: Sequence[str], features: WindowFeatures
) -> list[InterpretedWell]:
    """Return those of the wells that have a picked top and one of the curves."""
    known, beds = known_tops(field), beds_by_well(field)
    wells = on_map(wells, field.crs, features.crs)
    picked = [(well, WellTops.of(well, known.get(well.name, {}), order)) for well in wells]
    picked = [(well, tops) for well, tops in picked if np.isfinite(tops.depth).any()]
    items = [(well, beds.get(well.name)) for well, _ in picked]
    grids = spread(partial(_measured, features), items, "Preparing features")
    pairs = zip(picked, grids, strict=True)
    return [InterpretedWell(well.name, tops, grid) for (well, tops), grid in pairs if grid is not None]


def zone_images(
    wells: Sequence[InterpretedWell], order: Sequence[str], features: WindowFeatures
) -> tuple[pd.DataFrame, Array]:
    """Return a row for each whole zone (``well``, ``zone``, vertical ``thickness`` in metres) and its image."""
    usual = usual_thicknesses([well.tops for well in wells])
    rows, images = [], [np.empty((len(features.names), ROWS, 0), np.float32)]
    for well in wells:
        zones, first, samples = cut_zones(well.tops, well.grid, len(features.curves), usual)
        logs = features.filled(features.scale(well.grid, well.tops.interval(well.grid)))
        images.append(profiles(logs, first, samples, features.stepped))
        rows += [(well.name, order[zone], size * features.step) for zone, size in zip(zones, samples, strict=True)]
    return pd.DataFrame(rows, columns=["well", "zone", "thickness"]), np.concatenate(images, axis=-1)


def assign_roles(field: Field, wells: Sequence[str], settings: WindowSettings, rng: np.random.Generator) -> Array:
    """Deal images, given by their ``wells``, to ``test``, then the rest to ``validation`` and ``training``."""
    family: Mapping[str, int] = families(field.wells.values())
    group = pd.factorize(np.array([family[well] for well in wells]))[0]
    too_few = group.max() + 1 < FEWEST_FAMILIES
    if settings.split == "wells" and too_few:
        message = (
            f"with under {FEWEST_FAMILIES} separate interpreted wells, zones are held out instead of whole wells, "
            "so the test accuracy flatters; `lithozone tops validate` holds wells out"
        )
        notify(Finding("few wells", message, "note"))
    if settings.split == "zones" or too_few:
        group = np.arange(len(wells))
    groups = group.max() + 1
    test = min(round(settings.test_share * groups), groups - 2)  # one is left to train on, and one to validate
    validation = max(1, round(settings.validation_share * (groups - test)))
    roles = np.repeat(["test", "validation", "training"], [test, validation, groups - test - validation])
    return np.asarray(rng.permutation(roles)[group])


def _measured(features: WindowFeatures, item: tuple[Well, pd.DataFrame | None]) -> WellGrid | None:
    return features.measure(*item)
