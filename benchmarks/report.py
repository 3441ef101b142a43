"""Rewrite the manual's tables and charts from benchmarks/recorded. Run it with `make report`.

A page marks each place with a pair of comments, such as <!-- peers --> and <!-- /peers -->.
"""

import json
import re
from pathlib import Path

from tabulate import tabulate

from fastaoc.bench import saved
from fastaoc.bench.charts import draw_sheet
from fastaoc.bench.report import setting_of
from fastaoc.bench.results import Role
from fastaoc.render.text import duration, rounded

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "benchmarks" / "recorded"
PAGES = [ROOT / "README.md", ROOT / "docs" / "performance.md"]


def markdown_table(cells):
    sides = ["left", *["right"] * (len(cells[0]) - 1)]
    return tabulate(cells, "firstrow", "pipe", colalign=sides, disable_numparse=True).splitlines()


def section(name):
    return json.loads((RECORDED / "figures.json").read_text())[name]


def race(name):
    return saved.load(str(RECORDED / f"{name}.json"))


def times(ratio):
    return f"{rounded(ratio)}x"


def setting():
    return [setting_of(race("startup")) + "."]


def lead(ours):
    low, high = map(rounded, ours.interval)
    return f"**{times(ours.speedup)}** ({low} to {high})"


def peers():
    """Tabulate the run of the three peers as shared libraries. `make record` leaves it alone."""
    cells = [
        [
            "Work",
            "The fastest other solver",
            "Its time",
            "`solve_table` leads by",
            "A `solve` call leads by",
        ]
    ]
    for table in race("peers").tables:
        (peer,) = (row for row in table.rows if row.rival)
        ours = {row.name: row for row in table.rows}
        assert table.baseline == peer.name, "speed-ups are over the slowest, which is not the peer"
        leads = [lead(ours[name]) for name in (Role.TABLE, "tuned")]
        work = table.puzzle + ", part 1" * (table.parts == [1])
        cells.append([work, peer.name.partition(",")[0], duration(peer.median), *leads])
    return markdown_table(cells)


def startup():
    rows = {row.name: row.median for row in race("startup").tables[-1].rows}
    names = {
        "bare interpreter": "`python -c pass`",
        Role.FIRST_RUN: "`fastaoc solve FILE`, with an empty cache",
        "import numba": "`python -c 'import numba'`",
        Role.FIRST_COMPILE: "`fastaoc solve FILE`, if the JIT has to compile",
    }
    bare = rows["bare interpreter"]
    cells = [[name, duration(rows[row]), times(rows[row] / bare)] for row, name in names.items()]
    return markdown_table([["Whole process", "Time", "Ratio"], *cells])


def batches():
    found = section("batches")
    cells = [["A loop of `solve` takes, for", "10 inputs", "2,000 inputs"]]
    for puzzle in dict.fromkeys(name.split()[0] for name in found):
        both = (found[f"{puzzle} {count}"] for count in (10, 2000))
        cells.append([puzzle, *(times(each["loop"] / each["table"]) for each in both)])
    return markdown_table(cells)


def in_place():
    cells = [
        [name, times(t["form"] / t["clean"]), times(t["table"] / t["clean table"])]
        for name, t in section("forms").items()
        if "clean" in t
    ]
    return markdown_table([["Form", "`solve` takes", "`solve_table` takes"], *cells])


def tidied():
    found = {name: t for name, t in section("forms").items() if "baseline" in t}
    cells = [[name, times(t["form"] / t["baseline"])] for name, t in found.items()]
    return markdown_table([["Form", "`solve` takes"], *cells])


def generating():
    cells = [
        [puzzle, duration(t["calls"] / t["inputs"]), times(t["one"] / t["two"])]
        for puzzle, t in section("generating").items()
    ]
    return markdown_table([["Puzzle", "`generate` takes", "A second core gains"], *cells])


def folders():
    cells = [
        [
            "Puzzle",
            "An input costs",
            "Against reading and solving alone",
            "Two threads gain",
            "The control gains",
            "Serial share",
        ]
    ]
    for puzzle, t in section("folders").items():
        ratios = (
            t["one"] / (t["read"] + t["table"]),
            t["one"] / t["two"],
            2 * t["one"] / t["control"],
        )
        cost = duration(t["one"] / t["inputs"])
        cells.append([puzzle, cost, *map(times, ratios), f"{t['serial']:.0%}"])
    return markdown_table(cells)


def archives():
    cells = [["Archive", "A member costs", "Two threads gain", "`check` takes, against `solve`"]]
    for kind, t in section("archives").items():
        ratios = t["one"] / t["two"], t["check"] / t["one"]
        cells.append([f"`{kind}`", duration(t["one"] / t["inputs"]), *map(times, ratios)])
    return markdown_table(cells)


def arrow():
    cells = [["Puzzle", "`solve_arrow` of pyarrow takes", "of polars", "`solve_table` of pyarrow"]]
    for puzzle, t in section("arrow").items():
        cells.append(
            [puzzle, *(times(t[side] / t["list"]) for side in ("pyarrow", "polars", "table"))]
        )
    return markdown_table(cells)


def parquet():
    cells = [["Maps", "Their text", "Peak memory"]]
    for count, found in section("parquet").items():
        cells.append([f"{int(count):,}", *(f"{size / 1e6:,.0f} MB" for size in found.values())])
    return markdown_table(cells)


def cluster():
    (t,) = section("cluster").values()
    cells = [duration(t["local"]), times(t["dask"] / t["local"])]
    return markdown_table([["One call on two threads", "Two workers take"], cells])


def rates():
    found = section("rates")
    loads = list(next(iter(found.values())))
    cells = [
        [claim, *("{} of {}".format(*own[load]) for load in loads)] for claim, own in found.items()
    ]
    return markdown_table([["Runs in which", *loads], *cells])


def threads():
    cells = [["Work", "Two threads gain", "The control gains"]]
    for name, t in section("threads").items():
        cells.append([name, times(t["one"] / t["two"]), times(2 * t["one"] / t["control"])])
    return markdown_table(cells)


def growth():
    cells = [
        ["Puzzle", "A cell at 100 times the cells costs", "10,000 x 10,000", "Its peak memory"]
    ]
    for (puzzle, t), huge in zip(
        section("growth").items(), section("memory").values(), strict=True
    ):
        memory = f"{huge['bytes a cell']} bytes a cell"
        cells.append([puzzle, times(t["large"] / t["small"]), duration(huge["seconds"]), memory])
    return markdown_table(cells)


def shapes():
    cells = [["Puzzle", "Its slowest shape", "Takes", "Closest to `direct`", "`direct` takes"]]
    for puzzle in section("growth"):
        own = {n.split()[1]: t for n, t in section("shapes").items() if n.startswith(puzzle)}
        slowness, slowest = max((t["large"] / t["usual"], name) for name, t in own.items())
        lead, closest = min((t["direct"] / t["tuned"], name) for name, t in own.items())
        cells.append([puzzle, f"`{slowest}`", times(slowness), f"`{closest}`", times(lead)])
    return markdown_table(cells)


def parts():
    cells = [[puzzle, times(t["both"] / t["one"])] for puzzle, t in section("parts").items()]
    return markdown_table([["Puzzle", "Both parts take, against `part=1`"], *cells])


def thin():
    (found,) = section("thin").values()
    cells = [str(found["patterns"]), str(found["quadratic"]), times(found["slowest"])]
    return markdown_table([["Thin patterns", "Quadratic", "A cell of the slowest costs"], cells])


def levels():
    cells = [[name, times(t["x86-64"] / t["x86-64-v3"])] for name, t in section("levels").items()]
    return markdown_table([["Puzzle", "Baseline x86-64 takes, against AVX2"], *cells])


def with_figures(text):
    def fill(match):
        return "\n".join([f"<!-- {match[1]} -->", *globals()[match[1]](), f"<!-- /{match[1]} -->"])

    return re.sub(r"<!-- (\w+) -->.*?<!-- /\1 -->", fill, text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_figures(page.read_text()))
    for name in ("engines", "peers"):
        (ROOT / "docs" / "images" / f"{name}.png").write_bytes(draw_sheet(race(name), "png"))
