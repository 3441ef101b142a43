"""Parse a command line. Only the module of the command that runs is imported."""

import argparse
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import fastaoc
from fastaoc.cli.options import expand
from fastaoc.cli.terminal import printable, say
from fastaoc.runtime.library import code_in_use

COMMANDS = {
    "solve": "solve files, folders or standard input",
    "check": "solve the files that an answers CSV lists, and report differences",
    "show": "draw the cells behind an answer",
    "verify": "find the smallest input on which your own solver is wrong",
    "generate": "make inputs of any size",
    "bench": "race the engines, and any solvers of your own",
    "warmup": "compile what the JIT serves, ahead of time",
}

HELP_WIDTH = 80  # left to ask the terminal, argparse would import shutil on every run
EXAMPLES = """\
examples:
  fastaoc solve input.txt
  fastaoc solve inputs --output answers.csv
  fastaoc check answers.csv
  fastaoc show input.txt --output picture.png
  fastaoc generate 2024/6 --size 1000 | fastaoc solve -
  fastaoc verify my_solver.py
  fastaoc bench --against my_solver.py

`fastaoc COMMAND --help` describes each command.
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"fastaoc {fastaoc.__version__}", flush=True)
        say(f"kernels: {code_in_use()}")
        parser.exit()


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = Parser(
        prog="fastaoc",
        description="Solve Advent of Code 2020/5, 2023/16 and 2024/6, fast.",
        epilog=EXAMPLES,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=HELP_WIDTH),
    )
    parser.add_argument("--version", action=Version, nargs=0, help="say which version and kernels")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in [command] if command in COMMANDS else COMMANDS:
        summary = COMMANDS[name]
        subparser = commands.add_parser(
            name, help=summary, description=summary, formatter_class=parser.formatter_class
        )
        if name == command:
            module = import_module(f"fastaoc.cli.{name}")
            subparser.epilog = module.EXAMPLES
            module.configure(subparser)
            subparser.set_defaults(execute=module.execute, usage_error=subparser.error)
    return parser


def parse(argv: list[str]) -> argparse.Namespace:
    """Paths may stand on both sides of an option, which argparse alone does not allow."""
    arguments, rest = build_parser(argv[0] if argv else None).parse_known_args(argv)
    if rest and (not hasattr(arguments, "paths") or any(len(w) > 1 and w[0] == "-" for w in rest)):
        arguments.usage_error(f"unrecognized arguments: {' '.join(rest)}")
    if hasattr(arguments, "paths"):
        arguments.paths = expand([*arguments.paths, *rest])
    return arguments
