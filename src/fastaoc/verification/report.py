"""The result of `verify`: the fields of its JSON, which also print as a report."""

import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from fastaoc.puzzles.catalogue import Puzzle
from fastaoc.rivals.failures import Failure
from fastaoc.rivals.trial import RIGHT, verdict_of
from fastaoc.verification import shares
from fastaoc.verification.diagnosis import Mistake
from fastaoc.verification.findings import Findings
from fastaoc.verification.shrinking import Counterexample

MOST_ROWS_SHOWN = 40
SHRUNK = "The smallest input that shows it"
NOT_SHRUNK = "An input that shows it, not shrunk to the end"


class Fields(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Verification(Fields):
    """The fields of `fastaoc verify --format json`, as keys and as attributes. True if right."""

    def __bool__(self) -> bool:
        # The json module writes {} for any dict that is false, and has no hook to say otherwise.
        is_being_dumped = sys._getframe(1).f_globals.get("__name__") == "json.encoder"
        return is_being_dumped or bool(self.verdict == RIGHT)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        lines = [self._headline(), *[f"How: {self.how}"] * bool(self.how)]
        if not self and len(self.parts) > 1:
            lines.append(" ".join(f"Part {each.part}: {each.verdict}." for each in self.parts))
        lines += self.notes
        for mistake in self.mistakes:
            where = f" (part {' and '.join(map(str, mistake.parts))})" if mistake.parts else ""
            lines += [
                "",
                f"Mistake: {mistake.name}{where}.",
                mistake.advice,
                shares.in_words(mistake.share),
            ]
        if self.counterexample:
            lines += ["", f"{self.origin}:", *_describe(self.counterexample)]
        if self.detail:
            lines += ["", *textwrap.indent(self.detail, "  ").splitlines()]
        return lines

    def _headline(self) -> str:
        headline = f"{self.puzzle}: {self.verdict}" if self.puzzle else str(self.verdict)
        tried = f"{'on all' if self else 'after'} {self.tried:,} input{'s' * (self.tried != 1)}"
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


def _blank(puzzle: Puzzle | None, verdict: str, how: str | None) -> Verification:
    fields = dict.fromkeys(("mistake", "counterexample", "advice", "origin", "detail"))
    start = {"puzzle": puzzle and puzzle.name, "verdict": verdict, "tried": 0}
    return Verification(start | fields, notes=[], how=how, parts=[], mistakes=[], full_size=0)


def of_obstacle(puzzle: Puzzle | None, how: str | None, obstacle: Failure) -> Verification:
    """No input is to blame, so there is no counterexample, and no part has been judged."""
    return Verification(_blank(puzzle, verdict_of(obstacle), how), detail=obstacle.detail)


def of_findings(
    findings: Findings,
    how: str | None,
    example: Counterexample | None,
    mistakes: Sequence[Mistake],
    notes: list[str],
) -> Verification:
    failure = example.trial if example else next(iter(findings.failures()), None)
    merged = _merged(mistakes)
    return Verification(
        _blank(findings.puzzle, failure.verdict if failure else RIGHT, how),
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
                verdict=findings.verdict_on(part),
                mistake=_names([m for m in merged if part in m.parts]),
            )
            for part in findings.parts
        ],
        mistakes=[Fields(mistake._asdict(), parts=list(mistake.parts)) for mistake in merged],
        full_size=len(findings.full_size),
    )


def _tried(findings: Findings) -> int:
    """Inputs on which no part could be judged, for their size, are left out."""
    return len({trial.case.text for part in findings.parts for trial in findings.counted(part)})


def _names(mistakes: Sequence[Mistake]) -> str | None:
    return "; ".join(mistake.name for mistake in mistakes) or None


def _merged(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """One that is in both parts is named once, and spoils what it spoils in either."""
    by_name: dict[str, Mistake] = {}
    for mistake in mistakes:
        first = by_name.get(mistake.name, mistake)
        known = [share for share in (first.share, mistake.share) if share is not None]
        parts = tuple(sorted({*first.parts, *mistake.parts}))
        by_name[mistake.name] = mistake._replace(parts=parts, share=max(known, default=None))
    return list(by_name.values())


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
