"""A digest of the kernels' sources. It names the library that was built from them.

The package imports this module first, so that AT_IMPORT describes the code that it goes on to load.
"""

import os
from binascii import crc32  # hashlib would load OpenSSL, a tenth of a whole run

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Besides these, each puzzle's `puzzle.py` and `tuned` folder count. A test holds the list to what
# the kernels import.
FOLDERS = ("jit", "shipping")
MODULES = (
    "puzzles/headings",
    "puzzles/patrol/plan",
    "puzzles/scan",
    "runtime/callables",
    "runtime/levels",
    "runtime/library",
    "runtime/protocol",
)
NO_KERNEL = "jit/cache.py"


def of_sources() -> str:
    checksum = length = 0
    for path in sources():
        with open(path, "rb", buffering=0) as file:
            source = file.read()
        checksum, length = crc32(source, checksum), length + len(source)
    return f"{checksum:08x}{length:x}"


def sources() -> list[str]:
    """List the kernels' source files, without editors' lock files and `__pycache__`.

    A puzzle's folder may be half made, so only what is there counts.
    """
    if not os.path.isdir(PACKAGE):
        return []
    puzzles = [f"puzzles/{name}" for name in _listed("puzzles") if name.isalpha()]
    files = [f"{module}.py" for module in MODULES]
    files += [f"{each}/puzzle.py" for each in puzzles if "puzzle.py" in _listed(each)]
    for folder in (*FOLDERS, *(f"{each}/tuned" for each in puzzles)):
        names = (name for name in _listed(folder) if name.endswith(".py"))
        files += [f"{folder}/{name}" for name in names if name[:-3].isidentifier()]
    return [os.path.join(PACKAGE, file) for file in files if file != NO_KERNEL]


def _listed(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(os.path.join(PACKAGE, folder)))
    except (FileNotFoundError, NotADirectoryError):
        return []


AT_IMPORT = of_sources()
