"""A run as a plot: bars for each comparison, and lines on log-log axes for growth."""

from collections import defaultdict
from itertools import cycle
from typing import Any

from matplotlib.ticker import FuncFormatter, NullFormatter

from fastaoc.bench.estimates import duration, rounded
from fastaoc.bench.record import GROWTH, Row, Run, Table
from fastaoc.bench.reports import title_of
from fastaoc.drawing.canvas import new_figure, render
from fastaoc.drawing.palette import BLUE, GREEN, ORANGE, SERIES

ENGINE_COLOURS = {"python": "#8A8A8A", "direct": ORANGE, "tuned": BLUE}
GROWTH_ROWS = 9  # a growth plot is as tall as this many bars


def draw(run: Run, form: str) -> bytes:
    comparisons = [table for table in run.tables if table.kind != GROWTH]
    growths = defaultdict(list)
    for table in run.tables:
        if table.kind == GROWTH:
            growths[table.puzzle].append(table)
    heights = [len(table.rows) + 2 for table in comparisons] + [GROWTH_ROWS + 2] * len(growths)
    figure = new_figure(9, 0.3 * sum(heights) + 0.8)
    figure.suptitle(f"Time for one input on {run.machine['processor']}", parse_math=False)
    all_axes = iter(figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0])
    for table in comparisons:
        _draw_bars(next(all_axes), table)
    for tables in growths.values():
        _draw_growth(next(all_axes), tables)
    return render(figure, form)


def _label(row: Row) -> str:
    name = row.name[:40].replace("$", r"\$")
    return f"{name}, {row.threads} thread{'s' * (row.threads > 1)}" if row.threads else name


def _in_time_units(axis: Any) -> None:
    axis.set_major_formatter(
        FuncFormatter(lambda s, _: duration(s).replace(".00", "").replace(".0", ""))
    )
    axis.set_minor_formatter(NullFormatter())


def _draw_bars(axes: Any, table: Table) -> None:
    times = [row.median for row in table.rows if row.median] or [1.0]
    shortest = min(times) / 3
    axes.set(xscale="log", xlim=(shortest, max(times) * (max(times) / shortest) ** 0.25))
    for index, row in enumerate(table.rows):
        words = row.status
        if row.median:
            colour = ENGINE_COLOURS.get(row.name.partition(",")[0], GREEN)
            axes.barh(index, row.median - shortest, left=shortest, color=colour, height=0.7)
            words = duration(row.median) + (f", {rounded(row.speedup)}x" if row.speedup else "")
        axes.annotate(
            words,
            (row.median or shortest, index),
            (4, 0),
            textcoords="offset points",
            va="center",
            size=9,
        )
    axes.set_yticks(range(len(table.rows)), map(_label, table.rows), size=9)
    axes.set_ylim(len(table.rows) - 0.5, -0.5)
    axes.set_title(title_of(table), loc="left", size=10)
    axes.spines[["top", "right"]].set_visible(False)
    _in_time_units(axes.xaxis)


def _draw_growth(axes: Any, tables: list[Table]) -> None:
    lines = defaultdict(list)
    for table in tables:
        for row in table.rows:
            if row.median:
                lines[_label(row)].append((table.size, row.median))
    for (label, points), colour, marker in zip(lines.items(), cycle(SERIES), cycle("os^vDP")):
        axes.loglog(*zip(*points, strict=True), label=label, color=colour, marker=marker, ms=4)
    sizes = [table.size for table in tables]
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("size (a grid's side, or the number of passes)")
    axes.set_title(title_of(tables[0]).partition(":")[0], loc="left", size=10)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    axes.grid(alpha=0.3)
    _in_time_units(axes.yaxis)
