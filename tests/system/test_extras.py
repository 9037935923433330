"""`.ci/install.py` runs such a command for real."""

import json
import shlex
import sys
from importlib import metadata

import pytest

from lifewright.system import extras

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="splits commands as sh does")
GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}


@pytest.fixture
def advice(tmp_path, monkeypatch):
    def words(origin, installer="pip", has_pip=True):
        (tmp_path / "INSTALLER").write_text(installer)
        if origin:
            (tmp_path / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
        monkeypatch.setattr(extras, "find_spec", lambda _: has_pip)
        monkeypatch.setattr(sys, "executable", "/my env/python")
        return shlex.split(extras.install_command("plot"))

    return words


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": "file:///%75sr", "dir_info": {}}, ["/usr[plot]"]),
        ({"url": "file:///usr", "dir_info": {"editable": True}}, ["-e", "/usr[plot]"]),
        ({"url": "file:///usr", **GIT}, ["lifewright[plot] @ git+file:///usr@abc"]),
        ({"url": "https://a.test/b", **GIT}, ["lifewright[plot] @ git+https://a.test/b@abc"]),
        ({"url": "https://a.test/b.whl"}, ["lifewright[plot] @ https://a.test/b.whl"]),
        ({"url": "file:///deleted/since.whl"}, ["lifewright[plot]"]),
        (None, ["lifewright[plot]"]),
    ],
)
def test_command_names_where_this_copy_came_from(advice, origin, expected):
    assert advice(origin) == ["/my env/python", "-m", "pip", "install", *expected]


@pytest.mark.parametrize(
    ("installer", "expected"),
    [
        ("uv", ["uv", "pip", "install", "lifewright[plot]", "--python", "/my env/python"]),
        ("pip", ["pip", "--python", "/my env/python", "install", "lifewright[plot]"]),
    ],
)
def test_environment_without_pip_is_reached_from_outside(advice, installer, expected):
    assert advice(None, installer, has_pip=False) == expected
