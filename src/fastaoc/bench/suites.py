"""Which races make up a run."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from statistics import mean
from typing import NamedTuple

from fastaoc.bench.contenders import BASELINE, BATCHED, Contender, own_processes, warm_engines
from fastaoc.bench.record import GROWTH, KINDS, LEFT_OUT, PROCESS, WARM, Row, Run, Table, new_run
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
    """Inputs of one puzzle and of like size. They are made only when their race is due."""

    cases: Callable[[], Sequence[Case]]
    size: int | None = None  # if they are generated


def generated(puzzle: Puzzle, size: int | None = None, most: int = GENERATED_INPUTS) -> Field:
    side = check_size(puzzle, size)
    count = min(most, MOST_GENERATED_BYTES // puzzle.text_size(side))

    def case(seed: int) -> Case:
        text = generate(puzzle.name, seed=seed, size=side)
        name = f"`fastaoc generate {puzzle.name} --size {side} --seed {seed}`"
        return Case(text, solve(text, puzzle.name), name)

    return Field(lambda: list(map(case, range(max(1, count)))), side)


def fields_of(plan: Plan, puzzle: Puzzle) -> Iterator[Field]:
    """Given inputs that differ more than twofold in size get tables of their own."""
    if plan.sizes is not None:
        usual = [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
        yield from (generated(puzzle, size) for size in sorted(set(plan.sizes or usual)))
    elif not plan.given:
        yield generated(puzzle)
    own = [case for case in plan.given if case.answer.puzzle == puzzle.name]
    remaining = sorted(own, key=lambda case: len(case.text))
    while remaining:
        alike = [case for case in remaining if len(case.text) <= 2 * len(remaining[0].text)]
        remaining = remaining[len(alike) :]
        yield Field(partial(list, alike))


def run_plan(plan: Plan, watcher: Watcher = UNWATCHED) -> Run:
    """Raises ValueError for a solver or a size that cannot be used."""
    if not (plan.engines or plan.solvers):
        raise ValueError("there is nobody to race; name an engine or a solver")
    run, wanted = (
        new_run(cores(plan.threads)),
        [named(plan.puzzle)] if plan.puzzle else PUZZLES.values(),
    )
    fields = {puzzle: own for puzzle in wanted if (own := list(fields_of(plan, puzzle)))}
    with open_workshop() as workshop:
        workshop.environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones would spin
        setting = Setting(workshop, BOARDING, plan.part)  # each puzzle in turn
        entered = _entries(plan, setting._replace(reads=plan.reads), list(fields))
        for puzzle, names in entered.items():
            meeting = Meeting(plan, setting._replace(puzzle=puzzle), watcher)
            run.tables += meeting.hold(fields[puzzle], names, run.threads, 1 / len(entered))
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
        self.too_slow: dict[tuple[object, ...], Row] = {}  # on smaller inputs already

    def hold(
        self, fields: list[Field], names: list[str], threads: int, share: float
    ) -> list[Table]:
        plan, (first,) = self.plan, generated(self.puzzle, most=1).cases()
        probe = given[0] if plan.given and not self._is_large(given := fields[0].cases()) else first
        rivals = [self._enter(name, probe) for name in names]
        engines = list(warm_engines(self.setting, plan.engines, threads))
        self.watcher.advance(0, f"starting the engines for {self.puzzle.name}")
        for engine in (engine for engine in engines if engine.name != BASELINE):
            engine.rival.run([first], OWN_LIMIT)  # compiling must not count against a limit
        calls = engines + [rival for rival in rivals if not rival.rival.whole_process]
        programs = [rival for rival in rivals if rival.rival.whole_process]
        if programs or plan.startup:
            programs[:0] = own_processes(self.setting, plan.engines, plan.startup)
        kind = WARM if plan.sizes is None else GROWTH
        races = [(kind, field, calls) for field in fields if calls]
        for field in fields if plan.sizes is None or not calls else [generated(self.puzzle)]:
            races += [(PROCESS, field, programs)] * bool(programs)
        self.watcher = self.watcher._replace(share=share / len(races))
        return [self._race(*each) for each in races]

    def _enter(self, name: str, probe: Case) -> Contender:
        self.watcher.advance(0, f"starting {name}")
        solver, setting = self.plan.solvers[name], self.setting._replace(reads=self.plan.reads)
        rival, (trial,) = settle(solver, setting, [probe], self.plan.timeout)
        advice = "; fastaoc.verify finds out why"
        if isinstance(solver, str):
            command = shlex.join(["fastaoc", "verify", solver, "--puzzle", self.puzzle.name])
            advice = f"\nTo find out why: {command}"
        return Contender(name, rival, ours=False, first_trial=trial, advice=advice)

    def _is_large(self, cases: Sequence[Case]) -> bool:
        return len(cases[-1].text) > 2 * self.puzzle.text_size(self.puzzle.official_size)

    def _race(self, kind: str, field: Field, entrants: list[Contender]) -> Table:
        plan, every = self.plan, field.cases()
        cases = every[:: -(-len(every) // MOST_TIMED)]
        size, source = (
            round(mean(len(c.text) for c in cases)),
            "generated" if field.size else "given",
        )
        table = Table(kind, self.puzzle.name, source, len(every), size, field.size)
        table.digest = _digest(b"".join(sorted(_digest(case.text) for case in cases))).hex()[:16]
        table.baseline = BASELINE if BASELINE in plan.engines else None
        starters = []
        for entrant in (each for each in entrants if each.name != BATCHED or kind == WARM):
            if excused := self.too_slow.get((kind, entrant.name, entrant.threads)):
                table.rows.append(Row(excused.name, excused.threads, LEFT_OUT, excused.note))
            else:
                starters.append(entrant)
        self.watcher.advance(0, f"timing {self.puzzle.name}, {KINDS[kind]}")
        limited = kind == GROWTH or self._is_large(cases)
        course = Course(cases, () if field.size else every, plan.budget, plan.timeout, limited)
        race(table, starters, course, self.watcher)
        self.too_slow |= {(kind, r.name, r.threads): r for r in table.rows if OVER_BUDGET in r.note}
        return table


def _digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=32).digest()
