"""What the user has asked for, and the inputs for it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastaoc.engine.generation import generate
from fastaoc.engine.single import solve
from fastaoc.files.given import Case
from fastaoc.model import ENGINES
from fastaoc.puzzles.catalogue import Puzzle, check_size
from fastaoc.rivals import (
    Overrides,
    Solver,
)
from fastaoc.runtime.machine import cores

BUDGET, GROWTH_BUDGET = 16.0, 4.0  # seconds for each table
GENERATED_INPUTS = 24  # too many for a branch predictor to learn
MOST_GENERATED_BYTES = 1 << 21
GROWTH_FACTORS = (0.25, 0.5, 1, 2, 4, 10)  # of the official size


class Plan(NamedTuple):
    solvers: dict[str, Solver]
    puzzle: str | None = None
    given: Sequence[Case] = ()
    engines: Sequence[str] = ENGINES
    overrides: Overrides = Overrides()
    parts: Sequence[int] = ()  # each gets tables of its own
    threads: Sequence[int] = ()
    budget: float | None = None
    timeout: float = 60.0
    startup: bool = False
    sizes: Sequence[int] | None = None  # to measure growth at; if empty, the usual ones

    @property
    def seconds_for_a_table(self) -> float:
        return self.budget or (BUDGET if self.sizes is None else GROWTH_BUDGET)

    @property
    def thread_counts(self) -> list[int]:
        """Those that the machine has. None at all means that nobody is limited."""
        return sorted({cores(count) for count in self.threads})

    @property
    def measures_scaling(self) -> bool:
        return len(set(self.threads)) > 1


class InputSet(NamedTuple):
    """Inputs of like size: given ones, or else a size to generate when the race is due."""

    given: Sequence[Case] = ()
    size: int | None = None


def generated(puzzle: Puzzle, size: int | None) -> Iterator[Case]:
    size = check_size(puzzle, size)
    count = min(GENERATED_INPUTS, MOST_GENERATED_BYTES // puzzle.text_size(size))
    for seed in range(max(1, count)):
        text = generate(puzzle.name, seed=seed, size=size)
        name = f"`fastaoc generate {puzzle.name} --size {size} --seed {seed}`"
        yield Case(text, solve(text, puzzle.name), name)


def input_sets_of(plan: Plan, puzzle: Puzzle) -> list[InputSet]:
    """Given inputs that differ more than twofold in size get tables of their own."""
    if plan.sizes is not None:
        sizes = plan.sizes or [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
        return [InputSet(size=check_size(puzzle, size)) for size in sorted(set(sizes))]
    if not plan.given:
        return [InputSet(size=puzzle.official_size)]
    groups: list[list[Case]] = []
    own = (case for case in plan.given if case.answer.puzzle == puzzle.name)
    for case in sorted(own, key=lambda case: len(case.text)):
        if not groups or len(case.text) > 2 * len(groups[-1][0].text):
            groups.append([])
        groups[-1].append(case)
    return [InputSet(group) for group in groups]
