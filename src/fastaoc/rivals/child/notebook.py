"""Run a notebook's code cells in order on IPython, and print the value of each.

    python -m _fastaoc.notebook NOTEBOOK

Shell commands are left out unless they only read a file, since most install or download something.
"""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
import traceback
from functools import wraps
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics.execution import ExecutionMagics
from IPython.core.magics.script import ScriptMagics
from IPython.utils.text import SList
from traitlets.config import Config

from . import journal

CAT = r"""\s*cat\s+(["']?)([^"'|;&<>*?$`]+?)\1\s*"""
TIMING_OPTIONS = r"^(\s*(-[nrp]\s*\d+|-q\b))*"


class ValuesOnly(DisplayHook):
    def write_output_prompt(self) -> None:
        """Write no `Out[1]:`, whose number could be taken for an answer."""


class Shell(InteractiveShell):
    """IPython without a shell, a screen or its own report of errors."""

    def system(self, command: str) -> None:
        if command.split()[:1] == ["cat"]:
            print(self.getoutput(command, split=False, depth=1), end="")

    def getoutput(self, command: str, split: bool = True, depth: int = 0) -> Any:
        filled = self.var_expand(command, depth + 1)  # type: ignore[no-untyped-call]
        if not (cat := re.fullmatch(CAT, filled)):
            journal.record(journal.CANNOT_RUN, f"we leave out shell commands such as `{command}`")
        text = Path(cat[2]).expanduser().read_text() if cat else ""
        return SList(text.splitlines()) if split else text

    def ignore(self, *_: object, **__: object) -> None:
        """Do nothing."""

    enable_gui = showtraceback = showsyntaxerror = showindentationerror = ignore


def new_shell() -> Any:
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=settings, ipython_dir=tempfile.gettempdir(), displayhook_class=ValuesOnly
    )
    timeit = ExecutionMagics(shell).timeit  # type: ignore[no-untyped-call]

    @wraps(timeit)  # with the marks by which IPython knows what to pass
    def once(line: str, *rest: Any, **options: Any) -> Any:
        """Run the code once, where IPython would repeat it for seconds."""
        return timeit(f"-n1 -r1 -q {re.sub(TIMING_OPTIONS, '', line)}", *rest, **options)

    shell.register_magic_function(once, "line_cell", "timeit")
    scripts = ScriptMagics(shell).script_magics  # type: ignore[no-untyped-call]
    for name in ("script", *scripts):
        shell.register_magic_function(shell.ignore, "cell", name)
    return shell


def code_cells(path: str) -> list[Any]:
    try:
        return [c for c in json.loads(Path(path).read_bytes())["cells"] if c["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError) as error:
        raise SyntaxError(f"{path} is no notebook, or is cut short: {error!r}") from None


def main(path: str) -> None:
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    cells, shell = code_cells(path), new_shell()
    for number, cell in enumerate(cells, 1):
        result = shell.run_cell("".join(cell["source"]), store_history=True)
        error = result.error_before_exec or result.error_in_exec
        # A cell that was saved with an error failed for its author too, who went on past it.
        if error and not any(shown["output_type"] == "error" for shown in cell.get("outputs", ())):
            journal.record_error(error)
            if result.error_before_exec:
                journal.record(journal.CANNOT_RUN, journal.BAD_SYNTAX)
            if isinstance(error, UsageError):
                journal.record(journal.CANNOT_RUN, f"its IPython refuses a magic: {error}")
            lines = traceback.format_exception(type(error), error, error.__traceback__)
            own = (line for line in lines if f"{os.sep}IPython{os.sep}" not in line)
            sys.exit(f"{''.join(own)}in cell {number} of {os.path.basename(path)}")


if __name__ == "__main__":
    main(sys.argv[1])
