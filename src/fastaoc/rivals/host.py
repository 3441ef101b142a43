"""Runs inside a Python solver's process, and hands it our input wherever it looks for its own.

    python host.py INPUT READS SCRIPT [ARGUMENT]

READS is a further name to take for the input, or `*` to take examples for it too. Without SCRIPT,
`callee` serves a function. A script's time includes this file's, so it imports next to nothing.
"""

import builtins
import io
import os
import sys
from types import ModuleType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

EXTENSIONS = ("txt", "text", "in", "inp", "input", "dat", "data", "aoc", "csv", "real", "puzzle")
BARE_NAMES = ("in", "day", "data", "puzzle", "real", "map", "grid", "test", *"0123456789")
EXAMPLES = ("example", "sample", "test", "demo", "small")
NOT_THE_USERS = (f"{os.sep}site-packages{os.sep}", os.path.dirname(os.__file__))
SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/")

given = SimpleNamespace(path="", reads="", written=set())
real_stat = os.stat


def is_data(path: str) -> bool:
    if path in given.written or path.startswith(SYSTEM) or any(f in path for f in NOT_THE_USERS):
        return False
    name = os.path.basename(path).lower()
    _, dot, extension = name.rpartition(".")
    return extension in EXTENSIONS or extension.isdigit() if dot else name.startswith(BARE_NAMES)


def own_example(file: str) -> str | None:
    """The solver's example of that name, in the working folder or beside the solver."""
    folder, name = os.path.split(file.lower())
    among_examples = os.path.basename(folder).removesuffix("s") in EXAMPLES
    if given.reads == "*" or not (among_examples or any(word in name for word in EXAMPLES)):
        return None
    for path in (file, os.path.join(sys.path[0], file)):
        if os.access(path, os.R_OK):
            return path
    print(f"(fastaoc: {file} is missing, so the input stands in for it)", file=sys.stderr)
    return None


def redirected(file: "Any", reading: bool = True) -> "Any":
    if isinstance(file, int):
        return file
    path = os.path.abspath(os.fsdecode(file))
    named = path in (given.path, os.path.abspath(given.reads or given.path))
    if not reading:
        given.written.add(path)
    elif named or is_data(path):
        if not named and (example := own_example(os.fsdecode(file))):
            return example
        os.utime(given.path)  # tells that it was read, even where the system does not note that
        return given.path
    return file


def redirect_files() -> None:
    real_open, real_os_open = io.open, os.open

    def open_file(file: "Any", mode: str = "r", *rest: "Any", **options: "Any") -> "Any":
        return real_open(redirected(file, "r" in mode), mode, *rest, **options)

    def open_descriptor(path: "Any", flags: int, *rest: "Any", **options: "Any") -> int:
        return real_os_open(redirected(path, not flags & os.O_CREAT), flags, *rest, **options)

    def stat(path: "Any", **options: "Any") -> os.stat_result:
        """So that the input exists for a solver that asks first. A folder stays a folder."""
        try:
            return real_stat(path, **options)
        except FileNotFoundError:
            name = os.path.basename(os.fsdecode(path))
            if "." not in name and not name.endswith("input"):
                raise
            return real_stat(redirected(path), **options)

    vars(builtins)["open"] = vars(io)["open"] = open_file
    vars(os).update(open=open_descriptor, stat=stat)


def stand_in_for_aocd() -> None:
    """The real one would download an input, and might submit our answers."""

    def read(*_: object, **__: object) -> str:
        with open(given.path) as file:
            return file.read().rstrip("\n")

    def puzzle(*_: object, **__: object) -> SimpleNamespace:
        return SimpleNamespace(input_data=read(), examples=[])

    def attribute(name: str) -> "Any":
        lazily: dict[str, Callable[[], object]] = {"data": read, "puzzle": puzzle}
        lazily["lines"] = lambda: read().splitlines()
        return lazily[name]() if name in lazily else getattr(object, name)

    def submit(answer: object, part: object = None, *_: object, **__: object) -> None:
        print(answer if part is None else f"part {part}: {answer}")

    aocd = sys.modules["aocd"] = sys.modules["aocd.models"] = ModuleType("aocd")
    vars(aocd).update(__getattr__=attribute, get_data=read, submit=submit, Puzzle=puzzle)
    vars(aocd)["models"] = aocd


def run_script(path: str) -> None:
    """A solver may import its helpers from the top of its repository."""
    sys.path[0] = os.path.dirname(path)
    above = os.path.dirname(sys.path[0])
    sys.path += [os.getcwd(), above, os.path.dirname(above)]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = path
    with io.open_code(path) as file:
        source = file.read()
    try:
        exec(compile(source, path, "exec"), vars(main))
    except Exception as error:
        own_part = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_part), own_part)
        sys.exit(1)


if __name__ == "__main__":
    given.path, given.reads, *sys.argv = sys.argv[1:]
    redirect_files()
    stand_in_for_aocd()
    if sys.argv:
        run_script(sys.argv[0])
    else:
        from callee import serve  # type: ignore[import-not-found]

        sys.path = [*sys.path[1:], os.getcwd()]  # our own folder must hide no module of the user's
        serve(given)
