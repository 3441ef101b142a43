"""`fastaoc.solve_arrow`."""

import tracemalloc

import pandas
import polars
import pyarrow as pa
import pytest

from fastaoc import generate, solve, solve_arrow, solve_table
from support import BEAMS, ENGINES, PASSES, PATROL, not_under_wine, python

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
    "make",
    [
        lambda: polars.Series(WORDS),
        lambda: polars.Series(TEXTS).slice(3, 20),
        lambda: polars.Series(WORDS, dtype=polars.Categorical),
        lambda: pandas.Series(WORDS, dtype="string[pyarrow]")[2:],
        lambda: pandas.Series(TEXTS),
        lambda: pa.array(WORDS).dictionary_encode()[1:],
        lambda: pa.array([PASSES, None, PASSES[::-1]], pa.binary(len(PASSES)))[1:],
        lambda: pandas.Series(WORDS),
        lambda: pandas.Series(WORDS, dtype="string[python]"),
        lambda: pandas.Series(WORDS, dtype="category"),
        lambda: pandas.Series(TEXTS, dtype=pandas.ArrowDtype(pa.binary())),
        lambda: pa.DictionaryArray.from_arrays([0, 1, None], ["^", None]),
        lambda: pa.DictionaryArray.from_arrays([0, None], pa.array([None], pa.string())),
    ],
    ids=range(13),
)
def test_the_libraries_columns(make):
    if isinstance(column := make(), pandas.Series):
        values = pa.array(column).to_pylist()
    else:
        values = column.to_list() if isinstance(column, polars.Series) else column.to_pylist()
    expected = by_list(values)
    assert solve_arrow(column).to_pydict() == expected
    assert solve_table(column)["part1"] == expected["part1"]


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


def test_a_polars_column_of_objects_is_not_taken_for_its_addresses():
    column = polars.Series([PATROL, BEAMS], dtype=polars.Object)
    assert solve_table(column)["part1"] == [13, 18]
    with pytest.raises(TypeError, match="use solve_table"):
        solve_arrow(column)
