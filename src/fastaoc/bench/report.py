"""Write a run as tables: for a terminal, in Markdown, as CSV, or as HTML for a notebook."""

from collections.abc import Iterator
from html import escape

from fastaoc.bench.results import (
    GROWTH,
    KINDS,
    PROCESS,
    WARM,
    WRONG,
    Role,
    Row,
    Run,
    Series,
    Table,
    over_sizes,
)
from fastaoc.bench.statistics import LEAST_SAMPLES, LEAST_SIZES, TIE
from fastaoc.model import printable
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.render.tables import as_csv, as_table
from fastaoc.render.text import as_markdown_text, duration, rounded
from fastaoc.rivals import parts_in_words

FORMATS = ("table", "json", "csv", "markdown")
TEXT_COLUMNS = ("rank", "contender", "gain", "gate", "note")
LEAST_PEAK = 8_000_000  # a smaller peak may be that of the script which started the program
BUSY_CORES = 0.5
SAME = "about the same"
# What a step of the story changes, by the row that it builds on and its own role.
STEPS: dict[tuple[str, str], str] = {
    (Role.PYTHON, Role.DIRECT): "compiling",
    (Role.DIRECT, Role.DIRECT): "prange",
    (Role.DIRECT, Role.TUNED): "a better algorithm",
    (Role.TUNED, Role.TUNED): "prange",
    (Role.TUNED, Role.MANY): "a batch",
    (Role.MANY, Role.MANY): "a thread pool",
}
NOISY = "This run was noisy: some ratios are in doubt. A larger --budget narrows their intervals."
BUSY = "Other programs kept up to {:.1f} of the cores busy, which slows threads most."
TOO_FEW = f"A rank needs {LEAST_SAMPLES} turns. A larger --budget gives them to the slow rows."
METHOD = "Times are for one input. Ratios come from turns side by side, with 95% intervals."
TIED = "Ranks marked = are tied."
PROCESSES = (
    "As a whole process, an engine is `fastaoc solve FILE`, with its options and checks. "
    "A function or a library gets a bare Python that makes one call."
)
EXPONENT = (
    "Time grows as the input's bytes to the exponent; for a grid's side, double it. "
    f"It needs {LEAST_SIZES} sizes of {LEAST_SAMPLES} turns each."
)
CSV_COLUMNS = (
    *("kind", "puzzle", "size", "bytes", "contender", "threads", "status", "samples"),
    *("median_seconds", "spread", "speedup", "speedup_low", "speedup_high", "change", "noisy"),
    *("note", "rank", "timed", "verdict", "file", "parts", "thread_limit", "peak_bytes"),
    *("compile_seconds", "overtakes_after", "exponent", "controlled_change", "gate", "how"),
    *("source_digest", "commit", "gain", "gain_over", "previous"),
)

Cells = dict[str, str]


def as_text(run: Run, form: str) -> str:
    """Write the whole report in one of the FORMATS."""
    if form == "json":
        return run.as_json()
    if form == "csv":
        return as_csv(CSV_COLUMNS, (_csv_cells(table, row) for table, row in run.rows()))
    return "".join(f"{printable(line)}\n" for line in _lines(run, form))


def _lines(run: Run, form: str) -> Iterator[str]:
    is_markdown = form == "markdown"
    for tables in run.grouped():
        title = title_of(tables[0])
        yield from [f"**{as_markdown_text(title)}**", ""] if is_markdown else [title]
        yield from [*as_table(_cells_of(tables), form, TEXT_COLUMNS).splitlines(), ""]
        if failures := failures_of(tables):
            yield from [*(f"    {each}" if is_markdown else each for each in failures), ""]
    yield from (f"- {as_markdown_text(note)}" if is_markdown else note for note in _footnotes(run))


def as_html(run: Run) -> str:
    parts = []
    for tables in run.grouped():
        parts.append(f"<p><b>{escape(title_of(tables[0]))}</b></p>")
        parts.append(as_table(_cells_of(tables), "html", TEXT_COLUMNS))
        parts += [f"<pre>{escape(failure)}</pre>" for failure in failures_of(tables)]
    return "".join(parts + [f"<p>{escape(note)}</p>" for note in _footnotes(run)])


def _csv_cells(table: Table, row: Row) -> dict[str, object]:
    cells = {name: getattr(row, name, getattr(table, name, None)) for name in CSV_COLUMNS}
    cells.update(contender=row.name, samples=len(row.samples), median_seconds=row.median)
    cells["parts"] = " and ".join(map(str, row.parts or ()))
    cells["speedup_low"], cells["speedup_high"] = row.interval or (None, None)
    return {name: float(f"{x:.5g}") if isinstance(x, float) else x for name, x in cells.items()}


def work_of(table: Table) -> str:
    name = " ".join([table.puzzle, *(p.title for p in PUZZLES.values() if p.name == table.puzzle)])
    return f"{name}, {parts_in_words(tuple(table.parts))}" if table.parts else name


def title_of(table: Table) -> str:
    start = f"{work_of(table)}, {KINDS.get(table.kind, table.kind)}"
    if table.kind == GROWTH:
        return f"{start}: the median time by the size of {table.source} inputs"
    size = f"size {table.size:,}" if table.size else f"{table.bytes:,} bytes"
    return f"{start}: {counted(table.inputs, f'{table.source} input')} of {size}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def failures_of(tables: list[Table]) -> list[str]:
    failed = (row for table in tables for row in table.rows if row.status == WRONG)
    reports = dict.fromkeys(f"{row.name}: {row.note}" for row in failed)
    return [line for report in reports for line in report.splitlines()]


def machine_of(run: Run) -> str:
    return "{}, {} cores, {}".format(*map(run.machine.get, ("processor", "cores", "system")))


def setting_of(run: Run) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in run.versions.items())
    return f"{machine_of(run)}; {versions}"


def warnings_of(tables: list[Table]) -> Iterator[str]:
    """Yield what a reader of these tables' figures must know."""
    if any(table.noisy for table in tables if table.kind != GROWTH):
        yield NOISY
    if (load := max((table.load or 0 for table in tables), default=0)) >= BUSY_CORES:
        yield BUSY.format(load)


def process_notes(run: Run) -> Iterator[str]:
    """Yield a note if engines and functions meet as processes, since they do not start alike."""
    called = {row.name for table, row in run.rows() if row.rival and table.kind == WARM}
    rows = [row for table, row in run.rows() if table.kind == PROCESS and row.median]
    if any(row.name in called for row in rows) and not all(row.rival for row in rows):
        yield PROCESSES


def _footnotes(run: Run) -> Iterator[str]:
    """Yield the lines under the tables. A rival's is that of its first row."""
    rivals: dict[tuple[object, ...], str] = {}
    for table, row in run.rows():
        if row.rival and row.how:
            rivals.setdefault((row.name, table.puzzle, str(table.parts)), f"{row.name}: {row.how}")
    yield from dict.fromkeys(rivals.values())
    yield from warnings_of(run.tables)
    raced = [(table, row) for table, row in run.rows() if table.kind != GROWTH]
    if any(row.rated and not row.rank for _, row in raced):
        yield TOO_FEW
    if raced:
        yield f"{METHOD} {TIED}"
    if any(table.kind == GROWTH for table in run.tables):
        yield EXPONENT
    yield from process_notes(run)
    yield setting_of(run)


def _cells_of(tables: list[Table]) -> list[Cells]:
    if tables[0].kind != GROWTH:
        rows = sorted(tables[0].rows, key=lambda row: (not row.rated, row.rank or float("inf")))
        return [_of_row(row, tables[0]) for row in rows]
    return [_of_series(each, tables) for each in sorted(over_sizes(tables), key=_in_growth_order)]


def _of_row(row: Row, table: Table) -> Cells:
    is_tied = sum(other.rank == row.rank for other in table.rows) > 1
    return {
        "rank": "" if not row.rank else f"{row.rank}=" if is_tied else str(row.rank),
        "contender": row.name,
        "threads": _threads(row),
        "before": duration(row.previous) if row.previous else "",
        "median": _time(row),
        "change": change_of(row),
        f"speed-up over {table.baseline}": speedup_of(row, table),
        "interval": " to ".join(map(rounded, row.interval or ())),
        "gain": gain_of(row, table),
        "memory": _memory(row.peak_bytes),
        "timed": f"{row.timed} of {table.inputs}" if row.timed else "",
        "compiling": _compiling(row.compile_seconds),
        "ahead of python after": _overtaking(row, table),
        "against the control": f"{x - 1:+.0%}" if row.gate and (x := row.controlled_change) else "",
        "gate": row.gate or "",
        "note": "" if row.status == WRONG else row.note,
    }


def _in_growth_order(series: Series) -> tuple[int, float]:
    """Put first whoever got furthest, and then the quickest there."""
    return min(((-t.bytes, row.median) for t, row in series if row.median), default=(0, 0.0))


def _of_series(series: Series, tables: list[Table]) -> Cells:
    times, first = {id(table): _changed_time(row) for table, row in series}, series[0][1]
    largest = next((row for _, row in reversed(series) if row.median), first)
    notes = dict.fromkeys(row.note for _, row in series if row.note and row.status != WRONG)
    return {
        "contender": first.name,
        "threads": _threads(largest),
        **{f"{table.size or table.bytes:,}": times.get(id(table), "") for table in tables},
        "exponent": "" if first.exponent is None else f"{first.exponent:.2f}",
        "interval": " to ".join(f"{end:.2f}" for end in first.exponent_interval or ()),
        "memory at its largest": _memory(largest.peak_bytes),
        "note": "; ".join(notes),
    }


def in_words(gain: float, interval: list[float] | None) -> str:
    """Write a ratio of speeds as "276x faster" or "1.25x slower", and mark one in doubt."""
    if 1 / TIE <= gain <= TIE:
        return SAME
    words = f"{rounded(gain)}x faster" if gain > 1 else f"{rounded(1 / gain)}x slower"
    return words if interval and not interval[0] <= 1 <= interval[1] else f"about {words}"


def change_of(row: Row) -> str:
    """Write the change since a saved run. That since a revision is the row's gain."""
    return in_words(1 / row.change, row.change_interval) if row.change and row.previous else ""


def speedup_of(row: Row, table: Table) -> str:
    if not row.speedup:
        return ""
    is_rough = not row.interval and row.name != table.baseline
    return f"about {rounded(row.speedup)}x" if is_rough else f"{rounded(row.speedup)}x"


def gain_of(row: Row, table: Table) -> str:
    """Write what a row gains over the step before it, or else over the next slower row."""
    others = [each for each in table.rows if each.name == row.gain_over and each.samples]
    if not (row.gain and others):
        return ""
    before = min(others, key=lambda each: each.thread_limit or 0)
    is_threaded = before.name == row.name
    name = counted(before.thread_limit or 1, "thread") if is_threaded else before.name
    if before.version_of and before.version_of == (row.version_of or row.name) and not is_threaded:
        name = name.removeprefix(before.version_of).strip()
    if row.rank and row.rank == before.rank:
        return f"tied with {name}"
    if (words := in_words(row.gain, row.gain_interval)) == SAME:
        return f"{SAME} as {name}"
    step = STEPS.get((before.role, row.role)) if table.kind == WARM else None
    return f"{words} than {name} ({step})" if step else f"{words} than {name}"


def _time(row: Row) -> str:
    return duration(row.median) if row.median else row.verdict or row.status


def _changed_time(row: Row) -> str:
    said = [f"was {duration(row.previous)}" if row.previous else "", change_of(row), row.gate]
    return f"{_time(row)} ({', '.join(filter(None, said))})" if any(said) else _time(row)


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
    if row.overtakes_after:
        return counted(row.overtakes_after, "input")
    if not (row.rated and row.setup_seconds is not None and (python := table.pure_python)):
        return ""
    return "never" if row.rank and python.rank and row.rank > python.rank else "cannot tell"
