"""Open a saved run of any release."""

import json
from statistics import median
from typing import Any

import msgspec

from fastaoc.bench import statistics
from fastaoc.bench.results import FORMAT, PROCESS, VERSION, Role, Run
from fastaoc.engine.data import read_file
from fastaoc.model import InputError
from fastaoc.text.lines import decode


def load(path: str) -> Run:
    """Read the run. Unknown fields are ignored, so a later release may add some."""
    try:
        saved = json.loads(decode(read_file(path)))
        if saved["format"] == FORMAT and saved["version"] != VERSION:
            raise InputError(f"found format version {saved['version']}, expected {VERSION}")
        return _upgraded(msgspec.convert(saved, Run), saved)
    except InputError as error:
        raise InputError(error.reason, file=path) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        reason = "found no saved benchmark, expected what `fastaoc bench --format json` writes"
        raise InputError(reason, file=path) from None


def _upgraded(run: Run, saved: dict[str, Any]) -> Run:
    """Fill in the fields that the release which saved the run did not have, and change no other."""
    saved_rows = [row for table in saved.get("tables", ()) for row in table.get("rows", ())]
    for (table, row), fields in zip(run.rows(), saved_rows, strict=True):
        if "role" not in fields:
            row.role = row.name if row.name in list(Role) and not row.rival else Role.RIVAL.value
            row.whole_process = table.kind == PROCESS
        if "thread_limit" not in fields:
            row.thread_limit = row.threads
        if "rank" not in fields:
            row.rated = bool(row.samples) and (row.speedup is not None or not table.baseline)
            row.median_interval = statistics.estimate(row.samples).interval if row.samples else None
        if row.samples and not row.median:
            row.median = median(row.samples)
    if not any("rank" in fields for fields in saved_rows):
        for table in run.tables:
            statistics.rank(statistics.in_order(table.rows))
    if not any("exponent" in fields for fields in saved_rows):
        statistics.fit_exponents(run)
    return run
