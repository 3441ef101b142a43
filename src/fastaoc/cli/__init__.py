"""The command line. Each command is one module, with `configure(parser)` and `execute(arguments)`.

Only the module of the command that runs is imported, since start-up is most of a short run.
"""

import argparse
import signal
import sys
from importlib import import_module
from typing import NoReturn

from fastaoc import __version__

COMMANDS = {
    "solve": "solve files, folders or standard input",
}

EXAMPLES = """\
examples:
  fastaoc solve input.txt
  fastaoc solve inputs --format csv --output answers.csv

`fastaoc COMMAND --help` describes each command.
"""


def build_parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fastaoc",
        description="Solve Advent of Code 2020/5, 2023/16 and 2024/6, fast.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"fastaoc {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, formatter_class=parser.formatter_class)
        if name == command:
            module = import_module(f"fastaoc.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(execute=module.execute, usage_error=subparser.error)
    return parser


def main(argv: list[str]) -> int:
    """Run one command line, and return its exit status."""
    arguments = build_parser(argv[0] if argv else None).parse_args(argv)
    status: int = arguments.execute(arguments)
    return status


def run() -> NoReturn:
    """The program's entry point."""
    # Python's own handlers would wait for a running kernel, and then print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main(sys.argv[1:]))
