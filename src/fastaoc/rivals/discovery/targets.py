"""Tell what the user has named, going by the kind of file alone. Nothing is run here."""

import os
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from fastaoc.rivals.discovery.folders import FORMS, LIBRARY, one_solver_in, part_in_name
from fastaoc.rivals.discovery.overrides import Overrides
from fastaoc.rivals.launch import Form, shown
from fastaoc.rivals.results import CannotRun
from fastaoc.rivals.running.commands import is_command, shell_operators_in, split_settings, words_of
from fastaoc.rivals.running.functions import pickle_function

Solver: TypeAlias = str | os.PathLike[str] | Callable[..., Any]

DOTTED = r"[^\W\d][\w.]*"
NO_SHELL = "no shell runs the command, so `{}` means nothing; put it in sh -c '...'"


class InPlace(str):
    """A command that runs in the user's own folder, and takes part in every race."""


class Target(NamedTuple):
    """One program or function, as the user has named it."""

    form: Form
    name: str
    path: Path | None = None
    arguments: tuple[str, ...] = ()  # of a command, all its words
    settings: Mapping[str, str] = {}
    function: bytes | tuple[str, str] = b""
    part: int | None = None  # if it is one of a pair
    in_place: bool = False
    advice: str = ""  # for when it does not start

    @property
    def hint(self) -> int | None:
        """The part that its name speaks of."""
        if self.form == Form.COMMAND or not self.path:
            names = [Path(word).stem for word in re.split(r"[\s:]", self.name)]
        else:
            function = self.function[1] if isinstance(self.function, tuple) else ""
            names = [self.path.parent.name, self.path.stem, function]
        return next(filter(None, map(part_in_name, reversed(names))), None)


def targets_of(solver: Solver, overrides: Overrides) -> list[Target]:
    """Return its one target, or one for each part.

    Raises ValueError if there is no such solver, or CannotRun.
    """
    if not isinstance(solver, str | os.PathLike):
        return [Target(Form.FUNCTION, name_of(solver), function=pickle_function(solver))]
    text, in_place = os.fspath(solver), isinstance(solver, InPlace)
    if in_place or overrides.run_as == Form.COMMAND:
        return [_command(text)._replace(in_place=in_place)]
    if os.path.isdir(text):
        files = one_solver_in(Path(text).resolve()).items()
        return [found._replace(part=part) for part, path in files if (found := _file(shown(path)))]
    built = Form.SOURCE if overrides.build else None  # the form of a file of unknown kind
    found = _file(text, built) or _function(text) or _file_with_arguments(text, built)
    return [found or _command(text)]


def _file(text: str, unknown: Form | None = None) -> Target | None:
    path = Path(text)
    if not os.path.isfile(text):
        return None
    if not os.access(path, os.R_OK):
        raise CannotRun(f"cannot read {text}: permission denied")
    if LIBRARY.search(text):
        return _function(f"{text}:solve")
    form = FORMS.get(path.suffix.lower(), unknown)
    return Target(form, text, path.resolve()) if form else None


def _function(text: str) -> Target | None:
    """Read `file.py:name`, `library.so:name`, `package.module:name` or a bare module."""
    place, name = text.rsplit(":", 1) if re.search(rf".:{DOTTED}$", text) else (text, "")
    if os.path.isfile(place) and name:
        path = Path(place).resolve()
        if not LIBRARY.search(place) and path.suffix != ".py":
            raise CannotRun(f"{place} is neither Python nor a shared library; leave out :{name}")
        form = Form.FUNCTION if path.suffix == ".py" else Form.LIBRARY
        return Target(form, text, path, function=(str(path), name))
    is_file_name = Path(place).suffix in FORMS or LIBRARY.search(place) or os.path.isfile(place)
    if re.fullmatch(DOTTED, place) and not is_file_name and (name or not is_command(text)):
        return Target(Form.FUNCTION, text, function=(place, name))
    return None


def _file_with_arguments(text: str, unknown: Form | None) -> Target | None:
    """Read `day06.py --input {}`. A file that can be executed is a command, as in a shell."""
    settings, words = split_settings(words_of(text))
    if not words or is_command(text) or shell_operators_in(text):
        return None
    target = _file(words[0], unknown)
    return target and target._replace(arguments=tuple(words[1:]), settings=settings)


def _command(text: str) -> Target:
    settings, words = split_settings(words_of(text))
    operators = sorted(shell_operators_in(text), key=lambda operator: operator != "|")
    advice = NO_SHELL.format(operators[0]) if operators else ""
    if "|" in operators or (operators and not is_command(text)):
        raise CannotRun(advice)
    if not is_command(text):
        raise _why_no_command(text, words)
    return Target(Form.COMMAND, text, None, tuple(words), settings, advice=advice)


def _why_no_command(text: str, words: list[str]) -> Exception:
    if words and os.path.isfile(words[0]):
        if shutil.which(os.path.join(".", words[0])):
            return CannotRun(f"{words[0]} is not on the PATH; write ./{words[0]}")
        advice = f"give --build, or name the command that runs it, as in 'perl {words[0]}'"
        return CannotRun(f"{words[0]} is not in a language that fastaoc builds; {advice}")
    if any(map(os.path.isfile, words[1:])):
        return CannotRun(f"{words[0]} is not on the PATH; install it, or give its whole path")
    return ValueError(f"found no script, function or program to run in {text!r}")


def name_of(function: Callable[..., Any]) -> str:
    return getattr(function, "__name__", type(function).__name__)
