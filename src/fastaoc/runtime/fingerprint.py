"""A digest of the kernels' sources. It names the library that was built from them.

The package imports this module first, so that AT_IMPORT describes the code that it goes on to load.
"""

import os
from binascii import crc32  # hashlib would load OpenSSL, a tenth of a whole run

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Whole folders, since a kernel also changes with each helper and constant that it uses.
KERNEL_FOLDERS = ("jit", "puzzles", "runtime", "shipping")
# Plain Python in those folders, which no kernel imports.
WITHOUT_KERNELS = {"baseline", "cases", "dice", "evidence", "generator", "grids", "mistakes"}
WITHOUT_KERNELS |= {"picture", "signals", "simulation", "variants"}


def of_sources() -> str:
    checksum = length = 0
    for path in _sources([os.path.join(PACKAGE, name) for name in KERNEL_FOLDERS]):
        with open(path, "rb", buffering=0) as file:
            source = file.read()
        checksum, length = crc32(source, checksum), length + len(source)
    return f"{checksum:08x}{length:x}"


def _sources(folders: list[str]) -> list[str]:
    """Editors' lock files and `__pycache__` are no part of the package."""
    found = []
    for folder in filter(os.path.isdir, folders):
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            module = entry.name[:-3]
            if entry.name.endswith(".py") and module.isidentifier():
                found += [] if module in WITHOUT_KERNELS else [entry.path]
            elif entry.name.isalpha():
                folders.append(entry.path)
    return found


AT_IMPORT = of_sources()
