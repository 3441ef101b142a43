"""The options by which a user says how a solver is run."""

import os
from dataclasses import asdict, dataclass

from fastaoc.rivals.answers.places import Place
from fastaoc.rivals.launch import FIXED_NAME, NOTHING, TAKEN_BY_PROGRAMS, TAKES, Form

RUN_AS = (Form.SCRIPT, Form.MODULE, Form.FUNCTION, Form.COMMAND)


@dataclass(frozen=True)
class Overrides:
    """What the user has said. Whatever is None is found out. Raises ValueError for a wrong one."""

    part: int | None = None
    reads: str | None = None
    python: str | None = None
    run_as: str | None = None
    takes: str | None = None
    cwd: str | None = None
    build: str | None = None
    answer1: str | None = None
    answer2: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("part", (1, 2)), ("run_as", RUN_AS), ("takes", TAKES)):
            if (value := getattr(self, name)) not in (None, *choices):
                raise ValueError(f"{name} must be {' or '.join(map(str, choices))}, not {value!r}")
        if self.cwd and not os.path.isdir(self.cwd):
            raise ValueError(f"the working folder {self.cwd} is no folder")
        self.places()

    def as_options(self) -> list[str]:
        """Write them as the words of a command line."""
        said = ((name, value) for name, value in asdict(self).items() if value is not None)
        return [f"--{name.replace('_', '-')}={value}" for name, value in said]

    def places(self) -> dict[int, Place]:
        """Return the place of each answer that the user has named."""
        said = {1: self.answer1, 2: self.answer2}
        return {part: Place.from_option(text) for part, text in said.items() if text is not None}

    def served(self) -> frozenset[str]:
        """Return the ways in which the input is given, if the user has named any."""
        return frozenset(filter(None, [self.takes, self.reads and FIXED_NAME])) - {NOTHING}

    def asks_for_functions(self) -> bool:
        return self.run_as == Form.FUNCTION or self.takes not in (None, *TAKEN_BY_PROGRAMS)
