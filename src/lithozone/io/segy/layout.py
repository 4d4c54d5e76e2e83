"""Where SEG-Y keeps what. Bytes count from 1, as in the standard."""

from enum import IntEnum

TEXT, FILE_HEADER, TRACE_HEADER = 3200, 3600, 240  # sizes in bytes
IBM, IEEE = 1, 5
#: The NumPy type of a sample, for each format code.
FORMATS = {IBM: "u4", 2: "i4", 3: "i2", IEEE: "f4", 6: "f8", 8: "i1", 9: "i8", 10: "u4", 11: "u2", 12: "u8", 16: "u1"}
FEET = 2  # as a measurement system
DEAD_KINDS = (2, 3)  # dead and dummy traces
TIME_SCALARS = (1, 10, 100, 1000, 10000)
#: The two revision bytes are major and minor, but some writers store the major number as one two-byte integer.
_REVISIONS = {b"\1\0": 1, b"\0\1": 1, b"\2\0": 2, b"\0\2": 2, b"\2\1": 2, b"\1\2": 2}


class FileByte(IntEnum):
    """The first bytes of two-byte fields in the binary header."""

    INTERVAL = 3217
    SAMPLES = 3221
    FORMAT = 3225
    SORTING = 3229
    MEASUREMENT_SYSTEM = 3255
    # Revision 0 assigns none of these.
    REVISION = 3501
    FIXED_LENGTH = 3503
    EXTENDED_TEXT = 3505


class TraceByte(IntEnum):
    """The first bytes of fields in a trace header."""

    NUMBER_IN_LINE = 1
    NUMBER_IN_FILE = 5
    FIELD_RECORD = 9
    CDP = 21
    KIND = 29
    COORDINATE_SCALAR = 71
    SOURCE_X = 73
    SOURCE_Y = 77
    LAG_TIME_A = 105
    DELAY = 109
    SAMPLES = 115
    INTERVAL = 117
    # Revision 0 assigns none of these.
    CDP_X = 181
    CDP_Y = 185
    INLINE = 189
    CROSSLINE = 193
    TIME_SCALAR = 215


def short_at(header: bytes, byte: int, order: str) -> int:
    """Return the unsigned two-byte integer at this byte of a file. ``order`` is ``>`` or ``<``."""
    return int.from_bytes(header[byte - 1 : byte + 1], "big" if order == ">" else "little")


def revision_of(header: bytes) -> int:
    """Return a file's major revision. Anything but a known one is rubbish in an unassigned field of revision 0."""
    return _REVISIONS.get(header[FileByte.REVISION - 1 : FileByte.REVISION + 1], 0)
