"""How many cores and how much more memory this process may use, with a container's limits.

joblib and Dask can count cores too, but importing either takes several times as long as a whole
`fastaoc solve`.
"""

import os
import sys
from contextlib import suppress
from functools import cache

OWN_GROUPS, GROUP_ROOT, MEMORY_FIGURES = "/proc/self/cgroup", "/sys/fs/cgroup", "/proc/meminfo"
# The names of a limit and of its use, in versions 2 and 1 of Linux's control groups.
MEMORY_FILES = (
    ("memory.max", "memory.current"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes"),
)
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
NO_LIMIT = (OSError, KeyError, ValueError)  # the file is missing, or it says "max"


def cores(most: int | None = None) -> int:
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(allowed, _cores_by_quota(), most or allowed)


def free_memory() -> int:
    """Return how many bytes can still be allocated, or sys.maxsize if the system does not say."""
    bounds = [sys.maxsize]
    for group in _groups("memory"):
        for names in MEMORY_FILES:
            with suppress(*NO_LIMIT):
                limit, used = _numbers(group, names)
                figures = _figures(f"{group}/memory.stat")
                kinds = ("active_file", "inactive_file")  # file cache, which Linux can reclaim
                cached = sum(figures.get(f"total_{kind}", figures[kind]) for kind in kinds)
                bounds.append(limit - used + cached)
    with suppress(*NO_LIMIT):
        system = _figures(MEMORY_FIGURES)
        bounds.append(1024 * (system["MemAvailable:"] + system["SwapFree:"]))
    return min(bounds)


@cache  # since every batch asks
def _cores_by_quota() -> int:
    bounds = [sys.maxsize]
    for group in _groups("cpu"):
        for names in QUOTA_FILES:
            with suppress(*NO_LIMIT):
                quota, period = _numbers(group, names)
                if quota > 0:
                    bounds.append(-(-quota // period))  # rounded up
    return min(bounds)


def _groups(controller: str) -> list[str]:
    """List the folders of this process's control group and its ancestors, whose limits apply."""
    folders = []
    with suppress(*NO_LIMIT):
        for _, controllers, path in _lines(OWN_GROUPS, ":"):
            for mount in _mounts(controllers, controller):
                steps = [f"{GROUP_ROOT}/{mount}", *filter(None, path.split("/"))]
                folders += ["/".join(steps[: depth + 1]) for depth in range(len(steps))]
    return folders


def _mounts(controllers: str, wanted: str) -> list[str]:
    """List the trees that may hold a controller.

    Version 2 has one tree. Version 1 names a tree by its controllers, in any order.
    """
    if not controllers:
        return [""]
    names = os.listdir(GROUP_ROOT) if wanted in controllers.split(",") else []
    return [name for name in names if wanted in name.split(",")]


def _figures(path: str) -> dict[str, int]:
    return {words[0]: int(words[1]) for words in _lines(path)}


def _numbers(folder: str, names: tuple[str, ...]) -> list[int]:
    return [int(word) for name in names for line in _lines(f"{folder}/{name}") for word in line]


def _lines(path: str, separator: str | None = None) -> list[list[str]]:
    with open(path) as file:
        return [line.rstrip("\n").split(separator, 2) for line in file]
