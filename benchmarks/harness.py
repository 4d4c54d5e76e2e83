"""What a benchmark measures with. A benchmark is a module here with a function ``run(bench)``."""

import gc
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

import psutil

SAMPLE_SECONDS = 0.05  # between readings of resident memory


class MissingDataSet(Exception):
    """A public data set is not at hand, so the rest of the benchmark is skipped."""


@dataclass(frozen=True)
class Measure:
    """Wall time, the peak resident memory of the process and its workers in MB, and what the work returned."""

    seconds: float
    peak_mb: float
    result: Any = None


@dataclass
class Bench:
    """Measures work and keeps one row of figures per case. ``scratch`` is a folder that is deleted afterwards."""

    scratch: Path
    data: Path | None = None
    rows: list[dict[str, Any]] = field(default_factory=list)

    def data_set(self, name: str) -> Path:
        """Return the folder of a public data set. Without it the benchmark ends here, keeping its rows so far."""
        if self.data is None or not (self.data / name).is_dir():
            raise MissingDataSet(f"it needs the {name} data set, unpacked in the folder given with --data")
        return self.data / name

    def record(self, case: str, **figures: Any) -> None:
        """Add a row. Neighbouring rows with the same figures share a table."""
        self.rows.append({"case": case, **figures})
        print(f"  {case}: " + ", ".join(f"{name} {_cell(value)}" for name, value in figures.items()), file=sys.stderr)

    def time(self, case: str, work: Callable[[], Any], repeats: int = 1) -> Measure:
        """Record the fastest of ``repeats`` calls. Two or more leave out compiling and cold caches."""
        best = measure(work, repeats)
        self.record(case, seconds=best.seconds, peak_mb=best.peak_mb)
        return best

    def command(self, case: str, *words: object, repeats: int = 1) -> Measure:
        """Record the fastest of ``repeats`` runs of ``lithozone WORDS``, each in a new process."""
        best = measure_command(*words, repeats=repeats)
        self.record(case, seconds=best.seconds, peak_mb=best.peak_mb)
        return best

    def side_by_side(
        self, case: str, ours: Callable[[], Any], peers: Mapping[str, Callable[[], Any]], repeats: int = 3
    ) -> dict[str, Measure]:
        """Time ours and its peers in turn, so that all meet the same load. Ours is returned as ``"lithozone"``."""
        contenders = {"lithozone": ours, **peers}
        rounds = [{name: measure(work) for name, work in contenders.items()} for _ in range(repeats)]
        best = {name: min((turn[name] for turn in rounds), key=lambda one: one.seconds) for name in contenders}
        seconds = best["lithozone"].seconds
        for name in peers:
            theirs = best[name].seconds
            self.record(case, seconds=seconds, peer=name, peer_seconds=theirs, times_faster=theirs / seconds)
        return best

    def tables(self) -> str:
        """Return the rows as Markdown tables."""
        blocks = []
        for columns, rows in groupby(self.rows, key=tuple):
            lines = [columns, ["---"] * len(columns), *(map(_cell, row.values()) for row in rows)]
            blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        return "\n\n".join(blocks)


def measure(work: Callable[[], Any], repeats: int = 1, process: psutil.Process | None = None) -> Measure:
    """Return the fastest of ``repeats`` calls, without recording it. The memory is of ``process``, or of this one."""

    def once() -> Measure:
        gc.collect()
        with _watching(process or psutil.Process()) as readings:
            start = time.perf_counter()
            result = work()
            seconds = time.perf_counter() - start
        return Measure(seconds, max(readings), result)

    return min((once() for _ in range(repeats)), key=lambda one: one.seconds)


def measure_command(*words: object, repeats: int = 1) -> Measure:
    """Return the fastest of ``repeats`` runs of ``lithozone WORDS``, with its standard output, without recording it."""
    line = [str(Path(sys.executable).with_name("lithozone")), *map(str, words)]

    def once() -> Measure:
        start = time.perf_counter()
        with psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            with _watching(process) as readings:
                out, err = process.communicate()
                seconds = time.perf_counter() - start
            if process.returncode:
                raise RuntimeError(f"{' '.join(line)} exited with {process.returncode}:\n{err}")
        return Measure(seconds, max(readings), out)

    return min((once() for _ in range(repeats)), key=lambda one: one.seconds)


@contextmanager
def _watching(process: psutil.Process) -> Iterator[list[float]]:
    """Sample resident memory. The system's own peak would not do: a child inherits its parent's."""
    readings = [0.0]
    done = threading.Event()

    def read() -> None:
        with suppress(psutil.Error):  # a command that has just ended
            readings.append(sum(one.memory_info().rss for one in (process, *process.children())) / 1e6)

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS):
            read()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield readings
    finally:
        done.set()
        watcher.join()
        read()


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
