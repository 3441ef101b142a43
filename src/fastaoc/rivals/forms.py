"""From what a user calls a solver to the way of running it that works."""

import io
import os
import re
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

from fastaoc.files.paths import naming_of
from fastaoc.model import ENGINES
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle, generate
from fastaoc.rivals.adapters import FILE, Command, Function, Rival, Script, Setting, split_settings
from fastaoc.rivals.trial import DECLINED, RIGHT, TIMED_OUT, Case, Trial, judge, parts_in
from fastaoc.solver.single import solve

Solver: TypeAlias = str | os.PathLike[str] | Callable[..., Any]

DOTTED = r"[^\W\d][\w.]*"
WAYS = (None, "stripped", "lines", "parsed", "path", "text")  # None goes by the signature
GUESSING_SIZES, GUESSING_SECONDS = (9, 10, 11), 5.0
PART_IN_NAME = r"(?i)(?:part|p)_?(?:(1|one|a)|2|two|b)(?![a-z\d])"


class InPlace(str):
    """A command that runs in the user's own folder, and takes part in every race."""


def words_of(command: str) -> list[str]:
    """As a shell would split it, but on Windows a backslash is part of a path."""
    if os.path.isfile(command) and not shutil.which(command):
        return [os.path.join(".", command)]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot split {command!r} into words: {error}") from None


def is_command(text: str) -> bool:
    with suppress(ValueError, IndexError):
        program = split_settings(words_of(text))[1][0]
        return "{" in program or bool(shutil.which(program))
    return False


def python_place(text: str) -> tuple[str, str] | None:
    """The file or module, and the function's name if there is one."""
    place, name = text.rsplit(":", 1) if re.search(rf".:{DOTTED}$", text) else (text, "")
    if place.endswith(".py") and os.path.isfile(place):
        return place, name
    is_module = re.fullmatch(DOTTED, place) and not place.endswith(".py")
    return (place, name) if is_module and (name or not is_command(text)) else None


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
    return text if is_command(text) else os.path.basename(text), text


def ways_to_run(solver: Solver, setting: Setting) -> Iterable[Rival]:
    """The likeliest first. Raises ValueError if there is no such solver."""
    if not isinstance(solver, str | os.PathLike):
        pickled = pickle_function(solver)
        return (Function(setting, pickled, way) for way in WAYS)
    text, in_place = os.fspath(solver), isinstance(solver, InPlace)
    if not in_place and (place := python_place(text)):
        return _python_ways(*place, setting)
    if not is_command(text):
        raise ValueError(f"found no script, function or program to run in {text!r}")
    if setting.reads and os.path.isabs(setting.reads):
        raise ValueError("--reads takes a relative path, since your own file must not be replaced")
    return [Command(setting, words_of(text), in_place=in_place)]


def _python_ways(place: str, name: str, setting: Setting) -> Iterator[Rival]:
    if place.endswith(".py"):
        path = Path(place).resolve()
        place = str(setting.workshop.copy_of(path.parent) / path.name)
        if not name:
            yield Script(setting, place, [FILE])
            yield Script(setting, place, [])
            yield Script(setting._replace(reads="*"), place, [])
    yield from (Function(setting, (place, name), way) for way in WAYS)


def pickle_function(function: Any) -> bytes:
    """With what it uses from its own module, which another process may be unable to import."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            if isinstance(item, type(cache(len))):
                return _with_cache, (item.__wrapped__, item.cache_parameters())
            return super().reducer_override(item)

    name = getattr(function, "__module__", None) or getattr(function, "__name__", "")
    module = None if name.startswith("fastaoc") else sys.modules.get(name)
    by_value = module and name not in cloudpickle.list_registry_pickle_by_value()
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        Pickler(pickled := io.BytesIO()).dump(function)
    except Exception as error:
        reason = f"cannot send the function to a process of its own ({error})"
        raise ValueError(f"{reason}; name it as 'file.py:function'") from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)
    return pickled.getvalue()


def _with_cache(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def settle(
    solver: Solver, setting: Setting, probes: Sequence[Case], limit: float
) -> tuple[Rival, list[Trial]]:
    """The way of running it that does best on the probes, and its trials of them."""
    name = os.fspath(solver) if isinstance(solver, str | os.PathLike) else repr(solver)
    hints = [1 if found[1] else 2 for found in re.finditer(PART_IN_NAME, name)]
    tried: dict[Rival, list[Trial]] = {}
    for rival in ways_to_run(solver, setting):
        try:
            tried[rival] = _probe(rival, probes, limit, hints[-1] if hints else None)
        except ValueError as error:
            if tried:
                break  # a script need not have functions
            raise ValueError(f"cannot use {name}: {error}") from None
        verdicts = {trial.verdict for trial in tried[rival]}
        if verdicts == {RIGHT} or TIMED_OUT in verdicts or rival.is_told_the_day:
            break
    best = max(tried, key=lambda rival: _merit(tried[rival]))
    for rival in tried.keys() - {best}:
        rival.forget()
    return best, tried[best]


def _probe(rival: Rival, probes: Sequence[Case], limit: float, hint: int | None) -> list[Trial]:
    replies = []
    for case in probes:
        began = time.monotonic()
        replies += rival.run([case], limit)
        if replies[-1][1].verdict == TIMED_OUT:
            break
        rival.slowest = max(rival.slowest, time.monotonic() - began)
    if not rival.setting.part:
        rival.parts = parts_in(replies, hint)
    return [judge(case, reply, rival.parts) for case, reply in replies]


def _merit(trials: list[Trial]) -> tuple[int, int]:
    """How many answers were right, and how many inputs got any."""
    return sum(trial.score for trial in trials), sum(bool(trial.got) for trial in trials)


def puzzles_of(solver: Solver, setting: Setting, timeout: float | None) -> list[Puzzle]:
    """Those that it may be meant for: by its path, or else by how far it gets with each."""
    every = list(PUZZLES.values())
    if isinstance(solver, InPlace) or "{day}" in str(solver):
        return every
    if isinstance(solver, str | os.PathLike):
        naming = naming_of(os.path.abspath(solver))
        if naming.spelled and len(fitting := list(filter(naming.allows, every))) == 1:
            return fitting
    limit = min(timeout or inf, GUESSING_SECONDS)
    fits = {puzzle: _fit(solver, setting._replace(puzzle=puzzle), limit) for puzzle in every}
    return [puzzle for puzzle in every if fits[puzzle] == max(fits.values())]


def _fit(solver: Solver, setting: Setting, limit: float) -> tuple[bool, bool]:
    """Whether it seems to solve this puzzle, and whether it answers at all."""
    texts = (generate(setting.puzzle.name, size=size) for size in GUESSING_SIZES)
    rival, trials = settle(solver, setting, [Case(text, solve(text)) for text in texts], limit)
    rival.forget()
    if rival.is_told_the_day:
        accepts = trials[0].detail != DECLINED
        return accepts, accepts
    right, answered = _merit(trials)
    return right > 1, answered > 0
