"""The JIT and its cache."""

import os
import shutil
import subprocess
from unittest.mock import patch

import pytest

import fastaoc
from fastaoc.engine.kernels import CALL_EACH
from fastaoc.jit import cache, machine_code
from fastaoc.jit.decorators import with_stand_ins
from fastaoc.puzzles.catalogue import BOARDING
from fastaoc.runtime.protocol import PART1
from fastaoc.runtime.scratch import Scratch
from support import (
    COMMAND,
    INPUTS,
    PASSES,
    ROOT,
    cli,
    needs_posix,
    on_terminal,
    python,
)
from sweeps import SOLVER

PROBE = """
        from fastaoc import solve
        from fastaoc.jit import cache
        compiled = []
        cache.announce_compiling = lambda: compiled.append(True)
        for engine in {!r}:
            print(solve({!r}, engine=engine).part1, "compiled" if compiled else "cached")
            compiled.clear()
"""


def probe(folder, engines=("tuned",), cwd=None, **env):
    """Solve in a fresh process, and tell for each engine whether it had to compile."""
    env = {"FASTAOC_CACHE_DIR": folder, "FASTAOC_KERNELS": "jit", **env}
    return python(PROBE.format(engines, PASSES), env=env, cwd=cwd)


def load_tuned():
    with Scratch() as scratch:
        assert SOLVER(machine_code.load(BOARDING.export))(PASSES, len(PASSES), scratch.address) == 0
        return scratch.slots[PART1]


def load_direct():
    return with_stand_ins(BOARDING.direct.solve, None)(PASSES)[0]


def load_afresh(load):
    """Do as `probe` does, but in this process, which keeps nothing of what `load` loads."""
    with patch.object(cache, "announce_compiling") as announce:
        return f"{load()} {'compiled' if announce.called else 'cached'}"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTAOC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_terminal_is_told_of_compiling_once(tmp_path):
    arguments = ("solve", INPUTS / "2020-05-small.txt", "--engine", "direct")
    env = {"FASTAOC_CACHE_DIR": str(tmp_path)}
    assert on_terminal(*arguments, env=env).count("compiling") == 1
    assert on_terminal(*arguments, env=env).count("compiling") == 0


@pytest.mark.parametrize(
    "damage",
    [lambda c: c[: len(c) // 2], lambda c: c[:200] + bytes(len(c) - 200), lambda c: b""],
    ids=["cut", "zeroed", "empty"],
)
def test_a_damaged_cache_heals(folder, damage):
    assert load_afresh(load_tuned) == "359 compiled"
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [load_afresh(load_tuned) for _ in range(2)] == ["359 compiled", "359 cached"]


def test_one_entry_copied_over_another_is_not_run(folder):
    load_tuned()
    (tuned,) = folder.iterdir()
    machine_code.load(CALL_EACH)
    shutil.copy(*set(folder.iterdir()) - {tuned}, tuned)
    assert load_afresh(load_tuned) == "359 compiled"


@needs_posix
def test_an_entry_that_others_can_write_is_not_trusted(folder):
    load_tuned()
    (file,) = folder.iterdir()
    file.chmod(0o664)
    assert load_afresh(load_tuned) == "359 compiled"


def test_a_cache_made_under_umask_002_is_used(folder):
    usual = os.umask(0o002)
    try:
        assert [load_afresh(load_direct) for _ in range(2)] == ["359 compiled", "359 cached"]
    finally:
        os.umask(usual)


def test_a_cache_that_cannot_be_written_is_bypassed(folder):
    folder.touch()
    assert load_afresh(load_direct) == "359 compiled"
    done = cli("warmup")
    assert done.returncode == 1
    assert "cannot keep compiled code" in done.stderr


def test_a_settings_file_in_the_working_folder_is_part_of_the_key(folder, tmp_path):
    load_direct()
    assert probe(folder, engines=["direct"]) == "359 cached"
    (tmp_path / ".numba_config.yaml").write_text("boundscheck: 1\n")
    assert probe(folder, engines=["direct"], cwd=tmp_path) == "359 compiled"


def test_numba_disable_jit_is_for_the_users_own_code(tmp_path):
    printed = probe(tmp_path, engines=["direct", "tuned"], NUMBA_DISABLE_JIT=1)
    assert printed.splitlines() == ["359 compiled"] * 2


def test_without_a_private_method_of_numbas_it_compiles_each_time(folder, monkeypatch):
    monkeypatch.delattr("numba.core.compiler.CompileResult._reduce")
    assert [load_afresh(load_direct) for _ in range(2)] == ["359 compiled"] * 2


def test_two_cold_starts_at_once(tmp_path):
    env = {**os.environ, "FASTAOC_CACHE_DIR": str(tmp_path / "new"), "FASTAOC_KERNELS": "jit"}
    command = [*COMMAND, "solve", INPUTS / "2020-05-small.txt", "--part", "1"]
    starts = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE) for _ in range(2)]
    expected = fastaoc.solve(INPUTS / "2020-05-small.txt", engine="python").part1
    assert [int(start.communicate()[0]) for start in starts] == [expected] * 2
    assert probe(tmp_path / "new") == "359 cached"


@pytest.mark.parametrize(
    "ingredient",
    ["numba.__version__", "llvmlite.__version__", "numba.core.codegen.get_host_cpu_features"],
)
def test_the_key_covers_the_processor_and_the_libraries(ingredient, monkeypatch):
    before = cache._key("")
    monkeypatch.setattr(ingredient, str)
    assert cache._key("") != before


def test_old_files_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTAOC_CACHE_DIR", str(tmp_path))
    for name in [*(f"{age}-old{cache.SUFFIX}" for age in range(30)), "the user's own"]:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1, 1))
    cache.write("new", b"content")
    assert cache.read("new") == b"content"
    assert len(os.listdir(tmp_path)) == cache.KEPT_KEYS + 1
    assert (tmp_path / "the user's own").exists()


def test_warmup_leaves_nothing_to_compile(warm_cache):
    assert str(ROOT / "build" / "test-cache") in warm_cache.stdout
    code = """
        from fastaoc import explain, generate, solve
        from fastaoc.jit import cache
        cache.announce_compiling = lambda: print("compiling")
        for name in ("2020/5", "2023/16", "2024/6"):
            explain(generate(name))
            solve(generate(name, size=600), threads=2)
            for threads in (1, 2):
                solve(generate(name, seed=1), engine="direct", threads=threads)
        print("done")
    """
    assert python(code) == "done"
