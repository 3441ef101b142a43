"""A puzzle's picture, described so that it can be drawn on a terminal or as an image."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import iadd
from typing import Any, NamedTuple, Protocol, TypeAlias

from fastaoc.model import Parts

# Runs the puzzle's kernel on clean text, as `run(text)` or `run(text, question)`. It returns the
# answers, and the tables of the kernel's evidence.
Run: TypeAlias = Callable[..., tuple[Parts, list[bytes]]]

CELLS_PER_BLOCK = 1 << 14


class Mark(NamedTuple):
    """How one kind of cell looks. Marks with the same label share a line of the legend."""

    glyph: str
    role: str  # a key of the palette
    label: str
    plain_glyph: str = ""  # used without colour, if `glyph` alone would be ambiguous


class Pin(NamedTuple):
    """One cell that must stand out, however large the grid. Counted from 0."""

    row: int
    column: int
    mark: Mark


class Panel(NamedTuple):
    title: str
    width: int
    cells: bytes  # row by row, each the key of its mark
    marks: dict[int, Mark]
    pins: Sequence[Pin] = ()
    first_number: int = 1  # of its rows and columns
    axes: tuple[str, str] = ("row", "column")

    @property
    def height(self) -> int:
        return len(self.cells) // self.width


class Picture(NamedTuple):
    panels: Sequence[Panel]
    chart_title: str = ""
    chart: Sequence[tuple[str, Sequence[int]]] = ()  # labelled runs of bars


class Cells:
    """A list in the evidence, with an item for each marked cell. It is built in blocks.

    `marks` is a 2-D array. `items` turns a block's cells and their marks into the list's items.
    Without it, each item is a cell's [row, column].
    """

    def __init__(self, marks: Any, items: Callable[[Any, Any], list[Any]] | None = None) -> None:
        self.marks, self.items = marks, items

    def blocks(self) -> Iterator[list[Any]]:
        import numpy as np

        width, marks = self.marks.shape[1], self.marks.ravel()
        for start in range(0, self.marks.size, CELLS_PER_BLOCK):
            block = marks[start : start + CELLS_PER_BLOCK]
            cells = (np.column_stack(divmod(start + block.nonzero()[0], width)) + 1).tolist()
            yield self.items(cells, block[block != 0].tolist()) if self.items else cells


def as_plain_data(evidence: Any) -> Any:
    if isinstance(evidence, Cells):
        return reduce(iadd, evidence.blocks(), [])
    if isinstance(evidence, dict):
        return {key: as_plain_data(value) for key, value in evidence.items()}
    return evidence


class Findings(Protocol):
    """What each puzzle's `evidence.examine` returns."""

    @property
    def parts(self) -> Parts: ...
    def evidence(self) -> dict[str, Any]: ...
    def picture(self) -> Picture: ...


def cell_at(index: int, width: int) -> list[int]:
    return [index // width + 1, index % width + 1]


def cell_index(row: int, column: int, width: int, height: int) -> int:
    """Number a cell that a user named, in reading order. Raises ValueError if it is not there."""
    if not (1 <= row <= height and 1 <= column <= width):
        raise ValueError(f"{row},{column} is outside the grid of {height} rows and {width} columns")
    return (row - 1) * width + column - 1
