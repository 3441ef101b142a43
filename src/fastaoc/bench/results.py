"""A run as data. docs/bench.md describes each field."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Annotated, Any

import msgspec
from boltons.iterutils import bucketize

FORMAT, VERSION = "fastaoc-bench", 1
OK, WRONG, LEFT_OUT = "ok", "wrong", "left out"
WARM, GROWTH, PROCESS = "warm", "growth", "process"
KINDS = {WARM: "warm calls", GROWTH: "growth", PROCESS: "whole processes"}
PASSED, INCONCLUSIVE, REGRESSED = "passed", "inconclusive", "regressed"

Seconds = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
Factor = Annotated[float, msgspec.Meta(gt=0, le=1e30)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]
Interval = Annotated[list[float], msgspec.Meta(min_length=2, max_length=2)]


class Role(StrEnum):
    """What a contender is there for, in the order of the story. Ours are named by their role."""

    PYTHON = "python"
    DIRECT = "direct"
    TUNED = "tuned"
    MANY = "tuned, solve_many"
    TABLE = "tuned, solve_table"
    FIRST_RUN = "tuned, first run"
    FIRST_COMPILE = "tuned, first run (compiling)"
    INTERPRETER = "bare interpreter"
    NUMBA = "import numba"
    RIVAL = "rival"


ENGINE_ROLES = (Role.PYTHON, Role.DIRECT, Role.TUNED, Role.MANY, Role.TABLE)
BATCH_ROLES = (Role.MANY, Role.TABLE)
# What any Python program, and any ordinary Numba program, pays before it does anything.
YARDSTICKS = {Role.INTERPRETER: "pass", Role.NUMBA: "import numba"}


@dataclass(eq=False)
class Row:
    """One contender's result. Times are seconds for one input."""

    name: str
    threads: int | None  # that it really used
    status: str = OK
    note: str = ""
    samples: list[Seconds] = field(default_factory=list)
    median: Seconds | None = None
    spread: float | None = None
    speedup: Factor | None = None
    interval: Interval | None = None
    change: Factor | None = None  # its time over that of the saved run, or of the revision
    change_interval: Interval | None = None
    median_interval: Interval | None = None
    rated: bool = False  # whether a rank and a speed-up make sense for it
    rank: int | None = None  # rows that are tied have the same
    timed: int | None = None  # on how many of the inputs
    verdict: str | None = None  # as `verify` has them
    file: str | None = None  # on which it failed
    how: str | None = None  # it was run, in words
    parts: list[int] | None = None  # that it answered
    rival: bool = False
    thread_limit: int | None = None
    peak_bytes: int | None = None
    compile_seconds: float | None = None
    setup_seconds: float | None = None  # of that, what its samples do not pay again
    overtakes_after: int | None = None  # so many inputs, it is ahead of pure Python
    exponent: float | None = None  # of its time over the input's bytes, in all the growth tables
    source_digest: str | None = None
    commit: str | None = None
    modified: bool | None = None  # since that commit
    control: list[Seconds] = field(default_factory=list)  # timed in each sample's round
    waiting: list[Share] = field(default_factory=list)  # for a free core, in each sample
    controlled_change: Factor | None = None
    gate: str | None = None
    role: str = ""
    whole_process: bool = False
    heats: list[int] = field(default_factory=list)  # how many of the samples each one gave
    exceeded: Seconds | None = None  # the limit that one call passed
    gain: Factor | None = None
    gain_interval: Interval | None = None
    gain_over: str | None = None  # a row's name, which is its own if it gained from threads
    exponent_interval: Interval | None = None
    previous: Seconds | None = None  # the median in the saved run
    version_of: str | None = None  # the rival's name, if this is an earlier version of it
    age: int = 0  # of that version: the newest revision is 1

    @property
    def times(self) -> list[float]:
        """The samples, less any wait for a free core."""
        if len(self.waiting) != len(self.samples):
            return self.samples
        return [x * (1 - share) for x, share in zip(self.samples, self.waiting, strict=True)]

    @property
    def place_in_story(self) -> tuple[int, str, int, int]:
        """A key that puts each step after the one before it."""
        step = list(Role).index(Role(self.role)) if self.role in list(Role) else len(Role)
        return step, self.version_of or self.name, -self.age, self.thread_limit or 0


@dataclass
class Table:
    """One race."""

    kind: str
    puzzle: str
    source: str  # where the inputs came from
    inputs: int
    bytes: int  # of one input, on average
    size: int | None  # as `generate` takes it, if they were generated
    baseline: str | None = None
    digest: str = ""  # of the inputs, to tell whether a saved run had the same
    noisy: bool = False
    parts: list[int] | None = None  # that were solved; an early run does not say
    load: float | None = None  # how many cores other programs kept busy meanwhile
    rows: list[Row] = field(default_factory=list)

    @property
    def pure_python(self) -> Row | None:
        return next((row for row in self.rows if row.role == Role.PYTHON and row.median), None)


Series = list[tuple[Table, Row]]


@dataclass
class Run:
    created: str
    machine: dict[str, Any]
    versions: dict[str, str]
    threads: int
    thread_counts: list[int] = field(default_factory=list)  # if several were asked for
    tables: list[Table] = field(default_factory=list)

    def rows(self) -> Iterator[tuple[Table, Row]]:
        return ((table, row) for table in self.tables for row in table.rows)

    def grouped(self) -> list[list[Table]]:
        """Return what is shown as one table: all the sizes of one work's growth, or one race."""
        groups = bucketize(
            self.tables, lambda t: (t.puzzle, str(t.parts)) if t.kind == GROWTH else id(t)
        )
        return list(groups.values())

    def as_json(self) -> str:
        text = json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, indent=1)
        inside_list = r"(?<=[\[\d,])\n +(?=-?\d)|(?<=\d)\n +(?=\])"
        return re.sub(inside_list, "", text) + "\n"


def over_sizes(tables: list[Table]) -> list[Series]:
    """Return each contender's rows in the tables of growth."""
    points = [(table, row) for table in tables for row in table.rows]
    return list(bucketize(points, lambda point: (point[1].name, point[1].thread_limit)).values())
