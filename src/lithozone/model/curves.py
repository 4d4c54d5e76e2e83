"""The curves we know: their names, aliases, units, ranges and display scales."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from .units import METRES

_FOOT = METRES["ft"]


@dataclass(frozen=True)
class Quantity:
    """One kind of log.

    Attributes
    ----------
    unit
        The unit that a well holds it in; the ranges below are in this unit.
    aliases
        Mnemonics that mean it, the most trusted first.
    conversions
        What to multiply by to reach ``unit``, keyed by ``unit_key`` of each unit it comes in.
    plausible
        Samples outside this range cannot be rock.
    typical
        Where the median of a whole log lies. A log that misses it is in another unit than it says.
    scale
        The values at the left and right edges of its track.
    """

    name: str
    description: str
    unit: str
    aliases: tuple[str, ...]
    conversions: Mapping[str, float]
    plausible: tuple[float, float]
    typical: tuple[float, float]
    scale: tuple[float, float]
    logarithmic: bool = False


@lru_cache(maxsize=4096)
def unit_key(unit: str) -> str:
    """Reduce a unit to one spelling: ``(µsec/FT)`` and ``us/ft`` are both ``usft``."""
    plain = unit.casefold().translate(str.maketrans({"μ": "u", "³": "3", "ω": "ohm", "м": "m"})).replace("sec", "s")
    return re.sub(r"[^\w%]|_", "", plain)


def _units(*groups: tuple[str, float]) -> dict[str, float]:
    return {unit_key(spelling): factor for spellings, factor in groups for spelling in spellings.split()}


_RATIO = _units(("ratio unitless none", 1))
_FRACTION = _units(
    ("v/v m3/m3 ft3/ft3 cf/cf cfcf dec decp frac fraction fr vol/vol v/v_decimal д.ед.", 1),
    ("% pu percent percnt pct perc pc lpu spu dpu", 0.01),
)
_DENSITY = _units(
    ("g/cm3 g/cc g/c3 gm/cc gm/c3 gm/cm3 gr/cc gr/cm3 g/ml sg г/см3", 1), ("kg/m3 k/m3 kg/m k/m кг/м3", 0.001)
)
_SLOWNESS = _units(("us/ft us/f uspf", 1), ("us/m uspm мкс/м", _FOOT))
_VELOCITY = _units(("m/s м/с", 1), ("km/s км/с", 1000), ("ft/s f/s", _FOOT), ("kft/s", 1000 * _FOOT))
_RESISTIVITY = _units(("ohm.m ohms ohm omm ohm.m2/m омм", 1))
_DIAMETER = _units(("in inch inches ins", 1), ("mm мм", 1 / 25.4), ("cm см", 1 / 2.54), ("m м", 1 / 0.0254))
_IMPEDANCE = _units(
    ("m/s.g/cm3 m/s.g/cc g/cc.m/s g/cm3.m/s kPa.s/m", 1),
    ("km/s.g/cm3 km/s.g/cc g/cc.km/s g/cm3.km/s MPa.s/m", 1000),
    ("kg/m2/s kg/s/m2 m/s.kg/m3 kg/m3.m/s Pa.s/m", 0.001),
    ("ft/s.g/cm3 ft/s.g/cc g/cc.ft/s g/cm3.ft/s", _FOOT),
)

# name, description, unit, aliases, conversions, plausible, typical, scale
# fmt: off
_ROWS = (
    ("GR", "Gamma ray", "API",
     "GRC GRGC ECGR EHGR HGR GR_EDTC GRD GRS GRR GRA GRAM GRARC GAM GAMMA GAMMARAY GRAY GAMN NGAM SGR HSGR GK ГК",
     _units(("API gAPI APIU API-GR", 1)), (0, 2000), (2, 500), (0, 150)),
    ("SP", "Spontaneous potential", "mV", "SPC SSP SPONT PS ПС",
     _units(("mV mvolt mvolts мВ", 1)), (-2000, 2000), (-2000, 2000), (-100, 100)),
    ("CALI", "Caliper", "in", "CAL HCAL CALS CALX CAL1 CLDC CALIPER HDAR DCAV DS",
     _DIAMETER, (2, 40), (2.5, 36), (6, 16)),
    ("BS", "Bit size", "in", "BIT BITSIZE", _DIAMETER, (2, 42), (2.5, 42), (6, 16)),
    ("RHOB", "Bulk density", "g/cm³", "RHOZ ZDEN DEN DENS ZDNC RHO RHO8 RHOM HROM ROBB BDCM SBD2 DENSITY BULKDENSITY",
     _DENSITY, (1, 3.6), (1, 3.6), (1.95, 2.95)),
    ("DRHO", "Density correction", "g/cm³", "HDRA ZCOR DCOR DENC DRH", _DENSITY, (-1, 1), (-0.5, 0.5), (-0.25, 0.25)),
    ("NPHI", "Neutron porosity", "v/v",
     "TNPH NPOR NEU NEUT PHIN CNC CNCF CN CNL CNPOR HTNP TNP NPRL NPLS NPSS NPHILS NPHISS APLC SNP NEUTRON",
     _FRACTION, (-0.15, 1), (-0.05, 0.9), (0.45, -0.15)),
    ("DPHI", "Density porosity", "v/v", "PHID DPOR DPHZ PORD PORZ DPRL DPLS DPSS DPHILS DPHISS",
     _FRACTION, (-0.6, 1), (-0.4, 0.9), (0.45, -0.15)),
    ("PE", "Photoelectric factor", "b/e", "PEF PEFZ PEF8 PDPE PEB",
     _units(("b/e barn barns barns/e barn/e b/elec b/el", 1)), (0, 20), (0, 100), (0, 10)),
    ("DT", "Compressional slowness", "µs/ft", "DTC DTCO AC DT4P DTP DELT DTLN DTLF DT24 BATC SONIC",
     _SLOWNESS, (35, 240), (43, 205), (140, 40)),
    ("DTS", "Shear slowness", "µs/ft", "DTSM ACS DT4S DTSH DTSD", _SLOWNESS, (60, 1200), (80, 800), (340, 40)),
    ("RDEP", "Deep resistivity", "ohm·m",
     "RT RD RESD ILD LLD RILD RLLD HLLD RLA5 AT90 AHT90 AF90 ATRT IDPH HDRS M2R9 RDEEP DEEPRES P40H P34H IL "
     "RPCELM RACELM",
     _RESISTIVITY, (0.01, 1e5), (0.01, 1e5), (0.2, 2000)),
    ("RMED", "Medium resistivity", "ohm·m", "RESM ILM RILM RM RLA3 AT30 AHT30 AF30 IMPH HMRS M2R3 P28H RPCEHM",
     _RESISTIVITY, (0.01, 1e5), (0.01, 1e5), (0.2, 2000)),
    ("RSHA", "Shallow resistivity", "ohm·m", "RS RESS RSHAL LLS RLLS HLLS SFLU SFL LL8 RLL3 RLA2 AT10 AHT10 P16H SN",
     _RESISTIVITY, (0.01, 1e5), (0.01, 1e5), (0.2, 2000)),
    ("RXO", "Flushed-zone resistivity", "ohm·m", "RXOZ RXO8 RX0 MSFL RMIC MLL ATRX",
     _RESISTIVITY, (0.01, 1e5), (0.01, 1e5), (0.2, 2000)),
    ("VP", "Compressional velocity", "m/s", "PVEL VELP", _VELOCITY, (1200, 8500), (1400, 7200), (1500, 6000)),
    ("VS", "Shear velocity", "m/s", "SVEL VELS", _VELOCITY, (200, 5000), (300, 4200), (500, 3500)),
    ("AI", "Acoustic impedance", "m/s·g/cm³", "IP ZP PIMP",
     _IMPEDANCE, (1200, 25000), (2500, 20000), (3000, 15000)),
    ("SI", "Shear impedance", "m/s·g/cm³", "IS ZS SIMP", _IMPEDANCE, (200, 15000), (500, 12000), (1000, 9000)),
    ("VPVS", "Vp/Vs ratio", "ratio", "VPVSRATIO", _RATIO, (1.2, 10), (1.2, 10), (1.4, 3)),
    ("PHIE", "Effective porosity", "v/v", "PIGE PIGN EPOR", _FRACTION, (0, 0.6), (0, 0.6), (0.4, 0)),
    ("PHIT", "Total porosity", "v/v", "PHI POR PORO POROSITY PHIF TPOR", _FRACTION, (0, 0.7), (0, 0.7), (0.4, 0)),
    ("VSH", "Shale volume", "v/v", "VSHALE VCL VCLAY VSHGR", _FRACTION, (0, 1), (0, 1), (0, 1)),
    ("SW", "Water saturation", "v/v", "SWE SWT", _FRACTION, (0, 1), (0, 1.5), (1, 0)),
    ("PERM", "Permeability", "mD", "KLOGH KINT", _units(("mD", 1), ("D", 1000)), (0, 1e5), (0, 1e5), (0.01, 1e4)),
)
# fmt: on

#: Every curve we know, by the name that a well holds it under.
CATALOGUE: dict[str, Quantity] = {
    name: Quantity(
        name, text, unit, (name, *aliases.split()), units, plausible, typical, scale, unit in ("ohm·m", "mD")
    )
    for name, text, unit, aliases, units, plausible, typical, scale in _ROWS
}

_ALIASES = {
    unit_key(alias): (quantity.name, rank)
    for quantity in CATALOGUE.values()
    for rank, alias in enumerate((*quantity.aliases, quantity.description))
}
# A run number or an editing mark, as in GR:2, DTS1 or RHOB_EDIT. Marks of computed curves (_FILLED) are not here.
_SUFFIX = re.compile(r"(?i)([:_. -]?[1-9]|[_. -](ed|edit|edited|raw|corr?|final|merged?|spliced?|comp|run\d))$")


@lru_cache(maxsize=4096)
def ranked_alias(mnemonic: str) -> tuple[str, int] | None:
    """Return the catalogue name that a mnemonic stands for and its rank among the aliases, 0 being best."""
    if found := _ALIASES.get(unit_key(mnemonic)):
        return found
    stem = unit_key(_SUFFIX.sub("", mnemonic))
    # DT1 and DT2 are dipole shear slownesses, not runs of DT.
    if stem in _ALIASES and not re.fullmatch(r"(?i)dt\d", mnemonic):
        return _ALIASES[stem][0], 100 + _ALIASES[stem][1]
    return None


def catalogue_name(mnemonic: str) -> str | None:
    """Return the catalogue name for a mnemonic in any case (``zden`` gives ``RHOB``), or None if it is unknown."""
    found = ranked_alias(mnemonic)
    return found[0] if found else None


def usual_curve(name: str, available: Iterable[str]) -> str:
    """Return the one of ``available`` that a typed curve name means, or the name itself if there is none."""
    spellings = {curve.casefold(): curve for curve in available}
    if name in spellings.values():
        return name
    return spellings.get(name.casefold()) or spellings.get((catalogue_name(name) or "").casefold(), name)
