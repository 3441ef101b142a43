"""Rewrite the manual's tables and chart from benchmarks/recorded. Run it with `make report`.

A page marks each place with a pair of comments, such as <!-- peers --> and <!-- /peers -->.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from fastaoc.bench import charts, record
from fastaoc.bench.estimates import duration, ratio_interval, rounded
from fastaoc.bench.reports import cells_of, markdown_table, setting_of, title_of, with_interval
from fastaoc.puzzles.catalogue import PUZZLES

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "benchmarks" / "recorded"
PAGES = [ROOT / "README.md", ROOT / "docs" / "performance.md"]
OURS = "fastaoc.solve"
FASTEST_PEERS = {"2020/5": "Voltara", "2023/16": "maneatingape", "2024/6": "aoc-fastest"}


def tables(name, kind):
    """Each table of that kind, with its rows by name. Of two rows of one name, the first counts."""
    run = record.load(str(RECORDED / f"{name}.json"))
    return [(t, {row.name: row for row in t.rows[::-1]}) for t in run.tables if t.kind == kind]


def ratio(above, below):
    interval = ratio_interval(above.samples, below.samples)
    return with_interval(above.median / below.median, interval, rounded, "x")


def setting():
    return [setting_of(record.load(str(RECORDED / "engines.json"))) + "."]


def headline():
    baselines = {table.puzzle: rows["tuned"].speedup for table, rows in tables("engines", "warm")}
    cells = [
        [
            "Puzzle",
            "`solve`, one thread",
            "Pure Python takes (generated inputs)",
            "The fastest other solver takes",
        ]
    ]
    for table, rows in tables("peers", "peers"):
        ours, peer = rows[OURS].median, FASTEST_PEERS[table.puzzle]
        against = f"{rounded(rows[peer].median / ours)}x ({peer})"
        cells.append(
            [table.puzzle, duration(ours), f"{rounded(baselines[table.puzzle])}x", against]
        )
    return markdown_table(cells)


def peers():
    cells = [["Puzzle", "Solver", "Median", "Time relative to `solve`"]]
    for table, rows in tables("peers", "peers"):
        for row in table.rows:
            relative = "" if row.name == OURS else ratio(row, rows[OURS])
            cells.append([table.puzzle, row.name, duration(row.median), relative])
    return markdown_table(cells)


def kernel():
    ((_, rows),) = tables("peers", "kernel")
    ours, theirs = rows["fastaoc"], rows["Voltara"]
    times = [duration(ours.median), duration(theirs.median), ratio(theirs, ours)]
    return markdown_table([["fastaoc's kernel", "Voltara's", "Voltara takes"], times])


def engines():
    lines = []
    for table, _ in tables("engines", "warm"):
        noisy = " (a noisy race)" * table.noisy
        lines += [f"**{title_of(table)}**{noisy}", "", *markdown_table(cells_of(table)), ""]
    return lines[:-1]


def startup():
    races = tables("engines", "process")
    cells = [["Whole process", *(table.puzzle for table, _ in races)]]
    for index, row in enumerate(races[0][0].rows):
        name = "`advent-of-code-py`, once for each part" if row.name.startswith("sh") else row.name
        cells.append([name, *(duration(table.rows[index].median) for table, _ in races)])
    for floor in ("import numba", "bare interpreter"):
        cells.append(
            [f"tuned / {floor}", *(ratio(rows["tuned"], rows[floor]) for _, rows in races)]
        )
    return markdown_table(cells)


def forms():
    races = tables("targets", "forms")
    cells = [["Form", *(table.puzzle for table, _ in races)]]
    for name in (row.name for row in races[0][0].rows):
        cells.append([name, *(duration(rows[name].median) for _, rows in races)])
    return markdown_table(cells)


def shapes():
    cells = [["Puzzle", "Shape", "ns a cell", "At 100x the cells", "Growth", "`direct` takes"]]
    for table, rows in tables("targets", "shape"):
        area = PUZZLES[table.puzzle].official_size ** 2
        small, large = 1e9 * rows["small"].median / area, 1e7 * rows["large"].median / area
        lead = rows["middling, direct"].median / rows["middling"].median
        figures = [rounded(small), rounded(large), f"{large / small:.2f}x", f"{rounded(lead)}x"]
        cells.append([table.puzzle, table.source, *figures])
    return markdown_table(cells)


def threads():
    cells = [["Puzzle", "Work", "One thread", "Speed-up on two", "Speed-up by default"]]
    for table, rows in tables("targets", "threads"):
        gains = [ratio(rows["one"], rows[name]) for name in ("two", "default")]
        cells.append([table.puzzle, table.source, duration(rows["one"].median), *gains])
    return markdown_table(cells)


def files():
    cells = [["Puzzle", "Reading and `solve_many`", "`fastaoc solve`, less start-up", "Ratio"]]
    for table, rows in tables("targets", "files"):
        library, command = rows["library"].median, rows["command"].median - rows["start-up"].median
        cells.append(
            [table.puzzle, duration(library), duration(command), f"{command / library:.2f}x"]
        )
    return markdown_table(cells)


def memory():
    cells = [["Puzzle", "Time", "Peak memory of the process, a cell"]]
    for puzzle, found in json.loads((RECORDED / "memory.json").read_text()).items():
        peak = found["peak_bytes"] / found["side"] ** 2
        cells.append([puzzle, duration(found["seconds"]), f"{peak:.1f} bytes"])
    return markdown_table(cells)


def processors():
    cells = [["Puzzle", "AVX2", "PyPI's takes", "Generic (SSE2)", "PyPI's takes"]]
    for races in zip(tables("engines", "warm"), tables("generic", "warm"), strict=True):
        cells.append([races[0][0].puzzle])
        for _, rows in races:
            ours, theirs = rows["tuned"].median, rows["yardstick:solve"].median
            cells[-1] += [duration(ours), f"{rounded(theirs / ours)}x"]
    return markdown_table(cells)


def with_figures(text):
    def fill(match):
        return "\n".join([f"<!-- {match[1]} -->", *globals()[match[1]](), f"<!-- /{match[1]} -->"])

    return re.sub(r"<!-- (\w+) -->.*?<!-- /\1 -->", fill, text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_figures(page.read_text()))
    run = record.load(str(RECORDED / "engines.json"))
    warm = replace(run, tables=[table for table in run.tables if table.kind == record.WARM])
    (ROOT / "docs" / "images" / "engines.png").write_bytes(charts.draw(warm, "png"))
