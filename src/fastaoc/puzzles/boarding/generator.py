"""A full flight with one free seat. Passes repeat once there are more of them than seats."""

from functools import cache

from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.puzzles.dice import Dice

AS_ROW, AS_COLUMN = str.maketrans("01", "FB"), str.maketrans("01", "LR")


@cache
def boarding_pass(seat: int) -> bytes:
    digits = f"{seat:010b}"
    return f"{digits[:7].translate(AS_ROW)}{digits[7:].translate(AS_COLUMN)}\n".encode()


def generate(dice: Dice, size: int) -> bytes:
    taken = min(size, SEATS - 1)
    lowest = min(dice.roll(6, 100), SEATS - 1 - taken)
    free = lowest + max(1, dice.roll(taken * 55 // 100, taken * 78 // 100))
    seats = [seat for seat in range(lowest, lowest + taken + 1) if seat != free]
    passes = list(map(boarding_pass, dice.shuffled(seats)))
    repeats = [passes[dice.roll(0, taken - 1)] for _ in range(size - taken)]
    return b"".join(passes + repeats)
