"""The parent's settings arrive in the environment. Events go back to it as lines in a file."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

# The names of the variables. Those that hold several paths have one on each line.
INPUT, MIRROR, WORKSPACE = "FASTAOC_INPUT", "FASTAOC_MIRROR", "FASTAOC_WORKSPACE"
READS, GUESSING, IMPORT_PATH = "FASTAOC_READS", "FASTAOC_GUESSING", "FASTAOC_IMPORT_PATH"
EXAMPLE, WATCH_NUMBA = "FASTAOC_EXAMPLE", "FASTAOC_WATCH_NUMBA"

# The events, each with what follows it on its line.
READ_FILE = "read"  # the path under which it got the input
READ_AOCD = "aocd"
EXAMPLE_REPLACED = "example"  # the name of an example that it asked for, and that is not there
NO_PACKAGE = "package"  # the name that it could not import
COMPILED = "compiled"  # for how many seconds
BAD_SYNTAX, FAILED_ASSERTION = "syntax", "assertion"

open_unhooked = open
BEGAN = time.perf_counter()  # about when the interpreter had started


def setting(name: str) -> str:
    return os.environ.get(name, "")


def paths_in(name: str) -> list[str]:
    return setting(name).splitlines()


def input_bytes() -> bytes:
    with open_unhooked(setting(INPUT), "rb") as file:
        return file.read()


def record(event: str, detail: str = "") -> None:
    if folder := os.path.dirname(setting(INPUT)):
        with open_unhooked(os.path.join(folder, "journal"), "ab") as file:
            file.write(os.fsencode(f"{event}\t{detail}\n"))


def record_error(error: BaseException) -> None:
    """Record an error that may mean that the solver cannot run here, whatever its input."""
    if isinstance(error, ImportError):
        record(NO_PACKAGE, error.name or "")
    elif isinstance(error, SyntaxError) and not (error.filename or "").startswith("<"):
        record(BAD_SYNTAX)  # one in `<string>` comes from eval, and may be the input's doing
    elif isinstance(error, AssertionError):
        record(FAILED_ASSERTION)


def install() -> None:
    usual_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        record_error(error)
        usual_hook(kind, error, trace)

    sys.excepthook = hook
    sys.path += [folder for folder in paths_in(IMPORT_PATH) if folder not in sys.path]
