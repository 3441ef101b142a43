"""`fastaoc show`."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import IO

from fastaoc.cli import options
from fastaoc.engine.explanation import examine
from fastaoc.files import output
from fastaoc.files.formats import CONTAINERS, IMAGE_FORMATS, image_format, packing_of
from fastaoc.files.listing import read_named
from fastaoc.model import Answer, InputError
from fastaoc.puzzles.headings import ARROWS, NAMES
from fastaoc.puzzles.picture import Findings
from fastaoc.render import canvas
from fastaoc.render.json_text import write_json
from fastaoc.render.text import caption_of

FORMATS = ("text", "json")
HEADINGS = {
    spelling: heading
    for heading, name in enumerate(NAMES)
    for spelling in (name, name[0], ARROWS[heading])
}
EXAMPLES = """\
Rows and columns count from 1.

examples:
  fastaoc show input.txt
  fastaoc show input.txt --output picture.png
  fastaoc show input.txt --format json
  fastaoc show patrol.txt --obstruct 7,4
  fastaoc show beams.txt --enter 1,4,down
"""


def configure(parser: ArgumentParser) -> None:
    add, add_look = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("file", metavar="FILE", help="an input, or - for standard input")
    options.add_puzzle(parser)
    add_look("--obstruct", type=cell, metavar="ROW,COL", help="2024/6: walk with this obstruction")
    add_look("--enter", type=beam, metavar="ROW,COL,HEADING", help="2023/16: draw this beam")
    add("--format", choices=FORMATS, help="(default: by the extension of --output, or text)")
    options.add_output(parser, "a .png, .svg, .json or .txt")


def cell(text: str) -> tuple[int, int]:
    try:
        row, column = map(int, text.strip("[]() ").split(","))
    except ValueError:
        raise ArgumentTypeError(f"expected ROW,COL such as 7,4, found {text!r}") from None
    return row, column


def beam(text: str) -> tuple[int, int, int]:
    place, _, heading = text.lower().rpartition(",")
    if heading.strip() not in HEADINGS or place.count(",") != 1:
        wanted = f"ROW,COL,HEADING such as 1,4,down, with one of {', '.join(NAMES)}"
        raise ArgumentTypeError(f"expected {wanted}; found {text!r}")
    return *cell(place), HEADINGS[heading.strip()]


def execute(arguments: Namespace) -> int:
    form = choose_format(arguments)
    options.check_output(arguments, arguments.output, [arguments.file])
    try:
        answer, findings = examine(read_named(arguments.file), arguments.puzzle)
    except InputError as error:
        if packing_of(arguments.file) in CONTAINERS.values() and os.path.exists(arguments.file):
            raise InputError("found an archive, expected one input", file=arguments.file) from None
        error.file = None if arguments.file == "-" else arguments.file
        raise
    findings = apply_obstruct_or_enter(findings, answer, arguments)
    if form in IMAGE_FORMATS:
        from fastaoc.render import image

        output.save(arguments.output, image.draw(findings.picture(), caption_of(answer), form))
    elif arguments.output:
        with output.spool() as spool:
            write(answer, findings, form, spool)
            output.save(arguments.output, spool)
    else:
        write(answer, findings, form, sys.stdout)
    return 0


def choose_format(arguments: Namespace) -> str:
    image = image_format(arguments.output or "")
    if image and arguments.format:
        arguments.usage_error(f"--format {arguments.format} cannot be written as a .{image}")
    if image:
        canvas.require_matplotlib()
    return options.format_of(arguments, (*FORMATS, *IMAGE_FORMATS))


def apply_obstruct_or_enter(findings: Findings, answer: Answer, arguments: Namespace) -> Findings:
    """Apply each option by calling the findings' method of that name, if the puzzle has one."""
    for option in ("obstruct", "enter"):
        if (place := getattr(arguments, option)) is None:
            continue
        if not hasattr(findings, option):
            arguments.usage_error(f"--{option} does not apply to {answer.puzzle}")
        try:
            findings = getattr(findings, option)(*place)
        except ValueError as error:
            arguments.usage_error(f"--{option}: {error}")
    return findings


def write(answer: Answer, findings: Findings, form: str, out: IO[str]) -> None:
    if form == "json":
        write_json({**answer._asdict(), **findings.evidence()}, out)
    else:
        from fastaoc.render import glyphs

        glyphs.draw(findings.picture(), caption_of(answer), out)
