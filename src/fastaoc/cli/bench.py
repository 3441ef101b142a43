"""`fastaoc bench`."""

import os
import shlex
import signal
import sys
import tempfile
from argparse import Namespace
from collections import defaultdict
from contextlib import redirect_stdout

from fastaoc.bench import changes as comparing
from fastaoc.bench import record, reports, suites
from fastaoc.bench.contenders import load_function
from fastaoc.bench.processes import Program
from fastaoc.bench.record import GROWTH, PROCESS, WARM, WRONG, Run
from fastaoc.cli import options
from fastaoc.cli.bench_options import FORMATS, configure
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, printable, say
from fastaoc.drawing import canvas as figures
from fastaoc.files import output as saving
from fastaoc.files.folders import find_inputs
from fastaoc.files.outcomes import read_files
from fastaoc.model import CommandError, InputError
from fastaoc.puzzles.catalogue import PUZZLES, check_size
from fastaoc.runtime.machine import cores

__all__ = ["configure", "execute"]

BUDGET, GROWTH_BUDGET = 16.0, 4.0

Texts = dict[str, list[bytes]]  # by puzzle


def execute(arguments: Namespace) -> int:
    check_arguments(arguments)
    saved = record.load(arguments.compare) if arguments.compare else None
    texts, all_read = read_texts(arguments)
    run = measure(arguments, plan_races(arguments, texts))
    regressed = saved is not None and has_regressed(run, saved, arguments.threshold)
    report(run, arguments)
    wrong = [(table, row) for table in run.tables for row in table.rows if row.status == WRONG]
    for table, row in wrong:
        complain(f"{row.name} is wrong on {table.puzzle}: {row.note}")
    return 1 if wrong or regressed or not all_read else 0


def check_arguments(arguments: Namespace) -> None:
    """Whatever can fail should do so now, not after a minute of measuring."""
    if arguments.threshold is not None and not arguments.compare:
        arguments.usage_error("--threshold needs --compare")
    if arguments.sizes is not None and arguments.paths:
        arguments.usage_error("--sizes generates its own inputs, so it takes no PATH")
    if arguments.plot:
        figures.require_matplotlib()
    options.format_of(arguments, FORMATS)
    for path in filter(None, (arguments.output, arguments.plot)):
        options.check_output(arguments, path, arguments.paths)


def plan_races(arguments: Namespace, texts: Texts) -> list[tuple[str, suites.Field]]:
    puzzles = [PUZZLES[arguments.puzzle]] if arguments.puzzle else list(PUZZLES.values())
    given = [field for p in puzzles for field in suites.fields_of(p, texts.get(p.name, []))]
    fields = given or list(map(suites.generated, puzzles))
    races = [(WARM, field) for field in fields]
    if arguments.sizes is not None:
        sizes = [size for group in arguments.sizes for size in group]
        try:
            checked = {p.name: [check_size(p, size) for size in sizes] for p in puzzles}
        except ValueError as error:
            arguments.usage_error(f"--sizes: {error}")
        races = [(GROWTH, f) for p in puzzles for f in suites.growth_fields(p, checked[p.name])]
    if arguments.startup or arguments.against_command:
        races += [(PROCESS, field) for field in fields]
    return races


def read_texts(arguments: Namespace) -> tuple[Texts, bool]:
    """Everybody gets the tidied text, since few other solvers take files as people save them."""
    texts, all_read = defaultdict(list), True
    for found, outcome, text in read_files(find_inputs(arguments.paths), arguments.puzzle):
        if isinstance(outcome, InputError):
            complain(f"{found.name}: {outcome.detail}")
            all_read = False
        elif outcome:
            texts[outcome.puzzle].append(text)
    if arguments.paths and not texts:
        raise CommandError("found nothing to time")
    return texts, all_read


def measure(arguments: Namespace, races: list[tuple[str, suites.Field]]) -> Run:
    run = record.new_run(min(arguments.threads or cores(), cores()))
    # Here Ctrl-C has to unwind: there may be a child process to end, and a folder to remove.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory() as folder, Bar(len(races), "", at_once=True) as bar:
            suite = build_suite(arguments, run.threads, folder)
            suite.progress = bar.advance
            for number, (kind, field) in enumerate(races, 1):
                label = f"timing {field.puzzle.name}, {reports.KINDS[kind]}"
                bar.advance(0, label)
                if not sys.stderr.isatty():
                    say(f"{label} ({number} of {len(races)})")
                run.tables.append(suite.run(kind, field))
    finally:
        signal.signal(signal.SIGINT, before)
    return run


def build_suite(arguments: Namespace, threads: int, folder: str) -> suites.Suite:
    budget = arguments.budget or (BUDGET if arguments.sizes is None else GROWTH_BUDGET)
    suite = suites.Suite(threads, budget, folder, startup=arguments.startup)
    for spec in arguments.against:
        name = spec if os.path.basename(spec) in suite.functions else os.path.basename(spec)
        try:
            with redirect_stdout(sys.stderr):
                suite.functions[name] = load_function(spec)
        except ValueError as error:
            arguments.usage_error(f"--against: {error}")
    for words in arguments.against_command:
        name = shlex.join(words).replace("'{}'", "{}")
        suite.programs[name] = Program(words, arguments.timeout)
    return suite


def has_regressed(run: Run, saved: Run, threshold: float | None) -> bool:
    if differences := comparing.machine_differences(run, saved):
        complain(f"warning: the saved run is from a different machine: {'; '.join(differences)}")
    if puzzles := comparing.other_inputs(run, saved):
        complain(f"warning: the saved run had other inputs for {', '.join(puzzles)}")
    if not comparing.compare(run, saved):
        complain("the saved run has no row in common with this one")
        return threshold is not None
    slower = [] if threshold is None else list(comparing.regressions(run, threshold))
    for table, row in slower:
        complain(f"regression: {row.name} on {table.puzzle} takes {row.change:.2f} times as long")
    return bool(slower)


def report(run: Run, arguments: Namespace) -> None:
    """With --output, the tables are still shown, so that nobody waits a minute for nothing."""
    form = options.format_of(arguments, FORMATS)
    print(as_text(run, "table" if arguments.output else form), end="", flush=True)
    if arguments.output:
        saving.save(arguments.output, as_text(run, form).encode(errors="backslashreplace"))
    if arguments.plot:
        from fastaoc.bench import charts

        saving.save(arguments.plot, charts.draw(run, str(figures.image_format(arguments.plot))))


def as_text(run: Run, form: str) -> str:
    if form in ("json", "csv"):
        return record.to_json(run) if form == "json" else reports.as_csv(run)
    lines = reports.as_lines(run, markdown=form == "markdown")
    return "".join(f"{printable(line)}\n" for line in lines)
