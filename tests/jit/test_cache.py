"""The compile cache and the quick start, in real processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastaoc
from fastaoc.jit import cache, image
from fastaoc.runtime import fingerprint
from support import COMMAND, INPUTS, PASSES, ROOT, cli, on_terminal, python

needs_images = pytest.mark.skipif(not image.supported(), reason="needs x86-64 Linux")

PROBE = f"""
        from fastaoc import solve
        print(solve({PASSES!r}).part1, "numba" in sys.modules)
"""
HEAVY = "print([name for name in ('numba', 'numpy', 'llvmlite', 'rich') if name in sys.modules])"


def probe(folder, **env):
    """The answer, and whether it took Numba to get it."""
    return python(PROBE, env={"FASTAOC_CACHE_DIR": folder, **env})


@pytest.fixture(scope="module")
def boarding_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    assert probe(folder) == "359 True"
    return folder


@pytest.fixture
def folder(boarding_cache, tmp_path):
    return Path(shutil.copytree(boarding_cache, tmp_path / "cache"))


def test_only_what_a_run_needs_is_compiled(boarding_cache):
    names = os.listdir(boarding_cache)
    assert names
    assert all("boarding.tuned" in name or "dispatch" in name for name in names)


def test_a_terminal_is_told_of_compiling_once(tmp_path):
    arguments = ("solve", INPUTS / "2020-05-small.txt", INPUTS / "2020-05-full.txt")
    env = {"FASTAOC_CACHE_DIR": str(tmp_path)}
    assert on_terminal(*arguments, env=env).count("compiling") == 1
    assert on_terminal(*arguments, env=env).count("compiling") == 0


@needs_images
@pytest.mark.parametrize(
    "call",
    [
        f"main(['solve', {str(INPUTS / '2024-06-full.txt')!r}])",
        f"main(['solve', *[{str(INPUTS)!r}] * 3, '--threads', '2'])",
        f"main(['check', {str(INPUTS / 'answers.csv')!r}])",
        "solve_for_aocd(2023, 16, '/.')",
        "fastaoc.solve(fastaoc.generate('2024/6', size=600))",
    ],
)
def test_a_warm_start_needs_no_numba(call, warm_cache):
    imports = "import fastaoc; from fastaoc.cli.main import main; from fastaoc.plugin import *"
    assert python(f"{imports}; {call}; {HEAVY}").splitlines()[-1] == "[]"


@needs_images
def test_threads_that_cannot_repay_the_import_are_not_used(warm_cache):
    code = f"from fastaoc.cli.main import main; main(['solve', '-', '--threads', '2']); {HEAVY}"
    assert python(code, stdin=fastaoc.generate("2024/6", size=600)).splitlines()[-1] == "[]"


@needs_images
@pytest.mark.parametrize(
    "obstacle", ["image.supported = lambda: False", "image.mmap.PROT_EXEC = -1"]
)
def test_without_images_numba_gives_the_same_answers(obstacle, warm_cache):
    code = """
        from fastaoc import generate, solve_many
        names = ("2020/5", "2023/16", "2024/6")
        print(list(solve_many(generate(p, size=size) for p in names for size in range(1, 140, 9))))
        print("numba" in sys.modules)
    """
    quick = python(code).splitlines()
    ordinary = python(f"\n        from fastaoc.jit import image; {obstacle}{code}").splitlines()
    assert (quick[1], ordinary[1]) == ("False", "True")
    assert quick[0] == ordinary[0]


@needs_images
@pytest.mark.parametrize(
    "damage",
    [lambda c: c[: len(c) // 2], lambda c: c[:200] + bytes(len(c) - 200), lambda c: b""],
    ids=["truncated", "zeroed", "empty"],
)
def test_a_damaged_cache_heals(folder, damage):
    for entry in folder.iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert [probe(folder), probe(folder)] == ["359 True", "359 False"]


@needs_images
def test_one_entry_copied_over_another_is_not_run(folder):
    shutil.copy(*folder.glob("*dispatch.image*"), *folder.glob("*tuned.image*"))
    assert probe(folder) == "359 True"


@needs_images
def test_a_folder_that_others_can_write_is_not_trusted(folder):
    assert probe(folder) == "359 False"
    folder.chmod(0o777)
    assert probe(folder) == "359 True"


def test_a_cache_that_cannot_be_written_is_bypassed(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path / "file" / "cache") == "359 True"
    done = cli("warmup", env={"FASTAOC_CACHE_DIR": tmp_path / "file" / "cache"})
    assert done.returncode == 1
    assert "cannot keep compiled code" in done.stderr


def test_a_change_to_a_helper_is_never_missed(folder, tmp_path):
    copy = shutil.copytree(Path(fastaoc.__file__).parent, tmp_path / "source" / "fastaoc")
    assert probe(folder, PYTHONPATH=copy.parent).startswith("359")
    helper = copy / "jit" / "arena.py"
    helper.write_text(helper.read_text().replace("return part1 |", "return part1 + 1 |"))
    assert probe(folder, PYTHONPATH=copy.parent) == "360 True"


def test_two_cold_starts_at_once(tmp_path):
    env = {**os.environ, "FASTAOC_CACHE_DIR": str(tmp_path / "new")}
    command = [*COMMAND, "solve", INPUTS / "2020-05-small.txt", "--part", "1"]
    starts = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE) for _ in range(2)]
    expected = b"%d\n" % fastaoc.solve(INPUTS / "2020-05-small.txt", engine="python").part1
    assert [start.communicate()[0] for start in starts] == [expected] * 2
    assert probe(tmp_path / "new") == f"359 {not image.supported()}"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/cpuinfo")
@pytest.mark.parametrize("ingredient", ["cpuinfo", "numba/_version.py", "llvmlite/_version.py"])
def test_the_key_covers_the_processor_and_the_libraries(ingredient, monkeypatch):
    before, read = fingerprint.fingerprint(), fingerprint._read

    def altered(path, limit=-1):
        return b"flags: other\n" * path.endswith(ingredient) + read(path, limit)

    monkeypatch.setattr(fingerprint, "_read", altered)
    assert fingerprint.fingerprint() != before


def test_old_entries_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTAOC_CACHE_DIR", str(tmp_path))
    for name in [*(f"{age}-old{cache.SUFFIX}" for age in range(30)), "the user's own"]:
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (1, 1))
    cache.write("new", b"content")
    assert cache.read("new") == b"content"
    assert len(os.listdir(tmp_path)) == cache.KEPT_FINGERPRINTS + 1
    assert (tmp_path / "the user's own").exists()


def test_warmup_leaves_nothing_to_compile(warm_cache):
    assert str(ROOT / "build" / "test-cache") in warm_cache.stdout
    code = """
        from fastaoc import explain, generate, solve
        from fastaoc.jit import notice
        notice.announce_compiling = lambda: print("compiling")
        for name in ("2020/5", "2023/16", "2024/6"):
            explain(generate(name))
            solve(generate(name, size=600), threads=2)
            for threads in (1, 2):
                solve(generate(name, seed=1), engine="direct", threads=threads)
        print("done")
    """
    assert python(code) == "done"
