"""Races between contenders whose times are made up, by a clock that never waits."""

from random import Random

from fastaoc import generate, solve
from fastaoc.bench import statistics
from fastaoc.bench.contenders import contender
from fastaoc.bench.results import Role, Row, Run, Table
from fastaoc.bench.turns import Race, Watcher, Workload
from fastaoc.files.given import Case
from fastaoc.rivals import WATCH_NUMBA, Failure, Kind, Limits, Trial, Usage

MACHINE = {"processor": "Abacus", "cores": 4, "system": "Linux"}
CASES = [Case(text, solve(text)) for text in (generate("2020/5", seed=n) for n in range(24))]


class Machine:
    """A clock, and a speed that wanders by up to `drift` and jumps by `noise` in each turn."""

    def __init__(self, drift=0.0, noise=0.0, seed=0):
        self.now, self.log = 0.0, []
        self.drift, self.noise, self.random, self.mood = drift, noise, Random(seed), 0.0

    def __call__(self):
        return self.now

    def slowness(self):
        self.mood = min(max(self.mood + self.random.gauss(0, 0.01), 0), self.drift)
        return (1 + self.mood) * (1 + abs(self.random.gauss(0, self.noise)))

    def turns_of(self, name):
        return [texts for who, texts in self.log if who == name]


class Staged:
    """A rival that is always right. `cost` is the seconds of a call, or a function that gives them.

    That function gets the case, and the number of the rival's process.
    """

    is_library, obstacle, build_seconds, python = False, None, 0, None
    first_trials = doubts = pids = ()
    threads, waiting, compiling = 1, 0.0, 0.0

    def __init__(self, cost, machine=None, name="", parts=(1, 2), whole_process=False):
        self.cost = cost if callable(cost) else lambda case, process: cost
        self.machine, self.name, self.parts = machine or Machine(), name, parts
        self.whole_process = self.one_at_a_time = whole_process
        self.process, self.is_fresh, self.usage, self.to_compile = 0, True, Usage(), 0.0

    def run(self, cases, limit):
        own = sum(self.cost(case, self.process) for case in cases) * self.machine.slowness()
        seconds = min(own / (1 - self.waiting), limit)
        self.machine.now += seconds
        self.machine.log.append((self.name, [case.text for case in cases]))
        aside, self.is_fresh = (self.threads - 1) * own, False
        self.usage = Usage(seconds, own + aside, aside, seconds - own, 10**7, self.to_compile)
        self.to_compile = 0.0
        if seconds == limit:
            return [Trial(cases[0], self.parts, {}, (Failure(Kind.TIMED_OUT, "timed out"),))]
        distinct = {id(case): case for case in cases}.values()
        return [Trial(x, self.parts, {n: x.expected(n) for n in self.parts}) for x in distinct]

    def describe(self):
        return "called it with made-up times"

    def restart(self):
        self.process, self.is_fresh = self.process + 1, True

    def metered(self, settings, whole_process=False):
        self.to_compile = self.compiling if WATCH_NUMBA in settings else self.to_compile
        return self


def entry(name, cost, machine, role=None, **fields):
    role = role or (Role(name) if name in list(Role) else Role.RIVAL)
    return contender(role, Staged(cost, machine, name), name, **fields)


def race(contenders, machine, budget=16, timeout=60, tell=print, cases=CASES[:4], **workload):
    """Return the table of a race between those contenders, or between a dict of costs by name."""
    if isinstance(contenders, dict):
        contenders = [entry(name, cost, machine) for name, cost in contenders.items()]
    own = {"given": (), "limits": Limits(timeout, budget, machine)} | workload
    finishers = Race(contenders, Workload(cases, **own)).run(Watcher(tell=tell))
    return table_of([row for _, row in finishers])


def row_of(name, seconds, threads=1, count=20, **fields):
    """Make a row whose samples vary by a few percent, or are the given list."""
    role = name if name in list(Role) else Role.RIVAL.value
    usual = {"rated": True, "rival": role == Role.RIVAL, "role": role, "thread_limit": threads}
    if not isinstance(seconds, list):
        seconds = [seconds * (1 + (turn % 5 - 2) / 100) for turn in range(count)]
    return Row(name, threads, samples=seconds, **usual | {"heats": [len(seconds)]} | fields)


def table_of(rows, kind="warm", size=130, **fields):
    own = {"parts": [1, 2], "rows": rows} | fields
    statistics.fill_in(table := Table(kind, "2024/6", "generated", 1, size * size, size, **own))
    statistics.find_overtaking(table)
    return table


def run_of(*tables, thread_counts=()):
    statistics.fit_exponents(run := Run("", MACHINE, {}, 4, list(thread_counts), list(tables)))
    return run


def by_name(table):
    return {row.name: row for row in table.rows}
