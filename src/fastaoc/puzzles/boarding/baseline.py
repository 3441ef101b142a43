"""Boarding passes in plain Python: the specification."""

from fastaoc.model import Parts
from fastaoc.puzzles.boarding.puzzle import parts

AS_BINARY = bytes.maketrans(b"FBLR", b"0101")


def taken_seats(text: bytes) -> set[int]:
    return {int(digits, 2) for digits in text.translate(AS_BINARY).split()}


def free_seats(taken: set[int]) -> list[int]:
    return sorted([seat + 1 for seat in taken if seat + 1 not in taken and seat + 2 in taken])


def why_no_part2(text: bytes) -> tuple[str, ...]:
    return solve(text)[2]


def solve(text: bytes, part: int | None = None) -> Parts:
    taken = taken_seats(text)
    if part == 1:
        return max(taken), None, ()
    return parts(max(taken), free_seats(taken))
