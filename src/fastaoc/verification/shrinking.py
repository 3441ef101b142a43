"""Make a failing input as small as it will go, and confirm that it fails in a fresh process."""

from collections.abc import Iterator
from typing import NamedTuple

from fastaoc.files.given import Case
from fastaoc.model import InputError
from fastaoc.puzzles.dice import Dice
from fastaoc.rivals import Deadline, Trial, Verdict
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.puzzles.catalogue import CASES
from fastaoc.verification.schedule import case_of, is_fair

MOST_CONFIRMATIONS, SHORT_LISTS = 4, 4


class Counterexample(NamedTuple):
    trial: Trial
    part: int | None  # None if the failure cannot be blamed on one
    is_smallest: bool = False


def _blamed_part(findings: Findings, trial: Trial) -> int | None:
    """Return the first part that is wrong, or else the one that it failed in."""
    counted = [part for part in trial.parts if findings.counted(part, [trial])]
    failing = [
        part for part in counted if trial.verdict_on(part) not in (Verdict.RIGHT, Verdict.UNKNOWN)
    ]
    return min(failing, key=lambda part: trial.verdict_on(part) != Verdict.WRONG, default=None)


def counterexample_of(
    examiner: Examiner, findings: Findings, strict: bool
) -> Counterexample | None:
    """Shrink the most telling failure and confirm it. Returns None if no failure comes again."""
    failures = findings.failures()
    first = Counterexample(failures[0], _blamed_part(findings, failures[0]))
    can_shrink = _can_shrink(examiner, findings, first, strict)
    shrunk = _shrink(examiner, findings, first) if can_shrink else first
    others = (Counterexample(trial, _blamed_part(findings, trial)) for trial in failures)
    for _, example in zip(range(MOST_CONFIRMATIONS), [shrunk, *others], strict=False):
        examiner.progress("confirming it in a fresh process")
        examiner.rival.reset()
        again = examiner.run(example.trial.case, examiner.limit(example.trial.case))
        if _fails_alike(again, example):
            return example._replace(trial=again)
    return None


def _is_right(trial: Trial, part: int | None) -> bool:
    return (trial.verdict_on(part) if part else trial.verdict) == Verdict.RIGHT


def _fails_alike(trial: Trial, example: Counterexample) -> bool:
    if example.part is None:
        return trial.verdict == example.trial.verdict
    return trial.verdict_on(example.part) == example.trial.verdict_on(example.part)


def _is_off_alike(trial: Trial, example: Counterexample) -> bool:
    """Return whether a short list, which no player gets, shows the same error as a real one."""
    part = example.part or 0
    got, before = trial.got.get(part), example.trial.got.get(part)
    if got == before or not (isinstance(got, int) and isinstance(before, int)):
        return True
    expected, expected_before = (each.case.expected(part) or 0 for each in (trial, example.trial))
    return got - expected == before - expected_before


def _can_shrink(
    examiner: Examiner, findings: Findings, example: Counterexample, strict: bool
) -> bool:
    """Return whether a smaller input could show the same. An unfair one needs `strict`."""
    case, parts = example.trial.case, [example.part] if example.part else findings.parts
    is_as_saved = case.text not in (case.clean, case.clean[:-1])
    is_blameless = not examiner.rival.is_placed and findings.always_crashes_alike()
    if is_as_saved or is_blameless or any(map(findings.needs_official_size, parts)):
        return False
    if not (strict or is_fair(examiner.puzzle, case)):
        return False
    return not (not examiner.puzzle.is_grid and _needs_long_lists(examiner, findings, example.part))


def _shrink(examiner: Examiner, findings: Findings, example: Counterexample) -> Counterexample:
    """Take smaller inputs for as long as they fail alike. A fair input stays fair."""
    until = examiner.limits.deadline(examiner.limits.shrinking)
    stays_fair, tried = is_fair(examiner.puzzle, example.trial.case), set[bytes]()
    right = [trial for trial in findings.full_size if _is_right(trial, example.part)]
    is_rare = 2 * len(right) > len(findings.full_size)
    must_be_off_alike = not examiner.puzzle.is_grid and is_rare
    smaller = _smaller(examiner, example.trial.case, stays_fair, tried, until)
    while case := next(smaller, None):
        examiner.progress(f"shrinking an input of {len(example.trial.case.text.split())} rows")
        trial = examiner.run(case, examiner.hasty_limit(case))
        is_off_alike = not must_be_off_alike or _is_off_alike(trial, example)
        if is_off_alike and _fails_alike(trial, example):
            example = example._replace(trial=trial)
            smaller = _smaller(examiner, case, stays_fair, tried, until)
    return example._replace(is_smallest=not until.has_passed)


def _needs_long_lists(examiner: Examiner, findings: Findings, part: int | None) -> bool:
    """Return whether short lists fail for being short, which would hide the fault in hand."""
    cases, dice = CASES[examiner.puzzle], Dice(0)
    short = (
        case_of(examiner.puzzle, cases.draw_fair(dice, cases.TINY)) for _ in range(SHORT_LISTS)
    )
    trials = (examiner.run(case, examiner.hasty_limit(case)) for case in short)
    return any(_is_right(t, part) for t in findings.full_size) and not any(
        _is_right(t, part) for t in trials
    )


def _smaller(
    examiner: Examiner, case: Case, stays_fair: bool, tried: set[bytes], until: Deadline
) -> Iterator[Case]:
    puzzle, cases = examiner.puzzle, CASES[examiner.puzzle]
    for text in cases.smaller(case.clean):
        if until.has_passed:
            return
        if text == case.clean or text in tried or not text.strip():
            continue
        tried.add(text)
        try:
            smaller = case_of(puzzle, text if case.text == case.clean else text[:-1])
        except InputError:
            continue
        if not stays_fair or is_fair(puzzle, smaller):
            yield smaller
