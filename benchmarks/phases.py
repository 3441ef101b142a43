"""Print the time of each phase of the tuned kernels: `make profile`.

A phase is any kernel that a puzzle's `tuned/kernel.py` takes from another module of the puzzles.
Each is wrapped in two readings of the processor's clock, and the JIT then compiles the solver. A
reading takes some 10 ns, so name with --also only kernels that are called a few hundred times.
"""

import argparse
import hashlib
import inspect
import os
import sys
import time
from importlib import import_module
from pathlib import Path

import numpy as np

import fastaoc
from fastaoc.engine.data import clean_input
from fastaoc.jit.decorators import CachedNjit, kernel
from fastaoc.jit.processor import share_address, shared_address, ticks
from fastaoc.jit.spans import span_at
from fastaoc.puzzles.catalogue import PUZZLES

SEEDS = 48  # too many inputs for the branch predictor to learn
BUILD = Path(__file__).parents[1] / "build"
# A row for each phase: the ticks spent in it, and the clock at its last start.
WATCHES = np.zeros((256, 2), np.int64)


def with_stopwatch(phase, row):
    """Wrap a phase in a kernel that times it in that row of WATCHES."""
    offset = row * WATCHES.strides[0]

    @kernel
    def timed(*arguments):
        watch = span_at(shared_address() + offset, np.int64, 2)
        began = watch[1] = ticks()
        result = phase(*arguments)
        watch[0] += ticks() - began
        return result

    # Numba gives no keywords to *arguments, so a function with the phase's own parameters leads in.
    parameters = ", ".join(inspect.signature(phase).parameters)
    return kernel(eval(f"lambda {parameters}: timed({parameters})", {"timed": timed}))


def fit_stopwatches(puzzle, also):
    top, rows = import_module(f"fastaoc.puzzles.{puzzle.folder}.tuned.kernel"), {}
    folder = top.__name__.removesuffix("kernel")
    for module in [sys.modules[name] for name in sorted(sys.modules) if name.startswith(folder)]:
        for name, phase in inspect.getmembers(module, inspect.isfunction):
            borrowed = ".puzzles." in phase.__module__ and phase.__module__ != top.__name__
            if name in also or (module is top and borrowed):
                setattr(module, name, with_stopwatch(phase, rows.setdefault(name, len(rows))))
    return {name: WATCHES[row] for name, row in rows.items()}


def use_own_cache(also):
    """Keep code with stopwatches apart from the usual code, and from code with other ones."""
    key = hashlib.sha256(Path(__file__).read_bytes() + repr(sorted(also)).encode()).hexdigest()
    folder = Path(os.environ.get("FASTAOC_CACHE_DIR") or BUILD, f"profile-{key[:16]}")
    os.environ.update(FASTAOC_CACHE_DIR=str(folder), FASTAOC_KERNELS="jit")


def ticks_a_second():
    clock = CachedNjit(lambda: ticks())
    clock()
    first, began = clock(), time.perf_counter()
    time.sleep(0.2)
    return (clock() - first) / (time.perf_counter() - began)


def profile(puzzle, texts, arguments, rate):
    watches = fit_stopwatches(puzzle, arguments.also)
    fastaoc.solve(texts[0], puzzle.name, threads=arguments.threads)
    WATCHES[:] = 0
    calls, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < arguments.seconds:
        for text in texts:
            fastaoc.solve(text, puzzle.name, threads=arguments.threads)
        calls += len(texts)
    print(f"{puzzle.name}, {puzzle.title}: {1e6 * seconds / calls:,.2f} µs a call")
    for name, (spent, last_start) in sorted(watches.items(), key=lambda watch: watch[1][1]):
        if last_start:
            label, own = f"  {name}" if name in arguments.also else name, spent / rate
            print(f"  {label:24}{1e6 * own / calls:12,.2f} µs{own / seconds:6.0%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path, help="(default: generated inputs)")
    parser.add_argument("--puzzle", choices=PUZZLES)
    parser.add_argument("--size", type=int, help="of the generated inputs")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--also", nargs="+", default=[], metavar="KERNEL", help="inside a phase")
    parser.add_argument("--seconds", type=float, default=1.5, help="for each puzzle")
    arguments = parser.parse_args()
    use_own_cache(arguments.also)
    share_address(WATCHES.ctypes.data)
    rate = ticks_a_second()
    given = [clean_input(path.read_bytes()) for path in arguments.files]
    for name in [arguments.puzzle] if arguments.puzzle else PUZZLES:
        seeds = range(0 if given else 2 if arguments.size else SEEDS)
        texts = [each.text for each in given if each.puzzle == name]
        texts += [fastaoc.generate(name, seed=seed, size=arguments.size) for seed in seeds]
        if texts:
            profile(PUZZLES[name], texts, arguments, rate)


if __name__ == "__main__":
    main()
