"""Deciding which curve each column of a LAS data section holds."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from lithozone.io.measures import length_unit
from lithozone.io.names import listed
from lithozone.io.source import Source
from lithozone.io.tables import headings as h
from lithozone.model import Array
from lithozone.model.curves import catalogue_name

from .depth_index import depth_place, runs_one_way, spans_header
from .las_header import CurveLine, LasSection
from .log import STAMP, Channel, Item

_FIRST_ROW = re.compile(r"(?m)^[ \t]*[^#\s].*")


def empty_channel(curve: CurveLine) -> Channel:
    """Return what a line of ~Curve says of its curve."""
    split_unit = curve.unit + curve.value  # a space in "0.1 in" ends the unit early
    unit = split_unit if not length_unit(curve.unit) and length_unit(split_unit) else curve.unit
    predicted = STAMP.casefold() in curve.description.casefold()
    return Channel(curve.mnemonic, unit, np.empty(0), predicted=predicted, description=curve.description)


def column_labels(title: str) -> list[str]:
    """Return the words after ~A, which often name the columns."""
    return title.split()[1:] if "|" not in title else []


def curves_present(source: Source, section: LasSection, curves: list[CurveLine]) -> list[CurveLine]:
    """Return the curves that have a column, going by the names on the ~A line where the definitions fail."""
    labels = column_labels(section.title)
    first = _FIRST_ROW.search(section.body, 0, 100_000) if len(labels) > 1 else None
    if first and len(labels) == len(first[0].split()):
        if not curves and h.heading(labels[0]).key in h.MD:
            source.report("curves not defined", "there is no ~Curve section; the names on the ~A line were used")
            curves = [CurveLine(label, "", "", "") for label in labels]
        elif labelled := _labelled(labels, curves):
            if len(labelled) < len(curves):
                lacking = listed(curve.mnemonic for curve in curves if curve not in labelled)
                message = f"{lacking}: defined, but not among the columns named on the ~A line"
                source.report("curves without data", message)
                curves = labelled
            elif labelled not in (curves, _depth_first(curves)):
                message = "the ~A line lists the curves in another order than ~Curve does; correct one"
                raise source.refusal(message, section.line)
    if len(curves) < 2:
        raise source.refusal("no curves beside depth are defined for this data; list them under ~Curve", section.line)
    return curves


def in_column_order(
    source: Source, curves: list[CurveLine], columns: Sequence[Array], header: Mapping[str, Item]
) -> list[CurveLine]:
    """Move depth to the front where ~Curve lists it later, but the data has it first, as the standard requires."""
    place = depth_place([empty_channel(curve) for curve in curves])
    listed_column, first_column = columns[place], columns[0]
    if not runs_one_way(first_column):
        return curves
    if runs_one_way(listed_column):
        # Both could be depths. A first curve such as TVD rises too, and STRT and STOP may well be its ends.
        first_is_a_log = catalogue_name(curves[0].mnemonic) is not None
        if spans_header(listed_column, header) or not (first_is_a_log or spans_header(first_column, header)):
            return curves
        if not first_is_a_log and length_unit(curves[0].unit):
            return curves
    if _counts_rows(first_column) and not catalogue_name(curves[0].mnemonic):
        return curves
    if not spans_header(first_column, header) and (runs_one_way(listed_column) or "STRT" in header):
        problem = (
            f"~Curve lists {curves[place].mnemonic} as curve {place + 1}, and STRT and STOP do not show its column"
        )
        raise source.refusal(f"{problem}; list the curves in the order of their columns, depth first")
    problem = f"~Curve lists {curves[place].mnemonic} as curve {place + 1}, but the depths are in the first column"
    source.report("depth not first", f"{problem}; the other curves were read in their listed order")
    return _depth_first(curves)


def _counts_rows(values: Array) -> bool:
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _depth_first(curves: list[CurveLine]) -> list[CurveLine]:
    place = depth_place([empty_channel(curve) for curve in curves])
    return [curves[place], *curves[:place], *curves[place + 1 :]]


def _labelled(labels: list[str], curves: list[CurveLine]) -> list[CurveLine]:
    """Return the curve that each label names, or none if any label is not one curve's. Depth goes by any name."""
    defined = {curve.mnemonic.upper(): curve for curve in curves}
    depths = [curve for curve in curves if h.heading(curve.mnemonic).key in h.MD]
    found = []
    for label in labels:
        if label.upper() in defined:
            found.append(defined[label.upper()])
        elif len(depths) == 1 and h.heading(label).key in h.MD:
            found.append(depths[0])
    return found if len(defined) == len(curves) and len(set(found)) == len(labels) else []
