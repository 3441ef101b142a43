"""The memory that kernels take."""

import numpy as np
import pytest

from fastaoc import generate, solve
from fastaoc.jit.arena import checkpoint, open_arena, roll_back, take
from fastaoc.jit.spans import address_of
from fastaoc.runtime.scratch import FREE_BUFFER, NO_BUFFER, SMALLEST, Scratch
from probes import cached_probe, run_probe
from support import python


@cached_probe
def probe(address, size, scratch):
    arena = open_arena(scratch)
    first, before, second = take(arena, np.uint8, 65), checkpoint(arena), take(arena, np.uint32, 3)
    roll_back(arena, before)
    third = take(arena, np.int64, 1)
    return (
        np.array([address_of(first, 0), address_of(second, 0), address_of(third, 0)]) - scratch,
    )


def test_tables_have_cache_lines_of_their_own_until_they_are_given_back():
    assert run_probe(probe, b".") == [[192, 320, 320]]


def test_a_kernel_that_runs_out_starts_again_with_more():
    text = generate("2023/16", size=700)
    FREE_BUFFER.address = NO_BUFFER
    assert solve(text, threads=1) == solve(text, threads=1)
    assert Scratch().used > SMALLEST


@pytest.mark.parametrize(("rows", "bytes_a_cell"), [(8, 1), (1, 6)])  # one row fills a whole slab
def test_a_short_route_needs_no_memory_for_the_forest(rows, bytes_a_cell):
    text = b"^" + b"\n".join([b"." * (2**21 // rows)] * rows)[1:]
    assert solve(text, threads=1)[1:3] == (1, 0)
    with Scratch() as scratch:
        assert scratch.used // len(text) == bytes_a_cell


def test_bounds_checks_cover_spans_and_name_the_kernel(tmp_path):
    code = """
        import numpy as np
        from fastaoc.jit.decorators import CachedNjit, kernel
        from fastaoc.jit.spans import span_at

        @kernel
        def peek(address, index):
            return span_at(address, np.uint8, 4)[index]

        try:
            CachedNjit(lambda address, index: peek(address, index))(np.zeros(8).ctypes.data, 4)
        except IndexError as error:
            print(error)
    """
    env = {"NUMBA_BOUNDSCHECK": 1, "FASTAOC_CACHE_DIR": tmp_path}
    assert "out of bounds in peek" in python(code, env=env)
