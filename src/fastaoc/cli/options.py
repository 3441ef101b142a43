"""Options that several commands share."""

import argparse
import glob
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fastaoc.files import formats
from fastaoc.model import ENGINES, Any, InputError
from fastaoc.puzzles.catalogue import PUZZLES, named


def puzzle_name(text: str) -> str:
    try:
        return named(text).name
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, found {text!r}")
    return int(text)


def percentage(text: str) -> float:
    return _number(text.removesuffix("%"))


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 <= number <= 1e6:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to a million, found {text!r}")
    return number


def amount(text: str) -> float:
    if not (number := _number(text)):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return number


@contextmanager
def blaming_usage(arguments: argparse.Namespace) -> Iterator[None]:
    """A ValueError means that an argument cannot be used."""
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
        if given.setdefault(self.dest, value) != value and self.option_strings:
            raise argparse.ArgumentError(self, "is given twice, but takes one value")
        setattr(namespace, self.dest, value)


def refuse_repeats(parser: argparse.ArgumentParser) -> None:
    """For the options added from now on. argparse would drop all but the last value in silence."""
    parser.register("action", None, StoreOnce)


def add_puzzle(parser: argparse.ArgumentParser) -> None:
    summary = f"{', '.join(PUZZLES)} (default: recognised from the content)"
    parser.add_argument("--puzzle", type=puzzle_name, help=summary)


def add_engine_and_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--engine", choices=ENGINES, default="tuned", help="(default: tuned)")
    summary = "use at most N threads (default: as many as repay their cost)"
    parser.add_argument("--threads", type=positive, metavar="N", help=summary)


def add_output(parser: argparse._ActionsContainer, summary: str, metavar: str = "FILE") -> None:
    def file(text: str) -> str | None:
        return None if text in ("-", "/dev/stdout") else text  # which both mean standard output

    parser.add_argument("--output", type=file, metavar=metavar, help=summary)


def expand(paths: list[str]) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    if sys.platform != "win32":
        return paths
    matches = ([] if os.path.lexists(path) else sorted(glob.glob(path)) for path in paths)
    return [each for path, found in zip(paths, matches, strict=True) for each in found or [path]]


def format_of(arguments: argparse.Namespace, choices: tuple[str, ...]) -> str:
    """That of --format, or else the one that the extension of --output names, or else the first."""
    with blaming_usage(arguments):
        return arguments.format or formats.format_of(arguments.output or "", choices)


def check_output(arguments: argparse.Namespace, path: str | None, inputs: list[str]) -> None:
    """Fail before the work, not after it, if `path` cannot be written or holds an input."""
    from fastaoc.files import output

    if path:
        output.check_writable(path)
        if reason := output.why_precious(path, inputs):
            arguments.usage_error(f"{reason}, and would be overwritten")
