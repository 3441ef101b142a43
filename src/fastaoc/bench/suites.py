"""Which races make up a run."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from boltons.iterutils import bucketize

from fastaoc.bench import compiling, entrants
from fastaoc.bench.contenders import BASELINE, Contender, Engines
from fastaoc.bench.entrants import Entrant
from fastaoc.bench.plan import InputSet, Plan, generated, input_sets_of
from fastaoc.bench.provenance import digest_of
from fastaoc.bench.record import new_run
from fastaoc.bench.results import GROWTH, KINDS, PROCESS, WARM, Row, Run, Table
from fastaoc.bench.rounds import race
from fastaoc.bench.series import fit_exponents
from fastaoc.bench.stopwatch import OVER_BUDGET, OWN_LIMIT, Watcher, Workload
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle, named
from fastaoc.rivals import (
    Verdict,
    Workspace,
    open_workspace,
)
from fastaoc.runtime.machine import cores

MOST_TIMED = 64
TINY = 8  # a size that pure Python solves at once
COMPILING_SECONDS = 1  # a first call that takes longer has compiled, and not only loaded
UNWATCHED = Watcher()
AMONG_CALLS = "a whole process, with its start"


def run_plan(plan: Plan, watcher: Watcher = UNWATCHED) -> Run:
    """Raises ValueError for a solver or a size that cannot be used."""
    if not (plan.engines or plan.solvers):
        raise ValueError("there is nobody to race; name an engine or a solver")
    run = new_run(max(plan.thread_counts, default=cores()))
    run.thread_counts = plan.thread_counts if plan.measures_scaling else []
    if max(plan.threads, default=0) > cores():
        watcher.tell(f"no row has more threads than this machine's cores, which are {cores()}")
    wanted = [named(plan.puzzle)] if plan.puzzle else PUZZLES.values()
    puzzles = [puzzle for puzzle in wanted if input_sets_of(plan, puzzle)]
    settings = compiling.WITHOUT_BUILD_CACHES if plan.startup else {}
    with open_workspace(OPENBLAS_NUM_THREADS="1", **settings) as workspace:  # idle ones would spin
        everyone = [Entrant(name, solver, plan, workspace) for name, solver in plan.solvers.items()]
        entered = _by_puzzle(plan, everyone, puzzles)
        for puzzle, own in entered.items():
            share = watcher._replace(share=1 / len(entered))
            run.tables += _race_puzzle(plan, workspace, puzzle, own, share)
    fit_exponents(run)
    return run


def _by_puzzle(
    plan: Plan, everyone: list[Entrant], puzzles: list[Puzzle]
) -> dict[Puzzle, list[Entrant]]:
    """The puzzles that are raced, each with its solvers. Most solve only one."""
    entered: dict[Puzzle, list[Entrant]] = {puzzle: [] for puzzle in puzzles}
    for entrant in everyone:
        solved = entrant.setup.puzzles() if len(puzzles) > 1 else puzzles
        for puzzle in set(puzzles).intersection(solved) or puzzles:
            entered[puzzle].append(entrant)
    return {p: own for p, own in entered.items() if own or plan.given or not plan.solvers}


def _race_puzzle(
    plan: Plan, workspace: Workspace, puzzle: Puzzle, own: list[Entrant], watcher: Watcher
) -> list[Table]:
    """Only equal work meets in a table, so there is a suite for each choice of parts."""
    given = input_sets_of(plan, puzzle)[0].given
    probe = given[0] if given and not _is_large(puzzle, given) else next(generated(puzzle, None))

    def enter(entrant: Entrant, part: int | None) -> Contender:
        watcher.advance(0, f"starting {entrant.name}")
        return entrant.enter(puzzle, part, probe)

    groups: dict[tuple[int, ...], list[Contender]]
    groups = {(part,): [enter(each, part) for each in own] for part in plan.parts}
    groups = groups or bucketize([enter(each, None) for each in own], lambda c: c.rival.parts)
    tables = []
    for parts in sorted(groups or [(1, 2)], key=lambda parts: (-len(parts), parts)):
        share = watcher._replace(share=watcher.share / max(len(groups), 1))
        tables += Suite(Engines(workspace, puzzle, plan, parts), share).run(groups.get(parts, []))
        workspace.end_processes()
    return tables


def _is_large(puzzle: Puzzle, cases: Sequence[Case]) -> bool:
    return len(cases[-1].text) > 2 * puzzle.text_size(puzzle.official_size)


class Suite:
    """All the races for the same parts of one puzzle."""

    def __init__(self, engines: Engines, watcher: Watcher) -> None:
        self.engines, self.watcher = engines, watcher
        self.plan, self.puzzle = engines.plan, engines.puzzle
        # By the kind of race, the rows of those who were too slow even on smaller inputs.
        self.too_slow: dict[str, list[Row]] = {}

    def run(self, rivals: list[Contender]) -> list[Table]:
        self.watcher.advance(0, f"starting the engines for {self.puzzle.name}")
        sets = input_sets_of(self.plan, self.puzzle)
        calls, programs = self._calls(rivals), self._programs(rivals)
        kind = WARM if self.plan.sizes is None else GROWTH
        races = [(kind, inputs, calls) for inputs in sets if calls]
        if kind == GROWTH and any(not each.rival.whole_process for each in calls):
            sets = [InputSet(size=self.puzzle.official_size)]  # enough for the ranking
        races += [(PROCESS, inputs, programs) for inputs in sets if programs]
        self.watcher = self.watcher._replace(share=self.watcher.share / len(races))
        return [self._race(*each) for each in races]

    def _calls(self, rivals: list[Contender]) -> list[Contender]:
        """Growth is measured for programs too, but they get no rank among calls."""
        functions = [each for each in rivals if not each.rival.whole_process]
        calls = list(self.engines.warm(meets_native_loop=any(map(entrants.is_library, rivals))))
        calls += [each for rival in functions for each in entrants.as_it_is(rival, self.plan)]
        full, tiny = (next(generated(self.puzzle, size)) for size in (None, TINY))
        for each in calls:
            self._start(each, tiny if each.name == BASELINE else full)
        for rival in rivals if self.plan.sizes is not None else ():
            if rival.rival.whole_process:
                unrated = rival._replace(rated=False, note=rival.note or AMONG_CALLS)
                calls += entrants.as_it_is(unrated, self.plan)
        return calls

    def _start(self, contender: Contender, case: Case) -> None:
        """A first call imports and may compile, which must count for nothing."""
        rival, trial = contender.rival, contender.first_trial
        if contender.ours:
            rival.run([case], OWN_LIMIT)
            if rival.usage.seconds > COMPILING_SECONDS:
                rival.restart()  # so that its memory does not depend on the cache
                rival.run([case], OWN_LIMIT)
        elif trial and trial.verdict == Verdict.RIGHT:
            rival.run([trial.case], self.plan.timeout)

    def _programs(self, rivals: list[Contender]) -> list[Contender]:
        """If anyone is timed as a whole process, everyone is."""
        programs = [each for each in rivals if each.rival.whole_process]
        if not self.plan.startup and all(each.rival.obstacle for each in programs):
            return programs  # none of them can run, so they only get their verdicts
        theirs = (each for rival in rivals for each in entrants.as_whole_process(rival, self.plan))
        return [*self.engines.processes(), *theirs]

    def _race(self, kind: str, inputs: InputSet, contenders: list[Contender]) -> Table:
        plan, every = self.plan, inputs.given or list(generated(self.puzzle, inputs.size))
        timed = every[:: math.ceil(len(every) / MOST_TIMED)]
        table = self._empty_table(kind, inputs, timed, len(every))
        absent = {(row.name, row.thread_limit) for row in table.rows}
        starters = [each for each in contenders if (each.name, each.thread_limit) not in absent]
        self.watcher.advance(0, f"timing {self.puzzle.name}, {KINDS[kind]}")
        large = kind == GROWTH or _is_large(self.puzzle, timed)
        workload = Workload(timed, inputs.given, plan.seconds_for_a_table, plan.timeout, large)
        finishers = race(table, starters, workload, self.watcher, self.engines.workspace)
        self.too_slow[kind] = [replace(row) for row in table.rows if OVER_BUDGET in row.note]
        for contender, row in finishers if plan.startup and kind != GROWTH else ():
            self.watcher.advance(0, f"compiling {row.name} with an empty cache")
            compiling.measure_compiling(row, contender, timed[0], self.engines.workspace)
        compiling.find_overtaking(table)
        return table

    def _empty_table(self, kind: str, inputs: InputSet, timed: Sequence[Case], count: int) -> Table:
        return Table(
            kind,
            self.puzzle.name,
            source="given" if inputs.given else "generated",
            inputs=count,
            bytes=round(mean(len(case.clean) for case in timed)),
            size=inputs.size,
            baseline=BASELINE if BASELINE in self.plan.engines else None,
            digest=digest_of([case.clean for case in timed]),
            parts=list(self.engines.parts),
            rows=list(self.too_slow.get(kind, [])),
        )
