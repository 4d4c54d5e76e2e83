"""Telling a sidetrack from its name, so that it is never scored by a model that learned from its parent."""

import re
from collections import Counter
from collections.abc import Mapping

from lithozone.io.names import countryless_key, without_country
from lithozone.model import Well

# The first group is the parent's name. A bare letter marks a sidetrack only after a quadrant, block and number:
# elsewhere, 1A and 1B are as often separate holes.
_OFFSHORE = r"\d+[/_-]\d+[a-z]?[_-](?:[a-z]{1,2}[_-]?)?\d+"
_SUFFIXES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"({_OFFSHORE})[ _]?(?:[a-z]{{1,2}})?[ _]?(?:t\d+)?",  # 204/20-1Z, 15/9-19 A, 15/9-F-11 T2
        r"(.*\d[a-z]?)[ _-]*(?:(?:st|s/t|sidetrack|bp|bypass)[ _-]?\d*[ _-]*)+",  # Heron 1 ST2
        r"(\d\d-?\d{3}-?\d{5})-?\d\d(?:-?\d\d)?",  # digits 11 and 12 of an API number
    )
]


def parents_by_name(wells: Mapping[str, Well]) -> dict[str, str]:
    """Return the parent that each well's name gives, where no table states one and no survey can show it.

    A parent that is not in the field is named only if it ties two sidetracks together.
    """
    stems = {name: stem for name in wells if (stem := _parent_name(name))}
    known = {countryless_key(name): name for name in wells} if stems else {}
    first_spelling = {countryless_key(stem): stem for stem in reversed(stems.values())}
    families = Counter(map(countryless_key, stems.values()))
    unplaced = {
        countryless_key(stems.get(name, name)) for name, well in wells.items() if stems and not _has_path_on_map(well)
    }
    parents = {}
    for name, stem in stems.items():
        key = countryless_key(stem)
        if wells[name].parent is None and key in unplaced and (key in known or families[key] > 1):
            parents[name] = known.get(key) or first_spelling[key]
    return parents


def _parent_name(name: str) -> str:
    bare = without_country(name)[1]
    found = next(filter(None, (suffix.fullmatch(bare) for suffix in _SUFFIXES)), None)
    return found[1] if found and countryless_key(found[1]) != countryless_key(name) else ""


def _has_path_on_map(well: Well) -> bool:
    return well.trajectory is not None and (well.trajectory.absolute or well.easting is not None)
