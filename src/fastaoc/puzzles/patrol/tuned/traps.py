"""Judge a vector of candidates at once, each in constant time.

An obstruction at p can be met with four headings. Each time, the guard turns right and walks to
the bump ahead, and from there the old map holds until she passes p again. Whether and how she
does is read from that bump's number. So she can be followed from one *meeting* with p to the next:

    up -> right -> never          she leaves
    up -> right -> down -> right  she is trapped

A meeting is identified by the first number in its range of feeders, which differs between p's four.
"""

from typing import NamedTuple, TypeAlias

from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector, as_bits, gather, maximum, where
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.tuned.laps import ON_CYCLE

NEVER, CAUGHT = 0, 1  # caught in a cycle of the unchanged map. Both are lower than any meeting


Reached: TypeAlias = tuple[Vector, ...]  # by the heading with which she is stopped: her next bump


class Feeders(NamedTuple):
    """The range of bumps from which the guard will pass each candidate with one heading.

    Bumps have even numbers and `first` is odd, so ON_CYCLE in `total` does not extend the range to
    another bump.
    """

    first: Vector
    total: Vector


class Around(NamedTuple):
    up: Feeders
    right: Feeders
    down: Feeders
    left: Feeders


class Doom(NamedTuple):
    end: int  # the first number after the doomed trees
    stand_in: Span


@kernel
def meeting_if_within(feeders: Feeders, number: Vector) -> Vector:
    # Lanes are unsigned, so a number below the range wraps around and fails too.
    return where(number - feeders.first < feeders.total, feeders.first, NEVER)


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
def next_meeting(around: Around, doom: Doom, wanted: Vector, number: Vector) -> Vector:
    """Return how the guard meets the candidate next, once she has reached the bump `number`."""
    meeting, doomed = innermost(around, number), number < doom.end
    flags = around.up.total | around.right.total | around.down.total | around.left.total
    circling = as_bits(wanted & doomed & (meeting == NEVER) & (flags & ON_CYCLE != 0))
    if circling:
        # She may still meet the candidate on her way round the cycle, after the cut.
        meeting = maximum(meeting, innermost(around, gather(doom.stand_in, number >> 1, circling)))
    return where(doomed, maximum(meeting, CAUGHT), meeting)


@kernel
def first_meeting(around: Around, headings: Vector) -> Vector:
    """Return how the guard first meets each candidate, among her route's headings there.

    Bump numbers fall along her route, so the earliest meeting has the highest `first`.
    """
    up = where(headings & 1 << UP != 0, around.up.first, NEVER)
    right = where(headings & 1 << RIGHT != 0, around.right.first, NEVER)
    down = where(headings & 1 << DOWN != 0, around.down.first, NEVER)
    left = where(headings & 1 << LEFT != 0, around.left.first, NEVER)
    return maximum(maximum(up, right), maximum(down, left))


@kernel
def go_on(around: Around, doom: Doom, reached: Reached, meeting: Vector) -> Vector:
    """Advance from each meeting to the next. NEVER and CAUGHT stay as they are."""
    number = where(meeting == around.down.first, reached[DOWN], reached[LEFT])
    number = where(meeting == around.right.first, reached[RIGHT], number)
    number = where(meeting == around.up.first, reached[UP], number)
    unsettled = meeting > CAUGHT
    return where(unsettled, next_meeting(around, doom, unsettled, number), meeting)


@kernel
def trapped(around: Around, doom: Doom, reached: Reached, headings: Vector) -> int:
    """Return a bit for each candidate that traps the guard.

    She is trapped once a meeting repeats. There are only four, so the fifth does at the latest.
    The third nearly always settles all the lanes, which makes the branch easy to predict.
    """
    first = first_meeting(around, headings)
    meeting = go_on(around, doom, reached, first)
    for _ in range(HEADINGS - 1):
        before, meeting = meeting, go_on(around, doom, reached, meeting)
        if not as_bits((meeting > CAUGHT) & (meeting != before) & (meeting != first)):
            break
    return as_bits(meeting != NEVER)
