"""Boarding passes in plain Python: the specification."""

from fastaoc.model import Parts
from fastaoc.puzzles.boarding.puzzle import parts

AS_BINARY = bytes.maketrans(b"FBLR", b"0101")


def taken_seats(text: bytes) -> set[int]:
    return {int(digits, 2) for digits in text.translate(AS_BINARY).split()}


def solve(text: bytes) -> Parts:
    taken = taken_seats(text)
    gaps = [seat + 1 for seat in taken if seat + 1 not in taken and seat + 2 in taken]
    return parts(max(taken), sorted(gaps))
