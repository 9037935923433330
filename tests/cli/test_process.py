"""What only a real process shows: imports, terminals, signals, pipes and limits."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

import lifewright as lw

COMMAND = [sys.executable, "-m", "lifewright"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals and signals")


@contextmanager
def started(*arguments, **streams):
    with subprocess.Popen([*COMMAND, *arguments], **streams) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def on_a_terminal(*arguments):
    """The process, and a function that reads its standard error until some text has appeared."""
    import pty
    import select

    ours, theirs = pty.openpty()
    shown = bytearray()

    def wait_for(text):
        while text.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown.extend(os.read(ours, 4096))
        return shown.decode(errors="replace")

    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with started(*arguments, stderr=theirs, stdout=subprocess.DEVNULL, env=environment) as process:
        yield process, wait_for
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    "arguments",
    [
        ["board.txt"],
        ["board.txt", "-g", "10^18"],
        ["matrix.json"],
        ["study.in"],
        ["replicator.rle"],
        ["gosper-gun", "-g", "300", "--to", "mc"],
        ["xq4_153", "--rule", "tlife", "--grid", "klein:9x9"],
    ],
)
def test_small_job_imports_nothing_heavy(folder, arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "run", *arguments]
    log = subprocess.run(command, cwd="examples", capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "lifewright.engines.bigint" in imported
    assert imported.isdisjoint({"numpy", "numba", "llvmlite", "rich", "PIL"})


@posix
@pytest.mark.parametrize("engine", ["auto", "reference", "bigint", "dense", "tiles"])
def test_long_run_shows_progress_and_ctrl_c_leaves_no_file(folder, engine):
    side = 100 if engine == "reference" else 3000
    lw.soup(side, side, seed=1, grid="torus").write("soup.txt", "rle")
    arguments = "run", "soup.txt", "-g", "10^12", "--engine", engine, "-o", "end.txt"
    with on_a_terminal(*arguments) as (process, wait_for):
        assert "/s, " in wait_for(" left")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert "Traceback" not in wait_for("interrupted")
    assert sorted(os.listdir()) == ["examples", "soup.txt"]


@posix
def test_first_compile_says_so_and_can_be_interrupted(folder, monkeypatch):
    monkeypatch.setenv("LIFEWRIGHT_CACHE_DIR", "cache")
    with on_a_terminal("run", "examples/board.txt", "--engine", "dense") as (process, wait_for):
        wait_for("compiling the dense kernel for B3/S23")
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert os.listdir() == ["examples"]


@posix
def test_closed_pipe_is_silent(folder):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started("run", "examples/study.in", "-g", "10^8", **pipes) as process:
        assert process.stdout.readline() == b"Study 1\n"
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and ulimit -v")
@pytest.mark.parametrize(
    ("shell", "status", "message"),
    [
        ('"$@" soup 9x9 > /dev/full', 1, "cannot write to standard output: no space left"),
        ('"$@" soup 9x9 -o /dev/full', 1, "/dev/full: cannot write: no space left"),
        ('ulimit -v 1048576; "$@" soup 100000x100000', 2, "the limit is 512.0 MiB"),
        ('"$@" run -o examples/study.in < examples/study.in', 2, "overwrite its input"),
    ],
)
def test_fault_gets_one_message(folder, shell, status, message):
    done = subprocess.run(["sh", "-c", shell, "sh", *COMMAND], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), message in done.stderr) == (status, 1, True)
