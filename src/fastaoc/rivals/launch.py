"""How one program or function of a solver is started and given its input."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from fastaoc.rivals.child.inputs import NO_GUESS


class Form(StrEnum):
    SCRIPT = "script"
    MODULE = "module"  # a script with relative imports, which needs `python -m`
    NOTEBOOK = "notebook"
    FUNCTION = "function"
    LIBRARY = "library"
    SOURCE = "source"  # in another language
    COMMAND = "command"


STDIN, ARGUMENT, PROMPT, FIXED_NAME, AOCD = "stdin", "argument", "prompt", "name", "aocd"
NOTHING = "nothing"  # a function without arguments, which reads the input as a script does
BATCH = "batch"  # a function of ours, which takes all the texts and prepares one call for them
TAKEN_BY_PROGRAMS = {
    STDIN: "it read standard input",
    ARGUMENT: "it read the file named in its arguments",
    PROMPT: "it asked for a file's name",
    FIXED_NAME: "it read {}",
    AOCD: "it read the input through aocd",
}
TAKEN_BY_FUNCTIONS = {
    "text": "the text",
    "stripped": "the text without its last newline",
    "lines": "a list of lines",
    "grid": "a list of lists of characters",
    "path": "a file's path",
    "file": "an open file",
    "bytes": "bytes",
    "array": "a 2-D uint8 array",
    "flat array": "a 1-D uint8 array",
    AOCD: "the year, the day and the text",
    "aocd by name": "year=, day= and data=",
    NOTHING: "no argument",
}
TAKES = (
    *dict.fromkeys((*TAKEN_BY_PROGRAMS, *TAKEN_BY_FUNCTIONS)),
    *(f"parsed {form}" for form in ("text", "stripped", "lines", "path")),
)


@dataclass(frozen=True)
class Program:
    """What is started. Its words lead into the mirror."""

    form: Form
    name: str
    words: tuple[str, ...]
    settings: Mapping[str, str] = field(default_factory=dict)  # environment variables
    tool: str = ""  # its interpreter, or the command that built it, for the report
    function: bytes | tuple[str, str] = b""  # a pickle, or a file or module and a name in it
    ignores_status: bool = False  # of a C program whose `void main` leaves it to chance
    build_seconds: float | None = None
    rebuild: Callable[[], object] | None = None  # for one that includes its input as it is built

    @property
    def is_called(self) -> bool:
        return self.form in (Form.FUNCTION, Form.LIBRARY)

    @property
    def is_python(self) -> bool:
        """Whether it is known to be Python, whose hooks see every file that it opens."""
        return self.form not in (Form.COMMAND, Form.SOURCE, Form.LIBRARY)


@dataclass(frozen=True)
class Launch:
    """A program, and how it gets the input. The paths are the user's own."""

    program: Program
    folder: Path  # the working folder
    in_place: bool = False  # it runs in the real folder, and not in the mirror
    parts: tuple[int, ...] = (1, 2)
    arguments: tuple[str, ...] = ()  # which may hold the blanks of `running.commands`
    takes: str = ""  # one of TAKES, or empty while it has not been seen to read the input
    reads: tuple[Path, ...] = ()  # the fixed names at which the input is put
    guess_level: int = NO_GUESS  # which other files of a Python solver are taken for the input
    served: frozenset[str] = frozenset()  # if any, the only ways in which it gets the input
    prints: bool = False  # a function prints its answers, so each call's printout is kept apart

    def serves(self, way: str) -> bool:
        return not self.served or way in self.served

    def with_settings(self, settings: Mapping[str, str]) -> "Launch":
        merged = {**self.program.settings, **settings}
        return replace(self, program=replace(self.program, settings=merged))

    def describe(self) -> list[str]:
        """Say how it is started and how it takes the input, in a clause for each."""
        return list(filter(None, [self._start(), self._input()]))

    def _start(self) -> str:
        program = self.program
        named = " ".join([program.name, *self.arguments])
        start = {
            Form.FUNCTION: f"called {named} with {program.tool}",
            Form.LIBRARY: f"called {named} as a shared library",
            Form.SOURCE: f"ran {named}, {program.tool}",
            Form.COMMAND: f"ran the command {named}",
        }.get(program.form, f"ran {named} as a {program.form} with {program.tool}")
        return start if self.folder == Path.cwd() else f"{start}, in {shown(self.folder)}"

    def _input(self) -> str:
        names = " and ".join(shown(path, self.folder, levels_up=9) for path in self.reads)
        if not self.program.is_called:
            return TAKEN_BY_PROGRAMS.get(self.takes, "").format(names)
        if self.program.form == Form.LIBRARY or not (taken := self.takes.removeprefix("parsed ")):
            return ""
        who = "it" if taken == self.takes else "its parser"
        return f"{who} took {TAKEN_BY_FUNCTIONS[taken]}" + (f", and read {names}" if names else "")


def parts_in_words(parts: tuple[int, ...]) -> str:
    return "both parts" if len(parts) == 2 else f"part {parts[0]}"


def shown(path: Path, start: Path | None = None, levels_up: int = 0) -> str:
    """Write a path relative to `start` or to the working folder, if it is within so many levels."""
    start = start or Path.cwd()
    near = (folder for folder in [start, *start.parents[:levels_up]] if folder.name)
    return os.path.relpath(path, start) if any(map(path.is_relative_to, near)) else str(path)
