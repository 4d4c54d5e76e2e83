"""Handing work to other processes on this machine, for work that holds the GIL too much to share threads."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

IDLE = 20  # seconds after which a process with no work ends, so that none outlives a parent that was killed
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")

_work: Callable[[Any], Any]


@contextmanager
def processes_taking(count: int, work: Callable[[Any], Any]) -> Iterator[tuple[Callable[[Any], Any], int]]:
    """Send ``work`` to each of some new processes once. Yield a function from an item to its future, and ``count``."""
    # Unlike the standard library's, these start afresh without running the user's script again.
    pool = ProcessPoolExecutor(count, timeout=IDLE, initializer=_take, initargs=(work,), env=ONE_THREAD)
    try:
        yield (lambda item: pool.submit(_do, item)), count
    except BrokenProcessPool as error:
        remedy = "close other programs, or set LOKY_MAX_CPU_COUNT=1 to work in one process"
        raise ChildProcessError(f"a worker process ended, most likely for want of memory; {remedy}") from error
    finally:
        pool.shutdown()


def _take(work: Callable[[Any], Any]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    _work = work


def _do(item: Any) -> Any:
    return _work(item)
