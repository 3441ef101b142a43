"""The lit tiles and the counts that explain the answers, and the beam from any one tile."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastaoc.model import Parts
from fastaoc.puzzles.beams.puzzle import edge_beams
from fastaoc.puzzles.headings import HEADINGS, NAMES, RIGHT, glyph_of
from fastaoc.puzzles.picture import Cells, Mark, Panel, Picture, Pin, Run, cell_at, cell_index

# A panel's cell holds the tile's character code if it is dark, LIT plus that code for a lit mirror
# or splitter, and otherwise the bitmask of the headings that light it.
LIT = 128
EMPTY, DEVICES = ord("."), "/\\|-"
MARKS = {
    EMPTY: Mark(".", "blank", "dark tile"),
    **{ord(tile): Mark(tile, "faint", "dark mirror or splitter", ":") for tile in DEVICES},
    **{bits: Mark(glyph_of(bits), "light", "lit tile") for bits in range(1, 16)},
    **{LIT + ord(tile): Mark(tile, "glowing", "lit mirror or splitter") for tile in DEVICES},
}


class Beam(NamedTuple):
    """One beam, and all that it lights."""

    parts: Parts
    tiles: NDArray[np.uint8]
    entry: int  # 4 * cell + heading
    seen: NDArray[np.uint8]  # by tile: the bitmask of the headings with which it is entered

    def evidence(self) -> dict[str, Any]:
        count = int(np.count_nonzero(self.seen))
        return {**describe(self.entry, self.tiles.shape[1], count), "lit": Cells(self.seen)}

    def picture(self) -> Picture:
        return Picture([self.panel("The beam")])

    def panel(self, name: str) -> Panel:
        seen, tiles, width = self.seen, self.tiles, self.tiles.shape[1]
        cells = np.where(seen == 0, tiles, np.where(tiles == EMPTY, seen, tiles + LIT))
        row, column = divmod(self.entry // HEADINGS, width)
        where = f"{row + 1},{column + 1} heading {NAMES[self.entry % HEADINGS]}"
        title = f"{name}: from {where}, {np.count_nonzero(seen)} lit"
        pin = Pin(row, column, Mark("S", "focus", "where the beam enters"))
        return Panel(title, width, cells.tobytes(), MARKS, [pin])


class Contraption(NamedTuple):
    run: Run
    parts: Parts
    text: bytes
    height: int
    width: int
    counts: list[int]  # by entry

    def evidence(self) -> dict[str, Any]:
        entries = zip(edge_beams(self.height, self.width), self.counts, strict=True)
        return {
            "lit": Cells(self._trace(RIGHT).seen),
            "best": self._best().evidence(),
            "entries": [describe(entry, self.width, count) for entry, count in entries],
        }

    def picture(self) -> Picture:
        chart = [
            ("left edge, by row", self.counts[: self.height]),
            ("right edge, by row", self.counts[self.height : 2 * self.height]),
            ("top edge, by column", self.counts[2 * self.height : -self.width]),
            ("bottom edge, by column", self.counts[-self.width :]),
        ]
        panels = [self._trace(RIGHT).panel("Part 1"), self._best().panel("Part 2")]
        return Picture(panels, "Tiles lit from each edge entry", chart)

    def enter(self, row: int, column: int, heading: int) -> Beam:
        """Trace the beam that enters that tile. Raises ValueError if there is no such tile."""
        return self._trace(HEADINGS * cell_index(row, column, self.width, self.height) + heading)

    def _best(self) -> Beam:
        return self._trace(edge_beams(self.height, self.width)[self.counts.index(max(self.counts))])

    def _trace(self, entry: int) -> Beam:
        """Have the kernel trace one beam.

        It numbers places in the text, where each row has a line end too.
        """
        line_ends_before = entry // HEADINGS // self.width
        _, (seen,) = self.run(self.text, 1 + entry + HEADINGS * line_ends_before)
        return Beam(self.parts, self._as_grid(self.text), entry, self._as_grid(seen + b"\n"))

    def _as_grid(self, by_place: bytes) -> NDArray[np.uint8]:
        return np.frombuffer(by_place, np.uint8).reshape(self.height, -1)[:, :-1]


def describe(entry: int, width: int, count: int) -> dict[str, Any]:
    cell, heading = divmod(entry, HEADINGS)
    return {"cell": cell_at(cell, width), "heading": NAMES[heading], "count": count}


def examine(text: bytes, run: Run) -> Contraption:
    parts, (counts,) = run(text)
    width, by_entry = text.index(b"\n"), memoryview(counts).cast("I").tolist()
    return Contraption(run, parts, text, len(text) // (width + 1), width, by_entry)
