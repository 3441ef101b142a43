"""Name the mistake behind a part's failures, where the evidence leaves no doubt.

A mistake is named if its own answers equal the solver's on every input tried, several of which are
wrong. One that shows in a crash needs its own error message. A hang is evidence of nothing.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fastaoc.rivals.failures import Kind
from fastaoc.rivals.trial import Trial
from fastaoc.verification import schedule, shares
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.inquiry import TINY_BYTES, Inquiry, Theory, names_of
from fastaoc.verification.puzzles.catalogue import CASES, RULES
from fastaoc.verification.puzzles.variants import Flaw, flaws_of, with_flaws


class Mistake(NamedTuple):
    name: str
    advice: str
    parts: tuple[int, ...]  # that it is known to be in
    share: float | None  # of real-like full-size inputs that it spoils


class Diagnosis(NamedTuple):
    mistakes: list[Mistake]
    doubts: list[str]


def diagnose(
    examiner: Examiner, findings: Findings, parts: Sequence[int], shrunk: Trial, seconds: float
) -> Diagnosis:
    """Many solvers have separate code for each part, so each is looked at by itself."""
    examiner.progress("comparing with the usual mistakes")
    theories = {part: Inquiry(examiner, findings, part, seconds).theories() for part in parts}
    mistakes, doubts = list[Mistake](), list[str]()
    for part, own in theories.items():
        shared = [theory for theory in own if theory in theories.get(3 - part, ())]
        chosen = shared or own
        if len(set(map(names_of, chosen))) > 1:
            chosen = [theory for theory in chosen if theory[0].mistake.is_vague] or chosen
        if len(names := sorted(set(map(names_of, chosen)))) > 1:
            choices = "; or ".join(" and ".join(each) for each in names[:3])
            doubts.append(f"Part {part} fits more than one mistake: {choices}.")
        elif chosen:
            mistakes += _as_mistakes(findings, chosen, part)
    return Diagnosis(mistakes + _by_symptom(examiner, findings, shrunk), doubts)


def _as_mistakes(findings: Findings, theories: list[Theory], part: int) -> Iterator[Mistake]:
    """The theories differ in their forms only."""
    for flaws in zip(*theories, strict=True):
        mistake = flaws[0].mistake
        share = (
            findings.failing_share()
            if mistake.is_loose
            else shares.share_of(findings.puzzle, flaws, part)
        )
        yield Mistake(mistake.name, mistake.advice, (part,), share)


def _by_symptom(examiner: Examiner, findings: Findings, shrunk: Trial) -> list[Mistake]:
    """The first mistake that has the crashes' message, and fits the inputs that they were on."""
    failures = [shrunk, *findings.failures()]
    crashes = [(t, f) for t in failures for f in t.failures if f.kind == Kind.CRASHED]
    for flaw in flaws_of(RULES[examiner.puzzle]):
        mistake = flaw.mistake
        own = [
            (t, f) for t, f in crashes if mistake.symptom and re.search(mistake.symptom, f.detail)
        ]
        if own and (
            not mistake.is_endless or _never_ends(examiner, flaw, [trial for trial, _ in own])
        ):
            parts = tuple(sorted({failure.part for _, failure in own if failure.part}))
            share = max(
                shares.share_of(examiner.puzzle, [flaw], p) for p in parts or findings.parts
            )
            return [Mistake(mistake.name, mistake.advice, parts, share)]
    return []


def _never_ends(examiner: Examiner, flaw: Flaw, crashed: Sequence[Trial]) -> bool:
    """A tiny input has too few steps to be too deep, unless they go round in a circle.

    That holds if the solver gets through a longer input that has no circle.
    """
    tiny = [trial for trial in crashed if len(trial.case.text) < TINY_BYTES]
    variants = ((with_flaws(trial.case.clean, flaw), trial.parts) for trial in tiny)
    if not tiny or not all(None in map(variant.answer, parts) for variant, parts in variants):
        return False
    long = (schedule.case_of(examiner.puzzle, text) for text in CASES[examiner.puzzle].TELLING)
    failures = (each for case in long for each in examiner.run(case, examiner.limit(case)).failures)
    return not any(re.search(flaw.mistake.symptom, failure.detail) for failure in failures)
