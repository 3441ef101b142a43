"""A run as tables: plain, in Markdown, as CSV, or as rows for a notebook."""

import csv
import io
from dataclasses import asdict
from html import escape
from typing import Any

from tabulate import tabulate

from fastaoc.bench.estimates import in_ranking
from fastaoc.bench.results import KINDS, WRONG, Row, Run, Table
from fastaoc.drawing.text import as_csv_text, as_markdown_text, duration, rounded
from fastaoc.puzzles.catalogue import PUZZLES

NOISY = "This run was noisy: some times vary by over 10%. Close other programs and retry."
METHOD = "Times are for one input, with a 95% interval. Ranks marked = are tied."
TEXT_COLUMNS = ("rank", "contender", "note")
CSV_COLUMNS = (
    *("kind", "puzzle", "size", "bytes", "contender", "threads", "status", "samples"),
    *("median_seconds", "spread", "speedup", "speedup_low", "speedup_high", "change", "noisy"),
    *("note", "rank", "timed", "verdict", "file"),
)


def title_of(table: Table) -> str:
    name = " ".join([table.puzzle, *(p.title for p in PUZZLES.values() if p.name == table.puzzle)])
    size = f"size {table.size:,}" if table.size else f"{table.bytes:,} bytes"
    inputs = f"{table.inputs} {table.source} input{'s' * (table.inputs != 1)} of {size}"
    return f"{name}, {KINDS.get(table.kind, table.kind)}: {inputs}"


def setting_of(run: Run) -> str:
    machine = "{}, {} cores, {}".format(*map(run.machine.get, ("processor", "cores", "system")))
    return f"{machine}; {', '.join(f'{name} {number}' for name, number in run.versions.items())}"


def laid_out(table: Table, style: str) -> str:
    """In one of tabulate's styles. Columns that are empty throughout are left out."""
    rows = [_cells_of(row, table) for row in sorted(table.rows, key=in_ranking)]
    names = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []
    escaped = as_markdown_text if style == "pipe" else str
    cells = [[escaped(" ".join(row[name].split())) for name in names] for row in rows]
    sides = ["left" if name in TEXT_COLUMNS else "right" for name in names]
    return str(
        tabulate(cells, list(map(escaped, names)), style, colalign=sides, disable_numparse=True)
    )


def _cells_of(row: Row, table: Table) -> dict[str, str]:
    tied = sum(other.rank == row.rank for other in table.rows) > 1
    change = [f"{ratio - 1:+.1%}" for ratio in (row.change, *(row.change_interval or ())) if ratio]
    return {
        "rank": f"{row.rank}{'=' * tied}" if row.rank else "",
        "contender": row.name,
        "threads": str(row.threads or ""),
        "median": duration(row.median) if row.median else row.verdict or row.status,
        "interval": " to ".join(map(duration, row.median_interval or ())),
        f"speed-up over {table.baseline}": f"{rounded(row.speedup)}x" if row.speedup else "",
        "timed": f"{row.timed} of {table.inputs}" if row.timed else "",
        "change": "{} [{} to {}]".format(*change) if len(change) == 3 else "".join(change),
        "note": "" if row.status == WRONG else row.note,
    }


def failures_of(table: Table) -> list[str]:
    failed = (row for row in table.rows if row.status == WRONG)
    return [line for row in failed for line in f"{row.name}: {row.note}".splitlines()]


def invocations_in(run: Run) -> list[str]:
    return list(dict.fromkeys(f"{row.name}: {row.how}" for _, row in run.rows() if row.how))


def footnotes(run: Run) -> list[str]:
    warnings = [NOISY] if any(table.noisy for table in run.tables) else []
    return [*invocations_in(run), *warnings, METHOD, setting_of(run)]


def as_lines(run: Run, *, markdown: bool) -> list[str]:
    lines = []
    for table in run.tables:
        lines += [f"**{title_of(table)}**", ""] if markdown else [title_of(table)]
        lines += [*laid_out(table, "pipe" if markdown else "plain").splitlines(), ""]
        if failures := failures_of(table):
            lines += [*("    " * markdown + failure for failure in failures), ""]
    return lines + [as_markdown_text(note) if markdown else note for note in footnotes(run)]


def as_csv(run: Run) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, CSV_COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for table, row in run.rows():
        cells = vars(table) | vars(row)
        cells.update(contender=as_csv_text(row.name), file=as_csv_text(row.file or ""))
        cells.update(samples=len(row.samples), median_seconds=row.median)
        cells["speedup_low"], cells["speedup_high"] = row.interval or (None, None)
        writer.writerow({k: f"{v:.5g}" if isinstance(v, float) else v for k, v in cells.items()})
    return text.getvalue()


class Results(list[dict[str, Any]]):
    """What `fastaoc.race` returns: each row's fields in the saved JSON, but for the samples."""

    def __init__(self, run: Run) -> None:
        self._run = run
        for table, row in run.rows():
            self.append({"kind": table.kind, "puzzle": table.puzzle, "inputs": table.inputs})
            self[-1] |= {name: value for name, value in asdict(row).items() if name != "samples"}

    def __repr__(self) -> str:
        return "\n".join(as_lines(self._run, markdown=False))

    def _repr_html_(self) -> str:
        parts = []
        for table in self._run.tables:
            parts += [f"<p><b>{escape(title_of(table))}</b></p>", laid_out(table, "html")]
            parts += [f"<pre>{escape(failure)}</pre>" for failure in failures_of(table)]
        return "".join(parts + [f"<p>{escape(note)}</p>" for note in footnotes(self._run)])
