"""The table of puzzles."""

from fastaoc.puzzles import beams, boarding, patrol
from fastaoc.puzzles.definition import Puzzle

PUZZLES = {puzzle.name: puzzle for puzzle in (boarding.PUZZLE, beams.PUZZLE, patrol.PUZZLE)}


def _spellings(name: str) -> set[str]:
    year, day = name.split("/")
    return {f"{year}{mark}{number}" for mark in "/-" for number in (day, day.zfill(2))}


BY_SPELLING = {spelling: PUZZLES[name] for name in PUZZLES for spelling in _spellings(name)}


def named(name: str) -> Puzzle:
    """The puzzle of that name, in any of its spellings."""
    if not isinstance(name, str) or name not in BY_SPELLING:
        raise ValueError(f"unknown puzzle {name!r}; choose from {', '.join(PUZZLES)}")
    return BY_SPELLING[name]
