"""Time the sides of a comparison in turns."""

import time
from statistics import median

from fastaoc import generate, solve


def in_turns(sides, rounds, same=()):
    """Return each side's median seconds. Those named in `same` must return the same."""
    results, times = {name: side() for name, side in sides.items()}, {name: [] for name in sides}
    assert all(results[name] == results[same[0]] for name in same)
    for number in range(rounds):
        for name in list(sides)[:: 1 if number % 2 else -1]:
            began = time.perf_counter()
            sides[name]()
            times[name].append(time.perf_counter() - began)
    return {name: float(f"{median(samples):.5g}") for name, samples in times.items()}


def full_size(puzzle, count=48):
    texts = [generate(puzzle, seed=seed) for seed in range(min(count, 48))]
    return (texts * (count // len(texts) + 1))[:count]


def looping(texts, puzzle, *, part=None, engine="tuned", threads=1):
    return lambda: [solve(t, puzzle, part=part, engine=engine, threads=threads) for t in texts]


def at_once(pool, work):
    other = pool.submit(work)
    return work(), other.result()
