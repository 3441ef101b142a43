"""From the paths on a command line to the inputs that they mean."""

import os
from collections.abc import Iterator

from fastaoc.model import InputError
from fastaoc.puzzles import PUZZLES
from fastaoc.solver.data import read_descriptor, read_file, unreadable

STDIN = "-"
TINY = 10  # bytes
WORTH_A_LOOK_FIRST = 1 << 20  # bytes; a larger file in a folder is not read whole on spec


class Found:
    """One input. It passes for a Path, which takes longer to import than a run takes."""

    __slots__ = ("fault", "in_folder", "name", "why_skipped")

    def __init__(self, name: str, *, in_folder: bool) -> None:
        self.name = name
        self.in_folder = in_folder  # if so, it may turn out to be none of our business
        self.why_skipped: str | None = None
        self.fault: InputError | None = None

    def __fspath__(self) -> str:
        return self.name

    def read(self) -> bytes:
        return read_descriptor(0) if self.name == STDIN else read_file(self.name)


def find_inputs(paths: list[str]) -> list[Found]:
    found: list[Found] = []
    for path in paths:
        if path != STDIN and os.path.isdir(path):
            found += _search(path)
        else:
            found.append(Found(path, in_folder=False))
    return found


def is_batch(found: list[Found]) -> bool:
    return len(found) != 1 or found[0].in_folder


def _search(top: str) -> Iterator[Found]:
    """Each folder's files by name, then its folders. Links are followed, but never twice."""
    folders, entered = [top], set()
    while folders:
        folder = folders.pop()
        try:
            status = os.stat(folder)
            if (status.st_dev, status.st_ino) in entered:
                continue
            entered.add((status.st_dev, status.st_ino))
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield _closed_folder(folder, error)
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


def _closed_folder(folder: str, error: OSError) -> Found:
    found = Found(folder, in_folder=False)
    found.fault = InputError(unreadable(error, "folder").reason, file=folder)
    return found


def _in_folder(entry: os.DirEntry[str]) -> Found:
    found = Found(entry.path, in_folder=True)
    try:
        regular = entry.is_file()
        found.why_skipped = _why_not_read(entry) if regular else "not a regular file"
    except OSError:
        found.why_skipped = "a link that leads nowhere"
    return found


def _why_not_read(entry: os.DirEntry[str]) -> str | None:
    """Most files are simply tried, and looked at more closely only if that fails."""
    size = entry.stat().st_size
    if 0 < size < TINY or "day" in entry.path.lower():
        from fastaoc.files.paths import why_foreign_by_name

        if reason := why_foreign_by_name(entry.path, tiny=0 < size < TINY):
            return reason
    if size > WORTH_A_LOOK_FIRST:
        from fastaoc.cli.sifting import why_unlike

        return why_unlike(entry.path, list(PUZZLES))
    return None
