"""Parquet, read and written by the commands."""

import csv
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from fastaoc import generate, solve_table
from support import BEAMS, PASSES, PATROL, cli, write_files

pytestmark = pytest.mark.usefixtures("in_tmp")

ANSWERS = ["puzzle", "part1", "part2", "notes", "error"]


def write(path, **columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(pa.table(columns), path)


def as_json(path):
    return json.loads(cli("solve", path, "--format", "json").stdout)


@pytest.fixture
def inputs():
    columns = {
        "file": ["=a", "b", "c"],
        "text": [PATROL.decode(), None, PASSES.decode()],
        "Part 1": [13, 0, 359],
    }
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


@pytest.mark.parametrize("name", ["a.zip", "a.parquet"])
def test_a_bundle_of_inputs_is_not_overwritten_but_earlier_answers_are(name, inputs):
    cli("generate", "2024/6", "--size=9", "--count=2", "--output", name, check=True)
    before = Path(name).read_bytes()
    done = cli("solve", inputs, "--format=parquet", "--output", name)
    assert ("holds a puzzle input" in done.stderr, Path(name).read_bytes()) == (True, before)
    assert [cli("solve", name, "--output", "out.parquet").returncode for _ in range(2)] == [0, 0]


def test_a_tars_name_never_becomes_a_folder():
    done = cli("generate", "2024/6", "--count=2", "--output", "a.tar.gz")
    assert (done.returncode, Path("a.tar.gz").exists()) == (2, False)


def test_a_lone_dash_does_not_make_a_column_one_of_inputs():
    write("in.parquet", comment=["-"], text=[PATROL])
    assert solve_table(Path("in.parquet"))["part1"] == [13]


def test_a_damaged_row_group_fails_its_own_rows_and_the_rest_stay_in_step():
    table = pa.table({"text": [PATROL, PATROL, PASSES, PASSES, BEAMS, None]})
    parquet.write_table(table, "in.parquet", 2, use_dictionary=False)
    start = parquet.read_metadata("in.parquet").row_group(1).column(0).data_page_offset
    with open("in.parquet", "r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 8)
    answers = solve_table(Path("in.parquet"))
    assert answers["part1"] == [13, 13, None, None, 18, None]
    assert answers["error"][2].startswith("cannot read the Parquet file")
    assert answers["error"][2].isprintable()
    assert answers["error"][5] == "found a null, expected an input"


def test_a_datasets_partitions_are_carried_over_and_its_other_files_are_counted():
    write("all.parquet/user=a%20b/0.parquet", text=[PATROL], id=pa.nulls(1), note=["x"])
    write("all.parquet/user=c/0.parquet", text=pa.nulls(1, pa.binary()), id=[7], note=["y"])
    write("all.parquet/_temporary/0.parquet", text=[BEAMS])
    write_files("all.parquet", {"_SUCCESS": b"", "z.txt": PASSES})
    done = cli("solve", "all.parquet", "--output", "out.parquet")
    assert "2 solved, 1 failed, 2 skipped" in done.stderr
    table = parquet.read_table("out.parquet").to_pydict()
    assert [table[name] for name in ("user", "id", "part1")] == [
        ["a b", "c", None],
        [None, 7, None],
        [13, None, 359],
    ]


def test_answers_are_not_written_into_the_dataset():
    write("all.parquet/0.parquet", text=[PATROL])
    assert cli("solve", "all.parquet", "--output", "all.parquet/out.parquet").returncode == 2


def test_parts_whose_types_do_not_fit_are_named():
    write("all.parquet/0.parquet", text=[PATROL], id=[1])
    write("all.parquet/1.parquet", text=[PATROL], id=[[1]])
    done = cli("solve", "all.parquet", "--format=csv")
    assert (done.returncode, "1.parquet does not fit" in done.stderr) == (2, True)


def test_carried_values_stay_what_they_are_in_json():
    late = pa.array([2_932_897], pa.date32())
    write("in.parquet", text=[PATROL], late=late, tags=[[1, 2]], more=[{"a": b"x"}])
    (row,) = as_json("in.parquet")
    assert (row["late"], row["tags"], row["more"]) == ("10000-01-01", [1, 2], {"a": "x"})


def test_a_value_that_text_cannot_hold_is_an_error_that_names_its_column():
    write("in.parquet", text=[PATROL], name=pa.array([b"\xff"]).view(pa.string()))
    done = cli("solve", "in.parquet", "--output", "a.csv")
    assert (done.returncode, "cannot carry the column name" in done.stderr) == (1, True)
