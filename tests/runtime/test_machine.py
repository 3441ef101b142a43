"""A container's limits."""

import pytest

from fastaoc.runtime import machine
from support import needs_linux, write_files

pytestmark = needs_linux

STATISTICS = "active_file 10\ninactive_file 20\n"
VERSION_2 = {
    "own": "0::/outer/inner\n",
    "outer/inner/memory.max": "max\n",
    "outer/inner/cpu.max": "max 100000\n",
    "outer/memory.max": "1000\n",
    "outer/memory.current": "400\n",
    "outer/memory.stat": STATISTICS,
    "outer/cpu.max": "50000 100000\n",
}
VERSION_1 = {
    "own": "4:memory:/job\n3:cpu,cpuacct:/job\n",
    "memory/job/memory.limit_in_bytes": "1000\n",
    "memory/job/memory.usage_in_bytes": "400\n",
    "memory/job/memory.stat": STATISTICS,
    "cpu,cpuacct/cpu.cfs_quota_us": "-1\n",
    "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
    "cpu,cpuacct/job/cpu.cfs_quota_us": "100000\n",
    "cpu,cpuacct/job/cpu.cfs_period_us": "100000\n",
}
IN_ANOTHER_ORDER = VERSION_1 | {"own": "4:memory:/job\n3:cpuacct,cpu:/job\n"}


@pytest.mark.parametrize("files", [VERSION_1, IN_ANOTHER_ORDER, VERSION_2])
def test_limits_hold_wherever_in_the_tree_they_are(files, tmp_path, monkeypatch):
    write_files(tmp_path, files)
    monkeypatch.setattr(machine, "GROUP_ROOT", str(tmp_path))
    monkeypatch.setattr(machine, "OWN_GROUPS", str(tmp_path / "own"))
    monkeypatch.setattr(machine, "_cores_by_quota", machine._cores_by_quota.__wrapped__)
    assert (machine.free_memory(), machine.cores()) == (630, 1)
