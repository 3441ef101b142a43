"""The place of an answer in what a solver prints, and the number at that place."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

Value = int | float | None

COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
NUMBER = (
    r"(?:(?<![\w-])-)?(?<!\d)\d++(?:\.\d++)?+(?:e[-+]?\d++)?+"
    r"|\b(?:None|null|undefined|NaN)\b"  # which stand where an answer should
)
THOUSANDS = re.compile(r"(?<![\d,])(\d\d?),(\d{3})(?![\d,])")
LONGEST_NUMBER = 30  # characters; a longer one is a row of a printed grid
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
BLANKS = r"[^\S\n]*"


class Number(NamedTuple):
    value: Value
    start: int


def without_colours(printed: str) -> str:
    return COLOUR_CODE.sub("", printed).replace("\r", "\n")


def _number_in(match: re.Match[str]) -> Number:
    text, value = match[1], None
    if text[-1].isdigit() and len(text) <= LONGEST_NUMBER:
        value = int(text) if text.lstrip("-").isdigit() else float(text)
    is_whole = isinstance(value, float) and value.is_integer()
    return Number(int(value or 0) if is_whole else value, match.start(1))


class Place(NamedTuple):
    """One of the numbers that fit a description. A negative index counts from the end."""

    index: int  # type: ignore[assignment]
    before: str = ""  # the text just before it
    after: str = ""
    alone: bool = False  # on its line

    @classmethod
    def from_option(cls, text: str) -> "Place":
        """Read a position, counted from 1 or from -1, or else the text before the number."""
        if not text.strip() or re.fullmatch(r"[-+]?0+", text):
            raise ValueError(f"expected a position such as 1 or -1, or a label; found {text!r}")
        if not re.fullmatch(r"[-+]?\d+", text):
            return cls(-1, before=text.strip())
        return cls(int(text) - (int(text) > 0))

    def as_option(self) -> str | None:
        """Return the text that `from_option` reads as this place, if there is one."""
        if self.before and self.index == -1:
            return self.before
        is_position = not (self.before or self.after or self.alone)
        return str(self.index + (self.index >= 0)) if is_position else None

    def find(self, text: str) -> Number | None:
        matches = _matches(text, self.before, self.after, self.alone)
        is_there = -len(matches) <= self.index < len(matches)
        return _number_in(matches[self.index]) if is_there else None

    def starts_in(self, text: str) -> list[int]:
        """Return where each number that fits the description starts."""
        return [match.start(1) for match in _matches(text, self.before, self.after, self.alone)]

    def describe(self) -> str:
        count = self.index + 1 if self.index >= 0 else -self.index
        ordinal = ORDINALS[count - 1] if count <= len(ORDINALS) else f"{count}th"
        if self.index < 0:
            ordinal = "last" if count == 1 else f"{ordinal}-last"
        if self.before or self.after:
            side = f'after "{self.before}"' if self.before else f'before "{self.after}"'
            return f"the number {side}" if self.index == -1 else f"the {ordinal} number {side}"
        return f"its {ordinal} number" + (" on a line of its own" if self.alone else "")


@lru_cache(16)  # many places differ in their index alone
def _matches(text: str, before: str, after: str, alone: bool) -> list[re.Match[str]]:
    return list(_pattern(before, after, alone).finditer(text))


def _pattern(before: str, after: str, alone: bool) -> re.Pattern[str]:
    if alone:
        return re.compile(rf"^{BLANKS}({NUMBER}){BLANKS}$", re.MULTILINE)
    front, back = (r"\s+".join(map(re.escape, text.split())) for text in (before, after))
    if before:
        front += r"(?!\d)[\s:=]*" if before[-1].isdigit() else r"[\s:=]*"
    return re.compile(rf"{front}({NUMBER})" + (rf"(?={BLANKS}{back})" if after else ""))


def read_answers(
    printed: str, places: Mapping[int, Sequence[Place]], expected: Mapping[int, int | None]
) -> dict[int, Value]:
    """Return the number at each part's first place, or None.

    The experiment cannot tell its equal places apart, nor `5,124` from two numbers. So before an
    answer is held against the solver, the other readings are tried.
    """
    text = without_colours(printed)
    found = {part: _reading(text, places[part], expected[part]) for part in places}
    if len(found) == 2 and found[1] and found[1] == found[2]:
        # One part is missing, which has moved the other's number to its place.
        value = found[1].value or 0
        found[max(found, key=lambda part: abs(value - (expected[part] or 0)))] = None
    return {part: number.value if number else None for part, number in found.items()}


def _reading(text: str, places: Sequence[Place], expected: int | None) -> Number | None:
    first = places[0].find(text)
    if first and first.value == expected:
        return first
    joined = THOUSANDS.sub(r"\1\2", text)
    for each in dict.fromkeys((text, joined)):
        for place in places:
            if (number := place.find(each)) and number.value == expected:
                return number
    is_split = first and any(m.start() <= first.start < m.end() for m in THOUSANDS.finditer(text))
    return places[0].find(joined) if is_split else first
