"""The words of a command, and the names under which solvers are shown."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from fastaoc.model import ENGINES

Solver: TypeAlias = str | os.PathLike[str] | Callable[..., Any]

FILE, PART, YEAR, DAY = "{}", "{part}", "{year}", "{day}"


class InPlace(str):
    """A command that runs in the user's own folder, and takes part in every race."""


def words_of(command: str) -> list[str]:
    """As a shell would split it, but on Windows a backslash is part of a path."""
    if os.path.exists(command) and not shutil.which(command):
        return [os.path.join(".", command)]
    if os.path.isfile(command):
        return [command]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot split {command!r} into words: {error}") from None


def shell_operators_in(command: str) -> set[str]:
    """Those outside quotes."""
    unquoted = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "", command)
    return set() if os.path.exists(command) else set(re.findall(r"\|\|?|&&|[;<>]", unquoted))


def split_settings(words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """NAME=value in front of a command, as in a shell."""
    count = next((n for n, word in enumerate(words) if not re.match(r"\w+=", word)), len(words))
    return dict(word.split("=", 1) for word in words[:count]), list(words[count:])


def is_command(text: str) -> bool:
    with suppress(ValueError, IndexError):
        program = split_settings(words_of(text))[1][0]
        return "{" in program or bool(shutil.which(program))
    return False


def filled(word: str, blanks: Mapping[str, object]) -> str:
    return re.sub(r"\{\w*\}", lambda blank: str(blanks.get(blank[0], blank[0])), word)


def by_name(solvers: Any) -> dict[str, Solver]:
    """One solver, or several, or a dict of them. A text may begin with NAME=."""
    if isinstance(solvers, Mapping):
        pairs = [(str(name), solver) for name, solver in solvers.items()]
    else:
        alone = callable(solvers) or isinstance(solvers, str | os.PathLike)
        pairs = list(map(_with_name, [solvers] if alone else solvers))
    named: dict[str, Solver] = {}
    for name, solver in pairs:
        if name in named and isinstance(solver, str):
            name = solver  # with its folder
        while name in named or name in ENGINES:
            name += "'"
        named[name] = solver
    return named


def _with_name(solver: Solver) -> tuple[str, Solver]:
    """The = of `LC_ALL=C ./day06` or of `./day06 --part=2` belongs to the command."""
    if not isinstance(solver, str | os.PathLike):
        return getattr(solver, "__name__", type(solver).__name__), solver
    text = solver if isinstance(solver, str) else os.fspath(solver)
    name, sign, rest = text.partition("=")
    is_whole = is_command(text) and (" " in name or name.isupper() or not is_command(rest))
    if sign and not (is_whole or isinstance(text, InPlace) or os.path.exists(text)):
        return name, rest
    return text if is_command(text) else os.path.basename(text.rstrip("/\\")) or text, text
