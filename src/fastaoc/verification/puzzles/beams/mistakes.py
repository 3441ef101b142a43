"""The usual mistakes in solving 2023/16."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import product

from fastaoc.puzzles.beams.baseline import Beam, edge_entries
from fastaoc.verification.puzzles.beams.simulation import (
    DOWN,
    FIRST_ENTRY,
    LEFT,
    RIGHT,
    STEPS,
    UP,
    Rules,
    Step,
)
from fastaoc.verification.puzzles.variants import RECURSION_ERRORS, USUAL_RECURSION_LIMIT, Endless

__all__ = ["Rules"]  # whose subclasses are the mistakes below

# Edges are named by the heading with which a beam enters there.
FAR_EDGES = ((LEFT,), (UP,), (LEFT, UP))
SOME_EDGES = (*((step,) for step in STEPS), (LEFT, UP), (UP, DOWN), (LEFT, RIGHT))
ORDERS = tuple(product((True, False), (1, -1)))  # the last two arguments of `search`


def search(
    rules: Rules,
    entry: Beam,
    seen: set[Hashable],
    memory_of: Callable[[Beam], Hashable] = lambda beam: beam,
    breadth_first: bool = True,
    order: int = 1,
) -> Iterator[Beam]:
    """Yield the beams tile by tile, for the mistakes in what is remembered.

    `order` says which of a splitter's two beams goes first.
    """
    waiting = deque([entry])
    while waiting:
        beam = waiting.popleft() if breadth_first else waiting.pop()
        if (memory := memory_of(beam)) not in seen:
            seen.add(memory)
            yield beam
            waiting += rules.onward(beam)[::order]


def count_tiles(beams: Iterator[Beam]) -> int:
    return len({beam[:2] for beam in beams})


class EntryTileIgnored(Rules):
    name = "the device on the entry tile is ignored"
    advice = "A mirror or splitter on the first tile acts too: look at the tile before you move."
    forms = (True, False)  # whether the entry tile is counted

    def shine(self, entry: Beam) -> int:
        first = self.bit_of(entry) if self.form_of(EntryTileIgnored) else 0
        return first | self.lit_by(self.onward(entry, "."))


class EdgeLeftOut(Rules):
    name = "an edge is left out"
    advice = (
        "Part 2 enters from all four edges; check that each loop starts inside, heading inward."
    )
    forms = tuple(product(SOME_EDGES, (False, True)))  # and whether its first entry serves for all
    is_vague = True

    def entries(self) -> list[Beam]:
        edges, keeps_first = self.form_of(EdgeLeftOut)
        return [
            e
            for e in super().entries()
            if e[2:] not in edges or (keeps_first and not e[0 if e[3] else 1])
        ]


class LastEntryLeftOut(Rules):
    name = "the last entry of an edge is left out"
    advice = "Each edge has an entry at both corners; look for a range that ends one early."
    forms = (STEPS, *SOME_EDGES)

    def entries(self) -> list[Beam]:
        last_row, last_column = self.height - 1, self.width - 1
        return [
            (row, column, down, across)
            for row, column, down, across in super().entries()
            if (row < last_row if across else column < last_column)
            or (down, across) not in self.form_of(LastEntryLeftOut)
        ]


class FirstEntryLeftOut(Rules):
    name = "the first entry of an edge is left out"
    advice = "Each edge has an entry at both corners; look for a range that starts at 1."
    forms = (STEPS, (UP, DOWN), (LEFT, RIGHT))

    def entries(self) -> list[Beam]:
        edges = self.form_of(FirstEntryLeftOut)
        return [e for e in super().entries() if e[0 if e[3] else 1] or e[2:] not in edges]


class CornersEnteredOneWay(Rules):
    name = "a corner is entered from one side only"
    advice = "Each corner has two entries, one along its row and one along its column."
    forms = ((UP, DOWN), (LEFT, RIGHT))  # the edges that lack their two ends

    def entries(self) -> list[Beam]:
        corners = set(product((0, self.height - 1), (0, self.width - 1)))
        edges = self.form_of(CornersEnteredOneWay)
        return [e for e in super().entries() if e[:2] not in corners or e[2:] not in edges]


class SomeEntriesLeftOut(Rules):
    name = "some entries are never tried"
    advice = (
        "Its answer is that of a real entry, but not of the best; count the beams that it starts."
    )
    is_loose = True

    def may_be_part2(self, wrong: object) -> bool:
        return wrong in set(map(self.count, self.entries()))


class FarEntriesTooFarIn(Rules):
    name = "the right or bottom entries start one tile too far in"
    advice = (
        "The last row and column are at height - 1 and width - 1; check where each beam starts."
    )
    forms = FAR_EDGES

    def entries(self) -> list[Beam]:
        edges = self.form_of(FarEntriesTooFarIn)
        moved = (
            (r + d, c + a, d, a) if (d, a) in edges else (r, c, d, a)
            for r, c, d, a in super().entries()
        )
        return [entry for entry in moved if self.is_inside(*entry[:2])]


class EntryOutsideCounted(Rules):
    name = "an entry starts outside the grid, and that tile is counted"
    advice = "Count only tiles of the grid; check where the beams of each edge start."
    forms = (*FAR_EDGES, (RIGHT, DOWN), STEPS)

    def count(self, entry: Beam) -> int:
        return super().count(entry) + (entry[2:] in self.form_of(EntryOutsideCounted))


class EntriesHeadTheWrongWay(Rules):
    name = "the entries of an edge head the wrong way"
    advice = "Each beam heads away from its edge; check the heading in each of the four loops."
    forms = (
        *(((edge, step),) for edge, step in product(STEPS, STEPS) if edge != step),
        *(tuple((edge, (-edge[0], -edge[1])) for edge in edges) for edges in SOME_EDGES[4:]),
    )

    def entries(self) -> list[Beam]:
        headings: dict[Step, Step] = dict(self.form_of(EntriesHeadTheWrongWay))
        return [(*entry[:2], *headings.get(entry[2:], entry[2:])) for entry in super().entries()]


class RowsAndColumnsSwapped(Rules):
    name = "rows and columns are swapped"
    advice = "Somewhere x is used as the row, or y as the column; check indices and edge entries."
    forms = ("tiles", "ranges", STEPS, *FAR_EDGES)  # or the entries of those edges

    def tile(self, row: int, column: int) -> str:
        swapped = self.form_of(RowsAndColumnsSwapped) == "tiles" and self.width == self.height
        return super().tile(column, row) if swapped else super().tile(row, column)

    def entries(self) -> list[Beam]:
        form = self.form_of(RowsAndColumnsSwapped)
        entries = edge_entries(self.width, self.height) if form == "ranges" else super().entries()
        if not isinstance(form, str):
            entries = [(e[1], e[0], *e[2:]) if e[2:] in form else e for e in entries]
        return [entry for entry in entries if self.is_inside(*entry[:2])]


class GridEndsEarly(Rules):
    name = "the grid's bounds are off by one, so its last row or column is lost"
    advice = "The last row and column are part of the grid; check each < and <=, and any [:-1]."
    forms = ((1, 0), (0, 1), (1, 1))  # the rows and the columns that are lost

    def __init__(self, text: bytes, forms: dict[type, object]) -> None:
        super().__init__(text, forms)
        rows, columns = self.form_of(GridEndsEarly)
        self.height, self.width = max(1, self.height - rows), max(1, self.width - columns)


class GridEndsLate(Rules):
    name = "the grid's bounds are off by one, so tiles outside it are lit"
    advice = "Check each < and <=, and that a line's newline is not counted in the width."
    forms = GridEndsEarly.forms  # the rows and the columns that are added

    def __init__(self, text: bytes, forms: dict[type, object]) -> None:
        super().__init__(text, forms)
        rows, columns = self.form_of(GridEndsLate)
        self.rows = (*(row + "." for row in self.rows), "." * (self.width + 1))
        self.height, self.width = self.height + rows, self.width + columns


class MirrorTurnsTheWrongWay(Rules):
    name = "a mirror turns a beam the wrong way"
    advice = "Rows count downward: / sends a beam that heads right up, and \\ sends it down."
    forms = (
        *((mirror, (step,)) for mirror, step in product("/\\", STEPS)),
        *product(("/", "\\", "/\\"), (STEPS, (UP, DOWN), (LEFT, RIGHT))),
    )

    def steps_from(self, tile: str, down: int, across: int) -> list[Step]:
        mirrors, headings = self.form_of(MirrorTurnsTheWrongWay)
        sign = -1 if tile in mirrors and (down, across) in headings else 1
        return [(sign * d, sign * a) for d, a in super().steps_from(tile, down, across)]


class HeadingsCounted(Rules):
    name = "a tile is counted once for each heading"
    advice = "Remember tiles with their headings, but count them without."

    def bit_of(self, beam: Beam) -> int:
        return 1 << 4 * (beam[0] * self.width + beam[1]) + STEPS.index(beam[2:])


class OnlyTheAxisRemembered(Rules):
    name = "only the axis is remembered at a mirror, not the heading"
    advice = "A mirror has two sides, so remember each tile with all four headings apart."
    forms = ORDERS

    def count(self, entry: Beam) -> int:
        order = self.form_of(OnlyTheAxisRemembered)
        return count_tiles(search(self, entry, set(), lambda b: (*b[:2], abs(b[2])), *order))


class HeadingNotRemembered(Rules):
    name = "a beam stops at a tile that is lit already, whatever its heading"
    advice = "Beams cross; stop one only where the same tile was entered with the same heading."
    forms = tuple(product((".|-/\\", "|-/\\"), ORDERS))  # the tiles at which it stops

    def count(self, entry: Beam) -> int:
        tiles, order = self.form_of(HeadingNotRemembered)

        def memory_of(beam: Beam) -> Hashable:
            return beam[:2] if self.tile(*beam[:2]) in tiles else beam

        return count_tiles(search(self, entry, set(), memory_of, *order))


class StateKept(Rules):
    name = "state is kept from one entry to the next"
    advice = "Start each entry with nothing seen and nothing lit; beware of a default argument."
    forms = ("lit tiles", *product(("by edge", "by line", "columns first"), (False, True)))

    def part2(self) -> int | None:
        form, entries, seen = self.form_of(StateKept), self.entries(), set[Hashable]()
        if form == "lit tiles":
            return self.lit_by(tuple(entries)).bit_count()
        order, after_part1 = form
        if order != "by edge":
            entries.sort(key=lambda e: (bool(e[2]) == (order == "by line"), e[bool(e[2])]))
        if after_part1:
            count_tiles(search(self, FIRST_ENTRY, seen))
        return max((count_tiles(search(self, entry, seen)) for entry in entries), default=None)


class NoCheckForCycles(Rules):
    name = "there is no check for cycles, or one that misses some, so the recursion never ends"
    advice = "Beams can circle for ever; stop one that enters a tile with a heading seen there."
    symptom = RECURSION_ERRORS
    is_endless = True

    def count(self, entry: Beam) -> int:
        try:
            TopologicalSorter({b: self.onward(b) for b in search(self, entry, set())}).prepare()
        except CycleError:
            raise Endless from None
        return super().count(entry)


class RecursionTooDeep(Rules):
    name = "the recursion is too deep"
    advice = "A beam can be thousands of tiles long; follow it with a loop and a list of beams."
    symptom = RECURSION_ERRORS

    def count(self, entry: Beam) -> int:
        """Count the lit tiles as a solver does that recurses once for each tile."""
        depths = {entry: 1}
        for beam in search(self, entry, set(), breadth_first=False):
            if depths[beam] > USUAL_RECURSION_LIMIT:
                raise Endless
            depths |= dict.fromkeys(self.onward(beam), depths[beam] + 1)
        return super().count(entry)
