"""What each puzzle's `mistakes` is made of: plain rules, and subclasses that each bend one."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

RECURSION_ERRORS = "(?i)recursion|stack ?overflow|overflowed its stack|call stack size"
USUAL_RECURSION_LIMIT = 1000  # Python's
KEPT_TEXTS = 512  # hundreds of mistakes are tried on each of a few hundred texts


class Endless(Exception):
    """Raised where a solver with this mistake would never finish."""


@lru_cache(KEPT_TEXTS)
def _rows_of(text: bytes) -> tuple[str, ...]:
    return tuple(text.decode().split())


class Variant:
    name = advice = ""
    forms: tuple[Any, ...] = (None,)  # the ways in which people make this mistake
    symptom = ""  # a pattern, for a mistake that shows in a crash's message and not in the answers
    # A loose mistake says which numbers a solver may give, but not which one it does. So it needs
    # more evidence, and its share of spoiled inputs is that of the solver's own runs.
    is_loose = False
    is_endless = False  # it has that symptom even on a tiny input, wherever its rules find no end
    is_vague = False  # its name covers other mistakes, whose answers cannot be told from its own

    def __init__(self, text: bytes, forms: Mapping[type, Any] | None = None) -> None:
        self.text, self.rows, self._forms = text, _rows_of(text), forms or {}
        self.height, self.width = len(self.rows), len(self.rows[0])

    def form_of(self, mistake: type) -> Any:
        """Return the form of one mistake. A variant may have two, each in a form of its own."""
        return self._forms[mistake]

    def answer(self, part: int) -> int | None:
        """Return such a solver's answer, or None if it gives none or if solvers differ."""
        try:
            return self.part1() if part == 1 else self.part2()
        except Endless:
            return None

    def may_answer(self, part: int, number: object) -> bool | None:
        """Return whether such a solver would give this number, or None if there is no telling."""
        answer = self.answer(part)
        if self.is_loose:
            return None if answer == number else part == 2 and self.may_be_part2(number)
        return None if answer is None else answer == number

    def may_be_part2(self, wrong: object) -> bool:
        """Return whether a solver with this loose mistake could give that number for part 2."""
        raise NotImplementedError

    def part1(self) -> int | None:
        raise NotImplementedError

    def part2(self) -> int | None:
        raise NotImplementedError


class Flaw(NamedTuple):
    """One mistake, in one of its forms."""

    mistake: type[Variant]
    form: Any


def flaws_of(rules: type[Variant]) -> list[Flaw]:
    return [Flaw(mistake, form) for mistake in rules.__subclasses__() for form in mistake.forms]


def with_flaws(text: bytes, *flaws: Flaw) -> Variant:
    """Return the rules as a solver with these mistakes applies them to the text."""
    mistakes: list[Any] = [flaw.mistake for flaw in flaws]
    return _combined(*mistakes)(text, dict(flaws))


@cache
def _combined(*mistakes: Any) -> type[Variant]:
    combined: type[Variant] = mistakes[0] if len(mistakes) == 1 else type("Combined", mistakes, {})
    return combined
