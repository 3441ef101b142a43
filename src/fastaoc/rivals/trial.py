"""What a solver made of one input, and whether that is right."""

from collections.abc import Mapping
from typing import NamedTuple

from fastaoc.model import Answer
from fastaoc.rivals.failures import Failure, Kind

RIGHT, WRONG, CRASHED, TIMED_OUT = "right", "wrong", "crashed", "timed out"
NO_ANSWER, CANNOT_RUN = "no answer", "cannot run"
UNKNOWN = "unknown"  # of a part, in a run that failed and cannot be blamed on either
VERDICTS = {Kind.CANNOT_RUN: CANNOT_RUN, Kind.CRASHED: CRASHED, Kind.TIMED_OUT: TIMED_OUT}


class Case(NamedTuple):
    """An input as the solver gets it, and the answer that it should give."""

    text: bytes
    answer: Answer
    file: str | None = None
    tidied: bytes | None = None  # a given input as the site would send it

    @property
    def clean(self) -> bytes:
        return self.tidied or self.text

    def expected(self, part: int) -> int | None:
        return self.answer.part1 if part == 1 else self.answer.part2


class Trial(NamedTuple):
    case: Case
    parts: tuple[int, ...]  # that the solver answers
    got: Mapping[int, object]
    failures: tuple[Failure, ...] = ()  # two, if it has a program for each part
    printed: str = ""
    shows_other_part: bool = False  # it was asked for one part, and gave the other's answer too

    @property
    def has_timed_out(self) -> bool:
        return any(failure.kind == Kind.TIMED_OUT for failure in self.failures)

    def failure_in(self, part: int | None) -> Failure | None:
        return next((failure for failure in self.failures if failure.part == part), None)

    def verdict_on(self, part: int) -> str:
        """A part that the input has no answer to is not judged, unless the solver fails in it."""
        if failure := self.failure_in(part):
            return verdict_of(failure)
        if part not in self.got:
            return UNKNOWN
        if self.case.expected(part) in (None, self.got[part]):
            return RIGHT
        return NO_ANSWER if self.got[part] is None else WRONG

    @property
    def verdict(self) -> str:
        """A solver that answers one part and leaves out the other is wrong."""
        verdicts = set(map(self.verdict_on, self.parts))
        if WRONG in verdicts:
            return WRONG
        if self.failures:
            return verdict_of(self.failures[0])
        return verdicts.pop() if len(verdicts) == 1 else WRONG


def verdict_of(failure: Failure) -> str:
    return VERDICTS.get(failure.kind, NO_ANSWER)
