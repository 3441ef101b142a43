"""How many cores and how much more memory this process may use, with a container's limits."""

import os
import sys
from contextlib import suppress

OWN_GROUPS, GROUP_ROOT, MEMORY_FIGURES = "/proc/self/cgroup", "/sys/fs/cgroup", "/proc/meminfo"
# The names of a limit and of its use, in versions 2 and 1 of Linux's control groups.
MEMORY_FILES = (
    ("memory.max", "memory.current"),
    ("memory.limit_in_bytes", "memory.usage_in_bytes"),
)
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))
NO_LIMIT = (OSError, KeyError, ValueError)  # the file is missing, or it says "max"

_quota: list[int] = []  # read once, since every batch asks


def cores() -> int:
    if not _quota:
        _quota.append(_cores_by_quota())
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), _quota[0])
    return os.cpu_count() or 1


def free_memory() -> int:
    """In bytes. Where the system does not say, allocation itself is left to fail."""
    bounds = [sys.maxsize]
    for group in _groups("memory"):
        for names in MEMORY_FILES:
            with suppress(*NO_LIMIT):
                (limit, used), figures = _numbers(group, names), _figures(f"{group}/memory.stat")
                kinds = ("active_file", "inactive_file")  # file cache, which is given up at need
                cached = sum(figures.get(f"total_{kind}", figures[kind]) for kind in kinds)
                bounds.append(limit - used + cached)
    if sys.platform == "linux":
        with suppress(*NO_LIMIT):
            system = _figures(MEMORY_FIGURES)
            bounds.append(1024 * (system["MemAvailable:"] + system["SwapFree:"]))
    return min(bounds)


def _cores_by_quota() -> int:
    bounds = [sys.maxsize]
    for group in _groups("cpu"):
        for names in QUOTA_FILES:
            with suppress(*NO_LIMIT):
                quota, period = _numbers(group, names)
                bounds += [-(-quota // period)] if quota > 0 else []
    return min(bounds)


def _groups(controller: str) -> list[str]:
    """The folders of this process's control group and of all above it, since each limit holds."""
    folders = []
    if sys.platform == "linux":
        with suppress(*NO_LIMIT), open(OWN_GROUPS) as file:
            for _, controllers, path in (line.rstrip("\n").split(":", 2) for line in file):
                if not controllers or controller in controllers.split(","):
                    steps = [f"{GROUP_ROOT}/{controllers}", *filter(None, path.split("/"))]
                    folders += ["/".join(steps[: depth + 1]) for depth in range(len(steps))]
    return folders


def _figures(path: str) -> dict[str, int]:
    with open(path) as file:
        return {words[0]: int(words[1]) for words in map(str.split, file)}


def _numbers(folder: str, names: tuple[str, ...]) -> list[int]:
    numbers: list[int] = []
    for name in names:
        with open(f"{folder}/{name}") as file:
            numbers += map(int, file.read().split())
    return numbers
