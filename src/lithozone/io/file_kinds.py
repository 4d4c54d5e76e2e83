"""Telling what kind of file one is, from its headings and its name."""

from collections.abc import Callable

from lithozone.model.curves import catalogue_name

from .facies.table import is_intervals
from .logs.files import LOG_ONLY, is_las, is_log
from .logs.rms import is_rms
from .source import Source
from .tables import headings as h
from .tables.files import read_sheets
from .tables.sheets import WORKBOOKS
from .tops.headless import headless_table
from .tops.table import is_long
from .tops.wide import is_transposed, is_wide
from .wells.checkshots import is_checkshots
from .wells.heads import is_heads
from .wells.resinsight import resinsight_paths
from .wells.surveys import has_angles, is_survey


def holds_logs_only(source: Source) -> bool:
    suffix = source.path.suffix.lower()
    if suffix in (*LOG_ONLY, ".parquet", ".csv", *WORKBOOKS):
        return suffix in LOG_ONLY
    return is_las(text := source.text()) or is_rms(text)


def likeliest_kind(source: Source) -> str:
    if holds_logs_only(source):
        return "logs"
    if resinsight_paths(source):
        return "survey"

    def has_curves(keys: set[str]) -> bool:
        return h.has(keys, h.MD) and any(map(catalogue_name, keys - {"vs", "ds"}))  # VS is also vertical section

    tests: list[tuple[str, Callable[[set[str]], bool]]] = [
        ("facies", is_intervals),
        ("logs", has_curves),
        ("survey", has_angles),
        ("tops", lambda keys: is_long(keys - {"zone", "unit"}) and not h.has(keys, h.KB)),
        ("checkshots", is_checkshots),
        ("survey", is_survey),
        (
            "wells",
            lambda keys: is_heads(keys) and h.has(keys, (*h.EASTING, *h.LATITUDE, *h.KB)) and not h.has(keys, h.MD),
        ),
        ("logs", is_log),
        ("tops", is_long),
    ]
    named = [
        (kind, test) for kind, test in tests if kind.rstrip("s") in source.path.stem.casefold() and kind != "wells"
    ]
    named += [("tops", is_long)] if "top" in source.path.stem.casefold() else []
    sheets = read_sheets(source, lambda keys: any(test(keys) for _, test in tests), headers_only=True)
    keys = {h.heading(text).key for text in sheets[0].header} if sheets else set()
    if not sheets and not headless_table(source) and not read_sheets(source, _is_grid_of_tops, headers_only=True):
        raise source.refusal(
            "its headings are not those of any kind of table we read; give --kind to see what is lacking"
        )
    kind = next((kind for kind, test in [*named, *tests] if test(keys)), "tops")
    # The lower of a survey's two rows of headings, such as Depth and Angle, passes for a log's.
    if kind == "logs" and not has_curves(keys) and h.has(keys, h.INCLINATION) and read_sheets(source, has_angles, True):
        return "survey"
    return kind


def _is_grid_of_tops(keys: set[str]) -> bool:
    return is_wide(keys) or is_transposed(keys)
