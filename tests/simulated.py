"""Verify a solver in this process, by a clock that counts its steps and never waits."""

import ast
import pickle
import traceback
from copy import copy
from functools import cache, partial
from itertools import tee
from pathlib import Path
from unittest.mock import patch

from fastaoc.files.given import read_data
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals import Failure, Kind, Limits, Rival, Usage
from fastaoc.rivals.answers.judging import AnswerSpec, Channel
from fastaoc.rivals.child.lookup import BOTH
from fastaoc.rivals.launch import Form, Launch, Program
from fastaoc.rivals.results import RunResult
from fastaoc.rivals.rival import Member
from fastaoc.rivals.running.runner import Runner
from fastaoc.verification import schedule, theories
from fastaoc.verification.checking import Check
from fastaoc.verification.puzzles.variants import with_flaws

CALL, STEP, READING = 0.01, 1e-5, 1e-3  # seconds for a call, a round of a `while`, and a look
DRAWING = 0.01  # seconds to draw an input and solve it
SIMULATING = 1e-8  # seconds to simulate a mistake, by the square of the bytes
LARGE = 5000  # bytes; a solver that takes steps is too slow for such a grid


class OutOfTime(BaseException):
    pass


class Clock:
    """Moves a little at each reading too, so that a loop which only simulates comes to an end."""

    now = 0.0

    def __call__(self):
        self.now += READING
        return self.now


class CountSteps(ast.NodeTransformer):
    def visit_While(self, node):
        self.generic_visit(node)
        node.body[:0] = ast.parse("step()").body
        return node


class Simulated(Runner):
    """Calls `solve` of the source, which may also call `sleep`."""

    is_whole_process = reads_once = False

    def __init__(self, source, clock):
        self.launch = Launch(Program(Form.FUNCTION, "solve", ("python",)), Path.cwd())
        self.code = compile(CountSteps().visit(ast.parse(source)), "s.py", "exec")
        self.clock, self.texts = clock, []
        self.stop()

    def stop(self):
        self.names = {"step": self.step, "sleep": self.sleep}

    reset = stop

    def step(self):
        self.steps_left -= 1
        self.sleep(STEP if self.steps_left > 0 else self.limit)

    def sleep(self, seconds):
        self.seconds += seconds
        if self.seconds >= self.limit:
            self.seconds = self.limit
            raise OutOfTime

    def run(self, cases, limit):
        (case,) = cases
        self.texts.append(case.text)
        # No walk or beam takes more steps than that, unless it never ends.
        size, self.limit, self.seconds = len(case.text), limit, CALL
        self.steps_left = 4 * size**2 + 1000 if size < LARGE else 0
        try:
            if "solve" not in self.names:
                exec(self.code, self.names)
            result = RunResult(case, returned={BOTH: list(self.names["solve"](case.text.decode()))})
        except OutOfTime:
            result = RunResult(case, failure=Failure(Kind.TIMED_OUT, "timed out"))
        except Exception as error:
            detail = "".join(traceback.format_exception_only(error))
            result = RunResult(case, failure=Failure(Kind.CRASHED, detail))
        self.usage = Usage(self.seconds)
        self.clock.now += self.seconds
        return [result]


def replayed(draw):
    """Wrap a source of seeded inputs, so that all the tests together draw each input once."""
    streams = {}

    def replay(puzzle, *arguments):
        key = puzzle, pickle.dumps(arguments)  # dice are alike if their state is
        if key not in streams:
            (streams[key],) = tee(draw(puzzle, *arguments), 1)
        return copy(streams[key])

    return replay


small_texts, full_size_texts = replayed(schedule.small_texts), replayed(schedule.full_size_texts)


@cache
def answer_with(flaws, text, part):
    """Simulate a mistake on an input, once for all the tests."""
    return with_flaws(text, *flaws).answer(part)


def hunt(source, puzzle, *inputs, budget=0.5, timeout=None, **options):
    """The check, the finished hunt, and the texts that the solver got."""
    limits = Limits(timeout, budget, Clock())
    runner = Simulated(source, limits.clock)
    check = Check(puzzle, read_data(inputs, puzzle), limits=limits, **options)
    rival = Rival([Member(runner, AnswerSpec(Channel.PARTS))])
    with patch.multiple(schedule, small_texts=small_texts, full_size_texts=full_size_texts):
        return check, check.hunt(rival, PUZZLES[puzzle]), runner.texts


def verify(source, puzzle, *inputs, **options):
    check, finished, _ = hunt(source, puzzle, *inputs, **options)

    def simulate(text, *flaws):
        check.limits.clock.now += SIMULATING * len(text) ** 2
        variant = with_flaws(text, *flaws)
        variant.answer = partial(answer_with, flaws, text)
        return variant

    def draw(*arguments):
        for text in small_texts(*arguments):
            check.limits.clock.now += DRAWING
            yield text

    with (
        patch.object(theories, "with_flaws", simulate),
        patch.object(schedule, "small_texts", draw),
    ):
        return check.conclude(finished)


def verdicts(source, puzzle, *inputs, **options):
    """The verdict on each part, without shrinking or naming the mistake."""
    findings = hunt(source, puzzle, *inputs, **options)[1].findings
    return [findings.verdict_on(part) for part in findings.parts]
