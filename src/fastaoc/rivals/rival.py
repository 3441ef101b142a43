"""A solver whose way of running is settled. It maps inputs to trials."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastaoc.rivals.answers import judge
from fastaoc.rivals.failures import Failure
from fastaoc.rivals.invocation import Invocation
from fastaoc.rivals.runners import Runner
from fastaoc.rivals.trial import RIGHT, Case, Trial
from fastaoc.rivals.usage import Usage


class Member(NamedTuple):
    """One program or function of a solver."""

    runner: Runner
    invocation: Invocation
    is_placed: bool = True  # whether it has ever given an answer that could be read
    obstacle: Failure | None = None  # why there is no point in running it
    first_trials: Sequence[Trial] = ()  # from while it was settled
    doubts: Sequence[str] = ()  # about the reading of its answers, for the user
    start_seconds: float = 0.0  # that a run in a fresh process took


class Rival:
    def __init__(self, members: Sequence[Member], obstacle: Failure | None = None) -> None:
        """A solver that could not even be built has no members, and an `obstacle`."""
        self.members = members
        obstacles = [member.obstacle for member in members]
        self.obstacle = obstacle or (obstacles[0] if all(obstacles) else None)
        self.parts = tuple(part for member in members for part in member.invocation.parts) or (1, 2)
        self.whole_process = not any(
            member.invocation.is_called and not member.invocation.calls_once for member in members
        )
        self.one_at_a_time = self.whole_process or any(
            member.invocation.takes == "nothing" for member in members
        )
        self.usage = Usage()  # of the last attempt
        self.start_seconds = max((member.start_seconds for member in members), default=0.0)
        self.was_fresh = self._is_fresh = True  # whether the last attempt began a new process

    @property
    def how(self) -> str | None:
        lines = [member.invocation.describe() for member in self.members]
        isolated = self.one_at_a_time and any(each.invocation.is_called for each in self.members)
        return "; then ".join(lines) + "; each input got a fresh process" * isolated or None

    @property
    def is_placed(self) -> bool:
        return any(member.is_placed for member in self.members)

    @property
    def first_trials(self) -> list[Trial]:
        """Of two programs, each was run by itself, so only their failures are worth keeping."""
        trials = (trial for member in self.members for trial in member.first_trials)
        return [trial for trial in trials if len(self.members) == 1 or trial.verdict != RIGHT]

    @property
    def doubts(self) -> list[str]:
        return [doubt for member in self.members for doubt in member.doubts]

    def attempt(self, cases: Sequence[Case], limit: float) -> list[Trial]:
        """Repeats of a case may be left out, and one failure may stand for all the cases."""
        if not self.members:
            assert self.obstacle
            return [Trial(cases[0], self.parts, {}, (self.obstacle,))]
        self.usage, self.was_fresh = Usage(), self._is_fresh or self.one_at_a_time
        by_member = [self._attempt(member, cases, limit) for member in self.members]
        self._is_fresh = bool(by_member[0][0].failures)  # which end a function's process
        return by_member[0] if len(by_member) == 1 else list(map(_joined, *by_member))

    def variant(self, change: Callable[[Invocation], Invocation]) -> "Rival":
        """The same solver, run in another way and in processes of its own."""
        members = [
            each._replace(runner=each.runner.twin(), invocation=change(each.invocation))
            for each in self.members
        ]
        return Rival(members, self.obstacle)

    def restart(self) -> None:
        """The next run is in a fresh process."""
        self._is_fresh = True
        for member in self.members:
            member.runner.stop()

    def reset(self) -> None:
        """The next run also finds its folder as the user left it."""
        self.restart()
        for member in self.members:
            member.runner.mirror.reset()

    def isolate(self) -> None:
        """For a function that keeps state from one input to the next."""
        self.one_at_a_time = True

    def _attempt(self, member: Member, cases: Sequence[Case], limit: float) -> list[Trial]:
        invocation = member.invocation
        if member.obstacle:
            part = invocation.parts[0] if len(invocation.parts) == 1 else None
            return [
                Trial(case, invocation.parts, {}, (member.obstacle._replace(part=part),))
                for case in cases
            ]
        if self.one_at_a_time:
            member.runner.stop()
        batch = member.runner.run(invocation, [case.text for case in cases], limit)
        compile_seconds = batch.outputs[0][1].compile_seconds
        self.usage = self.usage.then(batch.usage._replace(compile_seconds=compile_seconds))
        return [judge(invocation, cases[index], output) for index, output in batch.outputs]


def _joined(first: Trial, second: Trial) -> Trial:
    got, failures = {**first.got, **second.got}, first.failures + second.failures
    return Trial(first.case, first.parts + second.parts, got, failures)
