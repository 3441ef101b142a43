"""Read the members of a zip as one source. Whichever thread solves a chunk inflates it too."""

import copy
import os
import struct
import zipfile
import zlib
from collections.abc import Container, Iterator, Sequence
from importlib import import_module
from time import perf_counter
from typing import IO, Any, BinaryIO

from fastaoc.engine.data import read_to_end, refuse_if_large, unreadable
from fastaoc.engine.sources import CHUNK_WORK, MOST_AHEAD, Solve, Source, sources_of_files
from fastaoc.files.names import member_name

# Of a member's own header: its signature, and the lengths of its name and of its extra field.
HEADER, SIGNATURE = struct.Struct("<4s22xHH"), b"PK\3\4"
ENCRYPTED = 1
ZSTANDARD = 93  # a method of compression, from Python 3.14 on
LZMA_HEADER = struct.Struct("<4xBI")  # the packed numbers of its model, and its dictionary's size
LARGEST_QUICK = CHUNK_WORK // 8  # a larger member is read on its own, which bounds a chunk's memory
READ_BUFFER = 1 << 16


def sources_in(path: str, engine: str, wanted: Container[str] | None) -> Iterator[Source]:
    """Yield the members. If the archive is damaged, the last row is the archive, with the error."""
    try:
        began = perf_counter()
        archive = zipfile.ZipFile(path)
        source = Zip(archive, path, wanted)
        source.reading_seconds = perf_counter() - began
        yield source
        _check_directory(archive)
    except Exception as error:  # what a damaged archive raises depends on Python's version
        damage = path, unreadable(error, "archive")
        yield from sources_of_files([damage], os.path.dirname(path), engine)


def _check_directory(archive: zipfile.ZipFile) -> None:
    """Raise for a garbled directory, which zipfile takes for a shorter one."""
    with open(str(archive.filename), "rb") as file:
        starts_with_a_member = file.read(len(SIGNATURE)) == SIGNATURE
        count = zipfile._EndRecData(file)[zipfile._ECD_ENTRIES_TOTAL]  # type: ignore[attr-defined]
    if (count - len(archive.filelist)) % (1 << 16):  # old writers count in 16 bits
        found = len(archive.filelist)
        raise zipfile.BadZipFile(f"its directory is damaged, and lists {found} of {count} members")
    if starts_with_a_member and all(member.header_offset for member in archive.filelist):
        raise zipfile.BadZipFile("its directory lacks its first member, as if two were joined")


class Zip(Source):
    longest_chunk, is_entire_batch, may_skip_rows = MOST_AHEAD, True, True
    names: list[str]

    def __init__(self, archive: zipfile.ZipFile, path: str, wanted: Container[str] | None) -> None:
        self.archive, self.path = archive, path
        self.members: list[zipfile.ZipInfo] = []
        self.names, self.folder = [], os.path.dirname(path)
        for member in archive.infolist():
            is_folder = member.filename.endswith("/") and not member.file_size
            name = None if is_folder else member_name(path, member.filename)
            if name and (wanted is None or name in wanted):
                self.members.append(member)
                self.names.append(name)

    def __len__(self) -> int:
        return len(self.members)

    def size_at(self, row: int) -> int:
        return self.members[row].file_size

    def solve_natively(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        try:
            with open(self.path, "rb", READ_BUFFER) as file:
                texts = [_read_quickly(file, each) for each in self.members[rows.start : rows.stop]]
        except (OSError, ValueError, OverflowError, struct.error, zlib.error):
            return range(len(rows))
        return solve(texts)

    def text_at(self, row: int) -> bytes:
        try:
            refuse_if_large((member := self.members[row]).file_size)
            with self.archive.open(member) as file:  # which refuses a method that it does not know
                if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    return read_to_end(file.read)
            return _read_bounded(self.archive, member)
        except Exception as error:  # each method of compression has errors of its own
            raise unreadable(error, "archive's member") from None


def _read_bounded(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Inflate no more of a member than the size that it declares.

    With any method but deflate, zipfile inflates all that it has read, which may be gigabytes.
    """
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC  # which is that of the inflated text
    with archive.open(stored) as raw, _inflating(raw, member.compress_type) as file:
        text: bytes = file.read(member.file_size)
    if (len(text), zlib.crc32(text)) != (member.file_size, member.CRC):
        raise zipfile.BadZipFile("its size or its checksum is wrong")
    return text


def _inflating(raw: IO[bytes], method: int) -> Any:
    if method != zipfile.ZIP_LZMA:
        return import_module("compression.zstd" if method == ZSTANDARD else "bz2").open(raw)
    import lzma

    model, size = LZMA_HEADER.unpack(raw.read(LZMA_HEADER.size))
    numbers = {"lc": model % 9, "lp": model // 9 % 5, "pb": model // 45, "dict_size": size}
    return lzma.open(raw, format=lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA1, **numbers}])


def _read_quickly(file: BinaryIO, member: zipfile.ZipInfo) -> bytes:
    """Read an ordinary member in a fraction of zipfile's time, or return nothing for any other."""
    if member.flag_bits & ENCRYPTED or max(member.file_size, member.compress_size) > LARGEST_QUICK:
        return b""
    file.seek(member.header_offset)
    signature, name_length, extra_length = HEADER.unpack(file.read(HEADER.size))
    start = name_length + extra_length
    stored = file.read(start + member.compress_size)
    text = stored[start:]
    if member.compress_type == zipfile.ZIP_DEFLATED:
        text = zlib.decompressobj(-zlib.MAX_WBITS).decompress(text, member.file_size + 1)
    is_it = signature == SIGNATURE and stored[:name_length] == member.orig_filename.encode()
    return (
        text if is_it and (len(text), zlib.crc32(text)) == (member.file_size, member.CRC) else b""
    )
