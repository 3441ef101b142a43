"""Finish a large map on several threads, after `solve` has scanned it.

These are the steps of `grow_forest` and the sweep, each shared out as far as it can be. Only
integers enter a prange loop, since Numba cannot pass it nested tuples.
"""

from fastaoc.jit.arena import pack, slots_at, text_at
from fastaoc.jit.bits import signed
from fastaoc.jit.decorators import kernel, parallel_entry, prange
from fastaoc.puzzles.patrol.tuned.bands import count_traps
from fastaoc.puzzles.patrol.tuned.bumps import link_along_columns, link_along_rows, locate
from fastaoc.puzzles.patrol.tuned.forest import line_up, number_bumps, weigh_bumps
from fastaoc.puzzles.patrol.tuned.route import LEAVES, Lab, find_guard, walk
from fastaoc.puzzles.patrol.tuned.survey import OBSTACLES, Survey, lay_out
from fastaoc.puzzles.scan import measure, trimmed_size
from fastaoc.runtime import protocol

BANDS_PER_THREAD = 12


@kernel
def survey_at(address: int, size: int, scratch: int) -> Survey:
    text, slots = text_at(address, size), slots_at(scratch)
    return lay_out(slots, text, measure(text), slots[OBSTACLES])


@kernel
def link_share(survey: Survey, share: int, shares: int) -> None:
    total = survey.obstacles.total
    stretch = range(total * share // shares, total * (share + 1) // shares)
    link_along_rows(survey.obstacles, survey.shape, survey.forest.onward, stretch)


@kernel
def link_and_weigh(survey: Survey) -> int:
    link_along_columns(survey.obstacles, survey.forest.onward)
    return weigh_bumps(survey.forest)


@kernel
def walk_route(address: int, size: int, survey: Survey) -> int:
    """The number of cells, negated if she never leaves."""
    text = text_at(address, size)
    route = walk(Lab(text, survey.shape.stride, survey.route), find_guard(text), size)
    return route.cells if route.outcome == LEAVES else -route.cells


@parallel_entry
def finish(address: int, whole_size: int, scratch: int, threads: int) -> int:
    size, first_cut, cells, traps = trimmed_size(address, whole_size), 0, 0, 0
    survey = survey_at(address, size, scratch)
    locate(survey.obstacles, survey.shape)
    for share in prange(threads):
        link_share(survey_at(address, size, scratch), signed(share), threads)
    for task in prange(2):
        if task == 0:  # the longer task, for the calling thread, which is awake already
            first_cut += link_and_weigh(survey_at(address, size, scratch))
        else:
            cells += walk_route(address, size, survey_at(address, size, scratch))
    if cells < 0:
        return pack(-cells, protocol.NO_PART2)
    for half in prange(2):
        line_up(survey_at(address, size, scratch).forest, half == 1)
    first_doomed = number_bumps(survey.forest, first_cut)
    bands = BANDS_PER_THREAD * threads
    for thread in prange(threads):
        slots, own = slots_at(scratch), survey_at(address, size, scratch)
        traps += count_traps(slots, own, first_doomed, signed(thread), bands)
    return pack(cells, traps)
