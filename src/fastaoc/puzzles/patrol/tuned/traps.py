"""Judge sixteen candidates at once, each in constant time.

An obstruction at p can be met with four headings. Each time, the guard turns right and walks to
the bump ahead, and from there the old map holds until she passes p again. Whether and how she
does is read from that bump's number. That gives a small table for p, such as

    met heading   up      right   down   left
    met next      right   never   up     left

and she is trapped unless following it, from her first visit, ends in "never".

The table fits in one lane: eight entries of four bits, indexed by MET | heading. Entry NEVER holds
NEVER, so a guard who has left stays away however long the table is followed.
"""

from typing import NamedTuple

from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span
from fastaoc.jit.vectors import Vector, as_bits, gather, maximum, where
from fastaoc.puzzles.headings import DOWN, HEADINGS, LEFT, RIGHT, UP
from fastaoc.puzzles.patrol.puzzle import MET, NEVER
from fastaoc.puzzles.patrol.tuned.forest import COUNT_BITS

HEADING_OF_TAG = 0b11
ENTRY_SHIFT, ENTRY_BITS, ENTRY_MASK = 2, 4, 0b1111


class Feeders(NamedTuple):
    """The range of bumps from which the guard will pass each candidate with one heading."""

    first: Vector
    total: Vector
    tag: Vector  # the first number and the heading, so that the latest start has the greatest tag


class Around(NamedTuple):
    up: Feeders
    right: Feeders
    down: Feeders
    left: Feeders


class Doom(NamedTuple):
    first: int  # the first number in a doomed tree
    stand_in: Span


@kernel
def feeders_of(ahead: Vector, feeders: Vector, heading: int) -> Feeders:
    first = ahead + 1
    return Feeders(first, feeders & COUNT_BITS, (first << 2) | heading)


@kernel
def tag_if_within(feeders: Feeders, number: Vector) -> Vector:
    # Lanes are unsigned, so a number below the range wraps around and fails too.
    return where(number - feeders.first < feeders.total, feeders.tag, 0)


@kernel
def innermost(around: Around, number: Vector) -> Vector:
    """Ranges that hold the same number are nested, and she passes through the innermost first."""
    return maximum(
        maximum(tag_if_within(around.up, number), tag_if_within(around.right, number)),
        maximum(tag_if_within(around.down, number), tag_if_within(around.left, number)),
    )


@kernel
def deflect(around: Around, doom: Doom, any_on_cycle: bool, heading: int, number: Vector) -> Vector:
    """One entry of the table, in its four bits. `number` is the bump that she reaches."""
    # To be caught in an old cycle is as good as to meet the obstruction the same way for ever.
    # Doomed ranges start far above 1, so the tag of any that holds the number overrules this.
    caught = MET | heading
    tag = maximum(innermost(around, number), where(number >= doom.first, caught, NEVER))
    if any_on_cycle and as_bits(tag == caught) & as_bits(number >= doom.first):
        # She may still meet the candidate on her way round the cycle, behind the cut.
        stand_in = gather(doom.stand_in, where(number >= doom.first, number, doom.first))
        round_the_cycle = maximum(innermost(around, stand_in), tag)
        tag = where((tag == caught) & (number >= doom.first), round_the_cycle, tag)
    return where(tag == NEVER, NEVER, (tag & HEADING_OF_TAG) | MET) << (ENTRY_BITS * caught)


@kernel
def trapped(
    around: Around, doom: Doom, any_on_cycle: bool, reached: tuple[Vector, ...], meeting: Vector
) -> int:
    """A bit for each candidate that traps the guard, given her first meeting with it."""
    table = (
        deflect(around, doom, any_on_cycle, UP, reached[UP])
        | deflect(around, doom, any_on_cycle, RIGHT, reached[RIGHT])
        | deflect(around, doom, any_on_cycle, DOWN, reached[DOWN])
        | deflect(around, doom, any_on_cycle, LEFT, reached[LEFT])
    )
    for _ in range(HEADINGS):
        meeting = (table >> (meeting << ENTRY_SHIFT)) & ENTRY_MASK
    return int(as_bits(meeting != NEVER))
