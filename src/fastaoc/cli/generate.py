"""`fastaoc generate`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import counted, say
from fastaoc.files.output import check_writable, save
from fastaoc.model import CommandError
from fastaoc.puzzles.catalogue import PUZZLES, check_size, generate, named

EXAMPLES = """\
examples:
  fastaoc generate 2024/6 --seed 7 > map.txt
  fastaoc generate 2023/16 --size 2000 --output large.txt
  fastaoc generate 2020/5 --count 1000 --output passes
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("puzzle", type=options.puzzle_name, metavar="PUZZLE", help=", ".join(PUZZLES))
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--size", type=options.positive, metavar="N", help="a grid's side, or the number of passes")
    add("--count", type=options.positive, metavar="N", help="fill a folder, with seeds counting up")
    options.add_output(parser, "(default: standard output)", "PATH")
    add("--force", action="store_true", help="overwrite existing files")


def execute(arguments: Namespace) -> int:
    with options.blaming_usage(arguments):
        size = check_size(named(arguments.puzzle), arguments.size)
    if arguments.output is None:
        if (arguments.count or 1) > 1:
            arguments.usage_error("--count needs --output FOLDER")
        sys.stdout.buffer.write(generate(arguments.puzzle, seed=arguments.seed, size=size))
        return 0
    paths = choose_paths(arguments, size)
    with Bar(len(paths), "generating") as bar:
        for seed, path in enumerate(paths, arguments.seed):
            save(path, generate(arguments.puzzle, seed=seed, size=size))
            bar.advance()
    say(f"wrote {counted(len(paths), 'input')} to {arguments.output}")
    return 0


def choose_paths(arguments: Namespace, size: int) -> list[str]:
    """The paths to write. All are checked first, so that a refusal leaves no partial set."""
    output, paths = arguments.output, [arguments.output]
    if arguments.count or os.path.isdir(output) or output.endswith(("/", os.sep)):
        year, day = arguments.puzzle.split("/")
        seeds = range(arguments.seed, arguments.seed + (arguments.count or 1))
        paths = [os.path.join(output, f"{year}-{day:0>2}-size{size}-seed{s:04}.txt") for s in seeds]
        try:
            os.makedirs(output, exist_ok=True)
        except OSError as error:
            raise CommandError(f"cannot make the folder {output}: {error.strerror}") from None
    for path in paths:
        if os.path.isfile(path) and not arguments.force:
            raise CommandError(f"{path} exists; pass --force to overwrite it")
        check_writable(path)
    return paths
