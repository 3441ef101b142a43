"""Tables and charts of runs whose times are made up."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

from fastaoc.bench import reports
from fastaoc.bench.charts.sheet import draw, figure_of
from fastaoc.bench.estimates import fill_in
from fastaoc.bench.results import Row, Run, Table
from fastaoc.bench.series import fit_exponents
from fastaoc.bench.standings import Results

NAME = "_$a|<img>$"
MACHINE = {"processor": "Abacus", "cores": 4, "system": "Linux"}


def table_of(kind, size, rows):
    table = Table(kind, "2024/6", "generated", 1, size * size, size, parts=[1, 2], rows=rows)
    fill_in(table)
    return table


def row_of(name, seconds, threads=1, **fields):
    own = {"rated": True, "rival": name == NAME, "thread_limit": threads}
    return Row(name, threads, samples=[seconds] * 3, **own, **fields)


@pytest.fixture
def growth():
    sizes = (100, 101, 102, 110, 1000, 1001, 10_000)
    rows = {n: [row_of("tuned", 1e-9 * n**2), row_of(NAME, 1e-9 * n**3)] for n in sizes}
    run = Run("", MACHINE, {}, 1, tables=[table_of("growth", n, rows[n]) for n in sizes])
    fit_exponents(run)
    return run


@pytest.fixture
def story():
    rows = [row_of(NAME, 1 / n, n, setup_seconds=30.0, overtakes_after=4) for n in (1, 2, 4)]
    table = table_of("warm", 130, [row_of("python", 10.0), *rows])
    table.noisy = True
    return Run("", MACHINE, {}, 4, [1, 2, 4], [table])


def test_growth_is_one_table_with_an_exponent_for_each_contender(growth):
    lines = reports.as_lines(growth, markdown=False)
    assert sum("growth" in line for line in lines) == 1
    assert [line.split()[-1] for line in lines[1:4]] == ["exponent", "1.00", "1.50"]


def test_the_labels_of_close_sizes_do_not_overlap(growth):
    (figure := figure_of(growth)).draw_without_rendering()
    boxes = [x.get_window_extent() for x in figure.axes[0].get_xticklabels() if x.get_text()]
    assert len(boxes) >= 3
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_a_chart_tells_the_whole_story_as_text(story):
    texts = [each.text for each in ElementTree.fromstring(draw(story, "svg")).iter() if each.text]
    assert {NAME, f"{NAME}: 4.00x", "ideal", f"{NAME}: ahead after 4", reports.NOISY} <= set(texts)
    assert any("Abacus" in text for text in texts)


@pytest.mark.parametrize(
    ("extension", "start"), [("pdf", b"%PDF"), ("csv", b"kind,"), ("md", b"**")]
)
def test_results_are_saved_by_their_extension(story, tmp_path, extension, start):
    Results(story).save(path := tmp_path / f"run.{extension}")
    assert path.read_bytes().startswith(start)
    with pytest.raises(ValueError, match="cannot tell the format"):
        Results(story).save(tmp_path / "run.gif")
