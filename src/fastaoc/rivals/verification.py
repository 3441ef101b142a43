"""`fastaoc.verify`, and what it returns."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fastaoc.puzzles.catalogue import BOARDING, Puzzle, named
from fastaoc.rivals.adapters import Setting
from fastaoc.rivals.diagnosis import diagnose
from fastaoc.rivals.forms import Solver, puzzles_of
from fastaoc.rivals.hunt import SMALL_LIMIT, Hunt, Terms
from fastaoc.rivals.trial import CRASHED, NO_ANSWER, RIGHT, TIMED_OUT, WRONG, Case, Trial
from fastaoc.rivals.workshop import open_workshop

MOST_ROWS_SHOWN = 40
MOST_FILES_NAMED = 3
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
        return bool(self.verdict == RIGHT)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        tried = f"{'on all' if self else 'after'} {self.tried:,} input{'s' * (self.tried != 1)}"
        lines = [f"{self.puzzle}: {self.verdict}, {tried}", *self.notes]
        if self.mistake:
            lines += ["", f"Mistake: {self.mistake}.", self.advice]
        if self.counterexample:
            lines += ["", f"{self.origin}:", *_describe(self.counterexample)]
        if self.detail:
            lines += ["", *textwrap.indent(self.detail, "  ").splitlines()]
        return lines


def _describe(example: Fields) -> Iterable[str]:
    rows = example.input.split()
    if len(rows) > MOST_ROWS_SHOWN:
        rows = [f"({len(rows)} rows; --output saves them)"]
    yield from (f"  {row}" for row in rows)
    if not example.input.endswith("\n"):
        yield "  (without a final newline)"
    got = "nothing" if example.got is None else example.got
    yield f"Part {example.part}: expected {example.expected}, got {got}"


def hunt(
    solver: Solver,
    given: Sequence[Case],
    terms: Terms,
    progress: Callable[[str], None] = lambda _: None,
) -> Verification:
    with open_workshop() as workshop:
        setting = Setting(workshop, BOARDING, terms.part, terms.reads)
        chosen = _choose_puzzle(solver, given, setting, terms)
        done = Hunt(solver, setting._replace(puzzle=chosen), terms, progress)
        failure = done.run(given)
        notes = list(_notes(done, failure))
    progress("comparing with the usual mistakes")
    mistake = diagnose(chosen, list(done.trials.values())) if failure else None
    to_blame = failure and done.blames_input(failure)
    example = _counterexample(failure, done.rival.parts) if failure and to_blame else None
    return Verification(
        puzzle=chosen.name,
        verdict=failure.verdict if failure else RIGHT,
        tried=len(done.trials),
        mistake=mistake and mistake.name,
        counterexample=example,
        advice=mistake and mistake.advice,
        origin=example and (SHRUNK if done.shrunk else NOT_SHRUNK),
        detail=failure and _detail(failure),
        notes=notes,
    )


def _counterexample(failure: Trial, parts: tuple[int, ...]) -> Fields:
    part = failure.part or parts[0]
    text, expected = failure.case.text.decode(), failure.case.expected(part)
    return Fields(input=text, part=part, expected=expected, got=failure.got.get(part))


def _detail(failure: Trial) -> str | None:
    if failure.verdict == NO_ANSWER and not failure.detail.startswith("it "):
        return f"its answers could not be read from this output:\n{failure.detail or '(none)'}"
    return None if failure.verdict == WRONG else failure.detail


def _notes(done: Hunt, failure: Trial | None) -> Iterable[str]:
    if done.given:
        failed = [trial.case.file or "an input" for trial in done.given if trial.verdict != RIGHT]
        some = failed if len(failed) <= MOST_FILES_NAMED else [*failed[:MOST_FILES_NAMED], "..."]
        but = f"; not {', '.join(some)}" if failed else ""
        yield f"Given inputs: {len(done.given) - len(failed)} of {len(done.given)} right{but}"
    if len(done.rival.parts) == 1:
        yield f"Only part {done.rival.parts[0]} was checked."
    ends = {(trial.verdict, trial.detail) for trial in done.trials.values()}
    if len(done.trials) > 1 and len(ends) == 1 and CRASHED in ends.pop():
        yield "It crashed alike on every input, so the input is probably not to blame."
    if done.official_only:
        yield "It fails on small inputs, so it was tried at the official size only."
    elif not failure:
        largest = max(len(text.split()) for text in done.trials)
        yield f"The largest had {largest} rows; the official size is {done.puzzle.official_size}."
    if failure and failure.case.text.endswith(b"\n") and failure.verdict != TIMED_OUT:
        bare = failure.case._replace(text=failure.case.text[:-1])
        if done.rival.attempt([bare], done.terms.timeout or SMALL_LIMIT)[0].verdict == RIGHT:
            yield "It is right on this input without the final newline, which a download has."


def _choose_puzzle(solver: Solver, given: Sequence[Case], setting: Setting, terms: Terms) -> Puzzle:
    names = [terms.puzzle] if terms.puzzle else sorted({case.answer.puzzle for case in given})
    puzzles = list(map(named, names)) or puzzles_of(solver, setting, terms.timeout)
    if len(puzzles) > 1:
        choices = ", ".join(puzzle.name for puzzle in puzzles)
        raise ValueError(f"cannot tell which puzzle it solves; name one of {choices} with --puzzle")
    return puzzles[0]
