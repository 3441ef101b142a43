"""How a solver is run, as one record, and the options by which a user overrides each choice."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from fastaoc.rivals.child.redirect import NO_GUESS
from fastaoc.rivals.printout import Place


class Form(StrEnum):
    SCRIPT = "script"
    MODULE = "module"  # a script with relative imports, which needs `python -m`
    NOTEBOOK = "notebook"
    FUNCTION = "function"
    LIBRARY = "library"
    SOURCE = "source"  # in another language
    COMMAND = "command"


class Channel(StrEnum):
    """Where its answers are."""

    STDOUT = "stdout"
    STDERR = "stderr"
    RESULT = "result"  # one returned value, which is read as if it were printed
    PARTS = "parts"  # a returned value for each part


RUN_AS = (Form.SCRIPT, Form.MODULE, Form.FUNCTION, Form.COMMAND)
STDIN, ARGUMENT, PROMPT, FIXED_NAME, AOCD = "stdin", "argument", "prompt", "name", "aocd"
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
    "aocd": "the year, the day and the text",
    "aocd by name": "year=, day= and data=",
    "nothing": "no argument",
}
TAKES = (
    *dict.fromkeys((*TAKEN_BY_PROGRAMS, *TAKEN_BY_FUNCTIONS)),
    *(f"parsed {form}" for form in ("text", "stripped", "lines", "path")),
)


class Overrides(NamedTuple):
    """What the user has said. Whatever is None is found out."""

    part: int | None = None
    reads: str | None = None
    python: str | None = None
    run_as: str | None = None
    takes: str | None = None
    cwd: str | None = None
    build: str | None = None
    answer1: str | None = None
    answer2: str | None = None

    def check(self) -> None:
        """Raises ValueError."""
        for name, choices in (("part", (1, 2)), ("run_as", RUN_AS), ("takes", TAKES)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise ValueError(f"{name} must be {' or '.join(map(str, choices))}, not {value!r}")
        if self.cwd and not os.path.isdir(self.cwd):
            raise ValueError(f"the working folder {self.cwd} is no folder")
        self.places()

    def as_options(self) -> list[str]:
        said = ((name, value) for name, value in self._asdict().items() if value is not None)
        return [f"--{name.replace('_', '-')}={value}" for name, value in said]

    def places(self) -> dict[int, Place]:
        said = {1: self.answer1, 2: self.answer2}
        return {
            part: Place.from_option(str(text)) for part, text in said.items() if text is not None
        }


@dataclass(frozen=True)
class Invocation:
    """One program or function. A solver with a program for each part has two.

    The words lead into the mirror. All other paths are the user's own.
    """

    form: Form
    name: str
    words: tuple[str, ...]  # that start it
    folder: Path  # the working folder
    arguments: tuple[str, ...] = ()  # which may hold the blanks of `commands`
    settings: Mapping[str, str] = field(default_factory=dict)  # environment variables
    tool: str = ""  # its interpreter, or the command that built it
    in_place: bool = False  # in the real working folder, and not in the mirror
    ignores_status: bool = False  # of a C program whose `void main` leaves it to chance
    function: bytes | tuple[str, str] = b""  # a pickle, or a file or module and a name in it
    takes: str = ""  # one of TAKES, or nothing while it has not been seen to read the input
    reads: tuple[Path, ...] = ()  # the fixed names at which the input is put
    guessing: int = NO_GUESS  # which other files of a Python solver are taken for the input
    parts: tuple[int, ...] = (1, 2)
    channel: Channel = Channel.STDOUT
    # Each part has all the places that fitted the experiment. The first is the one that is used.
    places: Mapping[int, tuple[Place, ...]] = field(default_factory=dict)
    build_seconds: float | None = None
    is_metered: bool = False  # its whole `Usage` is wanted
    calls_once: bool = False  # a function's process is timed whole, from its start to its exit

    def with_settings(self, settings: Mapping[str, str]) -> "Invocation":
        return replace(self, settings={**self.settings, **settings})

    @property
    def is_called(self) -> bool:
        return self.form in (Form.FUNCTION, Form.LIBRARY)

    def describe(self) -> str:
        clauses = [self._start(), self._input(), *self._answers()]
        return "; ".join(filter(None, clauses))

    def _start(self) -> str:
        named = " ".join([self.name, *self.arguments])
        start = {
            Form.FUNCTION: f"called {named} with {self.tool}",
            Form.LIBRARY: f"called {named} as a shared library",
            Form.SOURCE: f"ran {named}, {self.tool}",
            Form.COMMAND: f"ran the command {named}",
        }.get(self.form, f"ran {named} as a {self.form} with {self.tool}")
        return start if self.folder == Path.cwd() else f"{start}, in {shown(self.folder)}"

    def _input(self) -> str:
        names = " and ".join(shown(path, self.folder, levels_up=9) for path in self.reads)
        if not self.is_called:
            return TAKEN_BY_PROGRAMS.get(self.takes, "").format(names)
        if self.form == Form.LIBRARY or not (taken := self.takes.removeprefix("parsed ")):
            return ""
        who = "it" if taken == self.takes else "its parser"
        return f"{who} took {TAKEN_BY_FUNCTIONS[taken]}" + (f", and read {names}" if names else "")

    def _answers(self) -> list[str]:
        if self.channel == Channel.PARTS:
            return [f"it returned {parts_in_words(self.parts)}"]
        where = {Channel.STDERR: " on standard error", Channel.RESULT: " in what it returned"}
        places = ((part, each[0].describe()) for part, each in sorted(self.places.items()))
        return [f"part {part} is {place}{where.get(self.channel, '')}" for part, place in places]


def parts_in_words(parts: tuple[int, ...]) -> str:
    return "both parts" if len(parts) == 2 else f"part {parts[0]}"


def shown(path: Path, start: Path | None = None, levels_up: int = 0) -> str:
    """Relative to `start` or to the working folder, if it lies within so many levels of that."""
    start = start or Path.cwd()
    near = (folder for folder in [start, *start.parents[:levels_up]] if folder.name)
    return os.path.relpath(path, start) if any(map(path.is_relative_to, near)) else str(path)
