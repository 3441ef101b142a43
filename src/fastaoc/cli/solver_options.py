"""The options of `verify` and `bench` that say how a solver is run."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from fastaoc.rivals import RUN_AS, TAKES, Overrides


def add_to(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "how a solver is run (each is found out if not given)"
    ).add_argument
    add("--run-as", choices=list(map(str, RUN_AS)), help="the form to take it in")
    add("--python", metavar="PATH", help="the interpreter, 3.9 or later, or its environment")
    add("--build", metavar="'CMD'", help="builds {source} into {program}")
    add("--cwd", metavar="FOLDER", help="the working folder, of which it gets a copy")
    add("--takes", choices=TAKES, metavar="FORM", help="stdin, argument, prompt; text, lines, ...")
    add("--reads", metavar="PATH", help="the fixed name of the file that it reads")
    for part in (1, 2):
        add(
            f"--answer{part}",
            metavar="PLACE",
            help=f"of part {part}: -1 for the last number, or a label",
        )


def overrides_in(arguments: Namespace) -> Overrides:
    """Collect the options. Raises ValueError for a wrong one."""
    return Overrides(*(getattr(arguments, each.name, None) for each in fields(Overrides)))
