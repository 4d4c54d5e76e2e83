"""Damage logs and tables at random: reading must end in a sound result or a plain refusal.

python tests/io_fuzz.py CPU_SECONDS [FOLDER_OF_MORE_SAMPLES ...]
"""

import gzip
import io
import json
import random
import re
import sys
import tempfile
import time
import warnings
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
from io_files import CASES, las
from log_files import dlis, json_log

import lithozone as lz

TRACE = b"""# WELL NAME: DEMO-1\n# WELL HEAD X-COORDINATE: 500000.0 (m)\n# WELL HEAD Y-COORDINATE: 6000000.0 (m)
# WELL DATUM (KB, Kelly bushing, from MSL): 25.0 (m)\n# DEPTH (Z, tvd_z) GIVEN IN m-UNITS
MD X Y Z TVD INCL AZIM_GN\n0 500000 6000000 25 0 0 0\n1000 500000 6000636.62 -611.62 636.62 90 0\n"""
SHOTS = (
    b'# Unit in depth: m\nBEGIN HEADER\nZ\nTWT picked\nMD\nWell\nEND HEADER\n0 0 25 "DEMO-1"\n-900 -800 925 "DEMO-1"\n'
)
FIXED_WIDTH = b"""Well NO DEMO-1
  Well name  Surface name  Obs#  Qlf  MD       TVDSS    Easting   Northing   Intrp
  ---------  ------------  ----  ---  -------  -------  --------  ---------  -----
  DEMO-1     Marl Fm. Top  1          1000.50  -975.50  500000.0  6000000.0  AB
  DEMO-1     Lime Fm. Top  1     ER   1001.50  -976.50  500000.0  6000000.0  AB
  DEMO-1     Sand Fm. Top  2     NR                                          CD
"""
TABLES = [
    ("tops.dat", FIXED_WIDTH),
    ("tops.dat", b'Marl DEMO-1 1000.5\n"Lime B" DEMO-1 1001.5\nMarl DEMO-2 0\n'),  # RMS picks
    ("tops.csv", b",Marl,,Lime,\nWell,MD,TVDSS,MD,TVDSS\nDEMO-1,1000.5,975.5,1001,976\nDEMO-2,0,0,1002,977\n"),
    ("facies.csv", b"well,top_m,base_m,facies,code\nDEMO-1,1000,1001,Sand,30000\nDEMO-1,1001,1002,Shale,65000\n"),
    (
        "surveys/DEMO-1.txt",
        b"Measured  Incl   Drift\nDepth     Angle  Direction\n0         0      0\n999       9      N45E\n",
    ),
]
SHARES = {
    ".las": 8,
    (".txt", ".dev"): 5,
    ("tops.csv", "tops.dat", "facies.csv"): 5,
    ("wells.csv", "DEMO-1.csv"): 5,
    ".json": 2,
    ".w": 2,
    (".zip", ".gz"): 1,
    ".dlis": 2,
}
PIECES = [
    *rb"""~ ~A ~C ~Tops ~Tops_Data ~Log_Data|X # . .. : " ' , ; - * ******** e nan inf -inf 0 -0 1e9 1e400 -1e308 1e-300
    -999.25 -999 1,234 YES COMMA TAB FT .1IN {S} % MD Z Well Type Surface absent 2020-01-01 10:00 \ ( [ |
    null true [] {} [[1]] "\ud800" "datetime" "string" "boolean" 1.0 DISC DEPT.M TVD.M CILD.MS/M NEUT.API
    S45W TVDSS Subsea eroded 9999 UTM31 WGS84 (ft) [gon] --- BHL""".split(),
    *(b"", b" ", b"\n", b"\r", b"\t", b"\0", b"\xff\xfe", b"\xc3", "²٣".encode(), b"END HEADER\n", b"9" * 400),
]


def samples(*folders):
    """Return each sample's place in a field, and its bytes."""
    found = [("surveys/DEMO-1.dev", TRACE), ("checkshots/DEMO-1.txt", SHOTS), *TABLES]
    found.append(("logs/a.las.gz", gzip.compress(las().encode(), mtime=0)))
    found += [("logs/a.json", json.dumps([json_log(), json_log("B")], indent=1).encode()), ("logs/a.dlis", dlis())]
    found.append(("logs/a.zip", zipped({"a.las": las(), "b/c.json": json.dumps(json_log("C"))})))
    places = {"petrel_tops": "tops.txt", "petrel_heads": "wells.txt", "petrel_dev": "surveys/DEMO-1.dev"}
    places["petrel_check"] = "checkshots/DEMO-1.txt"
    for path in sorted(path for folder in (CASES, *folders) for path in Path(folder).rglob("*") if path.is_file()):
        place = next((place for name, place in places.items() if name in str(path)), None)
        if path.suffix.lower() == ".las" or (place and path.suffix != ".tsv"):
            found.append((place or "logs/a.las", path.read_bytes()[:16_000]))
        elif path.suffix in (".w", ".bw", ".rmswell"):
            found.append(("logs/a.w", path.read_bytes()[:4_000]))
        elif path.suffix in (".csv", ".txt", ".dev") and (
            part := re.search("tops|survey|wells|checkshots", f"{path.name} {path.parent.name}")
        ):
            place = {"survey": "surveys/DEMO-1", "checkshots": "checkshots/DEMO-1"}.get(part[0], part[0])
            found.append((place + path.suffix, path.read_bytes()[:8_000]))
    return found


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as file:
        for name, content in members.items():
            file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def damage(data, chance):
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        parts = re.split(chance.choice([rb"(\n)", rb"(\s+)", rb"(\W)"]), data)
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        parts[here] = chance.choice(
            [
                b"",
                parts[there],
                parts[here] * 2,
                chance.choice(PIECES),
                parts[here] + chance.choice(PIECES),
                chance.randbytes(2),
            ]
        )
        data = b"".join(parts[: here + 1] if chance.random() < 0.05 else parts)
    return data


def read_damaged(seed, originals, folder):
    """Read one damaged file, alone or in a field, and return how that ended."""
    chance = random.Random(seed)
    (kind,) = chance.choices(list(SHARES), list(SHARES.values()))
    place, data = chance.choice([sample for sample in originals if sample[0].endswith(kind)])
    path = folder / place
    for name in ("logs", "surveys", "checkshots"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "logs/DEMO-1.las").write_text(las("DEMO-1", header="EKB.M 25 :"))
    path.write_bytes(damage(data, chance))
    try:
        with warnings.catch_warnings(action="error"):
            if chance.random() < 0.5:
                lz.io.read_file(path)
                return "read"
            field = lz.read_field(folder, ["DEMO-1"] if chance.random() < 0.2 else None)
        for well in field.wells.values():
            assert (np.diff(well.md) > 0).all() and np.isfinite(well.md).all()
            assert all(len(values) == len(well.md) and not np.isinf(values).any() for values in well.curves.values())
        return "refused" if any(finding.severity == "error" for finding in field.findings) else "read"
    except lz.InputError:
        return "refused"
    finally:
        path.unlink()


def main(seconds, *folders):
    originals, outcomes, slowest, seed = samples(*folders), Counter(), 0.0, 0
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        while time.process_time() < float(seconds):
            seed, start = seed + 1, time.process_time()
            try:
                outcomes[read_damaged(seed, originals, Path(folder))] += 1
            except Exception as error:
                error.add_note(f"seed {seed}")
                raise
            slowest = max(slowest, time.process_time() - start) if seed > 200 else 0  # past the imports
    sys.stdout.write(
        f"{seed} files in {time.process_time():.0f} s: {dict(outcomes)}; the slowest took {slowest:.2f} s\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
