"""Validating the top picker within a run, at a cost that a run can afford."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from queue import SimpleQueue

from lithozone import tops
from lithozone.model import Field, MissingData
from lithozone.runtime.monitor import monitor, track

FEW_WELLS = 100  # interpreted; up to here every well is scored, and past it one fifth of them


@contextmanager
def blind_check(field: Field, picker: tops.Picker, folds: int | None) -> Iterator[Callable[[], tops.Validation]]:
    """Yield a function that returns the picker's validation, or raises why there is none. It validates once.

    Each fold trains afresh, which is most of a small field's run and keeps little more than one core busy.
    So there it goes on beside the block. A large field's waits its turn, since memory is then the limit.
    """
    if folds == 0:
        yield _turned_off
        return
    if field.horizons["well"].nunique() > FEW_WELLS:
        yield cache(partial(tops.validate, field, replace(picker), folds or 5, scored_folds=None if folds else 1))
        return

    left, count = threading.Event(), folds or 3
    finished: SimpleQueue[int | None] = SimpleQueue()

    def on_progress(task: str, done: int, total: int) -> None:
        if left.is_set() and done < total:
            raise CancelledError
        if task == "Validating" and done:
            finished.put(done)

    def validate() -> tops.Validation:
        with monitor(on_progress):  # its findings would only repeat those of the run's own fit
            return tops.validate(field, replace(picker), count)

    def result() -> tops.Validation:
        if not future.done():
            for _ in track(iter(finished.get, None), "Validating", count):
                pass
        return future.result()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(validate)
        future.add_done_callback(lambda _: finished.put(None))
        try:
            yield result
        finally:
            left.set()


def _turned_off() -> tops.Validation:
    raise MissingData("validation was turned off")
