"""What a solver made of one input, and whether that is right."""

from typing import NamedTuple

from fastaoc.model import Answer
from fastaoc.rivals.printout import ALONE, Reading

RIGHT, WRONG, CRASHED, TIMED_OUT, NO_ANSWER = "right", "wrong", "crashed", "timed out", "no answer"
DECLINED = "it returned (None, None), which means that it does not solve this puzzle"


class Case(NamedTuple):
    """A clean input, the answer that it should get, and the file that it is from."""

    text: bytes
    answer: Answer
    file: str | None = None

    def expected(self, part: int) -> int | None:
        return self.answer.part1 if part == 1 else self.answer.part2


class Reply(NamedTuple):
    """What it may have meant, or else a verdict. `detail` is what it said, or how it ended."""

    readings: list[Reading]
    detail: str = ""
    verdict: str = NO_ANSWER


class Trial(NamedTuple):
    case: Case
    verdict: str
    got: Reading
    detail: str
    part: int | None = None  # the first that is wrong

    @property
    def score(self) -> int:
        return sum(self.case.expected(part) == number for part, number in self.got.items())


def judge(case: Case, reply: Reply, parts: tuple[int, ...]) -> Trial:
    """A part without an answer is not judged."""
    if not reply.readings:
        return Trial(case, reply.verdict, {}, reply.detail)
    trials = []
    for reading in reply.readings:
        known = {parts[0]: reading[ALONE]} if ALONE in reading else reading
        got = {part: known.get(part) for part in parts}
        wrong = next((p for p in parts if case.expected(p) not in (None, got[p])), None)
        failure = NO_ANSWER if all(number is None for number in got.values()) else WRONG
        trials.append(Trial(case, failure if wrong else RIGHT, got, reply.detail, wrong))
    return max(trials, key=lambda trial: trial.score)


def parts_in(replies: list[tuple[Case, Reply]], hint: int | None) -> tuple[int, ...]:
    """Which parts a solver answers. A number by itself is of the part that it fits best."""
    readings = [(case, reply.readings[0]) for case, reply in replies if reply.readings]
    if named := {part for _, reading in readings for part in reading} - {ALONE}:
        return tuple(sorted(named))

    def misfit(part: int) -> tuple[int, bool, int]:
        pairs = [(case.expected(part) or 0, reading[ALONE]) for case, reading in readings]
        gaps = [abs(wanted - got) for wanted, got in pairs if isinstance(got, int)]
        return sum(map(bool, gaps)), part != hint, sum(gaps)

    return (min((1, 2), key=misfit),) if readings else (1, 2)
