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
EXAMPLE, NO_AOCD, WATCH_NUMBA = "FASTAOC_EXAMPLE", "FASTAOC_NO_AOCD", "FASTAOC_WATCH_NUMBA"

# The events, each with what follows it on its line.
READ_FILE = "read"  # the path under which it got the input
READ_AOCD = "aocd"
SPARED = "spared"  # a file of its own, which a bolder guess would take for the input
EXAMPLE_REPLACED = "example"  # the name of an example that it asked for, and that is not there
NO_PACKAGE = "package"  # the name that it could not import
LACKING = "lacking"  # what we do not provide, in words
SHADOWS = "shadows"  # a file of the user's that was imported in place of a standard module
NUMBA_ERROR = "numba"  # one line of the message
COMPILED = "compiled"  # for how many seconds
BAD_SYNTAX, FAILED_ASSERTION = "syntax", "assertion"

open_unhooked = open
BEGAN = time.perf_counter()  # about when the interpreter had started
NO_ACCESS = ("SQLITE_CANTOPEN", "SQLITE_READONLY")  # SQLite's words for a PermissionError


class Lacking(AttributeError):
    """The solver wants something that we do not provide."""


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
    elif isinstance(error, Lacking):
        record(LACKING, str(error))
    elif isinstance(error, PermissionError) or getattr(error, "sqlite_errorname", "") in NO_ACCESS:
        record(LACKING, "it was refused a file; native code may write only by a relative path")
    elif isinstance(error, getattr(sys.modules.get("numba.core.errors"), "NumbaError", ())):
        for line in str(error).splitlines():
            record(NUMBA_ERROR, line)
    if isinstance(error, (ImportError, AttributeError)):
        _record_shadows(error.__traceback__)


def _record_shadows(trace: TracebackType | None) -> None:
    """Record the user's modules that have a standard one's name, even if their import failed."""
    modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    while trace:
        modules.append(trace.tb_frame.f_globals)
        trace = trace.tb_next
    standard = {name.partition(".")[0] for name in os.listdir(os.path.dirname(os.__file__))}
    for names in modules:
        path = str(names.get("__file__"))
        if names.get("__name__") in standard and path.startswith(setting(MIRROR) or "\0"):
            record(SHADOWS, os.path.basename(path))


def install() -> None:
    usual_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        record_error(error)
        usual_hook(kind, error, trace)

    sys.excepthook = hook
    sys.path += [folder for folder in paths_in(IMPORT_PATH) if folder not in sys.path]
