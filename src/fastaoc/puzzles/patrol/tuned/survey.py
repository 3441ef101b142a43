"""All that is known about a map before any candidate is judged, and where it lies in memory."""

from typing import NamedTuple

import numpy as np

from fastaoc.jit.arena import Text
from fastaoc.jit.bits import WORD
from fastaoc.jit.decorators import kernel
from fastaoc.jit.spans import Span, span_after
from fastaoc.puzzles.patrol.tuned.bumps import (
    Obstacles,
    count_posts,
    link_along_columns,
    link_along_rows,
    locate,
    obstacles_after,
)
from fastaoc.puzzles.patrol.tuned.forest import (
    Forest,
    forest_after,
    line_up,
    number_bumps,
    weigh_bumps,
)
from fastaoc.puzzles.scan import Shape, bitmap_after
from fastaoc.runtime.protocol import MEMO

OBSTACLES = MEMO  # the slot that carries their number from `solve` to the threads


class Survey(NamedTuple):
    shape: Shape
    route: Span
    obstacles: Obstacles
    forest: Forest


@kernel
def lay_out(slots: Span, text: Text, shape: Shape, total: int) -> Survey:
    """Only works out addresses, so any thread can call it to find its way about."""
    bitmap = bitmap_after(slots, text)
    route = span_after(bitmap, np.uint8, len(text) + WORD)
    obstacles = obstacles_after(route, bitmap, total, shape)
    return Survey(shape, route, obstacles, forest_after(obstacles.tops, total, count_posts(shape)))


@kernel
def grow_forest(survey: Survey) -> int:
    """From the bitmap of obstacles to numbered bumps. Returns the first doomed number."""
    shape, _, obstacles, forest = survey
    locate(obstacles, shape)
    link_along_rows(obstacles, shape, forest.onward, range(obstacles.total))
    link_along_columns(obstacles, forest.onward)
    first_cut = weigh_bumps(forest)
    line_up(forest, False)
    line_up(forest, True)
    return number_bumps(forest, first_cut)
