"""Try the ways of running a target until one reads the input and ends well.

Whether its answers are right plays no part here: this module never looks at an expected answer.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import filenames
from fastaoc.rivals.answers import has_numbers, is_declined, returned_parts, unreadable
from fastaoc.rivals.child.redirect import USUAL_FILES
from fastaoc.rivals.failures import Failure, Kind
from fastaoc.rivals.function_runner import FunctionRunner
from fastaoc.rivals.invocation import FIXED_NAME, PROMPT, Form, Invocation
from fastaoc.rivals.program_runner import ProgramRunner
from fastaoc.rivals.runners import Output, Runner
from fastaoc.rivals.trial import Case
from fastaoc.rivals.ways import Way, Ways

RUNS_WANTED = 3
MOST_NAMES_FROM_ERRORS = 3
# Once a run has ended, the others may take so many times as long, and at least so many seconds.
SLOWING, LEAST_LIMIT = 30, 3.0
UNREAD = (
    "it never read the input; if it opens a file, name that with --reads PATH, "
    "and in a command write {} for the file"
)


class Attempt(NamedTuple):
    """One way, and its runs."""

    runner: Runner
    invocation: Invocation
    runs: list[tuple[Case, Output]]
    is_asked_for: bool = True

    @property
    def good_runs(self) -> list[tuple[Case, Output]]:
        return [(case, output) for case, output in self.runs if self.is_good(output)]

    def is_good(self, output: Output) -> bool:
        """A command in the user's own folder may read the user's own input."""
        has_read = output.took != "" or self.invocation.in_place
        return has_read and not output.failure and (has_numbers(output) or is_declined(output))

    def is_enough(self, crashes: int) -> bool:
        """Whether further runs would tell nothing new."""
        good, last = len(self.good_runs), self.runs[-1][1]
        if is_declined(last) or good >= RUNS_WANTED - bool(returned_parts(last.returned)):
            return True
        crashed = last.took != "" and last.failure and last.failure.kind == Kind.CRASHED
        return not good and not (crashed and len(self.runs) < crashes)

    @property
    def has_read(self) -> bool:
        return self.invocation.in_place or any(output.took for _, output in self.runs)

    @property
    def failure(self) -> Failure:
        """Why it has no good run."""
        output = self.runs[0][1]
        failure = output.failure or (
            unreadable(output) if self.has_read else Failure(Kind.UNREAD, UNREAD)
        )
        if failure.kind == Kind.TIMED_OUT and output.took == "" and not self.has_read:
            return failure._replace(detail=f"{failure.detail}, before it had read the input")
        if failure.kind != Kind.CRASHED:
            return failure
        if missing := self._missing_examples():
            cause = f"it wants {missing}, which is not there; supply that, or skip the example"
        elif self.has_read or output.took is None:
            return failure
        else:
            cause = "it failed before it read the input; if it wants a file, say so with --reads"
        return Failure(Kind.CANNOT_RUN, f"{failure.detail}\n{cause}")

    def _missing_examples(self) -> str:
        """The input stood in for them, which fails a solver that checks the example's answers."""
        output = self.runs[0][1]
        absent = [path.name for path in output.read if filenames.is_absent_example(path)]
        return " and ".join([*output.examples, *absent]) if output.failed_assertion else ""

    @property
    def progress(self) -> tuple[bool, ...]:
        """Of the ways that do not work, the one that got furthest tells the user most."""
        kind, own_failure = self.failure.kind, self.runs[0][1].failure
        got_far = self.is_asked_for and (self.has_read or kind == Kind.TIMED_OUT)
        has_known_cause = self.is_asked_for and bool(own_failure and own_failure.kind == kind)
        has_failed = self.is_asked_for and kind not in (Kind.UNREAD, Kind.UNREADABLE)
        return got_far, has_failed, has_known_cause and not got_far, kind != Kind.UNREAD

    @property
    def is_hopeless(self) -> bool:
        """Other arguments cannot help."""
        failure = self.runs[0][1].failure
        return bool(failure and failure.kind != Kind.CRASHED)


class Search:
    """For one target on one puzzle."""

    def __init__(self, ways: Ways, puzzle: Puzzle) -> None:
        self.ways, self.puzzle = ways, puzzle
        self._runners: dict[bool, Runner] = {}

    def best_of_all(
        self, probes: Sequence[Case], limit: float, *, is_last_resort: bool = False
    ) -> Attempt:
        """The first way that works, or else the one that got furthest.

        A script that crashes on its input is at fault, so its functions are called only as a last
        resort. One that fails an assertion is most often checking its author's own answers.
        """
        attempts: list[Attempt] = []

        def is_due(way: Way) -> bool:
            crashed = (
                each for each in attempts if each.has_read and each.failure.kind == Kind.CRASHED
            )
            is_at_fault = any(not each.runs[0][1].failed_assertion for each in crashed)
            return way.is_asked_for or is_last_resort or not is_at_fault

        for attempt in self._attempts(filter(is_due, self.ways.all(self.puzzle)), probes, limit):
            if attempt.good_runs:
                return attempt
            attempts.append(attempt)
            if attempt.failure.kind == Kind.TIMED_OUT:
                break
        return max(attempts, key=lambda attempt: attempt.progress)

    def attempt(
        self,
        invocation: Invocation,
        probes: Sequence[Case],
        limit: float,
        crashes: int = RUNS_WANTED,
    ) -> Attempt:
        """The way is given up after so many `crashes`. One alone may be the solver's own fault."""
        attempt = Attempt(self._runner(invocation), invocation, [])
        for case in probes:
            output = self.run(invocation, case, limit)
            attempt.runs.append((case, output))
            is_slow = sum(each.seconds for _, each in attempt.runs) > 2 * limit
            if is_slow or attempt.is_enough(crashes):
                break
            if attempt.is_good(output):
                limit = min(limit, max(LEAST_LIMIT, SLOWING * output.seconds))
        return attempt

    def run(self, invocation: Invocation, case: Case, limit: float) -> Output:
        """In a fresh process, and with every file that it was given put back afterwards."""
        runner = self._runner(invocation)
        began = time.monotonic()
        batch = runner.run(invocation, [case.text], limit)
        seconds = time.monotonic() - began
        runner.stop()
        output = batch.outputs[0][1]
        for path in {*invocation.reads, *output.read} if not invocation.in_place else ():
            self.ways.mirror.restore(path)
        return output._replace(seconds=seconds)

    def _runner(self, invocation: Invocation) -> Runner:
        if invocation.is_called not in self._runners:
            setting = self.ways.workspace, self.puzzle, self.ways.mirror
            runner = (
                FunctionRunner(*setting)
                if invocation.is_called
                else ProgramRunner(*setting, self.ways.rebuild)
            )
            self._runners[invocation.is_called] = runner
        return self._runners[invocation.is_called]

    def _attempts(
        self, ways: Iterable[Way], probes: Sequence[Case], limit: float
    ) -> Iterator[Attempt]:
        hopeless: set[tuple[str, ...]] = set()
        has_read: set[tuple[object, ...]] = set()
        for invocation, is_asked_for in ways:
            start = invocation.words, invocation.folder
            if invocation.is_called:
                found = self._of_function(invocation, is_asked_for, probes, limit)
                yield from (attempt._replace(is_asked_for=is_asked_for) for attempt in found)
            elif invocation.words not in hopeless:
                # Crashing on the input once is the solver's doing. After that, one run is enough.
                attempt = self._of_program(invocation, probes, limit, start not in has_read)
                hopeless |= {invocation.words} if attempt.is_hopeless else set()
                has_read |= {start} if attempt.has_read else set()
                yield attempt

    def _of_program(
        self, invocation: Invocation, probes: Sequence[Case], limit: float, is_patient: bool
    ) -> Attempt:
        """An error may name the file that it wants."""
        attempt = self.attempt(invocation, probes, limit, RUNS_WANTED if is_patient else 1)
        if invocation.form not in (Form.SOURCE, Form.COMMAND) or invocation.in_place:
            return attempt
        for _ in range(MOST_NAMES_FROM_ERRORS):
            if attempt.good_runs or not (named := self._named_in(attempt)):
                break
            level = max(USUAL_FILES, invocation.guessing)
            reads = filenames.usable([*attempt.invocation.reads, *named], level)
            if reads == attempt.invocation.reads:
                break
            attempt = self.attempt(replace(invocation, reads=reads), probes, limit)
        return attempt

    def _named_in(self, attempt: Attempt) -> list[Path]:
        output, mirror = attempt.runs[0][1], self.ways.mirror
        if attempt.invocation.takes == PROMPT:
            return []
        folder = mirror.path_of(attempt.invocation.folder)
        names = filenames.names_in_error(f"{output.stdout[-2000:]}\n{output.stderr[-4000:]}")
        paths = (filenames.joined(folder, name) for name in names)
        return [mirror.original_of(path) for path in paths if path.is_relative_to(mirror.root)]

    def _of_function(
        self, invocation: Invocation, is_asked_for: bool, probes: Sequence[Case], limit: float
    ) -> Iterator[Attempt]:
        runner = self._runner(invocation)
        assert isinstance(runner, FunctionRunner)
        found = runner.describe(invocation, probes[0].text, limit)
        if found.missing and is_asked_for:
            raise ValueError(f"cannot use {invocation.name}: {found.missing}")
        if found.failure:
            took = "text" if found.failure.kind != Kind.CANNOT_RUN else ""
            output = Output(failure=found.failure, took=took)
            yield Attempt(runner, replace(invocation, takes=took), [(probes[0], output)])
        if isinstance(invocation.function, tuple) and not invocation.function[1]:
            invocation = replace(
                invocation, name=f"{' and '.join(found.names)} of {invocation.name}"
            )
        said = self.ways.overrides.takes
        forms = [said] if said and found.forms and invocation.form != Form.LIBRARY else found.forms
        # Text in the wrong form often gives some number, but the same one for every input.
        constant = []
        for index, form in enumerate(forms):
            attempt = self.attempt(
                replace(invocation, takes=form), probes, limit, 1 if index else RUNS_WANTED
            )
            if not attempt.good_runs or _varies(attempt):
                yield attempt
            elif not index:
                constant.append(attempt)
        yield from constant


def _varies(attempt: Attempt) -> bool:
    results = {
        repr(returned_parts(o.returned) or (o.returned, o.stdout)) for _, o in attempt.good_runs
    }
    return len(results) > 1 or len(attempt.good_runs) == 1


def as_observed(attempt: Attempt) -> Invocation:
    """With how it took the input, and only the fixed names that it did read."""
    invocation = attempt.invocation
    outputs = [output for _, output in attempt.good_runs or attempt.runs]
    if outputs[0].took is None:  # the file system does not tell, so all the names are kept
        return replace(invocation, takes=invocation.takes or FIXED_NAME * bool(invocation.reads))
    reads = tuple(dict.fromkeys(path for output in outputs for path in output.read))
    takes = (
        invocation.takes if invocation.is_called or invocation.takes == PROMPT else outputs[0].took
    )
    return replace(invocation, reads=reads, takes=takes)
