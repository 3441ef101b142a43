"""The arena allocator that tuned kernels take their tables from, and the ways to end a kernel.

The arena is the caller's scratch buffer. It holds the slots of `protocol`, and then the tables in
the order taken. Each new table starts at the cursor, so no module needs to know about another's
tables. When the buffer runs out, `take` ends the whole kernel, and the caller starts it again with
a larger one.
"""

from typing import Any, TypeAlias

import numpy as np
from numba.core.types import int64, none

from fastaoc.jit.decorators import kernel
from fastaoc.jit.primitives import I32, Code, Value, primitive
from fastaoc.jit.spans import Span, address_of, atomic_add, span_at
from fastaoc.runtime import protocol
from fastaoc.runtime.protocol import CAPACITY, CURSOR, EVIDENCE_COUNT, EVIDENCE_OFFSETS, PEAK, SLOTS

Arena: TypeAlias = Span  # of the slots

CACHE_LINE = 64


@primitive(none(int64))
def stop(code: Code, status: Value) -> None:
    """End the whole kernel with that status. Numba passes it up the calls like an exception."""
    code.builder.ret(code.builder.trunc(status, I32))
    code.builder.position_at_end(code.builder.append_basic_block("stopped"))


@kernel
def open_arena(scratch: int) -> Arena:
    arena = span_at(scratch, np.int64, SLOTS)
    arena[CURSOR], arena[PEAK], arena[EVIDENCE_COUNT] = 8 * SLOTS, 0, 0
    return arena


@kernel
def take(arena: Arena, dtype: Any, length: int) -> Span:
    """Take a new table, on cache lines of its own. It holds whatever the last call left there."""
    size = address_of(span_at(0, dtype, 0), length)
    whole_lines = (size + CACHE_LINE - 1) & -CACHE_LINE
    start = atomic_add(arena, CURSOR, whole_lines)  # several threads may take at once
    if start + whole_lines > arena[CAPACITY]:
        stop(protocol.NEEDS_SCRATCH)
    return span_at(address_of(arena, 0) + start, dtype, length)


@kernel
def checkpoint(arena: Arena) -> int:
    return arena[CURSOR]


@kernel
def roll_back(arena: Arena, since: int) -> None:
    """Free every table that was taken since that checkpoint."""
    arena[PEAK], arena[CURSOR] = max(arena[PEAK], arena[CURSOR]), since


@kernel
def wants_part2(arena: Arena) -> bool:
    return arena[protocol.PART1_ONLY] == 0


@kernel
def spend(arena: Arena, work: int) -> None:
    """Declare work that grows faster than the input, before doing it.

    Its unit is one tile, swept once.

    The kernel stops here once the caller's patience has run out.
    """
    effort = atomic_add(arena, protocol.EFFORT, work) + work
    if effort > protocol.USUAL_EFFORT + arena[protocol.PATIENCE]:
        stop(protocol.NEEDS_PATIENCE)


@kernel
def wants_evidence(arena: Arena) -> bool:
    return arena[protocol.WANTS_EVIDENCE] != 0


@kernel
def add_evidence(arena: Arena, table: Span) -> None:
    """Add a table to the evidence, which the caller gets in this order."""
    slot = EVIDENCE_OFFSETS + 2 * arena[EVIDENCE_COUNT]
    arena[slot] = address_of(table, 0) - address_of(arena, 0)
    arena[slot + 1] = address_of(table, len(table)) - address_of(arena, 0)
    arena[EVIDENCE_COUNT] += 1


@kernel
def require_clean(clean: bool) -> None:
    if not clean:
        stop(protocol.NOT_CLEAN)


@kernel
def finish(arena: Arena, part1: int, part2: int) -> int:
    arena[protocol.PART1], arena[protocol.PART2] = part1, part2
    return protocol.SOLVED
