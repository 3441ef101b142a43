"""The inputs that `verify` tries on a solver of 2020/5."""

from collections.abc import Iterator

from fastaoc.model import Answer
from fastaoc.puzzles.boarding.baseline import taken_seats
from fastaoc.puzzles.boarding.generator import boarding_pass
from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.puzzles.dice import Dice

SIZES = (2, 3, 4, 6, 8, 12, 20, 40, 100, 300)
LEAST_FAILING = 0  # what is right once padded was wrong for its size alone
REAL_GAPS = (517, 747)
FIRST_REAL_SEAT, LAST_REAL_SEAT = 8, SEATS - 9  # the first and the last row do not exist


def flight(*seats: int) -> bytes:
    return b"".join(map(boarding_pass, seats))


# Together they show each form of each mistake, in each part that it can show in.
AIMED = (flight(600, 601, 603, 604), flight(601, 604, 600, 603), flight(601, 603)[:-1])


def draw(dice: Dice, size: int, strict: bool) -> bytes:
    """Strictly, seats may be anywhere, and repeat or be missing."""
    if strict and dice.roll(0, 1):
        lowest = dice.roll(0, SEATS - 1 - size)
        return flight(*(dice.roll(lowest, lowest + size) for _ in range(size)))
    gap = dice.roll(1, SEATS - 2) if strict else dice.roll(*REAL_GAPS)
    first, last = (0, SEATS - 1) if strict else (FIRST_REAL_SEAT, LAST_REAL_SEAT)
    lowest = dice.roll(max(first, gap + 1 - size), min(gap - 1, last - size))
    return flight(*dice.shuffled([s for s in range(lowest, lowest + size + 1) if s != gap]))


def keeps_promises(text: bytes, answer: Answer) -> bool:
    """One free seat, and no pass twice."""
    seats = taken_seats(text)
    return answer.part2 is not None and len(text.split()) == len(seats) == max(seats) - min(seats)


def padded(text: bytes, size: int) -> bytes:
    """With more seats in front and behind, but the same last pass."""
    seats = taken_seats(text)
    lowest = LAST_REAL_SEAT - 40 - size
    return flight(*range(lowest, min(seats)), *range(max(seats) + 1, lowest + size + 1)) + text


def smaller(text: bytes) -> Iterator[bytes]:
    """Without the lowest or the highest seats, or any one. The rest keep their order."""
    yield text.rstrip() + b"\n"
    passes = text.split()
    by_seat = sorted(passes, key=lambda each: max(taken_seats(each)))
    counts = [len(passes) >> halvings for halvings in range(1, len(passes).bit_length())]
    ends = [end for count in counts for end in (by_seat[:count], by_seat[-count:])]
    for gone in ends + [[each] for each in passes]:
        yield b"\n".join(each for each in passes if each not in gone) + b"\n" * text.endswith(b"\n")
