"""``lithozone.toml``, as far as the readers use it."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from lithozone.model import InputError

from .measures import Length, length_unit
from .names import clean

FILE_NAME = "lithozone.toml"
PARTS = ("logs", "wells", "tops", "facies", "surveys", "checkshots")

_VERTICAL = ("tvd", "tvdss", "elevation")
_ABOUT_A_PICK = ("status", "qualifier", "observation", "type", "interpreter", "level")
#: What a column of each part can be taken for under ``[columns]``, beside well, uwi and ignore.
ROLES = {
    "logs": ("md",),
    "wells": ("easting", "northing", "latitude", "longitude", "kb", "td", "file", "parent", "finished", "zone", "crs"),
    "tops": ("top", "md", *_VERTICAL, "easting", "northing", *_ABOUT_A_PICK),
    "facies": ("top", "base", "thickness", "md", "facies", "code", "source", "core_run"),
    "surveys": ("md", "inclination", "azimuth", *_VERTICAL, "easting", "northing", "east", "north"),
    "checkshots": ("md", *_VERTICAL, "twt", "owt"),
}


@dataclass(frozen=True)
class Use:
    """Which of several interpretations to learn from."""

    interpreters: tuple[str, ...] = ()
    level: str | None = None
    facies_curve: str | None = None


@dataclass(frozen=True)
class Settings:
    """Every key of ``lithozone.toml``. The tables from ``tops`` on are checked by the methods that use them."""

    name: str | None = None
    synthetic: bool = False
    crs: str | int | None = None
    decimal: Literal[".", ","] | None = None
    zone_order: tuple[str, ...] = ()
    paths: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    columns: dict[str, dict[str, str | tuple[str, ...]]] = field(default_factory=dict)
    aliases: dict[str, str | tuple[str, ...]] = field(default_factory=dict)
    matches: dict[str, str] = field(default_factory=dict)
    types: dict[str, Literal["horizon", "contact", "fault", "other"]] = field(default_factory=dict)
    use: Use = Use()
    colours: dict[str, str] = field(default_factory=dict)
    tops: dict[str, Any] = field(default_factory=dict)
    facies: dict[str, Any] = field(default_factory=dict)
    logs: dict[str, Any] = field(default_factory=dict)
    elastic: dict[str, Any] = field(default_factory=dict)
    cubes: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def coordinate_system(self) -> Any:
        """``crs`` as pyproj has it, or None."""
        if self.crs is None:
            return None
        from pyproj import CRS, exceptions

        try:
            system = CRS.from_user_input(self.crs)
        except exceptions.CRSError as error:
            raise InputError(f'{FILE_NAME}: crs {self.crs!r} is not known; give it as in "EPSG:23031"') from error
        if not system.is_projected:
            raise InputError(f"{FILE_NAME}: crs {self.crs!r} is not a map projection; give that of the eastings")
        return system

    def column_roles(self, *places: str) -> dict[str, str]:
        """Map headings, in lower case, to the roles that ``[columns]`` gives them. Later places win."""
        stated = {role: named for place in places for role, named in self.columns.get(place, {}).items()}
        listed = {role: [named] if isinstance(named, str) else named for role, named in stated.items()}
        return {clean(heading).casefold(): role for role, headings in listed.items() for heading in headings}

    @property
    def map_unit(self) -> Length:
        """The unit of eastings and northings that state none."""
        if stated := length_unit(self.units.get("xy", "")):
            return stated
        return Length("m", self.coordinate_system.axis_info[0].unit_conversion_factor if self.crs else 1.0)


def parse_settings(text: str, path: Path) -> tuple[Settings, dict[str, Any]]:
    """Return the checked settings, and the file's contents as plain data."""
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error
    return check_settings(written, path), written


def check_settings(written: Mapping[str, Any], path: Path | str) -> Settings:
    """Return the settings that some plain data holds. ``path`` names their source in messages."""
    from pydantic import TypeAdapter, ValidationError

    try:
        settings = TypeAdapter(Settings).validate_python(written)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][:2])
        raise InputError(f"{path}: {place} cannot be {first['input']!r}: {first['msg'].lower()}") from error
    _refuse_unknown(path, "", written, [known.name for known in fields(Settings)])
    _refuse_unknown(path, "use.", written.get("use", {}), [known.name for known in fields(Use)])
    _refuse_unknown(path, "paths.", settings.paths, list(PARTS))
    for place, stated in settings.columns.items():
        roles = ROLES.get(place) or [role for of_part in ROLES.values() for role in of_part]
        _refuse_unknown(path, f"columns.{place}.", stated, list(dict.fromkeys(["well", "uwi", *roles, "ignore"])))
    for part in (*PARTS, "xy"):
        if part in settings.units and not length_unit(settings.units[part]):
            raise InputError(f'{path}: units.{part} cannot be {settings.units[part]!r}; use "m" or "ft"')
    return settings


def _refuse_unknown(path: Path | str, table: str, written: Mapping[str, Any], known: list[str]) -> None:
    for key in written:
        if key not in known:
            near = get_close_matches(key, known, n=1)
            remedy = f"did you mean {near[0]}?" if near else f"the settings there are {', '.join(known)}"
            raise InputError(f"{path}: there is no setting {table}{key}; {remedy}")
