"""Scanning a well with the folded window CNN, beside the literal 2-D network compiled by XLA."""

from unittest.mock import patch

import numpy as np
from scipy.special import softmax

import lithozone as lz
from lithozone.tops.window_cnn import network
from tests.literal_network import literal_logits

from .harness import Bench

BATCH = 128  # as quick for XLA as any other size


def run(bench: Bench) -> None:
    made = lz.demo.tidal_field()
    picker = lz.tops.WindowCNN().fit(made.field)

    def scan(wells: tuple[str, ...]) -> np.ndarray:
        return np.concatenate([zonation.windows["match"] for zonation in picker.scan(made.field, wells)])

    def scan_literally(wells: tuple[str, ...]) -> np.ndarray:
        with patch.object(network, "probabilities", _literal):
            return scan(wells)

    for wells in (made.blind[:1], made.blind[:2]):
        case = f"{len(wells)} of the demo's wells, {len(scan(wells)):,} windows"
        bench.side_by_side(case, lambda w=wells: scan(w), {"literal 2-D network": lambda w=wells: scan_literally(w)})
    profiles = picker.held_out_.profiles
    ours, theirs = (classify(picker.zoner_.weights, profiles, 8) for classify in (network.probabilities, _literal))
    bench.record("trained network, test zones", largest_difference_in_probability=float(np.abs(ours - theirs).max()))


def _literal(weights: dict[str, np.ndarray], profiles: np.ndarray, width: int) -> np.ndarray:
    count = profiles.shape[-1]
    padded = np.pad(profiles, ((0, 0), (0, 0), (0, -count % BATCH)))  # so that one shape is compiled
    logits = [literal_logits(weights, part, width) for part in np.split(padded, padded.shape[-1] // BATCH, axis=-1)]
    return softmax(np.concatenate(logits)[:count], axis=1)
