"""Hand the solver our input, under whatever name it looks for its own.

The input is written to that name's copy in the mirror, just before the solver opens it.
"""

from __future__ import annotations

import os

from . import journal, overlay

# Which data files are taken for the input. Each level takes those of the levels before it too.
NO_GUESS = 0
USUAL_FILES = 1  # those that are missing or empty, or that hold a large input
SMALL_FILES = 2  # those that hold a small one
OTHER_FILES = 3  # those that hold anything else: another day's input, or a table of the solver's
EXAMPLES_TOO = 4  # those that are named like one
LEVELS = (USUAL_FILES, SMALL_FILES, OTHER_FILES, EXAMPLES_TOO)

EXTENSIONS = ("txt", "text", "in", "inp", "input", "dat", "data", "aoc", "csv", "real", "puzzle")
EXTENSIONS_OF_EXAMPLES = ("example", "sample", "test", "ex")
BARE_NAMES = ("in", "day", "data", "puzzle", "real", "map", "grid", "test", *"0123456789")
EXAMPLE_WORDS = ("example", "sample", "test", "demo", "small")
OTHER_WORDS = ("output", "answer", "result", "cache", "session", "cookie", "token", "requirements")
INSTALLED = ("site-packages", "dist-packages", ".dist-info", ".egg-info")  # ends of folders' names
SYSTEM = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/", os.path.dirname(os.__file__) + os.sep)
LARGEST_EXAMPLE = 1000  # bytes; a real input has over 8,000
TILES = b"FBLR.#^/\\|-\r\n "

written: set[str] = set()  # the copies that the solver has changed, which are its own from then on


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
    """Return the least level of guessing at which this data file is taken for the input.

    The solver keeps its examples and its own data for as long as it reads something else.
    """
    if content is None:
        return USUAL_FILES
    if is_example_name(path):
        return EXAMPLES_TOO
    if content.strip(TILES):
        return OTHER_FILES
    return SMALL_FILES if 0 < len(content) < LARGEST_EXAMPLE else USUAL_FILES


def content_of(path: str) -> bytes | None:
    """Return the start of a file, or None if it cannot be read."""
    try:
        with journal.open_unhooked(path, "rb") as file:
            return file.read(1 << 20)
    except OSError:
        return None


def _may_be_input(path: str) -> bool:
    """Tell a file that holds tiles alone, or that is missing and has a plain name."""
    name, content = os.path.basename(path), content_of(path)
    if content is not None:
        return b"\n" in content.strip() and not content.strip(TILES)
    is_a_row = not os.fsencode(name).strip(TILES)  # that was read from stdin as a file's name
    return name.isalnum() and not is_a_row and not any(word in name.lower() for word in OTHER_WORDS)


def _is_taken_for_input(original: str, is_in_mirror: bool) -> bool:
    if original in journal.paths_in(journal.READS):
        return True
    is_installed = any(folder + os.sep in original for folder in INSTALLED)
    if is_installed or (original.startswith(SYSTEM) and not is_in_mirror):
        return False
    if os.path.isdir(original) or os.path.isdir(overlay.copy_of(original)):
        return False
    if not is_data_name(original) and not (is_in_mirror and _may_be_input(original)):
        return False
    level = level_of(original, content_of(original))
    if is_spared := level > int(journal.setting(journal.GUESSING)):
        journal.record(journal.SPARED, original)
    return not is_spared


def supply(path: str, *, is_read: bool) -> None:
    """Put the input at this path's copy, if the solver seems to expect it there."""
    path = os.path.abspath(path)
    if is_read and path == journal.setting(journal.INPUT):
        journal.record(journal.READ_FILE, path)
    if not journal.setting(journal.GUESSING) or not (original := overlay.locate(path)):
        return
    copy, is_in_mirror = overlay.copy_of(original), overlay.is_within(path, overlay.MIRROR)
    if copy in written or not _is_taken_for_input(original, is_in_mirror):
        return
    if is_read:
        journal.record(journal.READ_FILE, original)
    # Several workers may ask for one file at once, so one that is right already is left alone.
    if content_of(copy) != (content := journal.input_bytes())[: 1 << 20]:
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        with journal.open_unhooked(copy, "wb") as file:
            file.write(content)


def supply_if_missing(path: str) -> None:
    """Make the input exist for a solver that asks first. What may be a folder is left alone."""
    name = os.path.basename(path)
    if ("." in name or name.endswith("input")) and not os.path.lexists(overlay.to_read(path)):
        supply(path, is_read=False)
