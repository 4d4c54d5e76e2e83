"""Column headings: their usual synonyms, and the units written into them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from lithozone.io.geodesy import without_georeference
from lithozone.io.measures import Length, length_unit
from lithozone.io.names import clean
from lithozone.model.curves import CATALOGUE, catalogue_name, unit_key


def _keys(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _joined(*parts: str) -> tuple[str, ...]:
    """Return every key made of one word from each part, in which - stands for no word."""
    return tuple("".join(words).replace("-", "") for words in product(*map(str.split, parts)))


# Each list is in order of preference, in lower case and without separators or units.
WELL = _keys("well wellname wellbore wellborename wlbname wlbwellborename borehole boreholename commonwellname wellid "
             "wellidentifier welllabel hole holeid bhid dhid drillhole wellno wellnumber wellnum wellnbr "
             "скважина")  # fmt: skip
UWI = _keys("uwi uniquewellid uniquewellidentifier welluwi uwiapi uwiapinum api apinumber apino api14 api12 api10")
MD = _keys("md measureddepth mdepth mdrt mdkb mdrkb mdbrt mddf depthmd mddepth mmdepth dept deptmd depth depthkb "
           "depthrkb depthrt depthmdrt depthmdkb depthmdrkb ahd tdep holedepth logdepth mdmsl глубина")  # fmt: skip
MD += _joined("meas measure survey station downhole alonghole drilled", "depth")
TOP_DEPTH = _keys("topmd mdtop topdepth depthtop topdepthmd topmdrt topmdkb topmdrkb lsutopdepth pickdepth pickmd "
                  "markerdepth formationtopdepth from depthfrom fromdepth mdfrom frommd start startdepth startmd "
                  "topt litht topdept formationtopmd formationdepth topmeasureddepth "
                  "depthtotop topah topahd pickeddepth logtop horizondepth surfacedepth")  # fmt: skip
BASE = _keys("base bottom bot basemd mdbase bottommd mdbottom basedepth depthbase bottomdepth depthbottom botdepth "
             "lsubottomdepth to depthto todepth mdto tomd end enddepth endmd stop topb lithb")  # fmt: skip
TVDSS = _keys("tvdss ztvdss tvdmsl depthtvdss toptvdss tvdsstop sstvd tvdsubsea subsea subseadepth depthss "
              "topss ss tvdssdepth subseatop subseatvd tvdbsl depthbsl topbsl depthsubsea topsubsea")  # fmt: skip
ELEVATION = _keys("z zloc elevation elev topelevation topz topelev depthelev subseaelevation subseaelev "
                  "elevationasl elevasl topasl")  # fmt: skip
TVD = _keys("tvd tvdkb tvdrkb tvdrt tvdbrt tvdepth verticaldepth vertdepth depthtvd toptvd tvdtop")
DEPTH_KINDS = {"md": MD, "tvdss": TVDSS, "elevation": ELEVATION, "tvd": TVD}
VERTICAL = (*TVDSS, *ELEVATION, *TVD)
EASTING = _keys("easting x xutme utmx xutm utme utmeasting surfacex surfx surfaceeasting xcoord xcoordinate xloc "
                "wellheadx wlbewutm eastings pointx")  # fmt: skip
NORTHING = _keys("northing y yutmn utmy yutm utmn utmnorthing surfacey surfy surfacenorthing ycoord ycoordinate yloc "
                 "wellheady wlbnsutm northings pointy")  # fmt: skip
_SURFACE = "surface surf sh shl surfacehole wellhead wh tophole collar"
EASTING += _joined(_SURFACE, "x easting") + _joined("x easting", f"{_SURFACE} utm coord")
NORTHING += _joined(_SURFACE, "y northing") + _joined("y northing", f"{_SURFACE} utm coord")
_DEGREES = f"- dd dec decimal decdeg {_SURFACE}"
LATITUDE = _joined(f"- {_SURFACE} dec north south", "latitude lat lati", f"{_DEGREES} n north south y")
LATITUDE += _keys("wlbnsdecdeg")
LONGITUDE = _joined(f"- {_SURFACE} dec east west", "longitude lon long lng", f"{_DEGREES} e w east west x")
LONGITUDE += _keys("wlbewdecdeg wlbewdesdeg")
KB = _keys("kb kbelevation kbelev elevkb elevationkb ekb rkb kbe kellybushing kellybushingelevation welldatumvalue "
           "datumelevation datumelev referenceelevation eref rte rtelevation dfe dfelevation edf "
           "elevationdf elevdf elevationrt elevrt dfelev rtelev wlbkellybushelevation rt df datum")  # fmt: skip
TOTAL_DEPTH = _keys("td tdmd totaldepth wlbtotaldepth")
TOP_NAME = _keys("surface surfacename horizon horizonname topname topn marker markername pick pickname formation "
                 "formationname formationtop form fm fmname lsuname stratunit stratunitname")  # fmt: skip
TOP_NAME += _joined("formation fm horizon marker surface pick", "top -", "name - code")
TOP_NAME += _joined("- litho", "strat stratigraphic stratigraphical geologic geological", "unit name", "- name")
TOP_NAME += _keys("topformation tophorizon welltop welltopname zonetop formationpick formationmember fmtn layer "
                  "layername lithostratigraphy lithostrat stratum")  # fmt: skip
FACIES = _keys("facies lithofacies faciesname corefacies lithology lith litho lithn rocktype faciescode lithcode lfc")
INCLINATION = _keys("inclination inc incl incli dev devi deviation drift driftangle angle holeangle")
INCLINATION += _joined("inc incl inclination deviation", "angle") + _keys(
    "holedeviation holeinclination dip dipangle plunge"
)
AZIMUTH = _keys("azimgn azimuthgrid gridazimuth azigrid azimgrid azimuth azi azim az azm hazi azimtn azimuthtrue "
                "trueazimuth direction bearing")  # fmt: skip
AZIMUTH += _joined("- hole drift", "azimuth azim azi", "- true tn grid gn mag magnetic angle") + _keys("driftdirection")
AZIMUTH += _keys("holedirection magneticazimuth magazimuth")
TWT = _keys("twt twtpicked twtt twowaytime twowaytraveltime timetwt")
OWT = _keys("owt owtt onewaytime onewaytraveltime timeowt")
UNIT = _keys("unit units depthunit depthunits mdunit uom") + _joined("depth md pickdepth", "uom ouom")

_OTHER_UNITS = {"ms": "ms", "msec": "ms", "s": "s", "sec": "s", "deg": "deg", "degrees": "deg", "dega": "deg"}
_OTHER_UNITS |= {"degree": "deg"} | dict.fromkeys(_keys("rad radian radians"), "rad")
_OTHER_UNITS |= dict.fromkeys(_keys("gon gons grad grads gradian gradians"), "gon")
_FUSED = re.compile(r"(m|ft)(md|mdrt|mdkb|mdrkb|rkb|kb|rt|brt|tvd|tvdss|ss)")
_REFERENCES = {word: word for word in _keys("md tvd tvdss ss twt owt top base grid true")}
_REFERENCES |= dict.fromkeys(_keys("mdrt mdkb mdrkb"), "md") | dict.fromkeys(_keys("msl bmsl bsl subsea sstvd"), "ss")
_REFERENCES |= dict.fromkeys(_keys("asl masl amsl elevation elev"), "elev")
_BOTTOM_HOLE = _keys("bottom bottomhole btm bot bh bhl td toe target")
_BRACKETED = re.compile(r"(.*?\S)[\s_]*[(\[]\s*([^()\[\]]*?)\s*[)\]]")
_COUNTED_FROM = re.compile(r"(?i)(.*?\S)[\s_]+(from[\s_]+(?:the[\s_]+)?(?:horizontal|vertical).*)")
# Phrases that mean the same as one word.
_PHRASES = {
    "bsl": re.compile(r"below[\W_]+(mean[\W_]+)?sea[\W_]*level|below[\W_]+msl"),
    "asl": re.compile(r"above[\W_]+(mean[\W_]+)?sea[\W_]*level"),
    "subsea": re.compile(r"sub[\W_]sea"),
    "tvd": re.compile(r"true[\W_]*vert(ical)?([\W_]*depth)?"),
    "true": re.compile(r"true[\W_]*north(?![a-z])|°t$"),
    "azimuth grid": re.compile(r"az[a-z]*[\W_]+grid[\W_]*north"),
    "well no": re.compile(r"well ?#"),
}


@dataclass(frozen=True)
class Heading:
    """A column's heading. ``key`` is what synonyms are compared with, and ``unit`` a length, time or angle in it.

    ``name`` and ``bracket`` are the text before and inside a closing bracket, as in ``RHOB (g/cc)``.
    ``remarks`` are the bracket's words that went into neither key nor unit. ``stated`` says that the key is from
    the settings, and so is no guess.
    """

    text: str
    key: str
    unit: str
    name: str
    bracket: str
    remarks: tuple[str, ...] = ()
    stated: bool = False

    @property
    def length(self) -> Length | None:
        return length_unit(self.unit)


@lru_cache(maxsize=20_000)
def heading(text: str, unit: str = "") -> Heading:
    """Take a heading apart. ``unit`` is the cell below it, where the table has a row of units."""
    text = re.sub(r"^'(?='*[=+@-])|^# *(?=\D)", "", clean(text[:300]))
    below = clean(unit[:100]).strip("()[] ")
    parts = _COUNTED_FROM.fullmatch(text) or _BRACKETED.fullmatch(text)
    name, bracket = (parts[1], parts[2]) if parts and not parts[2].isdigit() and not below else (text, below)
    if not bracket and (suffixed := re.fullmatch(r"(.+?)[ _.]([^ .]+)", name)):  # GR_API, RHOB.g/cc
        quantity = catalogue_name(suffixed[1])
        if quantity and not catalogue_name(name) and unit_key(suffixed[2]) in CATALOGUE[quantity].conversions:
            name, bracket = suffixed[1], suffixed[2]
    found = bracket if length_unit(bracket) else ""
    kept: list[str] = []
    remarks: list[str] = []
    named = _words(without_georeference(name))
    remarked = [] if found else _words(without_georeference(f"x {bracket}"))[1:]
    for place, word in enumerate(named + remarked):
        if fused := _FUSED.fullmatch(word):
            found, word = found or fused[1], fused[2]
        elif kept and word != "in" and (length_unit(word) or word in _OTHER_UNITS):
            found, word = found or _OTHER_UNITS.get(word, word), ""
        if word and place >= len(named):
            meaning = _meaning_in_bracket(word, kept)
            remarks += [] if meaning else [word]
            word = meaning
        if word and word not in kept and not (kept and word == "in"):
            kept.append(word)
    return Heading(text, "".join(kept), found, name, bracket, tuple(remarks))


def _words(text: str) -> list[str]:
    text = text.casefold()
    for word, phrase in _PHRASES.items():
        text = phrase.sub(f" {word} ", text)
    return re.findall(r"[^\W_]+", text)


def _meaning_in_bracket(word: str, before: list[str]) -> str:
    """Return what a word in a bracket adds to the key, as TVDSS does to a depth; most words add nothing."""
    key = "".join(before)
    if word in _BOTTOM_HOLE and key in (*LATITUDE, *LONGITUDE, *EASTING, *NORTHING):
        return "bottomhole"
    if word in ("min", "minutes") and key in (*INCLINATION, *AZIMUTH):
        return "min"
    if word in ("kb", "rkb", "df", "rt") and key in ("elevation", "elev"):
        return word.replace("rkb", "kb")
    if word == "tn" and key in AZIMUTH:
        return "true"
    if word in ("mag", "magnetic") and key in AZIMUTH:
        return "magnetic"
    of_depth = not {"depth", "dept", "tvd", "top", "base"}.isdisjoint(before)
    return _REFERENCES.get(word, "") if of_depth or word in ("tvdss", "tvd", "grid", "true") else ""


def restated(guess: Heading, roles: Mapping[str, str]) -> Heading:
    """Return a heading with the key that the settings give it. ``roles`` maps headings, in lower case, to roles."""
    role = roles.get(guess.text.casefold()) or roles.get(guess.name.casefold())
    if role is None:
        return guess
    return replace(guess, key="" if role == "ignore" else role.replace("_", ""), remarks=(), stated=True)


def has(keys: Iterable[str], *synonyms: tuple[str, ...]) -> bool:
    """Say whether the keys hold one of each list of synonyms."""
    present = set(keys)
    return all(not present.isdisjoint(choices) for choices in synonyms)


def depth_kind(key: str) -> str:
    """Return which of md, tvdss, elevation and tvd a key names, or empty text if it names no depth."""
    return next((kind for kind, synonyms in DEPTH_KINDS.items() if key in synonyms), "")


def is_unit(text: str) -> bool:
    """Say whether a cell is a unit of length, time or angle and nothing else."""
    bare = text.casefold().strip("()[] ")
    return bool(length_unit(bare) or bare in (*_OTHER_UNITS, "°") or _FUSED.fullmatch(bare.replace(" ", "")))
