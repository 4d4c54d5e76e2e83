"""Small logs in the formats that are not LAS."""

import struct


def json_log(well="W-1", top=1000.0):
    """Return one log of the JSON Well Log Format, as plain data."""
    return {
        "header": {"well": "Slot 1", "wellbore": well, "elevation": 25.0, "startIndex": top, "endIndex": top + 1},
        "curves": [{"name": "MD", "unit": "m", "valueType": "float"}, {"name": "GR", "unit": "gAPI", "dimensions": 1}],
        "data": [[top, 50], [top + 0.5, None], [top + 1, 70.0]],
    }


def dlis(well="W-1", index_type="BOREHOLE-DEPTH", index="DEPT"):
    """Return a DLIS file (RP66 version 1) with 40 rows of depth and gamma ray, each in a visible record of its own."""
    origin = _set("ORIGIN", {"WELL-NAME": _IDENT}, {"O": [[_ident(well)]]})
    channels = {name: [[bytes([_FLOAT])], [_ident(unit)], [b"\1"]] for name, unit in ((index, "m"), ("GR", "gAPI"))}
    channel = _set("CHANNEL", {"REPRESENTATION-CODE": _BYTE, "UNITS": _UNITS, "DIMENSION": _COUNT}, channels)
    about = [[_name(index), _name("GR")], [_ident(index_type)] if index_type else None]
    frame = _set("FRAME", {"CHANNELS": _NAME, "INDEX-TYPE": _IDENT}, {"F": about})
    header = _set("FILE-HEADER", {"ID": _IDENT}, {"H": [[_ident("log")]]})
    records = [
        _record(body, kind, explicit=True) for kind, body in ((0, header), (1, origin), (3, channel), (4, frame))
    ]
    for row in range(40):
        records.append(_record(_name("F") + struct.pack(">Bff", row + 1, 1000 + row / 2, 40 + row % 9), 0))
    return b"   1V1.00RECORD 8192".ljust(80) + b"".join(records)


_FLOAT, _BYTE, _COUNT, _IDENT, _NAME, _UNITS = 2, 15, 18, 19, 23, 27  # representation codes


def _ident(text):
    return bytes([len(text)]) + text.encode()


def _name(text):
    return b"\1\0" + _ident(text)


def _set(kind, template, objects):
    body = (
        b"\xf0" + _ident(kind) + b"".join(b"\x34" + _ident(label) + bytes([code]) for label, code in template.items())
    )
    for name, attributes in objects.items():
        body += b"\x70" + _name(name)
        body += b"".join(
            b"\x29" + bytes([len(values)]) + b"".join(values) if values else b"\0" for values in attributes
        )
    return body


def _record(body, kind, explicit=False):
    padding = 2 - len(body) % 2
    segment = struct.pack(">HBB", 4 + len(body) + padding, 0x81 if explicit else 0x01, kind) + body
    segment += bytes([padding]) * padding
    return struct.pack(">HBB", 4 + len(segment), 0xFF, 1) + segment
