"""A run as text: plain tables, Markdown or CSV."""

import csv
import io
from collections.abc import Callable, Sequence

from fastaoc.bench.estimates import duration, rounded
from fastaoc.bench.record import GROWTH, OK, PROCESS, WARM, Row, Run, Table
from fastaoc.puzzles.catalogue import PUZZLES

KINDS = {WARM: "warm calls", GROWTH: "growth", PROCESS: "whole process"}
NOISY = "This race was noisy: some spreads are above 10%. Close other programs and retry."
METHOD = "Times are for one input. Spread: interquartile range. Brackets: 95% interval."
TEXT_COLUMNS = ("contender", "note")
CSV_COLUMNS = (
    *("kind", "puzzle", "size", "bytes", "contender", "threads", "status", "samples"),
    *("median_seconds", "spread", "speedup", "speedup_low", "speedup_high", "change", "noisy"),
    "note",
)

Cells = Sequence[Sequence[str]]  # the first row is the head


def title_of(table: Table) -> str:
    name = (
        f"{table.puzzle} {PUZZLES[table.puzzle].title}" if table.puzzle in PUZZLES else table.puzzle
    )
    size = f"size {table.size:,}" if table.size else f"{table.bytes:,} bytes"
    inputs = f"{table.inputs} {table.source} input{'s' * (table.inputs != 1)} of {size}"
    return f"{name}, {KINDS.get(table.kind, table.kind)}: {inputs}"


def setting_of(run: Run) -> str:
    machine = "{processor}, {cores} cores, {system}".format_map(run.machine)
    return f"{machine}; {', '.join(f'{name} {number}' for name, number in run.versions.items())}"


def cells_of(table: Table) -> Cells:
    """Columns that are empty throughout are left out."""
    head = ["contender", "threads", "median", "spread", f"speed-up over {table.baseline}"]
    rows = [[*head, "change", "note"], *map(_cells_of_row, table.rows)]
    kept = [index for index in range(len(rows[0])) if any(row[index] for row in rows[1:])]
    return [[row[index] for index in kept] for row in rows]


def _cells_of_row(row: Row) -> list[str]:
    return [
        row.name,
        str(row.threads or ""),
        duration(row.median) if row.status == OK and row.median else row.status,
        "" if row.spread is None else f"{row.spread:.1%}",
        with_interval(row.speedup, row.interval, rounded, "x"),
        with_interval(row.change, row.change_interval, lambda ratio: f"{ratio - 1:+.1%}", ""),
        row.note,
    ]


def with_interval(
    value: float | None, interval: list[float] | None, write: Callable[[float], str], unit: str
) -> str:
    if value is None:
        return ""
    return f"{write(value)}{unit}" + (
        " [{} to {}]".format(*map(write, interval)) if interval else ""
    )


def plain_table(cells: Cells) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    left = [name in TEXT_COLUMNS or name.startswith("speed-up") for name in cells[0]]
    return [
        "  ".join(
            cell.ljust(width) if flush_left else cell.rjust(width)
            for cell, width, flush_left in zip(row, widths, left, strict=True)
        ).rstrip()
        for row in cells
    ]


def markdown_table(cells: Cells) -> list[str]:
    rule = ["---" if n == 0 or name in TEXT_COLUMNS else "---:" for n, name in enumerate(cells[0])]
    escaped = [[cell.replace("|", "\\|") for cell in row] for row in cells]
    return [f"| {' | '.join(row)} |" for row in (escaped[0], rule, *escaped[1:])]


def as_lines(run: Run, *, markdown: bool) -> list[str]:
    lines = []
    for table in run.tables:
        if markdown:
            lines += [f"**{title_of(table)}**", "", *markdown_table(cells_of(table)), ""]
        else:
            lines += [title_of(table), *plain_table(cells_of(table)), ""]
        lines += [NOISY, ""] * table.noisy
    return [*lines, METHOD, setting_of(run)]


def as_csv(run: Run) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for table in run.tables:
        for row in table.rows:
            name = row.name if row.name[:1].isalnum() else f"'{row.name}"  # never a formula
            race = (table.kind, table.puzzle, table.size, table.bytes)
            figures = (
                row.median,
                row.spread,
                row.speedup,
                *(row.interval or (None, None)),
                row.change,
            )
            shown = ["" if figure is None else f"{figure:.5g}" for figure in figures]
            writer.writerow(
                [
                    *race,
                    name,
                    row.threads,
                    row.status,
                    len(row.samples),
                    *shown,
                    table.noisy,
                    row.note,
                ]
            )
    return text.getvalue()
