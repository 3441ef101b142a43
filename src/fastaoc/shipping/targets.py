"""The platforms that the library is built for."""

import platform
import struct
import sys
from typing import NamedTuple

from fastaoc.runtime.levels import ARM, LEVELS


class Target(NamedTuple):
    system: str  # as in sys.platform
    architecture: str
    triple: str  # LLVM's name for both
    processors: dict[str, str]  # LLVM's name for each level


X86 = {level: level for level in LEVELS}
MACOS = "11.0"

# By the wheel's tag. The library uses no versioned symbol of glibc, and none of Python's.
TARGETS = {
    "manylinux_2_17_x86_64": Target("linux", "x86_64", "x86_64-unknown-linux-gnu", X86),
    "manylinux_2_17_aarch64": Target(
        "linux", "aarch64", "aarch64-unknown-linux-gnu", {ARM: "generic"}
    ),
    "macosx_11_0_arm64": Target(
        "darwin", "aarch64", f"arm64-apple-macos{MACOS}", {ARM: "apple-m1"}
    ),
    "macosx_11_0_x86_64": Target("darwin", "x86_64", f"x86_64-apple-macos{MACOS}", X86),
    "win_amd64": Target("win32", "x86_64", "x86_64-pc-windows-msvc", X86),
}


def host_tag() -> str | None:
    """Return the tag of the target that this interpreter can load, if there is one."""
    machine = platform.machine().lower()
    host = (sys.platform, {"amd64": "x86_64", "arm64": "aarch64"}.get(machine, machine))
    tags = (tag for tag, target in TARGETS.items() if (target.system, target.architecture) == host)
    return next(tags, None) if struct.calcsize("P") == 8 else None
