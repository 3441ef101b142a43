r"""Join the pieces into strands, one corner at a time.

At a corner, the piece from the left *absorbs* the piece from above. Its end takes over the other's
share of the length, and whatever the other's far end meets. If that is a corner too, it is told:

        /bbb|        a absorbs b, and then ends at the |.
        b
    aaaa/

A strand keeps the number of the piece that has absorbed the others.
"""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.bits import choose
from fastaoc.jit.decorators import bulk_kernel, kernel, phase
from fastaoc.jit.spans import Span
from fastaoc.puzzles.beams.tuned.pieces import OUTSIDE, Pieces, halt, met_by, share_of


class Strands(NamedTuple):
    halts: Span  # by end, as for the pieces
    of_piece: Span
    joins: Span  # two for each corner: an end of the piece that absorbed, and of the absorbed one


@kernel
def lit_by(strands: Strands, strand: int) -> tuple[int, int]:
    """Return the strands that the strand's two ends meet."""
    halts, of_piece, _ = strands
    return of_piece[met_by(halts[2 * strand]) >> 1], of_piece[met_by(halts[2 * strand + 1]) >> 1]


@kernel
def length_of(strands: Strands, strand: int) -> int:
    """Count the tiles between the strand's ends."""
    return share_of(strands.halts[2 * strand] + strands.halts[2 * strand + 1]) - 1


@kernel
def open_corner(pieces: Pieces, side: int) -> None:
    """List the two ends that arrive at a corner, and have each meet its own item of that list.

    Those items are numbered after the ends. The piece that starts on the other side of the mirror
    gets its negative share here, so corners must be opened from last to first.
    """
    halts, corners = pieces
    left, fresh = corners[side], corners[side + 1]
    both, above = 2 * share_of(halts[left]), met_by(halts[left])
    corners[side + 1] = above
    halts[left], halts[above] = halt(both, len(halts) + side), halt(0, len(halts) + side + 1)
    halts[2 * fresh] -= halt(both, 0)


@kernel
def absorb(pieces: Pieces, side: int) -> None:
    halts, corners = pieces
    left, above = corners[side], corners[side + 1]
    share, far = share_of(halts[left] + halts[above]), halts[above ^ 1]
    if above ^ 1 == left:  # a ring, which has one tile more than a strand with ends
        halts[left], halts[above] = halt(share, OUTSIDE), halt(1, OUTSIDE)
    else:
        halts[left], beyond = halt(share, 0) + far, met_by(far) - len(halts)
        corners[choose(beyond < 0, side, beyond)] = left  # at `side`, this changes nothing


@bulk_kernel
def number(table: Span) -> None:
    for index in range(len(table)):
        table[index] = index


@kernel
def hand_down(strands: Strands, table: Span) -> None:
    """Give each absorbed piece its strand's item of the table."""
    for side in range(len(strands.joins) - 2, -1, -2):
        table[strands.joins[side + 1] >> 1] = table[strands.joins[side] >> 1]


@phase
def join_pieces(arena: Arena, pieces: Pieces) -> Strands:
    halts, corners = pieces
    for side in range(len(corners) - 2, -1, -2):
        open_corner(pieces, side)
    for side in range(0, len(corners), 2):
        absorb(pieces, side)
    strands = Strands(halts, take(arena, np.uint32, len(halts) // 2), corners)
    number(strands.of_piece)
    hand_down(strands, strands.of_piece)
    return strands
