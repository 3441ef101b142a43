"""Search shares of the entries on several threads, after `solve` has found the components.

Only integers enter the prange loop, since Numba cannot pass it nested tuples.
"""

from fastaoc.jit.arena import pack, slots_at, text_at
from fastaoc.jit.bits import signed
from fastaoc.jit.decorators import kernel, parallel_entry, prange
from fastaoc.puzzles.beams.tuned.contraption import DEVICES, LEADERS, Contraption, lay_out
from fastaoc.puzzles.beams.tuned.searching import NO_LIMIT, Search, most_lit_tiles
from fastaoc.puzzles.scan import bitmap_after, measure, trimmed_size


@kernel
def contraption_at(address: int, size: int, scratch: int) -> Contraption:
    text, slots = text_at(address, trimmed_size(address, size)), slots_at(scratch)
    return lay_out(bitmap_after(slots, text), measure(text), slots[DEVICES])


@kernel
def search_share(address: int, size: int, scratch: int, share: int, shares: int) -> int:
    grid = contraption_at(address, size, scratch)
    return most_lit_tiles(grid, slots_at(scratch)[LEADERS], Search(share, shares, 1, NO_LIMIT))


@kernel
def count_of_first_entry(address: int, size: int, scratch: int) -> int:
    return contraption_at(address, size, scratch).counts[0]


@parallel_entry
def finish(address: int, size: int, scratch: int, threads: int) -> int:
    best = 0
    for share in prange(threads):
        best = max(best, search_share(address, size, scratch, signed(share), threads))
    return pack(count_of_first_entry(address, size, scratch), best)
