"""The panels that have a line for each contender."""

import math
from typing import Any

import numpy as np
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from fastaoc.bench.charts import looks
from fastaoc.bench.compiling import pure_python_in
from fastaoc.bench.contenders import BASELINE
from fastaoc.bench.layout import work_of
from fastaoc.bench.results import GROWTH, KINDS, Row, Table
from fastaoc.bench.series import over_sizes, over_threads
from fastaoc.render.text import rounded

CHARACTERS_ACROSS = 45  # that fit side by side under a panel, with room to spare
LEAST_INPUTS_SHOWN = 1000


def draw_growth(tables: list[Table], colours: looks.Colours, axes: Any) -> None:
    every = ([(t.size or t.bytes, r) for t, r in each if r.median] for each in over_sizes(tables))
    for points in sorted(filter(None, every), key=lambda each: looks.in_story_order(each[0][1])):
        sizes, rows = zip(*points, strict=True)
        last, medians = rows[-1], [row.median for row in rows]
        label = looks.label_of(last) + (" (whole process)" if last.rival and not last.rated else "")
        label += "" if last.exponent is None else f": {last.exponent:.2f}"
        axes.loglog(sizes, medians, "o-", label=label, color=colours.of(last), ms=4)
        ends = zip(*(row.median_interval or (row.median,) * 2 for row in rows), strict=True)
        axes.vlines(sizes, *ends, color=colours.of(last))
    _mark(axes, [table.size or table.bytes for table in tables])
    axes.set(xlabel="size (a grid's side, or the number of passes)", ylabel="time for one input")
    looks.in_time_units(axes.yaxis)
    _finish(axes, f"{work_of(tables[0])}: growth", "with the exponent over the input's bytes")


def draw_scaling(table: Table, colours: looks.Colours, axes: Any) -> None:
    every = sorted(over_threads(table), key=lambda rows: looks.in_story_order(rows[0]))
    counts = sorted({row.thread_limit or 1 for rows in every for row in rows})
    axes.plot(counts, np.divide(counts, counts[0]), "--", color="#999999", label="ideal")
    for rows in every:
        limits, medians = [row.thread_limit for row in rows], [row.median or 0 for row in rows]
        # A line that starts at a higher count starts on the ideal line.
        start, colour = medians[0] * (rows[0].thread_limit or 1) / counts[0], colours.of(rows[0])
        label = f"{looks.name_of(rows[0])}: {_gain_in_words(rows[0], rows[-1])}"
        axes.plot(limits, np.divide(start, medians), "o-", label=label, color=colour, ms=4)
        ends = np.transpose([row.median_interval or (row.median,) * 2 for row in rows])
        axes.vlines(limits, *(start / ends), color=colour)
    _mark(axes, counts, logarithmic=False)
    axes.set(xlabel="threads allowed", ylabel="speed-up", ylim=(0, None))
    kind = f"size {table.size:,}" if table.kind == GROWTH else KINDS[table.kind]
    _finish(axes, f"{work_of(table)}, {kind}: threads")


def _gain_in_words(first: Row, last: Row) -> str:
    """Without further threads, any difference is noise."""
    if last.threads and last.threads == first.threads:
        return "used no further thread"
    return f"{rounded((first.median or 0) / (last.median or 1))}x"


def draw_total_time(table: Table, colours: looks.Colours, axes: Any) -> None:
    shown = (row for row in table.rows if row.rated and not _repeats_another(row, table))
    rows = sorted(shown, key=looks.in_story_order)
    most = max(LEAST_INPUTS_SHOWN, 10 * max(row.overtakes_after or 0 for row in rows))
    inputs = np.geomspace(1, most, 200)
    for row in rows:
        after = row.overtakes_after or 0
        label = looks.label_of(row) + (f": ahead after {after:,}" if after > 1 else "")
        line = {
            "lw": 3 if row.name == BASELINE else 1.5,
            "ls": "--" if (row.threads or 1) > 1 else "-",
        }
        axes.loglog(inputs, _total(row, inputs), label=label, color=colours.of(row), **line)
        if after > 1 and (python := pure_python_in(table)):
            crossing = (row.setup_seconds or 0) / ((python.median or 0) - (row.median or 0))
            axes.plot([crossing], [_total(row, crossing)], "o", color=colours.of(row), mec="white")
    axes.set(xlabel="inputs solved", ylabel="total time", xlim=(1, most))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    looks.in_time_units(axes.yaxis)
    _finish(axes, f"{work_of(table)}, {KINDS[table.kind]}: with compiling")


def _repeats_another(row: Row, table: Table) -> bool:
    """It used no more threads than it did under a lower limit."""
    same = (each for each in table.rows if (each.name, each.threads) == (row.name, row.threads))
    return any((each.thread_limit or 0) < (row.thread_limit or 0) for each in same)


def _total(row: Row, inputs: Any) -> Any:
    return (row.setup_seconds or 0) + inputs * row.median


def _mark(axes: Any, values: list[int], logarithmic: bool = True) -> None:
    """Each value gets a tick, and a label if that has room."""
    places = [math.log(value) if logarithmic else value for value in values]
    character = (max(places) - min(places)) / CHARACTERS_ACROSS
    labels, free_from = [], -math.inf
    for value, place in zip(values, places, strict=True):
        half = (len(f"{value:,}") + 1) * character / 2
        has_room = place - half >= free_from
        labels.append(f"{value:,}" if has_room else "")
        free_from = place + half if has_room else free_from
    axes.set_xticks(values, labels)
    axes.set_xticks([], minor=True)
    axes.xaxis.set_minor_formatter(NullFormatter())


def _finish(axes: Any, title: str, legend_title: str | None = None) -> None:
    """The labels are set afterwards, as matplotlib would drop one that begins with _."""
    looks.set_title(axes, title)
    axes.grid(color=looks.GRID)
    lines = [line for line in axes.lines if not line.get_label().startswith("_child")]
    place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "alignment": "left"}
    style = {"frameon": False, "fontsize": 9, "title": legend_title, "title_fontsize": 9}
    legend = axes.legend(lines, ["line"] * len(lines), **place, **style)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        text.set_text(line.get_label())
