"""The public functions that need more than solving does, which they import on first use."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from os import PathLike, environ, fspath

from fastaoc.model import TYPE_CHECKING, Data, LazyModule

if TYPE_CHECKING:
    from fastaoc import rivals
    from fastaoc.bench import export
    from fastaoc.files import given
    from fastaoc.render import notebook
    from fastaoc.verification import checking, each, report
else:  # each is imported when it is first used, by a call or by `typing.get_type_hints`
    rivals = LazyModule("fastaoc.rivals")
    export = LazyModule("fastaoc.bench.export")
    given = LazyModule("fastaoc.files.given")
    notebook = LazyModule("fastaoc.render.notebook")
    checking = LazyModule("fastaoc.verification.checking")
    each = LazyModule("fastaoc.verification.each")
    report = LazyModule("fastaoc.verification.report")


def explain(data: Data, puzzle: str | None = None) -> notebook.Explanation:
    """Return the answer with its evidence. Takes and raises what `solve` does.

    Cells are [row, column], counted from 1.
    """
    from fastaoc.engine.explanation import examine

    return notebook.Explanation.of(*examine(data, puzzle))


def verify(
    solver: rivals.Solver,
    puzzle: str | None = None,
    inputs: Data | Iterable[Data] = (),
    *,
    part: int | None = None,
    reads: str | None = None,
    strict: bool = False,
    budget: float = 20.0,
    timeout: float | None = None,
    seed: int = 0,
    python: str | PathLike[str] | None = None,
    **how: str | int | PathLike[str],
) -> report.Verification:
    """Hunt for an input on which the solver fails. The result is true if there is none.

    `solver` is a function, or what `fastaoc verify` takes. `inputs` are what `solve` takes, or
    Paths of folders. The solver runs in a process of its own, which is no sandbox. `how` takes the
    command's other options on how it is run: run_as, build, cwd, takes, answer1 and answer2.
    """
    limits = rivals.Limits(timeout, budget)
    overrides = _overrides(part, reads=reads, python=python, **how)
    cases = given.read_data(inputs, puzzle)
    result = checking.Check(puzzle, cases, strict, seed, limits, overrides).verify(solver)
    # pytest would cut the report of a failed assertion to one line, but it shows what was printed.
    if not result and "PYTEST_CURRENT_TEST" in environ:
        print(result, file=sys.stderr)
    return result


def verify_each(
    folder: str | PathLike[str],
    puzzle: str | None = None,
    inputs: Data | Iterable[Data] = (),
    *,
    part: int | None = None,
    reads: str | None = None,
    strict: bool = False,
    budget: float = 20.0,
    timeout: float | None = None,
    seed: int = 0,
    python: str | PathLike[str] | None = None,
    **how: str | int | PathLike[str],
) -> list[dict[str, object]]:
    """Verify each solver file and subfolder of `folder`, as `fastaoc verify --each` does.

    Returns a row for each, and the rows go into a DataFrame as they are.
    """
    limits = rivals.Limits(timeout, budget)
    overrides = _overrides(part, reads=reads, python=python, **how)
    check = checking.Check(puzzle, given.read_data(inputs, puzzle), strict, seed, limits, overrides)
    return list(map(each.row_of, each.verify_each(folder, check)))


def race(
    against: rivals.Solver | Iterable[rivals.Solver] | Mapping[str, rivals.Solver] = (),
    puzzle: str | None = None,
    inputs: Data | Iterable[Data] = (),
    *,
    engines: Iterable[str] = ("python", "direct", "tuned"),
    part: int | Iterable[int] | None = None,
    reads: str | None = None,
    threads: int | Iterable[int] | None = None,
    budget: float | None = None,
    timeout: float = 60.0,
    startup: bool = False,
    sizes: Iterable[int] | None = None,
    compare: str | PathLike[str] | None = None,
    threshold: float | None = None,
    since: str | Iterable[str] = (),
    python: str | PathLike[str] | None = None,
    **how: str | int | PathLike[str],
) -> export.Results:
    """Time solvers against each other and against our `engines`, as `fastaoc bench` does.

    `against` is what `verify` takes, or several of those, or a dict of them by name. Returns the
    ranked rows, which go into a DataFrame as they are. Their `save` writes a report or a chart.
    """
    from fastaoc.bench import saved
    from fastaoc.bench.compare import review
    from fastaoc.bench.plan import Plan, by_name, several
    from fastaoc.bench.schedule import run_plan

    plan = Plan(
        solvers=by_name(against),
        puzzle=puzzle,
        given=given.read_data(inputs, puzzle),
        engines=several(engines),
        overrides=_overrides(None, reads=reads, python=python, **how),
        parts=several(part),
        threads=several(threads),
        budget=budget,
        timeout=timeout,
        startup=startup,
        sizes=None if sizes is None else several(sizes),
        since=several(since),
        compare=saved.load(fspath(compare)) if compare else None,
        threshold=threshold,
    )
    run = run_plan(plan)
    return export.Results(run, *review(run, plan))


def _overrides(part: int | None, **how: object) -> rivals.Overrides:
    """Take the keywords on how a solver is run. An unknown one raises TypeError."""
    return rivals.Overrides(part, **{name: str(x) for name, x in how.items() if x is not None})
