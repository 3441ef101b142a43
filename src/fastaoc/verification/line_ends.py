"""Mistakes about line ends. They show when the same rows, ended otherwise, are answered rightly."""

from collections.abc import Sequence
from itertools import cycle, takewhile
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.rivals import Deadline, Trial, Verdict, with_line_ends
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings, Mistake
from fastaoc.verification.puzzles.boarding.mistakes import LastPassDroppedWithoutNewline
from fastaoc.verification.puzzles.catalogue import CASES

MOST_TRIED, LEAST_CURED = 5, 3
LF, CRLF = b"\n", b"\r\n"


class Cure(NamedTuple):
    """Other line ends, and the mistake of a solver that needs them."""

    between: bytes
    last: bytes
    name: str
    advice: str


CRLF_ONLY = (
    "lines are split on CRLF only, so the line ends are the cause",
    "A download ends its lines with LF alone; split on either, as splitlines() does.",
)
OF_A_DOWNLOAD = (
    Cure(
        LF,
        b"",
        "the final newline is taken for a row, or for part of one",
        "A download ends with a newline; strip the text before you split it, or use splitlines().",
    ),
    Cure(CRLF, CRLF, *CRLF_ONLY),
    Cure(CRLF, b"", *CRLF_ONLY),
)
OF_CRLF = Cure(
    LF,
    LF,
    "lines are split on LF only, so the CRLF line ends are the cause",
    "The carriage return stays in each row; split on either, as splitlines() does.",
)
OF_NO_NEWLINE = Cure(
    LF, LF, LastPassDroppedWithoutNewline.name, LastPassDroppedWithoutNewline.advice
)


def mistake_in(examiner: Examiner, findings: Findings, part: int) -> Mistake | None:
    """Name the part's mistake if other line ends cure its failures."""
    if not examiner.rival.is_placed:  # not even with the other line ends that discovery has tried
        return None
    failures = [trial for trial in findings.failures(part) if _cures_for(trial) is not None]
    alike = [trial for trial in failures if _cures_for(trial) == _cures_for(failures[0])]
    # A tiny input is too easily right by chance, and a large one takes long.
    alike.sort(key=lambda trial: abs(len(trial.case.text) - 500))
    examiner.progress("trying other line ends")
    until = examiner.limits.deadline(examiner.limits.TRYING_LINE_ENDS)
    for cure in (_cures_for(failures[0]) or ()) if failures else ():
        if cure.between == CRLF and _reads_lf_rows(findings, part):
            continue  # a carriage return only happens to hide its fault
        if _cures(examiner, cure, alike[:MOST_TRIED], part, until):
            parts = () if findings.verdict_on(part) == Verdict.UNKNOWN else (part,)
            # What it does to a download depends on the solver, so its own runs are the measure.
            is_download = cure in OF_A_DOWNLOAD
            cost = findings.spoiled() if is_download else None
            return Mistake(cure.name, cure.advice, parts, cost, is_download)
    return None


def _reads_lf_rows(findings: Findings, part: int) -> bool:
    """Return whether it is right on LF more often than a solver that sees one row could be.

    Such a solver may get the lowest answers of tiny grids, and the aimed lists whose first pass
    decides the answer.
    """
    aimed = set(CASES[findings.puzzle].AIMED)
    trials = (t for t in findings.small + findings.full_size if t.case.text not in aimed)
    return len({t.case.expected(part) for t in trials if t.is_right_in(part)}) >= LEAST_CURED


def _cures_for(trial: Trial) -> tuple[Cure, ...] | None:
    """Return the cures that are worth trying on its input."""
    text, clean = trial.case.text, trial.case.clean
    if text in (clean, clean[:-1]):
        return OF_A_DOWNLOAD if text == clean else (OF_NO_NEWLINE,)
    return (OF_CRLF,) if text.replace(CRLF, LF) in (clean, clean[:-1]) else None


def _cures(
    examiner: Examiner, cure: Cure, failures: Sequence[Trial], part: int, until: Deadline
) -> bool:
    """Return whether most of the failures are cured. A second mistake may keep some from that.

    Each is also run again as it was, so that a solver which fails by chance is not taken for cured.
    """

    def is_cured(case: Case, failure: Trial) -> bool:
        """Return whether it is right now, or has stopped crashing and shows a further mistake."""
        limit = examiner.limit(case) if case.file else examiner.hasty_limit(case)
        verdict = examiner.run(case, limit).verdict_on(part)
        return verdict == Verdict.RIGHT or (
            verdict == Verdict.WRONG and failure.verdict == Verdict.CRASHED
        )

    cured = missed = 0
    for trial in takewhile(lambda _: not until.has_passed, cycle(failures)):
        if is_cured(with_line_ends(trial.case, cure.between, cure.last), trial):
            if is_cured(trial.case, trial):
                return False
            cured += 1
        else:
            missed += 1
        if cured == LEAST_CURED or missed > min(MOST_TRIED - LEAST_CURED, len(failures) - 1):
            break
    return cured == LEAST_CURED
