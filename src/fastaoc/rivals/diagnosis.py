"""Name the mistake that explains all that a solver did."""

import re
import time
from collections.abc import Sequence

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.puzzles.variants import Variant
from fastaoc.rivals.trial import CRASHED, RIGHT, Trial

Answers = dict[int, int | None]  # by part

PATIENCE_SECONDS = 10  # the plain rules take seconds on each full-size input


def diagnose(puzzle: Puzzle, trials: Sequence[Trial]) -> type[Variant] | None:
    """Small inputs rule out most mistakes at once, so they come first."""
    trials = sorted(trials, key=lambda trial: (len(trial.case.text), trial.verdict == RIGHT))
    failures = [trial for trial in trials if trial.verdict != RIGHT]
    rules: type[Variant] = puzzle.module("mistakes").Rules
    for mistake, form in rules.mistakes():
        if mistake.symptom:
            if all(t.verdict == CRASHED and re.search(mistake.symptom, t.detail) for t in failures):
                return mistake
        elif _explains(mistake, form, [failures[0], *trials]):
            return mistake
    return None


def _explains(mistake: type[Variant], form: object, trials: Sequence[Trial]) -> bool:
    """Many solvers have separate code for each part, so either part may be free of it."""
    affected, deadline = [{1, 2}, {1}, {2}], time.monotonic() + PATIENCE_SECONDS
    for trial in trials:
        if trial.verdict == RIGHT and time.monotonic() > deadline:
            continue
        variant = mistake(trial.case.text, form)
        mistaken = {part: variant.answer(part) for part in trial.got or (1, 2)}
        affected = [parts for parts in affected if _fits(trial, variant, mistaken, parts)]
        if not affected:
            return False
    return True


def _fits(trial: Trial, variant: Variant, mistaken: Answers, affected: set[int]) -> bool:
    """Where a mistake leaves the rules without an answer, solvers differ in what they do."""
    answers = {p: mistaken[p] if p in affected else trial.case.expected(p) for p in mistaken}
    judged = [part for part in answers if trial.case.expected(part) is not None]
    if not trial.got:
        return any(answers[part] is None for part in judged)
    return all(
        not variant.always_hangs if answers[part] is None else trial.got[part] == answers[part]
        for part in judged
    )
