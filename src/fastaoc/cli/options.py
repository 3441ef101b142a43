"""Options that several commands share."""

import argparse
import glob
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from fastaoc.engine.single import Options
from fastaoc.files import formats
from fastaoc.model import ENGINES, Any, InputError, whole_number
from fastaoc.puzzles.catalogue import PUZZLES, named


def checked(parse: Callable[[str], Any], check: Callable[[Any], Any], text: str) -> Any:
    """Parse an option's value, and put it to the check that the Python functions use."""
    try:
        value = parse(text)
    except ValueError:
        value = text  # which the check refuses in its own words
    try:
        return check(value)
    except (TypeError, ValueError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def puzzle_name(text: str) -> str:
    return str(checked(str, named, text).name)


def positive(text: str) -> int:
    return int(checked(int, partial(whole_number, "it", least=1), text))


@contextmanager
def blaming_usage(arguments: argparse.Namespace) -> Iterator[None]:
    """Report a ValueError as wrong usage, since it means that an argument cannot be used."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        arguments.usage_error(str(error))


class StoreOnce(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: object, *_: Any
    ) -> None:
        given = vars(namespace).setdefault("_given", {})
        if given.setdefault(self.dest, value) not in [value] and self.option_strings:
            raise argparse.ArgumentError(self, "is given twice, but takes one value")
        setattr(namespace, self.dest, value)


def refuse_repeats(parser: argparse.ArgumentParser) -> None:
    """Refuse a second value for the options added from now on. argparse would drop the first."""
    parser.register("action", None, StoreOnce)


def add_puzzle(parser: argparse.ArgumentParser) -> None:
    summary = f"{', '.join(PUZZLES)} (default: recognised from the content)"
    parser.add_argument("--puzzle", type=puzzle_name, help=summary)


def add_engine_and_threads(parser: argparse.ArgumentParser) -> None:
    choices = f"{{{','.join(ENGINES)}}}"
    parser.add_argument("--engine", metavar=choices, default="tuned", help="(default: tuned)")
    summary = "use at most N threads (default: as many as repay their cost)"
    parser.add_argument("--threads", type=int, metavar="N", help=summary)


def engine_options(
    arguments: argparse.Namespace, puzzle: str | None = None, part: int | None = None
) -> Options:
    """Check the options that `add_engine_and_threads` added, as `fastaoc.solve` checks them."""
    with blaming_usage(arguments):
        return Options(puzzle, part, arguments.engine, arguments.threads)


def add_output(parser: argparse._ActionsContainer, summary: str, metavar: str = "FILE") -> None:
    def file(text: str) -> str | None:
        return None if text in ("-", "/dev/stdout") else text  # which both mean standard output

    parser.add_argument("--output", type=file, metavar=metavar, help=summary)


def expand(paths: list[str]) -> list[str]:
    """Expand wildcards on Windows, whose shells leave that to the program."""
    if sys.platform != "win32":
        return paths
    matches = ([] if os.path.lexists(path) else sorted(glob.glob(path)) for path in paths)
    return [each for path, found in zip(paths, matches, strict=True) for each in found or [path]]


def format_of(arguments: argparse.Namespace, choices: tuple[str, ...]) -> str:
    """Return the format of --format, or else of the extension of --output, or else the first."""
    with blaming_usage(arguments):
        return arguments.format or formats.format_of(arguments.output or "", choices)


def check_output(arguments: argparse.Namespace, path: str | None, inputs: list[str]) -> None:
    """Fail before the work, not after it, if `path` cannot be written or may not be replaced."""
    from fastaoc.files import output

    if path:
        output.check_writable(path)
        if reason := output.why_precious(path, inputs):
            arguments.usage_error(f"{reason}, and would be overwritten; delete it or name another")
