"""The default picker's learned state, and its place in a model file.

The keys here are the file format. They stay as they are when the code's names change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lithozone.correlation.similarity import Similarity
from lithozone.learning.model_file import StoredModel, grouped
from lithozone.model import Array

from . import features, fusion
from .evidence import thickness
from .framework import Framework
from .networks import Networks
from .references import References

#: Each stored array of the references, and the attribute that it fills.
REFERENCE_KEYS = {
    "family": "family",
    "depth": "depth",
    "md": "md",
    "position": "position",
    "absent": "absent",
    "unknown": "unknown",
    "logs": "logs",
    "offsets": "offsets",
    "cell": "cell",
    "edges": "edges",
}
#: For each array of weights with an axis of named scores: which names, and which axis.
NAMED_AXES = {
    "shared": ("scores", 0),
    "per_top": ("scores", 1),
    "hidden": ("scores", 0),
    "context": ("context", 0),
    "links": ("links", 0),
}
#: Format 1 stored no names; its weights are in this order.
FORMAT_1_NAMES = {
    "scores": [
        *("structure", "broad_structure", "side"),
        *("votes", "broad_votes", "all_wells", "any_well", "bed_match", "zone_match", "edges", "fine_edges"),
        *("log_end", "marked", "outside", "outside_unpicked", "absent", "absent_nearby", "absent_unpicked"),
        *("network", "broad_network", "zone_order"),
    ],
    "context": ["absent", "unpicked", "structure_doubt", "distance", "correlated", "match", "concentration"],
    "links": ["near_thickness", "regional_thickness", "pinch_out"],
}


@dataclass(frozen=True, eq=False)
class ChainModel:
    """All that the picker has learned.

    Attributes
    ----------
    weights
        Of the evidence; see ``fusion``.
    sharpness
        The weight of the bed edges in placing a top within its cell.
    tail
        The share of a posterior that a range leaves out on either side.
    """

    framework: Framework
    similarity: Similarity
    networks: Networks
    weights: fusion.Weights
    sharpness: float
    tail: float


def pack(model: ChainModel) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return a model's details and arrays."""
    frame = model.framework
    details = {
        "framework": {
            "nodes": frame.nodes,
            "curves": frame.curves,
            "step": frame.step,
            "has_datums": frame.has_datums,
            "wells": frame.wells,
            "crs": frame.crs,
        },
        "networks": len(model.networks.weights),
        "unseen_by": model.networks.unseen_by,
        "weight_names": _weight_names(),
        "sharpness": model.sharpness,
        "tail": model.tail,
    }
    arrays = {"centre": frame.centre, "scale": frame.scale}
    arrays |= grouped("references", {key: getattr(frame.references, name) for key, name in REFERENCE_KEYS.items()})
    arrays |= grouped("similarity", {"weight": model.similarity.weight, "even": model.similarity.even})
    arrays |= grouped("fusion", model.weights)
    for number, network in enumerate(model.networks.weights):
        arrays |= grouped(f"network{number}", network)
    return details, arrays


def unpack(stored: StoredModel) -> ChainModel:
    details, frame = stored.details, stored.details["framework"]
    references, similarity = stored.group("references"), stored.group("similarity")
    references.setdefault("unknown", np.zeros_like(references["absent"]))  # format 1 took every well as finished
    framework = Framework(
        nodes=tuple(map(tuple, frame["nodes"])),
        curves=tuple(frame["curves"]),
        centre=stored.arrays["centre"],
        scale=stored.arrays["scale"],
        step=frame["step"],
        has_datums=frame["has_datums"],
        wells=tuple(frame["wells"]),
        references=References(**{name: references[key] for key, name in REFERENCE_KEYS.items()}),
        crs=frame.get("crs"),
    )
    networks = [stored.group(f"network{number}") for number in range(details["networks"])]
    return ChainModel(
        framework=framework,
        similarity=Similarity(similarity["weight"], similarity["even"]),
        networks=Networks(networks, details["unseen_by"], framework),
        weights=_by_name(stored.group("fusion"), details.get("weight_names", FORMAT_1_NAMES)),
        sharpness=details["sharpness"],
        tail=details["tail"],
    )


def _weight_names() -> dict[str, Sequence[str]]:
    return {"scores": fusion.SCORES, "context": features.CONTEXT, "links": tuple(thickness.WEIGHTS)}


def _by_name(weights: fusion.Weights, stored_names: Mapping[str, Sequence[str]]) -> fusion.Weights:
    """Put stored weights in today's order. A score that the model never had gets a weight of zero."""
    names, arranged = _weight_names(), dict(weights)
    for array, (kind, axis) in NAMED_AXES.items():
        stored = dict(zip(stored_names[kind], np.moveaxis(weights[array], axis, 0), strict=True))
        zero = np.zeros_like(weights[array].take(0, axis))
        arranged[array] = np.stack([stored.get(name, zero) for name in names[kind]], axis)
    return arranged
