"""Column headings: their usual synonyms, and the units written into them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from lithozone.io.measures import Length, length_unit
from lithozone.io.names import clean
from lithozone.model.curves import CATALOGUE, catalogue_name, unit_key


def _keys(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each list is in order of preference, in lower case and without separators or units.
WELL = _keys("well wellname wellbore wellborename wlbname wlbwellborename borehole boreholename commonwellname wellid "
             "wellidentifier welllabel hole holeid wellno wellnumber скважина")  # fmt: skip
UWI = _keys("uwi uniquewellid uniquewellidentifier welluwi uwiapi uwiapinum api apinumber apino api14 api12 api10")
MD = _keys("md measureddepth mdepth mdrt mdkb mdrkb mdbrt mddf depthmd mddepth mmdepth dept deptmd depth depthkb "
           "depthrkb depthrt depthmdrt depthmdkb depthmdrkb ahd tdep holedepth logdepth глубина")  # fmt: skip
TOP_DEPTH = _keys("topmd mdtop topdepth depthtop topdepthmd topmdrt topmdkb topmdrkb lsutopdepth pickdepth pickmd "
                  "markerdepth formationtopdepth from depthfrom fromdepth mdfrom frommd start startdepth startmd "
                  "topt litht topdept")  # fmt: skip
BASE = _keys("base bottom bot basemd mdbase bottommd mdbottom basedepth depthbase bottomdepth depthbottom botdepth "
             "lsubottomdepth to depthto todepth mdto tomd end enddepth endmd stop topb lithb")  # fmt: skip
TVDSS = _keys("tvdss ztvdss tvdmsl depthtvdss toptvdss tvdsstop sstvd tvdsubsea subsea subseadepth depthss "
              "topss ss")  # fmt: skip
ELEVATION = _keys("z zloc elevation elev topelevation topz")
TVD = _keys("tvd tvdkb tvdrkb tvdrt tvdbrt trueverticaldepth verticaldepth depthtvd toptvd tvdtop")
EASTING = _keys("easting x xutme utmx xutm utme utmeasting surfacex surfx surfaceeasting xcoord xcoordinate xloc "
                "wellheadx wlbewutm eastings")  # fmt: skip
NORTHING = _keys("northing y yutmn utmy yutm utmn utmnorthing surfacey surfy surfacenorthing ycoord ycoordinate yloc "
                 "wellheady wlbnsutm northings")  # fmt: skip
LATITUDE = _keys("latitude lat lati surfacelatitude surflat surfacelat latdd wlbnsdecdeg")
LONGITUDE = _keys("longitude lon long lng surfacelongitude surflon surflong surfacelon londd longdd wlbewdecdeg")
KB = _keys("kb kbelevation kbelev elevkb elevationkb ekb rkb kbe kellybushing kellybushingelevation welldatumvalue "
           "datumelevation datumelev referenceelevation eref rte rtelevation dfe dfelevation edf "
           "wlbkellybushelevation rt df datum")  # fmt: skip
TOTAL_DEPTH = _keys("td tdmd totaldepth wlbtotaldepth")
TOP_NAME = _keys("surface surfacename horizon horizonname topname topn marker markername pick pickname formation "
                 "formationname formationtop form fm fmname lsuname stratunit stratunitname")  # fmt: skip
FACIES = _keys("facies lithofacies faciesname corefacies lithology lith litho lithn rocktype faciescode lithcode lfc")
INCLINATION = _keys("inclination inc incl incli dev devi deviation drift driftangle angle holeangle")
AZIMUTH = _keys("azimgn azimuthgrid gridazimuth azigrid azimgrid azimuth azi azim az azm hazi azimtn azimuthtrue "
                "trueazimuth direction bearing")  # fmt: skip
TWT = _keys("twt twtpicked twtt twowaytime twowaytraveltime timetwt")
OWT = _keys("owt owtt onewaytime onewaytraveltime timeowt")
UNIT = _keys("unit units depthunit depthunits mdunit uom")

_OTHER_UNITS = {"ms": "ms", "msec": "ms", "s": "s", "sec": "s", "deg": "deg", "degrees": "deg", "dega": "deg"}
_OTHER_UNITS |= {"degree": "deg", "rad": "rad", "radians": "rad"}
_FUSED = re.compile(r"(m|ft)(md|mdrt|mdkb|mdrkb|rkb|kb|rt|brt|tvd|tvdss|ss)")
_REFERENCES = {word: word for word in _keys("md tvd tvdss ss twt owt top base grid true")}
_REFERENCES |= dict.fromkeys(_keys("mdrt mdkb mdrkb"), "md") | dict.fromkeys(_keys("msl bmsl bsl subsea sstvd"), "ss")
_BRACKETED = re.compile(r"(.*?\S)[\s_]*[(\[]\s*([^()\[\]]*?)\s*[)\]]")


@dataclass(frozen=True)
class Heading:
    """A column's heading. ``key`` is what synonyms are compared with, and ``unit`` a length, time or angle in it.

    ``name`` and ``bracket`` are the text before and inside a closing bracket, as in ``RHOB (g/cc)``.
    """

    text: str
    key: str
    unit: str
    name: str
    bracket: str

    @property
    def length(self) -> Length | None:
        return length_unit(self.unit)


@lru_cache(maxsize=20_000)
def heading(text: str, unit: str = "") -> Heading:
    """Take a heading apart. ``unit`` is the cell below it, where the table has a row of units."""
    text = re.sub(r"^'(?='*[=+@-])|^# *(?=\D)", "", clean(text[:300]))
    below = clean(unit[:100]).strip("()[] ")
    parts = _BRACKETED.fullmatch(text)
    name, bracket = (parts[1], parts[2]) if parts and not parts[2].isdigit() and not below else (text, below)
    if not bracket and (suffixed := re.fullmatch(r"(.+?)[ _.]([^ .]+)", name)):  # GR_API, RHOB.g/cc
        quantity = catalogue_name(suffixed[1])
        if quantity and not catalogue_name(name) and unit_key(suffixed[2]) in CATALOGUE[quantity].conversions:
            name, bracket = suffixed[1], suffixed[2]
    found = bracket if length_unit(bracket) else ""
    kept: list[str] = []
    named, remarked = (re.findall(r"[^\W_]+", part.casefold()) for part in (name, "" if found else bracket))
    for place, word in enumerate(named + remarked):
        if fused := _FUSED.fullmatch(word):
            found, word = found or fused[1], fused[2]
        elif kept and word != "in" and (length_unit(word) or word in _OTHER_UNITS):
            found, word = found or _OTHER_UNITS.get(word, word), ""
        # Brackets hold remarks, such as (WGS84), but also what makes a depth measured or vertical.
        if place >= len(named):
            of_depth = not {"depth", "dept", "tvd", "top", "base"}.isdisjoint(kept)
            word = _REFERENCES.get(word, "") if of_depth or word in ("tvdss", "tvd", "grid", "true") else ""
        if word and word not in kept and not (kept and word == "in"):
            kept.append(word)
    return Heading(text, "".join(kept), found, name, bracket)


def has(keys: Iterable[str], *synonyms: tuple[str, ...]) -> bool:
    """Say whether the keys hold one of each list of synonyms."""
    present = set(keys)
    return all(not present.isdisjoint(choices) for choices in synonyms)


def is_unit(text: str) -> bool:
    """Say whether a cell is a unit of length, time or angle and nothing else."""
    bare = text.casefold().strip("()[] ")
    return bool(length_unit(bare) or bare in (*_OTHER_UNITS, "°") or _FUSED.fullmatch(bare.replace(" ", "")))
