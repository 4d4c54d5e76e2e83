"""What every command shows on stderr: progress, findings and plain errors."""

import io
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import lithozone as lz
from lithozone.model import counted

if TYPE_CHECKING:
    import pandas as pd

    from lithozone import Field, Finding

QUIET_SECONDS = 10  # between progress lines, when stderr is not a terminal


def prepare_streams() -> None:
    """Let any name be printed. Redirected on Windows, the streams take a code page that lacks most letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    typer.echo(message, err=True)


def show_findings(findings: Iterable["Finding"], examples: int = 2, err: bool = True) -> None:
    """Print findings grouped by kind, gravest first, with a few examples of each."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        groups.setdefault((finding.severity, finding.kind), []).append(finding)
    for severity, kind in sorted(groups, key=lambda key: (["error", "warning", "note"].index(key[0]), key[1])):
        group = groups[severity, kind]
        typer.echo(f"{severity}: {kind} ({len(group)})", err=err)
        for finding in group[:examples]:
            typer.echo(f"  {finding}", err=err)
        if len(group) > examples:
            typer.echo(f"  and {len(group) - examples} more", err=err)


def show_table(table: "pd.DataFrame") -> None:
    """Print a result table on stdout."""
    if len(table):
        typer.echo(table.to_string(index=False, na_rep="", float_format="{:.2f}".format) + "\n")


def open_field(folder: Path, wells: list[str] | None = None) -> "Field":
    """Read a field and show what was found in it; mere notes are left to ``check``. ``wells`` limits the logs read."""
    field = lz.read_field(folder, wells or None)
    show_findings((finding for finding in field.findings if finding.severity != "note"), examples=1)
    findings = f"; `lithozone check` explains its {counted(len(field.findings), 'finding')}" if field.findings else ""
    say(f"Read {counted(len(field.wells), 'well')} from {field.name}{findings}.")
    return field


@contextmanager
def working(scheduler: str | None = None) -> Iterator[None]:
    """Show progress while the block runs, and its findings when it ends."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    last_line = time.monotonic()

    def on_progress(task: str, done: int, total: int) -> None:
        nonlocal last_line
        if task not in tasks:
            tasks[task] = bars.add_task(task)
        bars.update(tasks[task], completed=done, total=total, visible=done < total)
        if bars.disable and time.monotonic() - last_line > QUIET_SECONDS:
            say(f"{task}: {done} of {total}")
            last_line = time.monotonic()

    bars = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    with lz.monitor(on_progress) as findings:
        try:
            with bars, lz.cluster(scheduler):
                yield
        finally:
            show_findings(findings)
