"""A temporary mirror of the user's folders, so that what a solver writes there is thrown away.

The mirror begins at the root of the file system, and so `../inputs` means what it did. Files near
the solver are copies. All else is a link to the original.
"""

import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from fastaoc.runtime.signals import tidying_up_first

MOST_COPIES, MOST_BYTES = 2000, 32 << 20  # for each folder that is asked for
MARK = "FASTAOC_WORKSHOP"  # in the environment of every process that is started here


class Workshop:
    def __init__(self, root: Path) -> None:
        self.root, self._mirror = root, root / "mirror"
        self._copied: set[Path] = set()
        self.environment = os.environ | {MARK: str(root), "PYTHONDONTWRITEBYTECODE": "1"}

    def copy_of(self, folder: Path) -> Path:
        """The folder in the mirror. The nearest of its files are copies."""
        folders, count, size = deque([folder := folder.resolve()]), 0, 0
        while folders and count < MOST_COPIES:
            if (current := folders.popleft()) in self._copied or current == self.root:
                continue
            self._copied.add(current)
            for entry in self._open_up(current)[: MOST_COPIES - count]:
                count += 1
                with suppress(OSError):
                    if entry.is_symlink():
                        continue
                    if entry.is_dir() and not entry.name.startswith("."):
                        folders.append(entry)
                    elif entry.is_file() and size + entry.stat().st_size <= MOST_BYTES:
                        size += entry.stat().st_size
                        shutil.copy2(entry, self.make_room(entry))
        return self._mirrored(folder)

    def make_room(self, path: Path) -> Path:
        """The path in the mirror, with no link left on the way to it."""
        if not (mirrored := self._mirrored(path)).parent.is_dir() or self._is_linked(mirrored):
            self._open_up(path.parent)
        mirrored.unlink(missing_ok=True)
        return mirrored

    def without_mirror(self, text: str) -> str:
        """With the paths that the user knows."""
        return text.replace(str(self._mirror), Path.cwd().drive)

    def _mirrored(self, path: Path) -> Path:
        return self._mirror.joinpath(*path.parts[1:])

    def _is_linked(self, mirrored: Path) -> bool:
        return mirrored.parent.resolve() != mirrored.parent

    def _open_up(self, folder: Path) -> list[Path]:
        """Turn the link to a folder into a folder of links. Returns the original entries."""
        mirrored, entries = self._mirrored(folder), []
        with suppress(OSError):
            entries = sorted(folder.iterdir())
        if mirrored.is_dir() and not self._is_linked(mirrored / "entry"):
            return entries
        if folder.parent != folder:
            self.make_room(folder)
        mirrored.mkdir()
        for entry in entries:
            with suppress(OSError):  # Windows allows links to few users
                (mirrored / entry.name).symlink_to(entry)
        return entries

    def end_processes(self) -> None:
        """Even those that have left their parents and their process groups."""
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get(MARK) == str(self.root):
                    process.kill()


@contextmanager
def open_workshop() -> Iterator[Workshop]:
    with (
        tidying_up_first(interrupt=True),
        TemporaryDirectory(prefix="fastaoc-", ignore_cleanup_errors=True) as root,
    ):
        workshop = Workshop(Path(root).resolve())
        try:
            yield workshop
        finally:
            workshop.end_processes()
