"""Handing work to a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from lithozone.model import InputError

PATIENCE = 15  # seconds to wait for the scheduler, and then for its first worker


@dataclass(frozen=True)
class Workers:
    """The workers behind a connected ``distributed.Client``."""

    client: Any

    @contextmanager
    def taking(self, work: Callable[[Any], Any]) -> Iterator[tuple[Callable[[Any], Any], int]]:
        """Send ``work`` to each worker once. Yield a function from an item to its future, and the number of threads."""
        from distributed import KilledWorker

        shared = self.client.scatter(_Parcel(work), broadcast=True, hash=False)

        def submit(item: Any) -> Any:
            return self.client.submit(_unpack_and_call, shared, _Parcel(item), pure=False)

        try:
            yield submit, max(sum(self.client.nthreads().values()), 1)
        except (KilledWorker, CancelledError) as error:
            raise ConnectionError(
                "the cluster lost its workers or scheduler; see their logs, then run again"
            ) from error


@contextmanager
def connected(scheduler: str) -> Iterator[Workers]:
    """Connect to a scheduler whose workers run this version of lithozone."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a scheduler needs Dask: install lithozone with the extra [cluster]") from error
    try:
        client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "give the address that `dask scheduler` prints, such as tcp://host:8786"
        raise InputError(f"no Dask scheduler answers at {scheduler!r}; {remedy}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise InputError(f"{scheduler} has no workers; start some with `dask worker {scheduler}`") from error
        ours = version("lithozone")
        for worker, theirs in client.run(version, "lithozone", on_error="return").items():
            if theirs != ours:
                found = f"lithozone {theirs}" if isinstance(theirs, str) else "no lithozone"
                raise InputError(f"the worker at {worker} has {found}; install lithozone {ours} on every worker")
        yield Workers(client)


class _Parcel:
    """Hides a value from Dask, which would search tuples, dicts and dataclasses for tasks and keys."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _unpack_and_call(work: _Parcel, item: _Parcel) -> Any:
    return work.content(item.content)
