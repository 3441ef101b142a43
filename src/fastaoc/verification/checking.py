"""Verify one solver: discover how it is run, hunt, shrink, diagnose and report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fastaoc.files.given import Case
from fastaoc.model import whole_number
from fastaoc.puzzles.catalogue import Puzzle, named
from fastaoc.rivals import (
    Discovery,
    Kind,
    Limits,
    Overrides,
    Rival,
    Solver,
    Trial,
    Verdict,
    Workspace,
    count_numbers,
    open_workspace,
)
from fastaoc.verification import report
from fastaoc.verification.diagnosis import diagnose
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.hunt import Hunt
from fastaoc.verification.puzzles.catalogue import draw_probe
from fastaoc.verification.report import Verification
from fastaoc.verification.shrinking import counterexample_of

LAST_WORDS = 300  # characters of a printout
BLAMELESS = (Kind.CANNOT_RUN, Kind.UNREAD)  # failures that no input is the cause of
# So that what a Python solver printed before it hung shows which part that was in.
SETTINGS = {"PYTHONUNBUFFERED": "1"}


@dataclass(frozen=True)
class Check:
    """What the user has asked for. Raises ValueError or TypeError for a wrong option."""

    puzzle: str | None = None
    given: Sequence[Case] = ()
    strict: bool = False
    seed: int = 0
    limits: Limits = field(default_factory=Limits)
    overrides: Overrides = field(default_factory=Overrides)
    progress: Callable[[str], None] = lambda label: None

    def __post_init__(self) -> None:
        whole_number("seed", self.seed)
        if self.puzzle is not None:
            named(self.puzzle)

    def verify(self, solver: Solver) -> Verification:
        """Verify the solver. Raises ValueError if it is not there, or its puzzle cannot be told."""
        with open_workspace(**SETTINGS) as workspace:
            return self.verify_in(workspace, solver)[0]

    def verify_in(self, workspace: Workspace, solver: Solver) -> tuple[Verification, Rival]:
        """Verify the solver, and also return it as a rival that can be run again."""
        self.progress("finding out how it is run")
        discovery = Discovery(solver, self.overrides, workspace, self.limits, draw_probe)
        puzzle, *others = self._puzzles(discovery)
        rival = discovery.rival(puzzle, [c for c in self.given if c.answer.puzzle == puzzle.name])
        if rival.start_failure and (not others or rival.start_failure.kind in BLAMELESS):
            known = None if others else puzzle
            return report.of_obstacle(known, rival.describe(), rival.start_failure), rival
        if others:
            choices = ", ".join(each.name for each in (puzzle, *others))
            raise ValueError(
                f"cannot tell which puzzle it solves; name one of {choices} with --puzzle"
            )
        hunt = self.hunt(rival, puzzle)
        if better := self._second_look(discovery, rival, hunt.findings):
            hunt = self.hunt(rival := better, puzzle)
        verification = self.conclude(hunt)
        rival.restart()
        return verification, rival

    def hunt(self, rival: Rival, puzzle: Puzzle) -> Hunt:
        """Try inputs on the rival within the budget."""
        examiner = Examiner(rival, puzzle, self.limits, self.progress)
        (hunt := Hunt(examiner, self.seed, self.strict)).run(self.given)
        return hunt

    def conclude(self, hunt: Hunt) -> Verification:
        """Shrink and diagnose what the hunt has found, and report on it."""
        examiner, findings = hunt.examiner, hunt.findings
        rival, failures = examiner.rival, findings.failures()
        notes = [*report.notes_on_coverage(findings), *rival.doubts]
        if not failures or not _blames_input(rival, failures[0]):
            return report.of_findings(findings, rival, None, [], notes)
        if not (example := counterexample_of(examiner, findings, self.strict)):
            return report.of_findings(findings, rival, None, [], [*notes, report.BY_CHANCE])
        mistakes, doubts = diagnose(examiner, findings, example.trial)
        notes += [*report.notes_on_failure(findings, example.trial), *doubts]
        if not mistakes and findings.always_crashes_alike():
            notes.append(report.CRASHES_ALIKE)
        return report.of_findings(findings, rival, example, mistakes, notes)

    def _puzzles(self, discovery: Discovery) -> list[Puzzle]:
        names = {self.puzzle} if self.puzzle else {case.answer.puzzle for case in self.given}
        return list(map(named, sorted(names))) or discovery.puzzles()

    def _second_look(self, discovery: Discovery, rival: Rival, findings: Findings) -> Rival | None:
        """Find its answers again at full size, if it seems to print more there, or elsewhere."""
        puzzle = findings.puzzle
        if not (puzzle.is_grid and findings.full_size and findings.small) or rival.has_two_programs:
            return None
        full, small = findings.full_size[0], findings.small[0]
        may_lack_part = len(rival.parts) == 1 and not self.overrides.part
        prints_more = may_lack_part and count_numbers(full.printed) > count_numbers(small.printed)
        wrong = [part for part in rival.parts if not full.is_right_in(part)]
        is_elsewhere = any(str(full.case.expected(p)) in full.printed[-LAST_WORDS:] for p in wrong)
        if not prints_more and not is_elsewhere:
            return None
        self.progress("looking for its answers at the official size")
        rival.restart()
        other = discovery.rival(puzzle, size=puzzle.official_size)
        is_cured = wrong and all(trial.is_right for trial in other.first_trials)
        is_better = is_cured or len(other.parts) > len(rival.parts)
        return other if other.is_placed and is_better else None


def _blames_input(rival: Rival, trial: Trial) -> bool:
    """Return False if the trial failed for a missing package, or a program that never runs."""
    blameless = {*BLAMELESS, *(each.kind for each in rival.member_failures)}
    kinds = {failure.kind for failure in trial.failures}
    return trial.verdict == Verdict.WRONG or not kinds or not kinds <= blameless
