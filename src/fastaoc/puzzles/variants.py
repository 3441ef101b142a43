"""What each puzzle's `mistakes` is made of: plain rules, and subclasses that each bend one."""

from collections.abc import Iterator
from typing import Any, Self


class Endless(Exception):
    """A solver with this mistake would never finish."""


class Variant:
    name = advice = ""
    forms: tuple[Any, ...] = (None,)  # the ways in which people make this mistake
    always_hangs = False  # or crashes, where these rules find no end
    symptom = ""  # of a mistake that shows in a crash's message, and not in the answers

    def __init__(self, text: bytes, form: Any = None) -> None:
        self.text, self.rows, self.form = text, text.decode().split(), form
        self.height, self.width = len(self.rows), len(self.rows[0])

    @classmethod
    def mistakes(cls) -> Iterator[tuple[type[Self], Any]]:
        return ((mistake, form) for mistake in cls.__subclasses__() for form in mistake.forms)

    def answer(self, part: int) -> int | None:
        """None if such a solver would give none."""
        try:
            return self.part1() if part == 1 else self.part2()
        except Endless:
            return None

    def part1(self) -> int | None:
        raise NotImplementedError

    def part2(self) -> int | None:
        raise NotImplementedError
