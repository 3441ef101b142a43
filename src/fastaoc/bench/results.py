"""What `fastaoc.race` returns."""

from dataclasses import asdict
from html import escape
from typing import Any

from fastaoc.bench import reports
from fastaoc.bench.record import Run


class Results(list[dict[str, Any]]):
    """A dict for each row, with the fields of the saved JSON but for the samples."""

    def __init__(self, run: Run) -> None:
        self._run = run
        for table in run.tables:
            race = {"kind": table.kind, "puzzle": table.puzzle, "inputs": table.inputs}
            for row in map(asdict, table.rows):
                del row["samples"]
                self.append(race | row)

    def __repr__(self) -> str:
        return "\n".join(reports.as_lines(self._run, markdown=False))

    def _repr_html_(self) -> str:
        parts = []
        for table in self._run.tables:
            head, *rows = reports.cells_of(table)
            body = _html_row("th", head) + "".join(_html_row("td", row) for row in rows)
            parts.append(
                f"<table><caption>{escape(reports.title_of(table))}</caption>{body}</table>"
            )
            parts += [f"<pre>{escape(failure)}</pre>" for failure in reports.failures_of(table)]
        return "".join(parts) + "".join(f"<p>{escape(n)}</p>" for n in reports.footnotes(self._run))


def _html_row(tag: str, cells: Any) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
