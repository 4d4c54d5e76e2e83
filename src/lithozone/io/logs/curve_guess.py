"""Recognising a curve whose mnemonic is no alias, from its unit together with its words."""

import re

import numpy as np

from lithozone.model.curves import CATALOGUE, catalogue_name, unit_key

from .log import Channel

#: Ranks below every alias, so that a guess is used only where the log has nothing better.
GUESSED = 500

# What marks each kind in a mnemonic or a description. The first that fits, and whose unit the curve has, is taken.
_WORDS = {
    name: re.compile(rf"(?i){pattern}")
    for name, pattern in {
        "GR": r"^\S*gr|\bgam",
        "SP": r"spontaneous|self potential",
        "DRHO": r"density corr|delta rho",
        "RHOB": r"bulk dens|compensated dens|^den[bl]\b|^\S+ (formation )?density( log)?$",
        "NPHI": r"neutron.*por|por.*neutron",
        "DPHI": r"density.*por",
        "PE": r"photo ?electric",
        "DTS": r"shear",
        "DT": r"compressional|\bsonic\b",
        "CALI": r"\bcall?iper",
        "RXO": r"micro ?(spher|lat)|flushed",
        "RSHA": r"shallow|short normal|\b16 ?(n|in)",
        "RMED": r"medium|\b32 ?(n|in)",
        "RDEP": r"\bdeep|long normal|\b64 ?(n|in)|^res\b|^resistivity\b|"
        r"^\S+ (laterolog|induction|formation) resistivity$",
    }.items()
}
# Parameters of an interpretation, other things measured in the same units, and computed or partial curves.
_OTHER_MNEMONIC = re.compile(
    r"(?i)cgr|fill|syn|pred|\[|^gr(max|min|ma|sh|cl|cln|clean|sa?nd|cut|base)\d*$|"
    r"\b(max|min|ma|matrix|sh|shale|cl|cln|clean|sand|cut|cutoff|base|fl|fluid|mud|err|sig|std|diff|qc|near|far|st)\b"
)
_OTHER_DESCRIPTION = re.compile(
    r"(?i)\b(maximum|minimum|cut-?off|base ?line|error|uncertainty|indicator|flag|differential|stoneley|synthetic|"
    r"(matrix|grain|fluid|mud|water|shale|clean) (dens|resis|conduc|slow|sonic|transit|gamma|gr\b|line|value|point))"
)
_OF_NO_ROCK = re.compile(r"(?i)[\d\s]*(apparent )?(matrix|grain|fluid|mud|water) (density|resistivity)\b(?! corr)")
_SPACERS = re.compile(r"[_()]+")
_LEAST_CHANGE = 0.05  # the share of its steps at which a measurement changes; a parameter changes once a zone
_MILLISIEMENS = {"mmho": 1.0, "mmhos": 1.0, "mmhom": 1.0, "mmhosm": 1.0, "msm": 1.0, "sm": 1000.0, "mhom": 1000.0}
_CONDUCTIVITY = {
    "RMED": re.compile(r"(?i)cilm|cim\b|cimp|medium"),
    "RDEP": re.compile(r"(?i)^(cild|ildc|cil|cidp?|cdeep|cond?|conductivity|ahfco\d*|ahtco\d*)\b|deep|induction"),
}


def guess_name(channel: Channel) -> str | None:
    """Return the catalogue name that a curve's unit and words agree on: ``GAM(NAT)`` in API units is GR."""
    unit = unit_key(channel.unit)
    fitting = [name for name in _WORDS if unit in CATALOGUE[name].conversions]
    if not fitting or not is_measurement(channel):
        return None
    # A tool's name is often added to an alias, as in RHOB_ADN.
    parts = {catalogue_name(part) for part in re.split(r"[\W_]+", channel.mnemonic) if len(part) > 1} - {None}
    if parts:
        name = parts.pop()
        return name if not parts and name in fitting else None
    text = _words(channel)
    return next((name for name in fitting if _WORDS[name].search(text)), None)


def is_measurement(channel: Channel) -> bool:
    """Say whether a curve may be a tool's reading, and not a parameter such as GRMAX or a computed curve."""
    if _OTHER_MNEMONIC.search(_SPACERS.sub(" ", channel.mnemonic)) or _OTHER_DESCRIPTION.search(channel.description):
        return False
    steps = np.diff(channel.values[np.isfinite(channel.values)])
    return bool(np.count_nonzero(steps) > _LEAST_CHANGE * len(steps))


def describes_something_else(channel: Channel) -> bool:
    """Say whether a description belies an alias, as when RM is mud resistivity or RHOM matrix density."""
    return bool(_OF_NO_ROCK.match(channel.description))


def from_conductivity(channel: Channel) -> Channel | None:
    """Return the resistivity of an induction log's conductivity: R (ohm·m) = 1000 / C (mS/m)."""
    scale = _MILLISIEMENS.get(unit_key(channel.unit))
    if scale is None or not is_measurement(channel):
        return None
    name = next((name for name, words in _CONDUCTIVITY.items() if words.search(_words(channel))), None)
    conductivity = np.where(channel.values > 1e-6, channel.values * scale, np.nan)
    if name is None or np.isnan(conductivity).all():
        return None
    return Channel(name, CATALOGUE[name].unit, 1000 / conductivity)


def is_count_rate(channel: Channel) -> bool:
    """Say whether a curve named as a neutron log is an old tool's count rate, which falls as porosity rises."""
    unit = unit_key(channel.unit)
    if unit in CATALOGUE["NPHI"].conversions:
        return False
    if re.search(r"(?i)count|\bcps\b|\bapi\b", channel.description) or "api" in unit:
        return True
    return unit not in ("", "none", "unitless") and channel.mnemonic.upper().startswith("NEU")


def _words(channel: Channel) -> str:
    return _SPACERS.sub(" ", f"{channel.mnemonic} {channel.description}")
