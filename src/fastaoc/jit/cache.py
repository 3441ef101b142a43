"""The compile cache: one checksummed file an entry, and no index.

Numba's own cache misses a change in a helper's file, and crashes on a damaged entry. Here an entry
is either whole and current or a miss, and a folder that cannot be used only costs a compile.
"""

import os
import stat
import sys
import time
from contextlib import suppress
from functools import cache

from fastaoc.runtime.fingerprint import DIGEST_SIZE, digest, fingerprint

SUFFIX = ".fastaoc"  # nothing without it is ever removed, as the folder may be the user's own
KEPT_FINGERPRINTS = 8  # enough for a few environments and machines to share one folder
ABANDONED_AFTER_SECONDS = 3600

_fingerprint_at_start = cache(fingerprint)


def folder() -> str:
    # Not platformdirs, since every warm run would pay for importing it.
    if chosen := os.environ.get("FASTAOC_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    return os.path.join(base if os.path.isabs(base) else os.path.expanduser(usual), "fastaoc")


def read(name: str) -> bytes | None:
    """The entry, if it is whole, current, and out of other users' reach."""
    try:
        file_name = _file_name(name)
        _require_private(os.stat(folder()))
        with open(os.path.join(folder(), file_name), "rb") as file:
            _require_private(os.fstat(file.fileno()))
            checksum, content = file.read(DIGEST_SIZE), file.read()
    except OSError:
        return None
    return content if checksum == _checksum(file_name, content) else None


def write(name: str, content: bytes) -> None:
    """Store the entry if that is possible."""
    with suppress(OSError):
        file_name = _file_name(name)
        if fingerprint() != _fingerprint_at_start():
            return  # the sources changed under this process, so nobody knows what it compiled
        prepare_folder()
        _replace(file_name, _checksum(file_name, content) + content)
        _prune()


def prepare_folder() -> None:
    """Raises OSError, with the reason, if entries cannot be kept in the folder."""
    if not os.path.isabs(folder()):
        raise FileNotFoundError("there is no home folder")
    os.makedirs(folder(), mode=0o700, exist_ok=True)
    _require_private(os.stat(folder()))
    if not os.access(folder(), os.W_OK):
        raise PermissionError("it is not writable")


def _file_name(name: str) -> str:
    return f"{_fingerprint_at_start()}-{name}{SUFFIX}"


def _checksum(file_name: str, content: bytes) -> bytes:
    """The name is part of it, so that an entry copied over another is a miss."""
    return digest(file_name.encode() + content)


def _require_private(status: os.stat_result) -> None:
    """Entries are run as code. Root may own them, as in an image that was warmed when built."""
    if sys.platform == "win32":
        return
    if status.st_uid not in (0, os.geteuid()) or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise PermissionError("other users can write to it")


def _replace(file_name: str, content: bytes) -> None:
    import tempfile

    descriptor, draft = tempfile.mkstemp(f"{SUFFIX}.draft", dir=folder())
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        os.chmod(draft, 0o644)
        os.replace(draft, os.path.join(folder(), file_name))
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def _prune() -> None:
    """Keep the entries of the latest fingerprints only, and clear away drafts of killed runs."""
    files = sorted((file.stat().st_mtime, file.name) for file in os.scandir(folder()))
    entries = [name for _, name in reversed(files) if name.endswith(SUFFIX)]
    latest = list(dict.fromkeys(name.partition("-")[0] for name in entries))[:KEPT_FINGERPRINTS]
    outdated = [name for name in entries if name.partition("-")[0] not in latest]
    long_ago = time.time() - ABANDONED_AFTER_SECONDS
    drafts = [name for age, name in files if name.endswith(f"{SUFFIX}.draft") and age < long_ago]
    for name in outdated + drafts:
        os.remove(os.path.join(folder(), name))
