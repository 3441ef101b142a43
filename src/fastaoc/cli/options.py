"""Options that several commands share."""

import argparse

from fastaoc.model import ENGINES
from fastaoc.puzzles import PUZZLES, named


def puzzle_name(text: str) -> str:
    try:
        return named(text).name
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, found {text!r}")
    return int(text)


def add_puzzle(parser: argparse.ArgumentParser) -> None:
    summary = f"{', '.join(PUZZLES)} (default: recognised from the content)"
    parser.add_argument("--puzzle", type=puzzle_name, help=summary)


def add_engine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--engine", choices=ENGINES, default="tuned", help="(default: tuned)")


def add_threads(parser: argparse.ArgumentParser) -> None:
    summary = "use at most N threads (default: as many as repay their cost)"
    parser.add_argument("--threads", type=positive, metavar="N", help=summary)


def output_file(text: str) -> str | None:
    """A dash means standard output, like no file at all."""
    return None if text in ("-", "/dev/stdout") else text


def format_of(output: str | None, formats: tuple[str, ...]) -> str:
    """The format that the file's extension names, or else the first."""
    extension = (output or "").rpartition(".")[2].lower()
    extension = {"md": "markdown"}.get(extension, extension)
    return extension if extension in formats else formats[0]
