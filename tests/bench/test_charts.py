"""Tables and charts of runs whose times are made up."""

import struct
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

from fastaoc.bench import charts, report
from fastaoc.bench.export import Results
from staged import row_of, run_of, table_of

NAME = "_$a|<img>$"


@pytest.fixture
def growth():
    sizes = (100, 101, 102, 110, 1000, 1001, 10_000)
    rows = {n: [row_of("tuned", 1e-9 * n**2), row_of(NAME, 1e-9 * n**3)] for n in sizes}
    return run_of(*(table_of(rows[n], "growth", n) for n in sizes))


@pytest.fixture
def story():
    rows = [row_of(NAME, 1 / n, n, setup_seconds=30.0) for n in (1, 2, 4)]
    direct = row_of("direct", 0.1, previous=27.6, change=1 / 276, change_interval=[0.003, 0.004])
    table = table_of([row_of("python", 10.0), direct, *rows])
    table.noisy = True
    return run_of(table, thread_counts=[1, 2, 4])


@pytest.fixture
def small():
    return run_of(table_of([row_of("python", 10.0), row_of("tuned", 1.0)]))


def test_growth_is_one_table_with_an_exponent_for_each_contender(growth):
    lines = report.as_text(growth, "table").splitlines()
    assert sum("growth" in line for line in lines) == 1
    assert [line.split()[-4] for line in lines[2:4]] == ["1.00", "1.50"]


def test_the_table_names_what_each_step_gains(story):
    text = report.as_text(story, "table")
    assert "100x faster than python (compiling)" in text
    assert "4.00x faster than 1 thread" in text


def test_a_row_with_too_few_turns_claims_nothing():
    rows = [row_of("python", [10.0]), row_of("direct", 1.0, setup_seconds=3.0)]
    text = report.as_text(run_of(table_of(rows)), "table")
    assert all(words in text for words in ("about 10.2x", "cannot tell", report.TOO_FEW))
    assert text.splitlines()[3].split()[0] == "python"


@pytest.mark.parametrize(
    ("write", "escaped"),
    [
        (lambda run: report.as_text(run, "markdown"), r"\_\$a\|&lt;img&gt;\$"),
        (report.as_html, "_$a|&lt;img&gt;$"),
    ],
)
def test_a_name_stays_text(story, write, escaped):
    story.tables[0].rows[1].how = "called it"
    assert ("<img>" in write(story), escaped in write(story)) == (False, True)


def test_the_labels_of_close_sizes_do_not_overlap(growth):
    (chart,) = charts.charts_of(growth)
    chart.draw(axes := (figure := Figure((11, 4))).subplots())
    figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in axes.get_xticklabels() if label.get_text()]
    assert len(boxes) >= 3
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_a_chart_tells_the_whole_story_as_text(story):
    svg = ElementTree.fromstring(charts.draw_sheet(story, "svg"))
    texts = {each.text for each in svg.iter() if each.text}
    assert {NAME, f"{NAME}: 4.00x", "ideal", f"{NAME}: ahead after 4", report.NOISY} <= texts
    assert {"python", "direct", "was 27.6 s: 276x faster"} <= texts
    assert any("Abacus" in text for text in texts)


def test_a_lead_over_a_rival_is_drawn_with_its_interval():
    table = table_of([row_of("theirs", 10.0), tuned := row_of("tuned", 1.0)])
    tuned.interval = [9.0, 11.0]
    assert b"95% interval: 9.00x to 11.0x" in charts.draw_sheet(run_of(table), "svg")


def test_each_chart_has_a_name(story, growth):
    story.tables += growth.tables
    names = ["2024-06-warm", "2024-06-warm-threads", "2024-06-warm-compiling", "2024-06-growth"]
    assert [chart.name for chart in charts.charts_of(story)] == names


def test_a_folder_gets_slides_that_replace_only_our_own(small, tmp_path):
    small.tables *= 2
    small.tables[1] = table_of([row_of("tuned", 1.0)])
    Results(small).save(f"{tmp_path}/slides/")
    first, second = sorted((tmp_path / "slides").iterdir())
    assert (first.name, second.name) == ("2024-06-warm-2.png", "2024-06-warm.png")
    width, height = struct.unpack(">II", first.read_bytes()[16:24])
    assert width * 9 == height * 16
    second.write_text("mine")
    with pytest.raises(ValueError, match="would be overwritten"):
        Results(run_of(small.tables[1])).save(tmp_path / "slides")
    assert second.read_text() == "mine"


def test_a_notebook_shows_the_charts(small):
    assert Results(small).plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("extension", "start"), [("pdf", b"%PDF"), ("csv", b"kind,"), ("md", b"**"), ("txt", b"2024")]
)
def test_results_are_saved_by_their_extension(small, tmp_path, extension, start):
    Results(small).save(path := tmp_path / f"run.{extension}")
    assert path.read_bytes().startswith(start)
    with pytest.raises(ValueError, match=r"cannot write a \.gif"):
        Results(small).save(tmp_path / "run.gif")
