"""`lifewright play` on a real pseudo-terminal, seen through a terminal emulator."""

import contextlib
import os
import re
import select
import subprocess
import sys
import termios
import time

import pyte

PATIENCE = 60
ALTERNATE_SCREEN = 1049 << 5  # As pyte keeps private modes.
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
HALF_BLOCKS = {"▀": [0], "▄": [1], "█": [0, 1]}

# Take the terminal as a login would. As a job, also stand in for the shell, without which the
# system ignores Ctrl-Z.
LAUNCHER = """
import fcntl, os, signal, sys, termios
fcntl.ioctl(1, termios.TIOCSCTTY, 0)
if sys.argv[1] == "job":
    if child := os.fork():
        sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.setpgid(0, 0)
    os.tcsetpgrp(1, os.getpid())
for number in signal.SIGTTOU, signal.SIGTSTP, signal.SIGINT:
    signal.signal(number, signal.SIG_DFL)
os.execv(sys.executable, [sys.executable, "-m", "lifewright", "play", *sys.argv[2:]])
"""


class Session:
    def __init__(self, *arguments, piped=None, as_job=False, size=(80, 24), **environment):
        self.master, self._slave = os.openpty()
        self.screen, self.output = pyte.Screen(*size), b""
        self._stream = pyte.ByteStream(self.screen)
        self.resize(*size)
        self._settings = termios.tcgetattr(self._slave)
        usual = {"TERM": "xterm-256color", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", LAUNCHER, "job" * as_job, *map(str, arguments)],
            stdin=self._slave if piped is None else subprocess.PIPE,
            stdout=self._slave,
            stderr=self._slave,
            env=os.environ | usual | environment,
            start_new_session=True,
        )
        if piped is not None:
            with self.process.stdin as pipe:
                pipe.write(piped.encode())

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self._slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
        self.master = None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self.master, (rows, columns))

    def read(self, seconds=0.02):
        if has_output := select.select([self.master], [], [], seconds)[0]:
            with contextlib.suppress(OSError):
                data = os.read(self.master, 1 << 16)
                self.output += data
                self._stream.feed(data)
        return has_output

    def until(self, condition):
        """Wait until a function is true, or the status line matches a pattern."""
        is_met = condition if callable(condition) else lambda: re.search(condition, self.status)
        deadline = time.monotonic() + PATIENCE
        while not is_met():
            assert time.monotonic() < deadline, "\n".join([f"no {condition}", *self.screen.display])
            self.read()

    def press(self, keys, then=None):
        os.write(self.master, keys.encode())
        if then:
            self.until(then)

    def end(self):
        """The exit status, once all the output has been read."""
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    @property
    def status(self):
        return self.screen.display[-1]

    @property
    def generation(self):
        found = re.search(r"gen ([\d,]+) ", self.status)
        return int(found[1].replace(",", "")) if found else -1

    @property
    def dots(self):
        found = set()
        for row, line in enumerate(self.screen.display[:-1]):
            for column, character in enumerate(line):
                found |= {(column, 2 * row + y) for y in HALF_BLOCKS.get(character, [])}
                if "\u2800" <= character <= "\u28ff":
                    raised = (
                        dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(character) >> bit & 1
                    )
                    found |= {(2 * column + x, 4 * row + y) for x, y in raised}
        return found

    @property
    def is_restored(self):
        return (
            termios.tcgetattr(self._slave) == self._settings
            and self.screen.mode == pyte.Screen(1, 1).mode
            and not self.screen.cursor.hidden
        )

    @property
    def is_taken(self):
        is_cooked = termios.tcgetattr(self._slave)[3] & (termios.ECHO | termios.ICANON)
        return not is_cooked and ALTERNATE_SCREEN in self.screen.mode and self.screen.cursor.hidden
