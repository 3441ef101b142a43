"""Read what a file's path says about it, in the layouts that Advent of Code repositories have.

A file that cannot be solved is either reported as failed or skipped. Its path sets a threshold, and
the file fails if its likeness to an input (see `text.likeness`) reaches it. The more clearly the
path names one of our inputs, the lower the threshold.
"""

import os
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.text.likeness import Likeness

NEAREST_PARTS = 5  # of a path; those further up say nothing about the file
DATE = r"20\d\d-\d\d-\d\d"
YEAR = r"(?:(?<!\d)20|(?<![a-z\d])(?:y|aoc)[_-]?)([12]\d)(?!\d)"
SPELLED_DAY = r"(?<![a-z])day[ _-]?(\d\d?)(?!\d)"
BARE_DAY = r"(?:(?<![a-z\d])d?|input|puzzle)(\d\d?)(?!\d)"
LIKE_INPUT = r"(day)?[\d_-]+|(?!.*(ex|sample|test)).*(input|data|real|puzzle|my|mine).*"
DATA_EXTENSION = r"|\.(txt|text|in|input|dat|data|aoc|example|sample|test|real|\d+)"


class Naming(NamedTuple):
    year: int | None
    days: set[int]  # all that the numbers in the path could mean
    spelled: bool  # as in day17, and not just by a number
    is_data: bool
    says_input: bool
    is_named_like_input: bool  # as in 06.txt, day6.txt or my-data.txt, but not example.txt

    def allows(self, puzzle: Puzzle) -> bool:
        return self.year in (None, puzzle.year) and (not self.days or puzzle.day in self.days)

    def another_day(self, puzzles: Iterable[Puzzle]) -> str | None:
        """Return the reason to skip a file whose path spells out another puzzle's year and day.

        It may even be valid, as a map of 2019/17 is for the patrol. The year alone says too little
        for that, since it may be that of a backup.
        """
        is_other = self.spelled and self.year and all(p.day not in self.days for p in puzzles)
        return f"its path names {self.year}/{min(self.days)}" if is_other else None

    def failure_threshold(self, puzzles: Iterable[Puzzle], resembled: str | None) -> Likeness:
        """Return the least likeness at which a file that resembles that puzzle, if any, fails."""
        allowed = {puzzle.name for puzzle in puzzles if self.allows(puzzle)}
        if not self.is_data or (self.days and not allowed):
            return Likeness.DAMAGED
        if self.year and self.days and self.is_named_like_input:
            return Likeness.FOREIGN if self.says_input else Likeness.POSSIBLE
        if resembled and resembled not in allowed:
            return Likeness.DAMAGED
        # A year's folder holds every day's maps, so only our day's number makes a similar one ours.
        return Likeness.LIKELY if self.year and not self.days else Likeness.SIMILAR


def spelled_days(text: str) -> set[int]:
    return set(map(int, set(re.findall(SPELLED_DAY, text))))


def naming_with_year(path: str) -> Naming:
    """Return the path's naming. Its year may be that of the folder in which the command runs."""
    naming = naming_of(path)
    if naming.year or os.path.isabs(path):
        return naming
    return naming._replace(year=naming_of(os.path.abspath(path)).year)


def naming_of(path: str) -> Naming:
    parts = re.sub(DATE, "", path.lower()).replace("\\", "/").split("/")[-NEAREST_PARTS:]
    tail, name = "/".join(parts), PurePosixPath(parts[-1])
    years, spelled = list(re.finditer(YEAR, tail)), re.findall(SPELLED_DAY, tail)
    # A bare number may be the day if it comes after the year. Without a year, it must be in the
    # name of the file or of its folder.
    numbered = tail[years[-1].end() :] if years else "/".join(parts[-2:])
    return Naming(
        year=2000 + int(years[-1][1]) if years else None,
        days=set(map(int, spelled[-1:] or re.findall(BARE_DAY, numbered))),
        spelled=bool(spelled),
        is_data=not name.name.startswith(".") and bool(re.fullmatch(DATA_EXTENSION, name.suffix)),
        says_input=bool(re.fullmatch(r"(puzzle[_-]?)?input[\d_-]*|(day)?[\d_-]+input", name.stem)),
        is_named_like_input=bool(re.fullmatch(LIKE_INPUT, name.stem)),
    )
