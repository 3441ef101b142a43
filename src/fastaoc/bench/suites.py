"""Which races make up a run."""

import math
import shlex
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from statistics import mean
from typing import NamedTuple

from fastaoc.bench.contenders import BASELINE, Contender, own_processes, warm_engines
from fastaoc.bench.record import GROWTH, KINDS, PROCESS, WARM, Row, Run, Table, new_run
from fastaoc.bench.rounds import OVER_BUDGET, OWN_LIMIT, Course, Watcher, race
from fastaoc.model import ENGINES
from fastaoc.puzzles.catalogue import BOARDING, PUZZLES, Puzzle, check_size, generate, named
from fastaoc.rivals.adapters import Setting
from fastaoc.rivals.forms import Solver, puzzles_of, settle
from fastaoc.rivals.trial import Case
from fastaoc.rivals.workshop import open_workshop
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
    part: int | None = None
    reads: str | None = None
    threads: int | None = None
    budget: float = 16.0  # seconds for each table
    timeout: float = 60.0
    startup: bool = False
    sizes: Sequence[int] | None = None  # to measure growth at; if empty, the usual ones


class Field(NamedTuple):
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


def fields_of(plan: Plan, puzzle: Puzzle) -> list[Field]:
    """Given inputs that differ more than twofold in size get tables of their own."""
    if plan.sizes is not None:
        sizes = plan.sizes or [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
        return [Field(size=check_size(puzzle, size)) for size in sorted(set(sizes))]
    if not plan.given:
        return [Field(size=puzzle.official_size)]
    groups: list[list[Case]] = []
    own = (case for case in plan.given if case.answer.puzzle == puzzle.name)
    for case in sorted(own, key=lambda case: len(case.text)):
        if not groups or len(case.text) > 2 * len(groups[-1][0].text):
            groups.append([])
        groups[-1].append(case)
    return [Field(group) for group in groups]


def run_plan(plan: Plan, watcher: Watcher = UNWATCHED) -> Run:
    """Raises ValueError for a solver or a size that cannot be used."""
    if not (plan.engines or plan.solvers):
        raise ValueError("there is nobody to race; name an engine or a solver")
    run = new_run(cores(plan.threads))
    wanted = [named(plan.puzzle)] if plan.puzzle else PUZZLES.values()
    puzzles = [puzzle for puzzle in wanted if fields_of(plan, puzzle)]
    with open_workshop() as workshop:
        workshop.environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones would spin
        setting = Setting(workshop, BOARDING, plan.part, plan.reads)  # each puzzle in turn
        entered = _entries(plan, setting, puzzles)
        for puzzle, names in entered.items():
            meeting = Meeting(plan, setting._replace(puzzle=puzzle), watcher)
            run.tables += meeting.hold(names, run.threads, 1 / len(entered))
            workshop.end_processes()
    return run


def _entries(plan: Plan, setting: Setting, puzzles: list[Puzzle]) -> dict[Puzzle, list[str]]:
    """The puzzles that are raced, each with the names of its solvers. Most solve only one."""
    entered: dict[Puzzle, list[str]] = {puzzle: [] for puzzle in puzzles}
    for name, solver in plan.solvers.items():
        solved = puzzles_of(solver, setting, plan.timeout) if len(puzzles) > 1 else puzzles
        for puzzle in set(puzzles).intersection(solved) or puzzles:
            entered[puzzle].append(name)
    return {p: names for p, names in entered.items() if names or plan.given or not plan.solvers}


class Meeting:
    """All the races of one puzzle."""

    def __init__(self, plan: Plan, setting: Setting, watcher: Watcher) -> None:
        self.plan, self.setting, self.watcher, self.puzzle = plan, setting, watcher, setting.puzzle
        self.too_slow: dict[str, list[Row]] = {}  # on smaller inputs already, by kind of race

    def hold(self, names: list[str], threads: int, share: float) -> list[Table]:
        """`share` is this puzzle's part of the whole run."""
        plan, fields = self.plan, fields_of(self.plan, self.puzzle)
        first, given = next(generated(self.puzzle, None)), fields[0].given
        probe = given[0] if given and not self._is_large(given) else first
        rivals = [self._enter(name, probe) for name in names]
        self.watcher.advance(0, f"starting the engines for {self.puzzle.name}")
        own = self.setting._replace(reads=None)
        calls = list(warm_engines(own, plan.engines, threads, batched=plan.sizes is None))
        for engine in calls:
            if engine.name != BASELINE:
                engine.rival.run([first], OWN_LIMIT)  # compiling must not count against a limit
        calls += [each for each in rivals if not each.rival.whole_process]
        programs = [each for each in rivals if each.rival.whole_process]
        if programs or plan.startup:
            programs = [*own_processes(own, plan.engines, plan.startup), *programs]
        kind = WARM if plan.sizes is None else GROWTH
        races = [(kind, field, calls) for field in fields if calls]
        if kind == GROWTH and calls:
            fields = [Field(size=self.puzzle.official_size)]  # enough for whole processes
        races += [(PROCESS, field, programs) for field in fields if programs]
        self.watcher = self.watcher._replace(share=share / len(races))
        return [self._race(*each) for each in races]

    def _enter(self, name: str, probe: Case) -> Contender:
        self.watcher.advance(0, f"starting {name}")
        solver = self.plan.solvers[name]
        rival, (trial,) = settle(solver, self.setting, [probe], self.plan.timeout)
        advice = "; fastaoc.verify finds out why"
        if isinstance(solver, str):
            command = shlex.join(["fastaoc", "verify", solver, "--puzzle", self.puzzle.name])
            advice = f"\nTo find out why: {command}"
        return Contender(name, rival, ours=False, first_trial=trial, advice=advice)

    def _is_large(self, cases: Sequence[Case]) -> bool:
        return len(cases[-1].text) > 2 * self.puzzle.text_size(self.puzzle.official_size)

    def _race(self, kind: str, field: Field, entrants: list[Contender]) -> Table:
        plan, every = self.plan, field.given or list(generated(self.puzzle, field.size))
        timed = every[:: math.ceil(len(every) / MOST_TIMED)]
        excused = self.too_slow.get(kind, [])
        table = Table(
            kind,
            self.puzzle.name,
            source="given" if field.given else "generated",
            inputs=len(every),
            bytes=round(mean(len(case.text) for case in timed)),
            size=field.size,
            baseline=BASELINE if BASELINE in plan.engines else None,
            digest=_digest_of(timed),
            rows=list(excused),
        )
        absent = {(row.name, row.threads) for row in excused}
        starters = [each for each in entrants if (each.name, each.threads) not in absent]
        self.watcher.advance(0, f"timing {self.puzzle.name}, {KINDS[kind]}")
        large = kind == GROWTH or self._is_large(timed)
        course = Course(timed, field.given, plan.budget, plan.timeout, large)
        race(table, starters, course, self.watcher)
        self.too_slow[kind] = [row for row in table.rows if OVER_BUDGET in row.note]
        return table


def _digest_of(cases: Sequence[Case]) -> str:
    """The same in any order."""
    digests = sorted(blake2b(case.text, digest_size=32).digest() for case in cases)
    return blake2b(b"".join(digests), digest_size=32).hexdigest()[:16]
