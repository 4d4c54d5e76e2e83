"""The exact posterior of an ordered chain of tops.

Each top is in one of the ``states``. Tops that are present never rise in order. A configuration scores the sum of each
top's own score and of the links between successive present tops.

A link's weight is split as 1 + ``extra``. The 1 holds at any thickness and needs only a running sum; ``extra`` is zero
beyond a narrow band. So a pass costs cells times band, not cells squared.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from lithozone.model import Array

from .states import ABSENT, PRESENT

INNER, OPEN = 0, 1
TINY = 1e-300  # keeps a logarithm finite
LARGEST_EXPONENT = 700  # past it a float overflows


@dataclass(frozen=True, eq=False)
class ChainPosterior:
    """``probability`` is ``(tops, states)``. ``link_use`` is how often each link score is used, in expectation."""

    probability: Array
    link_use: Array
    log_total: float


def solve_chain(scores: Array, pairs: Array, links: Array) -> ChainPosterior:
    """Run forward-backward.

    Parameters
    ----------
    scores
        ``(tops, states)`` log-scores.
    pairs
        ``(links, 2)``: the upper and lower top of each link. Other pairs score zero at any thickness.
    links
        ``(links, 2, band)`` log-scores by thickness in cells, and zero beyond the band. ``INNER`` holds where both
        tops are in the log. ``OPEN`` holds where one is outside it, by the thickness that the log shows.
    """
    tops = len(scores)
    link_of = np.full((tops, tops), -1)
    link_of[pairs[:, 0], pairs[:, 1]] = np.arange(len(pairs))
    peak = scores[:, PRESENT].max(axis=1)
    own = np.exp(scores[:, PRESENT] - peak[:, None], dtype=np.float64)
    # skipped[b] - skipped[a] is the log-weight of tops a to b - 1 all being absent.
    skipped = np.append(0, np.cumsum(scores[:, ABSENT] - peak, dtype=np.float64))
    extra = np.expm1(links, dtype=np.float64)
    band = links.shape[2] - (links[:, INNER, ::-1] != 0).argmax(axis=1)
    present, use, log_total = _forward_backward(own, skipped, link_of, extra, band)
    absent = np.maximum(1 - present.sum(axis=1), 0)
    log_total += float(peak.sum(dtype=float))
    return ChainPosterior(np.column_stack([present, absent]), use * (1 + extra), log_total)


@njit(cache=True, nogil=True)
def _forward_backward(
    own: Array, skipped: Array, link_of: Array, extra: Array, band: Array
) -> tuple[Array, Array, float]:
    tops = len(own)
    reached, reached_scale = _sweep(own, skipped, link_of, extra, band)
    # The chain read from the bottom up is a chain of the same kind.
    upward, upward_scale = _sweep(
        own[::-1, ::-1].copy(), skipped[-1] - skipped[::-1], link_of[::-1, ::-1].T.copy(), extra, band
    )
    rest, rest_scale = upward[::-1, ::-1], upward_scale[::-1]
    down, up = reached * own, rest * own

    log_total = skipped[tops]
    for top in range(tops):
        ending = np.log(down[top].sum() + TINY) + reached_scale[top] + skipped[tops] - skipped[top + 1]
        log_total = np.logaddexp(log_total, ending)
    present, use = np.empty_like(own), np.zeros_like(extra)
    for top in range(tops):
        log_scale = reached_scale[top] + rest_scale[top] - log_total
        present[top] = down[top] * rest[top] * np.exp(min(log_scale, LARGEST_EXPONENT))
        for lower in range(top + 1, tops):
            link = link_of[top, lower]
            if link >= 0:
                level = reached_scale[top] + rest_scale[lower] + skipped[lower] - skipped[top + 1] - log_total
                _count(use[link], down[top] * np.exp(min(level, LARGEST_EXPONENT)), up[lower].copy(), band[link])
    return present, use, log_total


@njit(cache=True, nogil=True)
def _sweep(own: Array, skipped: Array, link_of: Array, extra: Array, band: Array) -> tuple[Array, Array]:
    """Return the weight of all that can precede each state of each top, and the logarithm of each row's scale."""
    tops = len(own)
    reached, scale = np.empty_like(own), np.empty(tops)
    held, before = np.empty_like(own), np.empty_like(own)
    level = np.empty(tops)  # of each top's `held`, less the absences up to it
    for top in range(tops):
        largest = max(0.0, level[:top].max()) if top else 0.0
        row = reached[top]
        row[:] = np.exp(-largest)
        for upper in range(top):
            factor = np.exp(level[upper] - largest)
            if factor > 0:
                row += factor * before[upper]
                if link_of[upper, top] >= 0:
                    _carry(row, factor * held[upper], extra[link_of[upper, top]], band[link_of[upper, top]])
        scale[top] = largest + skipped[top]
        held[top] = row * own[top]
        total = held[top].sum() + TINY
        held[top] /= total
        before[top] = np.cumsum(held[top])
        level[top] = np.log(total) + scale[top] - skipped[top + 1]
    return reached, scale


@njit(cache=True, nogil=True, fastmath=True)
def _carry(lower: Array, upper: Array, extra: Array, band: int) -> None:
    """Add what a link gives beyond the flat background. Index 0 is above the log, and -1 below it."""
    cells, inner, opened = len(upper) - 2, extra[INNER], extra[OPEN]
    for cell in range(1, cells + 1):
        weight = upper[cell]
        if weight > 0:
            target = lower[cell : min(cell + band, cells + 1)]
            for thickness in range(len(target)):
                target[thickness] += weight * inner[thickness]
    for shown in range(min(cells + 1, len(opened))):
        lower[shown + 1] += upper[0] * opened[shown]
        if shown < cells:
            lower[-1] += upper[cells - shown] * opened[shown]
    lower[0] += upper[0] * opened[0]
    lower[-1] += upper[-1] * opened[0]


@njit(cache=True, nogil=True, fastmath=True)
def _count(use: Array, upper: Array, lower: Array, band: int) -> None:
    """Add the joint weight of two linked tops at each thickness. It visits the same pairs of states as ``_carry``."""
    cells, inner, opened = len(upper) - 2, use[INNER], use[OPEN]
    for cell in range(1, cells + 1):
        weight = upper[cell]
        if weight > 0:
            source = lower[cell : min(cell + band, cells + 1)]
            for thickness in range(len(source)):
                inner[thickness] += weight * source[thickness]
    for shown in range(min(cells + 1, len(opened))):
        opened[shown] += upper[0] * lower[shown + 1]
        if shown < cells:
            opened[shown] += upper[cells - shown] * lower[-1]
    opened[0] += upper[0] * lower[0] + upper[-1] * lower[-1]
