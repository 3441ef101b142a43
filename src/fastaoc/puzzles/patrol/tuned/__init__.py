"""The patrol in time linear in the map: no candidate is walked.

    walking     her route, whose cells are the candidates
    bumps       every place where she can turn, and where she turns next
    numbering   numbers that tell which bumps lead past which cells
    outlooks    those numbers, for the cells of one row
    judging     whether a candidate traps her, from the numbers alone
    sweeping    all candidates, row by row
    threaded    bands of rows under prange
"""

import numpy as np

from fastaoc.native import protocol
from fastaoc.native.bits import WORD
from fastaoc.native.calling import SOLVER_ARGUMENTS, Text, fits, leave_evidence, pack, slots_at, text_at
from fastaoc.native.kernels import kernel
from fastaoc.native.spans import Span, span_after
from fastaoc.native.vectors import Vector
from fastaoc.puzzles.headings import HEADINGS
from fastaoc.puzzles.patrol.tuned.bumps import count_posts, link_along_columns, link_along_rows, locate, obstacles_after
from fastaoc.puzzles.patrol.tuned.judging import Doom
from fastaoc.puzzles.patrol.tuned.numbering import forest_after, number
from fastaoc.puzzles.patrol.tuned.sweeping import Survey, count_traps, outlooks_after
from fastaoc.puzzles.patrol.tuned.walking import NO_GUARD, OBSTACLE, TOO_LONG, Lab, count_traps_on_foot, find_guard, walk
from fastaoc.puzzles.scanning import Shape, bitmap_after, mark, measure, trimmed_size

ARGUMENTS = SOLVER_ARGUMENTS

STEPS_PER_BUMP = 2  # a small part of what linking and numbering a bump costs
LEAST_STEPS_PER_CANDIDATE = 3


@kernel
def is_obstacle(tiles: Vector) -> Vector:
    return tiles == OBSTACLE


@kernel
def lay_out(slots: Span, text: Text, shape: Shape, total: int) -> Survey:
    bitmap = bitmap_after(slots, text)
    route = span_after(bitmap, np.uint8, len(text) + WORD)
    obstacles = obstacles_after(route, bitmap, total, shape)
    return Survey(shape, route, obstacles, forest_after(obstacles.tops, total, count_posts(shape)))


@kernel
def grow_forest(survey: Survey) -> int:
    locate(survey.obstacles, survey.shape)
    link_along_rows(survey.obstacles, survey.shape, survey.forest.onward)
    link_along_columns(survey.obstacles, survey.forest.onward)
    return number(survey.forest)


def solve(address: int, size: int, scratch: int) -> int:
    text, slots = text_at(address, trimmed_size(text_at(address, size))), slots_at(scratch)
    shape, bitmap = measure(text), bitmap_after(slots, text)
    if not shape.height:
        return protocol.NOT_CLEAN
    if not fits(slots, bitmap):
        return protocol.NEEDS_SCRATCH
    total, empty = mark(text, bitmap, is_obstacle)
    guard = find_guard(text)
    if guard.place == NO_GUARD or total + empty + 1 != shape.width * shape.height:
        return protocol.NOT_CLEAN
    survey = lay_out(slots, text, shape, total)
    looks = outlooks_after(survey.forest.stand_in, shape.width)
    if not fits(slots, looks.left_above.feeders):
        return protocol.NEEDS_SCRATCH
    lab = Lab(text, shape.stride, survey.route)
    visited, last, leaves = walk(lab, guard)
    leave_evidence(slots, survey.route)
    slots[protocol.EVIDENCE_DETAIL] = HEADINGS * last.place + last.heading
    if not leaves:
        return pack(visited, protocol.NO_PART2)
    budget = STEPS_PER_BUMP * len(survey.forest.number)
    traps = count_traps_on_foot(lab, budget) if LEAST_STEPS_PER_CANDIDATE * visited < budget else TOO_LONG
    if traps == TOO_LONG:
        doom = Doom(grow_forest(survey), survey.forest.stand_in)
        traps = count_traps(survey, doom, looks, range(shape.height), slots[protocol.WANTS_EVIDENCE] != 0)
    return pack(visited, traps)
