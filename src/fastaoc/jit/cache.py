"""The JIT's cache: one checksummed file an entry, and no index.

Numba's own cache misses a change in a helper's file, and crashes on a damaged entry. Here an entry
is either whole and current or a miss, and a folder that cannot be used only costs a compile.
"""

import hashlib
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import llvmlite
import numba
import numpy
from llvmlite import binding

from fastaoc.runtime import fingerprint

SUFFIX = ".fastaoc"  # nothing without it is ever removed, as the folder may be the user's own
KEPT_KEYS = 8  # enough for a few environments and machines to share one folder
CHECKSUM_SIZE = 32
# Every other setting of Numba's is taken to change the generated code.
RUN_TIME_SETTINGS = ("NUM_THREADS", "THREADING_LAYER", "CACHE_DIR", "DISABLE_JIT")

may_announce = True


def folder() -> Path:
    from platformdirs import user_cache_path  # the library is built with Numba alone

    chosen = os.environ.get("FASTAOC_CACHE_DIR")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("fastaoc", False)


def prepare_folder() -> None:
    """Raises OSError, with the reason, if entries cannot be kept in the folder."""
    if not folder().is_absolute():
        raise FileNotFoundError("there is no home folder")
    folder().mkdir(parents=True, exist_ok=True)
    if not os.access(folder(), os.W_OK):
        raise PermissionError("it is not writable")


def read(name: str) -> bytes | None:
    """The entry, if it is whole, current, and out of other users' reach."""
    with suppress(OSError):
        path = _path(name)
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            checksum, content = file.read(CHECKSUM_SIZE), file.read()
        if _is_private(status) and not path.is_symlink() and checksum == _checksum(path, content):
            return content
    announce_compiling()
    return None


def announce_compiling() -> None:
    """Tell a person at a terminal, once, why this run takes seconds."""
    global may_announce
    if may_announce and sys.stderr and sys.stderr.isatty():
        may_announce = False
        print("fastaoc: compiling kernels; later runs start at once", file=sys.stderr, flush=True)


def write(name: str, content: bytes) -> None:
    """Store the entry if that is possible. One that is half written is a miss, so no lock."""
    with suppress(OSError):
        path = _path(name)
        prepare_folder()
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda at, flags: os.open(at, flags, 0o644)) as file:
            file.write(_checksum(path, content) + content)
        _prune()


def _key(sources: str) -> str:
    """All that compiled code depends on. Numba's settings may come from a file, or a program."""
    settings = {
        name: value
        for name, value in sorted(vars(numba.config).items())
        if name.isupper() and not any(part in name for part in RUN_TIME_SETTINGS)
    }
    versions = (sys.version, numba.__version__, llvmlite.__version__, numpy.__version__)
    features = numba.core.codegen.get_host_cpu_features()
    processor = (binding.get_process_triple(), binding.get_host_cpu_name(), features)
    return hashlib.sha256(repr((sources, settings, versions, processor)).encode()).hexdigest()[:32]


_keys_seen = {_key(fingerprint.AT_IMPORT)}


def _path(name: str) -> Path:
    """Once sources or settings change under a process, nobody knows what it holds in memory."""
    _keys_seen.add(key := _key(fingerprint.of_sources()))
    if len(_keys_seen) > 1:
        raise FileNotFoundError("the key has changed since fastaoc was imported")
    return folder() / f"{key}-{hashlib.sha256(name.encode()).hexdigest()[:16]}{SUFFIX}"


def _checksum(path: Path, content: bytes) -> bytes:
    """The name is part of it, so that an entry copied over another is a miss."""
    return hashlib.sha256(path.name.encode() + content).digest()


def _is_private(status: os.stat_result) -> bool:
    """Entries are run as code. Root may own them, as in an image that was warmed when built."""
    return sys.platform == "win32" or (
        status.st_uid in (0, os.geteuid()) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    )


def _prune() -> None:
    newest_first = sorted(folder().glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True)
    keys = [file.name.partition("-")[0] for file in newest_first]
    kept = list(dict.fromkeys(keys))[:KEPT_KEYS]
    for file, key in zip(newest_first, keys, strict=True):
        if key not in kept:
            file.unlink()
