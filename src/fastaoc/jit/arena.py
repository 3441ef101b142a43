"""The arena, from which a tuned kernel takes its tables, and the ways in which a kernel ends.

The arena is the scratch memory that the caller lends: the slots of `protocol`, then the tables in
the order taken. No table's place depends on anything but the cursor, so a module knows its own
tables only. When the memory runs out, `take` ends the whole kernel, and the caller starts it again
with more.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types

from fastaoc.jit.decorators import kernel, primitive
from fastaoc.jit.spans import Span, address_of, atomic_add, span_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import CAPACITY, CURSOR, EXHIBITS, FIRST_EXHIBIT, PEAK, SLOTS

Arena: TypeAlias = Span  # of the slots

CACHE_LINE = 64


@primitive
def stop(_: Any, status: Any) -> Any:
    """End the export with that status, from any depth. It travels as an exception would."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.ret(builder.trunc(arguments[0], ir.IntType(32)))
        builder.position_at_end(builder.append_basic_block("stopped"))

    return types.none(types.int64), build


@kernel
def open_arena(scratch: int) -> Arena:
    arena: Arena = span_at(scratch, np.int64, SLOTS)
    arena[CURSOR], arena[PEAK], arena[EXHIBITS] = 8 * SLOTS, 0, 0
    return arena


@kernel
def take(arena: Arena, dtype: Any, length: int) -> Span:
    """A new table, on cache lines of its own. It holds whatever the last call left there."""
    size = address_of(span_at(0, dtype, 0), length)
    return span_at(_take_bytes(arena, size), dtype, length)  # type: ignore[no-any-return]


@kernel
def _take_bytes(arena: Arena, size: int) -> int:
    """Several threads may take at once."""
    whole_lines = (size + CACHE_LINE - 1) & -CACHE_LINE
    start = atomic_add(arena, CURSOR, whole_lines)
    if start + whole_lines > arena[CAPACITY]:
        stop(protocol.NEEDS_SCRATCH)
    return int(address_of(arena, 0) + start)


@kernel
def bookmark(arena: Arena) -> int:
    return arena[CURSOR]


@kernel
def give_back(arena: Arena, since: int) -> None:
    """Free every table that was taken since that bookmark."""
    arena[PEAK], arena[CURSOR] = max(arena[PEAK], arena[CURSOR]), since


@kernel
def wants_evidence(arena: Arena) -> bool:
    return arena[protocol.WANTS_EVIDENCE] != 0


@kernel
def hand_over(arena: Arena, table: Span) -> None:
    """Add a table to the evidence, which the caller gets in this order."""
    slot = FIRST_EXHIBIT + 2 * arena[EXHIBITS]
    arena[slot] = address_of(table, 0) - address_of(arena, 0)
    arena[slot + 1] = address_of(table, len(table)) - address_of(arena, 0)
    arena[EXHIBITS] += 1


@kernel
def require_clean(clean: bool) -> None:
    if not clean:
        stop(protocol.NOT_CLEAN)


@kernel
def pack(puzzle: int, part1: int, part2: int) -> int:
    biased = part2 + protocol.PART2_BIAS
    return part1 | puzzle << protocol.PUZZLE_SHIFT | biased << protocol.PART2_SHIFT
