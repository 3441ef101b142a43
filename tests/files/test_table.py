"""`fastaoc.solve_table`, with the real libraries."""

import os

import numpy as np
import pandas
import polars
import pyarrow
import pytest

from fastaoc import generate, solve, solve_table
from shapes import as_tiles
from support import BEAMS, ENGINES, PASSES, PATROL, needs_linux, not_under_wine, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

MIXED = [PASSES, None, float("nan"), pandas.NA, "^^", b"My grid\n" + BEAMS, "FBFBBFFRLR"]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_input_is_a_row(engine, in_tmp):
    write_files(".", {"map": PATROL})
    table = solve_table([*MIXED, in_tmp / "map"], engine=engine)
    assert list(table) == ["file", "puzzle", "part1", "part2", "notes", "error"]
    assert table["file"] == [None] * 7 + [str(in_tmp / "map")]
    assert table["puzzle"] == ["2020/5", *[None] * 4, "2023/16", "2020/5", "2024/6"]
    assert table["part1"] == [359, *[None] * 4, 18, 357, 13]
    assert table["part2"] == [358, *[None] * 4, 18, None, 1]
    assert [bool(error) for error in table["error"]] == [False, *[True] * 4, False, False, False]
    assert (table["notes"][0], table["notes"][5]) == ("", "line 1: ignored a title")


@not_under_wine
@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame, pyarrow.table])
@pytest.mark.parametrize("inputs", [[], [None], MIXED, [PASSES] * 300 + MIXED], ids=len)
def test_the_libraries_take_it_as_it_is(frame, inputs):
    assert frame(solve_table(inputs)).shape == (len(inputs), 6)


@not_under_wine
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("puzzle", "count"), [("2020/5", 5000), ("2023/16", 10), ("2024/6", 400)])
def test_any_iterable(puzzle, count, threads):
    texts = [generate(puzzle, seed=seed) for seed in range(5)] * (count // 5)
    words, expected = [text.decode() for text in texts], [solve(text).part2 for text in texts]
    forms = [texts, iter(texts), pandas.Series(texts), pandas.Series(words), polars.Series(words)]
    if puzzle == "2023/16":
        forms.append(np.array(list(map(as_tiles, texts))))
    for inputs in forms:
        assert solve_table(inputs, threads=threads)["part2"] == expected


def test_a_folder(in_tmp):
    write_files("in", {"a": PATROL, "b": PATROL[:-3], "README.md": "# Mine\n"})
    table = solve_table(in_tmp / "in")
    assert list(map(os.path.basename, table["file"])) == ["a", "b"]
    assert (table["part1"], table["error"][1][:7]) == ([13, None], "line 7,")


def test_a_file_that_does_not_fit_in_memory_fails_alone(in_tmp, monkeypatch):
    def read(number, size, real=os.read):
        if size > 100_000:
            raise MemoryError
        return real(number, size)

    write_files("in", {"a": PATROL, "b": generate("2024/6", size=400), "c": PATROL})
    monkeypatch.setattr(os, "read", read)
    table = solve_table(in_tmp / "in")
    assert table["part1"] == [13, None, 13]
    assert "not enough memory" in table["error"][1]


@needs_linux
def test_a_name_that_is_not_text(in_tmp):
    write_files("in", {"\udcff": PATROL})
    assert pyarrow.table(solve_table(in_tmp / "in"))["part1"].to_pylist() == [13]


@pytest.mark.parametrize("inputs", [PATROL, as_tiles(PATROL), "inputs"], ids=range(3))
def test_one_input_is_no_batch(inputs):
    with pytest.raises(TypeError, match="use solve"):
        solve_table(inputs)
