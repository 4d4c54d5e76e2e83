"""What logging tools make of the rock: blurred, noisy, miscalibrated and upset by bad hole."""

from collections.abc import Callable, Sequence

import numpy as np

from lithozone.model import Array

from .rock import Rock

UNITS = {
    "GR": "API",
    "RHOB": "g/cm3",
    "NPHI": "v/v",
    "PE": "b/e",
    "RDEP": "ohm.m",
    "DT": "us/ft",
    "DTS": "us/ft",
    "CALI": "in",
}
_DECIMALS = {"RHOB": 3, "NPHI": 4, "RDEP": 3}
_BIT = 8.5  # inches
_PAD_REACH = 0.8  # inches of washout that a pad still closes
_MUD_DENSITY = 1.2  # g/cm³
_FEET_MICROSECONDS = 304_800  # slowness in µs/ft times velocity in m/s


def blurred(values: Array, samples: float) -> Array:
    """Smooth a series with a Gaussian whose standard deviation is given in samples."""
    reach = int(3 * samples) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / samples) ** 2)
    padded = np.concatenate([np.full(reach, values[0]), values, np.full(reach, values[-1])])
    return np.convolve(padded, kernel / kernel.sum(), "valid")


def wander(rng: np.random.Generator, count: int, samples: float) -> Array:
    """Return a random series of about unit variance that changes over so many samples."""
    knots = rng.normal(size=int(count / samples) + 3)
    return 1.22 * np.interp(np.arange(count) / samples + rng.random(), np.arange(len(knots)), knots)


def run_tools(rock: Rock, step: float, curves: Sequence[str], rng: np.random.Generator) -> dict[str, Array]:
    """Log the rock, sampled every ``step`` metres, with one string of tools in one hole."""
    count = len(rock.porosity)

    def seen(values: Array, metres: float) -> Array:
        return blurred(values, metres / step)

    def noise(size: float | Array) -> Array:
        return size * wander(rng, count, 1.6)

    # Shale caves, and more in some holes than others. Pad tools then read mud.
    weakness = wander(rng, count, 2.5 / step) + 0.4 * wander(rng, count, 0.5 / step) + rng.normal(-0.7, 0.5)
    coal = rock.solids[:, 3]
    friable = np.maximum(rock.clay + 0.6 * coal - 0.3, 0)
    washout = seen(np.maximum(weakness, 0) * 9 * friable, 0.2)  # inches over gauge
    standoff = np.maximum(washout - _PAD_REACH, 0)

    # Each tool reads the rock blurred over its own metres, with a calibration error drawn once, and with noise.

    def gamma_ray() -> Array:
        true = seen(rock.gamma_ray(), 0.17) * (1 - 0.02 * washout)
        return np.maximum(true * rng.lognormal(0, 0.09) + rng.normal(3, 4) + noise(0.33 * np.sqrt(true)), 1)

    def density() -> Array:
        true = seen(rock.density(), 0.13) + rng.normal(0, 0.014) + noise(0.011)
        return true - (true - _MUD_DENSITY) * np.tanh(0.09 * standoff * np.exp(noise(0.35)))

    def neutron() -> Array:
        true = seen(rock.neutron(), 0.19)
        return true * rng.lognormal(0, 0.05) + rng.normal(0, 0.008) + 0.022 * standoff + noise(0.004 + 0.025 * true)

    def photoelectric() -> Array:
        barite = rng.exponential(0.12)
        return seen(rock.photoelectric(), 0.1) + barite * (1 + 2.5 * standoff) + noise(0.07)

    def resistivity() -> Array:
        return rng.lognormal(0, 0.08) * np.exp(noise(0.012)) / seen(rock.conductivity(), 0.3)

    def sonic(wave: int) -> Array:
        slowness = seen(_FEET_MICROSECONDS / rock.velocities()[wave], 0.22) * (1 + 0.008 * standoff)
        return slowness * (rng.lognormal(0, 0.008) + noise(0.005) + 0.012 * wander(rng, count, 1.2 / step))

    def caliper() -> Array:
        mudcake = 0.25 * seen(rock.porosity > 0.15, 0.2)
        return _BIT + 0.1 + washout - mudcake + noise(0.03 + 0.05 * washout)

    tools: dict[str, Callable[[], Array]] = {
        "GR": gamma_ray,
        "RHOB": density,
        "NPHI": neutron,
        "PE": photoelectric,
        "RDEP": resistivity,
        "DT": lambda: sonic(0),
        "DTS": lambda: sonic(1),
        "CALI": caliper,
    }
    return {name: tools[name]().round(_DECIMALS.get(name, 2)) for name in curves}
