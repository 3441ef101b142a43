"""Settle one target on one puzzle: first how it is run, and then where its answers are.

`search` varies the launch. If none gives answers, this module keeps the best and varies the input.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.answers import judging
from fastaoc.rivals.answers.judging import AnswerSpec, Channel
from fastaoc.rivals.answers.locating import find_answers
from fastaoc.rivals.discovery.planning import Planner
from fastaoc.rivals.discovery.probes import Draw, example_of, probes_of, with_line_ends
from fastaoc.rivals.discovery.search import Attempt, Search
from fastaoc.rivals.launch import Form, Launch
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import CannotRun, Failure, Kind, Trial
from fastaoc.rivals.rival import Member, new_runner
from fastaoc.rivals.running.commands import PART
from fastaoc.rivals.running.runner import Site

OTHER_LINE_ENDS = ((b"\n", b""), (b"\r\n", b"\r\n"), (b"\r\n", b""))  # between rows, and at the end
SCRIPT_CRASHED = "As a script it crashes, so its functions were called; --run-as script shows why."
WORTH_RUNNING = (Kind.CRASHED, Kind.TIMED_OUT)  # since another input may go better


class Settler:
    """Settles one target on one puzzle."""

    def __init__(
        self,
        planner: Planner,
        puzzle: Puzzle,
        limits: Limits,
        draw: Draw,
        sizes: Sequence[int],
        given: Sequence[Case],
    ) -> None:
        self.planner, self.puzzle, self.limits, self.draw = planner, puzzle, limits, draw
        self.probes, self.other_sizes = probes_of(puzzle, sizes[0], draw), sizes[1:]
        self.given, self.example = given, example_of(puzzle, draw)
        self.site = Site(planner.workspace, planner.mirror, puzzle, self.example)
        self.search = Search(planner, self.site, limits)

    def members(self) -> list[Member]:
        """Return its one member, or one for each part if it takes the part's number."""
        first = self._first_attempt()
        launch = first.launch
        words = (*launch.program.words, *launch.arguments, *launch.program.settings.values())
        if len(launch.parts) == 1 or not any(PART in word for word in words):
            return [self._member(first)]
        first = first._replace(launch=replace(launch, parts=(1,)))
        limit = self._limit(self.probes[0])
        second = self.search.try_launch(replace(launch, parts=(2,)), self.probes, limit)
        return [self._member(first), self._member(second)]

    def _limit(self, probe: Case) -> float:
        is_large = 2 * len(probe.text) >= self.puzzle.text_size(self.puzzle.official_size)
        return self.limits.probe(is_large=is_large and self.puzzle.is_grid)

    def _first_attempt(self) -> Attempt:
        """Search once, and again in a wider mirror, in case it lacks a file that lies further."""
        limit, mirror = self._limit(self.probes[0]), self.planner.mirror
        try:
            attempt = self.search.best_attempt(self.probes, limit)
            if attempt.good_results or not _may_lack_files(attempt) or not mirror.widen():
                return attempt
        except CannotRun:
            if not mirror.widen():
                raise
        return self.search.best_attempt(self.probes, limit)

    def _member(self, first: Attempt) -> Member:
        """Find its answers. A solver that gives none at first may do so on other inputs."""
        attempts, further = [first], self._further_attempts(first)
        while not attempts[-1].good_results and (attempt := next(further, None)):
            attempts.append(attempt)
        if not (last := attempts[-1]).good_results:
            return self._without_answers(first, attempts)
        launch, answers = self._locate(last)
        if not launch.parts or judging.is_declined(last.good_results[0]):
            return self._without_answers(last, [last])
        if launch.program.is_called != first.launch.program.is_called:
            answers = answers._replace(doubts=(*answers.doubts, SCRIPT_CRASHED))
        alike = [attempt for attempt in attempts if attempt.launch.takes == last.launch.takes]
        # It may only be slow. The hunt will get to such inputs, with a limit that allows for that.
        trials = [trial for trial in _trials(alike, launch, answers) if not trial.has_timed_out]
        seconds = min(result.seconds for result in last.good_results)
        return Member(new_runner(launch, self.site), answers, None, trials, seconds)

    def _further_attempts(self, first: Attempt) -> Iterator[Attempt]:
        """Try other line ends, then other sizes, and at last the functions of a script."""
        kind, launch = self.search.failure_of(first).kind, first.launch
        printed_no_number = kind == Kind.UNREADABLE and not first.results[0].failure
        if not self.other_sizes or not (kind in WORTH_RUNNING or printed_no_number):
            return
        for ends in () if kind == Kind.TIMED_OUT or launch.in_place else OTHER_LINE_ENDS:
            yield self._try_again(first, [with_line_ends(case, *ends) for case in self.probes])
        for size in self.other_sizes:
            yield self._on_other_inputs(first, probes_of(self.puzzle, size, self.draw))
        if self.given:
            yield self._on_other_inputs(first, self.given)
        if launch.program.form in (Form.SCRIPT, Form.MODULE) and kind == Kind.CRASHED:
            called = self.search.by_functions(self.probes, self._limit(self.probes[0]))
            # The crash may be in a part that has no function, and must not be lost.
            if called and any(judging.has_every_part(x, launch.parts) for x in called.good_results):
                yield called

    def _on_other_inputs(self, first: Attempt, probes: Sequence[Case]) -> Attempt:
        """Try the first launch. A function that fails in a new way may want another form too."""
        attempt = self._try_again(first, probes)
        fails_anew = not attempt.good_results and attempt.crash not in (None, first.crash)
        if first.launch.program.is_called and fails_anew:
            return self.search.best_attempt(probes, self._limit(probes[0]))
        return attempt

    def _try_again(self, first: Attempt, probes: Sequence[Case]) -> Attempt:
        """Try the first launch on other probes."""
        limit = self._limit(probes[0])
        if self.search.failure_of(first).kind == Kind.TIMED_OUT:  # it will most likely hang again
            limit = min(limit, 2 * self.limits.probe(is_large=False))
        return self.search.try_launch(first.launch, probes, limit)

    def _locate(self, attempt: Attempt) -> tuple[Launch, AnswerSpec]:
        """Find which parts an attempt answers, and where. The launch has no parts if none."""
        launch, good = attempt.as_observed(), attempt.good_results
        said = self.planner.overrides.places()
        if (returned := judging.returned_parts(good[0])) and not said:
            # A library leaves a part out by not setting it. A function's None is a missing answer.
            if launch.program.form == Form.LIBRARY:
                returned = {part: value for part, value in returned.items() if value is not None}
            parts = tuple(part for part in launch.parts if part in returned)
            return replace(launch, parts=parts), AnswerSpec(Channel.PARTS)
        repeat = self.search.run(attempt.launch, good[0].case, self._limit(good[0].case))
        own = {part: said[part] for part in said if part in launch.parts}
        hint = self.planner.target.hint
        answers = find_answers(good, repeat, launch.parts, own, hint, self.example)
        prints = answers.channel != Channel.RESULT
        return replace(launch, parts=tuple(sorted(answers.places)), prints=prints), answers

    def _without_answers(self, best: Attempt, attempts: list[Attempt]) -> Member:
        """Make a member that never answered. An input is blamed only if it was read."""
        launch, good = best.as_observed(), best.good_results
        failure = judging.unreadable(good[0]) if good else self.search.failure_of(best)
        if advice := self.planner.target.advice:
            failure = Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{advice}")
        may_have_read = best.has_read or best.results[0].read_via is None
        runner = new_runner(launch, self.site)
        if failure.kind not in WORTH_RUNNING or not may_have_read:
            return Member(runner, start_failure=failure)
        failed = (trial for trial in _trials(attempts, launch, None) if trial.failures)
        trials = [trial for trial in failed if trial.failures[0].kind in WORTH_RUNNING]
        return Member(runner, first_trials=trials)


def _may_lack_files(attempt: Attempt) -> bool:
    """Return whether a wider mirror could help. Python's hooks find data files anywhere."""
    first = attempt.results[0]
    is_slow = first.failure and first.failure.kind == Kind.TIMED_OUT
    is_at_fault = attempt.has_read and attempt.crash and attempt.launch.program.is_python
    return not (is_slow or is_at_fault or first.failed_to_compile)


def _trials(attempts: Sequence[Attempt], launch: Launch, answers: AnswerSpec | None) -> list[Trial]:
    """Judge the runs on our own inputs, with the line ends that the site sends."""
    results = (result for attempt in attempts for result in attempt.results)
    return [judging.judge(each, launch.parts, answers) for each in results if not each.case.tidied]
