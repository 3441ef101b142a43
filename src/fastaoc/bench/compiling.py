"""What a contender pays once, before its first answer, and when that has paid off."""

import math
from statistics import median

from fastaoc.bench.contenders import BASELINE, YARDSTICKS, Contender
from fastaoc.bench.results import Row, Table
from fastaoc.bench.stopwatch import OWN_LIMIT
from fastaoc.files.given import Case
from fastaoc.rivals import (
    Verdict,
    Workspace,
)

# A compiler's cache would hide the time of a build.
WITHOUT_BUILD_CACHES = {"CCACHE_DISABLE": "1", "SCCACHE_RECACHE": "1"}


def measure_compiling(row: Row, contender: Contender, case: Case, workspace: Workspace) -> None:
    """Run it once more, in a fresh process with empty caches."""
    if not row.samples or (contender.ours and row.name in (BASELINE, *YARDSTICKS)):
        return
    if built := contender.rival.build_seconds:
        row.compile_seconds = row.setup_seconds = round(built, 3)
        return
    caches = dict.fromkeys(("NUMBA_CACHE_DIR", "FASTAOC_CACHE_DIR"), str(workspace.new_folder()))
    cold = contender.rival.watching_numba(caches)
    if (
        cold.run([case], OWN_LIMIT if contender.ours else _patience(row))[0].verdict
        != Verdict.RIGHT
    ):
        row.note = row.note or "it failed with an empty cache, so its compiling is unknown"
    elif (compiling := cold.usage.compile_seconds) or contender.ours:
        row.compile_seconds = row.setup_seconds = round(compiling, 3)
        if compiling and contender.rival.whole_process and contender.rated:
            cold.run([case], _patience(row) + 2 * compiling)  # what each later run pays again
            row.setup_seconds = round(max(compiling - cold.usage.compile_seconds, 0), 3)


def _patience(row: Row) -> float:
    return 600 + 4 * max(row.samples)


def find_overtaking(table: Table) -> None:
    """The first count of inputs for which a row's total time is less than pure Python's."""
    if not (python := pure_python_in(table)):
        return
    for row in table.rows:
        if row.setup_seconds is not None and row.rank and row.rank < (python.rank or 0):
            saved = median(python.samples) - median(row.samples)
            row.overtakes_after = math.floor(row.setup_seconds / saved) + 1


def pure_python_in(table: Table) -> Row | None:
    return next((row for row in table.rows if row.name == BASELINE and row.rank), None)
