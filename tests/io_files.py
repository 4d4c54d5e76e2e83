"""Small files and fields for the tests of reading and writing."""

from pathlib import Path

import numpy as np

import lithozone as lz

CASES = Path(__file__).parent / "io" / "cases"


def las(well="W-1", top=1000.0, base=1002.0, step=0.5, unit="M", header="", curves=None, rows=None, version="2.0"):
    """Return a LAS file's text. ``curves`` maps ``MNEMONIC.UNIT`` to values, and ``rows`` replaces the data."""
    md = np.arange(top, base + step / 2, step)
    curves = curves or {"GR.GAPI": 40 + 10 * (np.arange(len(md)) % 9)}
    if rows is None:
        columns = [np.broadcast_to(values, md.shape) for values in (md.round(6), *curves.values())]
        rows = "\n".join(" ".join(map(str, row)) for row in zip(*columns, strict=True))
    listed = "".join(f"{curve} :\n" for curve in curves)
    return (
        f"~Version\nVERS. {version} :\nWRAP. NO :\n~Well\nSTRT.{unit} {top} :\nSTOP.{unit} {base} :\nNULL. -999.25 :\n"
        f"WELL. {well} :\n{header}\n~Curve\nDEPT.{unit} :\n{listed}~A\n{rows}\n"
    )


def lay_out(folder, files):
    """Write texts under a folder. A path among them is copied."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.read_bytes() if isinstance(content, Path) else content.encode())
    return folder


def field_of(folder, files, **options):
    return lz.read_field(lay_out(folder, files), **options)


def converted(folder, name, text, **options):
    return lz.io.read_file(lay_out(folder, {name: text}) / name, **options)


def said(read, kind):
    """Return the text of every finding of one kind."""
    return " | ".join(str(finding) for finding in read.findings if finding.kind == kind)


def picks_of(field):
    return [(row.well, row.top, round(row.md, 4)) for row in field.tops.itertuples()]
