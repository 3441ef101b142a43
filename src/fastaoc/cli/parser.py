"""Parse a command line. Only the module of the command that runs is imported."""

import argparse
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import fastaoc
from fastaoc.cli.options import expand
from fastaoc.cli.terminal import say
from fastaoc.model import printable
from fastaoc.runtime.library import code_in_use

COMMANDS = {
    "solve": "solve files, folders or standard input",
    "check": "solve the files that saved answers list, and report differences",
    "show": "draw the cells behind an answer",
    "verify": "find the smallest input on which your own solver is wrong",
    "generate": "make inputs of any size",
    "bench": "race the engines, and any solvers of your own",
    "warmup": "compile what the JIT serves, ahead of time",
}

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
    def __init__(self, prog: str, description: str = "", epilog: str = "", **more: Any) -> None:
        # Left to ask the terminal for its width, argparse would import shutil on every run.
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(prog, None, description, epilog, formatter_class=formatter, **more)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


class Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"fastaoc {fastaoc.__version__}", flush=True)
        say(f"kernels: {code_in_use()}")
        parser.exit()


def parse(argv: list[str]) -> argparse.Namespace:
    if not argv or argv[0] not in COMMANDS:
        _exit_without_command(argv)
    command = import_module(f"fastaoc.cli.{argv[0]}")
    parser = Parser(f"fastaoc {argv[0]}", COMMANDS[argv[0]], command.EXAMPLES)
    parser.set_defaults(execute=command.execute, usage_error=parser.error)
    command.configure(parser)
    arguments, rest = parser.parse_known_args(argv[1:])
    if rest:  # paths may stand on both sides of an option, which takes longer to parse
        arguments = parser.parse_intermixed_args(argv[1:])
    if hasattr(arguments, "paths"):
        arguments.paths = expand(arguments.paths)
    return arguments


def _exit_without_command(argv: list[str]) -> NoReturn:
    """Print the help, the version or a usage error, and exit."""
    parser = Parser("fastaoc", "Solve Advent of Code 2020/5, 2023/16 and 2024/6, fast.", EXAMPLES)
    parser.add_argument("--version", action=Version, nargs=0, help="say which version and kernels")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_known_args(argv)
    parser.error(f"the command must come first, before {argv[0]}")
