"""A solver whose way of running is settled. It maps inputs to trials."""

import os
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.files.given import Case
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.answers.judging import AnswerSpec, Channel, judge
from fastaoc.rivals.answers.places import Place
from fastaoc.rivals.launch import BATCH, Form, Launch, Program
from fastaoc.rivals.results import Failure, Trial, Usage
from fastaoc.rivals.running.functions import CALLEE, FunctionRunner, SingleCallRunner
from fastaoc.rivals.running.programs import ProgramRunner
from fastaoc.rivals.running.runner import Runner, Site, hook_settings
from fastaoc.rivals.running.workspace import Workspace

# Takes a list of texts, and returns the call to time, whose result has the answers of each.
Prepare = Callable[..., Callable[[], Iterable[Any]]]


class Member(NamedTuple):
    """One program or function of a solver. A solver with one for each part has two."""

    runner: Runner
    answers: AnswerSpec | None = None  # None if it has never given one that could be read
    start_failure: Failure | None = None  # why there is no point in running it
    first_trials: Sequence[Trial] = ()  # from while it was discovered
    start_seconds: float = 0.0  # that a run in a fresh process took

    def describe(self) -> str:
        launch = self.runner.launch
        answers = self.answers.describe(launch.parts) if self.answers else []
        return "; ".join([*launch.describe(), *answers])

    def run(self, cases: Sequence[Case], limit: float) -> list[Trial]:
        parts = self.runner.launch.parts
        if self.start_failure:
            failure = self.start_failure._replace(part=parts[0] if len(parts) == 1 else None)
            return [Trial(case, parts, {}, (failure,)) for case in cases]
        return [judge(result, parts, self.answers) for result in self.runner.run(cases, limit)]


class Rival:
    """A solver that can be run. One that could not even be built has only a `start_failure`."""

    def __init__(self, members: Sequence[Member], start_failure: Failure | None = None) -> None:
        self.members = members
        runners = [each.runner for each in members]
        programs = [runner.launch.program for runner in runners]
        self.member_failures = [each.start_failure for each in members if each.start_failure]
        can_start = len(self.member_failures) < len(members)  # one program may, of two
        self.start_failure = None if can_start else start_failure or self.member_failures[0]
        self.parts = tuple(part for runner in runners for part in runner.launch.parts) or (1, 2)
        self.has_two_programs = len(members) > 1
        self.is_placed = any(each.answers for each in members)  # it has given readable answers
        self.doubts = [doubt for each in members if each.answers for doubt in each.answers.doubts]
        self.unsure = [part for each in members if each.answers for part in each.answers.unsure]
        self.is_called = any(program.is_called for program in programs)
        self.is_library = any(program.form == Form.LIBRARY for program in programs)
        self.python = next((each.words[0] for each in programs if each.is_python), None)
        self.whole_process = all(runner.is_whole_process for runner in runners)
        self.one_at_a_time = self.whole_process or any(each.reads_once for each in runners)
        self.build_seconds = sum(program.build_seconds or 0.0 for program in programs)
        self.start_seconds = max((each.start_seconds for each in members), default=0.0)
        self.usage = Usage()  # of the last run
        self.was_fresh = self.is_fresh = True  # the last run, and the next, start a process

    @property
    def first_trials(self) -> list[Trial]:
        """The trials of its discovery. Two programs were run apart, so only failures are kept."""
        trials = (trial for member in self.members for trial in member.first_trials)
        return [trial for trial in trials if not (self.has_two_programs and trial.is_right)]

    @property
    def pids(self) -> list[int]:
        return [member.runner.pid for member in self.members if member.runner.pid]

    def describe(self) -> str | None:
        """Say how it is run and where its answers are, or return None if it is not run."""
        how = "; then ".join(member.describe() for member in self.members)
        if self.one_at_a_time and self.is_called:
            how += "; each input got a fresh process"
        return how or None

    def run(self, cases: Sequence[Case], limit: float) -> list[Trial]:
        """Run it on the cases. Repeats may be left out, and one failure may stand for them all."""
        if not self.members:
            assert self.start_failure
            return [Trial(cases[0], self.parts, {}, (self.start_failure,))]
        if self.one_at_a_time:
            self.restart()
        self.usage, self.was_fresh, by_member = Usage(), self.is_fresh, []
        for member in self.members:
            by_member.append(member.run(cases, limit))
            self.usage = self.usage.then(member.runner.usage)
        self.is_fresh = bool(by_member[0][0].failures)  # which end a function's process
        return list(map(_joined, *by_member)) if self.has_two_programs else by_member[0]

    def restart(self) -> None:
        """Make the next run start a fresh process."""
        self.is_fresh = True
        for member in self.members:
            member.runner.stop()

    def reset(self) -> None:
        """Make the next run start a fresh process, in the folder as the user left it."""
        self.restart()
        for member in self.members:
            member.runner.reset()

    def isolate(self) -> None:
        """Give each input a fresh process, for a function that keeps state between calls."""
        self.one_at_a_time = True

    def metered(self, settings: Mapping[str, str], *, whole_process: bool = False) -> "Rival":
        """Return a twin whose whole usage is measured, with further environment variables.

        With `whole_process`, a function gets a process for each call, which is timed whole.
        """
        return self._twin(lambda launch: launch.with_settings(settings), whole_process)

    def called_through(self, prepare: Callable[[str, str], Prepare]) -> "Rival":
        """Return a twin of a shared library, which is called by a function of ours.

        `prepare` gives that function for the library's path and the name of its export.
        """

        def through(launch: Launch) -> Launch:
            path, name = map(str, launch.program.function)
            return _calling(launch, prepare(path, name))

        return self._twin(through, whole_process=False)

    def _twin(self, change: Callable[[Launch], Launch], whole_process: bool) -> "Rival":
        """Return the same solver in processes of its own. The two share files, so take turns."""
        self.restart()
        members = []
        for member in self.members:
            launch, site = change(member.runner.launch), member.runner.site
            runner = new_runner(launch, site._replace(is_metered=True), whole_process)
            members.append(member._replace(runner=runner))
        return Rival(members, self.start_failure)


def new_runner(launch: Launch, site: Site, whole_process: bool = False) -> Runner:
    """Return the runner for that kind of launch."""
    if not launch.program.is_called:
        return ProgramRunner(launch, site)
    return (SingleCallRunner if whole_process else FunctionRunner)(launch, site)


def from_function(
    prepare: Prepare, puzzle: Puzzle, parts: tuple[int, ...], workspace: Workspace
) -> Rival:
    """Make a rival of a function of ours, which needs no discovery."""
    program = Program(Form.FUNCTION, "fastaoc", (sys.executable, *CALLEE))
    launch = _calling(Launch(program, Path.cwd(), in_place=True, parts=parts), prepare)
    site = Site(workspace, workspace.new_mirror(), puzzle)
    return Rival([Member(new_runner(launch, site), AnswerSpec(Channel.PARTS))])


def from_command(
    words: Sequence[str], places: Mapping[int, Place], puzzle: Puzzle, workspace: Workspace
) -> Rival:
    """Make a rival of a command of ours, which prints each part at its place."""
    program = Program(Form.COMMAND, "fastaoc", tuple(words))
    launch = Launch(program, Path.cwd(), in_place=True, parts=tuple(places))
    answers = AnswerSpec(Channel.STDOUT, {part: (place,) for part, place in places.items()})
    site = Site(workspace, workspace.new_mirror(), puzzle)
    return Rival([Member(new_runner(launch, site), answers)])


def _calling(launch: Launch, prepare: Prepare) -> Launch:
    """Make the launch call `prepare`, in a process that can import what we can."""
    launch = launch.with_settings(hook_settings(list(map(os.path.abspath, sys.path))))
    program = replace(launch.program, function=pickle.dumps(prepare))
    return replace(launch, program=program, takes=BATCH)


def _joined(first: Trial, second: Trial) -> Trial:
    got, failures = {**first.got, **second.got}, first.failures + second.failures
    return Trial(first.case, first.parts + second.parts, got, failures)
