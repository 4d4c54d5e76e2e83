"""Finding a known well from a name as someone else spelt it."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from lithozone.io.names import listed, well_key, without_country
from lithozone.io.tables.rows import Rows
from lithozone.model import Field, Finding


class WellIndex:
    """The known wells. Case, separators, a country prefix and an API number's zeros may differ; nothing else may.

    ``matches`` maps a name or file to the well that the user says it is.
    """

    def __init__(self, matches: Mapping[str, str] | None = None) -> None:
        self.uwis: dict[str, str] = {}  # of every well, by its name; empty where it has none
        self.findings: list[Finding] = []
        self._matches = dict(matches or {})
        self._exact: dict[str, set[str]] = {}
        self._spellings: dict[str, set[tuple[str, str, str]]] = {}
        self._endings: dict[str, set[str]] = {}  # built on first use, once the wells are known

    def add(self, well: str, uwi: str = "", *aliases: str) -> None:
        if well in self.uwis and not uwi and not aliases:
            return
        self.uwis[well] = self.uwis.get(well) or uwi
        for text in filter(None, (well, uwi, *aliases)):
            if well in self._exact.setdefault(text, set()):
                continue
            self._exact[text].add(well)
            country, key = self._parts(text)
            self._spellings.setdefault(key.replace("-", ""), set()).add((country, key, well))

    def merge(self, other: str, well: str) -> None:
        """Make ``other`` one more name of ``well``."""
        del self.uwis[other]
        self._exact[other] = set()
        spellings = self._spellings[self._parts(other)[1].replace("-", "")]
        spellings -= {known for known in spellings if known[2] == other}
        self.add(well, "", other)

    def stated(self, *texts: str) -> str | None:
        """Return the well that the user has matched any of the texts to, making it known if it is not."""
        if not self._matches:
            return None
        well = next((self._matches[text] for text in texts if text in self._matches), None)
        if well is None:
            return None
        well = (None if well in texts else self.find(well)) or well  # matching a name to itself keeps it apart
        self.add(well)
        return well

    def find(self, text: str) -> str | None:
        """Return the one well that a name or UWI stands for, or None."""
        if not text or text in self.uwis:
            return text or None
        country, key = self._parts(text)
        near = [
            known for known in self._spellings.get(key.replace("-", ""), ()) if not country or known[0] in ("", country)
        ]
        wells = (
            self._exact.get(text)
            or {well for prefix, known, well in near if (prefix, known) == (country, key)}
            or {well for _, known, well in near if known == key}
            # A name with no separators at all may be one that has lost them; 1-11 is still not 11-1.
            or {well for _, known, well in near if ("-" not in known and _bare(well)) or _bare(text)}
        )
        if len(wells) > 1:
            message = (
                f"{text} could be {' or '.join(sorted(wells))}, so it was matched to neither; say which under [matches]"
            )
            self.findings.append(Finding("wells easily confused", message))
        return next(iter(wells)) if len(wells) == 1 else None

    def find_short(self, text: str) -> str | None:
        """Return the one well whose name ends in the text, as 15/9-F-12 does in F-12. A number alone is too little."""
        if not self._endings:
            for well in self.uwis:
                for start in re.finditer(r"(?<=\d[\W_])[^\W\d_]", well):
                    self._endings.setdefault(well_key(well[start.start() :]), set()).add(well)
        wells = self._endings.get(well_key(text), set()) if re.search(r"\d", text) else set()
        return next(iter(wells)) if len(wells) == 1 else None

    def adopt(self, rows: Rows, distinct: bool = False) -> None:
        """Respell a table's wells as they are known, adding new ones. With ``distinct``, each row is its own well."""
        pairs = list(zip(rows.frame["well"].tolist(), rows.frame["uwi"].tolist(), strict=True))
        # Look every name up before adding any, so that names in one table are never matched loosely to each other.
        wells = {pair: self.stated(*pair) or self._known(*pair) for pair in dict.fromkeys(pairs)}
        new: dict[str, str] = {}
        for (name, uwi), well in wells.items():
            if well is None:
                well = new.setdefault(well_key(name), name)
                if distinct and well != name:
                    message = f"{well} and {name} differ only in case or separators; each matches its own spelling only"
                    rows.table.source.report("wells easily confused", message)
                    well = name
                wells[name, uwi] = well
            self.add(well, uwi)
        if respelt := [f"{name} as {well}" for (name, _), well in wells.items() if name != well]:
            rows.table.source.report("well spelt two ways", f"read {listed(respelt)}", "note")
        rows.frame = rows.frame.assign(well=[wells[pair] for pair in pairs])

    def _known(self, name: str, uwi: str) -> str | None:
        well = self.find(uwi) or self.find(name)
        return None if well and self.contradicts(well, uwi) and name != well else well

    def contradicts(self, well: str, uwi: str) -> bool:
        """Say whether a well is known under another UWI."""
        known = self.uwis.get(well)
        return bool(known and uwi and well_key(known).replace("-", "") != well_key(uwi).replace("-", ""))

    @staticmethod
    @lru_cache(maxsize=200_000)
    def _parts(text: str) -> tuple[str, str]:
        country, rest = without_country(text)
        return country, well_key(rest)


def _bare(name: str) -> bool:
    return name.isalnum()


def find_wells(index: WellIndex, typed: Iterable[str]) -> list[str]:
    return [index.find(name) or name for name in ([typed] if isinstance(typed, str) else typed)]


def match_wells(field: Field, typed: Iterable[str] | None) -> list[str] | None:
    """Return the field's own spelling of well names or UWIs that a user typed, or None if there are none.

    Raises ``InputError`` for a name that is no well's.
    """
    if not typed:
        return None
    index = WellIndex()
    for well in field.wells.values():
        index.add(well.name, well.uwi or "")
    return [well.name for well in field.select(find_wells(index, typed))]
