"""Sections and a slice of a facies cube, thinned to what a figure can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lithozone.io.segy.geometry import HEADER_BLOCK
from lithozone.model import Array, Finding
from lithozone.runtime.monitor import notify

from .tie import OFF_TRACE
from .volume import FaciesVolume

MOST_COLUMNS, MOST_WELLS = 600, 7
#: A section runs on past its end wells by a share of its length, and by at least so many traces.
_SHARE_BEYOND, _TRACES_BEYOND, _TRACES_AROUND_LONE_WELL = 0.08, 4, 30
_EAST = np.array([1.0, 0.0])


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
    if not volume.tie.ai.line_bytes:
        return []
    survey, names, sections = volume.tie.survey, ("Inline", "Crossline"), []
    for fixed, running in ((0, 1), (1, 0)):
        middle = np.sort(survey.lines[:, fixed])[len(survey.lines) // 2]
        on_line = survey.lines[:, fixed] == middle
        positions = np.unique(survey.lines[:, running])
        traces = np.full(len(positions), -1)
        traces[np.searchsorted(positions, survey.lines[on_line, running])] = survey.numbers[on_line]
        thinned = slice(None, None, len(positions) // MOST_COLUMNS + 1)
        title = f"{names[fixed]} {middle}"
        sections.append(CubeSection(title, names[running], positions[thinned], *_codes(volume, traces[thinned])))
    return sections


def well_section(
    volume: FaciesVolume, samples: pd.DataFrame | None, wells: Sequence[str] | None = None
) -> CubeSection | None:
    """Return a section from well to well, or a 2-D line with the wells that lie on it.

    ``samples`` are those of ``check_wells``. By default up to seven wells with facies are taken, along
    the field's long axis. A cube with no well in it gives None.
    """
    tied = {} if samples is None else {str(name): rows for name, rows in samples.groupby("well")}
    for name in wells or ():
        if name not in tied:
            notify(Finding("well left off the section", "it could not be placed in the classified window", well=name))
    paths = {name: volume.tie.field.wells[name].position(rows["md"])[:, :2] for name, rows in tied.items()}
    with_facies = {name: paths[name].mean(axis=0) for name, rows in tied.items() if rows["facies"].notna().any()}
    names = [name for name in wells or () if name in tied] or _along_the_field(with_facies)
    if volume.tie.ai.line_bytes:
        return _through_wells(volume, {name: tied[name] for name in names}, paths) if names else None
    numbers = volume.tie.survey.numbers
    traces = numbers[:: len(numbers) // MOST_COLUMNS + 1]
    sticks = {name: tied[name].assign(position=tied[name]["trace"] + 1) for name in names}
    return CubeSection("The line", "Trace", traces + 1, *_codes(volume, traces), sticks)


def _through_wells(volume: FaciesVolume, wells: dict[str, pd.DataFrame], paths: dict[str, Array]) -> CubeSection:
    """Return the section that runs straight from each well to the next, and a little beyond the two ends."""
    corners = np.array([paths[name].mean(axis=0) for name in wells])
    legs = np.diff(corners, axis=0)
    along = np.append(0, np.cumsum(np.hypot(*legs.T)))
    headings = [_heading(leg) for leg in legs] or [_EAST]
    traces_beyond = _TRACES_BEYOND if along[-1] else _TRACES_AROUND_LONE_WELL
    margin = max(_SHARE_BEYOND * along[-1], traces_beyond * volume.tie.survey.spacing)
    route = np.vstack([corners[0] - margin * headings[0], corners, corners[-1] + margin * headings[-1]])
    positions = np.linspace(-margin, along[-1] + margin, MOST_COLUMNS)
    places = np.column_stack([np.interp(positions, [-margin, *along, positions[-1]], axis) for axis in route.T])
    sticks = {}
    for number, (name, rows) in enumerate(wells.items()):
        heading = headings[min(number, len(headings) - 1)]
        sticks[name] = rows.assign(position=along[number] + (paths[name] - corners[number]) @ heading)
    levels, codes = _codes(volume, _nearest_traces(volume, places))
    return CubeSection("Section through the wells", "Distance (m)", positions, levels, codes, sticks)


def _nearest_traces(volume: FaciesVolume, places: Array) -> Array:
    """Return the nearest trace of the thinned survey, or -1 off its edge."""
    survey = volume.tie.survey
    known = np.isfinite(survey.places[:, 0])
    metres, nearest = KDTree(survey.places[known]).query(places)
    thinned_spacing = survey.spacing * np.sqrt(volume.tie.ai.traces / len(survey.numbers))
    return np.where(metres <= OFF_TRACE * thinned_spacing, survey.numbers[known][nearest], -1)


def level_slice(volume: FaciesVolume, level: float | None = None) -> CubeSlice | None:
    """Return the slice nearest a time or depth, by default in the middle of the window; None for a 2-D line."""
    survey, cube, levels = volume.tie.survey, volume.open("facies.sgy"), _levels(volume)
    if not volume.tie.ai.line_bytes:
        return None
    chosen = float(levels[len(levels) // 2 if level is None else np.abs(levels - level).argmin()])
    values = np.zeros(len(survey.numbers))
    for block in cube.blocks(HEADER_BLOCK):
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


def _heading(vector: Array) -> Array:
    return np.asarray(vector / np.hypot(*vector)) if vector.any() else _EAST


def _along_the_field(places: dict[str, Array]) -> list[str]:
    """From each stretch of the field's long axis, take the well nearest that axis."""
    if len(places) < 2:
        return list(places)
    centred = np.array(list(places.values())) - np.mean(list(places.values()), axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    along, across = (centred @ axes.T).T * np.sign(axes[0, 0] or 1)
    stretches = np.array_split(np.argsort(along), min(MOST_WELLS, len(places)))
    return [list(places)[stretch[np.abs(across[stretch]).argmin()]] for stretch in stretches]
