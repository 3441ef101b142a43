"""Verify every solver in a folder on the same inputs, time each, and make one table of that."""

import json
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from fastaoc.puzzles.catalogue import named
from fastaoc.render import tables
from fastaoc.render.text import duration
from fastaoc.rivals import (
    Cancelled,
    Failure,
    Kind,
    Rival,
    Verdict,
    Workspace,
    open_workspace,
    solvers_in,
)
from fastaoc.runtime.machine import cores
from fastaoc.verification import report, schedule
from fastaoc.verification.checking import SETTINGS, Check
from fastaoc.verification.report import Verification

FORMATS = ("table", "csv", "markdown", "json")
NUMBER_COLUMNS = ("inputs", "full-size", "time")
MOST_TIMED_RUNS = 5
TIMING_SHARE = 0.1  # of the progress bar

# Takes the share of the whole that is newly done, and a label.
Progress = Callable[[float, str], None]


def verify_each(
    folder: str | os.PathLike[str], check: Check, progress: Progress = lambda *_: None
) -> list[Verification]:
    """Return a report on each solver, with the further fields `solver` and `seconds`."""
    paths, checked, reports = solvers_in(folder), [], []
    # The workspace is left first, which ends the processes that the pool's threads are waiting for.
    with ThreadPoolExecutor(cores()) as pool, open_workspace(**SETTINGS) as workspace:
        progress(0, f"checking {len(paths)} solver{'s' if paths[1:] else ''}")
        results = pool.map(lambda path: _verify(check, workspace, path), paths)
        for path, result in zip(paths, results, strict=True):
            checked.append(result)
            progress((1 - TIMING_SHARE) / len(paths), f"checked {path.name}")
        workspace.end_processes()
        for path, (verification, rival) in zip(paths, checked, strict=True):
            progress(TIMING_SHARE / len(paths), f"timing {path.name}")
            seconds = _time(rival, verification, check) if rival else None
            reports.append(Verification({"solver": path.name}, **verification, seconds=seconds))
    return reports


def _verify(check: Check, workspace: Workspace, path: Path) -> tuple[Verification, Rival | None]:
    """Verify one solver. Its trouble is its own verdict, and never stops the rest."""
    try:
        return check.verify_in(workspace, path)
    except Cancelled:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else f"checking it failed: {error!r}"
        puzzle = named(check.puzzle) if check.puzzle else None
        return report.of_obstacle(puzzle, None, Failure(Kind.CANNOT_RUN, cause)), None


def _time(rival: Rival, verification: Verification, check: Check) -> float | None:
    """Return the median of a few runs on one full-size input, or None if they do not end well."""
    if not verification.full_size:
        return None
    puzzle, limits, times = named(verification.puzzle), check.limits, list[float]()
    case = schedule.case_of(puzzle, next(schedule.full_size_texts(puzzle, check.seed)))
    while len(times) < MOST_TIMED_RUNS and sum(times) < limits.TIMING:
        (trial,) = rival.run([case], limits.probe(is_large=True))
        rival.restart()  # or a function might answer from memory
        if trial.failures:
            return None
        times.append(rival.usage.seconds)
    return float(f"{median(times):.3g}")


def as_text(reports: Sequence[Verification], form: str) -> str:
    """Write the reports in one of the FORMATS."""
    if form == "json":
        return json.dumps(reports, indent=1) + "\n"
    rows = list(map(row_of, reports))
    if form == "csv":
        return tables.as_csv(list(rows[0]), rows)
    cells = list(map(_cells_of, rows))
    return tables.as_table(cells, form, cells[0].keys() - NUMBER_COLUMNS) + "\n"


def row_of(verification: Verification) -> dict[str, Any]:
    """Flatten a report into the columns of the CSV."""
    parts = {each.part: each for each in verification.parts}
    row = {name: verification[name] for name in ("solver", "puzzle", "verdict")}
    for part in (1, 2):
        row[f"part{part}"] = parts[part].verdict if part in parts else None
        row[f"mistake{part}"] = parts[part].mistake if part in parts else None
    row |= {name: verification[name] for name in ("tried", "full_size", "seconds")}
    notes = [mistake.name for mistake in verification.mistakes if not mistake.parts]
    if verification.verdict in (Verdict.CANNOT_RUN, Verdict.NO_ANSWER):
        notes += (verification.detail or "").splitlines()[-1:]
    return row | {"note": "; ".join(notes) or None, "how": verification.how}


def _cells_of(row: dict[str, Any]) -> dict[str, str]:
    cells = {"solver": row["solver"], "puzzle": row["puzzle"], "verdict": row["verdict"]}
    cells |= {"part 1": row["part1"], "part 2": row["part2"]}
    cells |= {"inputs": f"{row['tried']:,}", "full-size": f"{row['full_size']:,}"}
    cells |= {"time": row["seconds"] and duration(row["seconds"])}
    cells |= {"mistake in part 1": row["mistake1"], "mistake in part 2": row["mistake2"]}
    return {name: cell or "" for name, cell in (cells | {"note": row["note"]}).items()}
