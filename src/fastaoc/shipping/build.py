"""Build the library: `python -m fastaoc.shipping.build [TAG FOLDER]`.

Without arguments, it is built for this machine and into the package, unless it is there already.
"""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastaoc.engine.kernels import EXPORTS
from fastaoc.runtime import library
from fastaoc.runtime.forks import import_submodule
from fastaoc.runtime.levels import BASELINE
from fastaoc.runtime.machine import cores
from fastaoc.shipping.linker import link
from fastaoc.shipping.targets import TARGETS, Target, host_tag

PROCESSOR_EXPORTS = (library.CPUID, library.XGETBV)


def compile_export(target: Target, export: str) -> dict[str, bytes]:
    """Compile an export into an object file for each level, and return them by symbol."""
    machine_code = import_submodule("jit.machine_code")
    exported = machine_code.Exported(export)
    objects = {}
    for level in [BASELINE] if export in PROCESSOR_EXPORTS else target.processors:
        machine = machine_code.cross_machine(target.triple, target.processors[level])
        symbol = library.symbol(export, level)
        objects[symbol] = exported.object_file(machine, symbol)
    return objects


def build(target: Target, folder: Path) -> None:
    exports = [*EXPORTS, *(PROCESSOR_EXPORTS if BASELINE in target.processors else ())]
    name = library.file_name(target.system)
    # A user's settings for Numba, from the environment or the working folder, must not be shipped.
    for setting in [setting for setting in os.environ if setting.startswith("NUMBA_")]:
        del os.environ[setting]
    with TemporaryDirectory() as build_folder:
        with chdir(build_folder), ProcessPoolExecutor(cores(len(exports))) as pool:
            compiled = list(pool.map(partial(compile_export, target), exports))
        objects = {symbol: code for each in compiled for symbol, code in each.items()}
        made = link(target, objects, name, Path(build_folder))
        for outdated in folder.glob(f"kernels-*{made.suffix}"):
            outdated.unlink()
        shutil.move(made, folder / name)


if __name__ == "__main__":
    tag, folder = sys.argv[1:] or (host_tag(), library.FOLDER)
    if tag is None:
        print("fastaoc: no library can be built for this platform; the JIT will serve")
    elif not Path(folder, library.file_name(TARGETS[tag].system)).exists():
        build(TARGETS[tag], Path(folder))
