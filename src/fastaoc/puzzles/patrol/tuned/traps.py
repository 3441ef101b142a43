"""Judge sixteen candidates at once, each in constant time.

An obstruction at p can be met with four headings. Each time, the guard turns right and walks to
the bump ahead, and from there the old map holds until she passes p again. Whether and how she
does is read from that bump's number. That gives a small table for p, such as

    met heading   up      right   down   left
    met next      right   never   up     left

and she is trapped unless following it, from her first visit, ends in "never". A *meeting*, which is
p met with one heading, is identified by the first number in its range of feeders. That number
differs between p's four meetings.
"""

from typing import NamedTuple

from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector, as_bits, gather, maximum, where
from fastaoc.puzzles.headings import DOWN, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.puzzle import MET, NEVER
from fastaoc.puzzles.patrol.tuned.laps import ON_CYCLE

CAUGHT = 1  # in a cycle of the unchanged map. This and NEVER are lower than any meeting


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
    """Ranges that hold the same number are nested, and she passes through the innermost first."""
    return maximum(
        maximum(meeting_if_within(around.up, number), meeting_if_within(around.right, number)),
        maximum(meeting_if_within(around.down, number), meeting_if_within(around.left, number)),
    )


@kernel
def next_meeting(around: Around, doom: Doom, on_cycle: int, number: Vector) -> Vector:
    """How she meets the candidate next, once she has reached the bump `number`."""
    never = number & NEVER  # in every lane
    meeting = maximum(innermost(around, number), where(number < doom.end, CAUGHT, never))
    circling = (on_cycle & as_bits(meeting == CAUGHT)) if on_cycle else 0
    if circling:
        # She may still meet the candidate on her way round the cycle, after the cut.
        meeting = maximum(meeting, innermost(around, gather(doom.stand_in, number >> 1, circling)))
    return meeting


@kernel
def skip(meeting: Vector, skipped: Feeders, its_next: Vector) -> Vector:
    """Replace each meeting with the skipped heading by the meeting that follows it."""
    return where(meeting == skipped.first, its_next, meeting)


@kernel
def trapped(around: Around, doom: Doom, reached: tuple[Vector, ...], first_visits: Vector) -> int:
    """A bit for each candidate that traps the guard.

    To follow the table without branching, the headings are eliminated one at a time: every item
    that leads to a heading is replaced by that heading's own item. An item that still leads to an
    eliminated heading at the end is part of a loop.
    """
    up, right, down, left = around
    flags = (up.total | right.total | down.total | left.total) & ON_CYCLE
    on_cycle = as_bits(where(first_visits != NEVER, flags, 0) != 0)
    after_up = next_meeting(around, doom, on_cycle, reached[UP])
    after_right = skip(next_meeting(around, doom, on_cycle, reached[RIGHT]), up, after_up)
    after_down = skip(next_meeting(around, doom, on_cycle, reached[DOWN]), up, after_up)
    after_left = skip(next_meeting(around, doom, on_cycle, reached[LEFT]), up, after_up)
    after_down = skip(after_down, right, after_right)
    after_left = skip(skip(after_left, right, after_right), down, after_down)

    fate = where(first_visits == MET | UP, after_up, NEVER)
    fate = where(first_visits == MET | RIGHT, after_right, skip(fate, right, after_right))
    fate = where(first_visits == MET | DOWN, after_down, skip(fate, down, after_down))
    fate = where(first_visits == MET | LEFT, after_left, skip(fate, left, after_left))
    return as_bits(fate != NEVER)
