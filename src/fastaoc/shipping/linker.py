"""Link object files into a shared library, with the linkers that the `ziglang` package carries."""

import os
import subprocess
import sys
from pathlib import Path

from fastaoc.shipping.targets import MACOS, Target

# LLVM replaces simple loops with calls to the first three. It calls __chkstk for a stack frame that
# is larger than a page.
WINDOWS_IMPORTS = {"ucrtbase": ("memcpy", "memmove", "memset"), "ntdll": ("__chkstk",)}


def link(target: Target, objects: dict[str, bytes], name: str, folder: Path) -> Path:
    """Link the objects, which are keyed by their exported symbols. All files go into the folder."""
    files = [f"{symbol}.o" for symbol in objects]
    for file, code in zip(files, objects.values(), strict=True):
        (folder / file).write_bytes(code)
    if target.system == "linux":
        _zig(folder, "ld.lld", "-shared", "-z", "noexecstack", "-o", name, *files)
    elif target.system == "darwin":
        system = f"{target.architecture}-macos.{MACOS}"
        flags = ["-dynamic", "-fno-compiler-rt", "-fno-ubsan-rt", "-target", system]
        _zig(folder, "build-lib", *flags, f"-femit-bin={name}", *files)
    else:
        exports = [f"/export:{symbol}" for symbol in objects]
        flags = ["/dll", "/noentry", "/nodefaultlib", f"/out:{name}"]
        # Code with floats names this symbol of the C runtime, but never reads it.
        flags.append(f"/alternatename:_fltused={next(iter(objects))}")
        _zig(folder, "lld-link", *flags, *exports, *files, *_import_libraries(folder))
    return folder / name


def _import_libraries(folder: Path) -> list[str]:
    """Make the import libraries for Windows.

    `zig cc` would make them by itself, but only after building a whole C runtime.
    """
    for dll, functions in WINDOWS_IMPORTS.items():
        (folder / f"{dll}.def").write_text("\n".join([f"LIBRARY {dll}.dll", "EXPORTS", *functions]))
        _zig(folder, "dlltool", "-m", "i386:x86-64", "-d", f"{dll}.def", "-l", f"{dll}.lib")
    return [f"{dll}.lib" for dll in WINDOWS_IMPORTS]


def _zig(folder: Path, *arguments: str) -> None:
    caches = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(folder))
    command = [sys.executable, "-m", "ziglang", *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | caches, check=True)
