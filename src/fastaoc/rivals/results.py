"""What came of running a solver on one input, and whether that is right."""

import re
from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.files.given import Case

FIRST_LINES, LAST_LINES, LONGEST_LINE = 3, 8, 200  # of a message that is shown


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    NO_ANSWER = "no answer"
    CANNOT_RUN = "cannot run"
    UNSURE = "unsure"  # right, but only if the answers are where we took them to be
    UNKNOWN = "unknown"  # of a part, in a run that failed and cannot be blamed on either


class Kind(Enum):
    """The ways in which a run can fail."""

    CANNOT_RUN = auto()  # whatever the input
    CRASHED = auto()
    TIMED_OUT = auto()
    UNREAD = auto()  # it ended well, but never read the input
    UNREADABLE = auto()  # its answers are not to be found in what it printed or returned
    DECLINED = auto()  # it returned (None, None), aocd's way to say "not my puzzle"


class Failure(NamedTuple):
    """Why a run gave no answers. Code goes by the kind; the detail is for people."""

    kind: Kind
    detail: str
    part: int | None = None  # in which it happened, if that is known
    may_depend_on_puzzle: bool = True

    @property
    def verdict(self) -> Verdict:
        """The verdict of the same name, or else that there was no answer."""
        return Verdict.__members__.get(self.kind.name, Verdict.NO_ANSWER)


class CannotRun(Exception):
    """The solver exists, but cannot be started. The message has the cause, and what to do."""

    @property
    def failure(self) -> Failure:
        return Failure(Kind.CANNOT_RUN, str(self), may_depend_on_puzzle=False)


class RunResult(NamedTuple):
    """What a program or a function gave for one input."""

    case: Case
    stdout: str = ""
    stderr: str = ""
    returned: Mapping[int, Any] = {}  # by part, as `child.callee` sends it
    failure: Failure | None = None
    read_via: str | None = ""  # such as STDIN; empty if it read no input, None if we cannot tell
    read: tuple[Path, ...] = ()  # under which fixed names
    examples: tuple[str, ...] = ()  # that it wanted, and got a substitute for
    own_files: tuple[Path, ...] = ()  # that it opened, and that a bolder guess would replace
    ignored_arguments: bool = False  # only a Python solver shows this
    failed_assertion: bool = False
    failed_to_compile: bool = False
    seconds: float = 0.0  # with the start of its process; only discovery measures this


class Trial(NamedTuple):
    """A solver's answers to one input, beside the expected ones."""

    case: Case
    parts: tuple[int, ...]  # that the solver answers
    got: Mapping[int, object]
    failures: tuple[Failure, ...] = ()  # two, if it has a program for each part
    printed: str = ""
    shows_other_part: bool = False  # it was asked for one part, and gave the other's answer too

    @property
    def has_timed_out(self) -> bool:
        return any(failure.kind == Kind.TIMED_OUT for failure in self.failures)

    @property
    def is_right(self) -> bool:
        return self.verdict == Verdict.RIGHT

    def is_right_in(self, part: int) -> bool:
        return part in self.parts and self.verdict_on(part) == Verdict.RIGHT

    def verdict_on(self, part: int) -> Verdict:
        """Judge one part. Any answer is right where the input has none."""
        if failure := next((each for each in self.failures if each.part == part), None):
            return failure.verdict
        if part not in self.got:
            return Verdict.UNKNOWN
        if self.case.expected(part) in (None, self.got[part]):
            return Verdict.RIGHT
        return Verdict.NO_ANSWER if self.got[part] is None else Verdict.WRONG

    @property
    def verdict(self) -> Verdict:
        """The verdict on the whole. Answering one part and leaving out the other is wrong."""
        verdicts = set(map(self.verdict_on, self.parts))
        if Verdict.WRONG in verdicts:
            return Verdict.WRONG
        if self.failures:
            return self.failures[0].verdict
        return verdicts.pop() if len(verdicts) == 1 else Verdict.WRONG


class Usage(NamedTuple):
    """What a run cost. Only `seconds` is always measured, and None is an unknown figure."""

    seconds: float = 0.0
    cpu_seconds: float | None = None  # of all its threads and processes
    thread_seconds: float = 0.0  # of those, by others than its first thread
    waiting_seconds: float | None = None  # that its first thread waited for a free core
    peak_bytes: int | None = None
    compile_seconds: float = 0.0  # in Numba, if the process was told to watch for that

    def then(self, later: "Usage") -> "Usage":
        """Return the cost of this run and a later one together."""
        if not self.seconds:
            return later
        return Usage(
            self.seconds + later.seconds,
            _sum_if_known(self.cpu_seconds, later.cpu_seconds),
            self.thread_seconds + later.thread_seconds,
            _sum_if_known(self.waiting_seconds, later.waiting_seconds),
            max(self.peak_bytes or 0, later.peak_bytes or 0) or None,
            self.compile_seconds + later.compile_seconds,
        )

    def without(self, seconds: float) -> "Usage":
        """Take off a span of time that was like the rest."""
        kept = 1 - seconds / self.seconds
        times = ("seconds", "cpu_seconds", "waiting_seconds")
        return self._replace(**{name: x * kept for name in times if (x := getattr(self, name))})

    def with_helpers(self, seconds: float) -> "Usage":
        """Add the processor time of the processes that it started."""
        cpu_seconds = _sum_if_known(self.cpu_seconds, seconds)
        return self._replace(cpu_seconds=cpu_seconds, thread_seconds=self.thread_seconds + seconds)


def _sum_if_known(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first + second


def abridged(text: str) -> str:
    """Cut a solver's message to its two ends, since languages differ in where the cause is."""
    lines = re.sub(r"(?m)(^\s+at .*\n)(\s+at .*\n)+", r"\1", text.strip()).splitlines()
    if len(lines) > FIRST_LINES + LAST_LINES:
        lines[FIRST_LINES:-LAST_LINES] = ["..."]
    return "\n".join(line[:LONGEST_LINE] for line in lines)
