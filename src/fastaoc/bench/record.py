"""A benchmark run as data. Its JSON form is versioned, and docs/solvers.md describes it."""

import json
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Annotated, Any

import msgspec

import fastaoc
from fastaoc.bench.estimates import rank
from fastaoc.model import InputError
from fastaoc.runtime.library import code_in_use
from fastaoc.runtime.machine import cores
from fastaoc.solver.data import read_file
from fastaoc.text.lines import decode

FORMAT, VERSION = "fastaoc-bench", 1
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


def new_run(threads: int) -> Run:
    machine = {
        "processor": _processor(),
        "cores": cores(),
        "system": f"{platform.system()} {platform.machine()}",
    }
    versions = {"fastaoc": fastaoc.__version__, "python": platform.python_version()}
    versions |= {library: version(library) for library in ("numba", "llvmlite", "numpy")}
    versions["kernels"] = code_in_use()
    return Run(datetime.now(UTC).isoformat(timespec="seconds"), machine, versions, threads)


def _processor() -> str:
    """Virtual machines often hide the model, so the widest vectors help to tell them apart."""
    with suppress(OSError), open("/proc/cpuinfo") as file:
        facts = file.read()
        if name := re.search(r"model name\s*: (.*)", facts):
            vectors = "AVX-512" if "avx512bw" in facts else "AVX2" if "avx2" in facts else "no AVX2"
            return f"{name[1]} ({vectors})"
    return platform.processor() or platform.machine()


def to_json(run: Run) -> str:
    text = json.dumps({"format": FORMAT, "version": VERSION, **asdict(run)}, indent=1)
    return re.sub(r"(?<=[\[\d,])\n +(?=\d)|(?<=\d)\n +(?=\])", "", text) + "\n"  # lists on one line


def load(path: str) -> Run:
    """Unknown fields are ignored, so a later release may add some without a new version."""
    try:
        saved = json.loads(decode(read_file(path)))
        if saved["format"] == FORMAT and saved["version"] != VERSION:
            raise InputError(f"found format version {saved['version']}, expected {VERSION}")
        run = msgspec.convert(saved, Run)
    except InputError as error:
        raise InputError(error.reason, file=path) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        reason = "found no saved benchmark, expected what `fastaoc bench --format json` writes"
        raise InputError(reason, file=path) from None
    for table in run.tables:
        if not any(row.rank for row in table.rows):
            _add_ranks(table)
    return run


def _add_ranks(table: Table) -> None:
    """They are optional in version 1."""
    for row in table.rows:
        row.rated = bool(row.samples) and (row.speedup is not None or not table.baseline)
    rank(table.rows)
