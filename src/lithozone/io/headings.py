"""Column headings: their usual synonyms, and the units written into them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .measures import Length, length_unit
from .names import clean


def _keys(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each list is in order of preference, in lower case and without separators or units.
WELL = _keys("well wellname wellbore wellborename wlbname wlbwellborename borehole boreholename commonwellname wellid "
             "wellidentifier welllabel hole holeid wellno wellnumber скважина")  # fmt: skip
UWI = _keys("uwi uniquewellid uniquewellidentifier welluwi uwiapi uwiapinum api apinumber apino api14 api12 api10")
MD = _keys("md measureddepth mdepth mdrt mdkb mdrkb mdbrt mddf depthmd mddepth mmdepth dept depth depthkb depthrkb "
           "depthrt depthmdrt depthmdkb depthmdrkb ahd tdep holedepth logdepth глубина")  # fmt: skip
TOP_DEPTH = _keys("topmd mdtop topdepth depthtop topdepthmd topmdrt topmdkb topmdrkb lsutopdepth pickdepth pickmd "
                  "markerdepth formationtopdepth from depthfrom fromdepth mdfrom frommd start startdepth startmd "
                  "topt litht topdept")  # fmt: skip
BASE = _keys("base bottom bot basemd mdbase bottommd mdbottom basedepth depthbase bottomdepth depthbottom botdepth "
             "lsubottomdepth to depthto todepth mdto tomd end enddepth endmd stop topb lithb")  # fmt: skip
TVDSS = _keys("tvdss ztvdss tvdmsl depthtvdss toptvdss tvdsstop sstvd tvdsubsea subsea subseadepth depthss ss")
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
    found = bracket if length_unit(bracket) else ""
    kept: list[str] = []
    for word in re.findall(r"[^\W_]+", (name if found else f"{name} {bracket}").casefold()):
        fused = _FUSED.fullmatch(word)
        if fused:
            found, word = found or fused[1], fused[2]
        elif kept and word != "in" and (length_unit(word) or word in _OTHER_UNITS):
            found, word = found or _OTHER_UNITS.get(word, word), ""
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
