"""Read the files in a folder and below it, as one source."""

import errno
import os
from collections.abc import Sequence

from fastaoc.engine.data import identifier, read_file, unreadable
from fastaoc.engine.sources import CHUNK_WORK, NoInput, Solve, Source
from fastaoc.model import InputError

OPENING = 1 << 18  # bytes of a large file that are read first, and may show it to be no input
DEAD_LINK = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


class Folder(Source):
    """Each folder's files by name, then its folders. Links are followed, but never twice."""

    longest_chunk, most_work = 512, 4 * CHUNK_WORK
    is_entire_batch = may_skip_rows = True
    names: list[str]

    def __init__(self, top: str) -> None:
        self.names, self.folder = [], top
        self.errors: dict[str, InputError] = {}  # of the paths that need no reading
        self._entered: set[object] = set()
        folders = [top]
        while folders:
            folder = folders.pop()
            try:
                folders += self._enter(folder)
            except OSError as error:
                self.names.append(folder)
                self.errors[folder] = unreadable(error, "folder")

    def _enter(self, folder: str) -> list[str]:
        """Add the folder's files, and return its folders, the last one first."""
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
        self.names += sorted(files)
        return sorted(folders, reverse=True)

    def _is_folder(self, entry: os.DirEntry[str]) -> bool:
        """Return whether the entry is a folder, and note an error if it is no file either."""
        try:
            if entry.is_dir():
                return True
            entry.stat()
            if not entry.is_file():
                self.errors[entry.path] = NoInput("not a regular file")
        except OSError as error:
            is_dead = error.errno in DEAD_LINK
            self.errors[entry.path] = (
                NoInput("a link that leads nowhere") if is_dead else unreadable(error)
            )
        return False

    def leave_out(self, paths: set[str]) -> None:
        self.names = [name for name in self.names if name not in paths]

    def __len__(self) -> int:
        return len(self.names)

    def size_at(self, row: int) -> int:
        try:
            return os.stat(self.names[row]).st_size
        except OSError:
            return 0

    def solve_natively(self, rows: range, cells: bytearray, solve: Solve) -> Sequence[int]:
        from fastaoc.engine.file_reader import reading_into

        paths = self.names[rows.start : rows.stop]
        if self.errors:
            paths = ["" if path in self.errors else path for path in paths]
        with reading_into(cells, paths):
            return solve(None)

    def text_at(self, row: int) -> bytes:
        if (path := self.names[row]) in self.errors:
            raise self.errors[path]
        if self.size_at(row) > 4 * OPENING and _is_ruled_out(path):
            raise NoInput("its start shows that it is no input")
        return read_file(path)


def _is_ruled_out(path: str) -> bool:
    """Return whether the file's start proves that it is no input, and its name promises none."""
    from fastaoc.files.paths import naming_of

    try:
        with open(path, "rb") as file:
            return not naming_of(path).says_input and identifier().rules_out(file.read(OPENING))
    except OSError:
        return False
