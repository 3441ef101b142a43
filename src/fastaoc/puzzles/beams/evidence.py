"""The lit tiles and the counts behind the answers, and the beam from any one tile."""

from typing import Any, NamedTuple

import numpy as np

from fastaoc.model import Parts
from fastaoc.puzzles.beams import PUZZLE
from fastaoc.puzzles.beams.direct import headings_through
from fastaoc.puzzles.beams.shining import EMPTY, edge_entry
from fastaoc.puzzles.headings import HEADINGS, NAMES, RIGHT, glyph_of
from fastaoc.puzzles.picture import Mark, Panel, Picture, Pin, cell_at, cell_index
from fastaoc.puzzles.trials import Grid, as_grid
from fastaoc.solver.engines import gather_evidence

# In a panel a cell is a dark tile's code, LIT plus a device's code, or a bitmask of headings.
LIT = 128
DEVICES = PUZZLE.rules.telltales
MARKS = {
    EMPTY: Mark(".", "blank", "dark tile"),
    **{ord(tile): Mark(tile, "faint", "dark mirror or splitter", ":") for tile in DEVICES},
    **{bits: Mark(glyph_of(bits), "light", "lit tile") for bits in range(1, 16)},
    **{LIT + ord(tile): Mark(tile, "glowing", "lit mirror or splitter") for tile in DEVICES},
}


class Beam(NamedTuple):
    """One beam, and all that it lights."""

    parts: Parts
    grid: Grid
    entry: int  # 4 * cell + heading

    def evidence(self) -> dict[str, Any]:
        lit = (np.argwhere(headings_through(self.grid, self.entry)) + 1).tolist()
        return {**describe(self.entry, self.grid, len(lit)), "lit": lit}

    def picture(self) -> Picture:
        return Picture([self.panel("The beam")])

    def panel(self, name: str) -> Panel:
        seen, width = headings_through(self.grid, self.entry), self.grid.shape[1]
        cells = np.where(seen == 0, self.grid, np.where(self.grid == EMPTY, seen, self.grid + LIT))
        row, column = divmod(self.entry // HEADINGS, width)
        where = f"{row + 1},{column + 1} heading {NAMES[self.entry % HEADINGS]}"
        title = f"{name}: from {where}, {np.count_nonzero(seen)} lit"
        pin = Pin(row, column, Mark("S", "focus", "where the beam enters"))
        return Panel(title, width, cells.tobytes(), MARKS, [pin])


class Contraption(NamedTuple):
    parts: Parts
    grid: Grid
    counts: list[int]

    def evidence(self) -> dict[str, Any]:
        height, width = self.grid.shape
        entries = ((edge_entry(height, width, n), count) for n, count in enumerate(self.counts))
        return {
            "lit": Beam(self.parts, self.grid, RIGHT).evidence()["lit"],
            "best": self._best().evidence(),
            "entries": [describe(entry, self.grid, count) for entry, count in entries],
        }

    def picture(self) -> Picture:
        first = Beam(self.parts, self.grid, RIGHT)
        height, width = self.grid.shape
        chart = [
            ("left edge, by row", self.counts[:height]),
            ("right edge, by row", self.counts[height : 2 * height]),
            ("top edge, by column", self.counts[2 * height : -width]),
            ("bottom edge, by column", self.counts[-width:]),
        ]
        panels = [first.panel("Part 1"), self._best().panel("Part 2")]
        return Picture(panels, "Tiles lit from each edge entry", chart)

    def enter(self, row: int, column: int, heading: int) -> Beam:
        """The beam that enters that tile. Raises ValueError if there is no such tile."""
        height, width = self.grid.shape
        entry = HEADINGS * cell_index(row, column, width, height) + heading
        return Beam(self.parts, self.grid, entry)

    def _best(self) -> Beam:
        (height, width), best = self.grid.shape, self.counts.index(max(self.counts))
        return Beam(self.parts, self.grid, edge_entry(height, width, best))


def describe(entry: int, grid: Grid, count: int) -> dict[str, Any]:
    cell, heading = divmod(entry, HEADINGS)
    return {"cell": cell_at(cell, grid.shape[1]), "heading": NAMES[heading], "count": count}


def examine(text: bytes) -> Contraption:
    parts, counts, _ = gather_evidence(PUZZLE, text)
    return Contraption(parts, as_grid(text), memoryview(counts).cast("I").tolist())
