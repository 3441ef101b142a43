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
READ_AOCD, READ_ARGUMENTS = "aocd", "arguments"
SPARED = "spared"  # a file of its own, which a bolder guess would take for the input
EXAMPLE_REPLACED = "example"  # the name of an example that it asked for, and that is not there
CANNOT_RUN = "cannot run"  # why, in words, should it crash; the last one counts
NUMBA_ERROR = "numba"  # one line of the message
COMPILED = "compiled"  # for how many seconds
FAILED_ASSERTION = "assertion"

open_unhooked = open
BEGAN = time.perf_counter()  # about when the interpreter had started
BAD_SYNTAX = "it has a syntax error; mend that, or name a newer Python with --python"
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
        record(CANNOT_RUN, _missing((error.name or "").partition(".")[0]))
    elif isinstance(error, SyntaxError) and not (error.filename or "").startswith("<"):
        record(CANNOT_RUN, BAD_SYNTAX)  # one in `<string>` is eval's, and may be the input's doing
    elif isinstance(error, AssertionError):
        record(FAILED_ASSERTION)
    elif isinstance(error, Lacking):
        record(CANNOT_RUN, str(error))
    elif isinstance(error, PermissionError) or getattr(error, "sqlite_errorname", "") in NO_ACCESS:
        record(CANNOT_RUN, "it was refused a file; native code may write only by a relative path")
    elif isinstance(error, getattr(sys.modules.get("numba.core.errors"), "NumbaError", ())):
        lines = [x for x in str(error).splitlines() if x.strip() and "Failed in nopython" not in x]
        for line in lines:
            record(NUMBA_ERROR, line)
        first = " ".join(map(str.strip, lines[: 2 if lines[0].endswith(":") else 1]))
        record(CANNOT_RUN, f"Numba cannot compile it: {first}")
    if isinstance(error, (ImportError, AttributeError)):
        _record_shadows(error.__traceback__)


def _missing(package: str) -> str:
    if package == "IPython":
        return "a notebook needs IPython; install it there (in fastaoc's own, the extra notebook)"
    cure = "install it there, or name an interpreter that has it with --python"
    return f"its interpreter cannot import {package}; {cure}" if package else "it cannot be loaded"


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
            name = os.path.basename(path)
            record(CANNOT_RUN, f"{name} hides Python's own module of that name; rename it")


def _watch_arguments() -> None:
    """Take `sys.argv` away until it is asked for, which shows whether arguments can matter."""
    arguments = vars(sys).pop("argv")

    def find_missing(name: str) -> object:
        if name in ("argv", "__all__"):  # `from sys import *` asks for the second
            vars(sys).setdefault("argv", arguments)
            vars(sys).pop("__getattr__", None)  # it slows every look into `sys`
            record(READ_ARGUMENTS)
        return object.__getattribute__(sys, name)

    vars(sys)["__getattr__"] = find_missing


def install() -> None:
    usual_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        record_error(error)
        usual_hook(kind, error, trace)

    sys.excepthook = hook
    _watch_arguments()
    sys.path += [folder for folder in paths_in(IMPORT_PATH) if folder not in sys.path]
