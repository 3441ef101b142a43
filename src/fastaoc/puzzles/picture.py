"""What a puzzle hands over to be drawn, in terms that suit a terminal and an image alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from fastaoc.model import Parts


class Mark(NamedTuple):
    """How one kind of cell looks. Marks with the same label share a line of the legend."""

    glyph: str
    role: str  # a key of the palette
    label: str
    plain_glyph: str = ""  # without colour, if the glyph alone would be ambiguous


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


class Findings(Protocol):
    """What each puzzle's `explaining.examine` returns."""

    @property
    def parts(self) -> Parts: ...
    def evidence(self) -> dict[str, Any]: ...
    def picture(self) -> Picture: ...


def cell_at(index: int, width: int) -> list[int]:
    return [index // width + 1, index % width + 1]


def cell_index(row: int, column: int, width: int, height: int) -> int:
    """Raises ValueError for a cell that a user named and that is not there."""
    if not (1 <= row <= height and 1 <= column <= width):
        raise ValueError(f"{row},{column} is outside the grid of {height} rows and {width} columns")
    return (row - 1) * width + column - 1
