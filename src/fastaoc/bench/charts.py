"""Draw a run: each race, and its curves of growth, of threads and of total time.

Every size is relative to the font's, so that one function draws a panel of the sheet and a slide.
"""

import math
from binascii import crc32
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from boltons.iterutils import bucketize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, StrMethodFormatter

from fastaoc.bench import report
from fastaoc.bench.results import GROWTH, KINDS, Role, Row, Run, Table, over_sizes
from fastaoc.model import printable
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.render.canvas import own_settings, render
from fastaoc.render.palette import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION
from fastaoc.render.text import duration, rounded

SETTINGS = {
    "svg.fonttype": "none",  # text stays text
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
}
SLIDE, SLIDE_FONT = (16, 9), 22  # inches, and points
WIDTH, ROW, ROW_FONT, CURVES = 11, 0.44, 10, 3.6  # of the sheet
# By role: the colour on one thread, and on several.
COLOURS: dict[str, tuple[str, str]] = {
    Role.PYTHON: ("#6E6E6E", "#6E6E6E"),
    Role.DIRECT: (ORANGE, VERMILION),
    Role.TUNED: (BLUE, "#003A5C"),
    Role.MANY: (SKY, "#2A93B8"),
    Role.TABLE: ("#7FCDBB", "#1D7F73"),
}
RIVAL_COLOURS = (GREEN, PURPLE, "#7B3294", "#8C510A", "#A0A000", "#C51B7D", "#000000", "#4D9221")
GREY, PALE = "#555555", "#BBBBBB"
LONGEST_NAME, LONGEST_NOTE = 40, 140
CHARACTERS_ACROSS = 45  # that fit side by side under a chart, with room to spare
LEAST_INPUTS_SHOWN = 1000
ROWS_ON_A_SLIDE = 7  # at the full size of the font
METHOD = "Medians with 95% intervals."


class Colours:
    """The colour of each row. A rival's follows from its name, so it stays from run to run."""

    def __init__(self, run: Run) -> None:
        self._by_name: dict[str, str] = {}
        for name in sorted({row.name for _, row in run.rows() if row.role == Role.RIVAL}):
            first = crc32(name.encode(errors="replace")) % len(RIVAL_COLOURS)
            choices = RIVAL_COLOURS[first:] + RIVAL_COLOURS[:first]
            self._by_name[name] = min(choices, key=list(self._by_name.values()).count)

    def of(self, row: Row) -> str:
        ours = COLOURS.get(row.role, (PALE, PALE))[(row.thread_limit or 1) > 1]
        return self._by_name[row.name] if row.role == Role.RIVAL else ours


class Chart(NamedTuple):
    name: str  # of its file
    title: str
    tables: list[Table]
    draw: Callable[[Any], None]  # on the axes
    rows: int = 0  # if it is a race


@own_settings({**SETTINGS, "font.size": ROW_FONT})
def draw_sheet(run: Run, form: str) -> bytes:
    """Draw all the charts, one below the other."""
    charts = list(charts_of(run))
    heights = [ROW * (chart.rows + 2) if chart.rows else CURVES for chart in charts]
    notes = _notes(run, run.tables)
    figure = Figure((WIDTH, sum(heights) + 0.2 * (notes.count("\n") + 2)))
    figure.supxlabel(notes, size="small", color=GREY)
    grid = figure.add_gridspec(len(charts) or 1, height_ratios=heights or None)
    for index, chart in enumerate(charts):
        _draw(chart, figure.add_subfigure(grid[index]))
    return render(figure, form)


def draw_slides(run: Run) -> Iterator[tuple[str, bytes]]:
    """Yield each chart as a PNG in 16:9, with a name of its own."""
    counts = Counter[str]()
    for chart in charts_of(run):
        font = SLIDE_FONT * min(1, (ROWS_ON_A_SLIDE + 2) / (chart.rows + 2))
        with own_settings({**SETTINGS, "font.size": font, "lines.linewidth": font / 7}):
            figure = Figure(SLIDE)
            figure.supxlabel(_notes(run, chart.tables), size=SLIDE_FONT * 0.6, color=GREY)
            _draw(chart, figure)
            image = render(figure, "png")
        counts[chart.name] += 1
        yield chart.name if counts[chart.name] == 1 else f"{chart.name}-{counts[chart.name]}", image


def _draw(chart: Chart, figure: Any) -> None:
    figure.suptitle(printable(chart.title), weight="bold", size="medium")
    chart.draw(figure.subplots())


def _notes(run: Run, tables: list[Table]) -> str:
    notes = [f"{METHOD} {printable(report.machine_of(run))}.", *report.warnings_of(tables)]
    if any(row.whole_process for table in tables for row in table.rows):
        notes += report.process_notes(run)
    return "\n".join(fill(note, LONGEST_NOTE) for note in notes)


def charts_of(run: Run) -> Iterator[Chart]:
    colours = Colours(run)
    for tables in run.grouped():
        table, name = tables[0], _file_name(tables[0])
        work = f"{report.work_of(table)}, {KINDS.get(table.kind, table.kind)}"
        if table.kind != GROWTH:
            draw = partial(_draw_race, table, colours)
            yield Chart(name, report.title_of(table), tables, draw, max(len(table.rows), 1))
        elif any(row.median for each in tables for row in each.rows):
            yield Chart(name, work, tables, partial(_draw_growth, tables, colours))
        fullest = max(reversed(tables), key=lambda each: len(_over_threads(each)))
        if run.thread_counts and _over_threads(fullest):
            at = f" at size {fullest.size or fullest.bytes:,}" if table.kind == GROWTH else ""
            draw = partial(_draw_scaling, fullest, colours)
            yield Chart(f"{name}-threads", f"{work}: threads{at}", [fullest], draw)
        if any(row.rank and row.setup_seconds for row in table.rows):
            draw = partial(_draw_total_time, table, colours)
            yield Chart(f"{name}-compiling", f"{work}: total time with compiling", tables, draw)


def _file_name(table: Table) -> str:
    """Name a table's chart. Only known words are used, since a saved run may hold any text."""
    words = [f"{p.year}-{p.day:02}" for p in PUZZLES.values() if p.name == table.puzzle]
    if table.parts in ([1], [2]):
        words.append(f"part{table.parts[0]}")
    return "-".join([*words, table.kind if table.kind in KINDS else "race"])


def _in_story_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row.place_in_story)


def _name(row: Row) -> str:
    name = printable(row.name)
    return name if len(name) <= LONGEST_NAME else f"{name[:20]}...{name[23 - LONGEST_NAME :]}"


def _label(row: Row) -> str:
    """Name a row, with the threads that it really used."""
    if (row.threads or 1) > 1:
        return f"{_name(row)}, {row.threads} threads"
    return f"{_name(row)}, limit {row.thread_limit}" if (row.thread_limit or 1) > 1 else _name(row)


def _draw_race(table: Table, colours: Colours, axes: Any) -> None:
    """Draw a bar for each row, with its interval, and a ring at its time in a saved run."""
    times = [x for row in table.rows for x in (row.median, row.previous) if x] or [1.0]
    low, rows = min(times) / 3, _in_story_order(table.rows)
    axes.set(xscale="log", xlim=(low, max(max(times) * 1.5, 20 * low)))
    for place, row in enumerate(rows):
        if row.median:
            axes.barh(place, row.median - low, 0.6, low, color=colours.of(row))
            axes.plot(
                row.median_interval or (), [place] * len(row.median_interval or ()), "k|-", lw=1
            )
        if row.previous:
            axes.plot(row.previous, place, "o", color="black", mfc="white", ms=_em(axes) * 0.8)
        beside = {"xycoords": ("axes fraction", "data"), "textcoords": "offset fontsize"}
        first, second = _words(row, table)
        axes.annotate(first, (1, place), (0.5, 0 if second else -0.35), weight="bold", **beside)
        axes.annotate(second, (1, place), (0.5, -1.3), size="small", color=GREY, **beside)
    axes.set_yticks(range(len(rows)), map(_label, rows))
    axes.set_ylim(len(rows) - 0.4, -0.6)
    rings = "; a ring marks the saved run" if any(row.previous for row in rows) else ""
    axes.set_xlabel(f"time for one input (logarithmic){rings}")
    axes.tick_params(left=False)
    axes.tick_params("x", labelsize="small")
    axes.grid(axis="x")
    _in_time_units(axes.xaxis, ticks=5)


def _em(axes: Any) -> float:
    return float(axes.xaxis.label.get_size())


def _words(row: Row, table: Table) -> tuple[str, str]:
    """Return the two lines beside a bar: the time and the speed-up, and what it gains."""
    change = f"was {duration(row.previous)}" if row.previous else ""
    if not row.median:
        return printable(row.verdict or row.status), change
    time, gain = duration(row.median), printable(report.gain_of(row, table))
    if row.interval and not row.rival and any(r.rival for r in table.rows if r.speedup == 1):
        gain = "95% interval: {}x to {}x".format(*map(rounded, row.interval))  # of our lead
    second = f"{change}: {report.change_of(row)}" if change else gain
    if table.parts and len(row.parts or ()) > len(table.parts):
        return f"{time}, for both parts", second
    if not row.speedup:
        return f"{time}, not ranked" if row.rival and not row.rated else time, second
    if row.speedup == 1:
        return f"{time}, the baseline", second
    return f"{time}, {report.in_words(row.speedup, row.interval)}", second


def _draw_growth(tables: list[Table], colours: Colours, axes: Any) -> None:
    every = ([(t.size or t.bytes, r) for t, r in each if r.median] for each in over_sizes(tables))
    for points in sorted(filter(None, every), key=lambda each: each[0][1].place_in_story):
        sizes, rows = zip(*points, strict=True)
        last, colour = rows[-1], colours.of(rows[-1])
        label = _label(last) + (" (whole process)" if last.whole_process else "")
        label += "" if last.exponent is None else f": {last.exponent:.2f}"
        axes.loglog(sizes, [row.median for row in rows], "o-", label=label, color=colour)
        ends = zip(*(row.median_interval or (row.median,) * 2 for row in rows), strict=True)
        axes.vlines(sizes, *ends, color=colour)
        if any(row.previous for row in rows):
            before = [row.previous or math.nan for row in rows]
            axes.loglog(sizes, before, "o:", label="the saved run", color=colour, mfc="white")
    _mark(axes, [table.size or table.bytes for table in tables])
    axes.set(xlabel="size (a grid's side, or the number of passes)", ylabel="time for one input")
    _in_time_units(axes.yaxis)
    _add_legend(axes, "with the exponent over the bytes")


def _over_threads(table: Table) -> list[list[Row]]:
    """Return the rows of each contender that was timed under several limits, the lowest first."""
    timed = _in_story_order([row for row in table.rows if row.median and row.thread_limit])
    return [rows for rows in bucketize(timed, "name").values() if len(rows) > 1]


def _draw_scaling(table: Table, colours: Colours, axes: Any) -> None:
    every = _over_threads(table)
    counts = sorted({row.thread_limit or 1 for rows in every for row in rows})
    axes.plot(counts, np.divide(counts, counts[0]), "--", color=PALE, label="ideal")
    for first, *rest in every:
        gains = [1.0, *(row.gain or (first.median or 0) / (row.median or 1) for row in rest)]
        is_idle = first.threads and rest[-1].threads == first.threads  # any gain is then noise
        label = f"{_name(first)}: " + ("no further thread" if is_idle else f"{rounded(gains[-1])}x")
        # A line that starts at a higher count starts on the ideal line.
        start, colour = (first.thread_limit or 1) / counts[0], colours.of(first)
        limits = [row.thread_limit for row in (first, *rest)]
        axes.plot(limits, np.multiply(start, gains), "o-", label=label, color=colour)
        for row in (row for row in rest if row.gain_interval):
            axes.vlines(
                row.thread_limit, *np.multiply(start, row.gain_interval or ()), color=colour
            )
    _mark(axes, counts, logarithmic=False)
    axes.set(xlabel="threads allowed", ylabel="speed-up", ylim=(0, None))
    _add_legend(axes)


def _draw_total_time(table: Table, colours: Colours, axes: Any) -> None:
    by_use = bucketize(_in_story_order(table.rows), lambda row: (row.name, row.threads))
    rows = [first for first, *_ in by_use.values() if first.rank and first.median]
    most = max(LEAST_INPUTS_SHOWN, 10 * max((row.overtakes_after or 0 for row in rows), default=0))
    inputs = np.geomspace(1, most, 200)
    for row in rows:
        after, setup, colour = row.overtakes_after or 0, row.setup_seconds or 0, colours.of(row)
        label = _label(row) + (f": ahead after {after:,}" if after > 1 else "")
        style = "--" if (row.threads or 1) > 1 else "-"
        axes.loglog(inputs, setup + inputs * row.median, style, label=label, color=colour)
        if after > 1 and (python := table.pure_python):
            crossing = setup / ((python.median or 0) - (row.median or 0) or math.inf)
            axes.plot(crossing, setup + crossing * row.median, "o", color=colour, ms=_em(axes) / 2)
    axes.set(xlabel="inputs solved", ylabel="total time", xlim=(1, most))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    _in_time_units(axes.yaxis)
    _add_legend(axes)


def _in_time_units(axis: Any, ticks: int = 10) -> None:
    axis.set_major_locator(LogLocator(numticks=ticks))
    axis.set_major_formatter(FuncFormatter(lambda s, _: duration(s, lambda n: f"{n:g}")))
    axis.set_minor_formatter(NullFormatter())


def _mark(axes: Any, values: list[int], logarithmic: bool = True) -> None:
    """Give each value a tick, and a label if that has room."""
    places = [math.log(max(value, 1)) if logarithmic else value for value in values]
    character = (max(places) - min(places)) / CHARACTERS_ACROSS
    labels, free_from = [], -math.inf
    for value, place in zip(values, places, strict=True):
        half = (len(f"{value:,}") + 1) * character / 2
        has_room = place - half >= free_from
        labels.append(f"{value:,}" if has_room else "")
        free_from = place + half if has_room else free_from
    axes.set_xticks(values, labels)
    axes.set_xticks([], minor=True)


def _add_legend(axes: Any, title: str | None = None) -> None:
    """Add a grid and a legend. Labels are set last, as matplotlib drops one that begins with _."""
    axes.grid()
    lines = [line for line in axes.lines if not line.get_label().startswith("_child")]
    place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "alignment": "left"}
    style = {"frameon": False, "fontsize": "small", "title": title, "title_fontsize": "small"}
    legend = axes.legend(lines, ["line"] * len(lines), **place, **style)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set_text(line.get_label())
