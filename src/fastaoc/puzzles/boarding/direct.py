"""The boarding passes in plain Numba: one letter at a time. It is too brief for threads.

This file stands alone. Copy it to `my_solver.py`, change it, and race it:

    fastaoc bench --against my_solver.py:solve
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

BACK, RIGHT = b"BR"
DIGITS, SEATS = 10, 1024


@njit()
def board(passes: NDArray[np.uint8], seeks_seat: bool) -> tuple[int, int | None]:
    """Find the highest seat, and the free one between two taken ones if there is exactly one."""
    taken, highest = np.zeros(SEATS, np.bool_), 0
    for letters in passes:
        seat = 0
        for digit in range(DIGITS):
            seat = 2 * seat + ((letters[digit] == BACK) | (letters[digit] == RIGHT))
        taken[seat], highest = True, max(highest, seat)
    gap, gaps = 0, 0
    for seat in range(1, highest if seeks_seat else 0):
        if taken[seat - 1] and taken[seat + 1] and not taken[seat]:
            gap, gaps = seat, gaps + 1
    return highest, gap if gaps == 1 else None


def solve(
    data: bytes, part: int | None = None, threads: int | None = None
) -> tuple[int, int | None]:
    """Return both answers to a valid input.

    Part 2 is None without exactly one gap, or with `part=1`.
    """
    lines = data.replace(b"\r", b"").strip() + b"\n"
    return board(np.frombuffer(lines, np.uint8).reshape(-1, DIGITS + 1), part != 1)
