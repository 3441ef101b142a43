"""A temporary copy of the user's folders, so that what a solver writes there is thrown away.

The mirror begins at the root of the file system, so `../inputs` means what it did. It holds copies
and never a link, so no relative path within it leads to a real file.
"""

import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals.child import overlay

NEVER_COPIED = (".git", ".hg", ".svn", "__pycache__", ".ipynb_checkpoints")
BULKY = ("node_modules", "target", "build", "venv", "env")  # these and hidden folders come last

Listing = dict[str, int | None]  # each path, with when it was changed if it is a file


class Reach(NamedTuple):
    """How much is copied around a folder, the nearest first."""

    levels_up: int
    entries: int
    bytes: int


NEAR = Reach(0, 2000, 32 << 20)
WIDE = Reach(3, 10_000, 256 << 20)  # for a solver that does not start without more


class Mirror:
    def __init__(self, root: Path, scratch: Path) -> None:
        """Take the mirror's own folder, and the workspace's, which is never copied."""
        self.root, self._scratch = root, scratch
        self._regions: list[tuple[Path, Reach]] = []
        self._files: set[Path] = set()
        self._kept: Listing = {}

    def path_of(self, original: Path) -> Path:
        return Path(overlay.copy_of(str(original), str(self.root)))

    def original_of(self, path: Path) -> Path:
        return Path(overlay.original_of(str(path), str(self.root)))

    def with_original_paths(self, text: str) -> str:
        """Make a message name the files that the user knows, and not their copies."""
        anchor = Path.cwd().anchor
        return text.replace(f"{self.path_of(Path(anchor))}{os.sep}", anchor)

    def add_folder(self, folder: Path, reach: Reach = NEAR) -> None:
        if (folder, reach) not in self._regions:
            self._regions.append((folder, reach))
            self.reset()
            self._copy_around(folder, reach)
            self.keep()

    def add_file(self, file: Path) -> None:
        """Copy one file, whatever its size or its distance."""
        self._files.add(file)
        if not self.path_of(file).exists():
            self.reset()
            self._copy(file)
            self.keep()

    def keep(self) -> None:
        """Make the mirror as it is now what `reset` goes back to."""
        self._kept = self._listing()

    @property
    def is_wide(self) -> bool:
        return any(reach == WIDE for _, reach in self._regions)

    def widen(self) -> bool:
        """Copy further around the first folder. Returns whether that was still to do."""
        if not self._regions or self.is_wide:
            return False
        self.add_folder(self._regions[0][0], WIDE)
        return True

    def write(self, original: Path, content: bytes) -> Path:
        (path := self.path_of(original)).parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # the copy may be read-only
        path.write_bytes(content)
        return path

    def restore(self, original: Path) -> None:
        """Make a file's copy equal to the original again."""
        with suppress(OSError):
            self.path_of(original).unlink()
        if os.path.isfile(original):
            self._copy(original)

    def is_intact(self, folder: Path) -> bool:
        """Return whether the solver has left its working folder and its own files in place."""
        return all(self.path_of(path).exists() for path in (folder, *self._files))

    def _listing(self) -> Listing:
        """List the mirror, but for Python's caches, where Numba keeps its compiled code."""
        found: Listing = {}
        for parent, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name not in NEVER_COPIED]
            found |= dict.fromkeys(os.path.join(parent, name) for name in folders)
            for path in (os.path.join(parent, name) for name in files):
                with suppress(OSError):
                    found[path] = os.lstat(path).st_mtime_ns
        return found

    def reset(self) -> None:
        """Undo all that a solver has done here."""
        changed = {path for path, _ in self._kept.items() ^ self._listing().items()}
        for path in map(Path, sorted(changed)):
            if path.is_dir() and not path.is_symlink():
                remove_tree(path)
            self.restore(self.original_of(path))
            if self._kept.get(str(path), 0) is None:
                path.mkdir(parents=True, exist_ok=True)

    def _copy_around(self, folder: Path, reach: Reach) -> None:
        self.path_of(folder).mkdir(parents=True, exist_ok=True)
        bytes_left = reach.bytes
        for _, path in zip(range(reach.entries), self._nearest_first(folder, reach), strict=False):
            with suppress(OSError):
                if path.is_dir():
                    self._add_subfolder(path)
                elif path.is_file() and (size := path.stat().st_size) <= bytes_left:
                    bytes_left -= size
                    self._copy(path)

    def _nearest_first(self, start: Path, reach: Reach) -> Iterator[Path]:
        above = [folder for folder in start.parents[: reach.levels_up] if folder.name]
        waiting, bulky, entered = deque([start]), deque[Path](), {self._scratch}
        while waiting or bulky:
            is_bulky = not waiting
            folder = (waiting or bulky).popleft()
            if (real := Path(os.path.realpath(folder))) in entered:
                continue
            entered.add(real)
            for path in _entries_of(folder):
                yield path
                if os.path.isdir(path) and path.name != "site-packages":
                    comes_last = is_bulky or path.name in BULKY or path.name.startswith(".")
                    (bulky if comes_last else waiting).append(path)
            if (folder == start or folder in above) and folder.parent in above:
                waiting.append(folder.parent)

    def _add_subfolder(self, folder: Path) -> None:
        """Make a folder. Installed packages are too many to copy, so we point at the real ones."""
        self.path_of(folder).mkdir(parents=True, exist_ok=True)
        if folder.name == "site-packages":
            pointer = f"import site; site.addsitedir({str(folder)!a})\n"
            self.write(folder / "original.pth", pointer.encode())

    def _copy(self, file: Path) -> None:
        with suppress(OSError):
            if not (copy := self.path_of(file)).exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, copy)


def remove_tree(folder: Path) -> None:
    """Remove a folder, even if a solver has made parts of it read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            with suppress(OSError):
                if not os.path.islink(path):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _entries_of(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.iterdir() if path.name not in NEVER_COPIED)
    return []
