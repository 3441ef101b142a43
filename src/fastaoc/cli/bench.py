"""`fastaoc bench`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from fastaoc.bench import changes, record, reports
from fastaoc.bench.results import WRONG, Run
from fastaoc.bench.rounds import Watcher
from fastaoc.bench.suites import Plan, run_plan
from fastaoc.cli import options, solver_options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, counted, printable, say
from fastaoc.drawing import canvas
from fastaoc.files import output
from fastaoc.files.folders import find_inputs
from fastaoc.model import ENGINES, CommandError
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals.commands import InPlace, by_name
from fastaoc.rivals.given import read_cases

FORMATS = ("table", "json", "csv", "markdown")
BUDGET, GROWTH_BUDGET = 16.0, 4.0
EXAMPLES = """\
examples:
  fastaoc bench --plot story.png
  fastaoc bench my-inputs --against ada=day06.py:solve --against bob='./day06 {}'
  fastaoc bench --sizes --plot growth.png
  fastaoc bench --output before.json
  fastaoc bench --compare before.json --threshold 10
  fastaoc bench --from before.json --format markdown

exit status: 0 on success; 1 for a failed solver, a bad input or a regression; 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    seconds: dict[str, Any] = {"type": options.amount, "metavar": "SECONDS"}
    add = parser.add_argument_group("what to measure").add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: generated inputs)")
    add("--puzzle", type=options.puzzle_name, help=f"only one of {', '.join(PUZZLES)}")
    add("--threads", type=options.positive, metavar="N", help="for threaded rows (default: all)")
    add("--budget", help="for each table (default: 16; with --sizes, 4)", **seconds)
    add("--startup", action="store_true", help="also time whole processes and first runs")
    add("--sizes", nargs="*", type=sizes, metavar="N,N", help="measure growth with size instead")
    add("--from", dest="saved", metavar="SAVED.json", help="measure nothing; report this run")

    add = parser.add_argument_group("whom to race").add_argument
    add_solver = partial(add, action="append", dest="solvers", default=[])
    add_solver("--against", metavar="[NAME=]SOLVER", help="whatever `fastaoc verify` takes")
    add_solver("--against-command", type=InPlace, metavar="'CMD {}'", help="run in this folder")
    add("--engines", type=engines, default=ENGINES, metavar="NAME,NAME", help="of ours, or none")
    add("--timeout", default=60.0, help="for one run of a solver (default: 60)", **seconds)
    solver_options.add_to(parser)

    add = (group := parser.add_argument_group("what to report")).add_argument
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or table)")
    options.add_output(group, "save the report here")
    add("--plot", type=image_file, metavar="FILE", help="also draw it, as a .png or an .svg")
    add("--compare", metavar="SAVED.json", help="show the change since a saved run")
    add("--threshold", type=options.percentage, metavar="PERCENT", help="fail if so much slower")


def sizes(text: str) -> list[int]:
    return [options.positive(size.strip()) for size in text.split(",")]


def engines(text: str) -> list[str]:
    if not (names := set(text.replace(",", " ").split()) - {"none"}) <= set(ENGINES):
        raise ArgumentTypeError(f"expected some of {','.join(ENGINES)}, or none; found {text!r}")
    return [engine for engine in ENGINES if engine in names]


def image_file(text: str) -> str:
    if not canvas.image_format(text):
        raise ArgumentTypeError(f"expected a .png or an .svg, found {text!r}")
    return text


def execute(arguments: Namespace) -> int:
    check_arguments(arguments)
    earlier = record.load(arguments.compare) if arguments.compare else None
    run, all_read = (record.load(arguments.saved), True) if arguments.saved else measure(arguments)
    news, regressed = changes.review(run, earlier, arguments.threshold) if earlier else ([], False)
    report(run, arguments)
    for warning in news:
        complain(warning)
    failed = any(row.status == WRONG for _, row in run.rows())
    return 1 if (failed and not arguments.saved) or regressed or not all_read else 0


def check_arguments(arguments: Namespace) -> None:
    """Whatever can fail should do so now, not after a minute of measuring."""
    if arguments.threshold is not None and not arguments.compare:
        arguments.usage_error("--threshold needs --compare")
    if arguments.sizes is not None and arguments.paths:
        arguments.usage_error("--sizes generates its own inputs, so it takes no PATH")
    if arguments.saved and (arguments.paths or arguments.solvers or arguments.sizes is not None):
        arguments.usage_error("--from measures nothing, so it takes no inputs and no solvers")
    if arguments.plot:
        canvas.require_matplotlib()
    options.format_of(arguments, FORMATS)
    for path in (arguments.output, arguments.plot):
        options.check_output(arguments, path, [*arguments.paths, arguments.saved or ""])


def measure(arguments: Namespace) -> tuple[Run, bool]:
    """The run, and whether every input could be read."""
    files = find_inputs(arguments.paths)
    given, errors = read_cases(files, arguments.puzzle)
    for error in errors:
        complain(error)
    if arguments.paths and not given:
        raise CommandError("found nothing to time")
    if skipped := sum(bool(found.why_skipped) for found in files):
        say(f"skipped {counted(skipped, 'file')}; `fastaoc solve --verbose` says why")
    arguments.given, arguments.solvers = given, by_name(arguments.solvers)
    arguments.budget = arguments.budget or (BUDGET if arguments.sizes is None else GROWTH_BUDGET)
    arguments.sizes = arguments.sizes and [size for group in arguments.sizes for size in group]
    arguments.overrides = solver_options.overrides_in(arguments)
    plan = Plan(*(getattr(arguments, name) for name in Plan._fields))
    with Bar(1, at_once=True) as bar, options.blaming_usage(arguments):
        return run_plan(plan, Watcher(bar.advance, say)), not errors


def report(run: Run, arguments: Namespace) -> None:
    """With --output, the tables are still shown, so that the wait has a visible result."""
    form = options.format_of(arguments, FORMATS)
    print(as_text(run, "table" if arguments.output else form), end="", flush=True)
    if form in ("json", "csv") and not arguments.output:
        for failure in (line for table in run.tables for line in reports.failures_of(table)):
            say(failure)
    if arguments.output:
        output.save(arguments.output, as_text(run, form).encode(errors="backslashreplace"))
    if arguments.plot:
        from fastaoc.bench import charts

        output.save(arguments.plot, charts.draw(run, str(canvas.image_format(arguments.plot))))


def as_text(run: Run, form: str) -> str:
    if form in ("json", "csv"):
        return record.to_json(run) if form == "json" else reports.as_csv(run)
    lines = reports.as_lines(run, markdown=form == "markdown")
    return "".join(f"{printable(line)}\n" for line in lines)
