"""From the rows of tops tables to a field's tops: one spelling, one interpreter, one level."""

import re

import pandas as pd

from lithozone.io.names import label_key, listed, usual_spellings
from lithozone.io.settings import FILE_NAME, Settings
from lithozone.io.tables.rows import Spans, in_logs
from lithozone.model import METRES, Finding, InputError

from .remarks import NOT_REACHED, worded

_TYPES = {
    "contact": re.compile(
        r"(?i)(?<![a-z])(owc|woc|goc|gwc|hwc|fwl|odt|gdt|wut)(?![a-z])"
        r"|(fluid|oil|gas|water).*contact|^contact$|free water"
    ),
    "fault": re.compile(r"(?i)(?<![a-z])fault(?![a-z])"),
    "other": re.compile(r"(?i)^(td|t\.d\.|total depth|kop|kb)$|(?<![a-z])(casing|csg|shoe|perfs?)(?![a-z])"),
}
_LEVELS = {"gp": "group", "grp": "group", "fm": "formation", "mb": "member", "mbr": "member"}


def choose_tops(frame: pd.DataFrame, settings: Settings, findings: list[Finding]) -> pd.DataFrame:
    """Return the picks to keep, and say what was chosen where the tables offered more than one interpretation."""
    frame = classify_tops(frame, settings, findings)
    frame = _one_level(_one_interpreter(frame, settings, findings), settings, findings)
    if predicted := int((frame["origin"] == "predicted").sum()):
        message = f"{predicted} tops were picked by lithozone (status picked, or its stamp) and are not learned from"
        findings.append(Finding("our own picks", f"{message}; accept them in the workbench to use them"))
    # Of two rows for one pick, the one that is a crossing of the horizon stands.
    first = frame.sort_values("type", key=lambda types: types != "horizon", kind="stable")
    return first.drop_duplicates(["well", "top", "md", "origin"]).sort_index()


def classify_tops(frame: pd.DataFrame, settings: Settings, findings: list[Finding]) -> pd.DataFrame:
    """Give each top one spelling, and tell horizons from contacts, faults and other markers."""
    frame = frame.assign(top=respelt(frame["top"], "top", findings))
    frame = frame.assign(type=_types(frame, settings, findings))
    short = worded(frame["qualifier"].to_numpy(), NOT_REACHED) & (frame["type"] == "horizon")
    if short.any():
        message = f"{short.sum()} picks in {listed(frame['well'][short])} are marked not reached"
        findings.append(Finding("top not reached", f"{message}; kept with their depths, but not learned from", "note"))
    return frame.assign(type=frame["type"].mask(short, "other"))


def respelt(names: pd.Series, kind: str, findings: list[Finding]) -> pd.Series:
    """Give names that differ only in case or spacing their commonest spelling."""
    spellings = usual_spellings(names.tolist())
    for written, usual in spellings.items():
        if written != usual:
            findings.append(Finding(f"{kind} spelt two ways", f"{written} was read as {usual}", "note"))
    return names.map(spellings)


def _types(frame: pd.DataFrame, settings: Settings, findings: list[Finding]) -> list[str]:
    chosen = {label_key(name): kind for name, kind in settings.types.items()}
    # Petrel types every row Other unless someone has set it, and then the column says nothing.
    telling = not frame["type"].isin(["other", ""]).all() or (frame["type"] == "").any()
    varied = frame["type"].isin(["fault", "contact"]).any()  # else Horizon may be a default too

    def type_of(name: str, written: str) -> str:
        stated = next((kind for kind in _TYPES if kind in written and telling), None)
        stated = stated or ("horizon" if written == "horizon" and varied else None)
        named = next((kind for kind, pattern in _TYPES.items() if pattern.search(name)), None)
        return chosen.get(label_key(name)) or stated or named or "horizon"

    pairs = list(zip(frame["top"].tolist(), frame["type"].tolist(), strict=True))
    types = {pair: type_of(*pair) for pair in dict.fromkeys(pairs)}
    if aside := [f"{name} ({kind})" for (name, _), kind in types.items() if kind != "horizon"]:
        message = f"{listed(aside, 10)}: kept, but not picked; to change that, give a type under [types] in {FILE_NAME}"
        findings.append(Finding("not a horizon", message, "note"))
    return [types[pair] for pair in pairs]


def _one_interpreter(frame: pd.DataFrame, settings: Settings, findings: list[Finding]) -> pd.DataFrame:
    """Keep, of each top in each well, the picks of the first interpreter who made one."""
    ours = frame["origin"] != "person"
    names = frame["interpreter"].str.casefold()
    present = list(frame["interpreter"][~ours].value_counts().index)
    order = [name.casefold() for name in settings.use.interpreters or present]
    if unknown := set(order) - {name.casefold() for name in present}:
        known = listed(filter(None, present), 10) or "none"
        raise InputError(f"use.interpreters names {listed(sorted(unknown))}, but the tops' interpreters are {known}")
    rank = names.map({name: place for place, name in reversed(list(enumerate(order)))}).astype(float)
    rank = rank.mask(ours, len(order) + (frame["origin"] == "predicted").astype(int))
    if rank.nunique(dropna=False) == 1:
        return frame
    kept = rank == rank.groupby([frame["well"], frame["top"]], sort=False).transform("min")
    if len(present) > 1:
        used = ", then ".join(name or "unnamed" for name in settings.use.interpreters or present)
        aside = int((~kept & ~ours).sum())
        message = (
            f"each top was taken from {used}, setting {aside} picks aside; to choose, set interpreters under [use]"
        )
        severity = "warning" if aside and not settings.use.interpreters else "note"
        findings.append(Finding("several interpreters", message, severity))  # type: ignore[arg-type]
    return frame[kept]


def _one_level(frame: pd.DataFrame, settings: Settings, findings: list[Finding]) -> pd.DataFrame:
    """Where a table ranks its tops, learn one rank: a group's top and its first formation's are one surface."""
    ending = {name: (re.findall(r"[a-z]+", name.casefold()) or [""])[-1] for name in frame["top"].unique()}
    named = frame["top"].map(ending).replace(_LEVELS).where(lambda level: level.isin(_LEVELS.values()), "")
    stated = frame["level"].replace(_LEVELS)
    levels = stated.where(stated != "", named)
    counts = levels[(levels != "") & (frame["type"] == "horizon")].value_counts()
    wanted = (settings.use.level or "").casefold()
    if wanted not in ("", "all", *counts.index):
        raise InputError(f"use.level is {wanted!r}, but the tops' levels are {listed(counts.index) or 'not given'}")
    if len(counts) < 2:
        return frame
    level = wanted or (counts.index[0] if (stated != "").any() else "all")
    found = listed(f"{name} ({count})" for name, count in counts.items())
    used = "all are" if level == "all" else f"the {level} tops are"
    findings.append(Finding("several levels", f"of {found}, {used} picked; to choose, set level under [use]", "note"))
    other = (frame["type"] == "horizon") & ~levels.isin(["", level]) & (level != "all")
    return frame.assign(type=frame["type"].mask(other, "other"))


def outside_logs(tops: pd.DataFrame, spans: Spans, unit: str) -> list[Finding]:
    outside = tops[(in_logs(tops["well"], tops["md"].to_numpy(), spans) == 0) & (tops["type"] == "horizon")]
    names: dict[str, list[str]] = {}
    for well, top, md in zip(*(outside[column].tolist() for column in ("well", "top", "md")), strict=True):
        names.setdefault(well, []).append(f"{top} at {md / METRES[unit]:.6g}")
    findings = []
    for well, picks in names.items():
        top, base = (depth / METRES[unit] for depth in spans[well])
        message = f"{listed(picks)} {unit}: outside the log, which runs from {top:.6g} to {base:.6g}"
        findings.append(Finding("top outside the log", message, well=well))
    return findings
