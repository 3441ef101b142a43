"""Which races make up a run."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from statistics import mean
from typing import Any, NamedTuple

from fastaoc.bench import record
from fastaoc.bench.contenders import BASELINE, BATCHED, Contender, own_processes, warm_engines
from fastaoc.bench.record import GROWTH, KINDS, LEFT_OUT, PROCESS, WARM, Row, Run, Table, digest
from fastaoc.bench.rounds import OVER_BUDGET, OWN_LIMIT, Course, Watcher, race
from fastaoc.model import ENGINES
from fastaoc.puzzles.catalogue import BOARDING, PUZZLES, Puzzle, check_size, generate
from fastaoc.rivals.adapters import Setting
from fastaoc.rivals.forms import InPlace, Solver, is_command, puzzles_of, settle
from fastaoc.rivals.trial import Case
from fastaoc.rivals.workshop import Workshop, open_workshop
from fastaoc.runtime.machine import cores
from fastaoc.solver.kernels import threads_for
from fastaoc.solver.single import solve

GENERATED_INPUTS = 24  # too many for a branch predictor to learn
MOST_GENERATED_BYTES = 1 << 21
MOST_TIMED = 64
LEAST_FOR_ANY_THREADS = 2048  # bytes of one input
GROWTH_FACTORS = (0.25, 0.5, 1, 2, 4, 10)  # of the official size


class Plan(NamedTuple):
    solvers: dict[str, Solver]
    puzzle: Puzzle | None = None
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

    puzzle: Puzzle
    cases: Callable[[], Sequence[Case]]
    size: int | None = None  # if they are generated


def by_name(solvers: Any) -> dict[str, Solver]:
    """One solver, or several, or a dict of them. A text may begin with NAME=."""
    if isinstance(solvers, Mapping):
        pairs = [(str(name), solver) for name, solver in solvers.items()]
    else:
        alone = callable(solvers) or isinstance(solvers, str | os.PathLike)
        pairs = list(map(_with_name, [solvers] if alone else solvers))
    named: dict[str, Solver] = {}
    for name, solver in pairs:
        if name in named and isinstance(solver, str):
            name = solver  # with its folder
        while name in named or name in ENGINES:
            name += "'"
        named[name] = solver
    return named


def _with_name(solver: Solver) -> tuple[str, Solver]:
    """The = of `LC_ALL=C ./day06` or of `./day06 --part=2` belongs to the command."""
    if not isinstance(solver, str | os.PathLike):
        return getattr(solver, "__name__", type(solver).__name__), solver
    text = solver if isinstance(solver, str) else os.fspath(solver)
    name, sign, rest = text.partition("=")
    is_whole = is_command(text) and (" " in name or name.isupper() or not is_command(rest))
    if sign and not (is_whole or isinstance(text, InPlace) or os.path.exists(text)):
        return name, rest
    return text if is_command(text) else os.path.basename(text), text


def generated(puzzle: Puzzle, size: int | None = None, most: int = GENERATED_INPUTS) -> Field:
    side = check_size(puzzle, size)
    count = min(most, MOST_GENERATED_BYTES // puzzle.module("generator").text_size(side))

    def case(seed: int) -> Case:
        text = generate(puzzle.name, seed=seed, size=side)
        name = f"`fastaoc generate {puzzle.name} --size {side} --seed {seed}`"
        return Case(text, solve(text, puzzle.name), name)

    return Field(puzzle, lambda: list(map(case, range(max(1, count)))), side)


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
        yield Field(puzzle, partial(list, alike))


def run_plan(plan: Plan, watcher: Watcher | None = None) -> Run:
    """Raises ValueError for a solver or a size that cannot be used."""
    if not (plan.engines or plan.solvers):
        raise ValueError("there is nobody to race; name an engine or a solver")
    run = record.new_run(min(plan.threads or cores(), cores()))
    wanted = [plan.puzzle] if plan.puzzle else list(PUZZLES.values())
    fields = [field for puzzle in wanted for field in fields_of(plan, puzzle)]
    with open_workshop() as workshop:
        workshop.environment.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones would spin
        entered = _entries(plan, workshop, {field.puzzle for field in fields})
        if plan.solvers and not plan.given:
            fields = [field for field in fields if entered[field.puzzle]]
        for puzzle in dict.fromkeys(field.puzzle for field in fields):
            meeting = Meeting(plan, Setting(workshop, puzzle, plan.part), watcher or Watcher())
            own = [field for field in fields if field.puzzle is puzzle]
            run.tables += meeting.hold(own, entered[puzzle], run.threads, len(own) / len(fields))
            workshop.end_processes()
    return run


def _entries(plan: Plan, workshop: Workshop, puzzles: set[Puzzle]) -> dict[Puzzle, list[str]]:
    """The names of the solvers for each puzzle. Most solve only one."""
    entered: dict[Puzzle, list[str]] = {puzzle: [] for puzzle in PUZZLES.values()}
    setting = Setting(workshop, BOARDING, plan.part, plan.reads)  # each puzzle in turn
    for name, solver in plan.solvers.items():
        solved = puzzles_of(solver, setting, plan.timeout) if len(puzzles) > 1 else puzzles
        for puzzle in puzzles.intersection(solved) or puzzles:
            entered[puzzle].append(name)
    return entered


class Meeting:
    """All the races of one puzzle."""

    def __init__(self, plan: Plan, setting: Setting, watcher: Watcher) -> None:
        self.plan, self.setting, self.watcher, self.puzzle = plan, setting, watcher, setting.puzzle
        self.official_bytes = self.puzzle.module("generator").text_size(self.puzzle.official_size)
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
        return [self._race(*each, share / len(races)) for each in races]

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
        return bool(len(cases[-1].text) > 2 * self.official_bytes)

    def _race(self, kind: str, field: Field, entrants: list[Contender], share: float) -> Table:
        plan, watcher, every = self.plan, self.watcher, field.cases()
        cases = every[:: -(-len(every) // MOST_TIMED)]
        size = round(mean(len(case.text) for case in cases))
        source = "generated" if field.size else "given"
        table = Table(kind, self.puzzle.name, source, len(every), size, field.size)
        table.digest = digest(b"".join(sorted(digest(case.text) for case in cases))).hex()[:16]
        table.baseline = BASELINE if BASELINE in plan.engines else None
        starters = []
        for entrant in (each for each in entrants if _takes_part(each, kind, size)):
            if excused := self.too_slow.get((kind, entrant.name, entrant.threads)):
                table.rows.append(Row(excused.name, excused.threads, LEFT_OUT, excused.note))
            else:
                starters.append(entrant)
        watcher.advance(0, label := f"timing {self.puzzle.name}, {KINDS[kind]}")
        limited = kind == GROWTH or self._is_large(cases)
        course = Course(cases, () if field.size else every, plan.budget, plan.timeout, limited)
        scaled = watcher._replace(
            advance=lambda part, news: watcher.advance(part * share, news or label)
        )
        race(table, starters, course, scaled)
        self.too_slow |= {(kind, r.name, r.threads): r for r in table.rows if OVER_BUDGET in r.note}
        return table


def _takes_part(entrant: Contender, kind: str, size: int) -> bool:
    if (entrant.threads or 1) > 1 and size < LEAST_FOR_ANY_THREADS:
        return False
    if entrant.name == BATCHED:
        return kind == WARM
    threaded = entrant.name == "tuned" and (entrant.threads or 1) > 1
    return not threaded or threads_for(size, entrant.threads) > 1
