"""The whole field at a glance, for the browser: its wells, the map's colours, the queue and the state of work."""

import hashlib
from typing import Any

import lithozone as lz
from lithozone.model import METRES, Field
from lithozone.report import MapKind

from .review import Review
from .sections import MOST_WELLS

QUEUE_SHOWN = 200


def outline(review: Review) -> dict[str, Any]:
    """Return what the page needs once: names, places, colours and a first section."""
    field = review.field
    paths = lz.plots.well_paths(field)
    interpreted = lz.plots.interpreted_wells(field)
    section = lz.plots.typical_section(field)
    return {
        "name": field.name,
        "synthetic": field.synthetic,
        "unit": field.tops_unit,
        "metres": METRES[field.tops_unit],
        "wells": [
            {
                "name": name,
                "path": paths[name].round(1).tolist() if name in paths else None,
                "interpreted": name in interpreted,
            }
            for name in field.wells
        ],
        "tops": list(review.colours.items()),
        "section": section,
        "datum": lz.plots.usual_datum(field, section),
        "mapTop": _most_picked(field),
        "mostWells": MOST_WELLS,
        "key": _key(review),
        "epoch": review.epoch,
        "formats": list(lz.io.TOPS_FORMATS),
        "ramp": lz.plots.RAMP,
        "crossover": lz.plots.CROSSOVER,
    }


def status(review: Review) -> dict[str, Any]:
    review.refresh()
    return {
        "key": _key(review),
        "version": review.queue.version,
        "epoch": review.epoch,
        "revision": review.decisions.revision,
        "edits": len(review.decisions.edits),
        "draft": review.draft,
        "tops": list(review.colours.items()),
        "progress": review.background.progress,
        "problem": review.background.problem or review.decisions.read_only,
        "notice": review.notice,
    }


def find_well(review: Review, typed: str) -> str:
    """Return the well that a name or UWI means to the readers, or else the only one whose name contains it."""
    try:
        return (lz.io.match_wells(review.field, [typed]) or [typed])[0]
    except lz.InputError:
        partly = [name for name in review.field.wells if typed.casefold() in name.casefold()]
        if len(partly) > 1:
            raise lz.InputError(f"several wells match “{typed}”; type more of the name") from None
        if not partly:
            raise
        return partly[0]


def queue(review: Review, top: str = "") -> dict[str, Any]:
    """Return the head of the review queue, of one top or of all."""
    rows = review.queue.rows()
    rows = rows[rows["top"] == top] if top else rows
    shown = rows.head(QUEUE_SHOWN)[["well", "top", "status", "doubt", "reason"]]
    return {"total": len(rows), "rows": shown, "picking": bool(review.background.progress) and not review.queue.audits}


def map_values(review: Review, kind: MapKind, top: str) -> dict[str, Any]:
    picks = review.picks.table
    field = review.decisions.edited()
    values, label = lz.report.map_values(field, picks, review.queue.rows(), kind, top)
    finished = {name for name, well in field.wells.items() if well.finished}
    interpreted = list(lz.plots.interpreted_wells(field) | finished)
    places = [(well, *place) for well, place in lz.report.top_places(picks, top).items()]
    return {
        "label": label,
        "values": list(values.items()),
        "places": places,
        "shades": lz.plots.SHADES[kind],
        "interpreted": interpreted,
    }


def _most_picked(field: Field) -> str:
    """Return the top to map first: the deepest of those that most wells have, where deviated wells lie far apart."""
    counts = field.horizons.dropna(subset="md").groupby("top")["well"].nunique()
    zones = field.stratigraphy.order[:-1]  # the last top's zone has no base, and so no thickness to map
    return next((top for top in reversed(zones) if counts.get(top, 0) >= 0.8 * counts.max()), "")


def _key(review: Review) -> str:
    """Tell this field from another that was served at the same address, without giving its path away."""
    return hashlib.sha256(bytes(review.decisions.folder.resolve())).hexdigest()
