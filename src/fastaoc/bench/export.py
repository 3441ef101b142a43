"""Save a run's report and its charts, and hand a run to Python."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from fastaoc.bench import report
from fastaoc.bench.results import Run
from fastaoc.files import formats, output
from fastaoc.render import canvas

FOR_EACH_SAMPLE = ("samples", "control", "waiting", "heats")


def save_report(run: Run, path: str, form: str) -> None:
    _save({path: report.as_text(run, form).encode(errors="backslashreplace")})


def save_charts(run: Run, path: str) -> None:
    """Draw all the charts in one file, or each as a slide in a folder. Raises ValueError."""
    canvas.require_matplotlib()
    from fastaoc.bench import charts

    if not output.names_a_folder(path):
        _save({path: charts.draw_sheet(run, formats.format_of(path, formats.CHART_FORMATS))})
        return
    output.make_folder(path)
    _save({os.path.join(path, f"{name}.png"): image for name, image in charts.draw_slides(run)})


def _save(files: dict[str, bytes]) -> None:
    """Write the files, or none if one of them would replace something that is not our own."""
    for path in files:
        if reason := output.why_precious(path, []):
            raise ValueError(f"{reason}, and would be overwritten")
    for path, content in files.items():
        output.save(path, content)


class Charts:
    """A run's charts, which a notebook shows as one picture."""

    def __init__(self, run: Run) -> None:
        canvas.require_matplotlib()
        self._run = run

    def _repr_png_(self) -> bytes:
        from fastaoc.bench import charts

        return charts.draw_sheet(self._run, "png")


class Results(list[dict[str, Any]]):
    """Each row's fields in the saved JSON, but for its samples.

    After a comparison, `findings` has what the command would say, and `regressed` its verdict.
    """

    def __init__(self, run: Run, findings: Sequence[str] = (), regressed: bool = False) -> None:
        self._run, self.findings, self.regressed = run, list(findings), regressed
        for table, row in run.rows():
            own = {name: x for name, x in asdict(row).items() if name not in FOR_EACH_SAMPLE}
            race = {"kind": table.kind, "puzzle": table.puzzle, "inputs": table.inputs}
            self.append(race | own | {"size": table.size})

    def plot(self) -> Charts:
        """Return the charts, for a notebook to show."""
        return Charts(self._run)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report or the charts, as the extension says. A folder gets a file a chart."""
        name = os.fspath(path)
        if output.names_a_folder(name) or formats.image_format(name, formats.CHART_FORMATS):
            save_charts(self._run, name)
        else:
            form = formats.format_of(name, (*report.FORMATS, *formats.CHART_FORMATS))
            save_report(self._run, name, form)

    def __repr__(self) -> str:
        return "\n".join([*report.as_text(self._run, "table").splitlines(), *self.findings])

    def _repr_html_(self) -> str:
        return report.as_html(self._run)
