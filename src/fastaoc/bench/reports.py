"""A run as tables: plain, in Markdown, as CSV, or as HTML for a notebook."""

import csv
import io
from html import escape

from tabulate import tabulate

from fastaoc.bench import record
from fastaoc.bench.layout import TEXT_COLUMNS, cells_of, title_of
from fastaoc.bench.results import GROWTH, PROCESS, WARM, WRONG, Row, Run, Table
from fastaoc.bench.series import grouped
from fastaoc.model import printable
from fastaoc.render.text import as_markdown_text
from fastaoc.text.csv_text import as_csv_text

FORMATS = ("table", "json", "csv", "markdown")
NOISY = "This run was noisy: some times vary by over 10%. Close other programs and retry."
BUSY, BUSY_CORES = (
    "Other programs kept up to {:.1f} of the cores busy, which may slow any row.",
    0.5,
)
METHOD = "Times are for one input, with a 95% interval. Ranks marked = are tied."
PROCESSES = (
    "As a whole process, an engine is `fastaoc solve FILE`, with its options and checks. "
    "A function or a library gets a bare Python that makes one call."
)
EXPONENT = "Time grows as the input's bytes to the exponent. For a grid's side, double it."
CSV_COLUMNS = (
    *("kind", "puzzle", "size", "bytes", "contender", "threads", "status", "samples"),
    *("median_seconds", "spread", "speedup", "speedup_low", "speedup_high", "change", "noisy"),
    *("note", "rank", "timed", "verdict", "file", "parts", "thread_limit", "peak_bytes"),
    *("compile_seconds", "overtakes_after", "exponent", "controlled_change", "gate", "how"),
    *("source_digest", "commit"),
)


def machine_of(run: Run) -> str:
    return "{}, {} cores, {}".format(*map(run.machine.get, ("processor", "cores", "system")))


def setting_of(run: Run) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in run.versions.items())
    return f"{machine_of(run)}; {versions}"


def laid_out(tables: list[Table], style: str) -> str:
    """In one of tabulate's styles. Columns that are empty throughout are left out."""
    rows = cells_of(tables)
    names = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    escaped = as_markdown_text if style == "pipe" else str

    def text(cell: str) -> str:
        return escaped(printable(" ".join(cell.split())))

    cells = [[text(row[name]) for name in names] for row in rows]
    sides = ["left" if name in TEXT_COLUMNS else "right" for name in names]
    return str(
        tabulate(cells, list(map(text, names)), style, colalign=sides, disable_numparse=True)
    )


def failures_of(tables: list[Table]) -> list[str]:
    failed = (row for table in tables for row in table.rows if row.status == WRONG)
    reports = dict.fromkeys(f"{row.name}: {row.note}" for row in failed)
    return [line for report in reports for line in report.splitlines()]


def noise_warnings(run: Run) -> list[str]:
    load = max((table.load or 0 for table in run.tables), default=0)
    noisy = any(table.noisy for table in run.tables)
    return [NOISY] * noisy + [BUSY.format(load)] * (load >= BUSY_CORES)


def process_notes(run: Run) -> list[str]:
    """Where engines and functions meet as processes, they do not start alike."""
    called = {row.name for table, row in run.rows() if row.rival and table.kind == WARM}
    rows = [row for table, row in run.rows() if table.kind == PROCESS and row.median]
    do_meet = any(row.name in called for row in rows) and not all(row.rival for row in rows)
    return [PROCESSES] * do_meet


def footnotes(run: Run) -> list[str]:
    """A rival's line comes from its first row, since the others add only how it was timed."""
    rivals: dict[tuple[object, ...], str] = {}
    for table, row in run.rows():
        if row.rival and row.how:
            rivals.setdefault((row.name, table.puzzle, str(table.parts)), f"{row.name}: {row.how}")
    kinds = {table.kind == GROWTH for table in run.tables}
    methods = [METHOD] * (False in kinds) + [EXPONENT] * (True in kinds) + process_notes(run)
    return [*dict.fromkeys(rivals.values()), *noise_warnings(run), *methods, setting_of(run)]


def as_lines(run: Run, *, markdown: bool) -> list[str]:
    lines = []
    for tables in grouped(run):
        title = title_of(tables)
        lines += [f"**{as_markdown_text(title)}**", ""] if markdown else [title]
        lines += [*laid_out(tables, "pipe" if markdown else "plain").splitlines(), ""]
        if failures := failures_of(tables):
            lines += [*("    " * markdown + failure for failure in failures), ""]
    return lines + [f"- {as_markdown_text(note)}" if markdown else note for note in footnotes(run)]


def as_html(run: Run) -> str:
    parts = []
    for tables in grouped(run):
        parts += [f"<p><b>{escape(title_of(tables))}</b></p>", laid_out(tables, "html")]
        parts += [f"<pre>{escape(failure)}</pre>" for failure in failures_of(tables)]
    return "".join(parts + [f"<p>{escape(note)}</p>" for note in footnotes(run)])


def as_csv(run: Run) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(_csv_cells(table, row) for table, row in run.rows())
    return text.getvalue()


def _csv_cells(table: Table, row: Row) -> dict[str, object]:
    cells = vars(table) | vars(row)
    cells.update(contender=row.name, samples=len(row.samples), median_seconds=row.median)
    cells["parts"] = " and ".join(map(str, row.parts or ()))
    cells["speedup_low"], cells["speedup_high"] = row.interval or (None, None)
    return {
        name: f"{x:.5g}" if isinstance(x, float) else as_csv_text(x) if isinstance(x, str) else x
        for name, x in cells.items()
    }


def as_text(run: Run, form: str) -> str:
    if form in ("json", "csv"):
        return record.to_json(run) if form == "json" else as_csv(run)
    return "".join(f"{printable(line)}\n" for line in as_lines(run, markdown=form == "markdown"))
