"""What a batch costs around its kernels. `record.py` saves these sections."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path

from fastaoc import solve_arrow, solve_table
from fastaoc.puzzles.catalogue import PUZZLES
from turns import at_once, full_size, in_turns, looping

ROOT = Path(__file__).parents[1]
FILES, MEMBERS, CELLS, CLUSTER_INPUTS = 40_000, 10_000, 10_000, 100_000
GENERATED = 5000
COMMAND = Path(sys.executable).with_name("fastaoc")
# Runs a command, and prints its main thread's processor time, that of all, and its peak memory.
WATCHED = """
import re, sys, time
from fastaoc.cli.main import main
main(sys.argv[1:])
peak = 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(time.thread_time(), time.process_time(), peak)
"""


@contextmanager
def folder_of(texts):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.mkdir("inputs")
        for number, text in enumerate(texts):
            Path(f"inputs/{number:06}.txt").write_bytes(text)
        os.sync()  # so that writing them back does not disturb the timing
        yield


def command(*arguments):
    return lambda: subprocess.run([COMMAND, *arguments], check=True, capture_output=True).returncode


def to_csv(path, threads, output="answers.csv"):
    return command("solve", path, "--output", output, f"--threads={threads}")


def watched(*arguments):
    words = [sys.executable, "-c", WATCHED, *arguments]
    return map(float, subprocess.run(words, check=True, capture_output=True).stdout.split())


def read_barely(paths):
    for path in paths:
        file = os.open(path, os.O_RDONLY)
        os.read(file, 1 << 16)
        os.close(file)


def batches():
    for puzzle in PUZZLES:
        for count in (10, 2000):
            texts = full_size(puzzle, count)
            sides = {
                "loop": looping(texts, puzzle),
                "table": partial(solve_table, texts, threads=1),
            }
            yield f"{puzzle} {count}", in_turns(sides, 300 if count == 10 else 15)


def generating():
    for puzzle in PUZZLES:
        words = [COMMAND, "generate", puzzle, f"--count={GENERATED}", "--output=inputs.parquet"]
        run = partial(subprocess.run, [*words, "--force"], check=True, capture_output=True)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
            times = in_turns({"one": partial(run, preexec_fn=one_core), "two": run}, 3)
        calls = in_turns({"calls": partial(full_size, puzzle, 48)}, 30)
        yield puzzle, times | calls | {"inputs": 48}


def folders():
    """Time a folder's way to a CSV. The control is two such commands, each on one thread."""
    for puzzle in PUZZLES:
        with folder_of(texts := full_size(puzzle, FILES)), ThreadPoolExecutor(1) as pool:
            sides = {
                "read": partial(
                    read_barely, [f"inputs/{name}" for name in sorted(os.listdir("inputs"))]
                ),
                "table": partial(solve_table, texts, threads=1),
                "one": to_csv("inputs", 1),
                "two": to_csv("inputs", 2),
                "control": partial(at_once, pool, to_csv("inputs", 1)),
            }
            times = in_turns(sides, 7)
            main, whole, _ = watched("solve", "inputs", "--output", "answers.csv", "--threads=2")
            yield puzzle, times | {"inputs": FILES, "serial": round(main / whole, 3)}


def archives():
    """Time archives of all three puzzles, and `check` with the CSV's rows in reverse order."""
    mixed = zip(*(full_size(puzzle, MEMBERS // 3 + 1) for puzzle in PUZZLES), strict=True)
    with folder_of([text for each in mixed for text in each][:MEMBERS]):
        for kind in ("zip", "tar", "gztar"):
            archive = os.path.basename(shutil.make_archive("all", kind, "inputs"))
            to_csv(archive, 1, "listed.csv")()
            header, *rows = Path("listed.csv").read_text().splitlines(keepends=True)
            Path("listed.csv").write_text("".join([header, *reversed(rows)]))
            sides = {"one": to_csv(archive, 1), "two": to_csv(archive, 2)}
            sides["check"] = command("check", "listed.csv", "--threads=1")
            yield archive.removeprefix("all"), in_turns(sides, 5) | {"inputs": MEMBERS}


def arrow():
    """Time Arrow columns against a list of separate objects, which takes as much memory."""
    import polars
    import pyarrow

    for puzzle in PUZZLES:
        texts = [bytes(bytearray(text)) for text in full_size(puzzle, CELLS)]
        offsets, views = pyarrow.array(texts).cast("string"), polars.Series(texts).cast(str)
        sides = {
            "list": partial(solve_table, texts, threads=1),
            "pyarrow": partial(solve_arrow, offsets, threads=1),
            "polars": partial(solve_arrow, views, threads=1),
            "table": partial(solve_table, offsets, threads=1),
        }
        yield puzzle, in_turns(sides, 41 if PUZZLES[puzzle].brief else 11)


def parquet():
    """Measure the peak memory on files of a single row group, the hard case for a reader."""
    import pyarrow
    from pyarrow.parquet import write_table

    piece = pyarrow.table({"text": full_size("2024/6", 1000)})
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            table = pyarrow.concat_tables([piece] * (count // len(piece)))
            write_table(table, "in.parquet", count, use_dictionary=False, write_batch_size=64)
            *_, peak = watched("solve", "in.parquet", "--output", "out.parquet")
            yield str(count), {"text bytes": table.nbytes, "peak bytes": int(peak)}


def cluster():
    """Time the manual's recipe, on partitions that are in the workers' memory already."""
    import dask.dataframe
    import pandas
    from distributed import Client, LocalCluster, wait

    manual = (ROOT / "docs" / "python.md").read_text()
    (recipe,) = re.findall(r"```python\n(.*?)^texts = ", manual, re.DOTALL | re.MULTILINE)
    exec(recipe, names := {})
    texts = full_size("2024/6", CLUSTER_INPUTS // 100)
    part = pandas.Series([text.decode() for text in texts], name="text")
    whole = pandas.concat([part] * 100)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as workers, Client(workers):
        wait(spread := dask.dataframe.from_map(lambda _: part.copy(), range(100)).persist())
        solved = spread.map_partitions(names["solve_partition"], meta=names["TYPES"])
        sides = {
            "local": lambda: len(solve_arrow(whole, threads=2)),
            "dask": lambda: solved.compute()["part2"].count(),
        }
        yield "2024/6", in_turns(sides, 5, list(sides))
