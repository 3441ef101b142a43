"""The user's solvers as contenders: for equal work, on so many threads, and as whole processes."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from fastaoc.bench.contenders import Contender, with_own_function
from fastaoc.bench.native_loop import prepare_calls
from fastaoc.bench.plan import Plan
from fastaoc.bench.provenance import provenance_of
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.commands import Solver
from fastaoc.rivals.invocation import Form, Invocation
from fastaoc.rivals.rival import Rival
from fastaoc.rivals.settle import Limits
from fastaoc.rivals.setups import Setup
from fastaoc.rivals.trial import RIGHT, Case, Trial
from fastaoc.rivals.workspace import Workspace

THREAD_LIMITS = (
    *("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS"),
    *("GOMAXPROCS", "PYTHON_CPU_COUNT"),
)
BOTH_IN_ONE = {
    1: "no rank: it solves part 2 as well; name a function or a program for part 1 alone",
    2: "its time includes part 1",
}


class Entrant:
    """One solver of the user's. Raises ValueError if there is no such solver."""

    def __init__(self, name: str, solver: Solver, plan: Plan, workspace: Workspace) -> None:
        self.name, self.solver, self.plan = name, solver, plan
        # A solver that is asked for one part may need other files, or other arguments.
        self._setup = cache(
            lambda part: Setup(solver, plan.overrides._replace(part=part), workspace)
        )
        self.setup: Setup = self._setup(None)

    def enter(self, puzzle: Puzzle, part: int | None, probe: Case) -> Contender:
        """For that part, or else for whichever it solves."""
        rival, trial = self._settle(puzzle, part, probe)
        contender = Contender(
            self.name,
            rival,
            how=_how(rival),
            ours=False,
            first_trial=trial,
            advice=self._advice(puzzle, part),
            provenance=provenance_of(self._setup(part)),
        )
        if part and (other := self._for_other_part(puzzle, part, probe, trial)):
            absent = contender._replace(rival=other, how=_how(other), first_trial=None)
            return absent._replace(stays_out=True, note=f"does not solve part {part}")
        if part and all(
            each.shows_other_part for each in _right_ones([*rival.first_trials, trial])
        ):
            # Our engines, too, work out part 1 on the way to part 2.
            parts = (1, 2) if part == 1 else None
            return contender._replace(note=BOTH_IN_ONE[part], rated=part == 2, parts=parts)
        return contender

    def _settle(self, puzzle: Puzzle, part: int | None, probe: Case) -> tuple[Rival, Trial]:
        """Its first run is not timed, since it may have to compile."""
        limits, given = Limits.of(self.plan.timeout), [probe] * bool(self.plan.given)
        rival = self._setup(part).rival(puzzle, limits, given=given)
        (trial,) = rival.attempt([probe], self.plan.timeout)
        if not part and (only := _only_part_answered([*rival.first_trials, trial])):
            return self._settle(puzzle, only, probe)
        return rival, trial

    def _for_other_part(self, puzzle: Puzzle, part: int, probe: Case, trial: Trial) -> Rival | None:
        """If it solves only the other part, whose answer must not be called wrong."""
        is_broken = not all(failure.may_depend_on_puzzle for failure in trial.failures)
        if trial.verdict == RIGHT or trial.has_timed_out or is_broken:
            return None
        rival, trial = self._settle(puzzle, None, probe)
        rival.restart()
        return rival if part not in rival.parts and trial.verdict == RIGHT else None

    def _advice(self, puzzle: Puzzle, part: int | None) -> str:
        if not isinstance(self.solver, str):
            return "; fastaoc.verify finds out why"
        options = self.plan.overrides._replace(part=part).as_options()
        command = ["fastaoc", "verify", self.solver, "--puzzle", puzzle.name, *options]
        return f"\nTo find out why: {shlex.join(command)}"


def _how(rival: Rival) -> str | None:
    return rival.how and " ".join([rival.how + "." * bool(rival.doubts), *rival.doubts])


def _only_part_answered(trials: Sequence[Trial]) -> int | None:
    """Of a function that always returns None for the other, as aocd's plugins do."""
    answered = {part for trial in trials for part, got in trial.got.items() if got is not None}
    leaves_one_out = len(answered) == 1 and all(len(trial.got) == 2 for trial in trials)
    return answered.pop() if leaves_one_out and trials[-1].verdict != RIGHT else None


def _right_ones(trials: Sequence[Trial]) -> Sequence[Trial]:
    """Or all of them, if none is right."""
    return [trial for trial in trials if trial.verdict == RIGHT] or trials


def is_library(contender: Contender) -> bool:
    return any(member.invocation.form == Form.LIBRARY for member in contender.rival.members)


def as_it_is(contender: Contender, plan: Plan) -> Iterator[Contender]:
    """A function is called warm, and a program is run."""
    if is_library(contender):
        contender = contender._replace(how=f"{contender.how}; a native loop made the calls")
    return _at_each_limit(contender, plan, _in_native_loop)


def as_whole_process(contender: Contender, plan: Plan) -> Iterator[Contender]:
    if not contender.rival.whole_process:
        contender = contender._replace(how=f"{contender.how}; a whole process made one call")
    return _at_each_limit(contender, plan, calling_once)


def calling_once(invocation: Invocation) -> Invocation:
    return replace(invocation, calls_once=invocation.is_called)


def _in_native_loop(invocation: Invocation) -> Invocation:
    if invocation.form != Form.LIBRARY:
        return invocation
    path, name = map(str, invocation.function)
    return with_own_function(invocation, partial(prepare_calls, path=path, name=name))


def _at_each_limit(
    contender: Contender, plan: Plan, change: Callable[[Invocation], Invocation]
) -> Iterator[Contender]:
    """One that has failed already gets a single row."""
    trial = contender.first_trial
    limits: Sequence[int | None] = plan.thread_counts or [None]
    for limit in limits if trial and trial.verdict == RIGHT else limits[-1:]:
        rival = contender.rival.variant(change).variant(partial(_metered, limit))
        yield contender._replace(rival=rival, thread_limit=limit)


def _metered(threads: int | None, invocation: Invocation) -> Invocation:
    limits = dict.fromkeys(THREAD_LIMITS, str(threads)) if threads else {}
    return replace(invocation.with_settings(limits), is_metered=True)
