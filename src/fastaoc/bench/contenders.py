"""Make contenders of our engines and of the user's solvers. Each runs in a process of its own."""

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from fastaoc.bench import calls, history
from fastaoc.bench.plan import Plan, generated
from fastaoc.bench.results import LEFT_OUT, YARDSTICKS, Role, Row
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    FILE,
    NEW_FOLDER,
    UNSET,
    Discovery,
    Limits,
    Overrides,
    Place,
    Rival,
    Solver,
    Trial,
    Usage,
    Workspace,
    from_command,
    from_function,
)
from fastaoc.runtime.library import SETTING
from fastaoc.runtime.machine import cores
from fastaoc.verification.puzzles.catalogue import draw_probe

TINY = 8  # a size that pure Python solves at once
COMPILING_SECONDS = 1  # a first call that takes longer has compiled, and not only loaded
BATCHES = {
    Role.MANY: ("solve_many", calls.prepare_many),
    Role.TABLE: ("solve_table", calls.prepare_table),
}
THREAD_LIMITS = (
    *("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS"),
    *("GOMAXPROCS", "PYTHON_CPU_COUNT"),
)
BOTH_IN_ONE = {
    1: "no rank: it solves part 2 as well; name a function or a program for part 1 alone",
    2: "its time includes part 1",
}


class Contender(NamedTuple):
    role: Role
    rival: Rival
    row: Row  # with what is known before any race
    warm_up: Case | None = None  # for the first call of a process, which imports and may compile
    first_trial: Trial | None = None  # from when it was entered
    first_usage: Usage | None = None  # of that trial, if it was too slow to be repeated
    needs_threads: bool = False  # its row is dropped if it leaves them idle
    advice: str = ""  # for when it fails

    def with_row(self, **fields: Any) -> "Contender":
        return self._replace(row=replace(self.row, **fields))

    def start(self, timeout: float) -> None:
        """Make the first call of a fresh process, which counts for nothing."""
        if not (self.warm_up and self.rival.is_fresh):
            return
        is_ours = self.role != Role.RIVAL
        self.rival.run([self.warm_up], Limits.ENGINE if is_ours else timeout)
        if is_ours and self.rival.usage.seconds > COMPILING_SECONDS:
            self.rival.restart()  # so that its memory does not depend on the cache
            self.rival.run([self.warm_up], Limits.ENGINE)


def contender(role: Role, rival: Rival, name: str = "", **fields: Any) -> Contender:
    row = Row(name or role.value, None, role=role.value, rival=role == Role.RIVAL, rated=True)
    return Contender(role, rival, replace(row, parts=list(rival.parts))).with_row(**fields)


class Engines(NamedTuple):
    """The engines as contenders for one puzzle. Nothing about them has to be discovered."""

    plan: Plan
    workspace: Workspace
    puzzle: Puzzle
    parts: tuple[int, ...]

    @property
    def part(self) -> int | None:
        return self.parts[0] if len(self.parts) == 1 else None

    def as_calls(self, *, meet_library: bool) -> Iterator[Contender]:
        """Yield each engine and batch. `solve_table` is our counterpart of a library's loop."""
        plan, roles = self.plan, [Role(engine) for engine in self.plan.engines]
        if Role.TUNED in roles:
            roles += [Role.MANY, Role.TABLE] if meet_library else [Role.MANY]
        counts = sorted({1, *(plan.thread_counts or [cores()])})
        counts = [1] if self.puzzle.brief and not plan.measures_scaling else counts
        for role in roles:
            for count in [1] if role == Role.PYTHON else counts:
                yield self._call(role, count)

    def as_processes(self) -> Iterator[Contender]:
        limits: Sequence[int | None] = self.plan.thread_counts or [None]
        for role in map(Role, self.plan.engines):
            for limit in limits[:1] if role == Role.PYTHON else limits:
                yield self._command(role, role.value, limit)
        if self.plan.startup:
            yield self._first_run(Role.FIRST_RUN, {})
            yield self._first_run(Role.FIRST_COMPILE, {SETTING: "jit"})
            for role, code in YARDSTICKS.items():
                words = (sys.executable, "-P", "-c", code)
                rival = from_command(words, {}, self.puzzle, self.workspace).metered({})
                yield contender(role, rival, how=f"ran python -c {code!r}", rated=False, parts=[])

    def _call(self, role: Role, threads: int) -> Contender:
        function, prepare = BATCHES.get(role, ("solve", calls.prepare_loop))
        engine = "tuned" if role in BATCHES else role.value
        options: dict[str, Any] = {"part": self.part, "engine": engine, "threads": threads}
        prepared = partial(prepare, puzzle=self.puzzle.name, **options)
        rival = from_function(prepared, self.puzzle, self.parts, self.workspace).metered({})
        said = ", ".join(f"{option}={value!r}" for option, value in options.items() if value)
        how = f"called fastaoc.{function} with {said}"
        return contender(role, rival, thread_limit=threads, how=how)._replace(
            warm_up=next(generated(self.puzzle, TINY if role == Role.PYTHON else None)),
            needs_threads=threads > 1 and not self.plan.measures_scaling,
        )

    def _first_run(self, role: Role, settings: dict[str, str]) -> Contender:
        usual = self._command(role, "tuned", None)
        said = "".join(f" and {setting}={value}" for setting, value in settings.items())
        rival = usual.rival.metered({"FASTAOC_CACHE_DIR": NEW_FOLDER, **settings})
        how = f"{usual.row.how}, with an empty cache{said}"
        return usual._replace(rival=rival).with_row(how=how, rated=False)

    def _command(self, role: Role, engine: str, threads: int | None) -> Contender:
        """Make `fastaoc solve FILE`, which prints one part bare, and both after the puzzle."""
        script = os.path.join(os.path.dirname(sys.executable), "fastaoc")
        start = [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "fastaoc"]
        said = {"engine": engine != "tuned" and engine, "part": self.part, "threads": threads}
        options = [f"--{option}={value}" for option, value in said.items() if value]
        both = {1: Place(-1, before=self.puzzle.name), 2: Place(-1)}
        places = {self.part: Place(-1)} if self.part else both
        words = [*start, "solve", FILE, *options]
        rival = from_command(words, places, self.puzzle, self.workspace).metered({})
        how = " ".join(["ran fastaoc solve FILE", *options])
        return contender(role, rival, thread_limit=threads, how=how)


class Entrant:
    """One solver of the user's. Raises ValueError if there is no such solver."""

    def __init__(self, name: str, solver: Solver, plan: Plan, workspace: Workspace) -> None:
        self.name, self.solver, self.plan, self.workspace = name, solver, plan, workspace
        # A solver that is asked for one part may need other files, or other arguments.
        self.discovery = cache(lambda part: self._discover(replace(plan.overrides, part=part)))
        self.discovery(None)

    def _discover(self, overrides: Overrides) -> Discovery:
        limits = Limits(self.plan.timeout)
        return Discovery(self.solver, overrides, self.workspace, limits, draw_probe)

    def enter(self, puzzle: Puzzle, part: int | None, probe: Case) -> Contender:
        """Make a contender for that part, or else for whichever it solves."""
        entry, trial = self._settle(puzzle, part, probe)
        if part and (other := self._for_other_part(puzzle, part, probe, trial)):
            absent = other._replace(warm_up=None, first_trial=None)
            return absent.with_row(status=LEFT_OUT, note=f"does not solve part {part}")
        trials = [*entry.rival.first_trials, trial]
        if part and all(t.shows_other_part for t in [t for t in trials if t.is_right] or trials):
            # Our engines, too, work out part 1 on the way to part 2.
            parts = [1, 2] if part == 1 else [2]
            return entry.with_row(note=BOTH_IN_ONE[part], rated=part == 2, parts=parts)
        return entry

    def _settle(self, puzzle: Puzzle, part: int | None, probe: Case) -> tuple[Contender, Trial]:
        """Find out how it is run, and try it on the probe under the highest limit on threads."""
        plan, limit = self.plan, max(self.plan.thread_counts, default=None)
        rival = self.discovery(part).rival(puzzle, [probe] if plan.given else [])
        rival = rival.metered(_limited_to(limit))
        how = rival.describe()
        if rival.doubts:
            how = " ".join([f"{how}.", *rival.doubts])
        source = history.source_of(self.discovery(part))
        entry = contender(Role.RIVAL, rival, self.name, thread_limit=limit, how=how, **source)
        entry = _tried(entry._replace(advice=self._advice(puzzle, part)), probe, plan)
        assert entry.first_trial
        if not part and (only := _only_part_answered([*rival.first_trials, entry.first_trial])):
            rival.restart()
            return self._settle(puzzle, only, probe)
        return entry, entry.first_trial

    def _for_other_part(
        self, puzzle: Puzzle, part: int, probe: Case, trial: Trial
    ) -> Contender | None:
        """Return the contender if it solves only the other part, whose answer is not wrong."""
        is_broken = not all(failure.may_depend_on_puzzle for failure in trial.failures)
        if trial.is_right or trial.has_timed_out or is_broken:
            return None
        entry, trial = self._settle(puzzle, None, probe)
        entry.rival.restart()
        return entry if part not in entry.rival.parts and trial.is_right else None

    def _advice(self, puzzle: Puzzle, part: int | None) -> str:
        if not isinstance(self.solver, str):
            return "; fastaoc.verify finds out why"
        options = replace(self.plan.overrides, part=part).as_options()
        command = ["fastaoc", "verify", self.solver, "--puzzle", puzzle.name, *options]
        return f"\nTo find out why: {shlex.join(command)}"


class EarlierVersion(Entrant):
    """A solver as it was at a git revision. Raises ValueError if git did not have it then."""

    def __init__(self, current: Entrant, checkout: history.Checkout, age: int) -> None:
        self.current, self.checkout, self.age = current, checkout, age
        self.python = current.plan.overrides.python
        name = f"{current.name} @ {checkout.revision}"
        solver = checkout.solver(current.discovery(None))
        super().__init__(name, solver, current.plan, current.workspace)
        if not any(file.is_relative_to(checkout.copy) for file in self.discovery(None).sources()):
            raise ValueError(f"{current.name} was not in git at {checkout.revision}")

    def _discover(self, overrides: Overrides) -> Discovery:
        """Start from the revision's own working folder, so that today's modules are not found."""
        cwd = overrides.cwd and str(self.checkout.moved(overrides.cwd))
        with chdir(self.checkout.moved(".")):
            return super()._discover(replace(overrides, cwd=cwd, python=self.python))

    def enter_beside(
        self, now: Contender, puzzle: Puzzle, part: int | None, probe: Case
    ) -> Contender:
        """Make a contender for the work that today's version does, on its interpreter."""
        self.python = now.rival.python
        self.discovery.cache_clear()
        part = part or (now.rival.parts[0] if len(now.rival.parts) == 1 else None)
        with (checkout := self.checkout).on_import_path(self.python):
            entry = self.enter(puzzle, part, probe)
        how = (entry.row.how or "").replace(f"{checkout.copy}{os.sep}", f"{checkout.revision}:")
        how = how.replace(str(checkout.copy), checkout.revision)
        version = {"version_of": self.current.name, "age": self.age, "commit": checkout.commit}
        return entry._replace(advice="").with_row(how=how, modified=False, **version)


def _tried(entry: Contender, probe: Case, plan: Plan) -> Contender:
    """Run a contender on the probe, and keep the time if that is too long to be spent again."""
    rival = entry.rival
    small = next((trial.case for trial in rival.first_trials if trial.is_right), None)
    entry = entry._replace(warm_up=None if rival.one_at_a_time else small)
    entry.start(plan.timeout)
    (trial,) = rival.run([probe], plan.timeout)
    if rival.usage.seconds > plan.limits().budget / 2 and (small or rival.one_at_a_time):
        return entry._replace(first_trial=trial, first_usage=rival.usage)
    warm_up = probe if trial.is_right and not rival.one_at_a_time else None
    return entry._replace(first_trial=trial, warm_up=warm_up)


def _only_part_answered(trials: Sequence[Trial]) -> int | None:
    """Return the part of a function that always gives None for the other, as aocd's plugins do."""
    answered = {part for trial in trials for part, got in trial.got.items() if got is not None}
    leaves_one_out = len(answered) == 1 and all(len(trial.got) == 2 for trial in trials)
    return answered.pop() if leaves_one_out and not trials[-1].is_right else None


def _limited_to(threads: int | None) -> dict[str, str]:
    return dict.fromkeys(THREAD_LIMITS, str(threads)) if threads else {}


def as_it_is(entry: Contender, plan: Plan) -> list[Contender]:
    """Return a rival at each limit on threads. A function is called warm, and a program is run."""
    if entry.rival.is_library:
        rival = entry.rival.called_through(
            lambda path, name: partial(calls.prepare_library, path=path, name=name, unset=UNSET)
        )
        how = f"{entry.row.how}; a native loop made the calls"
        entry = entry._replace(rival=rival).with_row(how=how)
    return _at_each_limit(entry, plan)


def as_whole_process(entry: Contender, plan: Plan) -> list[Contender]:
    if not entry.rival.whole_process:
        rival = entry.rival.metered({}, whole_process=True)
        how = f"{entry.row.how}; a whole process made one call"
        entry = entry._replace(rival=rival, warm_up=None, first_usage=None).with_row(how=how)
    return _at_each_limit(entry, plan)


def _at_each_limit(entry: Contender, plan: Plan) -> list[Contender]:
    """Add a twin for each lower limit on threads, unless it has failed already."""
    twins, is_right = [], entry.first_trial and entry.first_trial.is_right
    for limit in plan.thread_counts[:-1] if is_right else ():
        rival = entry.rival.metered(_limited_to(limit), whole_process=entry.rival.whole_process)
        twins.append(entry._replace(rival=rival, first_usage=None).with_row(thread_limit=limit))
    return [*twins, entry]
