"""Real files from other programs, where the public data is at hand."""

import logging

import lasio
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lithozone as lz
from lithozone.io.logs.files import read_logs
from lithozone.io.source import Source

# Every file that is refused, by the words of its cause.
REFUSED = {
    "indexed by time": 15,
    "not indexed by depth": 1,
    "is not a depth;": 6,
    "depth unit is in doubt": 3,
    "4 values, 6 expected": 1,
    "16 values, 18 expected": 1,
    "no curves beside depth": 3,
    "no ~A section": 2,
    "no LAS sections": 1,
    "every row is at depth": 1,
    "8 values, 4 expected": 1,
}
# lasio keeps one data section of several, puts values under the wrong curve, or reads -1.#IND as -1.
LASIO_MISREADS = ("0-d Array", "sample_lastcolblanked", "null_policy_ind")


@pytest.fixture(scope="module")
def formats(public_data):
    return public_data("formats")


def test_every_file_is_read_or_refused_with_its_cause(formats):
    causes = []
    for path in formats.rglob("*.*"):
        if path.is_file() and path.name != "SOURCES.tsv":
            try:
                assert len(lz.io.read_file(path).table)
            except lz.InputError as refusal:
                causes.append(next((cause for cause in REFUSED if cause in str(refusal)), str(refusal)))
    assert pd.Series(causes).value_counts().to_dict() == REFUSED


def test_we_agree_with_lasio(formats, caplog):
    caplog.set_level(logging.CRITICAL)
    compared = 0
    for path in formats.glob("las/**/*.[lL][aA][sS]"):
        source = Source(path, path.name)
        try:
            ours, theirs = read_logs(source)[0], lasio.read(source.text())
        except Exception:  # noqa: BLE001 (lasio raises anything; our refusals are counted above)
            continue
        if path.name.startswith(LASIO_MISREADS) or not theirs.curves or not len(theirs.curves[0].data):
            continue
        assert_allclose(
            ours.depth * (120 if ours.in_inches else 1), theirs.curves[0].data.astype(float), err_msg=path.name
        )
        for channel, curve in zip(ours.channels, theirs.curves[1:], strict=False):
            if channel.names is None:
                values = pd.to_numeric(pd.Series(curve.data), errors="coerce").replace(-999.25, np.nan)
                assert_allclose(np.where(channel.values == -999.25, np.nan, channel.values), values, err_msg=path.name)
        compared += 1
    assert compared == 88


def test_reference_surveys(formats):
    paths = list(formats.glob("reference_surveys/*.csv"))
    assert len(paths) == 34
    for path in paths:
        reference = pd.read_csv(path).drop_duplicates("md")[["east", "north", "tvd"]]
        if reference["tvd"].iloc[0] == 0:  # its offsets are from the site's centre, and ours from the well's head
            reference -= reference.iloc[0]
        assert_allclose(
            lz.io.read_file(path, unit="m").table[reference.columns], reference, atol=0.05, rtol=0, err_msg=path.name
        )


def test_petrel_traces_give_petrels_positions(formats):
    """Petrel also applies the map's scale factor, which moves a point 400 m out by 0.15 m."""
    for path in formats.glob("petrel_dev/*.[da][es][vc]"):
        reference = pd.read_csv(path, comment="#", sep=r"\s+").drop_duplicates("MD")[["X", "Y", "Z"]] * [1, 1, -1]
        assert_allclose(lz.io.read_file(path).table[["easting_m", "northing_m", "tvdss"]], reference, atol=0.2, rtol=0)


def test_dlis_agrees_with_dlisio(formats):
    from dlisio import dlis

    path = next(formats.glob("dlis/*F-4_*"))
    with dlis.load(str(path)) as (file,):
        rows = file.frames[0].curves()
    table = lz.io.read_file(path).table
    assert_allclose(
        table[["md", "RHOB"]].fillna(-999.25), np.column_stack([rows["DEPTH"] / 120, rows["RHOB"]]), rtol=1e-6
    )


def test_volve_as_published(public_data):
    field = lz.read_field(public_data("volve") / "as_received")
    assert field.tops["well"].nunique() == 35 and set(field.tops["qualifier"]) == {"", "ER", "FO", "FP", "NL", "NR"}
    assert set(field.tops["status"]) == {"given"} and "NR" not in set(field.horizons["qualifier"])
    assert not [finding for finding in field.findings if finding.severity == "error"]
    for name in ("NO 15/9-F-12", "NO 15/9-F-14", "NO 15/9-F-15 D"):
        well, picks = field.wells[name], field.tops[field.tops["well"] == name]
        assert well.kb == pytest.approx(54.9) and not well.doubts
        assert_allclose(well.position(picks["md"]), picks[["easting", "northing", "tvdss"]], atol=2, rtol=0)
