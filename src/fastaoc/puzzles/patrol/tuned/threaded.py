"""Finish a large map on several threads, after `solve` has scanned it.

First one thread walks while another numbers the bumps. Then all judge bands of rows. Only
integers enter a prange loop, since Numba cannot pass it nested tuples.
"""

from fastaoc.native import protocol
from fastaoc.native.bits import signed
from fastaoc.native.calling import pack, slots_at, text_at
from fastaoc.native.kernels import kernel, parallel_entry, prange
from fastaoc.puzzles.patrol.tuned.survey import (
    FIRST_DOOMED,
    OBSTACLES,
    Survey,
    grow_forest,
    lay_out,
)
from fastaoc.puzzles.patrol.tuned.sweeping import count_traps
from fastaoc.puzzles.patrol.tuned.walking import LEAVES, Lab, find_guard, walk
from fastaoc.puzzles.scanning import measure, trimmed_size

BANDS_PER_THREAD = 12


@kernel
def survey_at(address: int, size: int, scratch: int) -> Survey:
    text, slots = text_at(address, size), slots_at(scratch)
    return lay_out(slots, text, measure(text), slots[OBSTACLES])


@kernel
def prepare(address: int, size: int, scratch: int, walking: bool) -> int:
    """The walker returns the number of cells, negated if she never leaves."""
    text, survey = text_at(address, size), survey_at(address, size, scratch)
    if not walking:
        slots_at(scratch)[FIRST_DOOMED] = grow_forest(survey)
        return 0
    route = walk(Lab(text, survey.shape.stride, survey.route), find_guard(text), size)
    return route.cells if route.outcome == LEAVES else -route.cells


@kernel
def sweep(address: int, size: int, scratch: int, thread: int, bands: int) -> int:
    survey, slots = survey_at(address, size, scratch), slots_at(scratch)
    return count_traps(slots, survey, slots[FIRST_DOOMED], thread, bands)


@parallel_entry
def finish(address: int, size: int, scratch: int, threads: int) -> int:
    trimmed, cells, traps = trimmed_size(address, size), 0, 0
    for task in prange(2):
        cells += prepare(address, trimmed, scratch, task == 0)
    if cells < 0:
        return pack(-cells, protocol.NO_PART2)
    for thread in prange(threads):
        traps += sweep(address, trimmed, scratch, signed(thread), BANDS_PER_THREAD * threads)
    return pack(cells, traps)
