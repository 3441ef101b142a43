"""Who races. Our engines run as any rival does: each in a process of its own."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.model import Answer
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.commands import FILE
from fastaoc.rivals.function_runner import FunctionRunner
from fastaoc.rivals.invocation import Channel, Form, Invocation
from fastaoc.rivals.mirror import Mirror
from fastaoc.rivals.printout import Place
from fastaoc.rivals.program_runner import ProgramRunner
from fastaoc.rivals.python_ways import CALLEE
from fastaoc.rivals.rival import Member, Rival
from fastaoc.rivals.runners import Batch
from fastaoc.rivals.trial import Trial
from fastaoc.rivals.ways import hook_settings
from fastaoc.rivals.workspace import Workspace
from fastaoc.runtime.library import SETTING
from fastaoc.solver.batches import solve_many
from fastaoc.solver.single import solve

BASELINE, BATCHED = "python", "tuned, solve_many"
FIRST_RUN, FIRST_COMPILE = "tuned, first run", "tuned, first run (compiling)"
# What any Python program, and any ordinary Numba program, pays before it does anything.
YARDSTICKS = {"bare interpreter": "pass", "import numba": "import numba"}


class Contender(NamedTuple):
    name: str
    rival: Rival
    threads: int | None = None  # if it is one of our engines, called warm
    ours: bool = True
    rated: bool = True  # whether a rank and a speed-up make sense for it
    first_trial: Trial | None = None  # of a rival
    advice: str = ""  # for when it fails


def solve_singly(texts: list[bytes], puzzle: str, engine: str, threads: int) -> list[Answer]:
    return [solve(text, puzzle, engine=engine, threads=threads) for text in texts]


def solve_as_batch(texts: list[bytes], puzzle: str, threads: int) -> list[Any]:
    return list(solve_many(texts, puzzle, threads=threads))


class ColdRunner(ProgramRunner):
    """Each run has an empty cache."""

    def run(self, invocation: Invocation, texts: Sequence[bytes], limit: float) -> Batch:
        settings = {**invocation.settings, "FASTAOC_CACHE_DIR": str(self.workspace.new_folder())}
        return super().run(replace(invocation, settings=settings), texts, limit)


class Engines(NamedTuple):
    """Our own contenders for one puzzle. How they are run is known, so nothing is tried out."""

    workspace: Workspace
    puzzle: Puzzle
    names: Sequence[str]
    parts: tuple[int, ...]

    def warm(self, threads: int, *, batched: bool) -> Iterator[Contender]:
        counts = sorted({1, 1 if self.puzzle.brief else threads})
        for engine in self.names:
            for count in [1] if engine == BASELINE else counts:
                yield self._call(engine, count, partial(solve_singly, engine=engine))
        if batched and "tuned" in self.names:
            yield from (self._call(BATCHED, count, solve_as_batch) for count in counts)

    def processes(self, startup: bool) -> Iterator[Contender]:
        for engine in [engine for engine in self.names if engine != "direct"] or self.names:
            yield Contender(engine, self._solve(engine, ProgramRunner, {}))
        if startup:
            yield Contender(FIRST_RUN, self._solve("tuned", ColdRunner, {}), rated=False)
            yield Contender(
                FIRST_COMPILE, self._solve("tuned", ColdRunner, {SETTING: "jit"}), rated=False
            )
            for name, code in YARDSTICKS.items():
                yardstick = self._invocation(Form.COMMAND, sys.executable, "-P", "-c", code)
                yield Contender(name, self._rival(ProgramRunner, yardstick), rated=False)

    def _invocation(self, form: Form, *words: str) -> Invocation:
        return Invocation(form, "fastaoc", words, Path.cwd(), in_place=True, parts=self.parts)

    def _rival(self, runner: type[ProgramRunner | FunctionRunner], invocation: Invocation) -> Rival:
        unused = Mirror(self.workspace.new_folder(), self.workspace.root)
        return Rival([Member(runner(self.workspace, self.puzzle, unused), invocation)])

    def _call(self, name: str, threads: int, call: Callable[..., Any]) -> Contender:
        invocation = replace(
            self._invocation(Form.FUNCTION, sys.executable, *CALLEE),
            settings=hook_settings(list(map(os.path.abspath, sys.path))),
            function=pickle.dumps(partial(call, puzzle=self.puzzle.name, threads=threads)),
            takes="batch",
            channel=Channel.PARTS,
        )
        return Contender(name, self._rival(FunctionRunner, invocation), threads)

    def _solve(self, engine: str, runner: type[ProgramRunner], settings: dict[str, str]) -> Rival:
        """`fastaoc solve FILE`, whose row has the answers after the puzzle's name."""
        script = os.path.join(os.path.dirname(sys.executable), "fastaoc")
        start = [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "fastaoc"]
        options = [] if engine == "tuned" else ["--engine", engine]
        invocation = self._invocation(Form.COMMAND, *start, "solve", FILE, *options)
        places = {1: (Place(-1, before=self.puzzle.name),), 2: (Place(-1),)}
        own = {part: places[part] for part in self.parts}
        return self._rival(runner, replace(invocation, settings=settings, places=own))
