"""Which races make up a run."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import mean
from typing import Any, NamedTuple

from fastaoc import generate, solve
from fastaoc.bench import contenders, processes
from fastaoc.bench.contenders import BASELINE, Case, Contender
from fastaoc.bench.estimates import duration
from fastaoc.bench.forecast import Forecast
from fastaoc.bench.record import GROWTH, LEFT_OUT, PROCESS, WARM, Row, Table, digest
from fastaoc.bench.rounds import LARGEST_SHARE, race
from fastaoc.puzzles.catalogue import Puzzle

GENERATED_INPUTS = 24  # too many for a branch predictor to learn
MOST_GENERATED_BYTES = 1 << 21
MOST_INPUTS = 64
GROWTH_FACTORS = (0.25, 0.5, 1, 2, 4, 10)  # of the official size


class Field(NamedTuple):
    """Inputs of one puzzle and of like size. They are made only when their race is due."""

    puzzle: Puzzle
    texts: Callable[[], Sequence[bytes]]
    size: int | None = None  # if they are generated


def generated(puzzle: Puzzle, size: int | None = None) -> Field:
    side = size or puzzle.official_size

    def texts() -> list[bytes]:
        first = generate(puzzle.name, size=side)
        count = min(GENERATED_INPUTS, MOST_GENERATED_BYTES // len(first))
        return [first, *(generate(puzzle.name, seed=seed, size=side) for seed in range(1, count))]

    return Field(puzzle, texts, side)


def fields_of(puzzle: Puzzle, texts: list[bytes]) -> Iterator[Field]:
    """Inputs that differ more than twofold in size get tables of their own."""
    remaining = sorted(texts, key=len)
    while remaining:
        alike = [text for text in remaining if len(text) <= 2 * len(remaining[0])]
        remaining = remaining[len(alike) :]
        yield Field(puzzle, partial(list, alike[:: -(-len(alike) // MOST_INPUTS)]))


def growth_fields(puzzle: Puzzle, sizes: Sequence[int]) -> list[Field]:
    usual = [int(puzzle.official_size * factor) for factor in GROWTH_FACTORS]
    return [generated(puzzle, size) for size in sorted(set(sizes or usual))]


@dataclass
class Suite:
    threads: int
    budget: float  # seconds for each table
    folder: str  # for the files that whole processes read
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    programs: dict[str, processes.Program] = field(default_factory=dict)
    startup: bool = False
    progress: Callable[[float], None] = lambda _: None
    _forecasts: dict[tuple[object, ...], Forecast] = field(default_factory=dict)

    def run(self, kind: str, inputs: Field) -> Table:
        puzzle = inputs.puzzle
        cases = [Case(text, solve(text, puzzle.name)) for text in inputs.texts()]
        size, source = (
            round(mean(len(c.text) for c in cases)),
            "generated" if inputs.size else "given",
        )
        table = Table(kind, puzzle.name, source, len(cases), size, inputs.size, BASELINE)
        table.digest = digest(b"".join(sorted(digest(case.text) for case in cases))).hex()[:16]
        entrants = self._processes(puzzle) if kind == PROCESS else self._functions(puzzle, kind)
        excuses = [self._excuse(table, puzzle, entrant) for entrant in entrants]
        starters = [
            entrant for entrant, excuse in zip(entrants, excuses, strict=True) if not excuse
        ]
        race(table, starters, cases, self.budget, self.progress)
        for index, (entrant, excuse) in enumerate(zip(entrants, excuses, strict=True)):
            if excuse:
                table.rows.insert(index, Row(entrant.name, entrant.threads, LEFT_OUT, excuse))
        return table

    def _functions(self, puzzle: Puzzle, kind: str) -> list[Contender]:
        batches = [contenders.batch(puzzle.name, count) for count in sorted({1, self.threads})]
        rivals = [contenders.rival(puzzle.name, *named) for named in self.functions.items()]
        return [*contenders.engines(puzzle.name, self.threads), *batches * (kind == WARM), *rivals]

    def _processes(self, puzzle: Puzzle) -> list[Contender]:
        year, day = puzzle.name.split("/")
        entrants = processes.own_processes(self.folder)
        if self.startup:
            entrants += [processes.first_run(self.folder), *processes.yardsticks(self.folder)]
        for name, program in self.programs.items():
            words = [w.replace("{year}", year).replace("{day}", day) for w in program.arguments]
            entrants.append(
                processes.as_contender(name, program._replace(arguments=words), self.folder)
            )
        return entrants

    def _excuse(self, table: Table, puzzle: Puzzle, entrant: Contender) -> str | None:
        """Why the entrant stays out. At the official size, everybody gets at least one call."""
        official = puzzle.module("generator").text_size(puzzle.official_size)
        # The tuned engine has run already, to find the answers, and other programs time out.
        exempt = entrant.name.startswith("tuned") or (
            table.kind == PROCESS and entrant.name != BASELINE
        )
        if exempt or (table.kind != GROWTH and table.bytes <= 2 * official):
            return None
        key = (table.kind, puzzle.name, entrant.name, entrant.threads)
        if key not in self._forecasts:
            self._forecasts[key] = Forecast(puzzle, entrant)
        limit = self.budget * LARGEST_SHARE
        seconds = self._forecasts[key].seconds_for(table.bytes, limit)
        return (
            f"would pass the budget: about {duration(seconds)} a call" if seconds > limit else None
        )
