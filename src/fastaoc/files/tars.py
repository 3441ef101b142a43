"""Read the members of a tar in place, one after another."""

import os
import tarfile
from collections.abc import Container, Iterator
from typing import Any

from fastaoc.engine.columns import Column
from fastaoc.engine.data import read_to_end, refuse_if_large, unreadable
from fastaoc.files.labels import Content, NoFile, labelled, member_name

BLOCK = 1 << 20


def columns_in(path: str, engine: str, wanted: Container[str] | None) -> Iterator[Column]:
    return labelled(_members(path, wanted), os.path.dirname(path), engine)


class _WholeHeader(tarfile.TarInfo):
    """Raises on a truncated or garbled header, which tarfile would treat as the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(f"it is damaged or cut short ({error})") from None


def _members(path: str, wanted: Container[str] | None) -> Iterator[tuple[str, Content]]:
    """If the archive is damaged, the last item is the archive itself, with the error."""
    try:
        # Each call of the system gives up the GIL, so the buffer is large.
        with (
            open(path, "rb", BLOCK) as file,
            tarfile.open(None, "r", file, tarinfo=_WholeHeader) as archive,
        ):
            for member in archive:
                name = None if member.isdir() else member_name(path, member.name)
                if name and (wanted is None or name in wanted):
                    yield name, _content(archive, member)
            _read_padding(archive)
    except Exception as error:  # each method of compression has errors of its own
        yield path, unreadable(error, "archive")


def _read_padding(archive: tarfile.TarFile) -> None:
    """To the end, so that any checksum is verified. tarfile stops at the first block of zeros."""
    if archive.fileobj.tell() < archive.offset:  # a hard link has led back
        archive.fileobj.seek(archive.offset)
    while padding := archive.fileobj.read(BLOCK):
        if padding.strip(b"\0"):
            raise tarfile.ReadError("data follows its end, so it is damaged or two are joined")


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Content:
    try:
        if member.isfile() and not member.issparse():
            return _read_plain(archive, member)
        file = archive.extractfile(member) if member.isfile() or member.islnk() else None
        return read_to_end(file.read) if file else NoFile("not a regular file")
    except Exception as error:
        return unreadable(error, "archive's member")


def _read_plain(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    """`extractfile` would take longer than solving it."""
    refuse_if_large(member.size)
    archive.fileobj.seek(member.offset_data)
    if len(text := archive.fileobj.read(member.size)) < member.size:
        raise EOFError("it is cut short")
    return text
