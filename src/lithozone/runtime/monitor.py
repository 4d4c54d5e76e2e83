"""How running work reports progress and findings, without printing."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from lithozone.model import Finding

Item = TypeVar("Item")
OnProgress = Callable[[str, int, int], None]

_listeners: ContextVar[tuple[tuple[OnProgress | None, list[Finding]], ...]] = ContextVar("listeners", default=())


@contextmanager
def monitor(on_progress: OnProgress | None = None) -> Iterator[list[Finding]]:
    """Watch the work done inside the block, and yield the list that its findings are added to.

    ``on_progress`` is called with a task's name, the steps done and their total. Monitors nest.
    Outside any monitor, findings go to the ``lithozone`` logger.
    """
    findings: list[Finding] = []
    token = _listeners.set((*_listeners.get(), (on_progress, findings)))
    try:
        yield findings
    finally:
        _listeners.reset(token)


@contextmanager
def capture_findings() -> Iterator[list[Finding]]:
    """Collect the block's findings without passing them, or its progress, to outer monitors."""
    findings: list[Finding] = []
    token = _listeners.set(((None, findings),))
    try:
        yield findings
    finally:
        _listeners.reset(token)


@contextmanager
def without_findings() -> Iterator[None]:
    """Drop the block's findings, but pass its progress on."""
    watchers: list[OnProgress | None] = [None, *(on_progress for on_progress, _ in _listeners.get())]
    token = _listeners.set(tuple((on_progress, []) for on_progress in watchers))
    try:
        yield
    finally:
        _listeners.reset(token)


def notify(finding: Finding) -> None:
    """Pass a finding to whoever is watching."""
    if not _listeners.get():
        logging.getLogger("lithozone").log(logging.INFO if finding.severity == "note" else logging.WARNING, finding)
    for _, findings in _listeners.get():
        findings.append(finding)


def track(items: Iterable[Item], task: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, reporting progress on ``task`` after each. Give ``total`` if they have no length."""
    count = len(items) if total is None and isinstance(items, Sized) else total or 0
    watchers = [on_progress for on_progress, _ in _listeners.get() if on_progress]

    def report(done: int) -> None:
        for watcher in watchers:
            watcher(task, done, count)

    report(0)
    try:
        for done, item in enumerate(items, 1):
            yield item
            if done < count:
                report(done)
    finally:
        report(count)
