"""Join the pieces at their corners into strands, and find the two that each strand lights.

While joining, only a strand's two outer ends matter, and each knows the other:

    a-----/        far[a] is the end that arrives at the corner. Once that is joined
          |        to the end from b, far[a] is b, and far[b] is a.
          b

Afterwards the corners are undone in reverse order, which tells the inner pieces their strand.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import bulk_kernel, kernel
from fastaoc.jit.spans import Span, subspan
from fastaoc.puzzles.beams.tuned.pieces import OUTSIDE, Pieces, met_by, steps_of

JOINED = 0  # in place of the far end, for an end that is no longer an outer one


class Strands(NamedTuple):
    of_piece: Span
    targets: Span  # two for each strand: the strand that it lights at that end, or the outside
    lengths: Span  # its number of tiles, where a tile that it crosses twice counts twice


@bulk_kernel
def pair_ends(far: Span) -> None:
    for end in range(len(far)):
        far[end] = end ^ 1


@kernel
def join_corners(pieces: Pieces, far: Span, beyond: Span) -> None:
    """Join the two ends at each corner, and record in `beyond` one outer end of the result.

    In a ring, the two ends at the last corner are each other's far end, and stay its outer ends.
    """
    pair_ends(far)
    for corner in range(len(pieces.corners)):
        left = pieces.corners[corner]
        above = met_by(pieces, left)
        one, other = far[left], far[above]
        far[left] = far[above] = JOINED
        far[one], far[other], beyond[corner] = other, one, one


@kernel
def list_first_ends(far: Span, first_ends: Span) -> int:
    """List the lower of each strand's two outer ends.

    To avoid a branch, every end is written, and the count advances only for those that belong.
    """
    count = 0
    for end in range(len(far)):
        first_ends[count] = end
        count += end < far[end]
    return count


@kernel
def name_pieces(pieces: Pieces, far: Span, beyond: Span, first_ends: Span, of_piece: Span) -> None:
    for strand in range(len(first_ends)):
        of_piece[first_ends[strand] >> 1] = of_piece[far[first_ends[strand]] >> 1] = strand
    for corner in range(len(pieces.corners) - 1, -1, -1):
        left, strand = pieces.corners[corner], of_piece[beyond[corner] >> 1]
        of_piece[left >> 1] = of_piece[met_by(pieces, left) >> 1] = strand


@kernel
def connect(pieces: Pieces, far: Span, first_ends: Span, strands: Strands) -> None:
    """Find the two strands that each strand lights, and its length.

    A strand has one tile fewer than it has steps, but a ring has as many. A ring is recognised by
    lighting itself. Another strand that does so gets a length one too high, which is harmless in an
    upper bound.
    """
    for strand in range(len(first_ends)):
        one = strands.of_piece[met_by(pieces, first_ends[strand]) >> 1]
        other = strands.of_piece[met_by(pieces, far[first_ends[strand]]) >> 1]
        strands.targets[2 * strand], strands.targets[2 * strand + 1] = one, other
        strands.lengths[strand] = (one == strand) - 1
    for piece in range(OUTSIDE + 1, len(pieces.origins)):
        strands.lengths[strands.of_piece[piece]] += steps_of(pieces, piece)


@kernel
def take_strands(arena: Arena, most: int) -> Strands:
    return Strands(
        of_piece=take(arena, np.uint32, most),
        targets=take(arena, np.uint32, 2 * most),
        lengths=take(arena, np.int32, most),
    )


@kernel
def join_strands(arena: Arena, pieces: Pieces, room: Strands) -> Strands:
    """Returns the tables, cut to size."""
    far = take(arena, np.uint32, len(pieces.halts))
    beyond = take(arena, np.uint32, len(pieces.corners))
    join_corners(pieces, far, beyond)
    listed = take(arena, np.uint32, len(pieces.origins) + 1)
    count = list_first_ends(far, listed)
    first_ends = subspan(listed, 0, count)
    name_pieces(pieces, far, beyond, first_ends, room.of_piece)
    connect(pieces, far, first_ends, room)
    of_piece = subspan(room.of_piece, 0, len(pieces.origins))
    targets = subspan(room.targets, 0, 2 * count)
    return Strands(of_piece, targets, subspan(room.lengths, 0, count))
