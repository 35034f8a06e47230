import os

import pytest

from bot.runtime import machine

VERSION_2 = "0::/system.slice/bot.service\n"
VERSION_1 = "4:memory:/docker/1a\n2:cpu,cpuacct:/docker/1a\n0::/\n"


@pytest.fixture
def limit(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "_MEMBERSHIPS", tmp_path / "memberships")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.mark.parametrize(
    "files",
    [
        {
            "memberships": VERSION_2,
            "system.slice/bot.service/memory.max": "max\n",
            "system.slice/bot.service/cpu.max": "150000 100000\n",
            "system.slice/memory.max": "536870912\n",
            "system.slice/cpu.max": "max 100000\n",
        },
        {
            "memberships": VERSION_1,
            "memory/memory.limit_in_bytes": "536870912\n",
            "cpu,cpuacct/cpu.cfs_quota_us": "150000\n",
            "cpu,cpuacct/cpu.cfs_period_us": "100000\n",
        },
    ],
)
def test_the_tightest_limit_of_any_control_group_holds(limit, files):
    limit(files)
    assert (machine.usable_cores(), machine.usable_memory()) == (1.5, 512 << 20)


@pytest.mark.parametrize(
    "files",
    [{}, {"memberships": VERSION_1, "cpu,cpuacct/cpu.cfs_quota_us": "-1\n", "cpu,cpuacct/cpu.cfs_period_us": "100\n"}],
)
def test_without_limits_it_has_the_whole_machine(limit, files):
    limit(files)
    assert machine.usable_cores() == 8
    assert machine.usable_memory() > 512 << 20
