"""The route and the obstructions that explain the answers, and the walk with one obstruction."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastaoc.model import Parts
from fastaoc.puzzles.headings import ARROWS, HEADINGS, NAMES, glyph_of, names_in
from fastaoc.puzzles.patrol.puzzle import FENCE, SLAB, find_start
from fastaoc.puzzles.picture import Cells, Mark, Panel, Picture, Pin, Run, cell_at, cell_index

# A cell's marks are the bitmask of her headings there, and TRAP if an obstruction there traps her.
HEADING_BITS, TRAP = 0b1111, 0b1_0000

# In a panel a cell is the bitmask of her headings there, or one of these, or LOOP plus a bitmask.
OBSTACLE, OBSTRUCTION, LOOP = 16, 17, 32
MARKS = {
    0: Mark(".", "blank", "not visited"),
    OBSTACLE: Mark("#", "solid", "obstacle"),
    **{bits: Mark(glyph_of(bits), "path", "route") for bits in range(1, 16)},
    OBSTRUCTION: Mark("O", "finding", "an obstruction here makes a loop"),
    **{LOOP + bits: Mark(glyph_of(bits), "finding", "loop", "*") for bits in range(1, 16)},
}


class Stand(NamedTuple):
    """The guard at one moment. Her cell is numbered in reading order."""

    cell: int
    heading: int


class Patrol(NamedTuple):
    run: Run
    parts: Parts
    text: bytes
    width: int
    marks: NDArray[np.uint8]  # by row and column
    start: Stand
    end: Stand  # where she leaves, or some point of her loop
    obstruction: int | None = None

    @property
    def leaves(self) -> bool:
        return self.parts[1] is not None

    def evidence(self) -> dict[str, Any]:
        names = [names_in(bitmask) for bitmask in range(HEADING_BITS + 1)]

        def steps(cells: list[list[int]], marks: list[int]) -> list[dict[str, Any]]:
            pairs = zip(cells, marks, strict=True)
            return [{"cell": cell, "headings": [*names[m & HEADING_BITS]]} for cell, m in pairs]

        found = {
            "start": self._describe(self.start),
            "exit": self._describe(self.end) if self.leaves else None,
            "route": Cells(self.marks, steps),
            "loop": Cells(self._loop()),
        }
        if self.obstruction is None:
            return {**found, "obstructions": Cells(self.marks & TRAP)}
        return {"obstruction": cell_at(self.obstruction, self.width), **found}

    def picture(self) -> Picture:
        cells, loop = self.marks & HEADING_BITS, self._loop()
        cells[loop != 0] |= LOOP
        cells.ravel()[np.frombuffer(self.text.replace(b"\n", b""), np.uint8) == ord("#")] = OBSTACLE
        pins = [self._pin(self.start.cell, "S", f"start, heading {NAMES[self.start.heading]}")]
        if self.leaves:
            is_trap = self.obstruction is None and self.marks.flat[self.end.cell] & TRAP
            way_out = f"way out, heading {NAMES[self.end.heading]}"
            label = f"{way_out}; an obstruction makes a loop here too" if is_trap else way_out
            pins.append(self._pin(self.end.cell, "E", label))
        if self.obstruction is None:
            cells[self.marks & TRAP != 0] = OBSTRUCTION
        else:
            pins.append(self._pin(self.obstruction, "X", "the obstruction"))
        return Picture([Panel(self._title(), self.width, cells.tobytes(), MARKS, pins)])

    def obstruct(self, row: int, column: int) -> "Patrol":
        """Walk with an obstruction at that cell. Raises ValueError if none can stand there."""
        cell = cell_index(row, column, self.width, len(self.marks))
        if cell == self.start.cell:
            raise ValueError(f"the guard starts at {row},{column}")
        if self.text[cell + row - 1] == ord("#"):
            raise ValueError(f"there is an obstacle at {row},{column} already")
        return examine(self._text_with({cell: "#"}), self.run)._replace(obstruction=cell)

    def _title(self) -> str:
        ending = "leaves" if self.leaves else "is caught in a loop"
        walk = f"she visits {self.parts[0]} of the cells and {ending}"
        if self.obstruction is None:
            return f"On the unchanged map {walk}"
        row, column = cell_at(self.obstruction, self.width)
        return f"With an obstruction at {row},{column} {walk}"

    def _loop(self) -> NDArray[np.uint8]:
        """Return the marks of the loop alone, found by walking again from a point on the loop."""
        if self.leaves:
            return np.zeros_like(self.marks)
        moved = {self.start.cell: ".", self.end.cell: ARROWS[self.end.heading]}
        return examine(self._text_with(moved), self.run).marks

    def _text_with(self, tiles: dict[int, str]) -> bytes:
        text = bytearray(self.text)
        for cell, tile in tiles.items():
            text[cell + cell // self.width] = ord(tile)
        return bytes(text)

    def _describe(self, stand: Stand) -> dict[str, Any]:
        return {"cell": cell_at(stand.cell, self.width), "heading": NAMES[stand.heading]}

    def _pin(self, cell: int, glyph: str, label: str) -> Pin:
        row, column = divmod(cell, self.width)
        return Pin(row, column, Mark(glyph, "focus", f"{label}, at {row + 1},{column + 1}"))


def examine(text: bytes, run: Run) -> Patrol:
    parts, (slabs, traps, log) = run(text)
    last_row, last_column, last_heading, *_ = memoryview(log).cast("q")
    stride = text.index(b"\n") + 1
    width, height = stride - 1, len(text) // stride
    marks = np.frombuffer(traps, np.uint8).reshape(height, stride)[:, :width] * np.uint8(TRAP)
    for heading, table in enumerate(np.frombuffer(slabs, np.uint8).reshape(HEADINGS, -1)):
        packed = table[FENCE:][: (height // SLAB + 1) * stride].reshape(-1, stride)[:, :width]
        marks |= np.unpackbits(packed, axis=0, count=height, bitorder="little") << heading
    end = Stand(last_row * width + last_column, last_heading)
    return Patrol(run, parts, text, width, marks, Stand(*find_start(text)), end)
