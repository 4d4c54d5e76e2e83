"""Spreading per-well and per-block work over the machine's cores, or over a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from multiprocessing import current_process
from typing import Any, TypeVar

from lithozone.model import Finding

from .blas import one_blas_thread
from .monitor import capture_findings, notify, track

Item = TypeVar("Item")
Result = TypeVar("Result")

AHEAD = 3  # items under way or done but not yet taken, for each thread
MOST_PROCESSES = 12  # each holds its own copy of the work

_cluster: ContextVar[Any] = ContextVar("cluster", default=None)
_in_worker: ContextVar[bool] = ContextVar("in_worker", default=False)


def spread(
    work: Callable[[Item], Result], items: Iterable[Item], task: str, per_process: int | None = None
) -> Iterator[Result]:
    """Yield ``work(item)`` for each item, in order, with progress, passing on the work's findings.

    Only a few results are ever held ahead of the caller, so memory does not grow with the items.
    Locally this uses threads, so the work should release the GIL. If it does not, ``per_process`` is the number
    of items that repays starting a process. A process or a cluster is sent ``work`` once, so large shared
    arguments belong in it (a ``partial``), not in the items.
    """
    listed = list(items)
    with closing(_outcomes(work, listed, per_process)) as outcomes:  # type: ignore[type-var]
        for result, findings in track(outcomes, task, len(listed)):
            for finding in findings:
                notify(finding)
            yield result


def spread_apart(work: Callable[[Item], Result], items: Iterable[Item], task: str, per_process: int) -> list[Result]:
    """Like ``spread``, for work that can share no thread and must stay on this machine: on processes, or in turn."""
    listed, token = list(items), _cluster.set(None)
    try:
        if _processes(len(listed) // per_process):
            return list(spread(work, listed, task, per_process))
        return [work(item) for item in track(listed, task)]
    finally:
        _cluster.reset(token)


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Run the block's per-well and per-block work on the Dask scheduler at this address; locally if None."""
    if scheduler is None:
        yield
        return
    from .dask_cluster import connected

    with connected(scheduler) as workers:
        token = _cluster.set(workers)
        try:
            yield
        finally:
            _cluster.reset(token)


def _outcomes(
    work: Callable[[Item], Result], items: list[Item], per_process: int | None
) -> Iterator[tuple[Result, list[Finding]]]:
    workers = _cluster.get()
    if _in_worker.get() or len(items) < (1 if workers else 2):
        yield from ((work(item), []) for item in items)
        return
    taking = workers.taking if workers else _local(len(items) // per_process if per_process else 0)
    with taking(partial(_as_worker, work)) as (submit, threads):
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(submit(item))
                if len(pending) >= AHEAD * threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def _local(processes: int) -> Callable[..., Any]:
    """Return what takes work on this machine, given how many processes the work would repay."""
    from joblib import cpu_count  # unlike the standard library's, it respects a container's quota

    from .processes import processes_taking

    count = _processes(processes)
    return partial(processes_taking, count) if count else partial(_threads_taking, cpu_count())


def _processes(repaid: int) -> int:
    """Return how many processes to start: none, or at least two."""
    from joblib import cpu_count

    count = min(repaid, cpu_count(), MOST_PROCESSES)
    return 0 if count < 2 or current_process().daemon else count  # a daemon may have no children


@contextmanager
def _threads_taking(threads: int, work: Callable[[Any], Any]) -> Iterator[tuple[Callable[[Any], Any], int]]:
    # With every core given an item, BLAS's own threads would only get in the way.
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        yield (lambda item: pool.submit(work, item)), threads


def _as_worker(work: Callable[[Item], Result], item: Item) -> tuple[Result, list[Finding]]:
    token = _in_worker.set(True)  # work that spreads further then stays in its thread
    try:
        with capture_findings() as findings:
            return work(item), findings
    finally:
        _in_worker.reset(token)
