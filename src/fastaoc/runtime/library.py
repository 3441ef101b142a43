"""Get the machine code of a module's `solve`, by the quickest way that works.

1. A stored image, which needs no Numba.
2. Numba: its stored compilation, or a new one. This also stores an image for the next process.
"""

from contextlib import suppress
from importlib import import_module
from typing import Any

from fastaoc.jit import cache, image
from fastaoc.runtime.forks import LOADING, expect_numba

BATCH_LOOP = "fastaoc.jit.dispatch"

_addresses: dict[str, int] = {}
_compilations: list[Any] = []  # Numba's code lives as long as these do


def address_of_solve(module_name: str) -> int:
    """The module has a function `solve` of integers, whose Numba types it lists in ARGUMENTS."""
    with LOADING:
        if not _addresses.get(module_name):
            _addresses[module_name] = _from_image(module_name)
    if not _addresses[module_name]:
        expect_numba()
        with LOADING:
            _addresses[module_name] = _addresses[module_name] or _from_numba(module_name)
    return _addresses[module_name]


def _from_image(module_name: str) -> int:
    """The address, or 0."""
    stored = cache.read(f"{module_name}.image") if image.supported() else None
    if stored:
        with suppress(image.UnsupportedError, OSError):
            return image.map_image(stored)
    return 0


def _from_numba(module_name: str) -> int:
    from fastaoc.jit.decorators import compile_for_c

    module = import_module(module_name)
    compiled = compile_for_c(module.solve, module.ARGUMENTS)
    _compilations.append(compiled)
    if image.supported() and cache.read(f"{module_name}.image") is None:
        _store_image(module_name, compiled)
    if module_name != BATCH_LOOP:
        address_of_solve(BATCH_LOOP)  # it is tiny, and a later batch should not import Numba for it
    return int(compiled.address)


def _store_image(module_name: str, compiled: Any) -> None:
    """An empty entry records that there can be no image, so that later runs do not try again."""
    from fastaoc.jit.machine_code import make_image

    with suppress(OSError):
        cache.prepare_folder()
        try:
            made = make_image(compiled)
        except image.UnsupportedError:
            made = b""
        cache.write(f"{module_name}.image", made)
