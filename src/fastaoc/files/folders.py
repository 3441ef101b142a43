"""The files in a folder and below it, as one column."""

import errno
import os
from collections.abc import Sequence

from fastaoc.engine.columns import MOST_AHEAD, Column, Solve
from fastaoc.engine.data import read_file, unreadable
from fastaoc.files.labels import Labels, NoFile
from fastaoc.model import DAMAGED, FOREIGN, LIKELY, InputError

OPENING = 1 << 18  # bytes that tell whether a file of four times as many is worth reading whole
DEAD_LINK = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


class Folder(Column):
    """Each folder's files by name, then its folders. Links are followed, but never twice."""

    longest_chunk, is_whole = MOST_AHEAD, True

    def __init__(self, top: str) -> None:
        self.paths: list[str] = []
        self.errors: dict[str, InputError] = {}  # of the paths that need no reading
        self.labels = Labels(self.paths, top, found=True)
        self._entered: set[object] = set()
        folders = [top]
        while folders:
            folder = folders.pop()
            try:
                folders += self._enter(folder)
            except OSError as error:
                self.paths.append(folder)
                self.errors[folder] = unreadable(error, "folder")

    def _enter(self, folder: str) -> list[str]:
        """Add its files. Returns its folders, the last one first."""
        status = os.stat(folder)
        identity = status.st_dev, status.st_ino or os.path.realpath(folder)  # some drives have none
        if identity in self._entered:
            return []
        self._entered.add(identity)
        files, folders = [], []
        for entry in list(os.scandir(folder)):
            if entry.is_file(follow_symlinks=False) or not self._is_folder(entry):
                files.append(entry.path)
            elif not entry.name.startswith("."):
                folders.append(entry.path)
        self.paths += sorted(files)
        return sorted(folders, reverse=True)

    def _is_folder(self, entry: os.DirEntry[str]) -> bool:
        """Notes the error of an entry that is no file either."""
        try:
            if entry.is_dir():
                return True
            entry.stat()
            if not entry.is_file():
                self.errors[entry.path] = NoFile("not a regular file")
        except OSError as error:
            is_dead = error.errno in DEAD_LINK
            self.errors[entry.path] = (
                NoFile("a link that leads nowhere") if is_dead else unreadable(error)
            )
        return False

    def __len__(self) -> int:
        return len(self.paths)

    def size_at(self, row: int) -> int:
        try:
            return os.stat(self.paths[row]).st_size
        except OSError:
            return 0

    def hand_over(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        from fastaoc.engine.file_reader import reading_into

        paths = self.paths[rows.start : rows.stop]
        if self.errors:
            paths = ["" if path in self.errors else path for path in paths]
        with reading_into(cells, paths):
            return solve(None)

    def text_at(self, row: int) -> bytes:
        if (path := self.paths[row]) in self.errors:
            raise self.errors[path]
        if self.size_at(row) > 4 * OPENING:
            _refuse_if_foreign(path)
        return read_file(path)


def _refuse_if_foreign(path: str) -> None:
    from fastaoc.files.paths import naming_of

    if not naming_of(path).says_input and likeness_of_file(path) == FOREIGN:
        (error := InputError("found no input at its start"))._likeness = FOREIGN
        raise error


def likeness_of_file(path: str) -> int:
    """How closely the file resembles an input, judged by its first OPENING bytes."""
    from fastaoc.engine.identification import identify

    try:
        with open(path, "rb") as file:
            opening = file.read(OPENING)
        # The start of a large map may be only . and #, with its guard or mirrors further on.
        # Identifying that part alone would fail, so it counts as an input.
        if len(opening) < OPENING or opening.strip(b".#\r\n"):
            identify(opening)
    except OSError:
        return LIKELY
    except InputError as error:
        return error._likeness or FOREIGN
    return DAMAGED
