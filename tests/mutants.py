"""Right solvers with one seeded change each, and what `verify` makes of them.

Run as a program, it judges so many for each puzzle and prints the tally.
"""

import ast
import json
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from functools import cache
from random import Random
from typing import NamedTuple

import fastaoc
from fastaoc.puzzles.catalogue import PUZZLES
from solvers import RIGHT
from support import write_files

SWAPS = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Eq: ast.NotEq,
    ast.And: ast.Or, ast.Or: ast.And, ast.USub: ast.UAdd, ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip
NAMES = {"max": "min", "min": "max", "row": "column", "down": "across", "last": "n"}
SOLVE_ALL = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)
exec(sys.argv[1])
for text, answers in json.load(sys.stdin):
    assert list(solve(text)) == answers
"""
PATIENCE_SECONDS = 4  # for each input, before a mutant is taken to hang


class Outcome(NamedTuple):
    differs: bool  # on real-like inputs
    is_accused: bool
    fails_by_hand: bool  # on the counterexample
    mistake: str | None


def changes_of(node):
    """Each as a field and its new value."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (("value", node.value + step) for step in (1, -1))
    if type(getattr(node, "op", None)) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    for index, op in enumerate(getattr(node, "ops", ())):
        if type(op) in SWAPS:
            yield "ops", [*node.ops[:index], SWAPS[type(op)](), *node.ops[index + 1 :]]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in NAMES:
        yield "id", NAMES[node.id]


@cache
def mutants_of(puzzle):
    tree, sources = ast.parse(RIGHT[puzzle]), []
    for node in ast.walk(tree):
        for field, value in list(changes_of(node)):
            original = getattr(node, field)
            setattr(node, field, value)
            sources.append(ast.unparse(tree))
            setattr(node, field, original)
    Random(0).shuffle(sources)
    return sources


def fails_on(source, texts, seconds):
    """By running it plainly, with none of the checker's machinery."""
    cases = json.dumps([(text, fastaoc.solve(text)[1:3]) for text in texts]).encode()
    code = (
        SOLVE_ALL
        if sys.platform == "linux"
        else SOLVE_ALL.replace(" resource,", "").replace("resource.", "#")
    )
    try:
        done = subprocess.run(
            [sys.executable, "-c", code, source], input=cases, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return True
    return done.returncode != 0


@cache
def real_like(puzzle, sizes):
    """From the public generator, whose inputs the checker does not use."""
    sizes = [None] * 60 if not PUZZLES[puzzle].is_grid else sizes
    drawn = (
        (fastaoc.generate(puzzle, seed=100 * n + k, size=size) for k in range(100))
        for n, size in enumerate(sizes)
    )
    return [next(texts).decode() for texts in drawn]


def verify_file(source, puzzle, **options):
    write_files(".", {"s.py": source})
    return fastaoc.verify("s.py:solve", puzzle, **options)


def judge(puzzle, source, budget, sizes, verify=verify_file):
    # The time-out is longer than a full-size run is given, so that mere slowness is no failure.
    result = verify(source, puzzle, budget=budget, timeout=budget + 1)
    texts, example = real_like(puzzle, sizes), result.counterexample
    by_hand = (
        fails_on(source, [example.input] if example else texts[:1], PATIENCE_SECONDS)
        if not result
        else False
    )
    differs = fails_on(
        source, texts, PATIENCE_SECONDS * (1 + sum(size**4 for size in sizes) / 64**4)
    )
    return Outcome(differs, not result, by_hand, result.mistake)


if __name__ == "__main__":
    count, tally = int(sys.argv[1]), Counter()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for puzzle in RIGHT:
            for source in mutants_of(puzzle)[:count]:
                outcome = judge(puzzle, source, budget=2, sizes=(40,) * 8)
                tally[puzzle, *outcome[:3]] += 1
                change = set(source.splitlines()) - set(
                    ast.unparse(ast.parse(RIGHT[puzzle])).splitlines()
                )
                print(puzzle, *outcome, *map(str.strip, change), sep="\t", flush=True)
    print("puzzle", *Outcome._fields[:3], "mutants", sep="\t")
    for key, number in sorted(tally.items()):
        print(*key, number, sep="\t")
