"""Stand in for those parts of the package advent-of-code-data that would reach the site.

They hand out our input, and print submissions. The rest is the real package's, if it is installed.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from datetime import datetime, timezone
from functools import cache, partial
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any, NamedTuple

from . import journal

SUBMODULES = ("get", "models", "post")  # which hold the stand-ins


class Example(NamedTuple):
    input_data: str
    answer_a: str | None = None
    answer_b: str | None = None
    extra: dict[str, Any] | None = None

    @property
    def answers(self) -> tuple[str | None, str | None]:
        return self.answer_a, self.answer_b


class User:
    def __init__(self, token: str = "") -> None:
        self.token = self.id = token


def get_data(*_: object, **__: object) -> str:
    """Return the input without its last line end, as the real function does."""
    if journal.setting(journal.NO_AOCD):
        raise journal.Lacking("it asks aocd for the input, which --takes or --reads rules out")
    journal.record(journal.READ_AOCD)
    return journal.input_bytes().decode(errors="surrogateescape").rstrip("\r\n")


def submit(answer: object, part: object = None, *_: object, **__: object) -> None:
    print(answer if part is None else f"part {part}: {answer}", flush=True)


class Puzzle:
    """A puzzle that has not been answered yet, so that the solver works out both parts."""

    title = url = ""
    answered_a = answered_b = False

    def __init__(self, year: int = 0, day: int = 0, user: User | None = None) -> None:
        self.year, self.day, self.user = year, day, user or User()

    def __getattr__(self, name: str) -> Any:
        raise journal.Lacking(f"only the site knows the puzzle's {name}, and we do not ask it")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "answers":
            self.answer_a, self.answer_b = value
        elif name in ("answer_a", "answer_b"):
            submit(value, name[-1])
            value = str(value)
        super().__setattr__(name, value)

    @property
    def input_data(self) -> str:
        return get_data()

    @property
    def input_data_path(self) -> Any:
        from pathlib import Path

        return Path(journal.setting(journal.INPUT))

    @property
    def examples(self) -> list[Example]:
        """The site's example is puzzle text, which we do not have. Ours comes with its answers."""
        journal.record(journal.EXAMPLE_REPLACED, "the site's example, through aocd")
        return [Example(*json.loads(journal.setting(journal.EXAMPLE)))]

    @property
    def example_data(self) -> str:
        return self.examples[0].input_data

    def answered(self, part: str) -> bool:
        return False

    def unlock_time(self, local: bool = True) -> datetime:
        return datetime(self.year or 2020, 12, self.day or 1, 5, tzinfo=timezone.utc)

    def view(self) -> None:
        """Do nothing, where the real method opens a browser."""


def get_puzzle(session: str | None = None, day: int = 0, year: int = 0, **_: object) -> Puzzle:
    return Puzzle(year, day)


STAND_INS: dict[str, Any] = {x.__name__: x for x in (Puzzle, User, get_data, get_puzzle, submit)}
STAND_INS["default_user"] = User


class RealFinder:
    """Finds the installed package, ahead of the finder that gives the stand-ins."""

    @staticmethod
    def find_spec(name: str, path: Any = None, *_: object) -> Any:
        return PathFinder.find_spec(name, path) if name.split(".")[0] == "aocd" else None


def _take_modules() -> dict[str, Any]:
    return {n: sys.modules.pop(n) for n in list(sys.modules) if n.split(".")[0] == "aocd"}


@cache
def real_modules() -> dict[str, Any]:
    """Import the installed package beside the stand-ins, and take out its ways to the site."""
    if not PathFinder.find_spec("aocd"):
        return {}
    stand_ins = _take_modules()
    sys.meta_path.insert(0, RealFinder)
    try:
        import_module("aocd")
    finally:
        sys.meta_path.remove(RealFinder)
        modules = _take_modules()
        sys.modules.update(stand_ins)
    for names in (module.__dict__ for module in modules.values()):
        names.update({name: STAND_INS.get(name) for name in (*STAND_INS, "http") if name in names})
    return modules


def has_module(name: str) -> bool:
    return name == "aocd" or name.removeprefix("aocd.") in SUBMODULES or name in real_modules()


def fill(module: ModuleType) -> None:
    """Give the package, or one of its modules, the stand-ins. Other names come when asked for."""
    vars(module).update(STAND_INS, __getattr__=partial(look_up, module.__name__))
    vars(module).update(__all__=["data", "get_data", "puzzle", "submit"])


def look_up(module: str, name: str) -> Any:
    """Find a name on first use, so that `from aocd import data` reads the input only then."""
    if name.startswith("__"):
        raise AttributeError(name)
    own: dict[str, Callable[[], Any]] = {"data": get_data, "puzzle": Puzzle}
    own["lines"] = lambda: get_data().splitlines()
    own["extra"] = lambda: json.loads(os.environ.get("AOCD_EXTRA", "{}"))
    if module == "aocd" and (name in own or has_module(f"aocd.{name}")):
        return own[name]() if name in own else import_module(f"aocd.{name}")
    if not hasattr(real := real_modules().get(module), name):
        raise journal.Lacking(f"{module}.{name} needs an advent-of-code-data that has it")
    return getattr(real, name)
