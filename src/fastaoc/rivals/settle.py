"""Settle one target on one puzzle: first how it is run, and then where its answers are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import answers
from fastaoc.rivals.attempts import Attempt, Search, as_observed
from fastaoc.rivals.commands import PART
from fastaoc.rivals.failures import CannotRun, Failure, Kind
from fastaoc.rivals.invocation import Form, Invocation
from fastaoc.rivals.locating import Located, locate_answers
from fastaoc.rivals.probes import probes_of, with_line_ends
from fastaoc.rivals.rival import Member
from fastaoc.rivals.trial import Case, Trial
from fastaoc.rivals.ways import Ways

OTHER_LINE_ENDS = ((b"\n", b""), (b"\r\n", b"\r\n"), (b"\r\n", b""))  # between rows, and at the end
SCRIPT_CRASHED = "As a script it crashes, so its functions were called; --run-as script shows why."
WORTH_RUNNING = (Kind.CRASHED, Kind.TIMED_OUT)  # since another input may go better


class Limits(NamedTuple):
    """Seconds for one run."""

    middling: float = 10.0
    official: float = 60.0  # on a grid of that size

    @classmethod
    def of(cls, timeout: float | None, official: float = 60.0) -> "Limits":
        return cls(timeout, timeout) if timeout else cls(official=official)


class Settler:
    def __init__(
        self,
        ways: Ways,
        puzzle: Puzzle,
        limits: Limits,
        sizes: Sequence[int],
        given: Sequence[Case],
    ) -> None:
        self.ways, self.puzzle, self.limits = ways, puzzle, limits
        self.search, self.probes = Search(ways, puzzle), probes_of(puzzle, sizes[0])
        self.other_sizes, self.given = sizes[1:], given

    def members(self) -> list[Member]:
        """One that takes the part's number is run once for each part."""
        first = self._first_attempt()
        invocation = first.invocation
        words = (*invocation.words, *invocation.arguments, *invocation.settings.values())
        if len(invocation.parts) == 1 or not any(PART in word for word in words):
            return [self._member(first)]
        first = first._replace(invocation=replace(invocation, parts=(1,)))
        second = self._attempt(replace(invocation, parts=(2,)), self.probes)
        return [self._member(first), self._member(second)]

    def _limit(self, probes: Sequence[Case]) -> float:
        is_large = 2 * len(probes[0].text) >= self.puzzle.text_size(self.puzzle.official_size)
        return self.limits.official if is_large and self.puzzle.is_grid else self.limits.middling

    def _attempt(self, invocation: Invocation, probes: Sequence[Case]) -> Attempt:
        return self.search.attempt(invocation, probes, self._limit(probes))

    def _located(self, attempt: Attempt) -> Located:
        return locate_answers(self.search, attempt, self._limit([attempt.runs[0][0]]))

    def _first_attempt(self) -> Attempt:
        """It may have failed for want of a file that lies further away than the mirror reached."""
        limit, mirror = self._limit(self.probes), self.ways.mirror
        try:
            attempt = self.search.best_of_all(self.probes, limit)
            if attempt.good_runs or attempt.failure.kind == Kind.TIMED_OUT or not mirror.widen():
                return attempt
        except CannotRun:
            if not mirror.widen():
                raise
        return self.search.best_of_all(self.probes, limit)

    def _member(self, first: Attempt) -> Member:
        """A solver that gives no answers at first may do so on other inputs."""
        attempts, further = [first], self._further_attempts(first)
        while not attempts[-1].good_runs and (attempt := next(further, None)):
            attempts.append(attempt)
        if not (last := attempts[-1]).good_runs:
            return self._without_answers(first, attempts)
        located = self._located(last)
        if not located.is_sure and last is first:
            located = self._located_with_other_line_ends(first) or located
        invocation, _, doubts = located
        if not invocation.parts or answers.is_declined(last.good_runs[0][1]):
            return self._without_answers(last, [last])
        if invocation.is_called != first.invocation.is_called:
            doubts = (*doubts, SCRIPT_CRASHED)
        same_way = [each for each in attempts if each.invocation.takes == last.invocation.takes]
        # It may only be slow. The hunt will get to such inputs, with a limit that allows for that.
        trials = [trial for trial in _trials(invocation, same_way) if not trial.has_timed_out]
        seconds = min(output.seconds for _, output in last.good_runs)
        return Member(
            last.runner, invocation, first_trials=trials, doubts=doubts, start_seconds=seconds
        )

    def _further_attempts(self, first: Attempt) -> Iterator[Attempt]:
        """With other line ends, on other sizes, and at last by calling a script's functions."""
        kind, invocation = first.failure.kind, first.invocation
        printed_no_number = kind == Kind.UNREADABLE and not first.runs[0][1].failure
        if not self.other_sizes or not (kind in WORTH_RUNNING or printed_no_number):
            return
        for probes in () if kind == Kind.TIMED_OUT else self._with_other_line_ends(first):
            yield self._attempt(invocation, probes)
        for size in self.other_sizes:
            yield self._on_other_inputs(first, probes_of(self.puzzle, size))
        if self.given:
            yield self._on_other_inputs(first, self.given)
        if invocation.form in (Form.SCRIPT, Form.MODULE) and kind == Kind.CRASHED:
            limit = self._limit(self.probes)
            called = self.search.best_of_all(self.probes, limit, is_last_resort=True)
            # The crash may be in a part that has no function, and must not be lost.
            if any(answers.has_every_part(o, invocation.parts) for _, o in called.good_runs):
                yield called

    def _on_other_inputs(self, first: Attempt, probes: Sequence[Case]) -> Attempt:
        limit = self._limit(probes)
        if first.failure.kind == Kind.TIMED_OUT:  # then it will most likely hang again
            limit = min(limit, 2 * self.limits.middling)
        attempt = self.search.attempt(first.invocation, probes, limit)
        if first.invocation.is_called and not attempt.good_runs and not attempt.is_hopeless:
            return self.search.best_of_all(probes, limit)  # its form may be the trouble too
        return attempt

    def _with_other_line_ends(self, attempt: Attempt) -> Iterator[Sequence[Case]]:
        for ends in () if attempt.invocation.in_place else OTHER_LINE_ENDS:
            yield [with_line_ends(case, *ends) for case in self.probes]

    def _located_with_other_line_ends(self, first: Attempt) -> Located | None:
        """A solver that misreads our line ends prints nonsense, where no place can be trusted."""
        for probes in self._with_other_line_ends(first):
            output = self.search.run(first.invocation, probes[0], self._limit(probes))
            printed = f"{output.stdout}{output.stderr}{output.returned}"
            if any(str(probes[0].expected(part)) in printed for part in (1, 2)):
                attempt = self._attempt(first.invocation, probes)
                if attempt.good_runs and (located := self._located(attempt)).is_sure:
                    return located
        return None

    def _without_answers(self, best: Attempt, attempts: list[Attempt]) -> Member:
        """That is held against an input only if the solver read one and then failed."""
        invocation = as_observed(best)
        failure = answers.unreadable(best.good_runs[0][1]) if best.good_runs else best.failure
        if advice := self.ways.target.advice:
            failure = Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{advice}")
        may_have_read = best.has_read or best.runs[0][1].took is None
        if failure.kind not in WORTH_RUNNING or not may_have_read:
            return Member(best.runner, invocation, is_placed=False, obstacle=failure)
        trials = [
            t
            for t in _trials(invocation, attempts)
            if t.failures[:1] and t.failures[0].kind in WORTH_RUNNING
        ]
        return Member(best.runner, invocation, is_placed=False, first_trials=trials)


def _trials(invocation: Invocation, attempts: Sequence[Attempt]) -> list[Trial]:
    """Of the runs on our own inputs, with the line ends that the site sends."""
    runs = (run for attempt in attempts for run in attempt.runs)
    return [answers.judge(invocation, case, output) for case, output in runs if not case.tidied]
