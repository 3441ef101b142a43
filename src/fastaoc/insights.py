"""The public functions that need more than solving does, which they import on first use."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from fastaoc.model import TYPE_CHECKING, Data, whole_number

if TYPE_CHECKING:
    from fastaoc.bench.reports import Results
    from fastaoc.drawing.notebook import Explanation
    from fastaoc.rivals.forms import Solver
    from fastaoc.rivals.trial import Case
    from fastaoc.rivals.verification import Verification


def explain(data: Data, puzzle: str | None = None) -> Explanation:
    """The answer with its evidence. Takes and raises what `solve` does.

    Cells are [row, column], counted from 1.
    """
    from fastaoc.drawing.notebook import Explanation
    from fastaoc.solver.explanation import examine

    return Explanation.of(*examine(data, puzzle))


def verify(
    solver: Solver,
    puzzle: str | None = None,
    inputs: Data | Iterable[Data] = (),
    *,
    part: int | None = None,
    reads: str | None = None,
    strict: bool = False,
    budget: float = 20.0,
    timeout: float | None = None,
    seed: int = 0,
) -> Verification:
    """Hunt for an input on which the solver fails. The result is true if there is none.

    `solver` is a function, or what `fastaoc verify` takes. `inputs` are what `solve` takes, or
    Paths of folders. The solver runs in a process of its own, which is no sandbox.
    """
    from fastaoc.rivals.hunt import Terms
    from fastaoc.rivals.verification import hunt

    _check(part, budget=budget, timeout=timeout)
    terms = Terms(puzzle, part, reads, strict, budget, timeout, whole_number("seed", seed))
    return hunt(solver, _cases(inputs, puzzle), terms)


def race(
    against: Solver | Iterable[Solver] | Mapping[str, Solver] = (),
    puzzle: str | None = None,
    inputs: Data | Iterable[Data] = (),
    *,
    engines: Iterable[str] = ("python", "direct", "tuned"),
    part: int | None = None,
    reads: str | None = None,
    threads: int | None = None,
    budget: float = 16.0,
    timeout: float = 60.0,
) -> Results:
    """Time solvers against each other and against our `engines`, as `fastaoc bench` does.

    `against` is what `verify` takes, or several of those, or a dict of them by name. Returns the
    ranked rows, which go into a DataFrame as they are.
    """
    from fastaoc.bench.reports import Results
    from fastaoc.bench.suites import Plan, run_plan
    from fastaoc.rivals.forms import by_name
    from fastaoc.solver.single import check_options

    _check(part, budget=budget, timeout=timeout)
    ours = (engines,) if isinstance(engines, str) else tuple(engines)
    for engine in ours or ("tuned",):
        _, threads = check_options(puzzle, engine, threads)
    given = _cases(inputs, puzzle)
    plan = Plan(by_name(against), puzzle, given, ours, part, reads, threads, budget, timeout)
    return Results(run_plan(plan))


def _check(part: int | None, **seconds: float | None) -> None:
    if part not in (None, 1, 2):
        raise ValueError(f"part must be 1 or 2, not {part!r}")
    for name, amount in seconds.items():
        if amount is not None and not 0 < amount <= 1e6:
            raise ValueError(f"{name} must be a number of seconds above 0, not {amount!r}")


def _cases(inputs: Data | Iterable[Data], puzzle: str | None) -> list[Case]:
    from fastaoc.rivals.given import read_cases

    cases, errors = read_cases(inputs, puzzle)
    if errors:
        raise errors[0]
    return cases
