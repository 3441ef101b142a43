"""Choose the tables that make up a run, and race them one after another."""

import math
import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from statistics import mean

from boltons.iterutils import bucketize

import fastaoc
from fastaoc.bench import contenders, history, statistics
from fastaoc.bench.contenders import Contender, EarlierVersion, Engines, Entrant
from fastaoc.bench.control import LoadMeter
from fastaoc.bench.plan import InputSet, Plan, generated, is_large
from fastaoc.bench.results import (
    BATCH_ROLES,
    GROWTH,
    KINDS,
    LEFT_OUT,
    PROCESS,
    WARM,
    YARDSTICKS,
    Role,
    Row,
    Run,
    Table,
)
from fastaoc.bench.turns import Race, Watcher, Workload
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import WATCH_NUMBA, Limits, Workspace, open_workspace
from fastaoc.runtime.library import code_in_use
from fastaoc.runtime.machine import cores

MOST_TIMED = 64
UNWATCHED = Watcher()
AMONG_CALLS = "a whole process, with its start"
# A compiler's cache would hide the time of a build.
WITHOUT_BUILD_CACHES = {"CCACHE_DISABLE": "1", "SCCACHE_RECACHE": "1"}


def run_plan(plan: Plan, watcher: Watcher = UNWATCHED) -> Run:
    """Measure all that the plan asks for. Raises ValueError for a solver that cannot be used."""
    run = _new_run(plan)
    if max(plan.threads, default=0) > cores():
        watcher.tell(f"no row has more threads than this machine's cores, which are {cores()}")
    settings = WITHOUT_BUILD_CACHES if plan.startup else {}
    with open_workspace(OPENBLAS_NUM_THREADS="1", **settings) as workspace:  # idle ones would spin
        everyone = [Entrant(name, solver, plan, workspace) for name, solver in plan.solvers.items()]
        earlier = {entrant: _earlier_versions(entrant) for entrant in everyone}
        entered = _by_puzzle(plan, everyone)
        for puzzle, own in entered.items():
            groups = _by_parts(plan, puzzle, {each: earlier[each] for each in own}, watcher)
            for parts in sorted(groups, key=lambda parts: (-len(parts), parts)):
                suite = Suite(Engines(plan, workspace, puzzle, parts), watcher)
                run.tables += suite.run(groups[parts], share=1 / len(entered) / len(groups))
            workspace.end_processes()
    statistics.fit_exponents(run)
    return run


def _new_run(plan: Plan) -> Run:
    system = f"{platform.system()} {platform.machine()}"
    machine = {"processor": _processor(), "cores": cores(), "system": system}
    versions = {"fastaoc": fastaoc.__version__, "python": platform.python_version()}
    versions |= {library: version(library) for library in ("numba", "llvmlite", "numpy")}
    versions["kernels"] = code_in_use()
    created, counts = datetime.now(UTC).isoformat(timespec="seconds"), plan.thread_counts
    threads = max(counts, default=cores())
    return Run(created, machine, versions, threads, counts if plan.measures_scaling else [])


def _processor() -> str:
    """Name the processor. Virtual machines often hide the model, so its vectors are named too."""
    with suppress(OSError), open("/proc/cpuinfo") as file:
        facts = file.read()
        if name := re.search(r"model name\s*: (.*)", facts):
            vectors = "AVX-512" if "avx512bw" in facts else "AVX2" if "avx2" in facts else "no AVX2"
            return f"{name[1]} ({vectors})"
    return platform.processor() or platform.machine()


def _earlier_versions(entrant: Entrant) -> list[EarlierVersion]:
    if not (since := entrant.plan.since):
        return []
    checkouts = history.check_out(entrant.name, entrant.discovery(None), since, entrant.workspace)
    return [EarlierVersion(entrant, checkout, age) for age, checkout in enumerate(checkouts, 1)]


def _by_puzzle(plan: Plan, everyone: list[Entrant]) -> dict[Puzzle, list[Entrant]]:
    """Return the puzzles that are raced, each with its solvers. Most solve only one."""
    entered: dict[Puzzle, list[Entrant]] = {puzzle: [] for puzzle in plan.puzzles}
    for entrant in everyone:
        solved = entrant.discovery(None).puzzles() if len(plan.puzzles) > 1 else plan.puzzles
        for puzzle in set(plan.puzzles).intersection(solved) or plan.puzzles:
            entered[puzzle].append(entrant)
    return {p: own for p, own in entered.items() if own or plan.given or not plan.solvers}


def _by_parts(
    plan: Plan, puzzle: Puzzle, entrants: dict[Entrant, list[EarlierVersion]], watcher: Watcher
) -> dict[tuple[int, ...], list[Contender]]:
    """Enter the solvers, and group them by the parts that they solve. Only equal work meets."""
    given = plan.input_sets(puzzle)[0].given
    probe = given[0] if given and not is_large(puzzle, given) else next(generated(puzzle, None))

    def enter(part: int | None) -> list[Contender]:
        entries = []
        for entrant, earlier in entrants.items():
            watcher.advance(0, f"starting {entrant.name}")
            now = entrant.enter(puzzle, part, probe)
            entries += [now, *(each.enter_beside(now, puzzle, part, probe) for each in earlier)]
        return entries

    if plan.parts:
        return {(part,): enter(part) for part in plan.parts}
    return bucketize(enter(None), lambda entry: entry.rival.parts) or {(1, 2): []}


class Suite:
    """All the races for the same parts of one puzzle."""

    def __init__(self, engines: Engines, watcher: Watcher) -> None:
        self.engines, self.watcher = engines, watcher
        self.plan, self.puzzle = engines.plan, engines.puzzle
        # By the kind of race, the rows of those who were too slow even on smaller inputs.
        self.too_slow: dict[str, list[Row]] = {}

    def run(self, rivals: list[Contender], share: float) -> list[Table]:
        plan, tables = self.plan, []
        main, growth = plan.input_sets(self.puzzle), plan.growth_sets(self.puzzle)
        calls, programs = self._calls(rivals), self._programs(rivals)
        growing = self._growing(calls, rivals) if growth else []
        races = [(WARM, inputs, calls) for inputs in main if calls and plan.has_main_table]
        races += [(GROWTH, inputs, growing) for inputs in growth if growing]
        races += [(PROCESS, inputs, programs) for inputs in (main if calls else growth or main)]
        races = [race for race in races if race[2]]
        for kind, inputs, starters in races:
            self.watcher.advance(0, f"timing {self.puzzle.name}, {KINDS[kind]}")
            tables.append(self._race(kind, inputs, starters))
            self.watcher.advance(share / len(races), "")
        for contender in calls:
            contender.rival.restart()
        return tables

    def _calls(self, rivals: list[Contender]) -> list[Contender]:
        ours = self.engines.as_calls(meet_library=any(each.rival.is_library for each in rivals))
        functions = (each for each in rivals if not each.rival.whole_process)
        return [*ours, *(each for one in functions for each in contenders.as_it_is(one, self.plan))]

    def _growing(self, calls: list[Contender], rivals: list[Contender]) -> list[Contender]:
        """Return those whose growth is measured. Programs are, but get no rank among calls."""
        growing = [each for each in calls if each.role not in BATCH_ROLES]
        for program in (each for each in rivals if each.rival.whole_process):
            unrated = program.with_row(rated=False, note=program.row.note or AMONG_CALLS)
            growing += contenders.as_it_is(unrated, self.plan)
        return growing

    def _programs(self, rivals: list[Contender]) -> list[Contender]:
        """Return everyone as a whole process, if anyone is timed as one."""
        programs = [each for each in rivals if each.rival.whole_process]
        if not self.plan.startup and all(each.rival.start_failure for each in programs):
            return programs  # none of them can run, so they only get their verdicts
        theirs = (each for one in rivals for each in contenders.as_whole_process(one, self.plan))
        return [*self.engines.as_processes(), *theirs]

    def _race(self, kind: str, inputs: InputSet, starters: list[Contender]) -> Table:
        plan, every = self.plan, inputs.given or list(generated(self.puzzle, inputs.size))
        timed = every[:: math.ceil(len(every) / MOST_TIMED)]
        table = self._empty_table(kind, inputs, timed, len(every))
        absent = {(row.name, row.thread_limit) for row in table.rows}
        starters = [c for c in starters if (c.row.name, c.row.thread_limit) not in absent]
        large = kind == GROWTH or is_large(self.puzzle, timed)
        workload = Workload(timed, inputs.given, plan.limits(kind), large, plan.threshold)
        others = LoadMeter(self.engines.workspace)
        finishers = Race(starters, workload).run(self.watcher)
        table.load = others.load()
        table.rows += [row for _, row in finishers]
        statistics.fill_in(table)
        slow = (row for row in table.rows if row.exceeded and row.status == LEFT_OUT)
        self.too_slow[kind] = [replace(row) for row in slow]
        for contender, row in finishers if plan.startup and kind != GROWTH else ():
            self.watcher.advance(0, f"compiling {row.name} with an empty cache")
            measure_compiling(contender, row, timed[0], self.engines.workspace)
        statistics.find_overtaking(table)
        return table

    def _empty_table(self, kind: str, inputs: InputSet, timed: Sequence[Case], count: int) -> Table:
        return Table(
            kind,
            self.puzzle.name,
            source="given" if inputs.given else "generated",
            inputs=count,
            bytes=round(mean(len(case.clean) for case in timed)),
            size=inputs.size,
            digest=history.digest_of(case.clean for case in timed),
            parts=list(self.engines.parts),
            rows=list(self.too_slow.get(kind, [])),
        )


def measure_compiling(contender: Contender, row: Row, case: Case, workspace: Workspace) -> None:
    """Run a contender once more, in a fresh process with empty caches."""
    if not row.samples or contender.role in (Role.PYTHON, *YARDSTICKS):
        return
    if built := contender.rival.build_seconds:
        row.compile_seconds = row.setup_seconds = round(built, 3)
        return
    caches = dict.fromkeys(("NUMBA_CACHE_DIR", "FASTAOC_CACHE_DIR"), str(workspace.new_folder()))
    cold = contender.rival.metered({WATCH_NUMBA: "1", **caches}, whole_process=True)
    limit = Limits.loop(Limits.BUILD, max(row.samples))
    if not cold.run([case], limit)[0].is_right:
        row.note = row.note or "it failed with an empty cache, so its compiling is unknown"
    elif (compiling := cold.usage.compile_seconds) or contender.role != Role.RIVAL:
        row.compile_seconds = row.setup_seconds = round(compiling, 3)
        if compiling and row.whole_process and row.rated:
            cold.run([case], limit)  # to see what each later run pays again
            row.setup_seconds = round(max(compiling - cold.usage.compile_seconds, 0), 3)
