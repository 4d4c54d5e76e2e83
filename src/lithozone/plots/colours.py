"""Colours of zones and facies: conventional by default, and the user's where the settings name them."""

import re
from collections.abc import Iterable
from itertools import cycle

from lithozone.model import Field, Finding
from lithozone.runtime.monitor import notify

#: Neighbours differ in hue and lightness, since zones are read against the ones above and below.
ZONES = (
    *("#4e8fc7", "#e8a33d", "#5aa872", "#c9615c", "#8d78c2", "#3fb0b0", "#b98a5e"),
    *("#d77fb0", "#93ad45", "#5f72c4", "#e07b45", "#6f9aa5", "#a85c93", "#c4ae3c"),
)

_VIRIDIS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725")

#: Colours of maps, from low values to high. Crests are bright, and doubt is red.
SHADES = {
    "depth": _VIRIDIS[::-1],
    "thickness": _VIRIDIS,
    "confidence": ("#c2492f", "#eda247", "#f3e6b3", "#7db8c9", "#14688c"),
}

#: The first pattern that a facies name matches gives its shades; like facies take them in turn.
ROCKS = {
    r"coal|lignite": ("#26262b", "#4a4440"),
    r"cement|calcite|tight": ("#7fb8dc", "#5d94c4"),
    r"\b(oil|bitum).*sand": ("#7a3e1d", "#a3603a"),
    r"hetero|interbed|sand.*(shale|mud)|(shal|mud|silt|clay|argill).*sand": ("#d39b4b", "#b5a254", "#b9793c"),
    r"conglom|gravel|breccia": ("#e2793a", "#c4602c"),
    r"sand|channel|\bbar\b|\bsst\b": ("#f7d640", "#f2ab35", "#fbe98f", "#d9bb2b"),
    r"silt": ("#b3b06b", "#c9c48d"),
    r"marl": ("#79bfae", "#5aa392"),
    r"chalk": ("#b5e2ee", "#93cfe0"),
    r"dolo": ("#8f86d4", "#7268b8"),
    r"lime|carbonate|(wacke|pack|grain|bound)stone": ("#4f9bd9", "#3377b5", "#86bde8"),
    r"shale|mud|clay": ("#748a78", "#55645f", "#9aab9a", "#877e72"),
    r"halite|salt": ("#f3b6cf",),
    r"anhydrite|gypsum|evaporite": ("#cd7fd0", "#a85cae"),
    r"tuff|volcan|basalt": ("#d9635c", "#b04640"),
    r"basement|granite": ("#9c3d54",),
}


def zone_colours(field: Field, names: Iterable[str] = ()) -> dict[str, str]:
    """Return a colour for each of the field's zones, shallowest first, and for any further ``names``."""
    zones = dict.fromkeys([*field.stratigraphy.order, *names])
    return _as_chosen(field, dict(zip(zones, cycle(ZONES))))


def facies_colours(field: Field, names: Iterable[str] = ()) -> dict[str, str]:
    """Return a colour for each of the field's facies, and for any further ``names``."""
    unused = {pattern: list(shades) for pattern, shades in ROCKS.items()}
    spare = cycle(ZONES)
    colours = {}
    for name in dict.fromkeys([*sorted(field.facies["facies"].unique()), *names]):
        shades = next((left for pattern, left in unused.items() if re.search(pattern, str(name), re.IGNORECASE)), [])
        colours[name] = shades.pop(0) if shades else next(spare)
    return _as_chosen(field, colours)


def blend(colour: str, other: str, share: float) -> str:
    """Return ``colour`` moved by ``share`` towards ``other``; both are ``#rrggbb``."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(start + share * (end - start)) for start, end in pairs).hex()


def _as_chosen(field: Field, colours: dict[str, str]) -> dict[str, str]:
    chosen = {str(name).casefold(): colour for name, colour in field.settings.get("colours", {}).items()}
    for name in colours:
        if (colour := chosen.get(str(name).casefold())) is not None:
            from matplotlib.colors import to_hex

            try:
                colours[name] = to_hex(colour)
            except ValueError:
                message = f"{colour!r} for {name} is not a colour, so the default is used; write it like '#f7d640'"
                notify(Finding("unknown colour", message, file="lithozone.toml"))
    return colours
