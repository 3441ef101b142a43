"""From the paths that a user names to the files that they mean."""

from __future__ import annotations

import os

from fastaoc.model import TYPE_CHECKING, InputError
from fastaoc.solver.data import read_descriptor, read_file, unreadable

if TYPE_CHECKING:
    from collections.abc import Iterator

STDIN = "-"
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")


class Found:
    """One file. If it was found `by_search`, it may turn out to be none of our business."""

    __slots__ = ("by_search", "content", "name", "size", "why_skipped")

    def __init__(self, name: str, *, by_search: bool = False, size: int = 0) -> None:
        self.name, self.by_search, self.size = name, by_search, size
        self.why_skipped: str | None = None
        self.content: bytes | InputError | None = None  # if it is no file that can be read later

    @property
    def is_archive(self) -> bool:
        return not self.by_search and self.name.lower().endswith(ARCHIVES)

    def read(self) -> bytes | InputError:
        if self.content is not None:
            content, self.content = self.content, None
            return content
        try:
            if self.name.lower().endswith(".gz") and not self.by_search:
                from fastaoc.files.archives import read_gzip

                return read_gzip(self.name)
            return read_descriptor(0) if self.name == STDIN else read_file(self.name)
        except InputError as error:
            return error


def find_inputs(paths: list[str]) -> list[Found]:
    """An archive is one of them, until `outcomes` opens it."""
    found: list[Found] = []
    for path in paths:
        found += _search(path) if path != STDIN and os.path.isdir(path) else [Found(path)]
    return found


def is_batch(found: list[Found]) -> bool:
    return len(found) != 1 or found[0].by_search or found[0].is_archive


def _search(top: str) -> Iterator[Found]:
    """Each folder's files by name, then its folders. Links are followed, but never twice."""
    folders, entered = [top], set()
    while folders:
        folder = folders.pop()
        try:
            if (real := os.path.realpath(folder)) in entered:
                continue
            entered.add(real)
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            closed = Found(folder)
            closed.content = unreadable(error, "folder")
            yield closed
            continue
        subfolders = []
        for entry in entries:
            if not _is_folder(entry):
                yield _in_folder(entry)
            elif not entry.name.startswith("."):
                subfolders.append(entry.path)
        folders += reversed(subfolders)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False


def _in_folder(entry: os.DirEntry[str]) -> Found:
    found = Found(entry.path, by_search=True)
    try:
        found.size = entry.stat().st_size
        found.why_skipped = None if entry.is_file() else "not a regular file"
    except OSError:
        found.why_skipped = "a link that leads nowhere"
    return found
