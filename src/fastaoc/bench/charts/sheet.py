"""The whole figure: a panel for each race, and the curves that the run has figures for."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from fastaoc.bench.charts.curves import draw_growth, draw_scaling, draw_total_time
from fastaoc.bench.charts.looks import Colours
from fastaoc.bench.charts.ranking import draw_race
from fastaoc.bench.reports import machine_of, noise_warnings, process_notes
from fastaoc.bench.results import GROWTH, Run
from fastaoc.bench.series import grouped, over_threads
from fastaoc.model import printable
from fastaoc.render.canvas import own_settings, render

TEXT_AS_TEXT = {"svg.fonttype": "none", "pdf.fonttype": 42}
WIDTH, ROW, CURVES, MARGINS = 11, 0.3, 3.6, 0.9  # in inches
METHOD = "Medians with 95% intervals. Times are on logarithmic axes."


class Panel(NamedTuple):
    height: float
    draw: Callable[[Any], None]


@own_settings(TEXT_AS_TEXT)
def draw(run: Run, form: str) -> bytes:
    return render(figure_of(run), form)


def figure_of(run: Run) -> Figure:
    colours = Colours(run)
    races, curves = list(_races(run, colours)), list(_curves(run, colours))
    notes = [f"{METHOD} {printable(machine_of(run))}.", *noise_warnings(run)]
    notes += process_notes(run)
    blocks = [panels for panels in (races, *([panel] for panel in curves)) if panels]
    heights = [sum(panel.height for panel in panels) for panels in blocks]
    figure = Figure((WIDTH, sum(heights) + MARGINS + 0.2 * len(notes)))
    title = "Time to solve" + ("" if curves else " one input: further left is faster")
    figure.suptitle(title, size=14, weight="bold")
    figure.supxlabel("\n".join(notes), size=9, color="#555555")
    # Races have their labels on the left and curves on the right, so they share no margins.
    grid = figure.add_gridspec(len(blocks) or 1, height_ratios=heights or None)
    for index, panels in enumerate(blocks):
        _draw_panels(figure.add_subfigure(grid[index]), panels)
    return figure


def _draw_panels(block: Any, panels: list[Panel]) -> None:
    heights = [panel.height - 2 * ROW for panel in panels]  # less its title and its axis
    every = block.subplots(len(panels), height_ratios=heights, squeeze=False)[:, 0]
    for panel, axes in zip(panels, every, strict=True):
        panel.draw(axes)


def _races(run: Run, colours: Colours) -> Iterator[Panel]:
    for table in (table for table in run.tables if table.kind != GROWTH):
        times = [row.median for each, row in run.rows() if row.median and each.kind == table.kind]
        height = ROW * (len(table.rows) + 3)
        yield Panel(height, partial(draw_race, table, times or [1.0], colours))


def _curves(run: Run, colours: Colours) -> Iterator[Panel]:
    for tables in grouped(run):
        if tables[0].kind == GROWTH and any(row.median for t in tables for row in t.rows):
            yield Panel(CURVES, partial(draw_growth, tables, colours))
        fullest = max(reversed(tables), key=lambda table: len(over_threads(table)))
        if run.thread_counts and over_threads(fullest):
            yield Panel(CURVES, partial(draw_scaling, fullest, colours))
        if any(row.rated and row.setup_seconds for row in tables[0].rows):
            yield Panel(CURVES, partial(draw_total_time, tables[0], colours))
