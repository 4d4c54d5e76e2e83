"""Giving a log's curves their catalogue names and units."""

from typing import NamedTuple

import numpy as np

from lithozone.io.names import distinct, listed
from lithozone.model import Array
from lithozone.model.curves import CATALOGUE, catalogue_name, ranked_alias, unit_key
from lithozone.model.findings import Severity

from .curve_guess import GUESSED, describes_something_else, from_conductivity, guess_name, is_count_rate, is_measurement
from .curve_units import Reading, read_unit
from .log import Channel, Log

_USERS_OWN = -1000  # the rank of the first alias in the settings
_USUAL_ORDER = {name: place for place, name in enumerate(CATALOGUE)}
# Curves whose unit alone says what kind of log they are.
_KINDS = (("GR",), ("RHOB",), ("DT", "DTS"), ("RDEP", "RMED", "RSHA", "RXO"))


class _Claim(NamedTuple):
    """A curve that could bear a catalogue name. The lowest ``rank`` is the best."""

    rank: int
    place: int
    reading: Reading


def name_curves(log: Log, channels: list[Channel], taken: set[str]) -> tuple[dict[str, Array], dict[str, str]]:
    """Give each catalogue name to the best curve that can bear it. The others keep their mnemonics and units."""
    names, claims = _claims(log, channels)
    winners: dict[int, tuple[str, float]] = {}
    for name, rivals in claims.items():
        usable = [rival for rival in rivals if np.isfinite(rival.reading.factor)]
        best = _best(usable, channels) if usable else min(rivals)
        chosen = channels[best.place]
        if best.rank == GUESSED and not usable:
            continue
        if usable:
            winners[best.place] = name, best.reading.factor
            _report_choice(log, name, best, rivals, channels)
        elif chosen.mnemonic.casefold() in taken:
            names[best.place] = f"{chosen.mnemonic}_UNCONVERTED"
        _report_unit(log, name, chosen, best.reading, names[best.place])

    curves, units = {}, {}
    order = {place: _USUAL_ORDER[name] for place, (name, _) in winners.items()}
    for place, channel in sorted(enumerate(channels), key=lambda entry: order.get(entry[0], len(CATALOGUE))):
        name, factor = winners.get(place) or (distinct(names[place], taken), 1.0)
        curves[name] = channel.values if factor == 1 else channel.values * factor
        units[name] = CATALOGUE[name].unit if place in winners else channel.unit

    claimed = {rival.place for rivals in claims.values() for rival in rivals if rival.rank != GUESSED} | set(winners)
    unknown = [channel for place, channel in enumerate(channels) if place not in claimed]
    for channel in unknown:
        resistivity = from_conductivity(channel)
        if resistivity and resistivity.mnemonic not in curves:
            curves[resistivity.mnemonic], units[resistivity.mnemonic] = resistivity.values, resistivity.unit
            message = f"{resistivity.mnemonic} is the reciprocal of the conductivity {_label(channel)}"
            log.source.report("curve recognised", message, "note")
    _report_unknown(log, unknown, set(curves))
    return curves, units


def _claims(log: Log, channels: list[Channel]) -> tuple[list[str], dict[str, list[_Claim]]]:
    """Return the name that each curve keeps if it wins none, and the curves that could bear each catalogue name."""
    settings = log.source.settings
    own = {
        alias.casefold(): (catalogue_name(name) or name, _USERS_OWN + place)
        for name, aliases in settings.aliases.items()
        for place, alias in enumerate([aliases] if isinstance(aliases, str) else aliases)
    }
    names = []
    claims: dict[str, list[_Claim]] = {}
    for place, channel in enumerate(channels):
        alias = None if describes_something_else(channel) else ranked_alias(channel.mnemonic)
        known = own.get(channel.mnemonic.casefold()) or alias
        name, rank = known or (guess_name(channel) or channel.mnemonic, GUESSED)
        names.append(channel.mnemonic if name in CATALOGUE else name)
        if name not in CATALOGUE:
            continue
        stated = settings.units.get(channel.mnemonic) or settings.units.get(name, "")
        if name == "NPHI" and channel.mnemonic not in settings.units and is_count_rate(channel):
            reading = Reading("counts")
        else:
            reading = read_unit(CATALOGUE[name], channel.unit, channel.values, log.unit != "ft", stated)
        claims.setdefault(name, []).append(_Claim(rank, place, reading))
    return names, claims


def _best(rivals: list[_Claim], channels: list[Channel]) -> _Claim:
    """Prefer the user's choice, then a curve that varies, then one with half the best coverage, then the alias."""
    if len(rivals) == 1:
        return rivals[0]
    logged = {rival.place: np.isfinite(channels[rival.place].values).sum() for rival in rivals}

    def faults(rival: _Claim) -> tuple[bool, bool, bool, int, int]:
        values = channels[rival.place].values
        constant = np.fmin.reduce(values) == np.fmax.reduce(values) and logged[rival.place] > 1
        short = logged[rival.place] < max(logged.values()) / 2
        is_users = rival.rank < 0
        return not is_users, not is_users and constant, short, rival.rank, rival.place

    return min(rivals, key=faults)


def _label(channel: Channel) -> str:
    return f"{channel.mnemonic} ({channel.unit})" if channel.unit else channel.mnemonic


def _report_choice(log: Log, name: str, best: _Claim, rivals: list[_Claim], channels: list[Channel]) -> None:
    chosen = _label(channels[best.place])
    if len(rivals) > 1:
        others = listed(_label(channels[rival.place]) for rival in rivals if rival is not best)
        others = "the other of that name" if others == chosen else others
        log.source.report("choice of curve", f"{name} is {chosen}, and not {others}", "note")
    elif best.rank == GUESSED:
        log.source.report("curve recognised", f"{name} is {chosen}, going by its unit and its words", "note")


def _report_unknown(log: Log, unknown: list[Channel], present: set[str]) -> None:
    """Report curves in the unit of a kind of log that this one would otherwise lack."""
    for kind in _KINDS if unknown else ():
        if not present.isdisjoint(kind):
            continue
        quantity = CATALOGUE[kind[0]]
        fitting = [c for c in unknown if unit_key(c.unit) in quantity.conversions and is_measurement(c)]
        if fitting:
            remedy = f'to use it, add {quantity.name} = "{fitting[0].mnemonic}" under [aliases]'
            message = f"{listed(map(_label, fitting))}: not a name that we know, so the log has no {quantity.name}"
            log.source.report("unknown curve", f"{message}; {remedy}")


def _report_unit(log: Log, name: str, channel: Channel, reading: Reading, kept_as: str) -> None:
    if reading.verdict == "labelled":
        return
    values = f"{_label(channel)} has a median of {reading.median:.4g}"
    kept = f"kept as {kept_as} and not used as {name}"
    remedy = f'{kept}; to use it, state its unit under [units], as {name} = "..."'
    if reading.verdict == "repaired":
        log.source.report("unit repaired", f"{values}, which only {reading.unit} fits; read as that")
    elif reading.verdict == "inferred":
        severity: Severity = "note" if reading.factor == 1 else "warning"
        log.source.report("unit inferred", f"{values} and no unit we know; read as {reading.unit}", severity)
    elif reading.verdict == "doubtful":
        fit = f"which {reading.unit} would fit" if reading.unit else "which fits none of its units"
        log.source.report("unit in doubt", f"{values}, {fit}; {remedy}")
    elif reading.verdict == "foreign":
        log.source.report("unit in doubt", f"{_label(channel)} cannot be converted to {CATALOGUE[name].unit}; {remedy}")
    elif reading.verdict == "counts":
        remedy = f'if it is a porosity, state its unit under [units], as {channel.mnemonic} = "%"'
        log.source.report("unit in doubt", f"{_label(channel)} is taken for a count rate, so {kept}; {remedy}")
