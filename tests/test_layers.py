"""The rules of docs/architecture.md that a program can check."""

import ast
import re
import sys
from functools import cache
from graphlib import TopologicalSorter
from inspect import ismodule
from pathlib import Path

import pytest

import fastaoc
from fastaoc import rivals
from fastaoc.puzzles.catalogue import PUZZLES
from fastaoc.runtime import fingerprint

PACKAGE = Path(fastaoc.__file__).parent
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
LAYERS = [
    *("__main__", "cli", "__init__", "plugin", "api", "bench", "verification", "rivals"),
    *("render", "files"),
    *("shipping", "engine", "puzzles", "text", "jit", "runtime", "model"),
]
pytestmark = pytest.mark.xdist_group("layers")  # so that each module is parsed once
each_module = pytest.mark.parametrize("module", MODULES, ids=str)


@cache
def nodes_of(module):
    return list(ast.walk(ast.parse((PACKAGE / module).read_bytes())))


def imports_of(module):
    for node in nodes_of(module):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


@each_module
def test_imports_run_down(module):
    layer, imports = module.parts[0].removesuffix(".py"), list(imports_of(module))
    own = [name for name in imports if name[0] == "fastaoc" and len(name) > 1]
    assert {name[1] for name in own} <= set(LAYERS[LAYERS.index(layer) :])
    others = {name[0] for name in imports} - sys.stdlib_module_names - {"fastaoc"}
    assert layer == "jit" or module.stem == "direct" or not others & {"numba", "llvmlite"}
    assert layer != "runtime" or not others
    if layer == "puzzles" and len(module.parts) > 2:
        assert {name[2] for name in own} & {"boarding", "beams", "patrol"} <= {module.parts[1]}


@each_module
def test_rivals_has_one_door(module):
    names = {
        name[2] for name in imports_of(module) if name[:2] == ["fastaoc", "rivals"] and name[2:]
    }
    offered = {name for name, value in vars(rivals).items() if not ismodule(value)}
    assert module.parts[0] == "rivals" or names <= offered


def test_imports_run_in_no_circle():
    names = {".".join(("fastaoc", *module.with_suffix("").parts)): module for module in MODULES}
    graph = {
        name: {".".join(each[:n]) for each in imports_of(module) for n in (len(each), -1)}
        & names.keys()
        for name, module in names.items()
    }
    TopologicalSorter(graph).prepare()  # raises CycleError
    assert "fastaoc.bench.statistics" in graph["fastaoc.bench.saved"]


def test_what_runs_in_a_solvers_process_needs_nothing_of_ours():
    modules = [module for module in MODULES if module.parts[:2] == ("rivals", "child")]
    assert modules
    assert not any(name[0] == "fastaoc" for module in modules for name in imports_of(module))


def test_the_fingerprint_covers_what_the_kernels_import_and_no_other_part_of_a_puzzle():
    covered = {Path(path).relative_to(PACKAGE) for path in fingerprint.sources()}
    kernels = [module for module in covered if module.parts[0] == "puzzles"]
    kernels += [Path("jit", f"{name}.py") for name in ("arena", "builtins", "vectors")]
    names = [name[1:] for each in kernels for name in imports_of(each) if name[0] == "fastaoc"]
    used = {Path(*name[:end]).with_suffix(".py") for name in names for end in (-1, None)}
    assert used & set(MODULES) - covered == {Path("model.py")}  # for an annotation
    in_puzzles = {module.stem for module in covered if module.parent.parent.name == "puzzles"}
    assert in_puzzles == {"puzzle", "plan"}


@pytest.mark.parametrize("module", [m for m in MODULES if m.stem == "direct"], ids=str)
def test_the_direct_engine_is_plain_numba(module):
    assert {name[0] for name in imports_of(module)} - sys.stdlib_module_names == {"numba", "numpy"}
    from_numba = {".".join(name[1:]) for name in imports_of(module) if name[0] == "numba"}
    assert from_numba <= {"njit", "prange", "get_num_threads"}


@pytest.mark.parametrize("folder", [puzzle.folder for puzzle in PUZZLES.values()])
def test_mypy_is_shown_each_puzzles_modules(folder):
    nodes = nodes_of(Path("puzzles", folder, "__init__.py"))
    assert [node.func.id for node in nodes if isinstance(node, ast.Call)] == ["Folder"]


def test_init_files_hold_no_functions():
    nodes = [node for module in MODULES if module.stem == "__init__" for node in nodes_of(module)]
    assert not any(isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef) for node in nodes)


VAGUE_OPENING = re.compile(
    r"(It|Its|They|Their|Them|She|Her|He|His|We|Our|This|That|These|Those|Each with"
    r"|And|But|Or|For|If|So|Since|Because|As|Unless|Until|When|While|With|Without)\b(?!-)"
)


def opens_vaguely(node):
    has_docstring = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
    return has_docstring and VAGUE_OPENING.match(ast.get_docstring(node) or "")


def is_display(node):
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_text or isinstance(node, ast.List | ast.Tuple | ast.JoinedStr | ast.ListComp)


def is_boolean(node):
    """Judge by the form of the expression, or else by its name."""
    if isinstance(node, ast.BoolOp):
        return is_boolean(node.values[-1])
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.Not)
    named = node.func if isinstance(node, ast.Call) else node
    name = getattr(named, "id", getattr(named, "attr", ""))
    asks = name in ("bool", "any", "all", "isinstance") or name.startswith(("is_", "has_"))
    return asks or isinstance(node, ast.Compare)


def multiplies_by_a_boolean(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    sides = (node.left, node.right)
    return any(map(is_display, sides)) and any(map(is_boolean, sides))


@each_module
def test_a_docstring_opens_with_what_the_code_does(module):
    assert not [ast.get_docstring(node) for node in nodes_of(module) if opens_vaguely(node)]


@each_module
def test_no_list_or_string_is_multiplied_by_a_boolean(module):
    assert not [ast.unparse(node) for node in nodes_of(module) if multiplies_by_a_boolean(node)]


@pytest.mark.parametrize(
    ("source", "is_found"),
    [
        ('def f(): "It is slow."', True),
        ('class C: "Since nobody asked."', True),
        ('def f(): "Iterate over the rows."', False),
        ("notes += [note] * is_late", True),
        ("(count > 1) * 's'", True),
        ("f'{x}, ' * bool(index)", True),
        ("[0] * count", False),
        ("steps * (tile == SLASH)", False),
    ],
)
def test_the_rules_of_style_find_what_they_are_for(source, is_found):
    nodes = ast.walk(ast.parse(source))
    assert any(opens_vaguely(node) or multiplies_by_a_boolean(node) for node in nodes) == is_found
