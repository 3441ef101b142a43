"""The usual mistakes in solving 2023/16."""

from collections import deque
from collections.abc import Hashable
from graphlib import CycleError, TopologicalSorter
from itertools import product

from fastaoc.puzzles.beams.baseline import Beam, edge_entries
from fastaoc.puzzles.variants import Endless, Variant

RIGHT, LEFT, DOWN, UP = STEPS = ((0, 1), (0, -1), (1, 0), (-1, 0))
FIRST_ENTRY = (0, 0, *RIGHT)


def count_tiles(beams: set[Beam]) -> int:
    return len({beam[:2] for beam in beams})


class Rules(Variant):
    def tile(self, row: int, column: int) -> str:
        return self.rows[row][column]

    def onward(self, beam: Beam, tile: str) -> list[Beam]:
        row, column, down, across = beam
        steps = [(down, across)]
        if tile in "/\\":
            steps = [(-across, -down) if tile == "/" else (across, down)]
        elif tile == ("|" if across else "-"):
            steps = [UP, DOWN] if across else [LEFT, RIGHT]
        beams = [(row + down, column + across, down, across) for down, across in steps]
        return [beam for beam in beams if 0 <= beam[0] < self.height and 0 <= beam[1] < self.width]

    def memory_of(self, beam: Beam) -> Hashable:
        return beam

    def spread(
        self, beams: list[Beam], seen: set[Hashable], breadth_first: bool = True, order: int = 1
    ) -> set[Beam]:
        """`order` is 1 or -1, for a splitter's two beams."""
        waiting, followed = deque(beams), set()
        while waiting:
            beam = waiting.popleft() if breadth_first else waiting.pop()
            if self.memory_of(beam) not in seen:
                seen.add(self.memory_of(beam))
                followed.add(beam)
                waiting += self.onward(beam, self.tile(*beam[:2]))[::order]
        return followed

    def shine(self, entry: Beam) -> set[Beam]:
        return self.spread([entry], set())

    def entries(self) -> list[Beam]:
        return edge_entries(self.height, self.width)

    def part1(self) -> int:
        return count_tiles(self.shine(FIRST_ENTRY))

    def part2(self) -> int | None:
        return max((count_tiles(self.shine(entry)) for entry in self.entries()), default=None)


class EntryTileIgnored(Rules):
    name = "the device on the entry tile is ignored"
    advice = "A mirror or splitter on the first tile acts too: look at the tile before you move."
    forms = (False, True)  # whether the beam is remembered as it enters

    def shine(self, entry: Beam) -> set[Beam]:
        return {entry} | self.spread(self.onward(entry, "."), {entry} if self.form else set())


class EdgeLeftOut(Rules):
    name = "an edge is left out"
    advice = "Part 2 enters from all four edges, each heading inward; check the four loops."
    forms = (*([step] for step in STEPS), [LEFT, UP], [UP, DOWN], [LEFT, RIGHT])

    def entries(self) -> list[Beam]:
        return [entry for entry in super().entries() if entry[2:] not in self.form]


class LastEntryLeftOut(Rules):
    name = "the last entry of an edge is left out"
    advice = "Each edge has an entry at both corners; look for a range that ends one early."
    forms = (STEPS, *EdgeLeftOut.forms)

    def entries(self) -> list[Beam]:
        last_row, last_column = self.height - 1, self.width - 1
        return [
            (row, column, down, across)
            for row, column, down, across in super().entries()
            if (row < last_row if across else column < last_column)
            or (down, across) not in self.form
        ]


class RowsAndColumnsSwapped(Rules):
    name = "rows and columns are swapped"
    advice = "Somewhere x is used as the row, or y as the column; check indices and edge entries."
    forms = ("tiles", "ranges", STEPS, [UP], [LEFT], [UP, LEFT])  # or the entries of those edges

    def tile(self, row: int, column: int) -> str:
        swapped = self.form == "tiles" and self.width == self.height
        return self.rows[column][row] if swapped else self.rows[row][column]

    def entries(self) -> list[Beam]:
        sides = (self.width, self.height) if self.form == "ranges" else (self.height, self.width)
        entries = edge_entries(*sides)
        if not isinstance(self.form, str):
            entries = [(e[1], e[0], *e[2:]) if e[2:] in self.form else e for e in entries]
        return [entry for entry in entries if entry[0] < self.height and entry[1] < self.width]


class OnlyTheAxisRemembered(Rules):
    name = "only the axis is remembered at a mirror, not the heading"
    advice = "A mirror has two sides, so remember each tile with all four headings apart."
    forms = tuple(product((True, False), (1, -1)))  # the last two arguments of `spread`

    def memory_of(self, beam: Beam) -> Hashable:
        return *beam[:2], abs(beam[2])

    def shine(self, entry: Beam) -> set[Beam]:
        return self.spread([entry], set(), *self.form)


class StateKept(Rules):
    name = "state is kept from one entry to the next"
    advice = "Start each entry with nothing seen and nothing lit; beware of a default argument."
    forms = ("lit tiles", *product(("by edge", "by line", "columns first"), (False, True)))

    def part2(self) -> int:
        entries, seen = self.entries(), set[Hashable]()
        if self.form == "lit tiles":
            return count_tiles(self.spread(entries, seen))
        order, after_part1 = self.form
        if order != "by edge":
            entries.sort(key=lambda e: (bool(e[2]) == (order == "by line"), e[bool(e[2])]))
        if after_part1:
            self.spread([FIRST_ENTRY], seen)
        return max(count_tiles(self.spread([entry], seen)) for entry in entries)


class NoCheckForCycles(Rules):
    name = "there is no check for cycles"
    advice = "Beams can circle for ever; stop one that enters a tile with a heading seen there."
    always_hangs = True

    def shine(self, entry: Beam) -> set[Beam]:
        beams = super().shine(entry)
        try:
            TopologicalSorter({b: self.onward(b, self.tile(*b[:2])) for b in beams}).prepare()
        except CycleError:
            raise Endless from None
        return beams


class RecursionTooDeep(Rules):
    name = "the recursion is too deep"
    advice = "A beam can be thousands of tiles long; follow it with a loop and a list of beams."
    symptom = "(?i)recursion|stack ?overflow|overflowed its stack|call stack size"
