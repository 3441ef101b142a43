"""Begin a run, save it and load it. The JSON is versioned, and docs/bench.md describes it."""

import json
import platform
import re
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import msgspec

import fastaoc
from fastaoc.bench.estimates import rank
from fastaoc.bench.results import Run, Table
from fastaoc.bench.series import fit_exponents
from fastaoc.engine.data import read_file
from fastaoc.model import InputError
from fastaoc.runtime.library import code_in_use
from fastaoc.runtime.machine import cores
from fastaoc.text.lines import decode

FORMAT, VERSION = "fastaoc-bench", 1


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
        _add_limits(run, saved)
    except InputError as error:
        raise InputError(error.reason, file=path) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        reason = "found no saved benchmark, expected what `fastaoc bench --format json` writes"
        raise InputError(reason, file=path) from None
    for table in run.tables:
        if not any(row.rank for row in table.rows):
            _add_ranks(table)
    fit_exponents(run)
    return run


def _add_limits(run: Run, saved: dict[str, Any]) -> None:
    """A row without `thread_limit` has its limit in `threads`."""
    saved_rows = (row for table in saved.get("tables", ()) for row in table.get("rows", ()))
    for (_, row), fields in zip(run.rows(), saved_rows, strict=True):
        if "thread_limit" not in fields:
            row.thread_limit = row.threads


def _add_ranks(table: Table) -> None:
    """They are optional in version 1."""
    for row in table.rows:
        row.rated = bool(row.samples) and (row.speedup is not None or not table.baseline)
    rank(table.rows)
