"""Identify a pattern in a child process, which is this module.

A search can take minutes. Apart, it can be ended at any moment, and does not compete with the
frames for the interpreter.
"""

import pickle
import subprocess
import sys
import threading

from lifewright.model.errors import LifeError
from lifewright.pattern import Pattern
from lifewright.system.limits import Limits


class Identifier:
    """One search at a time: a new one ends the last."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.RLock()

    def describe(self, pattern: Pattern, limits: Limits) -> str | None:
        """What `lifewright identify` would print, or None if the search was cancelled."""
        job, pipe = pickle.dumps((pattern, limits)), subprocess.PIPE
        with self._lock:
            self.cancel()
            command = [sys.executable, "-P", "-m", __name__]
            child = self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        answer, complaint = child.communicate(job)
        if child is not self._child:
            return None
        if child.returncode:
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise LifeError(f"cannot identify this: {cause or 'the search was ended'}")
        return answer.decode()

    def cancel(self) -> None:
        """End the search, if there is one."""
        with self._lock:
            child, self._child = self._child, None
            if child:
                child.kill()


def _search() -> None:
    from lifewright.analysis import MAX_GENERATIONS
    from lifewright.identification import identification_of

    pattern, limits = pickle.load(sys.stdin.buffer)
    try:
        found = identification_of(pattern._world, MAX_GENERATIONS, limits)
    except LifeError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(str(found).encode())


if __name__ == "__main__":
    _search()
