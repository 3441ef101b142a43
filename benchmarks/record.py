"""Measure what docs/performance.md shows, into benchmarks/recorded. Run it with `make record`."""

import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from fastaoc import generate, solve, solve_many
from fastaoc.bench import record
from fastaoc.bench.contenders import Case, Contender
from fastaoc.bench.rounds import race
from fastaoc.puzzles.catalogue import PUZZLES
from shapes import HOSTILE, two_floods

HERE = Path(__file__).parent
RECORDED = HERE / "recorded"
BIN = Path(sys.executable).parent
FILES = 10_000
HUGE = 10_000
THREAD_COUNTS = {"one": 1, "two": 2, "default": None}

PEAK_MEMORY = """
import json, re, sys, time, pathlib, fastaoc
began = time.perf_counter()
fastaoc.solve(pathlib.Path(sys.argv[1]), threads=1)
seconds, status = time.perf_counter() - began, open("/proc/self/status").read()
print(json.dumps([seconds, 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", status)[1])]))
"""


def solving(name, texts, puzzle, **options):
    """A contender with inputs of its own, through which it rotates."""
    options, turns = {"threads": 1, **options}, cycle(texts)
    expected = {solve(text, puzzle, threads=1) for text in texts}
    return Contender(
        name,
        options["threads"],
        lambda calls: [solve(next(turns), puzzle, **options) for _ in calls],
        fault=lambda answer, _: None if answer in expected else f"gave {answer}",
        compiled=True,
    )


def in_turns(kind, puzzle, source, contenders, budget=4):
    """The first contender is the one that the others are compared with."""
    print(kind, puzzle, source, file=sys.stderr)
    table = record.Table(kind, puzzle, source, 1, 0, None, contenders[0].name)
    race(table, contenders, [Case(b"", None)], budget)
    if any(row.status != record.OK for row in table.rows):
        sys.exit(f"a contender failed: {table}")
    return table


def full_size(puzzle):
    return [generate(puzzle, seed=seed) for seed in range(24)]


def forms(puzzle):
    texts = full_size(puzzle)
    contenders = [
        solving("plain", texts, puzzle),
        solving("CRLF", [text.replace(b"\n", b"\r\n") for text in texts], puzzle),
        solving("no last newline", [text[:-1] for text in texts], puzzle),
        solving("puzzle recognised", texts, None),
    ]
    return in_turns("forms", puzzle, "generated", contenders)


def growth(puzzle, name, shape):
    side = PUZZLES[puzzle].official_size
    small, middling = full_size(puzzle) if name == "generated" else [shape(side)], [shape(3 * side)]
    contenders = [
        solving("small", small, puzzle),
        solving("large", [shape(10 * side)], puzzle),
        solving("middling", middling, puzzle),
        solving("middling, direct", middling, puzzle, engine="direct"),
    ]
    return in_turns("shape", puzzle, name, contenders)


def threads(puzzle, source, texts, engine="tuned"):
    contenders = [
        solving(n, texts, puzzle, engine=engine, threads=t) for n, t in THREAD_COUNTS.items()
    ]
    return in_turns("threads", puzzle, source, contenders, budget=8)


def batches(puzzle):
    """A long batch, so that starting the pool does not show."""
    texts = full_size(puzzle) * 100
    expected = [solve(text) for text in texts]
    contenders = [
        running(
            name, lambda count=count: list(solve_many(texts, puzzle, threads=count)) == expected
        )
        for name, count in THREAD_COUNTS.items()
    ]
    return in_turns(
        "threads", puzzle, f"`solve_many`, {len(texts):,} inputs", contenders, budget=16
    )


def running(name, function):
    """`function` tells whether all went well."""
    return Contender(
        name,
        1,
        lambda calls: [function() for _ in calls],
        fault=lambda fine, _: None if fine else "failed",
    )


def files(puzzle):
    def command(path):
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        return lambda: subprocess.run([BIN / "fastaoc", "solve", path], **quiet).returncode == 0

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.txt") for number in range(FILES)]
        for path, text in zip(paths, cycle(full_size(puzzle))):
            path.write_bytes(text)
        expected = [solve(path) for path in paths]
        contenders = [
            running(
                "library",
                lambda: list(solve_many([path.read_bytes() for path in paths])) == expected,
            ),
            running("command", command(folder)),
            running("start-up", command(paths[0])),
        ]
        return in_turns("files", puzzle, "generated", contenders, budget=16)


def targets():
    run = record.new_run(2)
    run.tables += [*map(forms, PUZZLES), *map(batches, PUZZLES)]
    for puzzle, shapes in HOSTILE.items():
        run.tables.append(
            growth(puzzle, "generated", lambda side, p=puzzle: generate(p, size=side))
        )
        run.tables += [growth(puzzle, shape.__name__.replace("_", " "), shape) for shape in shapes]
        run.tables += [
            files(puzzle),
            threads(puzzle, "direct, full size", full_size(puzzle), "direct"),
        ]
    for puzzle, side in (("2024/6", 520), ("2024/6", 1300), ("2024/6", 4000), ("2023/16", 1100)):
        run.tables.append(threads(puzzle, f"tuned, {side:,} a side", [generate(puzzle, size=side)]))
    run.tables.append(threads("2023/16", "tuned, two floods, 520 a side", [two_floods(520)]))
    (RECORDED / "targets.json").write_text(record.to_json(run))


def memory():
    found = {}
    for puzzle in HOSTILE:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(generate(puzzle, size=HUGE))
            output = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, file.name])
        seconds, peak = json.loads(output)
        found[puzzle] = {"side": HUGE, "seconds": round(seconds, 2), "peak_bytes": peak}
    (RECORDED / "memory.json").write_text(json.dumps(found, indent=1) + "\n")


def bench(name, *arguments, **settings):
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **settings}
    command = ["fastaoc", "bench", "--output", RECORDED / f"{name}.json", *arguments]
    subprocess.run(command, cwd=HERE, env=environment, check=True)


if __name__ == "__main__":
    subprocess.run([BIN / "fastaoc", "warmup"], check=True)
    both_parts = "for part in 1 2; do advent-of-code-py {year} {day} $part < $0; echo; done"
    peer = ("--against", "yardstick:solve")
    bench("engines", *peer, "--startup", "--against-command", f"sh -c '{both_parts}' {{}}")
    bench("generic", *peer, "--budget", "4", "--threads", "1", NUMBA_CPU_NAME="generic")
    targets()
    memory()
