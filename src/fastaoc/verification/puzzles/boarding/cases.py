"""The inputs that `verify` tries on a solver of 2020/5. They are cheap, so all are of full size."""

from collections.abc import Iterator
from itertools import count, islice

from fastaoc.puzzles.boarding.generator import boarding_pass
from fastaoc.puzzles.boarding.puzzle import SEATS
from fastaoc.puzzles.catalogue import BOARDING
from fastaoc.puzzles.dice import Dice
from fastaoc.verification.puzzles.boarding.simulation import seat_of

TINY, MIDDLING = 12, BOARDING.official_size
SIZES: tuple[int, ...] = ()
UNFAIR_SIZES = (2, 3, 4, 6, 8, 12, 20, 40, 100, 300)
# The ranges cover all the real lists that we know.
LOWEST, HIGHEST, GAPS, PASSES = range(6, 101), range(801, 999), range(517, 748), range(743, 976)
# Each shares no factor with its range's length, and is near that over the golden ratio. Stepping by
# it reaches every value, and any stretch of steps is spread evenly.
STRIDES = {LOWEST: 59, HIGHEST: 125, GAPS: 142}
LEAST_ABOVE_GAP = 110  # seats
AIMED_LISTS = 17
PASS_OF = [boarding_pass(seat) for seat in range(SEATS)]


def flight(*seats: int) -> bytes:
    return b"".join(PASS_OF[seat] for seat in seats)


def _shuffled(dice: Dice, lowest: int, highest: int, gap: int) -> list[int]:
    return dice.shuffled([seat for seat in range(lowest, highest + 1) if seat != gap])


def _possible_lowest(highest: int) -> list[int]:
    return [lowest for lowest in LOWEST if highest - lowest in PASSES]


def _possible_gaps(highest: int) -> range:
    return range(GAPS.start, min(GAPS.stop, highest - LEAST_ABOVE_GAP))


def _aimed() -> Iterator[bytes]:
    """Yield lists at the ends of the real ranges.

    In each, a seat that decides an answer is the first or the last pass.
    """
    dice = Dice(0)
    for index in range(AIMED_LISTS):
        # The highest seats take every value of the last four bits, and both ends of their range.
        highest = HIGHEST[min(13 * index, len(HIGHEST) - 1)]
        lowest = _possible_lowest(highest)[-(index % 2)]
        gap = _possible_gaps(highest)[-1 if index // 2 % 2 else index // 4 * 41]
        seats = _shuffled(dice, lowest, highest, gap)
        seats.remove(deciding := (highest, gap - 1, gap + 1)[index % 3])
        yield flight(*seats, deciding) if index < AIMED_LISTS // 2 else flight(deciding, *seats)


# A quarter of the real files that we know were saved without their final newline.
AIMED = (*_aimed(), *(text[:-1] for text in islice(_aimed(), AIMED_LISTS // 2)))
# These expose a solver that always gives one number. The first or last absent id is right here.
TELLING = (flight(*_shuffled(Dice(0), 0, SEATS - 1, GAPS.start)),)


def is_fair(text: bytes) -> bool:
    """Return whether the list is like every real input, apart from its size.

    It then has one free seat, in range, and no pass twice.
    """
    seats = set(map(seat_of, text.decode().split()))
    free = set(range(min(seats), max(seats))) - seats
    is_inside = min(seats) >= LOWEST.start and max(seats) < HIGHEST.stop
    return is_inside and len(text.split()) == len(seats) and len(free) == 1 and free.pop() in GAPS


def is_full_size(text: bytes) -> bool:
    return len(text) >= BOARDING.text_size(PASSES.start)


def full_size(dice: Dice) -> Iterator[bytes]:
    """Yield fair lists that sweep the real ranges, without end.

    Chance alone could miss a fault that one list in twenty shows.
    """
    starts = {span: dice.roll(0, len(span) - 1) for span in STRIDES}
    for step in count():
        lowest, highest, gap = (
            span[(starts[span] + step * stride) % len(span)] for span, stride in STRIDES.items()
        )
        if highest - lowest not in PASSES:
            lowest = dice.shuffled(_possible_lowest(highest))[0]
        if gap not in (gaps := _possible_gaps(highest)):
            gap = dice.roll(gaps[0], gaps[-1])
        yield flight(*_shuffled(dice, lowest, highest, gap))


def draw_fair(dice: Dice, size: int) -> bytes:
    if size >= PASSES.start:
        return next(full_size(dice))
    gap = dice.roll(GAPS.start, GAPS[-1])
    lowest = dice.roll(max(LOWEST.start, gap + 1 - size), min(gap - 1, HIGHEST[-1] - size))
    return flight(*_shuffled(dice, lowest, lowest + size, gap))


draw_probe = draw_fair


def draw_any(dice: Dice, size: int) -> bytes:
    """Make a valid list, whose seats may be anywhere, and repeat or be missing."""
    lowest = dice.roll(0, SEATS - 1 - size)
    if dice.roll(0, 1):
        return flight(*(dice.roll(lowest, lowest + size) for _ in range(size)))
    return flight(*_shuffled(dice, lowest, lowest + size, dice.roll(lowest + 1, lowest + size - 1)))


def smaller(text: bytes) -> Iterator[bytes]:
    """Yield the list without its lowest or highest seats, or any one. The passes keep their order.

    Seats may also go from just under the highest, which then moves down to close the space.
    """
    seats = list(map(seat_of, text.decode().split()))
    ordered = sorted(seats)
    for run in [1 << power for power in reversed(range((len(seats) - 1).bit_length()))]:
        for gone in (set(ordered[:run]), set(ordered[-run:])):
            yield flight(*(seat for seat in seats if seat not in gone))
        gone, highest = set(ordered[-run - 1 : -1]), ordered[-1]
        yield flight(*(seat - run * (seat == highest) for seat in seats if seat not in gone))
    for index in range(len(seats)):
        yield flight(*seats[:index], *seats[index + 1 :])
