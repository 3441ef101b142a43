"""What a contender pays once, before its first answer, and when that has paid off."""

import math
from functools import partial
from statistics import median

from fastaoc.bench.contenders import BASELINE, YARDSTICKS, Contender
from fastaoc.bench.entrants import calling_once
from fastaoc.bench.results import Row, Table
from fastaoc.bench.stopwatch import OWN_LIMIT
from fastaoc.rivals.child import journal
from fastaoc.rivals.invocation import Invocation
from fastaoc.rivals.trial import RIGHT, Case
from fastaoc.rivals.ways import hook_settings
from fastaoc.rivals.workspace import Workspace

# A compiler's cache would hide the time of a build.
WITHOUT_BUILD_CACHES = {"CCACHE_DISABLE": "1", "SCCACHE_RECACHE": "1"}


def measure_compiling(row: Row, contender: Contender, case: Case, workspace: Workspace) -> None:
    """Run it once more, in a fresh process with empty caches."""
    if not row.samples or (contender.ours and row.name in (BASELINE, *YARDSTICKS)):
        return
    builds = [member.invocation.build_seconds for member in contender.rival.members]
    if built := sum(seconds or 0 for seconds in builds):
        row.compile_seconds = row.setup_seconds = round(built, 3)
        return
    cold = contender.rival.variant(partial(_watched, str(workspace.new_folder())))
    if cold.attempt([case], OWN_LIMIT if contender.ours else _patience(row))[0].verdict != RIGHT:
        row.note = row.note or "it failed with an empty cache, so its compiling is unknown"
    elif (compiling := cold.usage.compile_seconds) or contender.ours:
        row.compile_seconds = row.setup_seconds = round(compiling, 3)
        if compiling and contender.rival.whole_process and contender.rated:
            cold.attempt([case], _patience(row) + 2 * compiling)  # what each later run pays again
            row.setup_seconds = round(max(compiling - cold.usage.compile_seconds, 0), 3)


def _patience(row: Row) -> float:
    return 600 + 4 * max(row.samples)


def _watched(cache: str, invocation: Invocation) -> Invocation:
    settings = {"NUMBA_CACHE_DIR": cache, "FASTAOC_CACHE_DIR": cache, journal.WATCH_NUMBA: "1"}
    return calling_once(invocation).with_settings(
        {**hook_settings(), **invocation.settings, **settings}
    )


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
