"""The command line. Each command is one module, with `configure(parser)` and `execute(arguments)`.

Only the module of the command that runs is imported, since start-up is most of a short run.
"""

import argparse
import gc
import io
import os
import signal
import sys
from functools import partial
from importlib import import_module
from typing import NoReturn

from fastaoc import __version__
from fastaoc.cli.terminal import CommandError, complain, printable
from fastaoc.model import InputError

COMMANDS = {
    "solve": "solve files, folders or standard input",
    "check": "solve the files that an answers CSV lists, and report differences",
    "show": "draw the cells behind an answer",
    "generate": "make inputs of any size",
    "bench": "time the engines against each other, or against your own solver",
    "warmup": "compile everything ahead of time",
}

HELP_WIDTH = 80  # left to ask the terminal, argparse would import shutil on every run
EXAMPLES = """\
examples:
  fastaoc solve input.txt
  fastaoc solve inputs --output answers.csv
  fastaoc check answers.csv
  fastaoc show input.txt --output picture.png
  fastaoc generate 2024/6 --size 1000 | fastaoc solve -
  fastaoc bench --against my_solver.py:solve

`fastaoc COMMAND --help` describes each command.
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = Parser(
        prog="fastaoc",
        description="Solve Advent of Code 2020/5, 2023/16 and 2024/6, fast.",
        epilog=EXAMPLES,
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=HELP_WIDTH),
    )
    parser.add_argument("--version", action="version", version=f"fastaoc {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in [command] if command in COMMANDS else COMMANDS:
        summary = COMMANDS[name]
        subparser = commands.add_parser(
            name, help=summary, description=summary, formatter_class=parser.formatter_class
        )
        if name == command:
            module = import_module(f"fastaoc.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(execute=module.execute, usage_error=subparser.error)
    return parser


def parse(argv: list[str]) -> argparse.Namespace:
    """Paths may stand on both sides of an option, which argparse alone does not allow."""
    arguments, rest = build_parser(argv[0] if argv else None).parse_known_args(argv)
    if rest and (not hasattr(arguments, "paths") or any(len(w) > 1 and w[0] == "-" for w in rest)):
        arguments.usage_error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.paths = [*arguments.paths, *rest]
    return arguments


def main(argv: list[str]) -> int:
    """Run one command line, and return its exit status."""
    arguments = parse(argv)
    try:
        status: int = arguments.execute(arguments)
    except (CommandError, InputError) as error:
        complain(error)
        return 1
    except MemoryError:
        complain("there is not enough memory")
        return 1
    return status


def run() -> NoReturn:
    """The program's entry point."""
    # Python's own handlers would wait for a running kernel, and then print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name need not be valid in the output's encoding.
        utf8 = sys.stdout.encoding.lower() == "utf-8"
        sys.stdout.reconfigure(errors="surrogateescape" if utf8 else "backslashreplace")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:  # from a command that had to tidy up first
        signal.raise_signal(signal.SIGINT)
    except OSError as error:  # such as a full disk
        complain(error if error.filename else f"cannot go on: {error.strerror or error}")
        os._exit(1)  # an ordinary exit would try the same write again
    gc.freeze()  # spares the exit a last search for garbage
    sys.exit(status)
