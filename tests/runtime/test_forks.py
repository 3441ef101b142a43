"""A good guest among other people's threads and processes."""

import os
from functools import cache

import pytest

from support import needs_posix, needs_two_cores, python, python_in_turn

pytestmark = pytest.mark.usefixtures("warm_cache")

LAYERS = pytest.mark.parametrize(
    "layer",
    [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("omp", "workqueue")],
)
AFTER_PRANGE = """
        import functools, multiprocessing, operator, numba
        from concurrent.futures import ThreadPoolExecutor
        from fastaoc import generate, solve, solve_many

        jobs = [
            functools.partial(solve, generate("2024/6", size=600), threads=2),
            functools.partial(solve, generate("2024/6"), engine="direct", threads=2),
            functools.partial(solve, generate("2023/16"), engine="direct", threads=2),
        ]
        expected = [job() for job in jobs]
"""


IN_THREADS = """
        with ThreadPoolExecutor(6) as pool:
            answers = list(pool.map(lambda job: job(), jobs * 20))
        print(numba.threading_layer(), answers == expected * 20)
"""
IN_WORKERS = """
        with multiprocessing.get_context({!r}).Pool(2) as pool:
            print(numba.threading_layer(), pool.map(operator.call, jobs * 4, 1) == expected * 4)
"""


@cache
def printed_after_prange(layer):
    methods = ("fork", "spawn") if os.name == "posix" else ()
    codes = {method: IN_WORKERS.format(method) for method in methods} | {"threads": IN_THREADS}
    return python_in_turn(codes, AFTER_PRANGE, env={"NUMBA_THREADING_LAYER": layer})


@needs_two_cores
@LAYERS
def test_several_threads_at_once(layer):
    assert printed_after_prange(layer)["threads"] == f"{layer} True"


@needs_two_cores
@LAYERS
@pytest.mark.parametrize("method", ["fork", "spawn"])
@needs_posix
def test_workers_after_the_parent_used_prange(layer, method):
    assert printed_after_prange(layer)[method] == f"{layer} True"


@needs_posix
def test_a_batch_in_a_child_after_one_in_the_parent():
    code = """
        import os
        from fastaoc import generate, solve_many
        texts = [generate("2024/6", seed=seed) for seed in range(8)] * 40
        expected = list(solve_many(texts))
        child = os.fork()
        agrees = list(solve_many(texts[:: 1 if child else -1]))[:: 1 if child else -1] == expected
        if not child:
            os._exit(not agrees)
        print(agrees, os.wait()[1])
    """
    assert python(code) == "True 0"


@needs_posix
def test_a_fork_while_another_thread_compiles(tmp_path):
    code = """
        import os, threading, time
        from fastaoc import solve
        compiling = threading.Thread(target=solve, args=["FFFFFFFLLR"])
        compiling.start()
        while "numba.core.compiler" not in sys.modules:
            time.sleep(0.001)
        if not os.fork():
            os._exit(solve("FFFFFFFLRR").part1 + solve("FFFFFFFRLL", engine="direct").part1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert python(code, env={"FASTAOC_CACHE_DIR": tmp_path, "FASTAOC_KERNELS": "jit"}) == "7"


@needs_posix
def test_a_child_can_finish_a_batch_that_the_parent_began():
    code = """
        import os
        from fastaoc import generate, solve_many
        answers = solve_many([generate("2024/6")] * 500)
        first = [next(answers) for _ in range(40)][0]
        if not os.fork():
            os._exit(list(answers) != [first] * 460)
        print(os.wait()[1])
    """
    assert python(code) == "0"


# These share one process, since loading Numba takes longer than most of them. "serial" is first.
WITH_NUMBA = {
    "serial": """
        import multiprocessing
        from fastaoc import generate, solve
        solve(generate("2024/6"), engine="direct", threads=1)
        multiprocessing.set_start_method("spawn")
        print(sys.modules["numba.np.ufunc.parallel"]._is_initialized)
    """,
    "thread count": """
        import numba
        from fastaoc import generate, solve
        numba.set_num_threads(1)
        solve(generate("2024/6"), engine="direct", threads=2)
        print(numba.get_num_threads())
        numba.set_num_threads(numba.config.NUMBA_NUM_THREADS)
    """,
}
WITH_NUMBA_ON_POSIX = {
    "signal handler": """
        import signal
        from fastaoc import generate, solve
        large, small = generate("2024/6", size=600), generate("2023/16", size=9)
        expected = [solve(large, threads=2), solve(small)][0]
        signal.signal(signal.SIGALRM, lambda *_: (solve(small), solve(small.decode())))
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        print({solve(large, threads=2) == expected for _ in range(100)})
        signal.setitimer(signal.ITIMER_REAL, 0)
    """,
    "forks at once": """
        import os, threading, warnings
        from fastaoc import solve
        solve("^", engine="direct")
        warnings.simplefilter("ignore")
        sys.setswitchinterval(1e-5)

        def fork_often():
            for _ in range(60):
                os.waitpid(os.fork() or os._exit(0), 0)

        threads = [threading.Thread(target=fork_often) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        sys.setswitchinterval(0.005)
        print(solve("/").part1)
    """,
    "ctrl-c": """
        import signal
        from fastaoc import generate, solve
        text = generate("2024/6", size=2000)
        solve(generate("2024/6"), engine="direct")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        try:
            solve(text, engine="direct")  # it would take hours
        except KeyboardInterrupt:
            print(solve("^", engine="direct").part1)
    """,
}
with_numba = pytest.mark.xdist_group("with numba")


@cache
def printed_with_numba():
    return python_in_turn(WITH_NUMBA | (WITH_NUMBA_ON_POSIX if os.name == "posix" else {}))


@with_numba
def test_a_serial_solve_starts_no_threading_layer():
    assert printed_with_numba()["serial"] == "False"


@needs_two_cores
@with_numba
def test_the_callers_thread_count_is_restored():
    assert printed_with_numba()["thread count"] == "1"


@needs_posix
@with_numba
def test_a_signal_handler_may_solve_in_the_middle_of_a_solve():
    assert printed_with_numba()["signal handler"] == "{True}"


@needs_posix
@with_numba
def test_several_threads_may_fork_at_once():
    assert printed_with_numba()["forks at once"] == "1"


@needs_posix
@with_numba
def test_ctrl_c_reaches_a_long_call_in_python():
    assert printed_with_numba()["ctrl-c"] == "1"
