"""The shared library that holds the tuned kernels, compiled when the package was built.

Its file name includes a checksum of the sources, so a library built from other sources is never
loaded.
"""

import ctypes
import os
import sys
from functools import cache

from fastaoc.runtime import fingerprint, levels
from fastaoc.runtime.callables import address_in

FOLDER = os.path.dirname(os.path.abspath(__file__))
SETTING = "FASTAOC_KERNELS"
CPUID, XGETBV = "jit.processor:cpuid", "jit.processor:xgetbv"


def file_name(platform: str) -> str:
    suffix = {"win32": "dll", "darwin": "dylib"}.get(platform, "so")
    return f"kernels-{fingerprint.AT_IMPORT}.{suffix}"


def symbol(export: str, level: str) -> str:
    """Return the library's name for an export at one level.

    An export is named `module:function`, within the package.
    """
    return f"{export}_{level}".replace(".", "_").replace(":", "_").replace("-", "_")


class Library:
    """The loaded library. Raises OSError, with the reason, if the JIT must be used instead."""

    def __init__(self) -> None:
        wanted, path = os.environ.get(SETTING, ""), os.path.join(FOLDER, file_name(sys.platform))
        if wanted not in ("", "jit", levels.ARM, *levels.LEVELS):
            import warnings

            choices = ", ".join(("jit", *levels.LEVELS))
            warnings.warn(f"ignored {SETTING}={wanted}; it takes {choices}", stacklevel=1)
        if wanted == "jit":
            raise OSError(f"{SETTING}=jit")
        if os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0"):
            raise OSError("the library has no bounds checks")
        if not os.path.exists(path):
            raise OSError("no library was built from these sources")
        self._code = ctypes.CDLL(path)
        self.levels = self._runnable_levels()
        self.level = wanted if wanted in self.levels else self.levels[-1]

    def address_of(self, export: str) -> int:
        return address_in(self._code[symbol(export, self.level)])

    def _runnable_levels(self) -> tuple[str, ...]:
        if not hasattr(self._code, symbol(CPUID, levels.BASELINE)):
            return (levels.ARM,)
        cpuid, xgetbv = (self._code[symbol(name, levels.BASELINE)] for name in (CPUID, XGETBV))
        cpuid.argtypes, xgetbv.argtypes = [ctypes.c_int64] * 2, [ctypes.c_int64]
        return levels.supported(cpuid, xgetbv)


@cache
def find_library() -> Library | OSError:
    """Return the library, or the error that says why the JIT must be used instead."""
    try:
        return Library()
    except OSError as reason:
        return reason.with_traceback(None)


def code_in_use() -> str:
    found = find_library()
    return f"library, {found.level}" if isinstance(found, Library) else f"JIT ({found})"
