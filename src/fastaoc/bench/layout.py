"""The headings and cells of a run's tables, as plain text."""

from fastaoc.bench.compiling import pure_python_in
from fastaoc.bench.estimates import in_ranking
from fastaoc.bench.results import GROWTH, INCONCLUSIVE, KINDS, REGRESSED, WRONG, Row, Table
from fastaoc.bench.series import Series, over_sizes
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.render.text import duration, rounded
from fastaoc.rivals import parts_in_words

TEXT_COLUMNS = ("rank", "contender", "note")
LEAST_PEAK = 8_000_000  # a smaller peak may be that of the script which started the program

Cells = dict[str, str]


def work_of(table: Table) -> str:
    name = " ".join([table.puzzle, *(p.title for p in PUZZLES.values() if p.name == table.puzzle)])
    return f"{name}, {parts_in_words(tuple(table.parts))}" if table.parts else name


def title_of(tables: list[Table]) -> str:
    table = tables[0]
    start = f"{work_of(table)}, {KINDS.get(table.kind, table.kind)}"
    if table.kind == GROWTH:
        return f"{start}: the median time by the size of {table.source} inputs"
    size = f"size {table.size:,}" if table.size else f"{table.bytes:,} bytes"
    return f"{start}: {table.inputs} {table.source} input{'s' * (table.inputs != 1)} of {size}"


def cells_of(tables: list[Table]) -> list[Cells]:
    """For one of `series.grouped`."""
    if tables[0].kind != GROWTH:
        return [_of_row(row, tables[0]) for row in sorted(tables[0].rows, key=in_ranking)]
    every = sorted(over_sizes(tables), key=_in_growth_order)
    return [_of_series(series, tables) for series in every]


def _of_row(row: Row, table: Table) -> Cells:
    tied = sum(other.rank == row.rank for other in table.rows) > 1
    change = [f"{ratio - 1:+.1%}" for ratio in (row.change, *(row.change_interval or ())) if ratio]
    return {
        "rank": f"{row.rank}{'=' * tied}" if row.rank else "",
        "contender": row.name,
        "threads": _threads(row),
        "median": _time(row),
        "interval": " to ".join(map(duration, row.median_interval or ())),
        f"speed-up over {table.baseline}": f"{rounded(row.speedup)}x" if row.speedup else "",
        "memory": _memory(row.peak_bytes),
        "timed": f"{row.timed} of {table.inputs}" if row.timed else "",
        "compiling": _compiling(row.compile_seconds),
        "ahead of python after": _overtaking(row, table),
        "change": "{} [{} to {}]".format(*change) if len(change) == 3 else "".join(change),
        "against the control": _controlled(row),
        "note": "" if row.status == WRONG else row.note,
    }


def _in_growth_order(series: Series) -> tuple[int, float]:
    """Whoever got furthest comes first, and then the quickest there."""
    return min(((-t.bytes, row.median) for t, row in series if row.median), default=(0, 0.0))


def _of_series(series: Series, tables: list[Table]) -> Cells:
    rows, first = {id(table): row for table, row in series}, series[0][1]
    timed = [row for _, row in series if row.median] or [first]
    times = {f"{t.size or t.bytes:,}": _changed_time(rows.get(id(t))) for t in tables}
    notes = dict.fromkeys(row.note for _, row in series if row.note and row.status != WRONG)
    return {
        "contender": first.name,
        "threads": _threads(timed[-1]),
        **times,
        "exponent": "" if first.exponent is None else f"{first.exponent:.2f}",
        "memory at its largest": _memory(timed[-1].peak_bytes),
        "note": "; ".join(notes),
    }


def _time(row: Row) -> str:
    return duration(row.median) if row.median else row.verdict or row.status


def _changed_time(row: Row | None) -> str:
    if row is None:
        return ""
    return f"{_time(row)} ({row.change - 1:+.0%})" if row.change else _time(row)


def _threads(row: Row) -> str:
    if row.threads and row.thread_limit and row.threads != row.thread_limit:
        return f"{row.threads} (limit {row.thread_limit})"
    return str(row.threads or "")


def _memory(peak: int | None) -> str:
    if peak is None:
        return ""
    return f"{rounded(peak / 1e6)} MB" if peak >= LEAST_PEAK else f"under {LEAST_PEAK / 1e6:g} MB"


def _compiling(seconds: float | None) -> str:
    return "" if seconds is None else duration(seconds) if seconds else "none"


def _overtaking(row: Row, table: Table) -> str:
    if count := row.overtakes_after:
        return f"{count:,} input{'s' * (count != 1)}"
    if not (row.rank and row.setup_seconds is not None and (python := pure_python_in(table))):
        return ""
    return "cannot tell" if row.rank == python.rank else "never"


def _controlled(row: Row) -> str:
    change = f"{row.controlled_change - 1:+.1%}" if row.controlled_change else ""
    return f"{change}, {row.gate}" if change and row.gate in (INCONCLUSIVE, REGRESSED) else change
