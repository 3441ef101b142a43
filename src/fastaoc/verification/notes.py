"""What the user should know besides the verdict: what was tried, and what was not."""

from collections.abc import Iterator

from fastaoc.rivals.trial import CRASHED, RIGHT, Trial
from fastaoc.verification.findings import Findings
from fastaoc.verification.hunt import LEAST_LISTS
from fastaoc.verification.schedule import is_fair

MOST_FILES_NAMED = 3
BY_CHANCE = "It failed, but not when those inputs were run again, so its runs differ by chance."
UNFAIR = "The failing input is of a kind that no player gets."


def on_coverage(findings: Findings) -> Iterator[str]:
    if given := findings.given:
        failed = [trial.case.file or "an input" for trial in given if trial.verdict != RIGHT]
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
    elif count and all(trial.verdict == RIGHT for trial in findings.full_size):
        yield f"It was right on every full-size input of ours that it finished ({count:,})."


def on_failure(findings: Findings, failure: Trial) -> Iterator[str]:
    case, own = failure.case, [trial for trial in findings.trials if not trial.case.file]
    lacks_newline = not case.file and case.text != case.clean and findings.puzzle.is_grid
    if lacks_newline or not is_fair(findings.puzzle, case):
        yield UNFAIR
    elif case.text != case.clean:
        yield "The failing input is as an editor may save it, and not as the site sends it."
    ends = {(trial.verdict, trial.failures[0].detail if trial.failures else "") for trial in own}
    if len(own) > 1 and len(ends) == 1 and CRASHED in ends.pop():
        yield "It crashed alike on every input, so the input is probably not to blame."
