"""The states that a top can be in, as positions along the state axis of an array.

For a log of ``n`` cells the axis has ``n + 3`` entries: above the log, each cell from the top down, below the log,
and absent.
"""

ABOVE_LOG = 0
IN_LOG = slice(1, -2)
BELOW_LOG = -2
ABSENT = -1

PRESENT = slice(0, -1)  # every state but absent, in order of depth
BEYOND_LOG = [ABOVE_LOG, BELOW_LOG]
NOT_IN_LOG = [ABOVE_LOG, BELOW_LOG, ABSENT]

IMPOSSIBLE = -1e4  # the log-score of a state that is ruled out


def state_count(cells: int) -> int:
    return cells + len(NOT_IN_LOG)
