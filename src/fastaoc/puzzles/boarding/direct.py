"""The baseline's boarding passes, compiled: one letter at a time. It is too brief for threads."""

import numpy as np

from fastaoc.jit.decorators import cached_njit
from fastaoc.model import Parts
from fastaoc.puzzles.boarding.puzzle import SEATS, parts
from fastaoc.puzzles.candidates import Grid, Numbers

BACK, RIGHT = b"BR"
DIGITS = 10


@cached_njit
def board(passes: Grid, gaps: Numbers) -> tuple[int, int]:
    """List the free seats between two taken ones. Returns the highest seat, and how many."""
    taken, highest, count = np.zeros(SEATS, np.bool_), 0, 0
    for letters in passes:
        seat = 0
        for digit in range(DIGITS):
            seat = 2 * seat + ((letters[digit] == BACK) | (letters[digit] == RIGHT))
        taken[seat], highest = True, max(highest, seat)
    for seat in range(1, highest):
        if taken[seat - 1] and taken[seat + 1] and not taken[seat]:
            gaps[count], count = seat, count + 1
    return highest, count


def solve(text: bytes, threads: int | None) -> Parts:
    gaps = np.empty(SEATS, np.int32)
    highest, count = board(np.frombuffer(text, np.uint8).reshape(-1, DIGITS + 1), gaps)
    return parts(highest, gaps[:count].tolist())
