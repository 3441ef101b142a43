"""Each target's library is of the right kind. `.ci/installs` builds and installs whole ones."""

import shutil
import sys
import zipfile

import pytest

from fastaoc.runtime import library
from fastaoc.shipping.build import compile_export
from fastaoc.shipping.linker import link
from fastaoc.shipping.targets import TARGETS
from support import PASSES, ROOT, python, run, write_files

pytest.importorskip("ziglang")

# Where the format keeps its signature and its processor, and what they are.
HEADERS = {
    "manylinux_2_17_x86_64": (b"\x7fELF", 18, b"\x3e\x00"),
    "manylinux_2_17_aarch64": (b"\x7fELF", 18, b"\xb7\x00"),
    "macosx_11_0_arm64": (b"\xcf\xfa\xed\xfe", 4, b"\x0c\x00\x00\x01"),
    "macosx_11_0_x86_64": (b"\xcf\xfa\xed\xfe", 4, b"\x07\x00\x00\x01"),
    "win_amd64": (b"MZ", 120, b"PE\0\0\x64\x86"),
}


@pytest.mark.parametrize("tag", TARGETS)
def test_a_tag_is_true_of_its_library(tag, tmp_path):
    target, (signature, place, processor) = TARGETS[tag], HEADERS[tag]
    objects = compile_export(target, "puzzles.boarding.tuned.kernel:solve")
    content = link(target, objects, library.file_name(target.system), tmp_path).read_bytes()
    assert (content[: len(signature)], content[place:][: len(processor)]) == (signature, processor)
    assert len(objects) == (3 if target.architecture == "x86_64" else 1)
    assert all(symbol.encode() in content for symbol in objects)


def test_an_install_succeeds_and_says_so_if_the_kernels_cannot_be_built(tmp_path):
    for name in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "src", tmp_path / "src")
    write_files(tmp_path, {"broken/numba.py": "raise SystemExit(1)"})
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    done = run(command, cwd=tmp_path, env={"PYTHONPATH": tmp_path / "broken"}, check=True)
    assert "built without compiled kernels" in done.stdout + done.stderr
    with zipfile.ZipFile(tmp_path / "dist" / next((tmp_path / "dist").glob("*-any.whl"))) as wheel:
        assert not any("kernels-" in name for name in wheel.namelist())
        wheel.extractall(tmp_path / "site")
    code = f"import fastaoc; print(fastaoc.solve({PASSES!r}).part1, 'numba' in sys.modules)"
    assert python(code, env={"PYTHONPATH": tmp_path / "site"}) == "359 True"
