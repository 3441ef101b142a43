"""A run as text: plain tables, Markdown or CSV."""

import csv
import io
from collections.abc import Callable, Sequence

from fastaoc.bench.estimates import duration, in_ranking, rounded
from fastaoc.bench.record import KINDS, WRONG, Row, Run, Table
from fastaoc.puzzles.catalogue import PUZZLES

NOISY = "This run was noisy: some times vary by over 10%. Close other programs and retry."
METHOD = "Times are for one input, with a 95% interval. Ranks marked = are tied."
TEXT_COLUMNS = ("rank", "contender", "note")
CSV_COLUMNS = (
    *("kind", "puzzle", "size", "bytes", "contender", "threads", "status", "samples"),
    *("median_seconds", "spread", "speedup", "speedup_low", "speedup_high", "change", "noisy"),
    *("note", "rank", "timed", "verdict", "file"),
)

Cells = Sequence[Sequence[str]]  # the first row is the head


def title_of(table: Table) -> str:
    name = " ".join([table.puzzle, *(p.title for p in PUZZLES.values() if p.name == table.puzzle)])
    size = f"size {table.size:,}" if table.size else f"{table.bytes:,} bytes"
    inputs = f"{table.inputs} {table.source} input{'s' * (table.inputs != 1)} of {size}"
    return f"{name}, {KINDS.get(table.kind, table.kind)}: {inputs}"


def setting_of(run: Run) -> str:
    machine = "{processor}, {cores} cores, {system}".format_map(run.machine)
    return f"{machine}; {', '.join(f'{name} {number}' for name, number in run.versions.items())}"


def cells_of(table: Table) -> Cells:
    """Columns that are empty throughout are left out."""
    head = ["rank", "contender", "threads", "median", "interval", f"speed-up over {table.baseline}"]
    rows = [[*head, "timed", "change", "note"]]
    rows += [_cells_of_row(row, table) for row in sorted(table.rows, key=in_ranking)]
    kept = [index for index in range(len(rows[0])) if any(row[index] for row in rows[1:])]
    return [[row[index] for index in kept] for row in rows]


def _cells_of_row(row: Row, table: Table) -> list[str]:
    tied = sum(other.rank == row.rank for other in table.rows) > 1
    return [
        f"{row.rank}{'=' * tied}" if row.rank else "",
        row.name,
        str(row.threads or ""),
        duration(row.median) if row.median else row.verdict or row.status,
        " to ".join(map(duration, row.median_interval or ())),
        f"{rounded(row.speedup)}x" if row.speedup else "",
        f"{row.timed} of {table.inputs}" if row.timed else "",
        with_interval(row.change, row.change_interval, lambda ratio: f"{ratio - 1:+.1%}", ""),
        "" if row.status == WRONG else row.note,
    ]


def failures_of(table: Table) -> list[str]:
    failed = (row for row in table.rows if row.status == WRONG)
    return [line for row in failed for line in f"{row.name}: {row.note}".splitlines()]


def footnotes(run: Run) -> list[str]:
    return [NOISY] * any(table.noisy for table in run.tables) + [METHOD, setting_of(run)]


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
    left = [name in TEXT_COLUMNS for name in cells[0]]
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
        if failures := failures_of(table):
            lines += [*("    " * markdown + failure for failure in failures), ""]
    return lines + footnotes(run)


def as_csv(run: Run) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(CSV_COLUMNS)
    for table in run.tables:
        race = (table.kind, table.puzzle, table.size, table.bytes)
        for row in table.rows:
            low, high = row.interval or (None, None)
            figures = (row.median, row.spread, row.speedup, low, high, row.change)
            shown = ["" if figure is None else f"{figure:.5g}" for figure in figures]
            who = (_as_text(row.name), row.threads, row.status, len(row.samples))
            rest = (table.noisy, row.note, row.rank, row.timed, row.verdict, _as_text(row.file))
            writer.writerow([*race, *who, *shown, *rest])
    return text.getvalue()


def _as_text(cell: str | None) -> str | None:
    """Never a formula."""
    return f"'{cell}" if cell and not cell[0].isalnum() else cell
