"""Keep the user's files as they are, whatever path a solver reaches them by.

Every path has a *copy* in the mirror. Before a file is changed, it is copied there, and the change
goes to the copy. Whatever has a copy is read from it, so the solver sees what it wrote. What it
deletes is listed in a file of the mirror, where its other processes see that too.
"""

from __future__ import annotations

import os
import sys

from . import journal

MIRROR, WORKSPACE = journal.setting(journal.MIRROR), journal.setting(journal.WORKSPACE)
DELETED = os.path.abspath(f"{os.sep}.fastaoc-deleted")  # the list is this path's copy


def copy_of(original: str, mirror: str = MIRROR) -> str:
    """Return the place in the mirror of an absolute path. A drive becomes a folder."""
    drive, rest = os.path.splitdrive(original)
    return os.path.normpath(os.sep.join([mirror, drive.rstrip(":"), rest]))


def original_of(path: str, mirror: str = MIRROR) -> str:
    """Return the user's own path, of which this one may be the copy."""
    if not is_within(path, mirror):
        return path
    rest = path[len(mirror) + 1 :]
    return f"{rest[:1]}:\\{rest[2:]}" if sys.platform == "win32" else os.sep + rest


def is_within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def locate(path: str, follow: bool = True) -> str | None:
    """Return the user's own path that this one leads to, or None if it needs no copy.

    The solver's temporary files need none, nor do devices. `follow` applies to a last link.
    """
    if follow and os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        return None
    folder, name = os.path.split(path)
    is_whole = follow or name in ("", os.curdir, os.pardir)
    real = os.path.realpath(path) if is_whole else os.path.join(os.path.realpath(folder), name)
    if not path or (is_within(real, WORKSPACE) and not is_within(real, MIRROR)):
        return None
    copy = copy_of(original := original_of(real))
    return locate(copy) if follow and copy != real and os.path.islink(copy) else original


def _deleted() -> list[str]:
    try:
        with journal.open_unhooked(copy_of(DELETED), "rb") as file:
            return os.fsdecode(file.read()).split("\0")[:-1]
    except FileNotFoundError:
        return []


def _is_deleted(original: str) -> bool:
    return any(is_within(original, each) for each in _deleted())


def has_copy(path: str) -> bool:
    original = locate(path)
    return original is not None and (os.path.lexists(copy_of(original)) or _is_deleted(original))


def to_read(path: str, follow: bool = True) -> str:
    """Return where the solver's view of this path is: at its copy, or else at the original."""
    if (original := locate(path, follow)) is None:
        return path
    if _is_deleted(original):
        return copy_of(original)
    if os.path.isdir(path):  # which may be in both places
        return path
    return copy_of(original) if os.path.lexists(copy_of(original)) else original


def to_change(path: str, follow: bool = True) -> str:
    """Make sure that the path's copy is as the solver sees it, and return that copy."""
    if (original := locate(path, follow)) is None:
        return path
    copy, folder = copy_of(original), os.path.dirname(original)
    if os.path.isdir(to_read(folder)):  # or else the solver gets the error that it would by hand
        os.makedirs(copy_of(folder), exist_ok=True)
    if os.path.lexists(copy) or not os.path.lexists(original) or _is_deleted(original):
        return copy
    if os.path.islink(original):
        os.symlink(os.path.realpath(original), copy)
    elif os.path.isdir(original):
        os.mkdir(copy)
    elif os.path.isfile(original):
        import shutil

        shutil.copy2(original, copy)
    return copy


def to_move(path: str) -> str:
    """Copy the path with all that lies below it, and return that copy."""
    copy = to_change(path, follow=False)
    if is_within(copy, MIRROR) and os.path.isdir(copy) and not os.path.islink(copy):
        for name in names_in(copy):
            to_move(os.path.join(copy, name))
    return copy


def to_remove(path: str) -> str:
    """Return the copy of a path that is to be removed or replaced, which a full folder may not."""
    copy = to_change(path, follow=False)
    if os.path.isdir(copy) and not os.path.islink(copy) and names_in(copy):
        import errno

        raise OSError(errno.ENOTEMPTY, os.strerror(errno.ENOTEMPTY), path)
    return copy


def note_removed(copy: str) -> None:
    """Hide the original of a copy that has been removed or replaced."""
    if is_within(copy, MIRROR) and os.path.lexists(original := original_of(copy)):
        os.makedirs(os.path.dirname(copy_of(DELETED)), exist_ok=True)
        with journal.open_unhooked(copy_of(DELETED), "ab") as file:
            file.write(os.fsencode(f"{original}\0"))


def names_in(path: str) -> list[str]:
    """List a folder as the solver sees it: its copy, and what is left of the original."""
    names, original = os.listdir(to_read(path)), locate(path)
    if original is None or _is_deleted(original):
        return names
    deleted, copy = set(_deleted()), copy_of(original)
    own = os.listdir(original) if os.path.isdir(original) else []
    left = [name for name in own if os.path.join(original, name) not in deleted]
    return list(dict.fromkeys(left + (os.listdir(copy) if os.path.isdir(copy) else [])))
