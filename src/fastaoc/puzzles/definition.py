"""One row of the table of puzzles."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from fastaoc.runtime.forks import LOADING, expect_numba
from fastaoc.text.rules import Rules

PURE_PYTHON = (".baseline", ".generator")


class Puzzle(NamedTuple):
    name: str
    title: str
    package: str
    rules: Rules
    official_size: int  # a grid's side, or the number of passes
    brief: bool = False  # solved in about a microsecond, so that threads cannot repay
    # The notes for a missing part 2, from the tuned kernel's evidence.
    why_no_part2: Callable[[memoryview], tuple[str, ...]] = lambda _: ()

    def module(self, name: str) -> ModuleType:
        """One of the files that every puzzle's folder has, imported on first use."""
        return _imported(f"{self.package}.{name}")


@cache
def _imported(name: str) -> ModuleType:
    if not name.endswith(PURE_PYTHON):
        expect_numba()
    with LOADING:
        return import_module(name)
