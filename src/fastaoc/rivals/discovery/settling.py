"""Settle one target on one puzzle: first how it is run, and then where its answers are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.answers import judging
from fastaoc.rivals.answers.experiment import find_answers
from fastaoc.rivals.answers.judging import AnswerSpec, Channel
from fastaoc.rivals.discovery.probes import Draw, example_of, probes_of, with_line_ends
from fastaoc.rivals.discovery.search import Search, Way
from fastaoc.rivals.discovery.ways import Ways
from fastaoc.rivals.launch import Form, Launch
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import CannotRun, Failure, Kind, Trial
from fastaoc.rivals.rival import Member, new_runner
from fastaoc.rivals.running.commands import PART
from fastaoc.rivals.running.runner import Site

OTHER_LINE_ENDS = ((b"\n", b""), (b"\r\n", b"\r\n"), (b"\r\n", b""))  # between rows, and at the end
SCRIPT_CRASHED = "As a script it crashes, so its functions were called; --run-as script shows why."
WORTH_RUNNING = (Kind.CRASHED, Kind.TIMED_OUT)  # since another input may go better


class Located(NamedTuple):
    """A launch that works, and where its answers are."""

    launch: Launch  # whose parts are empty if no answer was found
    answers: AnswerSpec
    is_sure: bool  # it has said which is which, or the user has, or a number was the expected one


class Settler:
    """Settles one target on one puzzle."""

    def __init__(
        self,
        ways: Ways,
        puzzle: Puzzle,
        limits: Limits,
        draw: Draw,
        sizes: Sequence[int],
        given: Sequence[Case],
    ) -> None:
        self.ways, self.puzzle, self.limits, self.draw = ways, puzzle, limits, draw
        self.probes, self.other_sizes = probes_of(puzzle, sizes[0], draw), sizes[1:]
        self.given, self.example = given, example_of(puzzle, draw)
        self.site = Site(ways.workspace, ways.mirror, puzzle, self.example)
        self.search = Search(ways, self.site, limits)

    def members(self) -> list[Member]:
        """Return its one member, or one for each part if it takes the part's number."""
        first = self._first_way()
        launch = first.launch
        words = (*launch.program.words, *launch.arguments, *launch.program.settings.values())
        if len(launch.parts) == 1 or not any(PART in word for word in words):
            return [self._member(first)]
        first = first._replace(launch=replace(launch, parts=(1,)))
        second = self._try(replace(launch, parts=(2,)), self.probes)
        return [self._member(first), self._member(second)]

    def _limit(self, probe: Case) -> float:
        is_large = 2 * len(probe.text) >= self.puzzle.text_size(self.puzzle.official_size)
        return self.limits.probe(is_large=is_large and self.puzzle.is_grid)

    def _try(self, launch: Launch, probes: Sequence[Case]) -> Way:
        return self.search.try_launch(launch, probes, self._limit(probes[0]))

    def _first_way(self) -> Way:
        """Search once, and again in a wider mirror, in case it lacks a file that lies further."""
        limit, mirror = self._limit(self.probes[0]), self.ways.mirror
        try:
            way = self.search.best_way(self.probes, limit)
            if way.good_results or not _may_lack_files(way) or not mirror.widen():
                return way
        except CannotRun:
            if not mirror.widen():
                raise
        return self.search.best_way(self.probes, limit)

    def _member(self, first: Way) -> Member:
        """Find its answers. A solver that gives none at first may do so on other inputs."""
        ways, further = [first], self._further_ways(first)
        while not ways[-1].good_results and (way := next(further, None)):
            ways.append(way)
        if not (last := ways[-1]).good_results:
            return self._without_answers(first, ways)
        located = self._locate(last)
        if not located.is_sure and last is first:
            located = self._locate_with_other_line_ends(first) or located
        launch, answers, _ = located
        if not launch.parts or judging.is_declined(last.good_results[0]):
            return self._without_answers(last, [last])
        if launch.program.is_called != first.launch.program.is_called:
            answers = answers._replace(doubts=(*answers.doubts, SCRIPT_CRASHED))
        alike = [way for way in ways if way.launch.takes == last.launch.takes]
        # It may only be slow. The hunt will get to such inputs, with a limit that allows for that.
        trials = [trial for trial in _trials(alike, launch, answers) if not trial.has_timed_out]
        seconds = min(result.seconds for result in last.good_results)
        return Member(new_runner(launch, self.site), answers, None, trials, seconds)

    def _further_ways(self, first: Way) -> Iterator[Way]:
        """Try other line ends, then other sizes, and at last the functions of a script."""
        kind, launch = self.search.failure_of(first).kind, first.launch
        printed_no_number = kind == Kind.UNREADABLE and not first.results[0].failure
        if not self.other_sizes or not (kind in WORTH_RUNNING or printed_no_number):
            return
        for probes in () if kind == Kind.TIMED_OUT else self._with_other_line_ends(first):
            yield self._try_unless_alike(first, probes, self._limit(probes[0]))
        for size in self.other_sizes:
            yield self._on_other_inputs(first, probes_of(self.puzzle, size, self.draw))
        if self.given:
            yield self._on_other_inputs(first, self.given)
        if launch.program.form in (Form.SCRIPT, Form.MODULE) and kind == Kind.CRASHED:
            called = self.search.by_functions(self.probes, self._limit(self.probes[0]))
            # The crash may be in a part that has no function, and must not be lost.
            if called and any(judging.has_every_part(x, launch.parts) for x in called.good_results):
                yield called

    def _on_other_inputs(self, first: Way, probes: Sequence[Case]) -> Way:
        limit = self._limit(probes[0])
        if (
            self.search.failure_of(first).kind == Kind.TIMED_OUT
        ):  # then it will most likely hang again
            limit = min(limit, 2 * self.limits.probe(is_large=False))
        way = self._try_unless_alike(first, probes, limit)
        if (
            first.launch.program.is_called
            and not way.good_results
            and way.crash not in (None, first.crash)
        ):
            return self.search.best_way(probes, limit)  # its form may be the trouble too
        return way

    def _try_unless_alike(self, first: Way, probes: Sequence[Case], limit: float) -> Way:
        """Try the first way on other probes, and stop at once if its error is the same again."""
        way = self.search.try_launch(first.launch, probes, limit, crashes=1)
        if way.crash in (None, first.crash) or not probes[1:]:
            return way
        rest = self.search.try_launch(first.launch, probes[1:], limit)
        return way._replace(results=way.results + rest.results)

    def _with_other_line_ends(self, way: Way) -> Iterator[Sequence[Case]]:
        for ends in () if way.launch.in_place else OTHER_LINE_ENDS:
            yield [with_line_ends(case, *ends) for case in self.probes]

    def _locate(self, way: Way) -> Located:
        """Find which parts a way answers, and where."""
        launch, said, good = way.as_observed(), self.ways.overrides.places(), way.good_results
        if (returned := judging.returned_parts(good[0])) and not said:
            # A library leaves a part out by not setting it. A function's None is a missing answer.
            if launch.program.form == Form.LIBRARY:
                returned = {part: value for part, value in returned.items() if value is not None}
            parts = tuple(part for part in launch.parts if part in returned)
            return Located(replace(launch, parts=parts), AnswerSpec(Channel.PARTS), True)
        repeat = self.search.run(way.launch, good[0].case, self._limit(good[0].case))
        hint = self.ways.target.hint
        own = {part: said[part] for part in said if part in launch.parts}
        answers, has_matched = find_answers(good, repeat, launch.parts, own, hint, self.example)
        prints = answers.channel != Channel.RESULT
        launch = replace(launch, parts=tuple(sorted(answers.places)), prints=prints)
        return Located(launch, answers, has_matched or bool(said))

    def _locate_with_other_line_ends(self, first: Way) -> Located | None:
        """Locate the answers of a solver that misreads our line ends, and so prints nonsense."""
        for probes in self._with_other_line_ends(first):
            result = self.search.run(first.launch, probes[0], self._limit(probes[0]))
            printed = f"{result.stdout}{result.stderr}{result.returned}"
            if any(str(probes[0].expected(part)) in printed for part in (1, 2)):
                way = self._try(first.launch, probes)
                if way.good_results and (located := self._locate(way)).is_sure:
                    return located
        return None

    def _without_answers(self, best: Way, ways: list[Way]) -> Member:
        """Make a member that never answered. An input is blamed only if it was read."""
        launch, good = best.as_observed(), best.good_results
        failure = judging.unreadable(good[0]) if good else self.search.failure_of(best)
        if advice := self.ways.target.advice:
            failure = Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{advice}")
        may_have_read = best.has_read or best.results[0].took is None
        runner = new_runner(launch, self.site)
        if failure.kind not in WORTH_RUNNING or not may_have_read:
            return Member(runner, obstacle=failure)
        failed = (trial for trial in _trials(ways, launch, None) if trial.failures)
        return Member(
            runner, first_trials=[t for t in failed if t.failures[0].kind in WORTH_RUNNING]
        )


def _may_lack_files(way: Way) -> bool:
    """Return whether a wider mirror could help. Python's hooks find data files anywhere."""
    first = way.results[0]
    is_slow = first.failure and first.failure.kind == Kind.TIMED_OUT
    is_at_fault = way.has_read and way.crash and way.launch.program.is_python
    return not (is_slow or is_at_fault or first.failed_to_compile)


def _trials(ways: Sequence[Way], launch: Launch, answers: AnswerSpec | None) -> list[Trial]:
    """Judge the runs on our own inputs, with the line ends that the site sends."""
    results = (result for way in ways for result in way.results if not result.case.tidied)
    return [judging.judge(result, launch.parts, answers) for result in results]
