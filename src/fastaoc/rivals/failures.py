"""What can go wrong in running a solver. Code goes by the kind; the detail is for people."""

from enum import Enum, auto
from typing import NamedTuple

LAST_LINES, LONGEST_LINE = 8, 200


class Kind(Enum):
    CANNOT_RUN = auto()  # whatever the input
    CRASHED = auto()
    TIMED_OUT = auto()
    UNREAD = auto()  # it ended well, but never read the input
    UNREADABLE = auto()  # its answers are not to be found in what it printed or returned
    DECLINED = auto()  # it returned (None, None), aocd's way to say "not my puzzle"


class Failure(NamedTuple):
    kind: Kind
    detail: str
    part: int | None = None  # in which it happened, if that is known
    may_depend_on_puzzle: bool = True


class CannotRun(Exception):
    """The solver exists, but cannot be started. The message has the cause, and what to do."""

    @property
    def failure(self) -> Failure:
        return Failure(Kind.CANNOT_RUN, str(self), may_depend_on_puzzle=False)


def end_of(text: str) -> str:
    return "\n".join(line[:LONGEST_LINE] for line in text.strip().splitlines()[-LAST_LINES:])
