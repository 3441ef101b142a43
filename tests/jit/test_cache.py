"""The JIT and its cache, in real processes."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import fastaoc
from fastaoc.jit import cache
from support import (
    COMMAND,
    INPUTS,
    PASSES,
    ROOT,
    cli_process,
    needs_posix,
    on_terminal,
    python,
)

PROBE = """
        from fastaoc import solve
        from fastaoc.jit import cache
        compiled = []
        cache.announce_compiling = lambda: compiled.append(True)
        {}
        print(solve({!r}, engine={!r}).part1, "compiled" if compiled else "cached")
"""


def probe(folder, meanwhile="", engine="tuned", cwd=None, **env):
    env = {"FASTAOC_CACHE_DIR": folder, "FASTAOC_KERNELS": "jit", **env}
    return python(PROBE.format(meanwhile, PASSES, engine), env=env, cwd=cwd)


@pytest.fixture(scope="module")
def boarding_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    assert probe(folder) == "359 compiled"
    return folder


@pytest.fixture
def folder(boarding_cache, tmp_path):
    return Path(shutil.copytree(boarding_cache, tmp_path / "cache"))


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
@pytest.mark.slow(but=["zeroed"])
def test_a_damaged_cache_heals(folder, damage):
    for file in folder.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [probe(folder), probe(folder)] == ["359 compiled", "359 cached"]


def test_one_entry_copied_over_another_is_not_run(folder):
    shutil.copy(*sorted(folder.iterdir())[:2])
    assert probe(folder) == "359 compiled"


@needs_posix
def test_an_entry_that_others_can_write_is_not_trusted(folder):
    min(folder.iterdir(), key=os.path.getsize).chmod(0o664)
    assert probe(folder) == "359 compiled"


def test_a_cache_made_under_umask_002_is_used(tmp_path):
    runs = [probe(tmp_path / "new", "import os; os.umask(0o002)", "direct") for _ in range(2)]
    assert runs == ["359 compiled", "359 cached"]


def test_a_cache_that_cannot_be_written_is_bypassed(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path / "file" / "cache", engine="direct") == "359 compiled"
    done = cli_process("warmup", env={"FASTAOC_CACHE_DIR": tmp_path / "file" / "cache"})
    assert done.returncode == 1
    assert "cannot keep compiled code" in done.stderr


def test_sources_that_change_after_the_import_poison_nothing(tmp_path):
    copy = shutil.copytree(Path(fastaoc.__file__).parent, tmp_path / "source" / "fastaoc")
    edit = (
        "from pathlib import Path; from fastaoc.puzzles.boarding.tuned import kernel; "
        "p = Path(kernel.__file__); "
        "p.write_text(p.read_text().replace('return first +', 'return 1 + first +'))"
    )
    assert probe(tmp_path / "cache", edit, PYTHONPATH=copy.parent) == "359 compiled"
    assert probe(tmp_path / "cache", PYTHONPATH=copy.parent) == "360 compiled"


def test_a_settings_file_in_the_working_folder_is_part_of_the_key(tmp_path):
    (tmp_path / ".numba_config.yaml").write_text("boundscheck: 1\n")
    runs = [probe(tmp_path / "cache", engine="direct", cwd=cwd) for cwd in (tmp_path, None)]
    assert runs == ["359 compiled"] * 2


@pytest.mark.parametrize("engine", ["direct", "tuned"])
def test_numba_disable_jit_is_for_the_users_own_code(engine, tmp_path):
    assert probe(tmp_path, engine=engine, NUMBA_DISABLE_JIT=1) == "359 compiled"


def test_without_a_private_method_of_numbas_it_compiles_each_time(tmp_path):
    lose = "import numba; del numba.core.compiler.CompileResult._reduce"
    assert [probe(tmp_path, lose, "direct") for _ in range(2)] == ["359 compiled"] * 2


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
