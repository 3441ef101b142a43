"""Verify every solver in a folder, on the same inputs, and then time each on a full-size one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from fastaoc.puzzles.catalogue import named
from fastaoc.rivals.detect import may_be_solver, may_hold_solver, without_helpers
from fastaoc.rivals.failures import Failure, Kind
from fastaoc.rivals.invocation import Overrides
from fastaoc.rivals.trial import CANNOT_RUN, NO_ANSWER, Case
from fastaoc.rivals.workspace import Cancelled, Workspace, open_workspace
from fastaoc.runtime.machine import cores
from fastaoc.verification import report, schedule
from fastaoc.verification.checking import SETTINGS, Check, Checked
from fastaoc.verification.hunt import Terms
from fastaoc.verification.report import Verification

MOST_TIMED_RUNS, TIMING_SECONDS = 5, 1.0
LEAST_TIMING_LIMIT = 10.0
TIMING_SHARE = 0.1  # of the progress bar

# Takes the share of the whole that is newly done, and a label.
Progress = Callable[[float, str], None]


def solvers_in(folder: str | os.PathLike[str]) -> list[Path]:
    """Each solver file and each subfolder. Raises ValueError if there is none."""
    if not os.path.isdir(folder):
        raise ValueError(f"{os.fspath(folder)} is no folder")
    entries = sorted(Path(folder).iterdir())
    files = [path for path in entries if path.is_file() and may_be_solver(path)]
    # Source without a `main` is kept, since that may be its author's mistake.
    helpers = {path for path in files if path.suffix in (".py", ".js")} - {*without_helpers(files)}
    found = [p for p in entries if (may_hold_solver(p) if p.is_dir() else p in {*files} - helpers)]
    if not found:
        raise ValueError(f"found no solver in {os.fspath(folder)}")
    return found


def verify_each(
    folder: str | os.PathLike[str],
    given: Sequence[Case],
    terms: Terms,
    overrides: Overrides,
    progress: Progress = lambda *_: None,
) -> list[Verification]:
    """Each report also has `solver` and `seconds`."""
    overrides.check()
    paths = solvers_in(folder)
    # The workspace is left first, which ends the processes that the pool's threads are waiting for.
    with ThreadPoolExecutor(cores()) as pool, open_workspace(**SETTINGS) as workspace:
        check = Check(workspace, terms, overrides, lambda _: None)
        progress(0, f"checking {len(paths)} solver{'s' * (len(paths) > 1)}")
        checked = []
        for path, done in zip(
            paths, pool.map(lambda path: _check(check, path, given), paths), strict=True
        ):
            checked.append(done)
            progress((1 - TIMING_SHARE) / len(paths), f"checked {path.name}")
        reports = []
        for path, done in zip(paths, checked, strict=True):
            progress(TIMING_SHARE / len(paths), f"timing {path.name}")
            seconds = _time(done, terms, workspace)
            reports.append(
                Verification({"solver": path.name}, **done.verification, seconds=seconds)
            )
    return reports


def _check(check: Check, path: Path, given: Sequence[Case]) -> Checked:
    """One solver's trouble is its own verdict, and never stops the rest."""
    try:
        return check.of(path, given)
    except Cancelled:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, ValueError) else f"checking it failed: {error!r}"
        puzzle = named(check.terms.puzzle) if check.terms.puzzle else None
        return Checked(report.of_obstacle(puzzle, None, Failure(Kind.CANNOT_RUN, cause)))


def _time(done: Checked, terms: Terms, workspace: Workspace) -> float | None:
    """The median of a few runs, with nothing else running. None if it does not end well."""
    if not done.rival or not done.verification.full_size:
        return None
    workspace.end_processes()
    puzzle = named(done.verification.puzzle)
    case = schedule.case_of(puzzle, next(schedule.full_size_texts(puzzle, terms.seed)))
    limit, times = terms.timeout or max(3 * terms.budget, LEAST_TIMING_LIMIT), list[float]()
    while len(times) < MOST_TIMED_RUNS and sum(times) < TIMING_SECONDS:
        (trial,) = done.rival.attempt([case], limit)
        done.rival.restart()  # or a function might answer from memory
        if trial.failures:
            return None
        times.append(done.rival.usage.seconds)
    return float(f"{median(times):.3g}")


def row_of(verification: Verification) -> dict[str, Any]:
    """A report as one flat row."""
    parts = {each.part: each for each in verification.parts}
    row = {name: verification[name] for name in ("solver", "puzzle", "verdict")}
    for part in (1, 2):
        row[f"part{part}"] = parts[part].verdict if part in parts else None
        row[f"mistake{part}"] = parts[part].mistake if part in parts else None
    row |= {name: verification[name] for name in ("tried", "full_size", "seconds")}
    unplaced = [mistake.name for mistake in verification.mistakes if not mistake.parts]
    cause = (
        (verification.detail or "").splitlines()[-1:]
        if verification.verdict in (CANNOT_RUN, NO_ANSWER)
        else []
    )
    return row | {"note": "; ".join(unplaced + cause) or None, "how": verification.how}
