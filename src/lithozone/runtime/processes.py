"""Handing work to other processes on this machine, for work that holds the GIL too much to share threads."""

import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Any

import cloudpickle
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

IDLE = 20  # seconds after which a process with no work ends, so that none outlives a parent that was killed
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")

_work: Callable[[Any], Any]


@contextmanager
def processes_taking(count: int, work: Callable[[Any], Any]) -> Iterator[tuple[Callable[[Any], Any], int]]:
    """Send ``work`` to each of some new processes once. Yield a function from an item to its future, and ``count``."""
    sent = cloudpickle.dumps(work)  # or each process would keep the next waiting while it imported the work's modules
    # Unlike the standard library's, these start afresh without running the user's script again.
    pool = ProcessPoolExecutor(count, timeout=IDLE, initializer=_take, initargs=(sent,), env=ONE_THREAD)
    try:
        # Submitting starts processes. Ctrl-C must break into neither side of that, or the pool never shuts down.
        with ThreadPoolExecutor(1, initializer=_hold_interrupts) as starter:
            yield (lambda item: starter.submit(pool.submit, _do, item).result()), count
    except BrokenProcessPool as error:
        remedy = "close other programs, or set LOKY_MAX_CPU_COUNT=1 to work in one process"
        raise ChildProcessError(f"a worker process ended, most likely for want of memory; {remedy}") from error
    finally:
        pool.shutdown()


def _hold_interrupts() -> None:
    """Keep Ctrl-C from this thread, and from the processes that it starts."""
    if hasattr(signal, "pthread_sigmask"):
        get_context("spawn").Lock()  # the first one starts Python's resource tracker, which lifts any mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _take(sent: bytes) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    _work = pickle.loads(sent)  # from the parent, through a pipe; never from a file


def _do(item: Any) -> Any:
    return _work(item)
