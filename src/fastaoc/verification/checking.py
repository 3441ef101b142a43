"""Verify one solver: settle how it is run, hunt, shrink, diagnose and report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastaoc.puzzles.catalogue import PUZZLES, Puzzle, named
from fastaoc.rivals.commands import Solver
from fastaoc.rivals.failures import Kind
from fastaoc.rivals.guess import puzzles_of
from fastaoc.rivals.invocation import Overrides
from fastaoc.rivals.rival import Rival
from fastaoc.rivals.settle import Limits
from fastaoc.rivals.setups import Setup
from fastaoc.rivals.sightings import count_numbers
from fastaoc.rivals.trial import RIGHT, WRONG, Case, Trial
from fastaoc.rivals.workspace import Workspace, open_workspace
from fastaoc.verification import line_ends, notes, report
from fastaoc.verification.diagnosis import Diagnosis, diagnose
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.hunt import Hunt, Terms
from fastaoc.verification.report import Verification
from fastaoc.verification.shrinking import counterexample_of

LEAST_SHRINKING_SECONDS = 20
# So that what a Python solver printed before it hung shows which part that was in.
SETTINGS = {"PYTHONUNBUFFERED": "1"}


class UnknownPuzzle(ValueError):
    pass


class Checked(NamedTuple):
    verification: Verification
    rival: Rival | None = None  # if it can be run


def verify(
    solver: Solver,
    given: Sequence[Case],
    terms: Terms,
    overrides: Overrides,
    progress: Callable[[str], None] = lambda _: None,
) -> Verification:
    """Raises ValueError for a solver that does not exist, or whose puzzle cannot be told."""
    with open_workspace(**SETTINGS) as workspace:
        return Check(workspace, terms, overrides, progress).of(solver, given).verification


class Check(NamedTuple):
    workspace: Workspace
    terms: Terms
    overrides: Overrides
    progress: Callable[[str], None]

    def of(self, solver: Solver, given: Sequence[Case]) -> Checked:
        self.progress("finding out how it is run")
        setup = Setup(solver, self.overrides, self.workspace)
        puzzles = self._puzzles(setup, given)
        rival = setup.rival(
            puzzles[0],
            self._limits(),
            given=[c for c in given if c.answer.puzzle == puzzles[0].name],
        )
        if rival.obstacle and (
            len(puzzles) == 1 or rival.obstacle.kind in (Kind.CANNOT_RUN, Kind.UNREAD)
        ):
            return Checked(
                report.of_obstacle(
                    puzzles[0] if len(puzzles) == 1 else None, rival.how, rival.obstacle
                )
            )
        if len(puzzles) > 1:
            choices = ", ".join(puzzle.name for puzzle in puzzles)
            raise UnknownPuzzle(
                f"cannot tell which puzzle it solves; name one of {choices} with --puzzle"
            )
        examiner, findings = self._hunt(rival, puzzles[0], given)
        if better := self._second_look(setup, examiner, findings):
            examiner, findings = self._hunt(better, puzzles[0], given)
        verification = self._conclude(examiner, findings)
        examiner.rival.restart()
        return Checked(verification, examiner.rival)

    def _limits(self) -> Limits:
        return Limits.of(self.terms.timeout, self.terms.decisive_seconds)

    def _puzzles(self, setup: Setup, given: Sequence[Case]) -> list[Puzzle]:
        names = (
            [self.terms.puzzle] if self.terms.puzzle else sorted({c.answer.puzzle for c in given})
        )
        return (
            list(map(named, names))
            or puzzles_of(setup, self.terms.timeout)
            or list(PUZZLES.values())
        )

    def _hunt(
        self, rival: Rival, puzzle: Puzzle, given: Sequence[Case]
    ) -> tuple[Examiner, Findings]:
        examiner = Examiner(rival, puzzle, self.terms.timeout, self.progress)
        return examiner, Hunt(examiner, self.terms).run(given)

    def _second_look(self, setup: Setup, examiner: Examiner, findings: Findings) -> Rival | None:
        """Its answers were placed on small grids. At full size it may print more, or elsewhere."""
        rival, puzzle = examiner.rival, examiner.puzzle
        if not findings.full_size or not findings.small or len(rival.members) > 1 or puzzle.brief:
            return None
        full, small = findings.full_size[0], findings.small[0]
        may_lack_part = len(rival.parts) == 1 and not self.overrides.part
        prints_more = may_lack_part and count_numbers(full.printed) > count_numbers(small.printed)
        wrong = [part for part in rival.parts if full.verdict_on(part) != RIGHT]
        if not prints_more and not any(
            str(full.case.expected(part)) in full.printed[-300:] for part in wrong
        ):
            return None
        self.progress("looking for its answers at the official size")
        rival.restart()
        other = setup.rival(puzzle, self._limits(), [puzzle.official_size])
        is_right = all(trial.verdict == RIGHT for trial in other.first_trials)
        return (
            other
            if other.is_placed and (len(other.parts) > len(rival.parts) or (wrong and is_right))
            else None
        )

    def _conclude(self, examiner: Examiner, findings: Findings) -> Verification:
        rival = examiner.rival
        remarks = [*notes.on_coverage(findings), *rival.doubts]
        if not (failures := findings.failures()):
            return report.of_findings(findings, rival.how, None, [], remarks)
        seconds = max(self.terms.budget, LEAST_SHRINKING_SECONDS)
        example = counterexample_of(examiner, findings, seconds, self.terms.strict)
        mistakes, doubts = (
            self._diagnose(examiner, findings, example.trial) if example else ([], [])
        )
        remarks += [
            *notes.on_failure(findings, example.trial if example else failures[0], bool(example)),
            *doubts,
        ]
        return report.of_findings(findings, rival.how, example, mistakes, remarks)

    def _diagnose(self, examiner: Examiner, findings: Findings, shrunk: Trial) -> Diagnosis:
        """Line ends come first, as a newline taken for a row looks like a slip in the bounds."""
        failing = [part for part in findings.parts if findings.verdict_on(part) != RIGHT]
        by_ends = {p: m for p in failing if (m := line_ends.mistake_in(examiner, findings, p))}
        # The numbers may tell more exactly what it does with a last line that has no newline.
        explained = [p for p in by_ends if by_ends[p].name != line_ends.OF_NO_NEWLINE.name]
        wrong = [p for p in failing if p not in explained and findings.verdict_on(p) == WRONG]
        mistakes, doubts = diagnose(examiner, findings, wrong, shrunk, self.terms.budget)
        by_numbers = {part for mistake in mistakes for part in mistake.parts}
        return Diagnosis(mistakes + [by_ends[p] for p in by_ends if p not in by_numbers], doubts)
