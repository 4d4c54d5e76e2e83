import errno
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import segyio
from elastic_rocks import LINES, PLACES, segyio_cube

from lithozone import InputError, io
from lithozone.io.export.ownership import overwriting
from lithozone.io.segy import geometry
from lithozone.io.segy.cube import trace_record
from lithozone.io.segy.writing import derived_cubes

VALUES = np.random.default_rng(0).integers(1, 120, (len(LINES), 9)).astype(float)
HEADERS = {189: LINES[:, 0], 193: LINES[:, 1], 181: PLACES[:, 0] * 10, 185: PLACES[:, 1] * 10, 71: -10}


def copy_through(cube, target):
    traces = cube.read(range(cube.traces))
    records = np.zeros(cube.traces, trace_record(cube.samples))
    records["header"], records["values"] = traces.headers(), traces.values()
    with derived_cubes(cube, {target: "a copy"}) as (output,):
        output.put(cube.traces // 2, records[cube.traces // 2 :])
        output.put(0, records[: cube.traces // 2])


def assert_read_and_copied_as_segyio_does(path, copy):
    cube = io.open_cube(path)
    copy_through(cube, copy)
    with (
        segyio.open(path, ignore_geometry=True, endian="big" if cube.order == ">" else "little") as original,
        segyio.open(copy, ignore_geometry=True) as written,
    ):
        np.testing.assert_array_equal(cube.read(range(cube.traces)).values(), original.trace.raw[:])
        np.testing.assert_allclose(cube.levels, original.samples)
        assert int(written.format) == 5
        np.testing.assert_array_equal(written.trace.raw[:], original.trace.raw[:])
        np.testing.assert_array_equal(written.samples, original.samples)
        for byte in map(int, segyio.TraceField.enums()):
            np.testing.assert_array_equal(written.attributes(byte)[:], original.attributes(byte)[:])
    return cube


@pytest.mark.parametrize("endian", ["big", "little"])
@pytest.mark.parametrize("format", [1, 2, 3, 5, 6, 8, 11])
def test_every_format_and_byte_order_reads_and_comes_out_as_big_endian_ieee(tmp_path, format, endian):
    path = segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS, format, endian, start=100)
    traces = assert_read_and_copied_as_segyio_does(path, tmp_path / "out.sgy").read([7, 3])
    np.testing.assert_array_equal(traces.values(), VALUES[[7, 3]])
    np.testing.assert_array_equal(traces.lines(), LINES[[7, 3]])
    np.testing.assert_allclose(traces.places(), PLACES[[7, 3]])
    with segyio.open(tmp_path / "out.sgy") as written:
        assert (list(written.ilines), len(written.xlines)) == ([10, 11, 12, 13, 14, 15], 8)
        assert b"lithozone prediction: a copy" in written.text[0]


def test_public_files_read_and_keep_their_geometry(public_data, tmp_path):
    paths = sorted((public_data("elastic") / "segy").glob("*.sgy"))
    cubes = {path.stem: assert_read_and_copied_as_segyio_does(path, tmp_path / path.name) for path in paths}
    assert len(cubes) == 11
    lines = {name for name, cube in cubes.items() if cube.line_bytes is None}
    assert lines == {"usgs_2d_1981", "volve_2d_line", "segyio_delay_scalar"}
    assert cubes["volve_velocity_3d_bytes5_21_derived"].line_bytes == (5, 21)
    assert cubes["xtgeo_dead_traces"].read(range(1230)).dead().sum() == 656


@pytest.mark.parametrize(("stored", "told"), [((5, 21), None), ((9, 21), None), ((233, 237), (233, 237))])
def test_line_numbers_are_found_in_the_usual_places_or_where_told(tmp_path, stored, told):
    path = segyio_cube(tmp_path / "in.sgy", VALUES, dict(zip(stored, LINES.T, strict=True)))
    np.testing.assert_array_equal(io.open_cube(path, told).read(range(len(LINES))).lines(), LINES)
    with pytest.raises(InputError, match="bytes 189 and 193 are the same in every trace"):
        io.open_cube(path, (189, 193))
    with pytest.raises(InputError, match="byte 239"):
        io.open_cube(path, (189, 239))


def test_extended_text_headers_and_coordinates_in_feet(tmp_path):
    whole = bytearray(segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS).read_bytes())
    whole[3254:3256], whole[3500:3506] = b"\0\2", b"\1\0\0\1\0\1"
    (tmp_path / "in.sgy").write_bytes(whole[:3600] + b"\x40" * 3200 + whole[3600:])
    cube = assert_read_and_copied_as_segyio_does(tmp_path / "in.sgy", tmp_path / "out.sgy")
    np.testing.assert_allclose(cube.read([5]).places(), PLACES[[5]] * 0.3048)


@pytest.mark.parametrize(
    ("kept", "cause"), [(0, "not SEG-Y"), (3300, "not SEG-Y"), (3600, "truncated"), (-1, "truncated")]
)
def test_a_file_cut_short_is_refused(tmp_path, kept, cause):
    path = segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=cause):
        io.open_cube(path)


def test_a_full_disk_is_named_and_leaves_the_earlier_cubes(tmp_path, monkeypatch):
    cube, out = io.open_cube(segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS)), tmp_path / "out"
    out.mkdir()
    (out / "a.sgy").write_text("earlier")
    contents = {out / "a.sgy": "", out / "b.sgy": ""}
    with pytest.raises(InputError, match="is full"), overwriting(), derived_cubes(cube, contents):
        raise OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match="GB free"), derived_cubes(cube, contents):
        pass
    assert {path.name: path.read_text() for path in out.iterdir()} == {"a.sgy": "earlier"}


def test_a_survey_is_thinned_to_a_grid_but_finds_the_exact_nearest_trace(tmp_path, monkeypatch):
    cube = io.open_cube(segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS))
    monkeypatch.setattr(geometry, "MOST_TRACES", 20)
    monkeypatch.setattr(io.Cube, "blocks", lambda cube, _: [range(n, n + 6) for n in range(0, cube.traces, 6)])
    survey = geometry.survey_cube(cube, PLACES[[9, 47]] + [3, 4])
    assert (list(survey.nearest), list(survey.distance.round(6)), survey.spacing) == (
        [9, 47],
        [5, 5],
        pytest.approx(25),
    )
    np.testing.assert_array_equal(survey.lines, LINES[(LINES % 2 == 0).all(axis=1)])


def test_a_cube_is_known_by_its_grid_however_long_its_first_inline(tmp_path, monkeypatch):
    monkeypatch.setattr(io.Cube, "blocks", lambda cube, _: [range(n, n + 6) for n in range(0, cube.traces, 6)])
    assert io.open_cube(segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS)).line_bytes == (189, 193)


def test_ibm_floats_are_read_by_a_process_that_has_not_used_segyio(tmp_path):
    path = segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS, format=1)
    script = "import sys, lithozone as lz; print(lz.io.open_cube(sys.argv[1]).read([3]).values().sum())"
    shown = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=False)
    assert (shown.stderr, float(shown.stdout or 0)) == ("", VALUES[3].sum())


def with_revision(path, stored):
    """Overwrite the binary header from its revision number on."""
    whole = bytearray(path.read_bytes())
    whole[3500 : 3500 + len(stored)] = stored
    path.write_bytes(whole)
    return path


@pytest.mark.parametrize("endian", ["big", "little"])
@pytest.mark.parametrize(
    ("revision", "words", "start"),
    [
        (b"\0\0", {105: -1800}, 1800),
        (b"\0\0", {105: 200}, -200),
        (b"\1\0", {105: -1800, 109: 1800}, 1800),
        (b"\1\0", {105: 1800, 109: 1800}, 1800),
        (b"\1\0", {105: -18000, 215: -10}, 1800),
        (b"\1\0", {109: 1800, 215: 77}, 1800),
        (b"\0\0", {109: 1800, 215: 10}, 1800),
        (b"@@@@@@", {109: 1800, 215: -100}, 1800),
    ],
)
def test_the_start_comes_from_the_delay_or_lag_time_a_and_every_reader_finds_it_in_our_copy(
    tmp_path, revision, words, start, endian
):
    path = with_revision(segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS | words, endian=endian), revision)
    cube = io.open_cube(path)
    copy_through(cube, tmp_path / "out.sgy")
    with segyio.open(tmp_path / "out.sgy") as written:
        assert cube.start == io.open_cube(tmp_path / "out.sgy").start == written.samples[0] == start


@pytest.mark.parametrize(
    "unassigned", [LINES.T, np.full((2, 1), 6000), np.random.default_rng(0).integers(0, 2**30, (2, 48))]
)
def test_revision_0_takes_its_source_coordinates_over_whatever_is_in_the_unassigned_bytes(tmp_path, unassigned):
    words = {73: PLACES[:, 0], 77: PLACES[:, 1], 181: unassigned[0], 185: unassigned[1]}
    path = with_revision(segyio_cube(tmp_path / "in.sgy", VALUES, words), b"\0\0")
    np.testing.assert_array_equal(io.open_cube(path).read(range(48)).places(), PLACES)


def test_a_full_text_header_still_says_what_the_cube_holds(tmp_path):
    path = segyio_cube(tmp_path / "in.sgy", VALUES, HEADERS)
    path.write_bytes(b"C full " * 457 + b"." + path.read_bytes()[3200:])
    copy_through(io.open_cube(path), tmp_path / "out.sgy")
    assert "C38 lithozone prediction: a copy" in io.open_cube(tmp_path / "out.sgy").text
