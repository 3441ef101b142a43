"""How much more memory this process can touch before Linux kills it."""

import sys
from contextlib import suppress

# A container's limit, its use, and the statistics that say how much of the use is only file cache.
CONTROL_GROUPS = (
    ("/sys/fs/cgroup", "memory.max", "memory.current"),
    ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
)


def free_memory() -> int:
    """In bytes. Where the system does not say, allocation itself is left to fail."""
    bounds = [sys.maxsize]
    with suppress(OSError, KeyError):
        system = _figures("/proc/meminfo")
        bounds.append(1024 * (system["MemAvailable:"] + system["SwapFree:"]))
    for folder, limit, used in CONTROL_GROUPS:
        with suppress(OSError, KeyError, ValueError):  # "max" is no number, and no limit
            statistics = _figures(f"{folder}/memory.stat")
            reclaimable = statistics["inactive_file"] + statistics["active_file"]
            bounds.append(_number(f"{folder}/{limit}") - _number(f"{folder}/{used}") + reclaimable)
    return min(bounds)


def _figures(path: str) -> dict[str, int]:
    with open(path) as file:
        return {words[0]: int(words[1]) for words in map(str.split, file)}


def _number(path: str) -> int:
    with open(path) as file:
        return int(file.read())
