"""The public functions that need more than solving does, which they import on first use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike, fspath

from fastaoc.model import TYPE_CHECKING, Data, LazyModule, whole_number

if TYPE_CHECKING:
    from fastaoc import rivals
    from fastaoc.bench import standings
    from fastaoc.files import given
    from fastaoc.render import notebook
    from fastaoc.verification import checking, each, report
else:  # each is imported when it is first used, by a call or by `typing.get_type_hints`
    rivals = LazyModule("fastaoc.rivals")
    standings = LazyModule("fastaoc.bench.standings")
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
    limits, overrides = (
        rivals.Limits(timeout, budget),
        _overrides(part, reads=reads, python=python, **how),
    )
    cases = given.read_data(inputs, puzzle)
    return checking.Check(puzzle, cases, strict, seed, limits, overrides).verify(solver)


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
    limits, overrides = (
        rivals.Limits(timeout, budget),
        _overrides(part, reads=reads, python=python, **how),
    )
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
    python: str | PathLike[str] | None = None,
    **how: str | int | PathLike[str],
) -> standings.Results:
    """Time solvers against each other and against our `engines`, as `fastaoc bench` does.

    `against` is what `verify` takes, or several of those, or a dict of them by name. Returns the
    ranked rows, which go into a DataFrame as they are. Their `save` writes a report or a chart.
    """
    from fastaoc.bench import changes, record
    from fastaoc.bench.plan import Plan
    from fastaoc.bench.standings import Results
    from fastaoc.bench.suites import run_plan
    from fastaoc.engine.single import Options

    rivals.Limits(timeout, 1 if budget is None else budget)
    overrides = _overrides(None, reads=reads, python=python, **how)
    ours = (engines,) if isinstance(engines, str) else tuple(engines)
    parts, counts = _numbers("part", part), _numbers("threads", threads)
    for engine in ours or ("tuned",):
        Options(puzzle, max(parts, default=None), engine, None)
    if threshold is not None and not (compare and threshold >= 0):
        raise ValueError("threshold must be a percentage from 0 up, and needs compare")
    saved = record.load(fspath(compare)) if compare else None
    cases = given.read_data(inputs, puzzle)
    if cases and sizes is not None:
        raise ValueError("sizes generates its own inputs, so it takes no others")
    plan = Plan(
        rivals.by_name(against), puzzle, cases, ours, overrides, parts, counts, budget, timeout
    )
    growth = None if sizes is None else _numbers("sizes", sizes)
    run = run_plan(plan._replace(startup=startup, sizes=growth))
    return Results(run, *changes.review(run, saved, threshold)) if saved else Results(run)


def _numbers(name: str, numbers: int | Iterable[int] | None) -> list[int]:
    several = () if numbers is None else numbers if isinstance(numbers, Iterable) else [numbers]
    return sorted({whole_number(name, number, least=1) for number in several})


def _overrides(part: int | None, **how: object) -> rivals.Overrides:
    """Take the keywords on how a solver is run. An unknown one raises TypeError."""
    return rivals.Overrides(part, **{name: str(x) for name, x in how.items() if x is not None})
