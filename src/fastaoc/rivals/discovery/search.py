"""Try the launches of a target until one reads the input and ends well.

Whether its answers are right plays no part here: this module never looks at an expected answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boltons.iterutils import unique

from fastaoc.files.given import Case
from fastaoc.rivals.answers.judging import has_numbers, is_declined, returned_parts, unreadable
from fastaoc.rivals.child.inputs import NO_GUESS, OTHER_FILES, content_of, level_of
from fastaoc.rivals.discovery import filenames
from fastaoc.rivals.discovery.planning import Planner
from fastaoc.rivals.launch import FIXED_NAME, PROMPT, Form, Launch
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import Failure, Kind, RunResult
from fastaoc.rivals.rival import new_runner
from fastaoc.rivals.running.commands import DAY
from fastaoc.rivals.running.functions import FunctionRunner
from fastaoc.rivals.running.runner import Site

RUNS_WANTED = 3
MOST_NAMES_FROM_ERRORS = 3


class Attempt(NamedTuple):
    """A launch that has been tried, and the results of its runs."""

    launch: Launch
    results: list[RunResult]

    @property
    def good_results(self) -> list[RunResult]:
        return list(filter(self.is_good, self.results))

    def is_good(self, result: RunResult) -> bool:
        """Tell a run that read the input and gave numbers. One in place may read the user's own."""
        has_read = result.read_via != "" or self.launch.in_place
        return has_read and not result.failure and (has_numbers(result) or is_declined(result))

    def needs_more_runs(self, known_crashes: set[str | None]) -> bool:
        """Return whether further runs could tell something. After a known error, they cannot."""
        good, last = len(self.good_results), self.results[-1]
        if good:
            return not is_declined(last) and good < RUNS_WANTED - bool(returned_parts(last))
        crashed = last.read_via != "" and last.failure and last.failure.kind == Kind.CRASHED
        return bool(crashed) and self.crash not in known_crashes and len(self.results) < RUNS_WANTED

    @property
    def has_read(self) -> bool:
        return self.launch.in_place or any(result.read_via for result in self.results)

    @property
    def varies(self) -> bool:
        """Whether its good runs differ from each other, if there are several."""
        good = self.good_results
        distinct = {repr(returned_parts(each) or (each.returned, each.stdout)) for each in good}
        return len(distinct) > 1 or len(good) == 1

    @property
    def crash(self) -> str | None:
        """The error of its first run, if that crashed."""
        failure = self.results[0].failure
        return failure.detail if failure and failure.kind == Kind.CRASHED else None

    def as_observed(self) -> Launch:
        """Return the launch with how it took the input, and only the fixed names that it read."""
        launch, results = self.launch, self.good_results or self.results
        if results[0].read_via is None:  # the file system does not tell, so all the names are kept
            return replace(launch, takes=launch.takes or (FIXED_NAME if launch.reads else ""))
        reads = tuple(dict.fromkeys(path for result in results for path in result.read))
        is_settled = launch.program.is_called or launch.takes == PROMPT
        takes = launch.takes if is_settled else results[0].read_via
        return replace(launch, reads=reads, takes=takes)


def _first_that_works(attempts: Iterable[Attempt]) -> Attempt | None:
    return next((each for each in attempts if each.good_results), None)


def _is_hopeless(result: RunResult) -> bool:
    """Tell a failure that other arguments cannot help, unless the solver read a file of its own."""
    return bool(result.failure and result.failure.kind != Kind.CRASHED and not result.own_files)


def _missing_examples(result: RunResult) -> str:
    """Name the examples that something else stood in for, if the solver failed a check."""
    absent = [path.name for path in result.read if filenames.is_absent_example(path)]
    return " and ".join([*result.examples, *absent]) if result.failed_assertion else ""


class Search:
    """Searches the launches of one target, on one puzzle."""

    def __init__(self, planner: Planner, site: Site, limits: Limits) -> None:
        self.planner, self.site, self.limits = planner, site, limits
        self._crashes: set[str | None] = set()  # the errors of the attempts so far

    def best_attempt(self, probes: Sequence[Case], limit: float) -> Attempt:
        """Return the first attempt that works, or else the one that got furthest."""
        failed: list[Attempt] = []
        launches = self.planner.launches(self.site.puzzle)
        promising = (each for each in launches if self._is_worth_trying(each, failed))
        for attempt in self._tried(promising, probes, limit):
            if attempt.good_results:
                return attempt
            failed.append(attempt)
            # A file that was spared may be its own input, on which it is only slow.
            if self.failure_of(attempt).kind == Kind.TIMED_OUT and not attempt.results[0].own_files:
                break
        return max(failed, key=self._how_far_it_got)

    def by_functions(self, probes: Sequence[Case], limit: float) -> Attempt | None:
        """Return an attempt that works by calling the functions of a script, if there is one."""
        launches = (x for x in self.planner.launches(self.site.puzzle) if x.program.is_called)
        firsts = unique(launches, lambda launch: launch.program.words)
        return _first_that_works(self._tried(firsts, probes, limit))

    def failure_of(self, attempt: Attempt) -> Failure:
        """Say why an attempt has no good run."""
        first, (kind, advice) = attempt.results[0], self.planner.if_unread(self.site.puzzle)
        unread = Failure(kind, f"it never read the input; {advice}")
        failure = first.failure or (unreadable(first) if attempt.has_read else unread)
        if failure.kind == Kind.TIMED_OUT and first.read_via == "" and not attempt.has_read:
            return failure._replace(detail=f"{failure.detail}, before it had read the input")
        if failure.kind != Kind.CRASHED:
            return failure
        if missing := _missing_examples(first):
            cause = f"it wants {missing}, which is not there; supply that, or skip the example"
        elif attempt.launch.guess_level >= OTHER_FILES and first.read[1:]:
            names = " and ".join(path.name for path in first.read)
            cause = f"we cannot tell which of {names} is its input; name that with --reads"
        elif attempt.has_read or first.read_via is None:
            return failure
        else:
            cause = f"it failed before it read the input; {advice}"
        return Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{cause}")

    def _is_worth_trying(self, launch: Launch, failed: Sequence[Attempt]) -> bool:
        """Return whether a launch is worth trying, after these attempts have failed.

        A script that crashes on its input is at fault, so its functions are not called yet. One
        that fails an assertion is most often checking its author's own answers.
        """
        firsts = (attempt.results[0] for attempt in failed if attempt.has_read)
        is_at_fault = any(each.failure and not each.failed_assertion for each in firsts)
        if is_at_fault and not self.planner.is_asked_for(launch):
            return False
        own = [each for each in failed if each.launch.program.words == launch.program.words]
        if not launch.program.is_called and any(_is_hopeless(each.results[0]) for each in own):
            return False
        ignores_arguments = own and all(each.results[0].ignored_arguments for each in own)
        if ignores_arguments and launch.arguments != own[0].launch.arguments:
            return False
        if any(each.has_read and each.crash for each in own):  # it may still want a file or a part
            has_arguments = bool(launch.arguments) and DAY not in launch.arguments
            is_told_more = has_arguments or launch.takes == PROMPT
            return is_told_more and launch.guess_level <= own[0].launch.guess_level
        if not own or launch.guess_level <= own[0].launch.guess_level:
            return True
        # More of its files are replaced only if it has read nothing else, and opens such a one.
        files = (str(path) for attempt in own for path in attempt.results[0].own_files)
        opens = any(level_of(path, content_of(path)) == launch.guess_level for path in files)
        return not any(each.has_read for each in own) and (opens or not launch.program.is_python)

    def try_launch(self, launch: Launch, probes: Sequence[Case], limit: float) -> Attempt:
        """Run it on the probes. A crash need not end that, since the input may be its cause."""
        attempt = Attempt(launch, [])
        for case in probes:
            attempt.results.append(result := self.run(launch, case, limit))
            spent = sum(each.seconds for each in attempt.results)
            if spent > 2 * limit or not attempt.needs_more_runs(self._crashes):
                break
            if attempt.is_good(result):
                limit = self.limits.later_probe(limit, result.seconds)
        self._crashes.add(attempt.crash)
        return attempt

    def run(self, launch: Launch, case: Case, limit: float) -> RunResult:
        """Run it once in a fresh process, and put back every file that it was given."""
        runner, began = new_runner(launch, self.site), self.limits.clock()
        (result,) = runner.run([case], limit)
        seconds = self.limits.clock() - began
        runner.stop()
        for path in () if launch.in_place else {*launch.reads, *result.read}:
            self.site.mirror.restore(path)
        return result._replace(seconds=seconds)

    def _how_far_it_got(self, attempt: Attempt) -> tuple[bool, ...]:
        """Rank a failed attempt. The one that got furthest tells the user most."""
        kind, own_failure = self.failure_of(attempt).kind, attempt.results[0].failure
        is_asked_for = self.planner.is_asked_for(attempt.launch)
        got_far = is_asked_for and (attempt.has_read or kind == Kind.TIMED_OUT)
        has_known_cause = is_asked_for and bool(own_failure and own_failure.kind == kind)
        has_failed = is_asked_for and kind not in (Kind.UNREAD, Kind.UNREADABLE)
        return got_far, has_failed, has_known_cause and not got_far, kind != Kind.UNREAD

    def _tried(
        self, launches: Iterable[Launch], probes: Sequence[Case], limit: float
    ) -> Iterator[Attempt]:
        for launch in launches:
            if launch.program.is_called:
                yield from self._try_function(launch, probes, limit)
            else:
                yield self._try_program(launch, probes, limit)

    def _try_program(self, launch: Launch, probes: Sequence[Case], limit: float) -> Attempt:
        """Try a program, and then again with the input at fewer names or at more."""
        attempt = self.try_launch(launch, probes, limit)
        has_guessed = attempt.results[0].read and NO_GUESS < launch.guess_level < OTHER_FILES
        if has_guessed and attempt.crash and not attempt.good_results and attempt.results[1:]:
            attempt = _first_that_works(self._with_fewer_files(attempt, probes, limit)) or attempt
        if launch.program.is_python or launch.guess_level == NO_GUESS or launch.takes == PROMPT:
            return attempt
        for _ in range(MOST_NAMES_FROM_ERRORS):
            if attempt.good_results or not (named := self._paths_in_error(attempt)):
                break
            reads = filenames.usable([*attempt.launch.reads, *named], launch.guess_level)
            if reads == attempt.launch.reads:
                break
            attempt = self.try_launch(replace(launch, reads=reads), probes, limit)
        return attempt

    def _with_fewer_files(
        self, crashed: Attempt, probes: Sequence[Case], limit: float
    ) -> Iterator[Attempt]:
        """Try it with the input in no file, and then in each that it opens, one at a time.

        A file that we replaced may be its own data, and one that we made up may be optional.
        """
        first, plain = crashed.results[0], replace(crashed.launch, guess_level=NO_GUESS, reads=())
        short = self.limits.later_probe(limit, first.seconds)  # it may be slow on its own input
        yield (bare := self.try_launch(plain, probes, short))
        paths = dict.fromkeys([*first.read, *bare.results[0].own_files])
        for path in paths if len(paths) > 1 else ():
            yield self.try_launch(replace(plain, reads=(path,)), probes, limit)

    def _paths_in_error(self, attempt: Attempt) -> list[Path]:
        result, mirror = attempt.results[0], self.site.mirror
        names = filenames.names_in_error(f"{result.stdout[-2000:]}\n{result.stderr[-4000:]}")
        paths = (filenames.joined(mirror.path_of(attempt.launch.folder), name) for name in names)
        return [mirror.original_of(path) for path in paths if path.is_relative_to(mirror.root)]

    def _try_function(
        self, launch: Launch, probes: Sequence[Case], limit: float
    ) -> Iterator[Attempt]:
        """Try a function with the input in each form that it may take."""
        program = launch.program
        found = FunctionRunner(launch, self.site).describe(probes[0], limit)
        if found.missing and self.planner.is_asked_for(launch):
            raise ValueError(f"cannot use {program.name}: {found.missing}")
        if found.failure:
            read_via = "" if found.failure.kind == Kind.CANNOT_RUN else "text"
            result = RunResult(probes[0], failure=found.failure, read_via=read_via)
            yield Attempt(replace(launch, takes=read_via), [result])
        if isinstance(program.function, tuple) and not program.function[1]:
            name = f"{' and '.join(found.names)} of {program.name}"
            launch = replace(launch, program=replace(program, name=name))
        said = self.planner.overrides.takes
        forms = [said] if said and found.forms and program.form != Form.LIBRARY else found.forms
        # Text in the wrong form often gives some number, but the same one for every input.
        constant = []
        for index, form in enumerate(forms):
            attempt = self.try_launch(replace(launch, takes=form), probes, limit)
            if not attempt.good_results or attempt.varies:
                yield attempt
            elif not index:
                constant.append(attempt)
        yield from constant
