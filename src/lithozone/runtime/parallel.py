"""One way to spread work: over this machine's cores, or over a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from lithozone.model import Finding, InputError

from .monitor import aside, notify, track

Item = TypeVar("Item")
Result = TypeVar("Result")


def spread(work: Callable[[Item], Result], items: Iterable[Item], task: str) -> Iterator[Result]:
    """Yield ``work(item)`` for each item, in order, with progress, passing on the work's findings.

    Locally this uses threads, since JAX must not be forked; the work should release the GIL.
    """
    from joblib import Parallel, delayed

    listed = list(items)
    parallel = Parallel(n_jobs=-1 if len(listed) > 1 else 1, prefer="threads", return_as="generator")
    for result, findings in track(parallel(delayed(_watched)(work, item) for item in listed), task, len(listed)):
        for finding in findings:
            notify(finding)
        yield result


def _watched(work: Callable[[Item], Result], item: Item) -> tuple[Result, list[Finding]]:
    with aside() as findings:
        return work(item), findings


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Run the block's per-well and per-block work on the Dask scheduler at this address; locally if None."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a scheduler needs Dask: install lithozone with the extra [cluster]") from error
    from joblib import parallel_config

    with Client(scheduler), parallel_config(backend="dask"):
        yield
