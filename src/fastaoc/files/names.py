"""Name a batch's rows: in messages, inside an archive, and relative to a file of answers."""

import os
from collections.abc import Callable
from functools import cache, partial

from fastaoc.engine.chunks import SolvedChunk

STDIN = "-"
UNNAMED = "(no name)"

Rename = Callable[[SolvedChunk], list[str]]


def label_of(name: str) -> str:
    return "standard input" if name == STDIN else name


def member_name(archive: str, name: str) -> str | None:
    """Return a member's path as if the archive were a folder, or None in a hidden folder."""
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if any(folder.startswith(".") and folder != ".." for folder in parts[:-1]):
        return None
    return os.sep.join([archive, *(parts or [UNNAMED])])


def names_from(start: str) -> Rename:
    """Return what makes paths relative to the folder `start`, where `check` will look for them."""
    folder_of = cache(partial(relative_folder, start=start))

    def relative(path: str) -> str:
        top, name = os.path.split(path)
        return folder_of(top) + name

    def rename(chunk: SolvedChunk) -> list[str]:
        names, folder = chunk.names(), chunk.source.folder
        if folder is None:
            return [name if name == STDIN else _as_a_file(relative(name)) for name in names]
        new, old = folder_of(folder), os.path.join(folder, "")
        if new != old:
            names = [new + name[len(old) :] or "." for name in names]
        if STDIN in names:
            names = list(map(_as_a_file, names))
        return names if os.sep == "/" else [name.replace(os.sep, "/") for name in names]

    return rename


def _as_a_file(path: str) -> str:
    return f"./{path}" if path == STDIN else path


def relative_folder(folder: str, start: str) -> str:
    """Return the folder relative to `start`. On another drive of Windows it stays absolute."""
    path = os.path.realpath(folder)
    try:  # noqa: SIM105 (contextlib is slow to import)
        path = os.path.relpath(path, start)
    except ValueError:
        pass
    return "" if path == "." else path.replace(os.sep, "/").rstrip("/") + "/"
