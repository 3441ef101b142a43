"""Which of the known mistakes give the same numbers as the solver, in one part."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from fastaoc.puzzles.dice import Dice
from fastaoc.rivals import Trial, Verdict
from fastaoc.verification import schedule
from fastaoc.verification.examiner import Examiner
from fastaoc.verification.findings import Findings
from fastaoc.verification.puzzles.catalogue import CASES, RULES
from fastaoc.verification.puzzles.variants import Flaw, flaws_of, with_flaws

Theory = tuple[Flaw, ...]  # one mistake, or two that it makes at once

LEAST_EVIDENCE = 3  # inputs on which the solver and the theory give the same wrong number
LEAST_LOOSE_EVIDENCE = 10
MOST_COMPARED = 150  # of the wrong trials, and of the right ones
MOST_FORMS_IN_A_PAIR = 20
TINY_BYTES = 200
MOST_QUESTIONS, MOST_DRAWS = 12, 3000


def names_of(theory: Theory) -> tuple[str, ...]:
    return tuple(flaw.mistake.name for flaw in theory)


class Inquiry:
    """Compares one part's numbers with those of each mistake, for as long as the limits allow."""

    def __init__(self, examiner: Examiner, findings: Findings, part: int) -> None:
        self.examiner, self.part, self.puzzle = examiner, part, examiner.puzzle
        self.limits, self.takes_small = examiner.limits, not findings.needs_official_size(part)
        self._agreements: dict[tuple[Theory, bytes], bool | None] = {}
        fair = findings.counted(part, findings.small + findings.full_size)
        trials = self._comparable(fair if self._wrong(fair) else findings.counted(part))
        self.small = [trial for trial in trials if not self._is_large(trial)]
        self.large = [trial for trial in trials if self._is_large(trial)]

    def theories(self) -> list[Theory]:
        """Return all that explain the numbers equally well, each with enough evidence."""
        if len(self._numbers()) == 1:
            for text in CASES[self.puzzle].TELLING:
                self._ask(text)
        if len(self._numbers()) < 2:  # one number for every input could come from anything
            return []
        rules = RULES[self.puzzle]
        flaws = [flaw for flaw in flaws_of(rules) if not flaw.mistake.symptom]
        return self._by_small(flaws) if self._wrong(self.small) else self._by_large(flaws)

    def _by_small(self, flaws: Sequence[Flaw]) -> list[Theory]:
        exact = [flaw for flaw in flaws if not flaw.mistake.is_loose]
        fitting = self._questioned([(flaw,) for flaw in exact if self._fits((flaw,), self.small)])
        fitting = fitting or self._questioned(list(self._fitting_pairs(exact)))
        loose = [
            (flaw,) for flaw in flaws if flaw.mistake.is_loose and self._fits((flaw,), self.small)
        ]
        proven = [theory for theory in fitting if self._has_evidence(theory, self.small)]
        proven = proven or [theory for theory in loose if self._has_evidence(theory, self.small)]
        # One that has an answer for every input explains more than one that leaves some open.
        explained = [sum(bool(self._agrees(each, t)) for t in self.small) for each in proven]
        best = [each for each, n in zip(proven, explained, strict=True) if n == max(explained)]
        until = self.limits.deadline(self.limits.confirming_at_full_size)
        return [each for each in best if until.has_passed or self._fits(each, self.large[-2:])]

    def _by_large(self, flaws: Sequence[Flaw]) -> list[Theory]:
        """Compare on large grids, which is slow, so the mistakes with the fewest forms go first."""
        until, proven = self.limits.deadline(self.limits.budget), list[Theory]()
        wrong, right = self._wrong(self.large)[:LEAST_EVIDENCE], self.large[-2:]
        for flaw in sorted(flaws, key=lambda flaw: len(flaw.mistake.forms)):
            if len(wrong) < LEAST_EVIDENCE or until.has_passed:
                break
            fits = self._fits((flaw,), self.small + wrong + right)
            if fits and self._has_evidence((flaw,), wrong):
                proven.append((flaw,))
        return proven

    def _comparable(self, trials: Sequence[Trial]) -> list[Trial]:
        """Choose the trials to compare. Small and wrong ones rule out the most, and go first."""
        numbers = (t for t in trials if isinstance(t.got.get(self.part), int))
        judged = (t for t in numbers if t.case.expected(self.part) is not None)
        plain = {t.case.text: t for t in judged if t.case.text in (t.case.clean, t.case.clean[:-1])}
        ordered = sorted(plain.values(), key=lambda trial: len(trial.case.text))
        right = [trial for trial in ordered if trial.verdict_on(self.part) != Verdict.WRONG]
        return (
            self._wrong(ordered)[:MOST_COMPARED]
            + right[: MOST_COMPARED - 2]
            + right[MOST_COMPARED - 2 :][-2:]
        )

    def _wrong(self, trials: Sequence[Trial]) -> list[Trial]:
        return [trial for trial in trials if trial.verdict_on(self.part) == Verdict.WRONG]

    def _numbers(self) -> set[object]:
        return {trial.got[self.part] for trial in self.small + self.large}

    def _is_large(self, trial: Trial) -> bool:
        half = self.puzzle.text_size(self.puzzle.official_size // 2)
        return self.puzzle.is_grid and len(trial.case.text) > half

    def _agrees(self, theory: Theory, trial: Trial) -> bool | None:
        if (key := (theory, trial.case.text)) not in self._agreements:
            variant = with_flaws(trial.case.text, *theory)
            self._agreements[key] = variant.may_answer(self.part, trial.got[self.part])
        return self._agreements[key]

    def _fits(self, theory: Theory, trials: Sequence[Trial]) -> bool:
        return all(self._agrees(theory, trial) is not False for trial in trials)

    def _has_evidence(self, theory: Theory, trials: Sequence[Trial]) -> bool:
        """Return whether the theory gives enough of the wrong numbers."""
        wrong = self._wrong(trials)
        agreeing = sum(bool(self._agrees(theory, trial)) for trial in wrong)
        least = LEAST_LOOSE_EVIDENCE if theory[0].mistake.is_loose else LEAST_EVIDENCE
        return agreeing >= max(least, len(wrong) / 4)

    def _fitting_pairs(self, flaws: Sequence[Flaw]) -> Iterator[Theory]:
        """Yield the pairs that fit, and of which either alone fails to explain several inputs."""
        until = self.limits.deadline(self.limits.trying_pairs)
        few = [flaw for flaw in flaws if len(flaw.mistake.forms) <= MOST_FORMS_IN_A_PAIR]
        for pair in combinations(few, 2):
            if until.has_passed:
                return
            if pair[0].mistake is not pair[1].mistake and self._fits(pair, self.small):
                left = (sum(self._agrees((flaw,), t) is False for t in self.small) for flaw in pair)
                if min(left) >= LEAST_EVIDENCE - 1:
                    yield pair

    def _questioned(self, theories: list[Theory]) -> list[Theory]:
        """Run it on new inputs on which the theories differ, or on which they expect it to fail."""
        until, asked = self.limits.deadline(self.limits.QUESTIONING), 0
        texts = schedule.small_texts(self.puzzle, Dice(-1), TINY_BYTES)
        for text in islice(texts, MOST_DRAWS if self.takes_small else 0):
            is_settled = len(set(map(names_of, theories))) == 1 and asked >= LEAST_EVIDENCE
            if not theories or is_settled or asked >= MOST_QUESTIONS or until.has_passed:
                break
            answers = {with_flaws(text, *theory).answer(self.part) for theory in theories} - {None}
            expected = schedule.case_of(self.puzzle, text).expected(self.part)
            if len(answers) > 1 or (answers - {expected} and asked < LEAST_EVIDENCE):
                asked += 1
                answered = self._ask(text)
                theories = [theory for theory in theories if self._fits(theory, answered)]
        return theories

    def _ask(self, text: bytes) -> list[Trial]:
        """Run it on one more input. Returns the trial, if that gave a number."""
        case = schedule.case_of(self.puzzle, text)
        trial = self.examiner.run(case, self.examiner.hasty_limit(case))
        answered = [trial] if isinstance(trial.got.get(self.part), int) else []
        self.small = answered + self.small
        return answered
