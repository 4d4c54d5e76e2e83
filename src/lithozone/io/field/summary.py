"""What was read of a field, as plain data."""

from dataclasses import asdict
from typing import Any

import numpy as np

from lithozone.io.tops.positions import PATH_FROM_PICKS
from lithozone.model import METRES, Field, Well
from lithozone.model.curves import CATALOGUE


def summarise(field: Field) -> dict[str, Any]:
    """Return a field's wells, curves, tops, facies, columns and findings, ready for JSON.

    Depths are in ``unit``. A curve's ``coverage`` is the share of samples that have a value, in the wells with it.
    """
    scale = METRES[field.tops_unit]
    picks = field.horizons.dropna(subset="md")
    tops_in = picks.groupby("well").size().to_dict()
    beds_in = field.facies.groupby("well").size().to_dict()
    absent = field.horizons.loc[field.horizons["status"] == "absent", "top"].value_counts().to_dict()
    by_top = picks.groupby("top").agg(wells=("well", "nunique"), top=("md", "min"), base=("md", "max"))
    beds = field.facies.assign(thickness=(field.facies["base"] - field.facies["top"]) / scale)
    by_facies = beds.groupby("facies").agg(wells=("well", "nunique"), thickness=("thickness", "sum"))
    return {
        "name": field.name,
        "synthetic": field.synthetic,
        "unit": field.tops_unit,
        "crs": field.crs,
        "wells": [
            _well(well, scale) | {"tops": tops_in.get(name, 0), "facies_beds": beds_in.get(name, 0)}
            for name, well in field.wells.items()
        ],
        "curves": _curves(field),
        "tops": [
            {
                "name": name,
                "wells": int(wells),
                "absent": absent.get(name, 0),
                "shallowest": round(top / scale, 4),
                "deepest": round(base / scale, 4),
            }
            for name, wells, top, base in by_top.loc[list(field.stratigraphy.order)].itertuples()
        ],
        "facies": [
            {"name": name, "wells": int(wells), "thickness": round(thickness, 4)}
            for name, wells, thickness in by_facies.sort_values("thickness", ascending=False).itertuples()
        ],
        "columns": _columns(field),
        "findings": [asdict(finding) for finding in field.findings],
    }


def _well(well: Well, scale: float) -> dict[str, Any]:
    def depth(metres: float | None) -> float | None:
        return None if metres is None else round(float(metres) / scale, 4)

    return {
        "name": well.name,
        "uwi": well.uwi,
        "parent": well.parent,
        "easting": well.easting,
        "northing": well.northing,
        "kb": depth(well.kb),
        "log_top": depth(well.md[0] if len(well.md) else None),
        "log_base": depth(well.md[-1] if len(well.md) else None),
        "samples": len(well.md),
        "curves": [*well.curves, *well.discrete],
        "survey": well.trajectory is not None and PATH_FROM_PICKS not in well.doubts,
        "checkshots": well.checkshots is not None,
        "finished": well.finished,
        "doubts": list(well.doubts),
    }


def _columns(field: Field) -> list[dict[str, Any]]:
    """Return what each heading was taken for, once for all the files that were read alike."""
    files: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for file, roles in field.columns.items():
        files.setdefault(tuple(roles.items()), []).append(file)
    return [
        {
            "files": names,
            "read": {heading: role for heading, role in roles if role},
            "not_read": [heading for heading, role in roles if not role],
        }
        for roles, names in files.items()
    ]


def _curves(field: Field) -> list[dict[str, Any]]:
    counts: dict[str, list[tuple[str, int, int]]] = {}
    for well in field.wells.values():
        logged = [(name, well.units.get(name, ""), values) for name, values in well.curves.items()]
        for name, unit, values in logged + [(name, "discrete", curve.codes) for name, curve in well.discrete.items()]:
            counts.setdefault(name, []).append((unit, int(np.isfinite(values).sum()), len(values)))
    curves = []
    for name in sorted(counts, key=lambda name: (name not in CATALOGUE, -len(counts[name]), name)):
        units, present, samples = zip(*counts[name], strict=True)
        coverage = round(sum(present) / max(sum(samples), 1), 4)
        curves.append({"name": name, "unit": units[0], "wells": len(units), "coverage": coverage})
    return curves
