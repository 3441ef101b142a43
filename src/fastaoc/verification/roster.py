"""The reports of a folder's solvers as one table. A solver's name stays text in every format."""

import csv
import io
import json
from collections.abc import Sequence

from tabulate import tabulate

from fastaoc.render.text import as_markdown_text, duration
from fastaoc.text.csv_text import as_csv_text
from fastaoc.verification.each import row_of
from fastaoc.verification.report import Verification

FORMATS = ("table", "csv", "markdown", "json")
NUMBER_COLUMNS = ("inputs", "full-size", "time")


def as_json(reports: Sequence[Verification]) -> str:
    return json.dumps(reports, indent=1) + "\n"


def as_csv(reports: Sequence[Verification]) -> str:
    rows, text = list(map(row_of, reports)), io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: as_csv_text(v) if isinstance(v, str) else v for k, v in row.items()})
    return text.getvalue()


def as_lines(reports: Sequence[Verification], *, markdown: bool) -> list[str]:
    """Columns that are empty throughout are left out."""
    rows = list(map(_cells_of, reports))
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    escape = as_markdown_text if markdown else str
    cells = [[escape(" ".join(row[name].split())) for name in names] for row in rows]
    sides = ["right" if name in NUMBER_COLUMNS else "left" for name in names]
    table = tabulate(
        cells, names, "pipe" if markdown else "plain", colalign=sides, disable_numparse=True
    )
    return str(table).split("\n")


def _cells_of(verification: Verification) -> dict[str, str]:
    row = row_of(verification)
    cells = {"solver": row["solver"], "puzzle": row["puzzle"], "verdict": row["verdict"]}
    cells |= {"part 1": row["part1"], "part 2": row["part2"]}
    cells |= {"inputs": f"{row['tried']:,}", "full-size": f"{row['full_size']:,}"}
    cells |= {"time": row["seconds"] and duration(row["seconds"])}
    cells |= {"mistake in part 1": row["mistake1"], "mistake in part 2": row["mistake2"]}
    return {name: cell or "" for name, cell in (cells | {"note": row["note"]}).items()}
