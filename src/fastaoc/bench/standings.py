"""What `fastaoc.race` returns."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fastaoc.bench import reports
from fastaoc.bench.results import Run
from fastaoc.files import formats, output

FORMATS = {".json": "json", ".csv": "csv", ".md": "markdown", ".txt": "table"}
EACH_SAMPLES = ("samples", "control", "waiting")


class Results(list[dict[str, Any]]):
    """Each row's fields in the saved JSON, but for its samples.

    After a comparison, `findings` has what the command would say, and `regressed` its verdict.
    """

    def __init__(self, run: Run, findings: Sequence[str] = (), regressed: bool = False) -> None:
        self._run, self.findings, self.regressed = run, list(findings), regressed
        for table, row in run.rows():
            own = {name: x for name, x in asdict(row).items() if name not in EACH_SAMPLES}
            race = {"kind": table.kind, "puzzle": table.puzzle, "inputs": table.inputs}
            self.append(race | own | {"size": table.size})

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report or the chart, in the format that the extension names."""
        name = os.fspath(path)
        if form := formats.image_format(name, formats.CHART_FORMATS):
            from fastaoc.bench.charts.sheet import draw

            content = draw(self._run, form)
        elif form := FORMATS.get(os.path.splitext(name)[1].lower()):
            content = reports.as_text(self._run, form).encode(errors="backslashreplace")
        else:
            choices = ", ".join([*FORMATS, *(f".{each}" for each in formats.CHART_FORMATS)])
            raise ValueError(f"cannot tell the format of {name}; expected one of {choices}")
        if reason := output.why_precious(name, []):
            raise ValueError(f"{reason}, and would be overwritten")
        output.save(name, content)

    def __repr__(self) -> str:
        return "\n".join([*reports.as_lines(self._run, markdown=False), *self.findings])

    def _repr_html_(self) -> str:
        return reports.as_html(self._run)
