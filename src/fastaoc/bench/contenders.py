"""Who races. Our engines run as any rival does: each in a process of its own."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from fastaoc.bench.engine_calls import Prepared, prepare_loop, prepare_many, prepare_table
from fastaoc.bench.plan import Plan
from fastaoc.bench.provenance import Provenance
from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    FILE,
    NEW_FOLDER,
    Place,
    Rival,
    Trial,
    Workspace,
    from_command,
    from_function,
)
from fastaoc.runtime.library import SETTING
from fastaoc.runtime.machine import cores

BASELINE, BATCHED, TABLED = "python", "tuned, solve_many", "tuned, solve_table"
FIRST_RUN, FIRST_COMPILE = "tuned, first run", "tuned, first run (compiling)"
# What any Python program, and any ordinary Numba program, pays before it does anything.
YARDSTICKS = {"bare interpreter": "pass", "import numba": "import numba"}


class Contender(NamedTuple):
    name: str
    rival: Rival
    thread_limit: int | None = None
    how: str | None = None
    ours: bool = True
    rated: bool = True  # whether a rank and a speed-up make sense for it
    needs_threads: bool = False  # its row is dropped if it leaves them idle
    note: str = ""
    stays_out: bool = False  # for the reason in the note
    parts: tuple[int, ...] | None = None  # whose work it does, if not only those it is judged on
    first_trial: Trial | None = None  # of a rival
    advice: str = ""  # for when it fails
    provenance: Provenance = Provenance()


class Engines(NamedTuple):
    """Our own contenders for one puzzle. How they are run is known, so nothing is tried out."""

    workspace: Workspace
    puzzle: Puzzle
    plan: Plan
    parts: tuple[int, ...]

    @property
    def part(self) -> int | None:
        return self.parts[0] if len(self.parts) == 1 else None

    def warm(self, *, meets_native_loop: bool) -> Iterator[Contender]:
        """A library is called in a native loop, and `solve_table` is ours."""
        plan = self.plan
        counts = sorted({1, *(plan.thread_counts or [cores()])})
        counts = [1] if self.puzzle.brief and not plan.measures_scaling else counts
        for engine in plan.engines:
            for count in [1] if engine == BASELINE else counts:
                yield self._call(engine, "solve", prepare_loop, engine, count)
        if plan.sizes is None and "tuned" in plan.engines:
            for count in counts:
                yield self._call(BATCHED, "solve_many", prepare_many, "tuned", count)
                if meets_native_loop:
                    yield self._call(TABLED, "solve_table", prepare_table, "tuned", count)

    def processes(self) -> Iterator[Contender]:
        for engine in self.plan.engines:
            limits: Sequence[int | None] = self.plan.thread_counts or [None]
            for limit in limits[: 1 if engine == BASELINE else None]:
                yield self._solve(engine, engine, limit)
        if self.plan.startup:
            yield self._first_run(FIRST_RUN, {})
            yield self._first_run(FIRST_COMPILE, {SETTING: "jit"})
            for name, code in YARDSTICKS.items():
                words = (sys.executable, "-P", "-c", code)
                rival = from_command(words, {}, self.puzzle, self.workspace).metered({})
                yield Contender(name, rival, how=f"ran python -c {code!r}", rated=False, parts=())

    def _call(
        self, name: str, function: str, prepare: Callable[..., Prepared], engine: str, threads: int
    ) -> Contender:
        options = {"part": self.part, "engine": engine, "threads": threads}
        prepared = partial(prepare, puzzle=self.puzzle.name, **options)
        rival = from_function(prepared, self.puzzle, self.parts, self.workspace)
        said = ", ".join(f"{option}={value!r}" for option, value in options.items() if value)
        return Contender(
            name,
            rival.metered({}),
            threads,
            how=f"called fastaoc.{function} with {said}",
            needs_threads=threads > 1 and not self.plan.measures_scaling,
        )

    def _first_run(self, name: str, settings: dict[str, str]) -> Contender:
        usual = self._solve(name, "tuned", None)
        said = "".join(f" and {setting}={value}" for setting, value in settings.items())
        rival = usual.rival.metered({"FASTAOC_CACHE_DIR": NEW_FOLDER, **settings})
        return usual._replace(
            rival=rival, how=f"{usual.how}, with an empty cache{said}", rated=False
        )

    def _solve(
        self,
        name: str,
        engine: str,
        threads: int | None,
    ) -> Contender:
        """`fastaoc solve FILE`, which prints one part bare, and both after the puzzle's name."""
        script = os.path.join(os.path.dirname(sys.executable), "fastaoc")
        start = [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "fastaoc"]
        said = {"engine": engine != "tuned" and engine, "part": self.part, "threads": threads}
        options = [f"--{option}={value}" for option, value in said.items() if value]
        both = {1: Place(-1, before=self.puzzle.name), 2: Place(-1)}
        places = {self.part: Place(-1)} if self.part else both
        words = [*start, "solve", FILE, *options]
        rival = from_command(words, places, self.puzzle, self.workspace).metered({})
        return Contender(name, rival, threads, " ".join(["ran fastaoc solve FILE", *options]))
