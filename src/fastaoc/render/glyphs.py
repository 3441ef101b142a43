"""Draw a picture as text. A grid wider than the window is cut into bands of columns."""

import os
import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import IO

from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style

from fastaoc.puzzles.picture import Mark, Panel, Picture
from fastaoc.render.palette import PALETTE, legend_of

LARGEST_ON_A_TERMINAL = 300  # rows, and columns
RULER_STEP = 10


class Display:
    """What the output stream can show: colour or not, and how many columns."""

    def __init__(self, out: IO[str]) -> None:
        # FORCE_COLOR is meant for terminals and pipes, and must put no escapes into a file.
        is_file = out.seekable() and not out.isatty()
        console = Console(file=out, force_terminal=False if is_file else None)
        self.coloured = bool(console.color_system) and not os.environ.get("NO_COLOR")
        self.window = console.width if out.isatty() else None

    def glyph(self, mark: Mark) -> str:
        return mark.glyph if self.coloured else mark.plain_glyph or mark.glyph

    def styled(self, text: str, role: str) -> str:
        system = ColorSystem.EIGHT_BIT if self.coloured else None
        return Style.parse(PALETTE[role].terminal).render(text, color_system=system)

    def wrapped(self, text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(text, self.window or 100, subsequent_indent=indent)


def draw(picture: Picture, caption: list[str], out: IO[str]) -> None:
    display = Display(out)
    lines = [line for text in caption for line in display.wrapped(text)]
    for panel in picture.panels:
        lines += ["", *display.wrapped(panel.title)]
        lines += [*_grid(panel, display), *_legend(panel, display)]
    if picture.chart:
        lines += ["", picture.chart_title]
    for label, counts in picture.chart:
        lines += display.wrapped(f"{label}: {' '.join(map(str, counts))}", "  ")
    out.writelines(f"{line}\n" for line in lines)


def _grid(panel: Panel, display: Display) -> Iterator[str]:
    height, width = panel.height, panel.width
    if display.window and max(height, width) > LARGEST_ON_A_TERMINAL:
        height, width = min(height, LARGEST_ON_A_TERMINAL), min(width, LARGEST_ON_A_TERMINAL)
        notice = f"Only the top-left {height} x {width}; pipe it or use --output."
        yield from display.wrapped(notice)
    cells, marks = _with_pins(panel)
    glyphs = bytes(ord(display.glyph(marks[key])) if key in marks else 0 for key in range(256))
    margin = len(str(height))
    band = width if display.window is None else max(display.window - margin - 1, 1)
    if RULER_STEP < band < width:
        band -= band % RULER_STEP
    for left in range(0, width, band):
        right = min(left + band, width)
        yield ""
        yield " " * (margin + 1) + _ruler(left + panel.first_number, right - left)
        for row in range(height):
            keys = cells[row * panel.width + left : row * panel.width + right]
            plain = keys.translate(glyphs).decode()
            text = _in_colour(keys, marks, display) if display.coloured else plain
            yield f"{row + panel.first_number:{margin}} {text}"
    yield ""


def _with_pins(panel: Panel) -> tuple[bytearray, dict[int, Mark]]:
    cells = bytearray(panel.cells)
    spare_keys = (key for key in range(256) if key not in panel.marks)
    keys = dict(zip({pin.mark for pin in panel.pins}, spare_keys, strict=False))
    for row, column, mark in reversed(panel.pins):  # the first pin on a cell is the one seen
        cells[row * panel.width + column] = keys[mark]
    return cells, panel.marks | {key: mark for mark, key in keys.items()}


def _ruler(first: int, length: int) -> str:
    """Write the line of column numbers. Each begins above the column that it names."""
    numbers = [str(first + offset) for offset in range(0, length, RULER_STEP)]
    ruler = "".join(number.ljust(RULER_STEP) for number in numbers).rstrip()
    return ruler if len(ruler) <= length or len(numbers) == 1 else ruler.rpartition(" ")[0].rstrip()


def _in_colour(keys: bytearray, marks: dict[int, Mark], display: Display) -> str:
    runs = groupby((marks[key] for key in keys), key=lambda mark: mark.role)
    return "".join(display.styled("".join(map(display.glyph, run)), role) for role, run in runs)


def _legend(panel: Panel, display: Display) -> Iterator[str]:
    for label, marks in legend_of(panel).items():
        glyphs = "".join(sorted(set(map(display.glyph, marks)), reverse=True))
        crossing = " (arrows are headings, + is several)" if set(glyphs) & set("^>v<+") else ""
        first, *rest = display.wrapped(f"{glyphs:7}{label}{crossing}", " " * 7)
        yield from (display.styled(glyphs, marks[0].role) + first[len(glyphs) :], *rest)
    if panel.axes != ("row", "column"):
        yield "{}s run down, and {}s across".format(*panel.axes).capitalize()
