"""The walkthroughs' solvers are right, and their commands print what is shown, but for the times.

The races are staged. Rows are compared by their names, and headings and notes by their words.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from binascii import crc32
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

from fastaoc import solve
from fastaoc.bench import charts
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.rivals import Discovery
from staged import Staged
from support import INPUTS, ROOT, cli, needs_two_cores, write_files

pytestmark = [pytest.mark.usefixtures("in_tmp", "staged_engines"), needs_two_cores]

MEASURED = re.compile(r"[\d.]|tied with|about |cannot tell|none$|never$")
OF_THE_MACHINE = re.compile(r" cores, |called .* with ")


def outline(text):
    """Return each line's cells that are not measured."""
    lines = (re.split(r"  +", line.strip()) for line in text.splitlines())
    kept = ([x for x in cells if len(cells) == 1 or not MEASURED.match(x)] for cells in lines)
    return {" | ".join(cells) for cells in kept if not OF_THE_MACHINE.search("".join(cells))}


def output_of(command):
    program, *arguments = shlex.split(command)
    if program == "fastaoc":
        return cli(*arguments, check=True).stdout
    if program == "ls":
        return "\n".join(os.listdir(*arguments))
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    return subprocess.check_output([program, *identity, *arguments], text=True)


def patched(source, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(x[1:] for x in lines if x[0] != sign) for sign in "+-")
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def follow(page):
    """Do what the page says. Yield each version of its solver, and check each command's output."""
    text, solver, commands = (ROOT / "docs" / page).read_text(), Path("my_solver.py"), 0
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind in ("python", "diff"):
            solver.write_text(block if kind == "python" else patched(solver.read_text(), block))
            yield solver.read_text()
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            printed, is_cut = outline(output_of(command)), "..." in shown.splitlines()
            assert outline(shown) - {"..."} <= printed | {""}
            assert is_cut or {x for x in printed if " | " in x} <= outline(shown)
            commands += 1
    assert commands == text.count("\n$ ") > 0


def imported(source):
    """Import a solver from the tests' cache, where Numba keeps what it has compiled."""
    source = source.replace("@njit(", "@njit(cache=True, ").replace(
        "@njit\n", "@njit(cache=True)\n"
    )
    name = f"solver_{crc32(source.encode())}"
    if not (path := Path(os.environ["FASTAOC_CACHE_DIR"], "walkthrough", f"{name}.py")).exists():
        write_files(path.parent, {path.name: source})
    with patch.object(sys, "path", [str(path.parent), *sys.path]):
        return import_module(name)


@pytest.fixture(autouse=True)
def without_drawing(monkeypatch):
    monkeypatch.setattr(charts, "render", lambda figure, form: b"")


def test_a_benchmark_run():
    assert not list(follow("benchmark-run.md"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_making_a_solver_faster(monkeypatch):
    def rival(discovery, puzzle, given):
        source = discovery.sources()[0].read_text()
        return Staged(0.01 if "parallel" in source else 0.02 if "njit" in source else 1.0)

    monkeypatch.setattr(Discovery, "rival", rival)
    monkeypatch.setattr(Discovery, "puzzles", lambda discovery: [PUZZLES["2024/6"]])
    versions, data = list(follow("faster.md")), (INPUTS / "2024-06-small.txt").read_bytes()
    assert [imported(source).solve(data) for source in versions] == [solve(data)[1:3]] * 3
