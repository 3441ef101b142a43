"""The rules of docs/architecture.md that a program can check."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fastaoc
from fastaoc.runtime import fingerprint

PACKAGE = Path(fastaoc.__file__).parent
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
LAYERS = [
    *("__main__", "cli", "__init__", "plugin", "api", "bench", "verification", "rivals"),
    *("render", "files"),
    *("shipping", "engine", "puzzles", "text", "jit", "runtime", "model"),
]
each_module = pytest.mark.parametrize("module", MODULES, ids=str)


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
    assert (
        layer == "jit"
        or module.stem in ("direct", "direct_engine")
        or not others & {"numba", "llvmlite"}
    )
    assert layer != "runtime" or not others
    if layer == "puzzles" and len(module.parts) > 2:
        assert {name[2] for name in own} & {"boarding", "beams", "patrol"} <= {module.parts[1]}


def test_imports_run_in_no_circle():
    names = {".".join(("fastaoc", *module.with_suffix("").parts)): module for module in MODULES}
    graph = {
        name: {".".join(each[:n]) for each in imports_of(module) for n in (len(each), -1)}
        & names.keys()
        for name, module in names.items()
    }
    TopologicalSorter(graph).prepare()  # raises CycleError
    assert "fastaoc.bench.estimates" in graph["fastaoc.bench.record"]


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
    assert in_puzzles == {"puzzle"}


@pytest.mark.parametrize("module", [m for m in MODULES if m.stem == "direct"], ids=str)
def test_the_direct_engine_is_plain_numba(module):
    assert {name[0] for name in imports_of(module)} - sys.stdlib_module_names == {"numba", "numpy"}


def test_init_files_hold_no_functions():
    nodes = [node for module in MODULES if module.stem == "__init__" for node in nodes_of(module)]
    assert not any(isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef) for node in nodes)
