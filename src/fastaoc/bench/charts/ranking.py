"""One race as a panel: a point with its interval for each row."""

from typing import Any

from fastaoc.bench.charts import looks
from fastaoc.bench.layout import title_of
from fastaoc.bench.results import Row, Table
from fastaoc.model import printable
from fastaoc.render.text import duration, rounded


def draw_race(table: Table, times: list[float], colours: looks.Colours, axes: Any) -> None:
    """`times` are those of all the panels that share the scale."""
    low, rows = min(times) / 3, sorted(table.rows, key=looks.in_story_order)
    axes.set(xscale="log", xlim=(low, max(max(times) * (max(times) / low) ** 0.3, 100 * low)))
    for place, row in enumerate(rows):
        left, right = row.median_interval or (row.median or low,) * 2
        if row.median:
            axes.plot([left, right], [place] * 2, "|-", color=colours.of(row), lw=2, ms=10)
            axes.plot(row.median, place, "o", color=colours.of(row), ms=7, mec="white", mew=0.6)
        words = _words(row, table)
        axes.annotate(
            words, (right, place), (8, 0), textcoords="offset points", va="center", size=9
        )
    axes.set_yticks(range(len(rows)), map(looks.label_of, rows), size=10)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    looks.set_title(axes, title_of([table]))
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    axes.grid(axis="x", color=looks.GRID)
    looks.in_time_units(axes.xaxis)


def _words(row: Row, table: Table) -> str:
    if not row.median:
        return printable(row.verdict or row.status)
    time = duration(row.median)
    if table.parts and len(row.parts or ()) > len(table.parts):
        return f"{time}, for both parts"
    if not row.speedup:
        return f"{time}, not ranked" if row.rival and not row.rated else time
    if row.speedup == 1:
        return f"{time}, the baseline"
    ratio, word = (row.speedup, "faster") if row.speedup > 1 else (1 / row.speedup, "slower")
    return f"{time}, {rounded(ratio)}x {word}"
