"""Hand the solver our input, under whatever name it looks for its own.

Inside the mirror, the input is written to that name just before it is opened. A name outside the
mirror, such as an absolute path in the solver's source, is swapped for that of our own file.
"""

from __future__ import annotations

import builtins
import io
import os
import sys
from _thread import get_ident

from . import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Which data files are taken for the input. Each level takes those of the levels before it too.
NO_GUESS, USUAL_FILES, SMALL_FILES, EXAMPLES_TOO = range(4)

EXTENSIONS = ("txt", "text", "in", "inp", "input", "dat", "data", "aoc", "csv", "real", "puzzle")
EXTENSIONS_OF_EXAMPLES = ("example", "sample", "test", "ex")
BARE_NAMES = ("in", "day", "data", "puzzle", "real", "map", "grid", "test", *"0123456789")
EXAMPLE_WORDS = ("example", "sample", "test", "demo", "small")
OTHER_WORDS = ("output", "answer", "result", "cache", "session", "cookie", "token", "requirements")
NOT_THE_USERS = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")
SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/", os.path.dirname(os.__file__) + os.sep)
LARGEST_EXAMPLE = 1000  # bytes; a real input has over 8,000
TILES = b"FBLR.#^/\\|-\r\n "

written: set[str] = set()
swapping: set[int] = set()  # the threads that are inside a hook, whose own file operations pass


def is_data_name(path: str) -> bool:
    name = os.path.basename(path).lower()
    if name.startswith(".") or any(word in name for word in OTHER_WORDS):
        return False
    _, dot, extension = name.rpartition(".")
    if not dot:
        return name.startswith(BARE_NAMES) or "input" in name
    return extension in EXTENSIONS + EXTENSIONS_OF_EXAMPLES or extension.isdigit()


def is_example_name(path: str) -> bool:
    folder, name = os.path.split(path.lower())
    among_examples = os.path.basename(folder).removesuffix("s") in EXAMPLE_WORDS
    return among_examples or any(word in name for word in EXAMPLE_WORDS)


def level_of(path: str, content: bytes | None) -> int:
    """The least level of guessing at which this data file is taken for the input.

    The solver keeps its examples, since it may check itself against them.
    """
    if content is None:
        return USUAL_FILES
    if is_example_name(path):
        return EXAMPLES_TOO
    is_small_input = 0 < len(content) < LARGEST_EXAMPLE and not content.strip(TILES)
    return SMALL_FILES if is_small_input else USUAL_FILES


def content_of(path: str) -> bytes | None:
    try:
        with journal.open_unhooked(path, "rb") as file:
            return file.read(1 << 20)
    except OSError:
        return None


def in_mirror(path: str) -> bool:
    return path.startswith(journal.setting(journal.MIRROR) + os.sep)


def original_of(path: str) -> str:
    """The user's own file, of which `path` is the copy in the mirror."""
    if not in_mirror(path):
        return path
    rest = path[len(journal.setting(journal.MIRROR)) :]
    return f"{rest[1]}:{rest[2:]}" if sys.platform == "win32" else rest


def is_the_users_data(path: str) -> bool:
    installed = any(folder in path for folder in NOT_THE_USERS)
    foreign = installed or (path.startswith(SYSTEM) and not in_mirror(path))
    if foreign or path in written or os.path.isdir(path):
        return False
    return is_data_name(path) or (in_mirror(path) and may_be_input(path))


def may_be_input(path: str) -> bool:
    """Whatever its name, if it holds tiles alone. Or it is missing, and has a plain name."""
    name, content = os.path.basename(path), content_of(original_of(path))
    if content is not None:
        return b"\n" in content.strip() and not content.strip(TILES)
    is_a_row = not os.fsencode(name).strip(TILES)  # that was read from stdin as a file's name
    return name.isalnum() and not is_a_row and not any(word in name.lower() for word in OTHER_WORDS)


def supply(path: str, content: bytes) -> None:
    """Several workers may ask for one file at once, so one that is right already is left alone."""
    if content_of(path) != content[: 1 << 20]:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with journal.open_unhooked(path, "wb") as file:
            file.write(content)


def is_taken_for_input(path: str) -> bool:
    if path == journal.setting(journal.INPUT) or path in journal.paths_in(journal.READS):
        return True
    if not is_the_users_data(path):
        return False
    content = content_of(original_of(path))
    if level_of(path, content) > int(journal.setting(journal.GUESSING)):
        if content is not None and in_mirror(path) and content_of(path) is None:
            supply(path, content)  # it lies further from the solver than the mirror reaches
        return False
    return True


def for_reading(file: Any, only_looks: bool = False) -> Any:
    """What to open in place of `file`."""
    if isinstance(file, int) or not is_taken_for_input(path := os.path.abspath(os.fsdecode(file))):
        return file
    if not only_looks:
        journal.record(journal.READ_FILE, path)
    if not in_mirror(path):
        return journal.setting(journal.INPUT)
    if path not in written:
        supply(path, journal.input_bytes())
    return path


def for_writing(file: Any) -> Any:
    if not isinstance(file, int):
        written.add(os.path.abspath(os.fsdecode(file)))
    return file


def for_looking(file: Any) -> Any:
    """So that the input exists for a solver that asks first. What may be a folder is left alone."""
    try:
        os.stat(file)
    except FileNotFoundError:
        name = os.path.basename(os.fsdecode(file))
        if "." in name or name.endswith("input"):
            return for_reading(file, only_looks=True)
    except (OSError, TypeError, ValueError):
        pass  # the hooked function meets the same error, and deals with it in its own way
    return file


def for_open(file: Any, mode: str = "r", *_: Any, **__: Any) -> Any:
    return for_reading(file) if "r" in mode else for_writing(file)


def for_os_open(file: Any, flags: int, *_: Any, **options: Any) -> Any:
    if options.get("dir_fd") is not None:
        return file
    return for_writing(file) if flags & os.O_CREAT else for_reading(file)


def for_stat(file: Any, **options: Any) -> Any:
    return file if options.get("dir_fd") is not None else for_looking(file)


class Hooked:
    """A function whose first argument is swapped.

    This is no plain function, because older versions of pathlib keep these in a class, where a
    function would turn into a method.
    """

    def __init__(self, function: Callable[..., Any], swap: Callable[..., Any]) -> None:
        self.function, self.swap, self.__name__ = function, swap, function.__name__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        file = arguments[0] if arguments else options.pop("file" if "file" in options else "path")
        if (thread := get_ident()) not in swapping:
            swapping.add(thread)
            try:
                file = self.swap(file, *arguments[1:], **options)
            finally:
                swapping.discard(thread)
        return self.function(file, *arguments[1:], **options)


def install() -> None:
    if not journal.setting(journal.GUESSING):
        return
    vars(builtins)["open"] = vars(io)["open"] = Hooked(io.open, for_open)
    for name, swap in (("open", for_os_open), ("stat", for_stat)):
        hooked = Hooked(plain := getattr(os, name), swap)
        setattr(os, name, hooked)
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if plain in abilities:
                abilities.add(hooked)
    # On Windows, from Python 3.12, these ask the system directly and not through os.stat.
    for name in ("exists", "isfile"):
        setattr(os.path, name, Hooked(getattr(os.path, name), for_looking))
