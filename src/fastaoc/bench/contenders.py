"""Who races: the engines, and a user's function."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module, util
from typing import Any, NamedTuple

from fastaoc import Answer, solve, solve_many

BASELINE = "python"
BATCH = 1000  # inputs; enough that starting the pool does not show


class Case(NamedTuple):
    """A clean input, and the answer that it should get."""

    text: bytes
    answer: Answer


class NotSolvedHere(Exception):
    """The contender does not take on this puzzle."""


def fault_in_answer(result: Any, expected: Answer) -> str | None:
    return None if result == expected else f"gave {result}, expected {expected}"


class Contender(NamedTuple):
    name: str
    threads: int | None
    run: Callable[[Sequence[Any]], Sequence[Any]]  # the timed work: a result for each argument
    prepare: Callable[[Case], Any] = lambda case: case.text
    fault: Callable[[Any, Answer], str | None] = fault_in_answer
    least_inputs: int = 1  # in one timed call, if the budget allows
    compiled: bool = False  # its first call compiles or loads something
    rated: bool = True  # whether a speed-up makes sense for it


def engine(puzzle: str | None, name: str, threads: int) -> Contender:
    def run(texts: Sequence[bytes]) -> list[Answer]:
        return [solve(text, puzzle, engine=name, threads=threads) for text in texts]

    return Contender(name, threads, run, compiled=name != BASELINE)


def batch(puzzle: str, threads: int) -> Contender:
    def run(texts: Sequence[bytes]) -> list[Any]:
        return list(solve_many(texts, puzzle, threads=threads))

    return Contender("tuned, solve_many", threads, run, least_inputs=BATCH, compiled=True)


def engines(puzzle: str, threads: int) -> list[Contender]:
    counts = sorted({1, threads})
    compiled = [engine(puzzle, name, count) for name in ("direct", "tuned") for count in counts]
    return [engine(puzzle, BASELINE, 1), *compiled]


def load_function(spec: str) -> Callable[..., Any]:
    """`module:function` or `file.py:function`. Raises ValueError, with the reason."""
    place, _, name = spec.rpartition(":")
    if not place or not name:
        raise ValueError(f"expected module:function or file.py:function, found {spec!r}")
    try:
        function: Callable[..., Any] = getattr(_import(place), name)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot load {spec}: {describe(error)}") from None
    if not callable(function):
        raise ValueError(f"{spec} is not a function")
    return function


def _import(place: str) -> Any:
    is_file = place.endswith(".py")
    sys.path.append(os.path.dirname(os.path.abspath(place)) if is_file else os.getcwd())
    if not is_file:
        return import_module(place)
    spec: Any = util.spec_from_file_location(
        f"<{place.removesuffix('.py').replace('.', '_')}>", place
    )
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def rival(puzzle: str, name: str, function: Callable[..., Any]) -> Contender:
    """It is called as aocd would: with the year, the day, and a str without its last newline."""
    year, day = map(int, puzzle.split("/"))
    if hasattr(function, "cache_info"):  # functools.cache would remember the answers
        function = inspect.unwrap(function)
    by_name = _takes_keywords(function)

    def run(texts: Sequence[str]) -> list[Any]:
        if by_name:
            return [function(year=year, day=day, data=text) for text in texts]
        return [function(year, day, text) for text in texts]

    return Contender(name, None, run, lambda case: case.text.decode()[:-1], _fault_in_pair, 1, True)


def _takes_keywords(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(year=0, day=0, data="")
    except (TypeError, ValueError):
        return False
    return True


def _fault_in_pair(result: Any, expected: Answer) -> str | None:
    if not isinstance(result, tuple | list) or len(result) != 2:
        return f"gave {result!r:.60}, expected (part1, part2)"
    if result[0] is None and result[1] is None:
        raise NotSolvedHere
    wanted = (expected.part1, expected.part2)
    agrees = list(map(str, result)) == list(map(str, wanted))
    return None if agrees else f"gave {tuple(result)!r:.60}, expected {wanted}"


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:200].removesuffix(": ")
