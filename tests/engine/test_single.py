"""`fastaoc.solve` and what it takes and gives."""

import pickle

import numpy as np
import pytest

import fastaoc
from fastaoc import Answer, InputError, solve
from fastaoc.engine import kernels
from shapes import as_tiles
from support import ENGINES, PASSES, PATROL, SAMPLES, python


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("puzzle", SAMPLES)
def test_every_form_of_data(engine, puzzle, tmp_path):
    text, *parts = SAMPLES[puzzle]
    (tmp_path / "input").write_bytes(text)
    tiles, buffer = as_tiles(text), bytearray(text)
    forms = [text, buffer, memoryview(text), text.decode(), tmp_path / "input"]
    arrays = [tiles, np.asfortranarray(tiles), np.repeat(tiles, 2, 1)[:, ::2]]
    for data in forms + arrays:
        assert solve(data, engine=engine) == Answer(puzzle, *parts)
    assert buffer == text
    assert (tiles == as_tiles(text)).all()


@pytest.mark.parametrize("spelling", ["2024/6", "2024-06", "2024/06"])
def test_spellings_of_a_puzzle(spelling):
    assert solve(PATROL, spelling).puzzle == "2024/6"


def test_an_answer_is_immutable_and_picklable():
    first, answer = solve(bytearray(PATROL)), solve(PATROL)
    assert (type(answer), hash(answer)) == (Answer, hash(tuple(first)))
    assert pickle.loads(pickle.dumps(answer)) == answer
    with pytest.raises(AttributeError):
        answer.part1 = 0


@pytest.mark.parametrize("puzzle", SAMPLES)
def test_a_str_or_a_blank_last_line_needs_no_copy_and_no_tidying(puzzle, monkeypatch):
    text, *parts = SAMPLES[puzzle]
    forms = [text.decode(), text.decode().rstrip(), text + b"\n", text + b"\r\n\n"]
    solve(text)
    monkeypatch.delattr(kernels, "try_solving")
    expected = [Answer(puzzle, *parts)] * len(forms)
    assert [solve(form, puzzle) for form in forms] == list(fastaoc.solve_many(forms)) == expected


@pytest.mark.parametrize("stray", ["\xe9", "\u20ac", "\ud800"])
def test_a_str_beyond_ascii_is_never_cut_down_to_a_clean_one(stray):
    text = PASSES.decode() + stray
    solve(PASSES)
    with pytest.raises(InputError, match="found") as caught:
        solve(text)
    assert fastaoc.solve_table([text] * 2)["error"] == [str(caught.value)] * 2


def test_an_error_is_a_picklable_value_error_with_a_place(tmp_path):
    (tmp_path / "map").write_text("..\n^x\n")
    with pytest.raises(ValueError, match="found 'x'") as caught:
        solve(tmp_path / "map", "2024/6")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.line, copy.column, str(copy)) == (InputError, 2, 2, str(caught.value))
    assert str(copy).startswith(f"{tmp_path / 'map'}: line 2, column 2: ")


@pytest.mark.parametrize(
    "name", ["input", "input.txt", "inputs/day06", "C:\\aoc\\6.txt", "./day6.in"]
)
def test_a_file_name_in_a_str_gets_a_hint(name):
    with pytest.raises(InputError, match=r"pass a pathlib\.Path"):
        solve(name)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_input_of_another_puzzle_than_the_named_one(engine):
    with pytest.raises(InputError, match="line 1, column 1: found an input of 2020/5"):
        solve(fastaoc.generate("2020/5"), "2024/6", engine=engine)


def test_an_ambiguous_input_must_be_named():
    with pytest.raises(InputError, match="name it"):
        solve("...\n...\n")
    assert solve("...\n...\n", "2023/16")[1:3] == (3, 3)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"puzzle": "2024/7"}, ValueError),
        ({"puzzle": ""}, ValueError),
        ({"puzzle": [6]}, ValueError),
        ({"engine": "fast"}, ValueError),
        ({"threads": 0}, ValueError),
        ({"threads": 1.0}, TypeError),
        ({"threads": True}, TypeError),
    ],
)
def test_wrong_options_are_refused_even_once_the_kernel_is_loaded(options, error):
    solve(PATROL)
    with pytest.raises(error, match=next(iter(options))):
        solve(PATROL, **options)


def test_more_threads_than_cores():
    assert solve(fastaoc.generate("2024/6"), engine="direct", threads=10_000).part2 > 1000


@pytest.mark.parametrize("data", [None, 6, ["..", "^."]])
def test_data_of_another_type(data):
    with pytest.raises(TypeError, match="data must be"):
        solve(data)


@pytest.mark.parametrize(
    "tiles",
    [
        as_tiles(PATROL).astype(np.int32),
        np.zeros((2, 2), np.uint8),
        np.zeros((0, 3), np.uint8),
        np.array([list(b"^. "), list(b".. ")], np.uint8),
        np.array([list(b"Day"), list(b".^.")], np.uint8),
    ],
)
def test_an_array_is_never_tidied_into_another_shape(tiles):
    with pytest.raises(InputError):
        solve(tiles)


def test_import_and_the_python_engine_load_nothing_heavy():
    code = f"""
        import fastaoc
        from fastaoc.cli.main import main
        from fastaoc.cli.parser import COMMANDS
        fastaoc.solve({PATROL!r}, engine="python")
        for command in [[], *([name] for name in COMMANDS)]:
            try:
                main([*command, "--help"])
            except SystemExit:
                pass
        print([name for name in ("numba", "numpy", "rich", "matplotlib") if name in sys.modules])
    """
    assert python(code).endswith("\n[]")
