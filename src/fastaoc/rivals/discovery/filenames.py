"""The fixed names under which a program may look for its input, from its source or its errors."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.child.inputs import content_of, is_data_name, is_example_name, level_of
from fastaoc.rivals.running.projects import text_of

LITERAL = re.compile(r"""(?=(["'`])([^"'`\n]{1,200})\1)""")
EMBEDDED = re.compile(r"//go:embed +(\S+)")
PATH = re.compile(r"[\w./\\:~ -]*\w")
PATH_IN_ERROR = re.compile(r"[\w./\\~:-]*\w")
BLANK = re.compile(r"\$?\{[^{}]*\}|%\d*[dsiu]")  # in a format string


def _literals_in(sources: Iterable[Path]) -> list[str]:
    texts = list(map(text_of, sources))
    found = (match[2] for text in texts if "\0" not in text for match in LITERAL.finditer(text))
    embedded = (name for text in texts for name in EMBEDDED.findall(text))
    return list(dict.fromkeys(each.replace("\\\\", "\\") for each in (*found, *embedded)))


def names_in_source(sources: Iterable[Path], puzzle: Puzzle) -> list[str]:
    """List the strings that look like data files. A format string gets the year and the day."""
    names = []
    for literal in _literals_in(sources):
        pieces = BLANK.split(literal)
        for day in (f"{puzzle.day}", f"{puzzle.day:02}"):
            years = [str(puzzle.year) for _ in pieces[2:]]  # the last blank is the day's
            fillings = [*years, day, ""][-len(pieces) :]
            names.append("".join(map(str.__add__, pieces, fillings)))
    return [name for name in dict.fromkeys(names) if PATH.fullmatch(name) and _is_data(name)]


def absolute_names(sources: Iterable[Path], puzzle: Puzzle) -> list[str]:
    """List the names that begin at the root. `/input.txt` is left out, as it follows a folder."""
    return [x for x in names_in_source(sources, puzzle) if re.match(r"/[^/]+/|\w:[/\\]", x)]


def names_in_error(error: str) -> list[str]:
    words = PATH_IN_ERROR.findall(error)
    return [word for word in words if _is_data(word) and ("." in word or "/" in word)]


def _is_data(name: str) -> bool:
    """Tell a data file's name from a sentence or a number that begins like one."""
    base = os.path.basename(name)
    is_number = base == name and bool(re.fullmatch(r"[\d.:]+", name))
    is_sentence = ":" in base[2:] or (" " in base and "." not in base)
    return is_data_name(name) and not is_number and not is_sentence


def paths_for(names: Iterable[str], folders: Sequence[Path]) -> list[Path]:
    """Join each name to each folder, as in `__dirname + "/input.txt"`."""
    return list(dict.fromkeys(joined(f, name.lstrip("/")) for name in names for f in folders))


def joined(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def is_absent_example(path: Path) -> bool:
    return is_example_name(str(path)) and not os.path.exists(path)


def usable(paths: Iterable[Path], level: int) -> tuple[Path, ...]:
    """Keep the paths at which the input can be put: no folder, and no example at this level."""
    paths = list(dict.fromkeys(paths))
    folders = {parent for path in paths for parent in path.parents}
    files = (path for path in paths if path not in folders and not os.path.isdir(path))
    files = (path for path in files if not any(map(os.path.isfile, path.parents)))
    return tuple(path for path in files if level_of(str(path), content_of(str(path))) <= level)


def real_inputs_near(folders: Sequence[Path], puzzle: Puzzle) -> list[Path]:
    """Find the user's own input, for a program that puts its name together from pieces."""
    size, found = puzzle.text_size(puzzle.official_size), []
    patterns = ("*", "*/*", "*/*/*")
    for path in (path for folder in folders for each in patterns for path in folder.glob(each)):
        with suppress(OSError):
            has_the_size = size * 0.8 < path.stat().st_size < size * 1.2
            if has_the_size and not path.read_bytes().strip(puzzle.syntax.accepted + b"\r\n"):
                found.append(path)
    return found


def likeliest_folder(source: Path, folders: Sequence[Path]) -> Path:
    """Choose the folder in which most of the paths in the source, or their folders, exist."""
    names = [name for name in _literals_in([source]) if PATH.fullmatch(name) and _is_data(name)]

    def score(folder: Path) -> int:
        files = sum(os.path.isfile(folder / name) for name in names)
        return 2 * files + sum("/" in n and os.path.isdir((folder / n).parent) for n in names)

    return max(folders, key=score)
