"""Write rows as a table: for a terminal, in Markdown, in HTML or as CSV.

A user's text stays text in each of them.
"""

from collections.abc import Container, Iterable, Mapping, Sequence

from tabulate import tabulate

from fastaoc.model import printable
from fastaoc.render.text import as_markdown_text
from fastaoc.text.csv_text import as_csv_text, csv_lines

STYLES = {"table": "plain", "markdown": "pipe", "html": "html"}  # tabulate's names


def as_table(rows: Sequence[Mapping[str, str]], form: str, text_columns: Container[str]) -> str:
    """Lay the rows out in one of the STYLES, without the columns that are empty throughout.

    The `text_columns` are aligned to the left, and all others to the right.
    """
    names = [name for name in rows[0] if any(row[name] for row in rows)] if rows else []

    def escaped(cell: str) -> str:
        line = printable(" ".join(cell.split()))
        return as_markdown_text(line) if form == "markdown" else line  # tabulate escapes HTML

    cells = [[escaped(row[name]) for name in names] for row in rows]
    sides = ["left" if name in text_columns else "right" for name in names]
    headers = list(map(escaped, names))
    return str(tabulate(cells, headers, STYLES[form], colalign=sides, disable_numparse=True))


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """Write those columns of the rows as CSV, under a header."""
    table = [[row[name] for name in columns] for row in rows]
    texts = [cell for cells in table for cell in cells if isinstance(cell, str)]
    safe = ([as_csv_text(x) if isinstance(x, str) else x for x in cells] for cells in table)
    return csv_lines([columns, *safe], texts)
