"""Judge a vector of candidates at once, each in constant time.

An obstruction at p can be met with four headings. Each time, the guard turns right and walks to
the bump ahead, and from there the old map holds until she passes p again. Whether and how she
does is read from that bump's number. So she can be followed from one *meeting* with p to the next:

    up -> right -> never          she leaves
    up -> right -> down -> right  she is trapped

A meeting is identified by the number of the bump ahead, which differs between p's four headings.
"""

from typing import NamedTuple, TypeAlias

from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector, as_bits, gather, maximum, minimum, where
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.laps import ON_CYCLE

NEVER = 0  # lower than any meeting or bump

ByHeading: TypeAlias = tuple[Vector, ...]


class Feeders(NamedTuple):
    """The range of bumps from which the guard will pass each candidate with one heading.

    It follows the bump ahead. Bumps have even numbers, so ON_CYCLE in `total` does not extend the
    range to another bump.
    """

    ahead: Vector
    total: Vector


class Around(NamedTuple):
    up: Feeders
    right: Feeders
    down: Feeders
    left: Feeders


class Doom(NamedTuple):
    start: int  # the first number of the doomed trees
    stand_in: Span


@kernel
def meeting_if_within(feeders: Feeders, number: Vector) -> Vector:
    # Lanes are unsigned, so a number below the range wraps around and fails too. The number is
    # never that of the bump ahead, since she has turned into the line beside the candidate.
    return where(number - feeders.ahead > feeders.total, NEVER, feeders.ahead)


@kernel
def innermost(around: Around, number: Vector) -> Vector:
    """Return the meeting whose range is the innermost one that holds the number.

    Such ranges are nested, and the guard passes through the innermost first.
    """
    return maximum(
        maximum(meeting_if_within(around.up, number), meeting_if_within(around.right, number)),
        maximum(meeting_if_within(around.down, number), meeting_if_within(around.left, number)),
    )


@kernel
def may_circle(around: Around, doom: Doom, number: Vector) -> Vector:
    """Return lanes that are not 0 where the bump is doomed and the candidate lies on a cycle."""
    flags = around.up.total | around.right.total | around.down.total | around.left.total
    return minimum(maximum(number, doom.start - 1) - (doom.start - 1), flags & ON_CYCLE)


@kernel
def next_meeting(around: Around, doom: Doom, number: Vector) -> Vector:
    """Return how the guard meets the candidate next, once she has reached the bump `number`."""
    meeting = innermost(around, number)
    circling = as_bits((meeting == NEVER) & (may_circle(around, doom, number) != 0))
    if circling:
        # She may still meet the candidate on her way round the cycle, after the cut.
        return maximum(meeting, innermost(around, gather(doom.stand_in, number >> 1, circling)))
    return meeting


@kernel
def first_meeting(around: Around, passed: ByHeading) -> Vector:
    """Return how the guard first meets each candidate, among the headings with which she passed it.

    Bump numbers fall along her route, so the earliest meeting is the highest.
    """
    up = where(passed[UP], around.up.ahead, NEVER)
    right = where(passed[RIGHT], around.right.ahead, NEVER)
    down = where(passed[DOWN], around.down.ahead, NEVER)
    left = where(passed[LEFT], around.left.ahead, NEVER)
    return maximum(maximum(up, right), maximum(down, left))


@kernel
def turn(around: Around, reached: ByHeading, meeting: Vector, otherwise: Vector) -> Vector:
    """Return the bump that the guard reaches after each meeting, or `otherwise` after NEVER."""
    number = where(meeting == around.left.ahead, reached[LEFT], otherwise)
    number = where(meeting == around.down.ahead, reached[DOWN], number)
    number = where(meeting == around.right.ahead, reached[RIGHT], number)
    return where(meeting == around.up.ahead, reached[UP], number)


@kernel
def trapped(around: Around, doom: Doom, reached: ByHeading, passed: ByHeading) -> int:
    """Return a bit for each candidate that traps the guard.

    She is trapped once a meeting repeats, or her last bump is doomed. For 39 real candidates in 40,
    the second meeting is NEVER or repeats the first. The others are followed further, where one
    step may go to rounding a cycle, and the fifth meeting repeats at the latest.
    """
    first = first_meeting(around, passed)
    number = turn(around, reached, first, NEVER)
    meeting = innermost(around, number)
    if as_bits(minimum(meeting, meeting ^ first) | may_circle(around, doom, number) != 0):
        for _ in range(HEADINGS):
            number = turn(around, reached, meeting, number)
            before, meeting = meeting, next_meeting(around, doom, number)
            if not as_bits((meeting != NEVER) & (meeting != before) & (meeting != first)):
                break
    return as_bits((meeting != NEVER) | (number >= doom.start))
