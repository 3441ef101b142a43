"""Which code is loaded, and that all of it gives the same answers."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import fastaoc
from fastaoc.engine.kernels import EXPORTS
from fastaoc.runtime import levels
from fastaoc.runtime.library import find_library
from fastaoc.runtime.scratch import FREE_BUFFER
from support import COMMAND, INPUTS, PASSES, PATROL, cli_process, needs_library, python, run
from sweeps import swept

pytestmark = needs_library

HEAVY = "print([name for name in ('numba', 'llvmlite') if name in sys.modules])"
QEMU = shutil.which("qemu-x86_64-static") or shutil.which("qemu-x86_64")
EVERYTHING = {(0, 0): 13, (1, 2): -1, (7, 1): -1, (levels.EXTENDED + 1, 2): -1}


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copytree(Path(fastaoc.__file__).parent, tmp_path / "fastaoc"))


@pytest.mark.xdist_group("digests")
@pytest.mark.parametrize("level", levels.LEVELS)
def test_every_level_agrees(level):
    if level not in find_library().levels:
        pytest.skip("this processor cannot run it")
    assert swept(FASTAOC_KERNELS=level) == [swept()[0], f"library, {level}"]


@pytest.mark.xdist_group("kernels")
def test_the_jit_agrees():
    """The phase tests share this process, so filling the cache here compiles each kernel once."""
    from fastaoc.jit import machine_code

    for export in EXPORTS:
        machine_code.load(export)
    assert swept(FASTAOC_KERNELS="jit") == [swept()[0], "JIT (FASTAOC_KERNELS=jit)"]


@pytest.mark.parametrize(
    ("missing", "saved_state", "count"),
    [
        ({}, 0xE7, 3),
        ({}, 0x07, 2),  # the system does not save the AVX-512 registers
        ({}, 0x03, 1),
        ({(7, 1): ~(1 << 30)}, 0xE7, 2),  # no AVX-512 BW
        ({(7, 1): ~(1 << 8)}, 0xE7, 1),  # no BMI2
        ({(1, 2): ~(1 << 27)}, None, 1),  # no OSXSAVE, so XGETBV itself is illegal
        ({(0, 0): 5}, None, 1),
    ],
)
def test_the_choice_of_level(missing, saved_state, count):
    registers = EVERYTHING | missing
    found = levels.supported(lambda *at: registers[at], lambda _: +saved_state)
    assert found == levels.LEVELS[:count]


@pytest.mark.skipif(not QEMU or sys.platform != "linux", reason="needs qemu")
@pytest.mark.parametrize(("processor", "level"), [("Nehalem", "x86-64"), ("Haswell", "x86-64-v3")])
def test_on_an_older_processor(processor, level):
    if levels.BASELINE not in find_library().levels:
        pytest.skip("needs an x86-64 Python")
    emulated = [QEMU, "-cpu", processor, *COMMAND]
    asking_too_much = {"FASTAOC_KERNELS": "x86-64-v4"}
    assert run([*emulated, "--version"]).stderr.endswith(f"library, {level}\n")
    assert run([*emulated, "check", INPUTS / "answers.csv"], env=asking_too_much).returncode == 0


@pytest.mark.parametrize(
    "call",
    [
        f"main(['solve', {str(INPUTS / '2024-06-full.txt')!r}])",
        f"main(['solve', *[{str(INPUTS)!r}] * 3, '--threads', '2'])",
        f"main(['check', {str(INPUTS / 'answers.csv')!r}])",
        f"main(['show', {str(INPUTS / '2023-16-full.txt')!r}, '--enter', '1,1,down'])",
        "[fastaoc.explain(fastaoc.generate(name)) for name in ('2020/5', '2023/16', '2024/6')]",
        "solve_for_aocd(2023, 16, '/.')",
        "fastaoc.solve(fastaoc.generate('2024/6', size=600))",
    ],
)
def test_a_first_run_needs_no_numba_and_writes_nothing(call, tmp_path):
    imports = "import fastaoc; from fastaoc.cli.main import main; from fastaoc.plugin import *"
    env = {"FASTAOC_CACHE_DIR": "", "HOME": tmp_path, "XDG_CACHE_HOME": tmp_path}
    assert python(f"{imports}; {call}; {HEAVY}", env=env).splitlines()[-1] == "[]"
    assert os.listdir(tmp_path) == []


def test_neither_a_library_nor_a_cache_older_than_its_sources_is_used(copy, tmp_path):
    """The sources change after the import, so the code that is then compiled must not be kept."""
    env = {"PYTHONPATH": copy.parent, "FASTAOC_CACHE_DIR": tmp_path / "cache"}
    assert "library" in cli_process("--version", env=env).stderr
    code = f"""
        import pathlib, fastaoc
        from fastaoc.jit import arena, cache
        helper = pathlib.Path(arena.__file__)
        helper.write_text(helper.read_text().replace("= part1, part2", "= part1 + 1, part2"))
        print(fastaoc.solve({PASSES!r}).part1)
    """
    assert python(code, env=env | {"FASTAOC_KERNELS": "jit"}) == "359"
    assert cli_process("solve", "-", "--part", "1", stdin=PASSES, env=env).stdout == "360\n"


def test_the_jit_serves_if_the_library_will_not_load(copy):
    (shipped,) = copy.glob("runtime/kernels-*")
    shipped.write_bytes(b"no library")
    assert "JIT" in cli_process("--version", env={"PYTHONPATH": copy.parent}).stderr
    done = cli_process("solve", "-", "--part", "1", stdin=PASSES, env={"PYTHONPATH": copy.parent})
    assert done.stdout == "359\n"


def test_the_built_in_functions_leak_no_references():
    texts = [PASSES, PATROL, PASSES.decode()]
    answers = [fastaoc.solve(text) for text in texts]
    watched = [*texts, answers[0].puzzle, fastaoc.Answer, FREE_BUFFER.address]
    before = list(map(sys.getrefcount, watched))
    for _ in range(100):
        assert list(map(fastaoc.solve, texts)) == list(fastaoc.solve_many(texts)) == answers
    assert list(map(sys.getrefcount, watched)) == before
