import errno
import os

import pytest

from lifewright import LifeError
from lifewright.system.files import whole_file


def write_then_fail(path, error):
    with whole_file(str(path)) as file:
        file.write(b"new")
        raise error


@pytest.mark.parametrize(
    ("error", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), LifeError)],
)
def test_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, error, seen):
    (tmp_path / "out").write_text("old")
    with pytest.raises(seen):
        write_then_fail(tmp_path / "out", error)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out": "old"}


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    with whole_file(str(link)) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )
