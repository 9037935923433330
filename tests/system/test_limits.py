import pytest

from lifewright.system import limits


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    def lay(own, files):
        for name, text in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    monkeypatch.setattr(limits, "_CGROUP_ROOT", str(tmp_path))
    monkeypatch.setattr(limits, "_OWN_CGROUPS", str(tmp_path / "own"))
    monkeypatch.setattr(limits.os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr(limits, "_machine_memory", lambda: [16 << 30, -1])
    for function in "usable_cores", "usable_memory":
        monkeypatch.setattr(limits, function, getattr(limits, function).__wrapped__)
    return lay


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("", {}, (8, 8 << 30)),
        ("0::/\n", {"cpu.max": "max 100000", "memory.max": "max"}, (8, 8 << 30)),
        ("0::/a/b\n", {"a/cpu.max": "250000 100000", "a/b/memory.max": "4096"}, (3, 2048)),
        (
            "4:cpu,cpuacct:/job\n3:memory:/job\n",
            {
                "cpu/cpu.cfs_quota_us": "-1",
                "cpu/cpu.cfs_period_us": "100000",
                "cpu/job/cpu.cfs_quota_us": "50000",
                "cpu/job/cpu.cfs_period_us": "100000",
                "memory/job/memory.limit_in_bytes": "1000",
            },
            (1, 500),
        ),
    ],
)
def test_defaults_follow_the_container(cgroups, own, files, expected):
    cgroups(own, files)
    assert limits.Limits.chosen() == expected
