"""Verify one solver: settle how it is run, hunt, shrink, diagnose and report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle, named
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
LAST_WORDS = 300  # characters of a printout
BLAMELESS = (Kind.CANNOT_RUN, Kind.UNREAD)  # failures that no input is the cause of
# So that what a Python solver printed before it hung shows which part that was in.
SETTINGS = {"PYTHONUNBUFFERED": "1"}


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
        puzzle, *others = self._puzzles(setup, given)
        own = [case for case in given if case.answer.puzzle == puzzle.name]
        rival = setup.rival(puzzle, self._limits(), given=own)
        if rival.obstacle and (not others or rival.obstacle.kind in BLAMELESS):
            return Checked(
                report.of_obstacle(None if others else puzzle, rival.how, rival.obstacle)
            )
        if others:
            choices = ", ".join(each.name for each in (puzzle, *others))
            raise ValueError(
                f"cannot tell which puzzle it solves; name one of {choices} with --puzzle"
            )
        examiner, findings = self._hunt(rival, puzzle, given)
        if better := self._second_look(setup, examiner, findings):
            examiner, findings = self._hunt(better, puzzle, given)
        verification = self._conclude(examiner, findings)
        examiner.rival.restart()
        return Checked(verification, examiner.rival)

    def _limits(self) -> Limits:
        return Limits.of(self.terms.timeout, self.terms.decisive_seconds)

    def _puzzles(self, setup: Setup, given: Sequence[Case]) -> list[Puzzle]:
        names = {self.terms.puzzle} if self.terms.puzzle else {c.answer.puzzle for c in given}
        return list(map(named, sorted(names))) or puzzles_of(setup, self.terms.timeout)

    def _hunt(
        self, rival: Rival, puzzle: Puzzle, given: Sequence[Case]
    ) -> tuple[Examiner, Findings]:
        examiner = Examiner(rival, puzzle, self.terms.timeout, self.progress)
        return examiner, Hunt(examiner, self.terms).run(given)

    def _second_look(self, setup: Setup, examiner: Examiner, findings: Findings) -> Rival | None:
        """Its answers were placed on small grids. At full size it may print more, or elsewhere."""
        rival, puzzle = examiner.rival, examiner.puzzle
        if (
            not findings.full_size
            or not findings.small
            or len(rival.members) > 1
            or not puzzle.is_grid
        ):
            return None
        full, small = findings.full_size[0], findings.small[0]
        may_lack_part = len(rival.parts) == 1 and not self.overrides.part
        prints_more = may_lack_part and count_numbers(full.printed) > count_numbers(small.printed)
        wrong = [part for part in rival.parts if full.verdict_on(part) != RIGHT]
        is_elsewhere = any(str(full.case.expected(p)) in full.printed[-LAST_WORDS:] for p in wrong)
        if not prints_more and not is_elsewhere:
            return None
        self.progress("looking for its answers at the official size")
        rival.restart()
        other = setup.rival(puzzle, self._limits(), [puzzle.official_size])
        is_cured = wrong and all(trial.verdict == RIGHT for trial in other.first_trials)
        is_better = is_cured or len(other.parts) > len(rival.parts)
        return other if other.is_placed and is_better else None

    def _conclude(self, examiner: Examiner, findings: Findings) -> Verification:
        how, failures = examiner.rival.how, findings.failures()
        remarks = [*notes.on_coverage(findings), *examiner.rival.doubts]
        if not failures or not _blames_input(examiner.rival, failures[0]):
            return report.of_findings(findings, how, None, [], remarks)
        seconds = max(self.terms.budget, LEAST_SHRINKING_SECONDS)
        if not (example := counterexample_of(examiner, findings, seconds, self.terms.strict)):
            return report.of_findings(findings, how, None, [], [*remarks, notes.BY_CHANCE])
        mistakes, doubts = self._diagnose(examiner, findings, example.trial)
        remarks += [*notes.on_failure(findings, example.trial), *doubts]
        return report.of_findings(findings, how, example, mistakes, remarks)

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


def _blames_input(rival: Rival, trial: Trial) -> bool:
    """Not if a package is missing, or if the program for one part does not run at all."""
    obstacles = {member.obstacle.kind for member in rival.members if member.obstacle}
    kinds = {failure.kind for failure in trial.failures}
    return trial.verdict == WRONG or not kinds or not kinds <= {*BLAMELESS, *obstacles}
