"""Stands in for the package advent-of-code-data. It hands out our input, and prints submissions."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from datetime import datetime, timezone
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from . import journal

SUBMODULES = ("examples", "exceptions", "get", "models", "post", "transforms", "types", "utils")
ERRORS = ("PuzzleLockedError", "PuzzleUnsolvedError", "DeadTokenError", "UnknownUserError")


class AocdError(Exception):
    pass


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


def fill(module: ModuleType) -> None:
    """Give the package, or any of its submodules, all the names of the stand-in."""
    errors = dict.fromkeys(("AocdError", *ERRORS), AocdError)
    vars(module).update(errors, Example=Example, Puzzle=Puzzle, User=User, default_user=User)
    vars(module).update(get_data=get_data, get_puzzle=get_puzzle, submit=submit)
    vars(module).update(extra=json.loads(os.environ.get("AOCD_EXTRA", "{}")))
    vars(module).update(__getattr__=on_first_use, __all__=["data", "get_data", "puzzle", "submit"])
    if module.__name__ == "aocd.transforms":
        module.lines = str.splitlines  # type: ignore[attr-defined]


def on_first_use(name: str) -> Any:
    """Make a name when it is asked for, so that only `from aocd import data` reads the input."""
    values: dict[str, Callable[[], Any]] = {"data": get_data, "puzzle": Puzzle}
    values["lines"] = lambda: get_data().splitlines()  # until version 1.2
    if name in SUBMODULES:
        return import_module(f"aocd.{name}")
    if name not in values:
        raise AttributeError(f"fastaoc's stand-in for aocd has no {name}")
    return values[name]()
