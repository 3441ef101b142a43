"""What the user has asked for, and the inputs for it. The command and `race` both check it here."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fastaoc.bench.results import GROWTH, WARM, Run
from fastaoc.engine.generation import generate
from fastaoc.engine.single import Options, solve
from fastaoc.files.given import Case
from fastaoc.model import ENGINES, percent, whole_number
from fastaoc.puzzles.catalogue import PUZZLES, Puzzle, check_size, named
from fastaoc.rivals import InPlace, Limits, Overrides, Solver, is_command, name_of
from fastaoc.runtime.machine import cores

GENERATED_INPUTS = 24  # too many for a branch predictor to learn
MOST_GENERATED_BYTES = 1 << 21
GROWTH_FACTORS = (0.25, 0.5, 1, 2, 4, 10)  # of the official size


class InputSet(NamedTuple):
    """Inputs of like size: given ones, or else a size to generate when the race is due."""

    given: Sequence[Case] = ()
    size: int | None = None


@dataclass
class Plan:
    """The options of a run. Raises ValueError or TypeError for a wrong one."""

    solvers: dict[str, Solver] = field(default_factory=dict)
    puzzle: str | None = None
    given: Sequence[Case] = ()
    engines: Sequence[str] = ENGINES
    overrides: Overrides = field(default_factory=Overrides)
    parts: Sequence[int] = ()  # each gets tables of its own
    threads: Sequence[int] = ()
    budget: float | None = None
    timeout: float = 60.0
    startup: bool = False
    sizes: Sequence[int] | None = None  # to measure growth at; if empty, the usual ones
    since: Sequence[str] = ()  # git revisions
    compare: Run | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        self.puzzles = [named(self.puzzle)] if self.puzzle is not None else list(PUZZLES.values())
        self.parts, self.threads = _numbers("part", self.parts), _numbers("threads", self.threads)
        self.sizes = None if self.sizes is None else _numbers("sizes", self.sizes)
        self.limits()
        for engine in self.engines or ENGINES:
            Options(None, max(self.parts, default=None), engine, None)
        self.engines = [engine for engine in ENGINES if engine in self.engines]
        if self.threshold is not None:
            percent("threshold", self.threshold)
        self._check_together()
        self.puzzles = [each for each in self.puzzles if self.input_sets(each)]
        for puzzle in self.puzzles:
            self.growth_sets(puzzle)

    def _check_together(self) -> None:
        if not (self.engines or self.solvers):
            raise ValueError("there is nobody to race; name an engine or a solver")
        if self.given and self.sizes is not None:
            raise ValueError("sizes generates its own inputs, so it takes no others")
        if self.threshold is not None and not (self.compare or self.since):
            raise ValueError("threshold needs since or compare")
        if self.since and self.compare:
            raise ValueError("since and compare each give the change; choose one")
        if self.since and not self.solvers:
            raise ValueError("since needs a solver of yours to race")

    def limits(self, kind: str = WARM) -> Limits:
        """Return the limits on a table of that kind."""
        usual = Limits.GROWTH_TABLE if kind == GROWTH else Limits.TABLE
        return Limits(self.timeout, usual if self.budget is None else self.budget)

    @property
    def thread_counts(self) -> list[int]:
        """The counts that the machine has. An empty list means that nobody is limited."""
        return sorted({cores(count) for count in self.threads})

    @property
    def measures_scaling(self) -> bool:
        return len(self.threads) > 1

    @property
    def has_main_table(self) -> bool:
        """Whether calls are ranked at one size, which compiling and threads need."""
        return self.sizes is None or self.startup or bool(self.threads)

    def input_sets(self, puzzle: Puzzle) -> list[InputSet]:
        """Return the inputs of the main tables. Those over twofold apart in size are kept apart."""
        if not self.given:
            return [InputSet(size=puzzle.official_size)]
        groups: list[list[Case]] = []
        own = (case for case in self.given if case.answer.puzzle == puzzle.name)
        for case in sorted(own, key=lambda case: len(case.text)):
            if not groups or len(case.text) > 2 * len(groups[-1][0].text):
                groups.append([])
            groups[-1].append(case)
        return [InputSet(group) for group in groups]

    def growth_sets(self, puzzle: Puzzle) -> list[InputSet]:
        if self.sizes is None:
            return []
        sizes = self.sizes or [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
        return [InputSet(size=check_size(puzzle, size)) for size in sizes]


def _numbers(name: str, numbers: Iterable[int]) -> list[int]:
    return sorted({whole_number(name, number, least=1) for number in numbers})


def several(given: Any) -> list[Any]:
    """Make a list of an argument that may be one value, several or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def generated(puzzle: Puzzle, size: int | None) -> Iterator[Case]:
    size = check_size(puzzle, size)
    count = min(GENERATED_INPUTS, MOST_GENERATED_BYTES // puzzle.text_size(size))
    for seed in range(max(1, count)):
        text = generate(puzzle.name, seed=seed, size=size)
        name = f"`fastaoc generate {puzzle.name} --size {size} --seed {seed}`"
        yield Case(text, solve(text, puzzle.name), name)


def is_large(puzzle: Puzzle, cases: Sequence[Case]) -> bool:
    return len(cases[-1].text) > 2 * puzzle.text_size(puzzle.official_size)


def by_name(solvers: Any) -> dict[str, Solver]:
    """Give each solver a name of its own. Takes one, several or a dict; a text may have NAME=."""
    if isinstance(solvers, Mapping):
        pairs = [(str(name), solver) for name, solver in solvers.items()]
    else:
        alone = callable(solvers) or isinstance(solvers, str | os.PathLike)
        pairs = list(map(_with_name, [solvers] if alone else solvers))
    named: dict[str, Solver] = {}
    for name, solver in pairs:
        if name in named and isinstance(solver, str):
            name = solver  # with its folder
        while name in named or name in ENGINES:
            name += "'"
        named[name] = solver
    return named


def _with_name(solver: Solver) -> tuple[str, Solver]:
    """Split off NAME=. The = of `LC_ALL=C ./day06` or `./day06 --part=2` belongs to the command."""
    if not isinstance(solver, str | os.PathLike):
        return name_of(solver), solver
    text = solver if isinstance(solver, str) else os.fspath(solver)
    name, sign, rest = text.partition("=")
    is_whole = is_command(text) and (" " in name or name.isupper() or not is_command(rest))
    if sign and not (is_whole or isinstance(text, InPlace) or os.path.exists(text)):
        return name, rest
    return text if is_command(text) else os.path.basename(text.rstrip("/\\")) or text, text
