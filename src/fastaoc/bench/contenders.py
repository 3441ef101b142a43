"""Who races. Our engines run as any rival does: each in a process of its own."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fastaoc.model import Answer
from fastaoc.rivals.adapters import FILE, Command, Function, Rival, Setting
from fastaoc.rivals.children import Child
from fastaoc.rivals.trial import Reply, Trial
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


def warm_engines(
    setting: Setting, engines: Sequence[str], threads: int, *, batched: bool
) -> Iterator[Contender]:
    def contender(name: str, count: int, call: Callable[..., Any]) -> Contender:
        pickled = pickle.dumps(partial(call, puzzle=setting.puzzle.name, threads=count))
        return Contender(name, Function(setting, pickled, "batch"), count)

    counts = sorted({1, 1 if setting.puzzle.brief else threads})
    for engine in engines:
        for count in [1] if engine == BASELINE else counts:
            yield contender(engine, count, partial(solve_singly, engine=engine))
    if batched and "tuned" in engines:
        yield from (contender(BATCHED, count, solve_as_batch) for count in counts)


class OwnCommand(Command):
    """`fastaoc solve FILE`. If it is to be `cold`, each run has an empty cache."""

    def __init__(self, setting: Setting, engine: str, *settings: str, cold: bool = False) -> None:
        script = os.path.join(os.path.dirname(sys.executable), "fastaoc")
        start = [script] if os.access(script, os.X_OK) else [sys.executable, "-m", "fastaoc"]
        options = [] if engine == "tuned" else ["--engine", engine]
        super().__init__(setting, [*settings, *start, "solve", FILE, *options], in_place=True)
        self.cold = cold

    def _start(self, path: Path, part: int, stdin: Any) -> Child:
        if self.cold:
            self.environment["FASTAOC_CACHE_DIR"] = tempfile.mkdtemp(dir=self.workshop.root)
        return super()._start(path, part, stdin)

    def _read(self, printed: str) -> Reply:
        part1, part2 = printed.rpartition(f" {self.setting.puzzle.name} ")[2].split()[:2]
        return Reply([{1: int(part1), 2: int(part2) if part2.isdigit() else None}])


def own_processes(setting: Setting, engines: Sequence[str], startup: bool) -> Iterator[Contender]:
    for engine in [engine for engine in engines if engine != "direct"] or engines:
        yield Contender(engine, OwnCommand(setting, engine))
    if startup:
        yield Contender(FIRST_RUN, OwnCommand(setting, "tuned", cold=True), rated=False)
        compiling = OwnCommand(setting, "tuned", f"{SETTING}=jit", cold=True)
        yield Contender(FIRST_COMPILE, compiling, rated=False)
        for name, code in YARDSTICKS.items():
            yardstick = Command(setting, [sys.executable, "-c", code], in_place=True)
            yield Contender(name, yardstick, rated=False)
