"""What `import fastaoc` loads, and what it must survive."""

import inspect
import shutil
import typing
from pathlib import Path

import pytest

import fastaoc
from support import PASSES, python, write_files

FUNCTIONS = [name for name in fastaoc.__all__ if inspect.isfunction(getattr(fastaoc, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_functions_type_hints_resolve(name):
    function = getattr(fastaoc, name)
    assert set(typing.get_type_hints(function)) == {
        *inspect.signature(function).parameters,
        "return",
    }


def test_the_classes_type_hints_resolve():
    assert set(fastaoc.__all__) - set(FUNCTIONS) == {"Answer", "InputError"}
    assert tuple(typing.get_type_hints(fastaoc.Answer)) == fastaoc.Answer._fields
    assert typing.get_type_hints(fastaoc.Answer)["part2"] == int | None
    assert isinstance(typing.get_type_hints(fastaoc.InputError), dict)
    assert typing.get_type_hints(fastaoc.InputError.__init__)["reason"] is str


def test_a_hint_is_the_real_class():
    assert typing.get_type_hints(fastaoc.explain)["return"] is type(
        fastaoc.explain(b"..\n..\n", "2023/16")
    )


def test_the_hints_cost_the_import_nothing():
    code = "before = set(sys.modules); import fastaoc; print(*set(sys.modules) - before)"
    loaded = python(code).split()
    lazy = tuple(f"fastaoc.{name}" for name in ("bench", "render", "rivals", "verification"))
    assert "fastaoc.api" in loaded
    assert not [name for name in loaded if name.startswith(("typing", "numpy", "numba", *lazy))]


def test_a_half_made_puzzle_breaks_nothing(tmp_path):
    package = shutil.copytree(Path(fastaoc.__file__).parent, tmp_path / "fastaoc")
    (package / "puzzles" / "empty").mkdir()
    files = ["begun/__init__.py", "shared/puzzle.py", "fast/tuned/kernel.py", "NOTES"]
    write_files(package / "puzzles", dict.fromkeys(files, "def unfinished("))
    code = f"import fastaoc; print(fastaoc.solve({PASSES!r}, engine='python')[1], fastaoc.__file__)"
    assert python(code, env={"PYTHONPATH": tmp_path}) == f"359 {package / '__init__.py'}"
