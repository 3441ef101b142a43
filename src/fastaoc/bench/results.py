"""A benchmark run as data. docs/bench.md describes each field."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

OK, WRONG, LEFT_OUT = "ok", "wrong", "left out"
WARM, GROWTH, PROCESS = "warm", "growth", "process"
KINDS = {WARM: "warm calls", GROWTH: "growth", PROCESS: "whole processes"}
PASSED, INCONCLUSIVE, REGRESSED = "passed", "inconclusive", "regressed"

Seconds = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]


@dataclass
class Row:
    """One contender's result. Times are seconds for one input."""

    name: str
    threads: int | None  # that it really used
    status: str = OK
    note: str = ""
    samples: list[Seconds] = field(default_factory=list)
    median: float | None = None
    spread: float | None = None
    speedup: float | None = None
    interval: list[float] | None = None
    change: float | None = None  # this median divided by that of a saved run
    change_interval: list[float] | None = None
    median_interval: list[float] | None = None
    rated: bool = False  # whether it gets a rank and a speed-up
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
    control: list[Seconds] = field(default_factory=list)  # timed before each sample
    waiting: list[Share] = field(default_factory=list)  # for a free core, in each sample
    controlled_change: float | None = None
    gate: str | None = None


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
