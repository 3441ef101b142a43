"""From what a user calls a solver to a `Rival`."""

from collections.abc import Sequence
from pathlib import Path

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.commands import Solver
from fastaoc.rivals.detect import targets_of
from fastaoc.rivals.failures import CannotRun, Failure
from fastaoc.rivals.invocation import Form, Overrides
from fastaoc.rivals.program_ways import CommandWays, SourceWays
from fastaoc.rivals.python_ways import PythonWays
from fastaoc.rivals.rival import Rival
from fastaoc.rivals.settle import Limits, Settler
from fastaoc.rivals.trial import Case
from fastaoc.rivals.ways import Ways
from fastaoc.rivals.workspace import Workspace
from fastaoc.verification.puzzles.catalogue import CASES

WAYS: dict[Form, type[Ways]] = {Form.COMMAND: CommandWays, Form.SOURCE: SourceWays}


class Setup:
    """One solver's mirrors and builds. Raises ValueError if there is no such solver."""

    def __init__(self, solver: Solver, overrides: Overrides, workspace: Workspace) -> None:
        overrides.check()
        self.solver = solver
        self._obstacle: Failure | None = None
        self._ways: list[Ways] = []
        try:
            targets = targets_of(solver, overrides.run_as)
        except CannotRun as error:
            targets, self._obstacle = [], error.failure
        for target in targets:
            if overrides.part is None or target.part in (None, overrides.part):
                self._ways.append(WAYS.get(target.form, PythonWays)(target, overrides, workspace))

    def sources(self) -> list[Path]:
        return list(dict.fromkeys(path for ways in self._ways for path in ways.sources()))

    def rival(
        self, puzzle: Puzzle, limits: Limits, sizes: Sequence[int] = (), given: Sequence[Case] = ()
    ) -> Rival:
        """It is tried on each of the `sizes` until it answers, and then on the `given` inputs."""
        cases = CASES[puzzle]
        sizes = sizes or list(dict.fromkeys((cases.MIDDLING, cases.TINY, puzzle.official_size)))
        settlers = [Settler(ways, puzzle, limits, sizes, given) for ways in self._ways]
        try:
            members = [member for each in settlers for member in each.members()]
        except CannotRun as error:
            members, self._ways, self._obstacle = [], [], error.failure
        return Rival(members, self._obstacle)
