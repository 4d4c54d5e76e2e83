"""Sections and a slice of a facies cube, thinned to what a figure can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lithozone.model import Array, Finding
from lithozone.runtime.monitor import notify

from .volume import FaciesVolume

MOST_COLUMNS, MOST_WELLS = 600, 7


@dataclass(frozen=True, eq=False)
class CubeSection:
    """Facies ``codes`` shaped ``(positions, levels)``, with NaN where there is no trace.

    ``wells`` holds for each well drawn on it a table of ``position``, ``level`` and ``facies``.
    """

    title: str
    axis: str
    positions: Array
    levels: Array
    codes: Array
    wells: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class CubeSlice:
    """Facies ``codes`` at one ``level`` and their ``places``, on a grid of inlines by crosslines.

    Places are eastings and northings in metres or, unless ``mapped``, crossline and inline numbers.
    """

    level: float
    codes: Array
    places: Array
    mapped: bool


def line_sections(volume: FaciesVolume) -> list[CubeSection]:
    """Return the middle inline and the middle crossline; nothing for a 2-D line."""
    lines, numbers, sections = volume.tie.survey.lines, volume.tie.survey.numbers, []
    for axis, names in enumerate(
        [("Inline", "Crossline"), ("Crossline", "Inline")] if volume.tie.ai.line_bytes else []
    ):
        line = np.sort(lines[:, axis])[len(lines) // 2]
        positions, chosen = np.unique(lines[:, 1 - axis]), lines[:, axis] == line
        traces = np.full(len(positions), -1)
        traces[np.searchsorted(positions, lines[chosen, 1 - axis])] = numbers[chosen]
        thin = slice(None, None, len(positions) // MOST_COLUMNS + 1)
        sections.append(CubeSection(f"{names[0]} {line}", names[1], positions[thin], *_codes(volume, traces[thin])))
    return sections


def well_section(
    volume: FaciesVolume, samples: pd.DataFrame | None, wells: Sequence[str] | None = None
) -> CubeSection | None:
    """Return a section from well to well, or a 2-D line with the wells that lie on it.

    ``samples`` are those of ``check_wells``. By default up to seven wells with facies are taken, along
    the field's long axis. A cube with no well in it gives None.
    """
    survey, tied = volume.tie.survey, {} if samples is None else dict(list(samples.groupby("well")))
    for name in wells or ():
        if name not in tied:
            notify(Finding("well left off the section", "it could not be placed in the classified window", well=name))
    paths = {name: volume.tie.field.wells[name].position(rows["md"])[:, :2] for name, rows in tied.items()}
    with_facies = {name: paths[name].mean(axis=0) for name, rows in tied.items() if rows["facies"].notna().any()}
    names = [name for name in wells or () if name in tied] or _along_the_field(with_facies)
    if not volume.tie.ai.line_bytes:
        traces = survey.numbers[:: len(survey.numbers) // MOST_COLUMNS + 1]
        sticks = {name: tied[name].assign(position=tied[name]["trace"] + 1) for name in names}
        return CubeSection("The line", "Trace", traces + 1, *_codes(volume, traces), sticks)
    if not names:
        return None

    from scipy.spatial import KDTree

    corners = np.array([paths[name].mean(axis=0) for name in names])
    legs = np.diff(corners, axis=0)
    along = np.append(0, np.cumsum(np.hypot(*legs.T)))
    # Run on past the first and the last well; through a lone well, from west to east.
    headings = np.array([_unit(leg) for leg in (legs if len(legs) else [np.zeros(2)])])
    margin = max(0.08 * along[-1], (4 if along[-1] else 30) * survey.spacing)
    route = np.vstack([corners[0] - margin * headings[0], corners, corners[-1] + margin * headings[-1]])
    positions = np.linspace(-margin, along[-1] + margin, MOST_COLUMNS)
    places = np.column_stack([np.interp(positions, [-margin, *along, positions[-1]], axis) for axis in route.T])
    known = np.isfinite(survey.places[:, 0])
    metres, nearest = KDTree(survey.places[known]).query(places)
    reach = 1.5 * survey.spacing * np.sqrt(volume.tie.ai.traces / len(survey.numbers))
    traces = np.where(metres <= reach, survey.numbers[known][nearest], -1)
    sticks = {
        name: tied[name].assign(position=along[at] + (paths[name] - corners[at]) @ headings[min(at, len(headings) - 1)])
        for at, name in enumerate(names)
    }
    return CubeSection("Section through the wells", "Distance (m)", positions, *_codes(volume, traces), sticks)


def level_slice(volume: FaciesVolume, level: float | None = None) -> CubeSlice | None:
    """Return the slice nearest a time or depth, by default in the middle of the window; None for a 2-D line."""
    survey, cube, levels = volume.tie.survey, volume.open("facies.sgy"), _levels(volume)
    if not volume.tie.ai.line_bytes:
        return None
    chosen = float(levels[len(levels) // 2 if level is None else np.abs(levels - level).argmin()])
    values = np.zeros(len(survey.numbers))
    for block in cube.blocks(16_000_000):
        rows = slice(*np.searchsorted(survey.numbers, [block.start, block.stop]))
        traces, numbers = cube.mapped(block), survey.numbers[rows] - block.start
        values[rows] = _picked(traces.stored["values"], numbers, (chosen - traces.starts()[numbers]) / cube.interval)
    (inlines, row), (crosslines, column) = (np.unique(numbers, return_inverse=True) for numbers in survey.lines.T)
    codes = np.full((len(inlines), len(crosslines)), np.nan)
    codes[row, column] = values
    grid = np.dstack([*np.meshgrid(crosslines, inlines), np.ones(codes.shape)])
    known = np.isfinite(survey.places[:, 0])
    # A fitted plane also places the cells that a ragged outline lacks.
    to_map, _, rank, _ = np.linalg.lstsq(grid[row, column][known], survey.places[known])
    mapped = rank == 3 and survey.spacing > 0
    return CubeSlice(chosen, codes, grid @ to_map if mapped else grid[..., :2], bool(mapped))


def _levels(volume: FaciesVolume) -> Array:
    levels, (top, base), step = volume.tie.ai.levels, volume.window, volume.tie.ai.interval
    return np.asarray(levels[(levels > top - step) & (levels < base + step)])


def _codes(volume: FaciesVolume, numbers: Array) -> tuple[Array, Array]:
    cube, levels, there = volume.open("facies.sgy"), _levels(volume), numbers >= 0
    traces, codes = cube.read(numbers[there]), np.full((len(numbers), len(levels)), np.nan)
    position = (levels - traces.starts()[:, None]) / cube.interval
    codes[there] = _picked(traces.values(), np.arange(there.sum())[:, None], position)
    return levels, codes


def _picked(values: Array, traces: Array, position: Array) -> Array:
    sample = position.round().astype(int)
    held = sample.clip(0, values.shape[1] - 1)
    return np.where(sample == held, values[traces, held], 0)


def _unit(vector: Array) -> Array:
    return np.asarray(vector / np.hypot(*vector)) if vector.any() else np.array([1.0, 0.0])


def _along_the_field(places: dict[str, Array]) -> list[str]:
    """From each stretch of the field's long axis, take the well nearest that axis."""
    if len(places) < 2:
        return list(places)
    centred = np.array(list(places.values())) - np.mean(list(places.values()), axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    along, across = (centred @ axes.T).T * np.sign(axes[0, 0] or 1)
    stretches = np.array_split(np.argsort(along), min(MOST_WELLS, len(places)))
    return [list(places)[stretch[np.abs(across[stretch]).argmin()]] for stretch in stretches]
