"""A field's logs: read, given a depth unit, and joined into wells."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from lithozone.io.logs.archive import without_zipped_copies
from lithozone.io.logs.files import read_logs
from lithozone.io.logs.log import Log
from lithozone.io.logs.splice import splice
from lithozone.io.logs.standard_log import metric_step, standardise
from lithozone.io.names import listed
from lithozone.io.source import Refusal, Source
from lithozone.model import METRES, DepthUnit, Finding, InputError, Well
from lithozone.runtime.parallel import spread

from .folder import Folder


@contextmanager
def leaving_out(source: Source) -> Iterator[None]:
    """Record a refusal of this file as a finding, so that the other wells go on."""
    try:
        yield
    except Refusal as refusal:
        source.findings.append(refusal.finding)
    except OSError as error:
        source.findings.append(source.refusal(f"it cannot be opened: {error.strerror}").finding)


def read_all_logs(folder: Folder, table_units: Collection[DepthUnit], skim: bool) -> list[Log]:
    """Return every log that can be read and has a depth unit: its own, or the one that the rest agree on."""
    logs: list[Log] = []
    # Each file gets findings of its own, and a path that holds on a worker with another working folder.
    sources = [replace(source, path=source.path.absolute(), findings=[]) for source in folder.sources["logs"]]
    size = len(sources) if skim else min(len(sources) // 16 + 1, 50)  # headers alone gain nothing from threads
    batches = [sources[start : start + size] for start in range(0, len(sources), size)]
    for batch in spread(partial(_read_batch, skim), batches, "Reading logs"):
        for source, found in batch:
            folder.findings += source.findings
            source.findings = folder.findings
            for log in found:  # a zip file's members are sources of their own
                log.source.findings = folder.findings
            logs += found
    logs = without_zipped_copies(logs)
    for log in logs:
        if log.unit is None and metric_step(log):
            log.unit = "m"
            log.source.report(
                "depth unit assumed", "it states no depth unit, but has a step that only metres give", "note"
            )
    agreed = {log.unit for log in logs if log.unit and not log.in_inches} or set(table_units)
    for log in logs:
        if log.unit is None and len(log.depth):
            if len(agreed) == 1:
                log.unit = min(agreed)
                log.source.report(
                    "depth unit inferred", f"it states no depth unit; read in {log.unit}, as the field is"
                )
            else:
                folder.findings.append(log.source.refusal(f"it states no depth unit; {log.source.unit_remedy}").finding)
    return [log for log in logs if log.unit or not len(log.depth)]


def _read_batch(skim: bool, sources: list[Source]) -> list[tuple[Source, list[Log]]]:
    read: list[tuple[Source, list[Log]]] = [(source, []) for source in sources]
    for source, logs in read:
        with leaving_out(source):
            logs += filter(_holds_data, read_logs(source, skim))
    return read


def _holds_data(log: Log) -> bool:
    """Drop the curves that we wrote, and say whether anything is left."""
    ours = [channel.mnemonic for channel in log.channels if channel.predicted]
    if ours:
        message = f"{listed(ours)}: written by lithozone, so left out and never taken for a measurement or a label"
        log.source.report("our own prediction", message, "note")
        log.channels = [channel for channel in log.channels if not channel.predicted]
    return not ours or bool(log.channels)


def refuse_without_logs(folder: Folder) -> InputError:
    errors = [str(finding) for finding in dict.fromkeys(folder.findings) if finding.severity == "error"]
    errors = errors or [str(finding) for finding in folder.findings if finding.file]
    place = f" in {folder.root}" if folder.sources["logs"][0].content is None else ""
    return InputError("\n  ".join([f"none of the logs{place} can be read:", *errors[:10]]))


def logged_well(name: str, logs: Sequence[Log], wanted: bool) -> tuple[Well, tuple[float, float] | None]:
    """Return a well with its runs spliced, and the depths in metres between which it is logged."""
    runs, ends = [], []
    for log in logs:
        with leaving_out(log.source):
            if log.skimmed and not wanted:
                ends += list(log.depth * METRES[log.unit or "m"])
            elif len(log.depth):
                for run in map(standardise, filter(_holds_data, read_logs(log.source)) if log.skimmed else [log]):
                    if run.curves or run.discrete:
                        runs.append(run)
                    else:
                        log.source.report("empty log", "none of its curves has a value", well=name)
    well = Well(name, depth_unit=logs[0].unit or "m") if logs else Well(name)
    if runs:
        joined, disputed = splice(runs)
        well = replace(joined, name=name)
        ends += [well.md[0], well.md[-1]]
        if len(runs) > 1:
            files = listed(log.source.label for log in logs)
            logs[0].source.findings.append(Finding("runs spliced", f"{len(runs)} runs from {files}", "note", name))
        if disputed:
            message = f"{listed(disputed)}: the runs differ where they overlap; the one with the most samples was used"
            logs[0].source.findings.append(Finding("runs disagree", message, well=name))
    return well, (float(np.min(ends)), float(np.max(ends))) if ends else None
