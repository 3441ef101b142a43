"""A digest of everything that compiled code depends on, taken without importing Numba."""

import os
import sys
from collections.abc import Iterator

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL, a tenth of a warm run
except ImportError:
    from hashlib import blake2b

DIGEST_SIZE = 32
PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
KERNEL_FOLDERS = ("jit", "runtime", "puzzles")
VERSION_FILES = {"numba": "_version.py", "llvmlite": "_version.py", "numpy": "version.py"}

# Every other NUMBA_ variable is taken to change the generated code.
RUN_TIME_SETTINGS = ("NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER", "NUMBA_CACHE_DIR")

# Lines of /proc/cpuinfo that differ between cores, or from one moment to the next.
RESTLESS_FACTS = (b"cpu mhz", b"bogomips", b"clock", b"processor", b"core id", b"physical id")


def digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=DIGEST_SIZE).digest()


def fingerprint() -> str:
    """Raises OSError if some ingredient cannot be read; nothing is stored or trusted then."""
    ingredients = (*_sources(), *_versions(), _settings(), _processor())
    return digest(b"".join(map(digest, ingredients))).hex()[:32]


def _read(path: str, limit: int = -1) -> bytes:
    with open(path, "rb") as file:
        return file.read(limit)


def _sources() -> Iterator[bytes]:
    """Whole folders, since a kernel also changes with each helper and constant that it uses."""
    for top in KERNEL_FOLDERS:
        yield _read(os.path.join(PACKAGE, top, "__init__.py"))  # fails if there are no sources
        for folder, subfolders, names in os.walk(os.path.join(PACKAGE, top)):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                if name.endswith(".py"):
                    yield _read(os.path.join(folder, name))


def _versions() -> Iterator[bytes]:
    # importlib.metadata takes longer to import than a whole warm run.
    from importlib.util import find_spec

    yield sys.version.encode()
    for library, version_file in VERSION_FILES.items():
        spec = find_spec(library)
        if spec is None or spec.origin is None:
            raise FileNotFoundError(library)
        yield _read(os.path.join(os.path.dirname(spec.origin), version_file))


def _settings() -> bytes:
    settings = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if name.startswith("NUMBA_") and name not in RUN_TIME_SETTINGS
    ]
    return ascii(settings).encode()


def _processor() -> bytes:
    if sys.platform != "linux":
        from llvmlite import binding

        return f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features()}".encode()
    first_core = _read("/proc/cpuinfo", 8192).partition(b"\n\n")[0].lower()
    facts = [line for line in first_core.splitlines() if not line.startswith(RESTLESS_FACTS)]
    return b"\n".join([os.uname().machine.encode(), *facts])
