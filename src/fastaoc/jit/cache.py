"""The JIT's cache: one checksummed file for each compiled function, and no index.

Numba's own cache misses a change in a helper's source, and crashes on a damaged file. Here a
damaged or outdated file is simply a miss, and if the folder cannot be used, the code is compiled
again.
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

SUFFIX = ".fastaoc"  # only such files are removed, since the user may keep others in the folder
KEPT_KEYS = 8  # enough for a few environments and machines to share one folder
CHECKSUM_SIZE = 32
# These settings of Numba's do not affect the generated code. Every other is assumed to.
RUN_TIME_SETTINGS = ("NUM_THREADS", "THREADING_LAYER", "CACHE_DIR", "DISABLE_JIT")

may_announce = True


def folder() -> Path:
    from platformdirs import user_cache_path  # imported late: the library's build runs without it

    chosen = os.environ.get("FASTAOC_CACHE_DIR")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("fastaoc", False)


def prepare_folder() -> None:
    """Make the cache's folder. Raises OSError, with the reason, if files cannot be kept there."""
    if not folder().is_absolute():
        raise FileNotFoundError("there is no home folder")
    folder().mkdir(parents=True, exist_ok=True)
    if not os.access(folder(), os.W_OK):
        raise PermissionError("it is not writable")


def read(name: str) -> bytes | None:
    """Return the cached content, if it is intact, current, and safe from other users."""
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
    """Store the content if possible. No lock is needed: a half-written file fails its checksum."""
    with suppress(OSError):
        path = _path(name)
        prepare_folder()
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda at, flags: os.open(at, flags, 0o644)) as file:
            file.write(_checksum(path, content) + content)
        _prune()


def _key(sources: str) -> str:
    """Hash everything that compiled code depends on.

    Settings are read from `numba.config` and not from the environment, because a configuration file
    or a program can set them too.
    """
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
    """Return an entry's path. Raises OSError if the sources or Numba's settings have changed.

    The process may then hold a mix of old and new code, so it must not use the cache again.
    """
    _keys_seen.add(key := _key(fingerprint.of_sources()))
    if len(_keys_seen) > 1:
        raise FileNotFoundError("the key has changed since fastaoc was imported")
    return folder() / f"{key}-{hashlib.sha256(name.encode()).hexdigest()[:16]}{SUFFIX}"


def _checksum(path: Path, content: bytes) -> bytes:
    """Hash the content with the file's name, so that an entry copied over another is a miss."""
    return hashlib.sha256(path.name.encode() + content).digest()


def _is_private(status: os.stat_result) -> bool:
    """Return whether only this user or root can write to the file, which is run as code.

    Root is allowed because a container image may have had its cache filled when it was built.
    """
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
