"""The members of a zip as one column. Whichever thread solves a chunk inflates it too."""

import os
import struct
import zipfile
import zlib
from collections.abc import Container, Iterator, Sequence
from time import perf_counter
from typing import BinaryIO

from fastaoc.engine.columns import CHUNK_WORK, MOST_AHEAD, Column, Solve
from fastaoc.engine.data import read_to_end, unreadable
from fastaoc.files.labels import Labels, labelled, member_name

# Of a member's own header: its signature, and the lengths of its name and of its extra field.
HEADER, SIGNATURE = struct.Struct("<4s22xHH"), b"PK\3\4"
ENCRYPTED = 1
LARGEST_QUICK = CHUNK_WORK // 8  # a larger member is read on its own, which bounds a chunk's memory
READ_BUFFER = 1 << 16


def columns_in(path: str, engine: str, wanted: Container[str] | None) -> Iterator[Column]:
    """If the archive is damaged, the last row is the archive itself, with the error."""
    try:
        began = perf_counter()
        archive = zipfile.ZipFile(path)
        column = Zip(archive, path, wanted)
        column.reading_seconds = perf_counter() - began
        yield column
        _check_directory(archive)
    except Exception as error:  # what a damaged archive raises depends on Python's version
        yield from labelled([(path, unreadable(error, "archive"))], os.path.dirname(path), engine)


def _check_directory(archive: zipfile.ZipFile) -> None:
    """zipfile takes a garbled directory for a shorter one. Old writers count in 16 bits."""
    with open(str(archive.filename), "rb") as file:
        starts_with_a_member = file.read(len(SIGNATURE)) == SIGNATURE
        count = zipfile._EndRecData(file)[zipfile._ECD_ENTRIES_TOTAL]  # type: ignore[attr-defined]
    if (count - len(archive.filelist)) % (1 << 16):
        found = len(archive.filelist)
        raise zipfile.BadZipFile(f"its directory is damaged, and lists {found} of {count} members")
    if starts_with_a_member and all(member.header_offset for member in archive.filelist):
        raise zipfile.BadZipFile("its directory lacks its first member, as if two were joined")


class Zip(Column):
    longest_chunk, is_whole = MOST_AHEAD, True

    def __init__(self, archive: zipfile.ZipFile, path: str, wanted: Container[str] | None) -> None:
        self.archive, self.path = archive, path
        self.members: list[zipfile.ZipInfo] = []
        self.labels = Labels([], os.path.dirname(path), found=True)
        for member in archive.infolist():
            is_folder = member.filename.endswith("/") and not member.file_size
            name = None if is_folder else member_name(path, member.filename)
            if name and (wanted is None or name in wanted):
                self.members.append(member)
                self.labels.names.append(name)

    def __len__(self) -> int:
        return len(self.members)

    def size_at(self, row: int) -> int:
        return self.members[row].file_size

    def hand_over(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        try:
            with open(self.path, "rb", READ_BUFFER) as file:
                texts = [_read_quickly(file, each) for each in self.members[rows.start : rows.stop]]
        except (OSError, ValueError, OverflowError, struct.error, zlib.error):
            return range(len(rows))
        return solve(texts)

    def text_at(self, row: int) -> bytes:
        try:
            with self.archive.open(self.members[row]) as file:
                return read_to_end(file.read)
        except Exception as error:  # each method of compression has errors of its own
            raise unreadable(error, "archive's member") from None


def _read_quickly(file: BinaryIO, member: zipfile.ZipInfo) -> bytes:
    """An ordinary member, in a fraction of zipfile's time. Any other is left to that."""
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
