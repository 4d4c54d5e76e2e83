"""Deciding which well each log belongs to."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from lithozone.io.logs.log import Log
from lithozone.io.names import distinct, well_key
from lithozone.io.wells.index import WellIndex
from lithozone.model import Finding

from .well_folders import folder_name, folders_of, in_folder_of, well_folders

_RUN = r"(run|r|pass|suite|part|section|trip|log|logs|las|main|repeat|comp|composite|spliced?|merged?|"
_RUN += r"final|raw|edit(ed)?|cpi|lwd|mwd|wireline|wl|facies|lith\w*|wlc|petro(physical)?|computed|input|output)"
_RUN_NAME = re.compile(rf"(?i)({_RUN}[\W_]*\d*[\W_]*)+")
_RUN_SUFFIX = re.compile(rf"(?i)([\W_]+(?!r\d){_RUN}[\W_]?\d*)+$")
_SIDETRACK = re.compile(r"(t|st|bp|sidetrack)\d*|[a-z]\d?|\d+")


def assign_logs(logs: Sequence[Log], index: WellIndex, files: Mapping[str, str]) -> dict[str, list[Log]]:
    """Return each well's logs, adding wells that only a log names to the index.

    ``files`` maps the wells table's file names, in lower case, to wells.
    """
    owned: dict[str, list[Log]] = {}
    by_header, unknown = [], []
    for log in logs:
        if well := _named_well(log, index, files):
            owned.setdefault(well, []).append(log)
            other = index.find(log.well) or (log.well if _extends(log.well, well) else well)
            if other != well and not log.shares_file:
                message = f"its header names the well {other}, but its file name or UWI gives it to {well}"
                log.source.report("log names another well", message)
        elif well := index.find(log.well):
            by_header.append((well, log))
        else:
            unknown.append(log)

    # Different wells often share a WELL header, so it joins files only when nothing speaks against it.
    for well, log in by_header:
        doubt = _other_hole(log, owned.get(well, []))
        if doubt or index.contradicts(well, log.uwi):
            message = (
                f"its header names {well}, but {doubt or 'it has another UWI'}; kept apart unless [matches] says so"
            )
            log.source.report("shared well name", message)
            unknown.append(log)
        else:
            owned.setdefault(well, []).append(log)

    new = _new_wells(unknown, index)
    for well, runs in (owned | new).items():
        uwi = next((log.uwi for log in runs if log.uwi), "")
        if well not in new and uwi != well and uwi.lstrip("0") == well.lstrip("0"):
            runs[0].source.report("UWI restored", f"{well} in the tables is {uwi} without its leading zero", "note")
        index.add(well, uwi, *(_stem(log) for log in runs if not log.shares_file))
        if uwi and not index.contradicts(well, uwi):
            index.uwis[well] = uwi  # a log keeps the zeros that a spreadsheet drops
    return owned | new


def _stem(log: Log) -> str:
    """Return what the file's name says of the well: W-1 for W-1.las, W-1_run2.las and W-1/run2.las."""
    path = log.source.path
    if _RUN_NAME.fullmatch(path.stem) and (folders := folders_of(log)):
        return folder_name(folders[-1])
    return _RUN_SUFFIX.sub("", path.stem) or path.stem


def _named_well(log: Log, index: WellIndex, files: Mapping[str, str]) -> str | None:
    path, label = log.source.path, log.source.label
    if log.shares_file:
        return index.stated(log.well, log.uwi) or index.find(log.uwi) or index.find(log.well)
    if given := log.source.well:
        well = index.stated(given) or index.find(given) or given
        index.add(well)
        return well
    spellings = (label, label.partition("/")[2], path.name, path.stem)
    return (
        index.stated(*spellings, log.uwi, log.well)
        or next((files[text.casefold()] for text in spellings if text.casefold() in files), None)
        or index.find(path.stem)
        or index.find(log.uwi)
        or index.find(_stem(log))
        or (None if log.well else _named_by_folder(log, index))
    )


def _named_by_folder(log: Log, index: WellIndex) -> str | None:
    wells = (index.find(folder_name(folder)) for folder in reversed(folders_of(log)))
    return next(filter(None, wells), None)


def _extends(name: str, other: str) -> bool:
    """Say whether a name is another with the mark of a sidetrack, or more digits, added."""
    key, start = well_key(name), well_key(other)
    return key.startswith(start) and bool(_SIDETRACK.fullmatch(key[len(start) :]))


def _other_hole(log: Log, runs: Sequence[Log]) -> str:
    """Return what suggests that a log is of another hole than these runs, if anything does."""
    if log.well and _extends(_stem(log), log.well):
        return "its file name is that of a sidetrack or another well"
    at_home = in_folder_of(log, log.well)  # where a raw run and its edited copy rightly repeat each other
    for run in runs:
        if log.uwi and run.uwi and well_key(log.uwi) != well_key(run.uwi):
            return f"{run.source.label} has another UWI"
        if not at_home and run.source is not log.source and _repeats(log, run):
            return f"{run.source.label} has the same curves at the same depths"
    return ""


def _repeats(log: Log, other: Log) -> bool:
    curves, others = ({channel.mnemonic.upper() for channel in run.channels} for run in (log, other))
    if not curves & others or not (np.isfinite(log.depth).any() and np.isfinite(other.depth).any()):
        return False
    tops, bases = np.array([(np.nanmin(run.depth), np.nanmax(run.depth)) for run in (log, other)]).T
    return bases.min() - tops.max() > 0.8 * (bases - tops).min() and len(curves & others) * 2 >= len(curves | others)


def _new_wells(logs: Sequence[Log], index: WellIndex) -> dict[str, list[Log]]:
    """Group logs of no known well by UWI, folder or file name, and name each group by what sets it apart."""
    groups: dict[tuple[str, str], list[Log]] = {}
    by_stem: dict[tuple[str, str], tuple[str, str]] = {}
    homes = well_folders([log for log in logs if not (log.well and _extends(_stem(log), log.well))])
    folder_stems: dict[str, str] = {}  # the files in a well's folder all go by one name
    for log in sorted(logs, key=lambda log: (not log.uwi, not log.well)):
        home = homes.get(log)
        named = well_key(home.well if home else log.well or _stem(log))
        filed = named if log.shares_file or (home and home.named) else well_key(_stem(log))
        stem = (folder_stems.setdefault(home.label, filed) if home else filed, named)
        key = by_stem.setdefault(stem, (well_key(log.uwi), named) if log.uwi else stem)
        key = (well_key(log.uwi), named) if log.uwi else key
        # Files of one name are runs of one well, unless they cover the same ground.
        rivals = [] if log.uwi or (home and home.named) else groups.get(key, [])
        if any(run.source is not log.source and _repeats(log, run) for run in rivals):
            key = (log.source.label, named)
        groups.setdefault(key, []).append(log)

    sharing = Counter(named for _, named in groups)
    taken = {name.casefold() for name in index.uwis}
    wells = {}
    for (_, named), runs in groups.items():
        first = runs[0]
        shared = bool(first.well) and (sharing[named] > 1 or index.find(first.well) is not None)
        filed = _stem(first) if sharing[named] == 1 or first.well else first.source.path.stem
        if len(runs) == 1 and _RUN_NAME.fullmatch(filed):  # WLC_COMPOSITE_1 says more than WLC
            filed = first.source.path.stem
        name = distinct(first.well if first.well and not shared else first.uwi or filed, taken)
        if shared and sharing[named] > 1:
            remedy = (
                "" if first.uwi else "; if they are runs of one well, list it in the wells table or under [matches]"
            )
            message = f"other files are also headed {first.well}, which alone does not make them one well; named {name}"
            first.source.report("shared well name", message + remedy, "note" if first.uwi else "warning")
        if index.uwis and not (first.well or first.uwi) and _RUN_NAME.fullmatch(name):
            remedy = f'if it is of a known well, add "{first.source.path.name}" = "ITS NAME" under [matches]'
            first.source.report("log names no well", f"nothing in it or its name says which well it is of; {remedy}")
        wells[name] = runs
    return wells


def link_orphans(orphans: Sequence[str], owned: Mapping[str, Sequence[Log]]) -> dict[str, str]:
    """Map wells with no log to wells with one, where a log shows that one is the other's name and UWI."""
    index = WellIndex()
    for well, runs in owned.items() if orphans else ():
        for log in (log for log in runs if log.uwi):
            index.add(well, log.uwi, log.well if well_key(well) == well_key(log.uwi) else "")
    return {orphan: found for orphan in orphans if (found := index.find(orphan))}


def without_logs(orphans: Sequence[str], untabled: Sequence[str]) -> list[Finding]:
    """Report the tables' wells that have no log, pointing to any log with a near name that the tables lack."""
    spelt = {well_key(name): name for name in untabled} if len(orphans) * len(untabled) < 20_000 else {}
    findings = []
    for name in orphans:
        near = get_close_matches(well_key(name), list(spelt), n=1, cutoff=0.8)
        hint = f"; if {spelt[near[0]]} is the same well, say so under [matches]" if near else ""
        findings.append(Finding("well with no log", f"it is in the tables, but no log belongs to it{hint}", well=name))
    return findings
