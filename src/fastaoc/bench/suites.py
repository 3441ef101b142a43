"""Which races make up a run."""

import math
import shlex
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import mean
from typing import NamedTuple

from fastaoc.bench.contenders import BASELINE, Contender, Engines
from fastaoc.bench.record import new_run
from fastaoc.bench.results import GROWTH, KINDS, PROCESS, WARM, Row, Run, Table
from fastaoc.bench.rounds import OVER_BUDGET, OWN_LIMIT, Watcher, Workload, race
from fastaoc.model import ENGINES
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle, check_size, generate, named
from fastaoc.rivals.commands import Solver
from fastaoc.rivals.guess import puzzles_of
from fastaoc.rivals.invocation import Overrides
from fastaoc.rivals.settle import Limits
from fastaoc.rivals.setups import Setup
from fastaoc.rivals.trial import Case
from fastaoc.rivals.workspace import Workspace, open_workspace
from fastaoc.runtime.machine import cores
from fastaoc.solver.single import solve

GENERATED_INPUTS = 24  # too many for a branch predictor to learn
MOST_GENERATED_BYTES = 1 << 21
MOST_TIMED = 64
GROWTH_FACTORS = (0.25, 0.5, 1, 2, 4, 10)  # of the official size
UNWATCHED = Watcher()


class Plan(NamedTuple):
    solvers: dict[str, Solver]
    puzzle: str | None = None
    given: Sequence[Case] = ()
    engines: Sequence[str] = ENGINES
    overrides: Overrides = Overrides()
    threads: int | None = None
    budget: float = 16.0  # seconds for each table
    timeout: float = 60.0
    startup: bool = False
    sizes: Sequence[int] | None = None  # to measure growth at; if empty, the usual ones


class InputSet(NamedTuple):
    """Inputs of like size: given ones, or else a size to generate when the race is due."""

    given: Sequence[Case] = ()
    size: int | None = None


def generated(puzzle: Puzzle, size: int | None) -> Iterator[Case]:
    size = check_size(puzzle, size)
    count = min(GENERATED_INPUTS, MOST_GENERATED_BYTES // puzzle.text_size(size))
    for seed in range(max(1, count)):
        text = generate(puzzle.name, seed=seed, size=size)
        name = f"`fastaoc generate {puzzle.name} --size {size} --seed {seed}`"
        yield Case(text, solve(text, puzzle.name), name)


def input_sets_of(plan: Plan, puzzle: Puzzle) -> list[InputSet]:
    """Given inputs that differ more than twofold in size get tables of their own."""
    if plan.sizes is not None:
        sizes = plan.sizes or [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
        return [InputSet(size=check_size(puzzle, size)) for size in sorted(set(sizes))]
    if not plan.given:
        return [InputSet(size=puzzle.official_size)]
    groups: list[list[Case]] = []
    own = (case for case in plan.given if case.answer.puzzle == puzzle.name)
    for case in sorted(own, key=lambda case: len(case.text)):
        if not groups or len(case.text) > 2 * len(groups[-1][0].text):
            groups.append([])
        groups[-1].append(case)
    return [InputSet(group) for group in groups]


def run_plan(plan: Plan, watcher: Watcher = UNWATCHED) -> Run:
    """Raises ValueError for a solver or a size that cannot be used."""
    if not (plan.engines or plan.solvers):
        raise ValueError("there is nobody to race; name an engine or a solver")
    run = new_run(cores(plan.threads))
    wanted = [named(plan.puzzle)] if plan.puzzle else PUZZLES.values()
    puzzles = [puzzle for puzzle in wanted if input_sets_of(plan, puzzle)]
    with open_workspace(OPENBLAS_NUM_THREADS="1") as workspace:  # its idle threads would spin
        setups = {
            name: Setup(solver, plan.overrides, workspace) for name, solver in plan.solvers.items()
        }
        entered = _by_puzzle(plan, setups, puzzles)
        for puzzle, own in entered.items():
            suite = Suite(plan, workspace, puzzle, watcher)
            run.tables += suite.run(own, run.threads, 1 / len(entered))
            workspace.end_processes()
    return run


def _by_puzzle(
    plan: Plan, setups: dict[str, Setup], puzzles: list[Puzzle]
) -> dict[Puzzle, dict[str, Setup]]:
    """The puzzles that are raced, each with its solvers. Most solve only one."""
    entered: dict[Puzzle, dict[str, Setup]] = {puzzle: {} for puzzle in puzzles}
    for name, setup in setups.items():
        solved = puzzles_of(setup, plan.timeout) if len(puzzles) > 1 else puzzles
        for puzzle in set(puzzles).intersection(solved) or puzzles:
            entered[puzzle][name] = setup
    return {p: own for p, own in entered.items() if own or plan.given or not plan.solvers}


class Suite:
    """All the races of one puzzle."""

    def __init__(self, plan: Plan, workspace: Workspace, puzzle: Puzzle, watcher: Watcher) -> None:
        self.plan, self.puzzle, self.watcher = plan, puzzle, watcher
        part = plan.overrides.part
        self.engines = Engines(workspace, puzzle, plan.engines, (part,) if part else (1, 2))
        # By the kind of race, the rows of those who were too slow even on smaller inputs.
        self.too_slow: dict[str, list[Row]] = {}

    def run(self, setups: dict[str, Setup], threads: int, share: float) -> list[Table]:
        """`share` is this puzzle's part of the whole run."""
        plan, sets = self.plan, input_sets_of(self.plan, self.puzzle)
        first, given = next(generated(self.puzzle, None)), sets[0].given
        probe = given[0] if given and not self._is_large(given) else first
        rivals = [self._enter(name, setup, probe) for name, setup in setups.items()]
        self.watcher.advance(0, f"starting the engines for {self.puzzle.name}")
        calls = list(self.engines.warm(threads, batched=plan.sizes is None))
        for engine in calls:
            if engine.name != BASELINE:
                engine.rival.attempt([first], OWN_LIMIT)  # compiling must not count against a limit
        calls += [each for each in rivals if not each.rival.whole_process]
        programs = [each for each in rivals if each.rival.whole_process]
        if programs or plan.startup:
            programs = [*self.engines.processes(plan.startup), *programs]
        kind = WARM if plan.sizes is None else GROWTH
        races = [(kind, inputs, calls) for inputs in sets if calls]
        if kind == GROWTH and calls:
            sets = [InputSet(size=self.puzzle.official_size)]  # enough for whole processes
        races += [(PROCESS, inputs, programs) for inputs in sets if programs]
        self.watcher = self.watcher._replace(share=share / len(races))
        return [self._race(*each) for each in races]

    def _enter(self, name: str, setup: Setup, probe: Case) -> Contender:
        """Its first run is not timed, since it may have to compile."""
        self.watcher.advance(0, f"starting {name}")
        rival = setup.rival(
            self.puzzle, Limits.of(self.plan.timeout), given=[probe] * bool(self.plan.given)
        )
        (trial,) = rival.attempt([probe], self.plan.timeout)
        advice = "; fastaoc.verify finds out why"
        if isinstance(setup.solver, str):
            command = ["fastaoc", "verify", setup.solver, "--puzzle", self.puzzle.name]
            advice = f"\nTo find out why: {shlex.join(command + self.plan.overrides.as_options())}"
        return Contender(name, rival, ours=False, first_trial=trial, advice=advice)

    def _is_large(self, cases: Sequence[Case]) -> bool:
        return len(cases[-1].text) > 2 * self.puzzle.text_size(self.puzzle.official_size)

    def _race(self, kind: str, inputs: InputSet, contenders: list[Contender]) -> Table:
        plan, every = self.plan, inputs.given or list(generated(self.puzzle, inputs.size))
        timed = every[:: math.ceil(len(every) / MOST_TIMED)]
        excused = self.too_slow.get(kind, [])
        table = Table(
            kind,
            self.puzzle.name,
            source="given" if inputs.given else "generated",
            inputs=len(every),
            bytes=round(mean(len(case.clean) for case in timed)),
            size=inputs.size,
            baseline=BASELINE if BASELINE in plan.engines else None,
            digest=_digest_of(timed),
            rows=list(excused),
        )
        absent = {(row.name, row.threads) for row in excused}
        starters = [each for each in contenders if (each.name, each.threads) not in absent]
        self.watcher.advance(0, f"timing {self.puzzle.name}, {KINDS[kind]}")
        large = kind == GROWTH or self._is_large(timed)
        workload = Workload(timed, inputs.given, plan.budget, plan.timeout, large)
        race(table, starters, workload, self.watcher)
        self.too_slow[kind] = [row for row in table.rows if OVER_BUDGET in row.note]
        return table


def _digest_of(cases: Sequence[Case]) -> str:
    """The same in any order."""
    digests = sorted(blake2b(case.clean, digest_size=32).digest() for case in cases)
    return blake2b(b"".join(digests), digest_size=32).hexdigest()[:16]
