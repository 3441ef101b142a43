"""Try the launches of a target until one reads the input and ends well.

Whether its answers are right plays no part here: this module never looks at an expected answer.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boltons.iterutils import unique

from fastaoc.files.given import Case
from fastaoc.rivals.answers.judging import has_numbers, is_declined, returned_parts, unreadable
from fastaoc.rivals.child.inputs import NO_GUESS, OTHER_FILES, USUAL_FILES
from fastaoc.rivals.discovery import filenames
from fastaoc.rivals.discovery.ways import Ways
from fastaoc.rivals.launch import FIXED_NAME, PROMPT, Form, Launch
from fastaoc.rivals.limits import Limits
from fastaoc.rivals.results import Failure, Kind, RunResult
from fastaoc.rivals.rival import new_runner
from fastaoc.rivals.running.commands import DAY
from fastaoc.rivals.running.functions import FunctionRunner
from fastaoc.rivals.running.runner import Site

RUNS_WANTED = 3
MOST_NAMES_FROM_ERRORS = 3


class Way(NamedTuple):
    """A launch that has been tried, and the results of its runs."""

    launch: Launch
    results: list[RunResult]

    @property
    def good_results(self) -> list[RunResult]:
        return list(filter(self.is_good, self.results))

    def is_good(self, result: RunResult) -> bool:
        """Tell a run that read the input and gave numbers. One in place may read the user's own."""
        has_read = result.took != "" or self.launch.in_place
        return has_read and not result.failure and (has_numbers(result) or is_declined(result))

    def is_enough(self, crashes: int) -> bool:
        """Return whether further runs would tell nothing new. So many crashes are put up with."""
        good, last = len(self.good_results), self.results[-1]
        if is_declined(last) or good >= RUNS_WANTED - bool(returned_parts(last)):
            return True
        crashed = last.took != "" and last.failure and last.failure.kind == Kind.CRASHED
        return not good and not (crashed and len(self.results) < crashes)

    @property
    def has_read(self) -> bool:
        return self.launch.in_place or any(result.took for result in self.results)

    @property
    def varies(self) -> bool:
        """Whether its good runs differ from each other, if there are several."""
        good = self.good_results
        distinct = {repr(returned_parts(each) or (each.returned, each.stdout)) for each in good}
        return len(distinct) > 1 or len(good) == 1

    @property
    def is_hopeless(self) -> bool:
        """Whether it has failed in a way that other arguments cannot help."""
        failure = self.results[0].failure
        return bool(failure and failure.kind != Kind.CRASHED)

    @property
    def crash(self) -> str | None:
        """The error of its first run, if that crashed."""
        failure = self.results[0].failure
        return failure.detail if failure and failure.kind == Kind.CRASHED else None

    def as_observed(self) -> Launch:
        """Return the launch with how it took the input, and only the fixed names that it read."""
        launch, results = self.launch, self.good_results or self.results
        if results[0].took is None:  # the file system does not tell, so all the names are kept
            return replace(launch, takes=launch.takes or (FIXED_NAME if launch.reads else ""))
        reads = tuple(dict.fromkeys(path for result in results for path in result.read))
        is_settled = launch.program.is_called or launch.takes == PROMPT
        return replace(launch, reads=reads, takes=launch.takes if is_settled else results[0].took)


def _missing_examples(result: RunResult) -> str:
    """Name the examples that something else stood in for, if the solver failed a check."""
    absent = [path.name for path in result.read if filenames.is_absent_example(path)]
    return " and ".join([*result.examples, *absent]) if result.failed_assertion else ""


def _with_fewer_files(way: Way) -> Iterator[Launch]:
    """Yield its launch with the input at one name alone, since the others may be its own data.

    A file that we made up may be optional, so if all were made up, it is also tried without any.
    """
    read, plain = way.results[0].read, replace(way.launch, guessing=NO_GUESS, reads=())
    if len(read) > 1:
        yield from (replace(plain, reads=(path,)) for path in read)
    if read and not any(map(os.path.exists, read)):
        yield plain


class Search:
    """Searches the ways of one target, on one puzzle."""

    def __init__(self, ways: Ways, site: Site, limits: Limits) -> None:
        self.ways, self.site, self.limits = ways, site, limits

    def best_way(self, probes: Sequence[Case], limit: float) -> Way:
        """Return the first way that works, or else the one that got furthest."""
        failed: list[Way] = []
        launches = self.ways.launches(self.site.puzzle)
        for way in self._tried((x for x in launches if self._is_due(x, failed)), probes, limit):
            if way.good_results:
                return way
            failed.append(way)
            # A file that was spared may be its own input, on which it is only slow.
            if self.failure_of(way).kind == Kind.TIMED_OUT and not way.results[0].spared:
                break
        return max(failed, key=self._progress)

    def by_functions(self, probes: Sequence[Case], limit: float) -> Way | None:
        """Return a way that works by calling the functions of a script, if there is one."""
        launches = (x for x in self.ways.launches(self.site.puzzle) if x.program.is_called)
        firsts = unique(launches, lambda launch: launch.program.words)
        return next((way for way in self._tried(firsts, probes, limit) if way.good_results), None)

    def failure_of(self, way: Way) -> Failure:
        """Say why a way has no good run."""
        first, (kind, advice) = way.results[0], self.ways.if_unread(self.site.puzzle)
        unread = Failure(kind, f"it never read the input; {advice}")
        failure = first.failure or (unreadable(first) if way.has_read else unread)
        if failure.kind == Kind.TIMED_OUT and first.took == "" and not way.has_read:
            return failure._replace(detail=f"{failure.detail}, before it had read the input")
        if failure.kind != Kind.CRASHED:
            return failure
        if missing := _missing_examples(first):
            cause = f"it wants {missing}, which is not there; supply that, or skip the example"
        elif way.launch.guessing >= OTHER_FILES and first.read[1:]:
            names = " and ".join(path.name for path in first.read)
            cause = f"we cannot tell which of {names} is its input; name that with --reads"
        elif way.has_read or first.took is None:
            return failure
        else:
            cause = f"it failed before it read the input; {advice}"
        return Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{cause}")

    def _is_due(self, launch: Launch, failed: Sequence[Way]) -> bool:
        """Return whether a launch is worth trying, after these ways have failed.

        A script that crashes on its input is at fault, so its functions are not called yet. One
        that fails an assertion is most often checking its author's own answers.
        """
        firsts = (way.results[0] for way in failed if way.has_read)
        is_at_fault = any(each.failure and not each.failed_assertion for each in firsts)
        if is_at_fault and not self.ways.is_asked_for(launch):
            return False
        own = [way for way in failed if way.launch.program.words == launch.program.words]
        if any(way.has_read and way.crash for way in own):  # it may still want a file or a part
            has_arguments = bool(launch.arguments) and DAY not in launch.arguments
            is_told_more = has_arguments or launch.takes == PROMPT
            return is_told_more and launch.guessing <= own[0].launch.guessing
        if not own or launch.guessing <= own[0].launch.guessing:
            return True
        # More of its files are replaced only if it has read nothing else, and opens such a one.
        opens = any(launch.guessing in way.results[0].spared for way in own)
        return not any(way.has_read for way in own) and (opens or not launch.program.is_python)

    def try_launch(
        self, launch: Launch, probes: Sequence[Case], limit: float, crashes: int = RUNS_WANTED
    ) -> Way:
        """Run it on the probes, up to so many `crashes`. One may be the solver's own fault."""
        way = Way(launch, [])
        for case in probes:
            way.results.append(result := self.run(launch, case, limit))
            if sum(each.seconds for each in way.results) > 2 * limit or way.is_enough(crashes):
                break
            if way.is_good(result):
                limit = self.limits.later_probe(limit, result.seconds)
        return way

    def run(self, launch: Launch, case: Case, limit: float) -> RunResult:
        """Run it once in a fresh process, and put back every file that it was given."""
        runner, began = new_runner(launch, self.site), self.limits.clock()
        (result,) = runner.run([case], limit)
        seconds = self.limits.clock() - began
        runner.stop()
        for path in () if launch.in_place else {*launch.reads, *result.read}:
            self.site.mirror.restore(path)
        return result._replace(seconds=seconds)

    def _progress(self, way: Way) -> tuple[bool, ...]:
        """Rank a way that does not work. The one that got furthest tells the user most."""
        kind, own_failure = self.failure_of(way).kind, way.results[0].failure
        is_asked_for = self.ways.is_asked_for(way.launch)
        got_far = is_asked_for and (way.has_read or kind == Kind.TIMED_OUT)
        has_known_cause = is_asked_for and bool(own_failure and own_failure.kind == kind)
        has_failed = is_asked_for and kind not in (Kind.UNREAD, Kind.UNREADABLE)
        return got_far, has_failed, has_known_cause and not got_far, kind != Kind.UNREAD

    def _tried(
        self, launches: Iterable[Launch], probes: Sequence[Case], limit: float
    ) -> Iterator[Way]:
        hopeless: set[tuple[str, ...]] = set()
        has_read: set[tuple[object, ...]] = set()
        for launch in launches:
            words = launch.program.words
            if launch.program.is_called:
                yield from self._try_function(launch, probes, limit)
            elif words not in hopeless:
                # Crashing on the input once is the solver's doing. After that, one run is enough.
                crashes = 1 if (words, launch.folder) in has_read else RUNS_WANTED
                yield (way := self._try_program(launch, probes, limit, crashes))
                if way.is_hopeless and not way.results[0].spared:
                    hopeless.add(words)
                if way.has_read:
                    has_read.add((words, launch.folder))

    def _try_program(
        self, launch: Launch, probes: Sequence[Case], limit: float, crashes: int
    ) -> Way:
        """Try a program, and then again with the input at fewer names or at more."""
        way = self.try_launch(launch, probes, limit, crashes)
        if way.crash and not way.good_results and launch.guessing and crashes > 1:
            fewer = (self.try_launch(each, probes, limit, 1) for each in _with_fewer_files(way))
            way = next((each for each in fewer if each.good_results), way)
        if launch.program.is_python or launch.guessing == NO_GUESS or launch.takes == PROMPT:
            return way
        for _ in range(MOST_NAMES_FROM_ERRORS):
            if way.good_results or not (named := self._paths_in_error(way)):
                break
            reads = filenames.usable([*way.launch.reads, *named], max(USUAL_FILES, launch.guessing))
            if reads == way.launch.reads:
                break
            way = self.try_launch(replace(launch, reads=reads), probes, limit)
        return way

    def _paths_in_error(self, way: Way) -> list[Path]:
        result, mirror = way.results[0], self.site.mirror
        names = filenames.names_in_error(f"{result.stdout[-2000:]}\n{result.stderr[-4000:]}")
        paths = (filenames.joined(mirror.path_of(way.launch.folder), name) for name in names)
        return [mirror.original_of(path) for path in paths if path.is_relative_to(mirror.root)]

    def _try_function(self, launch: Launch, probes: Sequence[Case], limit: float) -> Iterator[Way]:
        """Try a function with the input in each form that it may take."""
        found, program = (
            FunctionRunner(launch, self.site).describe(probes[0], limit),
            launch.program,
        )
        if found.missing and self.ways.is_asked_for(launch):
            raise ValueError(f"cannot use {program.name}: {found.missing}")
        if found.failure:
            took = "" if found.failure.kind == Kind.CANNOT_RUN else "text"
            result = RunResult(probes[0], failure=found.failure, took=took)
            yield Way(replace(launch, takes=took), [result])
        if isinstance(program.function, tuple) and not program.function[1]:
            name = f"{' and '.join(found.names)} of {program.name}"
            launch = replace(launch, program=replace(program, name=name))
        said = self.ways.overrides.takes
        forms = [said] if said and found.forms and program.form != Form.LIBRARY else found.forms
        # Text in the wrong form often gives some number, but the same one for every input.
        constant = []
        for index, form in enumerate(forms):
            crashes = 1 if index else RUNS_WANTED
            way = self.try_launch(replace(launch, takes=form), probes, limit, crashes)
            if not way.good_results or way.varies:
                yield way
            elif not index:
                constant.append(way)
        yield from constant
