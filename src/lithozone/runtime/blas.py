"""Holding BLAS to one thread, from any number of threads at once."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock = threading.Lock()
_limits = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS to one thread until the last of the blocks that ask for it has ended.

    The limit is the whole process's. Were each block to restore what it found, one that ended would lift the limit
    under another thread's work, whose sums would then be added in another order and differ in their last digits.
    """
    from threadpoolctl import threadpool_limits

    global _holders
    with _lock:
        _limits.enter_context(threadpool_limits(1, "blas"))  # each time, since another BLAS may have been loaded
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
