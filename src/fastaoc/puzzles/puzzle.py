"""One row of the table of puzzles."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from fastaoc.reading.rules import Rules


class Puzzle(NamedTuple):
    name: str
    title: str
    package: str
    rules: Rules
    official_size: int  # a grid's side, or the number of passes

    def module(self, name: str) -> ModuleType:
        """One of the files that every puzzle's folder has, imported on first use."""
        return import_module(f"{self.package}.{name}")
