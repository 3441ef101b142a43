"""When prange runs, and what it takes."""

import os

import pytest

from fastaoc import generate, solve
from fastaoc.engine import kernels
from fastaoc.jit import parallel
from support import needs_library, needs_two_cores, python

pytestmark = needs_two_cores

LARGE = "from fastaoc import generate, solve; text = generate('2024/6', size=600)\n"


@pytest.mark.parametrize(
    ("size", "threads", "least_unasked", "used"),
    [
        (600, 2, None, True),
        (600, 1, None, False),
        (600, None, None, False),
        (600, None, 1, True),
        (400, 2, None, False),
    ],
)
def test_it_depends_on_threads_and_size_alone(size, threads, least_unasked, used, monkeypatch):
    text, calls, loop = generate("2024/6", size=size), [], parallel.address_of_loop
    expected = solve(generate("2024/6", size=600), threads=2) and solve(text, threads=1)
    monkeypatch.setattr(parallel, "address_of_loop", lambda: calls.append(1) or loop())
    if least_unasked:
        monkeypatch.setattr(kernels, "LEAST_FOR_THREADS_UNASKED", least_unasked)
    assert (solve(text, threads=threads), bool(calls)) == (expected, used)


@needs_library
def test_a_first_threaded_call_compiles_the_loop_only(tmp_path):
    code = (
        LARGE
        + "print(solve(text, threads=2) == solve(text), 'fastaoc.puzzles.scan' in sys.modules)"
    )
    assert python(code, env={"FASTAOC_CACHE_DIR": tmp_path}) == "True False"
    assert len(os.listdir(tmp_path)) == 1


def test_a_missing_threading_layer_means_one_thread():
    code = "sys.modules['numba.np.ufunc.tbbpool'] = None\n" + LARGE
    code += (
        "print(solve(text, threads=2) == solve(text), solve('^' + '.' * 2000, engine='direct')[1])"
    )
    assert python(code, env={"NUMBA_THREADING_LAYER": "tbb"}) == "True 1"
