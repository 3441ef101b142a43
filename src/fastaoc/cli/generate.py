"""`fastaoc generate`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from fastaoc.cli import options
from fastaoc.cli.progress import Bar
from fastaoc.cli.terminal import counted, say
from fastaoc.engine.generation import generate
from fastaoc.engine.workers import generate_each
from fastaoc.files import input_sets
from fastaoc.files.formats import PARQUET, TAR, ZIP, packing_of
from fastaoc.files.input_sets import Generated
from fastaoc.files.output import check_writable, make_folder, names_a_folder, save
from fastaoc.model import CommandError
from fastaoc.puzzles.catalogue import PUZZLES, check_size, named

EXAMPLES = """\
examples:
  fastaoc generate 2024/6 --seed 7 > map.txt
  fastaoc generate 2023/16 --size 2000 --output large.txt
  fastaoc generate 2020/5 --count 1000 --output passes
  fastaoc generate 2024/6 --count 100000 --output maps.parquet
"""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("puzzle", type=options.puzzle_name, metavar="PUZZLE", help=", ".join(PUZZLES))
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--size", type=int, metavar="N", help="a grid's side, or the number of passes")
    add("--count", type=options.positive, metavar="N", help="so many, with seeds counting up")
    options.add_output(
        parser, "a file, folder, .zip or .parquet (default: standard output)", "PATH"
    )
    add("--force", action="store_true", help="overwrite existing files")


def execute(arguments: Namespace) -> int:
    with options.blaming_usage(arguments):
        size = check_size(named(arguments.puzzle), arguments.size)
    if arguments.output is None:
        if (arguments.count or 1) > 1:
            arguments.usage_error("--count needs --output, with a folder, a .zip or a .parquet")
        sys.stdout.buffer.write(generate(arguments.puzzle, seed=arguments.seed, size=size))
        return 0
    output, (year, day) = arguments.output, arguments.puzzle.split("/")
    if packing_of(output) == TAR and arguments.count and not os.path.isdir(output):
        arguments.usage_error("cannot write a tar; name a folder, a .zip or a .parquet")
    seeds = range(arguments.seed, arguments.seed + (arguments.count or 1))
    names = {seed: f"{year}-{day:0>2}-size{size}-seed{seed:04}.txt" for seed in seeds}
    with Bar(len(seeds), "generating") as bar:
        inputs = generating(generate_each(arguments.puzzle, seeds, size), names, bar)
        is_bundle = packing_of(output) in (ZIP, PARQUET)
        if names_a_folder(output) or (arguments.count and not is_bundle):
            prepare_folder(output, list(names.values()), arguments.force)
            input_sets.to_folder(output, inputs)
        elif is_bundle:
            check_free(output, arguments.force)
            input_sets.to_bundle(output, inputs)
        else:
            check_free(output, arguments.force)
            save(output, next(inputs).text)
    say(f"wrote {counted(len(seeds), 'input')} to {output}")
    return 0


def generating(texts: Iterator[bytes], names: dict[int, str], bar: Bar) -> Iterator[Generated]:
    for (seed, name), text in zip(names.items(), texts, strict=True):
        yield Generated(name, seed, text)
        bar.advance()


def prepare_folder(folder: str, names: list[str], force: bool) -> None:
    """Make the folder, and check all the names first, so that a refusal leaves no partial set."""
    taken = make_folder(folder)
    for name in [names[0], *filter(taken.__contains__, names)]:
        check_free(os.path.join(folder, name), force)


def check_free(path: str, force: bool) -> None:
    if os.path.isfile(path) and not force:
        raise CommandError(f"{path} exists; pass --force to overwrite it")
    check_writable(path)
