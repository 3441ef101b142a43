"""Name the mistake behind a part's failures, where the evidence leaves no doubt.

A mistake is named if its own answers equal the solver's on every input tried, several of which are
wrong. One that shows in a crash needs its own error message. A hang is evidence of nothing.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    Kind,
    Trial,
    Verdict,
)
from fastaoc.verification import line_ends, schedule
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings, Mistake, Spoiled
from fastaoc.verification.puzzles.catalogue import CASES, RULES
from fastaoc.verification.puzzles.variants import Flaw, flaws_of, with_flaws
from fastaoc.verification.theories import TINY_BYTES, Inquiry, Theory, names_of

# By puzzle and mistake, for each form in order: the inputs tried, and those spoiled in each part.
SPOILED = Path(__file__).with_name("spoiled.json")  # from `make spoiled`


class Diagnosis(NamedTuple):
    mistakes: list[Mistake]
    doubts: list[str]


def diagnose(examiner: Examiner, findings: Findings, shrunk: Trial) -> Diagnosis:
    """Name the mistakes. Line ends go first, as a newline taken for a row looks like bad bounds."""
    failing = [part for part in findings.parts if findings.verdict_on(part) != Verdict.RIGHT]
    by_ends = {p: m for p in failing if (m := line_ends.mistake_in(examiner, findings, p))}
    # The numbers may tell more exactly what it does with a last line that has no newline.
    explained = [p for p in by_ends if by_ends[p].name != line_ends.OF_NO_NEWLINE.name]
    wrong = [p for p in failing if p not in explained and findings.verdict_on(p) == Verdict.WRONG]
    mistakes, doubts = _by_numbers(examiner, findings, wrong)
    mistakes += _by_symptom(examiner, findings, shrunk)
    named = {part for mistake in mistakes for part in mistake.parts}
    return Diagnosis(mistakes + [by_ends[part] for part in by_ends if part not in named], doubts)


def _by_numbers(examiner: Examiner, findings: Findings, parts: Sequence[int]) -> Diagnosis:
    """Look at each part by itself, since many solvers have separate code for each."""
    examiner.progress("comparing with the usual mistakes")
    theories = {part: Inquiry(examiner, findings, part).theories() for part in parts}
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
    return Diagnosis(mistakes, doubts)


def _as_mistakes(findings: Findings, theories: list[Theory], part: int) -> Iterator[Mistake]:
    """Yield each mistake of theories that differ in their forms only."""
    for flaws in zip(*theories, strict=True):
        mistake = flaws[0].mistake
        own = mistake.is_loose  # the record has no such mistake, so the solver's own runs count
        cost = findings.spoiled() if own else _spoiled_by(findings.puzzle, flaws, [part])
        yield Mistake(mistake.name, mistake.advice, (part,), cost)


def _by_symptom(examiner: Examiner, findings: Findings, shrunk: Trial) -> list[Mistake]:
    """Find the first mistake that has the crashes' message, and fits their inputs."""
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
            cost = _spoiled_by(examiner.puzzle, [flaw], parts or findings.parts)
            return [Mistake(mistake.name, mistake.advice, parts, cost)]
    return []


def _never_ends(examiner: Examiner, flaw: Flaw, crashed: Sequence[Trial]) -> bool:
    """Return whether the solver's recursion goes round in a circle, and is not merely deep.

    A tiny input has too few steps to be too deep. That holds if the solver gets through a longer
    input that has no circle.
    """
    tiny = [trial for trial in crashed if len(trial.case.text) < TINY_BYTES]
    variants = ((with_flaws(trial.case.clean, flaw), trial.parts) for trial in tiny)
    if not tiny or not all(None in map(variant.answer, parts) for variant, parts in variants):
        return False
    long = (schedule.case_of(examiner.puzzle, text) for text in CASES[examiner.puzzle].TELLING)
    failures = (each for case in long for each in examiner.run(case, examiner.limit(case)).failures)
    return not any(re.search(flaw.mistake.symptom, failure.detail) for failure in failures)


def _spoiled_by(puzzle: Puzzle, flaws: Sequence[Flaw], parts: Sequence[int]) -> Spoiled:
    """Look up what a mistake spoils, in the form and the part in which that is most."""
    recorded = json.loads(SPOILED.read_bytes())[puzzle.name]
    counts = (recorded[mistake.__name__][mistake.forms.index(form)] for mistake, form in flaws)
    costs = (Spoiled(each[part], each[0]) for each in counts for part in parts)
    return max(costs, key=lambda cost: cost.share)
