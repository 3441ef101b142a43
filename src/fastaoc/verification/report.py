"""The result of `verify`: the fields of its JSON, which also print as a report."""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals import (
    Failure,
    Rival,
    Trial,
    Verdict,
)
from fastaoc.verification.findings import Findings, Mistake, Spoiled
from fastaoc.verification.hunt import LEAST_LISTS
from fastaoc.verification.schedule import is_fair
from fastaoc.verification.shrinking import Counterexample

MOST_ROWS_SHOWN, MOST_FILES_NAMED = 40, 3
BY_CHANCE = "It failed, but not when those inputs were run again, so its runs differ by chance."
CRASHES_ALIKE = "It crashed alike on every input, so the input is probably not to blame."
UNFAIR = "The failing input is of a kind that no player gets."
SHRUNK = "The smallest input that shows it"
NOT_SHRUNK = "An input that shows it, not shrunk to the end"


class Fields(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Verification(Fields):
    """The fields of `fastaoc verify --format json`, as keys and as attributes. True if right."""

    def __bool__(self) -> bool:
        # The json module writes {} for any dict that is false, and has no hook to say otherwise.
        is_being_dumped = sys._getframe(1).f_globals.get("__name__") == "json.encoder"
        return is_being_dumped or bool(self.verdict == Verdict.RIGHT)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        lines = [self._headline()]
        if self.how:
            lines.append(f"How: {self.how}")
        if not self and len(self.parts) > 1:
            lines.append(" ".join(f"Part {each.part}: {each.verdict}." for each in self.parts))
        lines += self.notes
        for mistake in self.mistakes:
            where = f" (part {' and '.join(map(str, mistake.parts))})" if mistake.parts else ""
            lines += [
                "",
                f"Mistake: {mistake.name}{where}.",
                mistake.advice,
                _cost_in_words(mistake),
            ]
        if self.counterexample:
            lines += ["", f"{self.origin}:", *_describe(self.counterexample)]
        if self.detail:
            lines += ["", *textwrap.indent(self.detail, "  ").splitlines()]
        return lines

    def _headline(self) -> str:
        headline = f"{self.puzzle}: {self.verdict}" if self.puzzle else str(self.verdict)
        tried = (
            f"{'on all' if self else 'after'} {self.tried:,} input{'' if self.tried == 1 else 's'}"
        )
        return f"{headline}, {tried}" if self.tried else headline


def _describe(example: Fields) -> Iterator[str]:
    rows = example.input.splitlines()
    if len(rows) > MOST_ROWS_SHOWN:
        rows = [f"({len(rows)} rows; --output saves them)"]
    yield from (f"  {row}" for row in rows)
    if not example.input.endswith("\n"):
        yield "  (without a final newline)"
    if example.part:
        got = "nothing" if example.got is None else example.got
        yield f"Part {example.part}: expected {example.expected}, got {got}"


def _blank(puzzle: Puzzle | None, verdict: Verdict, how: str | None) -> Verification:
    fields = dict.fromkeys(("mistake", "counterexample", "advice", "origin", "detail"))
    start = {"puzzle": puzzle and puzzle.name, "verdict": verdict.value, "tried": 0}
    return Verification(start | fields, notes=[], how=how, parts=[], mistakes=[], full_size=0)


def of_obstacle(puzzle: Puzzle | None, how: str | None, start_failure: Failure) -> Verification:
    """Report a solver that no input is to blame for, so without parts or a counterexample."""
    return Verification(_blank(puzzle, start_failure.verdict, how), detail=start_failure.detail)


def of_findings(
    findings: Findings,
    rival: Rival,
    example: Counterexample | None,
    mistakes: Sequence[Mistake],
    notes: list[str],
) -> Verification:
    failure = example.trial if example else next(iter(findings.failures()), None)
    merged, verdicts = _merged(mistakes), {p: findings.verdict_on(p) for p in findings.parts}
    verdicts |= {part: Verdict.UNSURE for part in rival.unsure if verdicts[part] == Verdict.RIGHT}
    without_failure = Verdict.UNSURE if rival.unsure else Verdict.RIGHT
    return Verification(
        _blank(findings.puzzle, failure.verdict if failure else without_failure, rival.describe()),
        tried=_tried(findings),
        mistake=_names(merged),
        counterexample=example and _counterexample(example),
        advice=" ".join(mistake.advice for mistake in merged) or None,
        origin=example and _origin(example),
        detail="\n".join(each.detail for each in failure.failures[:1]) or None if failure else None,
        notes=notes,
        parts=[
            Fields(
                part=part,
                verdict=verdicts[part].value,
                mistake=_names([m for m in merged if part in m.parts]),
            )
            for part in findings.parts
        ],
        mistakes=list(map(_fields_of, merged)),
        full_size=len(findings.full_size),
    )


def _tried(findings: Findings) -> int:
    """Count the inputs, less those on which no part could be judged for their size."""
    return len({trial.case.text for part in findings.parts for trial in findings.counted(part)})


def _names(mistakes: Sequence[Mistake]) -> str | None:
    return "; ".join(mistake.name for mistake in mistakes) or None


def _merged(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """Join a mistake that is in both parts into one, with the larger share."""
    by_name: dict[str, Mistake] = {}
    for mistake in mistakes:
        first = by_name.get(mistake.name, mistake)
        costs = [each for each in (first.cost, mistake.cost) if each]
        cost = max(costs, key=lambda cost: cost.share, default=None)
        parts = tuple(sorted({*first.parts, *mistake.parts}))
        by_name[mistake.name] = mistake._replace(parts=parts, cost=cost)
    return list(by_name.values())


def _fields_of(mistake: Mistake) -> Fields:
    cost = mistake.cost
    share = cost.share if cost else None if mistake.spoils_downloads else 0.0
    fields = Fields(
        name=mistake.name, advice=mistake.advice, parts=list(mistake.parts), share=share
    )
    return Fields(fields, **(cost or Spoiled(0, 0))._asdict())


def _counterexample(example: Counterexample) -> Fields:
    case, part = example.trial.case, example.part
    text = case.text.decode(errors="surrogateescape")
    return Fields(
        input=text,
        part=part,
        expected=part and case.expected(part),
        got=example.trial.got.get(part or 0),
    )


def _origin(example: Counterexample) -> str:
    if file := example.trial.case.file:
        return f"The given input {file}"
    return SHRUNK if example.is_smallest else NOT_SHRUNK


def notes_on_coverage(findings: Findings) -> Iterator[str]:
    """Say what was tried, and what was not."""
    if given := findings.given:
        failed = [trial.case.file or "an input" for trial in given if not trial.is_right]
        some = failed if len(failed) <= MOST_FILES_NAMED else [*failed[:MOST_FILES_NAMED], "..."]
        but = f"; not {', '.join(some)}" if failed else ""
        yield f"Given inputs: {len(given) - len(failed)} of {len(given)} right{but}"
    if len(findings.parts) == 1:
        yield f"Only part {findings.parts[0]} was checked."
    if sized := [part for part in findings.parts if findings.needs_official_size(part)]:
        who = "It" if len(sized) == len(findings.parts) else f"Part {sized[0]}"
        yield f"{who} fails on smaller grids, so it was judged at the official size only."
    if findings.overdue and not findings.failures():
        yield "A run was given up as unusually long, and may have hung; --timeout would tell."
    yield from _on_full_size(findings)


def _on_full_size(findings: Findings) -> Iterator[str]:
    count, is_right = len(findings.full_size), not findings.failures()
    if findings.unfinished_after and not count:
        seconds = f"{findings.unfinished_after:.3g} s"
        yield f"No full-size input finished in time ({seconds}); a larger --budget gives it longer."
    elif is_right and not findings.puzzle.is_grid and count < LEAST_LISTS:
        yield f"Only {count} full-size lists were tried; a larger --budget may find a rare fault."
    elif is_right:
        yield f"{count:,} of them had the official size."
    elif count and all(trial.is_right for trial in findings.full_size):
        yield f"It was right on every full-size input of ours that it finished ({count:,})."


def notes_on_failure(findings: Findings, failure: Trial) -> Iterator[str]:
    """Say what is unusual about the failing input."""
    case = failure.case
    lacks_newline = not case.file and case.text != case.clean and findings.puzzle.is_grid
    if lacks_newline or not is_fair(findings.puzzle, case):
        yield UNFAIR
    elif case.text != case.clean:
        yield "The failing input is as an editor may save it, and not as the site sends it."


def _cost_in_words(mistake: Fields) -> str:
    if mistake.share is None:
        return "No full-size run ended, so there is no telling whether it would cost the star."
    if not mistake.tried:
        return "It would not cost the star, since the site never sends such line ends."
    return f"It spoiled {mistake.spoiled:,} of {mistake.tried:,} generated full-size inputs."
