"""Long work behind the workbench: one job at a time, with progress, giving way to the user."""

import logging
import threading
import time
from collections.abc import Callable

import lithozone as lz

QUIET_SECONDS = 0.7  # after the user's last request, before background work goes on


class _Cancelled(BaseException):
    """Raised inside a job, at its next report of progress, to unwind it."""


class Background:
    """Runs the latest job in a thread. ``progress`` is its task, steps done and total, or None when idle."""

    def __init__(self) -> None:
        self.progress: tuple[str, int, int] | None = None
        self.problem = ""
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._quiet_from = 0.0

    def start(self, job: Callable[[], None]) -> None:
        """Cancel the running job, and run this one once it has ended."""
        self._stop.set()
        self._stop, self.progress, self.problem = threading.Event(), ("Starting", 0, 0), ""
        self._thread = threading.Thread(target=self._run, args=(job, self._thread, self._stop), daemon=True)
        self._thread.start()

    def give_way(self) -> None:
        """Note that the user is waiting for something, so that the job pauses at its next step."""
        self._quiet_from = time.monotonic() + QUIET_SECONDS

    def wait(self, timeout: float | None = None) -> None:
        if self._thread:
            self._thread.join(timeout)

    def stop(self) -> None:
        self._stop.set()
        self.wait(timeout=10)

    def _run(self, job: Callable[[], None], earlier: threading.Thread | None, stop: threading.Event) -> None:
        def on_progress(task: str, done: int, total: int) -> None:
            while not stop.wait(max(0.0, self._quiet_from - time.monotonic())):
                if time.monotonic() >= self._quiet_from:
                    self.progress = (task, done, total)
                    return
            if done < total:  # the last report also comes while a cancelled job unwinds
                raise _Cancelled

        if earlier:
            earlier.join()
        try:
            with lz.monitor(on_progress):
                job()
        except _Cancelled:
            pass
        except (lz.InputError, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            logging.getLogger("lithozone").exception("background work failed")
            self.problem = f"Background work failed ({error!r}); your edits are safe"
        finally:
            if not stop.is_set():
                self.progress = None
