"""`fastaoc.solve_arrow`, and Parquet."""

import csv
import json
import tracemalloc
import zipfile
from pathlib import Path

import pandas
import polars
import pyarrow as pa
import pytest
from pyarrow import parquet

from fastaoc import generate, solve, solve_arrow, solve_table
from support import BEAMS, ENGINES, PASSES, PATROL, cli, not_under_wine, python, write_files

pytestmark = [pytest.mark.usefixtures("in_tmp"), not_under_wine]

# Views hold texts of up to 12 bytes inline.
TEXTS = [PATROL, None, b"FBFBBFFRLR", b"", PASSES, b"Title\n" + BEAMS, b"^", b"a.txt", BEAMS] * 3
WORDS = [None if text is None else text.decode() for text in TEXTS]
KINDS = [
    pa.string(),
    pa.large_string(),
    pa.string_view(),
    pa.binary(),
    pa.large_binary(),
    pa.binary_view(),
]
ANSWERS = ["puzzle", "part1", "part2", "notes", "error"]


def by_list(values, **options):
    return {name: solve_table(list(values), **options)[name] for name in ANSWERS}


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_every_layout_whole_sliced_and_chunked(kind):
    whole = pa.array(WORDS, kind)
    for column in (
        whole,
        whole[5:22],
        pa.chunked_array([whole[:4], whole[:0], whole[1:2], whole[7:]]),
    ):
        expected = by_list(column.to_pylist())
        assert solve_arrow(column).to_pydict() == expected
        assert {name: solve_table(column)[name] for name in ANSWERS} == expected


@pytest.mark.parametrize(
    "column",
    [
        polars.Series(WORDS),
        polars.Series(TEXTS).slice(3, 20),
        polars.Series(WORDS, dtype=polars.Categorical),
        pandas.Series(WORDS, dtype="string[pyarrow]")[2:],
        pandas.Series(TEXTS),
        pa.array(WORDS).dictionary_encode()[1:],
        pa.array([PASSES, None, PASSES[::-1]], pa.binary(len(PASSES)))[1:],
    ],
    ids=range(7),
)
def test_the_libraries_columns(column):
    values = pa.chunked_array(column).to_pylist()
    assert solve_arrow(column).to_pydict() == by_list(values)


def test_solve_table_words_a_missing_value_as_pandas_has_it():
    column = pandas.Series(WORDS, dtype="string[pyarrow]")
    assert solve_table(column) == solve_table(list(column))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("options", [{"part": 1}, {"puzzle": "2024/6"}], ids=str)
def test_options(engine, options):
    assert solve_arrow(pa.array(TEXTS), engine=engine, **options).to_pydict() == by_list(
        TEXTS, **options
    )


def test_the_schema_never_varies():
    columns = [
        pa.array([], pa.string()),
        pa.chunked_array([], pa.binary()),
        pa.nulls(2),
        pa.array(TEXTS),
    ]
    table = pa.concat_tables(map(solve_arrow, [*columns, pa.array([PATROL])]))
    assert (table.column_names, len(table)) == (ANSWERS, 3 + len(TEXTS))


@pytest.mark.parametrize("threads", [1, 2])
def test_the_text_is_not_copied(threads):
    texts = [generate("2024/6", seed=seed) for seed in range(4)] * 250
    solve_arrow(column := pa.array(texts), threads=threads)
    tracemalloc.start()
    table = solve_arrow(column, threads=threads)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < column.nbytes / 20
    assert table["part2"].to_pylist() == [solve(text).part2 for text in texts]


@pytest.mark.parametrize("function", [solve_arrow, solve_table])
@pytest.mark.parametrize(
    "frame",
    [
        pandas.DataFrame,
        polars.DataFrame,
        pa.table,
        pa.record_batch,
        lambda x: pa.table(x).to_reader(),
    ],
    ids=range(5),
)
def test_a_whole_table_is_refused(function, frame):
    with pytest.raises(TypeError, match="pick the column"):
        function(frame({"text": WORDS}))


@pytest.mark.parametrize(
    "column", [pa.array([1]), [PATROL], pandas.Series([PATROL, 1])], ids=range(3)
)
def test_anything_but_a_column_of_text_is_refused(column):
    with pytest.raises(TypeError, match="column must"):
        solve_arrow(column)


def test_without_pyarrow():
    code = """
        sys.modules["pyarrow"] = None
        import fastaoc, polars
        from fastaoc.cli.main import main
        print(fastaoc.solve_table(polars.Series(["^"]))["part1"], main(["solve", "a.parquet"]))
        try:
            fastaoc.solve_arrow(polars.Series(["^"]))
        except ImportError as error:
            print(error)
    """
    assert python(code).startswith("[1] 1\nArrow and Parquet need pyarrow")


@pytest.fixture
def inputs():
    columns = {"file": ["=a", "b", "c"], "text": [WORDS[0], None, WORDS[4]], "Part 1": [13, 0, 359]}
    parquet.write_table(pa.table(columns), "in.parquet", row_group_size=2)
    return "in.parquet"


def test_from_parquet_to_parquet_the_other_columns_are_carried_over(inputs):
    done = cli("solve", inputs, "--output", "out.parquet")
    table = parquet.read_table("out.parquet")
    assert table.column_names == ["file", "input_Part 1", *ANSWERS]
    assert (table["file"].to_pylist(), table["part1"].to_pylist()) == (
        ["=a", "b", "c"],
        [13, None, 359],
    )
    assert (done.returncode, "took the column text" in done.stderr) == (1, True)


def test_from_parquet_to_text_that_can_be_checked(inputs):
    cli("solve", inputs, "--output", "a.csv")
    first, *_ = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [first[name] for name in ("file", "part1", "input_file")] == [
        "in.parquet/text/1",
        "13",
        "'=a",
    ]
    assert cli("check", "a.csv").stderr.endswith("2 match, 0 differ, 1 failed\n")
    assert json.loads(cli("solve", inputs, "--format", "json").stdout)[2]["input_Part 1"] == 359


def test_from_a_folder_to_parquet(inputs):
    write_files("in", {"a": PATROL, "b.md": "# Notes\n"})
    cli("solve", "in", inputs, "--output", "out.parquet", "--part", "2")
    table = parquet.read_table("out.parquet").to_pydict()
    assert list(table) == [
        "file",
        "input_file",
        "input_Part 1",
        "puzzle",
        "part2",
        "notes",
        "error",
    ]
    assert (table["file"][0], table["input_file"][:2], table["part2"]) == (
        "in/a",
        [None, "=a"],
        [1, 1, None, 358],
    )


def test_the_column_must_be_named_if_two_hold_inputs():
    parquet.write_table(pa.table({"a": [PATROL], "b": [BEAMS], "n": [1]}), "in.parquet")
    for arguments, words in (([], "a or b"), (["--column", "n"], "it has a, b")):
        done = cli("solve", "in.parquet", *arguments)
        assert (done.returncode, words in done.stderr) == (2, True)
    assert "18" in cli("solve", "in.parquet", "--column", "b", check=True).stdout


def test_a_damaged_file_fails_and_is_never_overwritten(inputs):
    assert cli("solve", inputs, "--output", inputs).returncode == 2
    Path(inputs).write_bytes(Path(inputs).read_bytes()[:-20])
    assert "cannot read the Parquet file" in solve_table(Path(inputs))["error"][0]


def test_a_folder_of_parts_is_read_in_order():
    Path("all.parquet").mkdir()
    for number, text in ((2, PATROL), (10, BEAMS)):
        parquet.write_table(pa.table({"text": [text]}), f"all.parquet/part.{number}.parquet")
    assert solve_table(Path("all.parquet"))["part1"] == [13, 18]


def test_generating_into_a_zip_and_into_parquet():
    expected = [generate("2023/16", seed=seed, size=9) for seed in (5, 6, 7)]
    for name in ("a.zip", "a.parquet"):
        command = ("generate", "2023/16", "--size=9", "--seed=5", "--count=3", "--output", name)
        assert (cli(*command).returncode, cli(*command).returncode) == (0, 1)
    with zipfile.ZipFile("a.zip") as archive:
        assert list(map(archive.read, archive.namelist())) == expected
    table = parquet.read_table("a.parquet").to_pydict()
    assert table == {"seed": [5, 6, 7], "text": [text.decode() for text in expected]}
