"""Parquet, read and written by the commands."""

import csv
import json
import os
import zipfile
from pathlib import Path

import pandas
import pyarrow as pa
import pytest
from pyarrow import parquet

from fastaoc import generate, solve_table
from support import (
    BEAMS,
    INPUTS,
    PASSES,
    PATROL,
    cli,
    needs_linux,
    needs_posix,
    python,
    write_files,
)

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
    assert ("would be overwritten" in done.stderr, Path(name).read_bytes()) == (True, before)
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


def test_only_a_formula_is_changed_in_a_csv():
    kept = ["_a", "/data/x", "#3", "", " a", "'a", "(1)", "-", "-5", "+1.5", "é", "a=b"]
    formulas = ["=1", "+a", "-1+1", "@a", " =1", "\t=1", "\r\n@a", "\uff1d1"]
    write("in.parquet", text=[PATROL] * len(kept + formulas), _id=kept + formulas)
    cli("solve", "in.parquet", "--output", "a.csv", check=True)
    with open("a.csv", newline="", encoding="utf-8") as file:
        cells = [row["_id"] for row in csv.DictReader(file)]
    assert cells == kept + [f"'{formula}" for formula in formulas]


def test_the_column_is_chosen_by_all_its_rows():
    late = [None] * 3000 + [BEAMS]
    write("late.parquet", note=["x"] * 3001, text=late)
    assert solve_table(Path("late.parquet"))["part1"][-1] == 18
    write("two.parquet", early=late[::-1], late=late)
    assert "could be in early or late" in cli("solve", "two.parquet").stderr


@needs_posix
def test_a_dataset_with_more_parts_than_files_may_be_open():
    import resource

    for number in range(150):
        write(f"all.parquet/{number}.parquet", text=[PATROL])
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 30, limits[1]))
    try:
        assert solve_table(Path("all.parquet"))["part1"] == [13] * 150
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("place", [0, 2])
def test_parts_whose_text_has_the_type_null(place):
    write("all.parquet/1.parquet", text=[PATROL.decode()], note=["a"])
    write(f"all.parquet/{place}.parquet", text=pa.nulls(1), note=["b"])
    empty = pandas.DataFrame({"text": [], "note": []}, dtype=object)
    empty.to_parquet(f"all.parquet/{place}0.parquet")
    rows = {row["note"]: row.get("part1") or row["error"] for row in as_json("all.parquet")}
    assert rows == {"a": 13, "b": "found a null, expected an input"}


class Tag(pa.ExtensionType):
    def __init__(self):
        super().__init__(pa.int64(), "tests.tag")

    def __arrow_ext_serialize__(self):
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, *_):
        return cls()


def test_an_extension_type_is_carried_over():
    pa.register_extension_type(Tag())
    try:
        write("in.parquet", tag=pa.ExtensionArray.from_storage(Tag(), pa.array([7])), text=[PATROL])
        for _ in range(2):
            cli(
                "solve",
                "in.parquet",
                INPUTS / "2020-05-small.txt",
                "--output=a.parquet",
                check=True,
            )
        assert parquet.read_table("a.parquet")["tag"].to_pylist() == [7, None]
        assert as_json("in.parquet")[0]["tag"] == 7
    finally:
        pa.unregister_extension_type("tests.tag")


def test_a_column_with_a_dot_beside_a_struct():
    write("in.parquet", **{"a": [{"b": "x"}], "a.b": [PATROL], "note": ["y"]})
    (row,) = as_json("in.parquet")
    assert (row["part1"], row["a"]) == (13, {"b": "x"})


@needs_linux
@pytest.mark.parametrize("small", [1, 2000])
def test_memory_stays_bounded_whatever_the_order_of_the_sizes(small):
    texts = pa.array([PATROL, b"^" + b"." * 999_999])
    column = pa.DictionaryArray.from_arrays([0] * small + [1] * 600, texts)
    parquet.write_table(pa.table({"text": column}), "in.parquet", store_schema=False)
    code = """
        import pathlib, fastaoc, pyarrow
        parts = fastaoc.solve_table(pathlib.Path("in.parquet"), part=1, threads=2)["part1"]
        print(parts.count(1), pyarrow.default_memory_pool().max_memory() < 256 << 20)
    """
    assert python(code) == "600 True"
