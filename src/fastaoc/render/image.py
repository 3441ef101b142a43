"""Draw a picture as a PNG or an SVG."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure  # unlike pyplot, it needs no display and keeps no state
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from PIL import Image, ImageColor

from fastaoc.puzzles.picture import Mark, Panel, Picture
from fastaoc.render.canvas import own_settings, render
from fastaoc.render.palette import BLUE, PALETTE, VERMILION, legend_of

LARGEST_WITH_GLYPHS = 200  # cells a side
MOST_LINES_RULED = 40
MOST_PIXELS = 1500  # a side; larger grids are averaged down
CHART_INCHES = 2.0
LEGEND_COLUMNS, LEGEND_CHARACTERS = 3, 40
PIN_POINTS = 15

# Each glyph as strokes through points, in a cell that reaches from -1 to 1.
STROKES: dict[str, list[list[tuple[float, float]]]] = {
    "^": [[(-0.6, -0.35), (0, 0.45), (0.6, -0.35)]],
    "v": [[(-0.6, 0.35), (0, -0.45), (0.6, 0.35)]],
    ">": [[(-0.35, -0.6), (0.45, 0), (-0.35, 0.6)]],
    "<": [[(0.35, -0.6), (-0.45, 0), (0.35, 0.6)]],
    "+": [[(-0.6, 0), (0.6, 0)], [(0, -0.6), (0, 0.6)]],
    "|": [[(0, -0.85), (0, 0.85)]],
    "-": [[(-0.85, 0), (0.85, 0)]],
    "/": [[(-0.75, -0.75), (0.75, 0.75)]],
    "\\": [[(-0.75, 0.75), (0.75, -0.75)]],
    "O": [[(0.5 * np.cos(turn), 0.5 * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 17)]],
}


@own_settings()
def draw(picture: Picture, caption: list[str], form: str) -> bytes:
    first, count = picture.panels[0], len(picture.panels)
    shape = min(max(first.height / first.width, 0.08), 1.3)
    width = 13.0 if count > 1 or shape < 0.3 else 9.0
    panel_inches = (width / count - 0.7) * shape + 0.8
    legend = {label: marks for panel in picture.panels for label, marks in legend_of(panel).items()}
    text_inches = 0.3 * len(caption) + 0.25 * math.ceil(len(legend) / LEGEND_COLUMNS) + 0.7
    heights = [panel_inches, CHART_INCHES] if picture.chart else [panel_inches]

    figure = Figure((width, sum(heights) + text_inches))
    figure.suptitle("\n".join(caption), fontsize=14, wrap=True)
    parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
    row = parts[0].subplots(1, count, squeeze=False)[0]
    for axes, panel in zip(row, picture.panels, strict=True):
        _draw_panel(axes, panel, 72 * (width / count - 0.8))
    if picture.chart:
        _draw_chart(parts[1], picture)
    handles = [_legend_handle(label, marks[0], picture.panels) for label, marks in legend.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=LEGEND_COLUMNS, frameon=False)
    return render(figure, form)


def _draw_panel(axes: Any, panel: Panel, points: float) -> None:
    edge, side = panel.first_number - 0.5, max(panel.width, panel.height)
    extent = (edge, edge + panel.width, edge + panel.height, edge)
    small = side <= LARGEST_WITH_GLYPHS
    aspect = "equal" if small or side < 12 * min(panel.width, panel.height) else "auto"
    smoothing = "none" if small else None
    axes.imshow(_pixels(panel), extent=extent, aspect=aspect, interpolation=smoothing)
    if small:
        _draw_glyphs(axes, panel, points / side)
    if small and min(panel.width, panel.height) <= MOST_LINES_RULED:  # so that cells can be counted
        axes.hlines(edge + np.arange(1, panel.height), *extent[:2], color="white", linewidth=0.8)
        axes.vlines(edge + np.arange(1, panel.width), *extent[2:], color="white", linewidth=0.8)
    _draw_pins(axes, panel, points / side)
    axes.set(xlim=extent[:2], ylim=extent[2:], ylabel=panel.axes[0], xlabel=panel.axes[1])
    axes.set_title(panel.title, fontsize=11, pad=12)
    axes.locator_params(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def _draw_pins(axes: Any, panel: Panel, cell_points: float) -> None:
    for row, column, mark in panel.pins:
        at, colours = (column + panel.first_number, row + panel.first_number), PALETTE[mark.role]
        size = min(max(0.7 * cell_points, PIN_POINTS), 3 * PIN_POINTS)
        axes.plot(*at, "o", ms=size, mfc=colours.fill, mec="white", clip_on=False, zorder=5)
        style = {"color": colours.ink, "size": 0.6 * size, "weight": "bold", "zorder": 6}
        axes.text(*at, mark.glyph, ha="center", va="center_baseline", **style)


def _pixels(panel: Panel) -> Any:
    colours = np.zeros((256, 3), np.uint8)
    for key, mark in panel.marks.items():
        colours[key] = ImageColor.getrgb(PALETTE[mark.role].fill)
    image = Image.frombytes("P", (panel.width, panel.height), panel.cells)
    image.putpalette(colours.tobytes())
    factors = (math.ceil(panel.width / MOST_PIXELS), math.ceil(panel.height / MOST_PIXELS))
    return np.asarray(image.convert("RGB").reduce(factors))


def _draw_glyphs(axes: Any, panel: Panel, cell_points: float) -> None:
    """Draw the glyphs with one path for each kind of cell, which keeps an SVG small and quick."""
    cells = np.frombuffer(panel.cells, np.uint8).reshape(-1, panel.width)
    for key, mark in panel.marks.items():
        centres = np.argwhere(cells == key)[:, None, ::-1] + panel.first_number
        ink = PALETTE[mark.role].ink
        for stroke in STROKES.get(mark.glyph, []) if ink and len(centres) else []:
            points = (centres + np.array(stroke) * (0.5, -0.5)).reshape(-1, 2)
            codes = ([Path.MOVETO] + [Path.LINETO] * (len(stroke) - 1)) * len(centres)
            width = min(max(0.07 * cell_points, 0.55), 3)
            pen = {"color": ink, "linewidth": width, "capstyle": "round", "joinstyle": "round"}
            axes.add_artist(PathPatch(Path(points, codes), fill=False, in_layout=False, **pen))


def _draw_chart(figure: Any, picture: Picture) -> None:
    best = max(max(counts) for _, counts in picture.chart)
    row = figure.subplots(1, len(picture.chart), sharey=True)
    for axes, (label, counts) in zip(row, picture.chart, strict=True):
        axes.stairs(counts, np.arange(len(counts) + 1) + 0.5, fill=True, color=BLUE)
        winners = [number for number, count in enumerate(counts, 1) if count == best]
        axes.plot(winners, [best] * len(winners), "v", color=VERMILION, ms=6)
        axes.set(xlabel=label, xlim=(0.5, len(counts) + 0.5), ylim=(0, 1.15 * best))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"{picture.chart_title} (▼ marks the best)", fontsize=11)


def _legend_handle(label: str, mark: Mark, panels: Sequence[Panel]) -> Any:
    fill, ink, _ = PALETTE[mark.role]
    label = textwrap.fill(label, LEGEND_CHARACTERS)
    if any(pin.mark == mark for panel in panels for pin in panel.pins):
        return Line2D([], [], marker="o", ms=10, color=fill, ls="", label=f"{mark.glyph}: {label}")
    hatch = "//" if mark.role == "faint" else None
    return Patch(facecolor=fill, edgecolor=ink if hatch else "#BBBBBB", hatch=hatch, label=label)
