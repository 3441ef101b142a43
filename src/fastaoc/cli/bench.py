"""`fastaoc bench`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from fastaoc.bench import changes, record, reports
from fastaoc.bench.plan import Plan
from fastaoc.bench.reports import FORMATS, as_text
from fastaoc.bench.results import WRONG, Run
from fastaoc.bench.stopwatch import Watcher
from fastaoc.bench.suites import run_plan
from fastaoc.cli import options, solver_options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, counted, say
from fastaoc.files import formats, output
from fastaoc.files.given import Case, read_inputs
from fastaoc.model import ENGINES, CommandError
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.render import canvas
from fastaoc.rivals import (
    InPlace,
    by_name,
)

EXAMPLES = """\
examples:
  fastaoc bench --plot story.png
  fastaoc bench my-inputs --against ada=day06.py:solve --against bob='./day06 {}'
  fastaoc bench --part 1,2 --threads 1,2,4 --startup --plot talk.pdf
  fastaoc bench --sizes --plot growth.png
  fastaoc bench --output before.json
  fastaoc bench --compare before.json --threshold 10
  fastaoc bench --from before.json --format markdown

exit status: 0 on success; 1 for a failed solver, a bad input or a regression; 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    options.refuse_repeats(parser)
    seconds: dict[str, Any] = {"type": options.amount, "metavar": "SECONDS"}
    add = parser.add_argument_group("what to measure").add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: generated inputs)")
    add("--puzzle", type=options.puzzle_name, help=f"only one of {', '.join(PUZZLES)}")
    add("--part", dest="parts", type=parts, default=(), metavar="N,N", help="1, 2, or 1,2 for each")
    add("--threads", type=numbers, default=(), metavar="N,N", help="the limit, or a row for each")
    add("--budget", help="for each table (default: 16; with --sizes, 4)", **seconds)
    add("--startup", action="store_true", help="also time whole processes and compiling")
    add("--sizes", nargs="*", type=numbers, metavar="N,N", help="measure growth with size instead")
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
    add("--plot", type=image_file, metavar="FILE", help="also draw it, as a .png, .svg or .pdf")
    add("--compare", metavar="SAVED.json", help="show the change since a saved run")
    add("--threshold", type=options.percentage, metavar="PERCENT", help="fail if so much slower")


def numbers(text: str) -> list[int]:
    return [options.positive(number.strip()) for number in text.split(",")]


def parts(text: str) -> list[int]:
    if not (found := set(numbers(text))) <= {1, 2}:
        raise ArgumentTypeError(f"expected 1, 2 or 1,2; found {text!r}")
    return sorted(found)


def engines(text: str) -> list[str]:
    if not (names := set(text.replace(",", " ").split()) - {"none"}) <= set(ENGINES):
        raise ArgumentTypeError(f"expected some of {','.join(ENGINES)}, or none; found {text!r}")
    return [engine for engine in ENGINES if engine in names]


def image_file(text: str) -> str:
    if not formats.image_format(text, formats.CHART_FORMATS):
        raise ArgumentTypeError(f"expected a .png, an .svg or a .pdf, found {text!r}")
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
    chooses = arguments.puzzle or arguments.parts or arguments.threads or arguments.startup
    if arguments.saved and (chooses or arguments.budget or arguments.engines != ENGINES):
        complain("warning: --from reports the whole saved run, and ignores what to measure")
    if arguments.plot:
        canvas.require_matplotlib()
    options.format_of(arguments, FORMATS)
    for path in (arguments.output, arguments.plot):
        options.check_output(arguments, path, [*arguments.paths, arguments.saved or ""])


def measure(arguments: Namespace) -> tuple[Run, bool]:
    """The run, and whether every input could be read."""
    with options.blaming_usage(arguments):
        given, errors, skipped = read_inputs(arguments.paths, arguments.puzzle)
    for error in errors:
        complain(error)
    if arguments.paths and not given:
        raise CommandError("found nothing to time")
    if skipped:
        say(f"skipped {counted(skipped, 'file')}; `fastaoc solve --verbose` says why")
    plan = plan_of(arguments, given)
    with Bar(1, at_once=True) as bar, options.blaming_usage(arguments):
        return run_plan(plan, Watcher(bar.advance, say)), not errors


def plan_of(arguments: Namespace, given: list[Case]) -> Plan:
    return Plan(
        by_name(arguments.solvers),
        arguments.puzzle,
        given,
        arguments.engines,
        solver_options.overrides_in(arguments),
        arguments.parts,
        arguments.threads,
        arguments.budget,
        arguments.timeout,
        arguments.startup,
        arguments.sizes and [size for group in arguments.sizes for size in group],
    )


def report(run: Run, arguments: Namespace) -> None:
    """With --output, the tables are still shown, so that the wait has a visible result."""
    form = options.format_of(arguments, FORMATS)
    print(as_text(run, "table" if arguments.output else form), end="", flush=True)
    if form in ("json", "csv") and not arguments.output:
        for failure in reports.failures_of(run.tables):
            say(failure)
    if arguments.output:
        output.save(arguments.output, as_text(run, form).encode(errors="backslashreplace"))
    if arguments.plot:
        from fastaoc.bench.charts.sheet import draw

        image = str(formats.image_format(arguments.plot, formats.CHART_FORMATS))
        output.save(arguments.plot, draw(run, image))
