"""The ways of running a target that are worth trying, the likeliest first.

This is what all forms share. `python_ways` and `program_ways` have the rest.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import cargo, filenames, projects
from fastaoc.rivals.child import journal
from fastaoc.rivals.commands import DAY, FILE, PART, YEAR
from fastaoc.rivals.detect import Target
from fastaoc.rivals.invocation import (
    ARGUMENT,
    PROMPT,
    TAKEN_BY_PROGRAMS,
    Form,
    Invocation,
    Overrides,
)
from fastaoc.rivals.mirror import Mirror
from fastaoc.rivals.workspace import Workspace

HOOKS = str(Path(journal.__file__).parent)
ARGUMENTS = ((), (FILE,), (PART,), (FILE, PART), (PART, FILE), (DAY,), (DAY, PART), (YEAR, DAY))
ASKS_FOR_A_NAME = re.compile(r"""\binput\(\s*f?["'][^"']*(file|path|name)""", re.IGNORECASE)


def hook_settings(import_path: Sequence[str | Path] = ()) -> dict[str, str]:
    """Every Python process of a solver loads `child`, so that aocd can never reach the site."""
    python_path = [HOOKS, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    return {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, python_path)),
        journal.IMPORT_PATH: "\n".join(map(str, import_path)),
    }


class Way(NamedTuple):
    invocation: Invocation
    is_asked_for: bool = True  # if not, it calls the functions of a file that fails as a script


class Ways:
    """Owns one target's mirror and build, which serve for every puzzle that it is tried on."""

    rebuild: Callable[[], object] | None = None  # to call before each run

    def __init__(self, target: Target, overrides: Overrides, workspace: Workspace) -> None:
        self.target, self.overrides, self.workspace = target, overrides, workspace
        self.mirror = Mirror(workspace.new_folder(), workspace.root)
        self.here = Path.cwd().resolve()
        self.home = target.path.parent if target.path else self.here
        self.folder = self._working_folder()
        # Putting the input at a fixed name in the real folder would replace a file of the user's.
        self.in_place = target.in_place and not overrides.reads
        for folder in () if self.in_place else (self.home, self.folder):
            self.mirror.add_folder(folder)
        if target.path:
            self.mirror.add_file(target.path)

    def all(self, puzzle: Puzzle) -> Iterator[Way]:
        """Raises CannotRun. A function's way leaves open what it takes."""
        raise NotImplementedError

    def sources(self) -> list[Path]:
        """The user's files that make up the solver, as far as they are known."""
        return [self.target.path] if self.target.path else []

    def folders(self) -> list[Path]:
        """The working folders to try. The user's own is one, once the mirror has been widened."""
        if self.overrides.cwd or not self.mirror.is_wide:
            return [self.folder]
        self.mirror.add_folder(self.here)
        return list(dict.fromkeys([self.folder, self.here]))

    def base(
        self, form: Form, words: Sequence[str], tool: str, settings: dict[str, str]
    ) -> Invocation:
        part, reads = self.target.part or self.overrides.part, self.overrides.reads
        return Invocation(
            form,
            self.target.name,
            tuple(words),
            self.folder,
            settings=settings | dict(self.target.settings),
            tool=tool,
            in_place=self.in_place,
            reads=(filenames.joined(self.folder, reads),) if reads else (),
            parts=(part,) if part else (1, 2),
        )

    def with_arguments(self, base: Invocation, every_kind: bool = True) -> list[Way]:
        """Standard input always holds the input, unless it holds the answer to a prompt."""
        choices = self._arguments(base.form)[: None if every_kind else 1]
        if (takes := self.overrides.takes) in TAKEN_BY_PROGRAMS:
            fitting = [each for each in choices if (FILE in each) == (takes == ARGUMENT)]
            return [Way(replace(base, arguments=each, takes=takes)) for each in fitting or choices]
        ways = [Way(replace(base, arguments=each)) for each in choices]
        if every_kind:
            asks = self.target.path and ASKS_FOR_A_NAME.search(filenames.text_of(self.target.path))
            ways.insert(0 if asks else 2, Way(replace(base, arguments=choices[0], takes=PROMPT)))
        return ways

    def _arguments(self, form: Form) -> Sequence[tuple[str, ...]]:
        if form in (Form.COMMAND, Form.NOTEBOOK):
            return [()]
        return [self.target.arguments] if self.target.arguments else ARGUMENTS

    def _working_folder(self) -> Path:
        """`--reads` is relative to the user's own, unless `--cwd` names another."""
        path = self.target.path
        if self.overrides.cwd:
            return Path(self.overrides.cwd).resolve()
        if not path or self.overrides.reads:
            return self.here
        packages = [each.parent for each in cargo.manifests_above(path) if path.suffix == ".rs"]
        folders = [*packages, self.home, self.here, *projects.folders_up(self.home)]
        return filenames.likeliest_folder([path], folders)
