"""A pytest plugin. It shows the whole report when an assertion on a result of `verify` fails.

pytest would show the result's repr on one line, and cut short.
"""

import sys
import traceback
from collections.abc import Generator

import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call() -> Generator[None, "pytest.CallInfo[None]", None]:
    outcome = yield
    # The module is looked up and not imported, so that tests which never verify pay nothing.
    report = sys.modules.get("fastaoc.verification.report")
    error = outcome.excinfo and outcome.excinfo[1]  # type: ignore[index]
    if report and isinstance(error, AssertionError):
        # pytest keeps each value of a rewritten assertion in a local variable.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        results = {id(x): x for x in frame.f_locals.values() if isinstance(x, report.Verification)}
        for result in results.values():
            if not result:
                error.add_note(f"\n{result!r}")
