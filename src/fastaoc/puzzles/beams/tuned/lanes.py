"""Count the lit tiles of 16 or 64 entries at once. Each has one bit of a word, its *lane*.

The bits are spread down the graph. Then one sweep gives each tile the word of the strand along its
row, or-ed with that of the strand down its column. Both change only at a device. Along a row, the
changes are written first, and then combined a vector at a time:

    row        .   .   /   .   |   .
    changes    0   0  a^b  0  b^c  0
    along      a   a   b   b   c   c      a device's own tile also gets the word before it
"""

from typing import Any, NamedTuple

from fastaoc.jit.arena import Arena, take
from fastaoc.jit.decorators import kernel, phase
from fastaoc.jit.spans import Span, fill
from fastaoc.jit.vectors import lanes_of, last_lane, load, repeated, running_xor, store
from fastaoc.puzzles.beams.tuned.graph import Graph, spread
from fastaoc.puzzles.beams.tuned.pieces import Layout
from fastaoc.puzzles.beams.tuned.tally import PADDING, add_words, take_planes

STRIP = 2048  # tiles that are tallied at a time, which fit in the first-level cache


class Lanes(NamedTuple):
    of_component: Span
    falling: Span  # by column
    changes: Span  # by column
    tiles: Span  # the rows that wait to be tallied
    planes: Span


@kernel
def take_lanes(arena: Arena, layout: Layout, graph: Graph, word: Any) -> Lanes:
    width, height, _ = layout.shape
    return Lanes(
        of_component=take(arena, word, len(graph.lengths)),
        falling=take(arena, word, width + PADDING),
        changes=take(arena, word, width + PADDING),
        tiles=take(arena, word, STRIP + width + PADDING),
        planes=take_planes(arena, word, width * height),
    )


@kernel
def word_of(graph: Graph, lanes: Lanes, piece: int) -> int:
    return lanes.of_component[graph.of_piece[piece]]


@kernel
def pass_devices(
    layout: Layout, graph: Graph, lanes: Lanes, along: int, row: int, first: int
) -> None:
    for device in range(first, layout.row_ends[row]):
        column = layout.places[device] - row * layout.shape.stride
        onward = word_of(graph, lanes, layout.onward[2 * device])
        lanes.falling[column] = word_of(graph, lanes, layout.onward[2 * device + 1])
        lanes.changes[column], along = along ^ onward, onward


@kernel
def shade_row(lanes: Lanes, entering: int, width: int, first_tile: int) -> None:
    """Write one row's words. The last vector runs past its end, which the next row overwrites."""
    so_far = repeated(entering, lanes.changes)
    for column in range(0, width, lanes_of(lanes.tiles)):
        changes = load(lanes.changes, column)
        store(lanes.changes, column, 0)
        running = running_xor(changes)
        words = running ^ so_far | changes | load(lanes.falling, column)
        store(lanes.tiles, first_tile + column, words)
        so_far = so_far ^ last_lane(running)


@phase
def shade(layout: Layout, graph: Graph, lanes: Lanes) -> None:
    """Tally every tile's word in the planes."""
    width, height, _ = layout.shape
    device, waiting = 0, 0
    fill(lanes.planes, 0)
    fill(lanes.changes, 0)
    for column in range(width):
        lanes.falling[column] = word_of(graph, lanes, layout.entries[2 * height + column])
    for row in range(height):
        entering = word_of(graph, lanes, layout.entries[row])
        pass_devices(layout, graph, lanes, entering, row, device)
        shade_row(lanes, entering, width, waiting)
        device, waiting = layout.row_ends[row], waiting + width
        if waiting >= STRIP or row == height - 1:
            add_words(lanes.planes, lanes.tiles, waiting)
            waiting = 0


@phase
def light(graph: Graph, lanes: Lanes, sources: Span, batch: Span) -> None:
    """Spread a bit for each entry of the batch down the graph.

    Lane n starts at the component `sources[batch[n]]`.
    """
    fill(lanes.of_component, 0)
    for lane in range(len(batch)):
        lanes.of_component[sources[batch[lane]]] |= 1 << lane
    spread(graph, lanes.of_component)
