"""A run as a picture: points with intervals for each race, and lines for growth."""

from binascii import crc32
from typing import Any

from boltons.iterutils import bucketize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from fastaoc.bench.contenders import BATCHED
from fastaoc.bench.reports import title_of
from fastaoc.bench.results import GROWTH, Row, Run, Table
from fastaoc.drawing.canvas import own_settings, render
from fastaoc.drawing.palette import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION
from fastaoc.drawing.text import duration, rounded

# By name, and by whether it has several threads: its part in the story, and its colour.
STORY = {
    ("python", False): ("Pure Python", "#6E6E6E"),
    ("direct", False): ("The same algorithm, compiled by Numba", ORANGE),
    ("direct", True): ("... with prange on {} threads", VERMILION),
    ("tuned", False): ("The better algorithm", BLUE),
    ("tuned", True): ("The better algorithm, with prange on {} threads", "#003A5C"),
    (BATCHED, False): ("... many inputs in one call", SKY),
    (BATCHED, True): ("... many inputs on {} threads", "#2A93B8"),
}
RIVAL_COLOURS = (GREEN, PURPLE, "#7B3294", "#8C510A", "#A0A000", "#C51B7D", "#000000", "#4D9221")
LABEL = {"va": "center", "size": 9}
GROWTH_ROWS = 10  # a growth plot is as tall as this many rows


@own_settings()
def draw(run: Run, form: str) -> bytes:
    races = [table for table in run.tables if table.kind != GROWTH]
    growths = bucketize([table for table in run.tables if table.kind == GROWTH], "puzzle")
    heights = [len(table.rows) + 1 for table in races] + [GROWTH_ROWS] * len(growths) or [1]
    figure = Figure((10, 0.3 * sum(heights) + 0.55 * len(heights) + 0.7))
    title = "Time to solve one input" + ("" if growths else ": further left is faster")
    figure.suptitle(title, size=14, weight="bold")
    method = "Medians with 95% intervals, on a logarithmic axis"
    figure.supxlabel(f"{method}. {run.machine.get('processor')}", size=9, color="#555555")
    all_axes = iter(figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0])
    colours = _colours(run)
    for table in races:
        times = [r.median for t, r in run.rows() if r.median and t.kind == table.kind]
        _draw_race(next(all_axes), table, colours, times or [1.0])
    for tables in growths.values():
        _draw_growth(next(all_axes), tables, colours)
    return render(figure, form)


def _key(row: Row) -> tuple[str, bool]:
    return row.name, (row.threads or 1) > 1


def _colours(run: Run) -> dict[tuple[str, bool], str]:
    """A rival's colour follows from its name, so that it stays from one chart to the next."""
    colours = {key: colour for key, (_, colour) in STORY.items()}
    for key in sorted({_key(row) for _, row in run.rows()} - set(STORY)):
        first = crc32(key[0].encode(errors="replace")) % len(RIVAL_COLOURS)
        choices = RIVAL_COLOURS[first:] + RIVAL_COLOURS[:first]
        colours[key] = min(choices, key=list(colours.values()).count)
    return colours


def _label(row: Row) -> str:
    return STORY[_key(row)][0].format(row.threads) if _key(row) in STORY else row.name[:40]


def _in_story_order(rows: list[Row]) -> list[Row]:
    order = {key: index for index, key in enumerate(STORY)}
    return sorted(rows, key=lambda row: (order.get(_key(row), len(order)), -(row.median or 0)))


def _in_time_units(axis: Any) -> None:
    axis.set_major_locator(LogLocator(numticks=12))
    axis.set_major_formatter(FuncFormatter(lambda s, _: duration(s, lambda n: f"{n:g}")))
    axis.set_minor_formatter(NullFormatter())


def _draw_race(axes: Any, table: Table, colours: dict[Any, str], times: list[float]) -> None:
    low, rows = min(times) / 3, _in_story_order(table.rows)
    axes.set(xscale="log", xlim=(low, max(max(times) * (max(times) / low) ** 0.3, 100 * low)))
    for place, row in enumerate(rows):
        left, right = row.median_interval or (row.median or low,) * 2
        words = row.verdict or row.status
        if row.median:
            axes.plot([left, right], [place] * 2, "|-", color=colours[_key(row)], lw=2, ms=10)
            axes.plot(row.median, place, "o", color=colours[_key(row)], ms=7, mec="white", mew=0.6)
            words = duration(row.median) + _ratio(row)
        axes.annotate(words, (right, place), (8, 0), textcoords="offset points", **LABEL)
    axes.set_yticks(range(len(rows)), map(_label, rows), size=10)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_title(title_of(table), loc="left", size=10, weight="bold")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(left=False)
    axes.grid(axis="x", color="#E8E8E8")
    _in_time_units(axes.xaxis)


def _ratio(row: Row) -> str:
    if not row.speedup:
        return ""
    if row.speedup == 1:
        return ", the baseline"
    ratio, word = (row.speedup, "faster") if row.speedup > 1 else (1 / row.speedup, "slower")
    return f", {rounded(ratio)}x {word}"


def _draw_growth(axes: Any, tables: list[Table], colours: dict[Any, str]) -> None:
    timed = [(table.size, row) for table in tables for row in table.rows if row.median]
    lines = bucketize(timed, lambda point: _key(point[1]))
    for first in _in_story_order([points[0][1] for points in lines.values()]):
        sizes, rows = zip(*lines[_key(first)], strict=True)
        colour, medians = colours[_key(first)], [row.median for row in rows]
        axes.loglog(sizes, medians, "o-", label=_label(first), color=colour, ms=4)
        ends = zip(*(row.median_interval or (row.median,) * 2 for row in rows), strict=True)
        axes.vlines(sizes, *ends, color=colour)
    axes.set_xticks([t.size for t in tables], [f"{table.size:,}" for table in tables])
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("size (a grid's side, or the number of passes)")
    axes.set_title(title_of(tables[0]).partition(":")[0], loc="left", size=10, weight="bold")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
    axes.grid(color="#E8E8E8")
    _in_time_units(axes.yaxis)
