"""`fastaoc show`."""

import json
import re
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from fastaoc import explain, generate, solve
from fastaoc.cli.main import main
from fastaoc.render.palette import PALETTE
from support import BEAMS, INPUTS, PASSES, PATROL, cli, cli_process, on_terminal, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

SMALL_MAP = ".#..\n...#\n.^..\n..#.\n"


def drawn_rows(text):
    return re.findall(r"^ *\d+ (\S+)$", text, re.MULTILINE)


def test_a_route_is_legible_when_piped():
    shown = cli("show", "-", stdin=SMALL_MAP.encode(), check=True).stdout
    assert drawn_rows(shown) == [".#..", ".++#", "ES+.", "..#."]
    assert "Part 1: 5    Part 2: 1" in shown
    assert "\x1b" not in shown


def test_one_obstruction():
    looping = cli("show", "-", "--obstruct", "3,1", stdin=SMALL_MAP.encode()).stdout
    assert drawn_rows(looping) == [".#..", ".**#", "XS*.", "..#."]
    assert "is caught in a loop" in looping
    assert "and leaves" in cli("show", "-", "--obstruct", "2,2", stdin=SMALL_MAP.encode()).stdout


def test_each_mark_has_one_meaning():
    """She leaves from a cell where an obstruction makes a loop too."""
    legend = cli("show", "-", stdin=b".#..\n...#\n.^..\n..#.\n", check=True).stdout.split("\n\n")[
        -1
    ]
    glyphs = "".join(line.split()[0] for line in legend.splitlines())
    assert (len(set(glyphs)), "E      way out" in legend) == (len(glyphs), True)


def test_json_of_a_large_grid_is_streamed():
    write_files(".", {"map": generate("2024/6", size=500)})
    cli("show", "-", "--output", "map.json", stdin=PATROL)  # so that imports are not traced
    tracemalloc.start()
    assert main(["show", "map", "--output", "map.json"]) == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 500**2
    assert len(json.loads(Path("map.json").read_text())["route"]) == solve(Path("map")).part1


def test_one_beam():
    shown = cli("show", "-", "--enter", "2,5,left", stdin=BEAMS, check=True).stdout
    assert drawn_rows(shown) == [":.:.:", "<<<<S", ":.:.:", "..:.."]
    assert "5 lit" in shown


def test_seats():
    shown = cli("show", "-", stdin=PASSES, check=True).stdout
    assert [row[44] for row in drawn_rows(shown)] == list("....##FH")
    assert "free seat: row 44, column 6, id 358" in shown


def test_a_terminal_gets_colour_unless_told_not_to():
    path = INPUTS / "2024-06-small.txt"
    assert "\x1b[" in on_terminal("show", path)
    assert "\x1b[" not in on_terminal("show", path, env={"NO_COLOR": "1"})


def test_a_grid_wider_than_the_window_is_cut_into_bands():
    path = INPUTS / "2024-06-full.txt"
    shown = on_terminal("show", path, env={"NO_COLOR": "1"}, columns=60)
    assert max(map(len, shown.splitlines())) <= 60
    bands = [row for row in drawn_rows(shown) if not row.isdigit()]
    assert ["".join(bands[row::130]) for row in range(130)] == drawn_rows(cli("show", path).stdout)


def test_json_is_the_answer_and_its_evidence():
    shown = json.loads(cli("show", "-", "--format", "json", stdin=PATROL).stdout)
    answer = {"puzzle": "2024/6", "part1": 13, "part2": 1, "notes": []}
    assert shown == answer | explain(PATROL).evidence


@pytest.mark.parametrize(
    ("name", "role"), [("2020-05", "path"), ("2023-16", "light"), ("2024-06", "finding")]
)
@pytest.mark.parametrize("size", ["small", "full"])
def test_pictures(name, role, size):
    cli("show", INPUTS / f"{name}-{size}.txt", "--output", "picture.png", check=True)
    with Image.open("picture.png") as picture:
        counts = {colour: count for count, colour in picture.getcolors(1 << 20)}
    assert counts[ImageColor.getcolor(PALETTE[role].fill, "RGBA")] > 1000


@pytest.mark.parametrize("text", [PASSES, BEAMS, PATROL], ids=range(3))
def test_a_picture_as_svg(text):
    cli("show", "-", "--output", "picture.svg", stdin=text, check=True)
    assert ElementTree.parse("picture.svg").getroot().tag.endswith("svg")


@pytest.mark.parametrize("text", [b"^", b"-" * 900, generate("2024/6", size=1600)], ids=range(3))
def test_pictures_of_extreme_shapes(text):
    write_files(".", {"input": text})
    assert main(["show", "input", "--output", "picture.png"]) == 0
    with Image.open("picture.png") as picture:
        assert 300 < min(picture.size) < 3000


def test_without_matplotlib_it_says_how_to_get_it():
    write_files(".", {"matplotlib.py": "raise ImportError"})
    done = cli_process(
        "show", "-", "--output", "picture.png", stdin=PATROL, env={"PYTHONPATH": "."}
    )
    assert done.returncode == 1
    assert 'pip install ".[plot]"' in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--obstruct", "3,2"], "the guard starts"),
        (["--obstruct", "1,2"], "obstacle at 1,2 already"),
        (["--obstruct", "0,1"], "outside the grid"),
        (["--obstruct", "1"], "expected ROW,COL"),
        (["--enter", "1,1,down"], "does not apply to 2024/6"),
        (["--enter", "1,1,north"], "expected ROW,COL,HEADING"),
        (["--output", "picture.gif"], "the formats are text, json, png, svg"),
        (["--output", "map.txt"], "is an input"),
    ],
)
def test_wrong_usage(arguments, words):
    write_files(".", {"map.txt": SMALL_MAP})
    done = cli("show", "map.txt", *arguments)
    assert (done.returncode, Path("map.txt").read_text()) == (2, SMALL_MAP)
    assert words in done.stderr
