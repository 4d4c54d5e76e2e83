"""Reading the logs in a zip or gzip file, in memory and within limits."""

import gzip
import lzma
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from lithozone.io import limits
from lithozone.io.names import listed
from lithozone.io.source import Source, is_shown

from .log import NO_ITEM, Log, each_readable, not_a_log

MEMBERS = 50_000
UNPACKED_BYTES = 4_000_000_000
PACKING = 200  # times smaller; logs pack about 5 to 1, and those that are mostly nulls 50 to 1
_SMALL_BYTES = 20_000_000  # below this, no packing is suspect

# A password, an unknown method of packing and a damaged stream each raise their own.
_DAMAGE = (BadZipFile, RuntimeError, EOFError, OSError, ValueError, zlib.error, lzma.LZMAError)


def read_archive(source: Source, suffixes: tuple[str, ...], read: Callable[[Source], list[Log]]) -> list[Log]:
    """Return the logs in the members that have one of the suffixes. Each is named as if the zip were a folder."""
    with source.open() as file:
        try:
            archive = ZipFile(file)
        except _DAMAGE as error:
            raise source.refusal(f"it is not a zip file that can be opened ({error}); fetch it again") from error
        members = [member for member in archive.infolist() if _parts(member) and not member.is_dir()]
        members = [member for member in members if all(map(is_shown, _parts(member)))]
        wanted = [member for member in members if member.filename.lower().endswith(suffixes)]
        if not wanted:
            raise not_a_log(source, "it holds no file in a format that we read as logs")
        _check_limits(source, wanted)
        if skipped := [member.filename for member in members if not member.filename.lower().endswith(suffixes)]:
            source.report("file not read", f"{listed(skipped)}: not a format that we read from a zip file", "note")

        def read_member(member: ZipInfo) -> list[Log]:
            name = "/".join(_parts(member))
            inner = replace(source, path=source.path / name, label=f"{source.label}/{name}", archive=source)
            try:
                inner.content = archive.read(member)
            except _DAMAGE as error:
                cause = "it needs a password" if member.flag_bits & 1 else str(error)[:100]
                raise inner.refusal(f"it cannot be unpacked ({cause}); unzip it yourself, or fetch it again") from error
            try:
                return read(inner)
            finally:
                inner.content = b""  # the logs keep their source, and need not keep its bytes

        return each_readable(source, [partial(read_member, member) for member in wanted], one_file=False)


def read_gzip(source: Source, suffixes: tuple[str, ...], read: Callable[[Source], list[Log]]) -> list[Log]:
    """Return the logs in a file such as W-1.las.gz."""
    if not source.path.stem.lower().endswith(suffixes):
        raise not_a_log(source, "it holds no file in a format that we read as logs")
    most = min(limits.FILE_BYTES, _most_unpacked(source))
    try:
        with source.open() as packed, gzip.open(packed) as file:
            content = file.read(most + 1)
    except _DAMAGE as error:
        raise source.refusal(f"it cannot be unpacked ({str(error)[:100]}); fetch it again") from error
    if len(content) > most:
        raise source.refusal(f"it unpacks to over {most:,} bytes, the limit for its size; unzip it")
    inner = replace(source, path=source.path.with_suffix(""), content=content, archive=source)
    try:
        return read(inner)
    finally:
        inner.content = b""


def _most_unpacked(source: Source) -> int:
    return min(UNPACKED_BYTES, max(_SMALL_BYTES, PACKING * source.path.stat().st_size))


def _parts(member: ZipInfo) -> list[str]:
    return [part for part in PurePosixPath(member.filename.replace("\\", "/")).parts if part.strip("/.")]


def _check_limits(source: Source, members: list[ZipInfo]) -> None:
    """Refuse by the sizes that the zip file declares; ``zipfile`` never unpacks more than those."""
    size = sum(member.file_size for member in members)
    if len(members) > MEMBERS:
        raise source.refusal(f"its {len(members):,} files are past the limit of {MEMBERS:,}; unzip it")
    most = _most_unpacked(source)
    if size > most:
        raise source.refusal(f"it unpacks to {size:,} bytes, past the limit of {most:,} for its size; unzip it")
    for member in members:
        if member.file_size > limits.FILE_BYTES:
            raise source.refusal(f"{member.filename} is past the limit of {limits.FILE_BYTES:,} bytes; split it")


def without_zipped_copies(logs: list[Log]) -> list[Log]:
    """Leave out each zipped log that is also there unzipped: a file of the same name, header and curves."""

    def identity(log: Log) -> tuple[str, ...]:
        stated = (log.header.get(key, NO_ITEM).value for key in ("STRT", "STOP"))
        return (log.source.path.name, log.well, log.uwi, *stated, *(channel.mnemonic for channel in log.channels))

    if not any(log.source.archive for log in logs):
        return logs
    unzipped = {identity(log): log.source.label for log in logs if log.well and not log.source.archive}
    kept = []
    for log in logs:
        if log.source.archive and (copy := unzipped.get(identity(log))):
            log.source.report("file not read", f"it is also unzipped as {copy}, which was read instead", "note")
        else:
            kept.append(log)
    return kept
