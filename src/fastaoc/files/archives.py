"""Read the members of an archive in place, one at a time."""

import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from fastaoc.files.folders import Found
from fastaoc.model import InputError
from fastaoc.solver.data import read_to_end, unreadable

# The last two are how zipfile reports a password, a method that it lacks, and a garbled header.
DAMAGE = (
    *(OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
    *(RuntimeError, ValueError),
)
BLOCK = 1 << 20


def members_of(path: str) -> Iterator[Found]:
    """The members, named as if the archive were a folder.

    If the archive is damaged, the last item is the archive itself, with the error.
    """
    try:
        for name, opener in _in_zip(path) if path.lower().endswith(".zip") else _in_tar(path):
            parts = [part for part in name.split("/") if part not in ("", ".")]
            if not any(folder.startswith(".") and folder != ".." for folder in parts[:-1]):
                yield _member(os.path.join(path, *parts), opener)
    except DAMAGE as error:
        yield Found(path, unreadable(error, "archive"))


def locate_members(paths: Iterable[str]) -> Iterator[Found]:
    """A `Found` for each path. A path may name an archive's member, in the way of `members_of`."""
    members: Iterator[Found] = iter(())
    for path in paths:
        found = Found(path)
        if found.is_archive:
            found.content = InputError("found an archive, expected one input")
        if archive := _archive_above(path):
            # They are usually listed in the archive's order, so the search goes on from the last.
            if not (member := _advance_to(path, members)):
                members = members_of(archive)
                member = _advance_to(path, members)
            found.content = member.content if member else InputError("not found in the archive")
        yield found


def _archive_above(path: str) -> str | None:
    parents = () if os.path.lexists(path) else map(str, Path(path).parents)
    return next((each for each in parents if Found(each).is_archive and os.path.isfile(each)), None)


def _advance_to(path: str, members: Iterator[Found]) -> Found | None:
    return next((member for member in members if Path(member.name) == Path(path)), None)


def _in_zip(path: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, partial(archive.open, member)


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


def _in_tar(path: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    with tarfile.open(path, tarinfo=_WholeHeader) as archive:
        for member in archive:
            if member.isfile() or member.islnk():
                yield member.name, partial(archive.extractfile, member)
        while archive.fileobj.read(BLOCK):  # read to the end, so that any checksum is verified
            pass


def _member(name: str, opener: Callable[[], IO[bytes]]) -> Found:
    try:
        with opener() as file:
            return Found(name, read_to_end(file.read), by_search=True)
    except (*DAMAGE, KeyError) as error:  # the last is a link to a member that is not there
        # A member that is only too large may be skipped, like any file found by searching. Damage
        # is always reported.
        return Found(name, unreadable(error, "archive's member"), isinstance(error, InputError))
