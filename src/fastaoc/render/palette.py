"""Colours by role, from Okabe and Ito's set, which colour-blind readers can tell apart.

Roles that appear in the same picture also differ in lightness, and have different glyphs.
"""

from typing import NamedTuple

from fastaoc.puzzles.picture import Mark, Panel

BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, VERMILION, PURPLE = "#E69F00", "#D55E00", "#CC79A7"


class Colours(NamedTuple):
    fill: str
    ink: str | None  # of the glyph in an image, if it has one there
    terminal: str  # a rich style, legible on dark and on light backgrounds


PALETTE = {
    "blank": Colours("#F4F4F1", None, "dim"),
    "faint": Colours("#F4F4F1", "#8A8A8A", "dim"),
    "solid": Colours("#2B2B2B", None, "bold"),
    "path": Colours("#A9D8F4", BLUE, "color(32)"),
    "light": Colours("#F8D98B", "#B87A00", "color(172)"),
    "glowing": Colours(ORANGE, "#000000", "bold color(16) on color(214)"),
    "finding": Colours(ORANGE, "#5C3A00", "bold color(16) on color(214)"),
    "focus": Colours(BLUE, "#FFFFFF", "bold color(231) on color(25)"),
}


def legend_of(panel: Panel) -> dict[str, list[Mark]]:
    """Return the marks that occur in the panel, by label."""
    present = [mark for key, mark in panel.marks.items() if key in panel.cells]
    legend: dict[str, list[Mark]] = {}
    for mark in [*present, *(pin.mark for pin in panel.pins)]:
        legend.setdefault(mark.label, []).append(mark)
    return legend
