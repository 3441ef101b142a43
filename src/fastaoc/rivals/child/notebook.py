"""Run a notebook's code cells in order, and print the value of each, as Jupyter shows it.

    python -m _fastaoc.notebook NOTEBOOK

The solver's interpreter need not have IPython, so the usual magics are rewritten as plain Python.
"""

from __future__ import annotations

import ast
import builtins
import json
import linecache
import os
import re
import runpy
import sys
import traceback
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from . import journal

RUN_THEIR_CODE = ("time", "timeit", "prun", "capture", "memit")
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
LINE_MAGIC = re.compile(
    r"(\s*)([\w, ]+=\s*)?(%\w+|!|\?|(?:pip|conda|mamba|ls|cd) )(.*)|(\s*)[\w.]+\?+\s*"
)
TIMING_OPTIONS = r"^(\s*(-[nrp]\s*\d+|-[oqtc]\b))*\s*"


def plain_line(magic: re.Match[str]) -> str:
    """Rewrite a line magic. Shell commands are left out, since most install or download."""
    indent, target, name, rest = magic[1] or magic[5] or "", magic[2] or "", magic[3], magic[4]
    if name and name[1:] in RUN_THEIR_CODE:
        return indent + target + re.sub(TIMING_OPTIONS, "", rest)
    if name in ("%run", "%cd"):
        return f"{indent}_magic_{name[1:]}({rest.strip().strip(chr(34) + chr(39))!r})"
    if name == "!" and target and (shown := re.fullmatch(r"\s*cat\s+(\S+)\s*", rest)):
        return f"{indent}{target}open({shown[1]!r}).read().splitlines()"
    return f"{indent}pass"


def parse(source: str, name: str) -> ast.Module:
    """Parse a cell. Only a line that Python rejects is a magic, since `% 2` may go on a sum."""
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            row = min(error.lineno or 1, len(lines)) - 1
            if not (magic := LINE_MAGIC.fullmatch(lines[row])):
                raise
            lines[row] = plain_line(magic)


def without_cell_magic(source: str) -> str:
    if not (magic := CELL_MAGIC.match(source)):
        return source
    body = source[magic.end() :]
    if magic[1] in ("writefile", "file"):
        Path(magic[2].split()[-1]).write_text(body)
    return without_cell_magic(body) if magic[1] in RUN_THEIR_CODE else ""


def run_cell(source: str, name: str, names: dict[str, Any]) -> None:
    source = without_cell_magic(source)
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    code = parse(source, name)
    ends_in_value = code.body and isinstance(code.body[-1], ast.Expr)
    last: Any = code.body.pop() if ends_in_value else None
    exec(compile(code, name, "exec"), names)
    value = last and eval(compile(ast.Expression(last.value), name, "eval"), names)
    if value is not None and not source.rstrip().endswith(";"):
        names["_"] = value
        print(repr(value))


def run_file(path: str, names: dict[str, Any]) -> None:
    if not path.endswith(".ipynb"):
        names.update(runpy.run_path(path, names, "__main__"))
        return
    try:
        cells = json.loads(Path(path).read_bytes())["cells"]
    except (ValueError, LookupError, TypeError) as error:
        raise SyntaxError(f"{path} is no notebook, or is cut short: {error!r}") from None
    for number, cell in enumerate((each for each in cells if each["cell_type"] == "code"), 1):
        try:
            run_cell("".join(cell["source"]), f"{os.path.basename(path)}, cell {number}", names)
        except Exception:
            # A cell that was saved with an error failed for its author too, who went on past it.
            if not any(shown["output_type"] == "error" for shown in cell.get("outputs", ())):
                raise


def main(path: str) -> None:
    module = sys.modules["__main__"] = ModuleType("__main__")
    names = vars(module)
    names.update(_magic_cd=os.chdir, _magic_run=lambda other: run_file(other, names))
    shell = SimpleNamespace(run_line_magic=lambda *_: None, system=lambda *_: None)
    vars(builtins).update(display=print)
    names.update(get_ipython=lambda: shell)
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    try:
        run_file(path, names)
    except Exception as error:
        journal.record_error(error)
        lines = traceback.format_exception(type(error), error, error.__traceback__)
        sys.exit("".join(line for line in lines if __file__ not in line).rstrip())


if __name__ == "__main__":
    main(sys.argv[1])
