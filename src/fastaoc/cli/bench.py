"""`fastaoc bench`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from functools import partial
from typing import Any

from fastaoc.bench import compare, export, report, saved
from fastaoc.bench.plan import Plan, by_name
from fastaoc.bench.results import WRONG, Run
from fastaoc.bench.schedule import run_plan
from fastaoc.bench.turns import Watcher
from fastaoc.cli import options, solver_options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import complain, counted, say
from fastaoc.files import formats
from fastaoc.files.given import read_inputs
from fastaoc.files.output import make_folder, names_a_folder
from fastaoc.model import ENGINES, CommandError
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.render import canvas
from fastaoc.rivals import InPlace

EXAMPLES = """\
examples:
  fastaoc bench --plot story.png
  fastaoc bench my-inputs --against ada=day06.py:solve --against bob='./day06 {}'
  fastaoc bench --against my_solver.py --engines none --since HEAD --threshold 10
  fastaoc bench --puzzle 2024/6 --threads 1,2,4 --startup --sizes --plot slides/
  fastaoc bench --output before.json
  fastaoc bench --compare before.json
  fastaoc bench --from before.json --format markdown

exit status: 0 on success; 1 for a failed solver, a bad input or a regression; 2 for wrong usage
"""


def configure(parser: ArgumentParser) -> None:
    options.refuse_repeats(parser)
    seconds: dict[str, Any] = {"type": float, "metavar": "SECONDS"}
    counts: dict[str, Any] = {"type": numbers, "metavar": "N,N"}
    add = parser.add_argument_group("what to measure").add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: generated inputs)")
    add("--puzzle", help=f"only one of {', '.join(PUZZLES)}")
    add("--part", dest="parts", default=(), help="1, 2, or 1,2 for each", **counts)
    add("--threads", default=(), help="the limit, or a row for each", **counts)
    add("--budget", help="at most, for each table (default: 16; of growth, 4)", **seconds)
    add("--startup", action="store_true", help="also time whole processes and compiling")
    add("--sizes", nargs="*", help="measure growth with size", **counts)
    add("--from", dest="saved", metavar="SAVED.json", help="measure nothing; report this run")

    add = parser.add_argument_group("whom to race").add_argument
    add_solver = partial(add, action="append", dest="solvers", default=[])
    add_solver("--against", metavar="[NAME=]SOLVER", help="whatever `fastaoc verify` takes")
    add_solver("--against-command", type=InPlace, metavar="'CMD {}'", help="run in this folder")
    add("--since", action="append", default=[], metavar="REV", help="and as it was then, in git")
    add("--engines", type=engines, default=ENGINES, metavar="NAME,NAME", help="of ours, or none")
    add("--timeout", default=60.0, help="for one run of a solver (default: 60)", **seconds)
    solver_options.add_to(parser)

    add = (group := parser.add_argument_group("what to report")).add_argument
    add(
        "--format", choices=report.FORMATS, help="(default: by the extension of --output, or table)"
    )
    options.add_output(group, "save the report here")
    add("--plot", type=image, metavar="FILE", help="draw it as a .png, .svg or .pdf, or in FOLDER/")
    add("--compare", metavar="SAVED.json", help="show the change since a saved run")
    add("--threshold", type=percentage, metavar="PERCENT", help="fail if so much slower")


def numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def percentage(text: str) -> float:
    return float(text.removesuffix("%"))


def engines(text: str) -> list[str]:
    return [name for name in text.replace(",", " ").split() if name != "none"]


def image(text: str) -> str:
    if not (names_a_folder(text) or formats.image_format(text, formats.CHART_FORMATS)):
        raise ArgumentTypeError(f"expected a .png, an .svg, a .pdf or a FOLDER/, found {text!r}")
    return text


def execute(arguments: Namespace) -> int:
    with options.blaming_usage(arguments):
        plan = plan_of(arguments)
        check_outputs(arguments)
        run, has_failed = (
            (reopen(arguments, plan), False) if arguments.saved else measure(arguments, plan)
        )
        findings, regressed = compare.review(run, plan)
        show(run, arguments)
    for finding in findings:
        complain(finding)
    return 1 if has_failed or regressed else 0


def plan_of(arguments: Namespace) -> Plan:
    return Plan(
        solvers=by_name(arguments.solvers),
        puzzle=arguments.puzzle,
        engines=arguments.engines,
        overrides=solver_options.overrides_in(arguments),
        parts=arguments.parts,
        threads=arguments.threads,
        budget=arguments.budget,
        timeout=arguments.timeout,
        startup=arguments.startup,
        sizes=arguments.sizes and [size for group in arguments.sizes for size in group],
        since=arguments.since,
        compare=saved.load(arguments.compare) if arguments.compare else None,
        threshold=arguments.threshold,
    )


def check_outputs(arguments: Namespace) -> None:
    """Fail now if an output cannot be written, and not after the measuring."""
    options.format_of(arguments, report.FORMATS)
    inputs = [*arguments.paths, arguments.saved or ""]
    options.check_output(arguments, arguments.output, inputs)
    if arguments.plot:
        canvas.require_matplotlib()
        if names_a_folder(arguments.plot):
            make_folder(arguments.plot)
        else:
            options.check_output(arguments, arguments.plot, inputs)


def reopen(arguments: Namespace, plan: Plan) -> Run:
    """Return the run of --from, with only the tables of the chosen puzzle."""
    if arguments.paths or plan.solvers or plan.sizes is not None:
        raise ValueError("--from measures nothing, so it takes no inputs and no solvers")
    if plan.parts or plan.threads or plan.startup or plan.budget or arguments.engines != ENGINES:
        complain("warning: --from measures nothing, and of what to measure heeds only --puzzle")
    run = saved.load(arguments.saved)
    if plan.puzzle:
        run.tables = [table for table in run.tables if table.puzzle == plan.puzzles[0].name]
        if not run.tables:
            raise CommandError(f"{arguments.saved} has no table of {plan.puzzles[0].name}")
    return run


def measure(arguments: Namespace, plan: Plan) -> tuple[Run, bool]:
    """Return the run, and whether an input or a solver as it is today has failed."""
    given, errors, skipped = read_inputs(arguments.paths, plan.puzzle)
    for error in errors:
        complain(error)
    if arguments.paths and not given:
        raise CommandError("found nothing to time")
    if skipped:
        say(f"skipped {counted(skipped, 'file')}; `fastaoc solve --verbose` says why")
    with Bar(1, at_once=True) as bar:
        run = run_plan(replace(plan, given=given), Watcher(bar.advance, say))
    is_wrong = any(row.status == WRONG and not row.version_of for _, row in run.rows())
    return run, is_wrong or bool(errors)


def show(run: Run, arguments: Namespace) -> None:
    """Print and save the report. With --output, the tables are printed as well."""
    form = options.format_of(arguments, report.FORMATS)
    print(report.as_text(run, "table" if arguments.output else form), end="", flush=True)
    if form in ("json", "csv") and not arguments.output:
        for failure in report.failures_of(run.tables):
            say(failure)
    if arguments.output:
        export.save_report(run, arguments.output, form)
    if arguments.plot:
        export.save_charts(run, arguments.plot)
