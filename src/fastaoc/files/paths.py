"""What a file's path says about it, in the layouts that Advent of Code repositories have."""

import os
import re
from typing import NamedTuple

from fastaoc.puzzles import PUZZLES

NEAREST_PARTS = 4  # of a path; those further up say nothing about the file
DATE = r"20\d\d-\d\d-\d\d"
YEAR = r"(?<!\d)(20[12]\d)(?!\d)"
DAY = r"((?<![a-z])d(?:ay)?|(?<!\d)20[12]\d)[ /_-]?(\d\d?)(?![\da-z])"
INPUT_NAME = r"(.*/)?((puzzle[_-]?)?input[\d_-]*|(day)?[\d_-]+(input)?)(\.txt|\.in)?"
DATA_EXTENSIONS = ("", ".txt", ".in", ".input", ".dat", ".data")


class Naming(NamedTuple):
    year: int | None
    day: int | None
    says_day: bool  # in so many words, not just by a number
    like_an_input: bool

    def allows(self, puzzle: str) -> bool:
        year, day = map(int, puzzle.split("/"))
        return self.year in (None, year) and self.day in (None, day)

    @property
    def is_full(self) -> bool:
        return self.year is not None and self.day is not None

    @property
    def is_another_day(self) -> bool:
        return self.is_full and not any(map(self.allows, PUZZLES))


def naming_of(path: str) -> Naming:
    tail = re.sub(DATE, "", "/".join(re.split(r"[/\\]", path.lower())[-NEAREST_PARTS:]))
    years, days = re.findall(YEAR, tail), re.findall(DAY, tail)
    word, day = days[-1] if days else ("", "")
    like_an_input = re.fullmatch(INPUT_NAME, tail) is not None
    return Naming(
        int(years[-1]) if years else None, int(day) if day else None, word == "day", like_an_input
    )


def why_foreign_by_name(path: str, *, tiny: bool) -> str | None:
    """For files that would solve by chance, such as `>` from another day or `//` in a source."""
    naming = naming_of(path)
    if naming.is_another_day and naming.says_day:
        return f"its path names {naming.year}/{naming.day}"
    name = os.path.basename(path).lower()
    if tiny and (name.startswith(".") or os.path.splitext(name)[1] not in DATA_EXTENSIONS):
        return "too short for an input, and not named like one"
    return None
