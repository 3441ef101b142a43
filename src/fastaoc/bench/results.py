"""A benchmark run as data."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec

OK, WRONG, LEFT_OUT = "ok", "wrong", "left out"
WARM, GROWTH, PROCESS = "warm", "growth", "process"
KINDS = {WARM: "warm calls", GROWTH: "growth", PROCESS: "whole processes"}


@dataclass
class Row:
    """One contender's result. Times are seconds for one input."""

    name: str
    threads: int | None
    status: str = OK
    note: str = ""
    samples: list[Annotated[float, msgspec.Meta(gt=0, le=1e9)]] = field(default_factory=list)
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
    how: str | None = None  # a rival was run, in words
    parts: list[int] | None = None  # that it answered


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
    rows: list[Row] = field(default_factory=list)


@dataclass
class Run:
    created: str
    machine: dict[str, Any]
    versions: dict[str, str]
    threads: int
    tables: list[Table] = field(default_factory=list)

    def rows(self) -> Iterator[tuple[Table, Row]]:
        return ((table, row) for table in self.tables for row in table.rows)
