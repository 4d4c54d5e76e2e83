"""The demo field as a seismic inversion would show it: smooth, noisy, and in two-way time."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from lithozone.model import Array

from .drilling import CENTRE
from .earth import Beds, Earth
from .rock import FACIES, Rock, rock_of
from .tidal import CONTACT, HALF_WIDTH, two_way_time

BIN = 50.0  # metres between traces
START, INTERVAL, SAMPLES = 1270, 2.0, 81  # milliseconds, and their number
BLUR = 1.7  # standard deviation of the inversion's response in milliseconds: about 8 m at half height
AI_NOISE, VPVS_NOISE = 0.025, 0.025  # as a share of the impedance, and in Vp/Vs
_NOISE_WIDTHS = (1.2, 1.2, 1)  # inlines, crosslines and samples over which the noise is correlated
_MARGIN = 100  # metres of survey beyond the drilled area
_UNSHOT_CORNER = 12  # traces along each side
_FIRST_ZONE = 2  # the unit that times hang from
_FAR = 60  # squared widths at which the response is held, to keep clear of denormal numbers


@dataclass(frozen=True, eq=False)
class InvertedCubes:
    """Traces of impedance (m/s·g/cm³), Vp/Vs and the true facies, with their line numbers and map positions.

    ``facies`` indexes ``FACIES``: it is the one that fills most of the inversion's response at each sample.
    """

    lines: Array
    places: Array
    ai: Array
    vpvs: Array
    facies: Array


def inverted_cubes(earth: Earth, seed: int = 0) -> InvertedCubes:
    """Return cubes of a tidal field's earth. One corner of the survey was never shot."""
    east, north = np.meshgrid(*(np.arange(-half - _MARGIN, half + _MARGIN + 1, BIN) for half in HALF_WIDTH))
    inline, crossline = np.indices(east.shape)
    shot = inline + crossline >= _UNSHOT_CORNER
    traces = np.concatenate([_inline(earth, *line) for line in zip(east, north, strict=True)])
    rng = np.random.default_rng([seed, 3])
    noise = gaussian_filter(rng.normal(size=(2, *east.shape, SAMPLES)), (0, *_NOISE_WIDTHS))
    noise, traces = noise[:, shot] / noise.std(), traces[shot.ravel()]
    return InvertedCubes(
        np.column_stack([inline[shot] + 101, crossline[shot] + 201]),
        np.column_stack([east[shot], north[shot]]) + CENTRE,
        np.exp(traces[..., 0] + AI_NOISE * noise[0]),
        np.exp(traces[..., 1]) + VPVS_NOISE * noise[1],
        traces[..., 2:].argmax(axis=-1),
    )


def _inline(earth: Earth, east: Array, north: Array) -> Array:
    """Return blurred log impedance, log Vp/Vs and facies shares, shaped ``(traces, samples, 2 + facies)``."""
    beds = earth.beds(east, north)
    tvdss = np.arange(1700.0, 2090.0, 0.7)
    rock = _rock_in_depth(earth, beds, tvdss)
    vp, vs = rock.velocities()
    logs = np.dstack([np.log(vp * rock.density()), np.log(vp / vs), np.eye(len(FACIES))[rock.facies]])

    anchors = np.column_stack([east, north, beds.top[:, earth.first_bed[_FIRST_ZONE]]])
    twt = np.array([two_way_time(anchor, tvdss, velocity) for anchor, velocity in zip(anchors, vp, strict=True)])
    times = START + INTERVAL * np.arange(SAMPLES)
    lag = (times[:, None] - twt[:, None]).astype(np.float32) / BLUR  # shaped (traces, samples, depths)
    # A Gaussian in time, in which slow rock weighs more because it takes longer to cross.
    response = np.exp(-0.5 * np.minimum(lag**2, _FAR)) / vp[:, None].astype(np.float32)
    return response @ logs.astype(np.float32) / response.sum(axis=2, keepdims=True)


def _rock_in_depth(earth: Earth, beds: Beds, tvdss: Array) -> Rock:
    """The earth is thinner than the cube is tall, so its cover and its base are mirrored outward."""
    first, last = beds.top[:, :1], beds.top[:, -1:]
    mirrored = last - np.abs(last - first - np.abs(tvdss - first))
    bed = np.array([np.searchsorted(*column, side="right") - 1 for column in zip(beds.top, mirrored, strict=True)])
    trace = np.arange(len(bed))[:, None]
    return rock_of(earth, beds[trace, bed], bed, CONTACT - tvdss, np.zeros(1))
