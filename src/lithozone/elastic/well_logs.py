"""Impedance and Vp/Vs in the wells, brought to the scale that seismic sees."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lithozone.logs.cleaning import cleaned
from lithozone.logs.derived import Petrophysics, petrophysics
from lithozone.model import Array, Field, InputError, Well, facies_at, zones_at
from lithozone.model.curves import CATALOGUE

SAMPLES_PER_WINDOW = 8
_FEET_MICROSECONDS = 304_800  # slowness in µs/ft times velocity in m/s


def elastic_logs(well: Well) -> dict[str, Array]:
    """Return ``ai`` (m/s·g/cm³), ``vpvs``, ``vp`` (m/s) and ``density`` (g/cm³) on the well's depths.

    The well's own AI and VPVS curves are taken as given. Elsewhere they come from sonic, shear and
    density, as slownesses, velocities or impedances. Whatever cannot be derived is NaN.
    """
    vp = _first(cleaned(well, "VP"), _FEET_MICROSECONDS / cleaned(well, "DT"))
    vs = _first(cleaned(well, "VS"), _FEET_MICROSECONDS / cleaned(well, "DTS"))
    density = cleaned(well, "RHOB")
    ai = _first(cleaned(well, "AI"), vp * density)
    vp = _first(vp, ai / density)
    vpvs = _first(cleaned(well, "VPVS"), vp / vs, ai / cleaned(well, "SI"))
    lowest, highest = CATALOGUE["VPVS"].plausible
    return {
        "ai": ai,
        "vpvs": np.where((vpvs >= lowest) & (vpvs <= highest), vpvs, np.nan),
        "vp": vp,
        "density": ai / vp,
    }


def seismic_scale(field: Field, resolution: float, zones: Sequence[str] = ()) -> pd.DataFrame:
    """Return the wells' logs and facies averaged over ``resolution`` metres of vertical thickness.

    Elastic logs are Backus averages: the P and shear moduli are averaged harmonically and density
    arithmetically. A sample takes the commonest facies in its window. A window that is more than half
    empty gives nothing. Samples are an eighth of a window apart, or the log's own if those are coarser;
    a resolution of 0 returns the logs as they are.

    Returns
    -------
    samples
        ``well``, ``md`` and ``tvd`` (m), ``ai``, ``vpvs``, ``vp``, ``porosity``, ``facies`` and its ``purity`` (its
        share of the window), for the samples in ``zones`` (all, if none are named) with an impedance or a facies.
    """
    if unknown := [zone for zone in zones if zone not in field.stratigraphy.order]:
        known = ", ".join(field.stratigraphy.order) or "none, since it has no tops"
        raise InputError(f"there is no zone {unknown[0]!r} in {field.name}; its zones are {known}")
    rock, beds, tops = (
        petrophysics(field),
        *(dict(list(rows.groupby("well"))) for rows in (field.facies, field.zone_tops)),
    )
    tables = []
    for well in field.wells.values():
        if well.has_log and (well.name in beds or {"AI", "VP", "DT"} & {*well.curves}):
            facies = facies_at(beds[well.name], well.md) if well.name in beds else np.full(len(well.md), None)
            table = _upscaled(well, facies, _porosity(well, rock), resolution)
            if zones:
                table = table[pd.Index(zones_at(tops.get(well.name, field.zone_tops[:0]), table["md"])).isin(zones)]
            tables.append(table.dropna(subset=["ai", "facies"], how="all"))
    if not tables:
        check_logs(field)
    return pd.concat(tables, ignore_index=True)


def check_logs(field: Field) -> None:
    """Refuse a field in which no well gives both impedance and Vp/Vs, saying which log is lacking."""
    shear = impedance = False
    for well in field.wells.values():
        logs = elastic_logs(well)
        if np.isfinite(logs["ai"] * logs["vpvs"]).any():
            return
        shear |= any(np.isfinite(cleaned(well, name)).any() for name in ("DTS", "VS", "SI", "VPVS"))
        impedance |= bool(np.isfinite(logs["ai"]).any())
    if not shear:
        lack = "has a shear log (DTS, VS, SI or VPVS), so Vp/Vs cannot be related to facies"
    elif not impedance:
        lack = "has an impedance log (AI), or a sonic (DT or VP) with a density (RHOB)"
    else:
        lack = "has sonic, shear and density logs at the same depths"
    raise InputError(f"no well in {field.name} {lack}; add one, or name yours as a curve alias in lithozone.toml")


def _first(*choices: Array) -> Array:
    """Return the first of the curves that has a value, depth by depth."""
    return choices[0] if len(choices) == 1 else np.where(np.isfinite(choices[0]), choices[0], _first(*choices[1:]))


def _porosity(well: Well, rock: Petrophysics) -> Array:
    own = (cleaned(well, name) for name in ("PHIT", "PHI", "PHIE"))
    return next((curve for curve in own if np.isfinite(curve).any()), rock.porosity(well))


def _upscaled(well: Well, facies: Array, porosity: Array, resolution: float) -> pd.DataFrame:
    logs, tvd = elastic_logs(well), well.tvd(well.md)
    if resolution <= 0:
        del logs["density"]
        columns = {**logs, "porosity": porosity, "facies": facies, "purity": 1.0}
        return pd.DataFrame({"well": well.name, "md": well.md, "tvd": tvd, **columns})
    # Thickness crossed, which goes on growing where a hole climbs. A jump in depth is a gap, not a thick sample.
    crossed = np.append(0, np.cumsum(np.abs(np.diff(tvd))))
    edges = np.concatenate([[0], (crossed[1:] + crossed[:-1]) / 2, crossed[-1:]])
    thickness = np.minimum(np.diff(edges), 2 * well.step)
    centres = np.arange(0, crossed[-1], resolution / SAMPLES_PER_WINDOW)
    rows = np.unique(np.searchsorted(crossed, centres))
    window = crossed[rows] + [[-resolution / 2], [resolution / 2]]

    def total(values: Array) -> Array:
        above, below = np.interp(window, edges, np.append(0, np.cumsum(values * thickness)))
        return np.asarray(below - above)

    def mean(values: Array) -> Array:
        known = np.isfinite(values)
        filled = total(known)
        return np.where(filled >= 0.499 * resolution, total(np.where(known, values, 0)) / (filled + 1e-12), np.nan)

    # Where only impedance is given, density is taken as constant, and then cancels out of impedance and Vp/Vs.
    usual = np.nanmedian(logs["density"]) if np.isfinite(logs["density"]).any() else 1.0
    density = np.where(np.isfinite(logs["ai"]), np.nan_to_num(logs["density"], nan=usual), np.nan)
    compliance = density / logs["ai"] ** 2
    ai = np.sqrt(mean(density) / mean(compliance))
    codes, names = pd.factorize(facies)
    shares = np.array([*(total(codes == code) for code in range(len(names))), np.zeros(len(rows))])
    commonest = np.where(shares.sum(axis=0) >= 0.499 * resolution, shares.argmax(axis=0), -1)
    columns = {
        "ai": ai,
        "vpvs": np.sqrt(mean(compliance * logs["vpvs"] ** 2) / mean(compliance + 0 * logs["vpvs"])),
        "vp": ai / mean(logs["density"]),
        "porosity": mean(porosity),
        "facies": np.array([*names, None], dtype=object)[commonest],
        "purity": shares.max(axis=0) / resolution,
    }
    return pd.DataFrame({"well": well.name, "md": well.md[rows], "tvd": tvd[rows], **columns})
