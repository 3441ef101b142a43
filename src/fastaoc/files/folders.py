"""Find the files that the user's paths refer to."""

import os
from itertools import islice
from stat import S_ISREG

from fastaoc.model import InputError
from fastaoc.solver.data import read_file, unreadable

STDIN = "-"
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")


class Found:
    """One file. One that was found `by_search` of a folder or an archive may be skipped."""

    __slots__ = ("by_search", "content", "name", "size", "why_skipped")

    def __init__(
        self, name: str, content: bytes | InputError | None = None, by_search: bool = False
    ) -> None:
        self.name, self.by_search = name, by_search
        self.content = content  # None for a file that is read later
        self.size = len(content) if isinstance(content, bytes) else 0
        self.why_skipped: str | None = None

    @property
    def is_archive(self) -> bool:
        return not self.by_search and self.content is None and self.name.lower().endswith(ARCHIVES)

    @property
    def label(self) -> str:
        return "standard input" if self.name == STDIN else self.name

    def read(self) -> bytes:
        if isinstance(self.content, InputError):
            raise self.content
        if self.content is not None:
            return self.content
        if self.name.lower().endswith(".gz") and not self.by_search:
            from fastaoc.files.gzipped import read_gzip

            return read_gzip(self.name)
        return read_file(0 if self.name == STDIN else self.name)


def find_inputs(paths: list[str]) -> list[Found]:
    """The files named, and those in the folders named. Archives are opened later, by `outcomes`."""
    found: list[Found] = []
    for path in paths:
        found += _search(path) if path != STDIN and os.path.isdir(path) else [Found(path)]
    return found


def is_batch(found: list[Found]) -> bool:
    return len(found) != 1 or found[0].by_search or found[0].is_archive


def _search(top: str) -> list[Found]:
    """Each folder's files by name, then its folders. Links are followed, but never twice."""
    found, folders, entered = [], [top], set()

    def report(error: OSError) -> None:
        found.append(Found(error.filename, unreadable(error, "folder")))

    while folders:
        folder = folders.pop()
        if (real := os.path.realpath(folder)) in entered:
            continue
        entered.add(real)
        # One level only: in Python 3.11, os.walk recurses, and fails on a deep tree.
        for _, subfolders, names in islice(os.walk(folder, onerror=report), 1):
            found += [_in_folder(os.path.join(folder, name)) for name in sorted(names)]
            visible = (name for name in subfolders if not name.startswith("."))
            folders += [os.path.join(folder, name) for name in sorted(visible, reverse=True)]
    return found


def _in_folder(path: str) -> Found:
    found = Found(path, by_search=True)
    try:
        status = os.stat(path)
        found.size = status.st_size
        found.why_skipped = None if S_ISREG(status.st_mode) else "not a regular file"
    except OSError:
        found.why_skipped = "a link that leads nowhere"
    return found
