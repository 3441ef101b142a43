"""The build hook that puts the compiled kernels into a wheel, or into an editable checkout.

FASTAOC_TARGET names the platform of a wheel for another machine; see docs/shipping.md.
"""

import compileall
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

SOURCE = Path(__file__).parent / "src"
NO_LIBRARY = "fastaoc: built without compiled kernels, because {}. Numba will compile at first use."

sys.path.insert(0, str(SOURCE))
CROSS_TAG = os.environ.get("FASTAOC_TARGET")
TAG = CROSS_TAG or import_module("fastaoc.shipping.targets").host_tag()


class KernelsHook(BuildHookInterface):
    def dependencies(self):
        """Ask for Numba and the linker only on a target, so that other platforms can install."""
        compiler = [need for need in self.metadata.core.dependencies if need.startswith("numba")]
        return [*compiler, self.config["linker"]] if TAG else []

    def initialize(self, version, build_data):
        self.build_folder = TemporaryDirectory()
        editable = version == "editable"
        folder = SOURCE / "fastaoc" / "runtime" if editable else Path(self.build_folder.name)
        if not TAG:
            self.app.display_warning(NO_LIBRARY.format("this platform is not supported"))
        elif not self.compile_into(folder):
            self.app.display_warning(NO_LIBRARY.format("compiling them failed"))
        elif not editable:
            (library,) = folder.iterdir()
            build_data["force_include"][str(library)] = f"fastaoc/runtime/{library.name}"
            build_data["pure_python"] = False
            build_data["tag"] = f"py3-none-{CROSS_TAG or next(platform_tags())}"
        if editable:
            compileall.compile_dir(SOURCE, quiet=2)  # as pip does for a wheel

    def compile_into(self, folder):
        """Build the library, and return whether that worked. A failure ends a cross build."""
        command = [sys.executable, "-m", "fastaoc.shipping.build", TAG, str(folder)]
        return subprocess.run(command, cwd=SOURCE, check=bool(CROSS_TAG)).returncode == 0

    def finalize(self, version, build_data, artifact_path):
        self.build_folder.cleanup()
