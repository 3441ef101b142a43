"""The user's solvers as contenders: for equal work, on so many threads, and as whole processes."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from fastaoc.bench.contenders import Contender
from fastaoc.bench.native_loop import prepare_calls
from fastaoc.bench.plan import Plan
from fastaoc.bench.provenance import provenance_of
from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    UNSET,
    Discovery,
    Limits,
    Rival,
    Solver,
    Trial,
    Verdict,
    Workspace,
)
from fastaoc.verification.puzzles.catalogue import draw_probe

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
            lambda part: Discovery(
                solver,
                replace(plan.overrides, part=part),
                workspace,
                Limits(plan.timeout),
                draw_probe,
            )
        )
        self.setup: Discovery = self._setup(None)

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
        rival = self._setup(part).rival(puzzle, [probe] if self.plan.given else [])
        (trial,) = rival.run([probe], self.plan.timeout)
        if not part and (only := _only_part_answered([*rival.first_trials, trial])):
            return self._settle(puzzle, only, probe)
        return rival, trial

    def _for_other_part(self, puzzle: Puzzle, part: int, probe: Case, trial: Trial) -> Rival | None:
        """If it solves only the other part, whose answer must not be called wrong."""
        is_broken = not all(failure.may_depend_on_puzzle for failure in trial.failures)
        if trial.verdict == Verdict.RIGHT or trial.has_timed_out or is_broken:
            return None
        rival, trial = self._settle(puzzle, None, probe)
        rival.restart()
        return rival if part not in rival.parts and trial.verdict == Verdict.RIGHT else None

    def _advice(self, puzzle: Puzzle, part: int | None) -> str:
        if not isinstance(self.solver, str):
            return "; fastaoc.verify finds out why"
        options = replace(self.plan.overrides, part=part).as_options()
        command = ["fastaoc", "verify", self.solver, "--puzzle", puzzle.name, *options]
        return f"\nTo find out why: {shlex.join(command)}"


def _how(rival: Rival) -> str | None:
    how = rival.describe()
    return " ".join([f"{how}.", *rival.doubts]) if rival.doubts else how


def _only_part_answered(trials: Sequence[Trial]) -> int | None:
    """Of a function that always returns None for the other, as aocd's plugins do."""
    answered = {part for trial in trials for part, got in trial.got.items() if got is not None}
    leaves_one_out = len(answered) == 1 and all(len(trial.got) == 2 for trial in trials)
    return answered.pop() if leaves_one_out and trials[-1].verdict != Verdict.RIGHT else None


def _right_ones(trials: Sequence[Trial]) -> Sequence[Trial]:
    """Or all of them, if none is right."""
    return [trial for trial in trials if trial.verdict == Verdict.RIGHT] or trials


def is_library(contender: Contender) -> bool:
    return contender.rival.is_library


def as_it_is(contender: Contender, plan: Plan) -> Iterator[Contender]:
    """A function is called warm, and a program is run."""
    if is_library(contender):
        rival = contender.rival.called_through(_native_loop)
        how = f"{contender.how}; a native loop made the calls"
        contender = contender._replace(rival=rival, how=how)
    return _at_each_limit(contender, plan, whole_process=False)


def as_whole_process(contender: Contender, plan: Plan) -> Iterator[Contender]:
    if not contender.rival.whole_process:
        contender = contender._replace(how=f"{contender.how}; a whole process made one call")
    return _at_each_limit(contender, plan, whole_process=True)


def _native_loop(path: str, name: str) -> Callable[..., Any]:
    return partial(prepare_calls, path=path, name=name, unset=UNSET)


def _at_each_limit(contender: Contender, plan: Plan, whole_process: bool) -> Iterator[Contender]:
    """One that has failed already gets a single row."""
    trial = contender.first_trial
    limits: Sequence[int | None] = plan.thread_counts or [None]
    for limit in limits if trial and trial.is_right else limits[-1:]:
        settings = dict.fromkeys(THREAD_LIMITS, str(limit)) if limit else {}
        rival = contender.rival.metered(settings, whole_process=whole_process)
        yield contender._replace(rival=rival, thread_limit=limit)
