"""Threads that help with native calls, which release the GIL."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Helpers:
    """Started when first needed, and stopped at the end of a `with` block.

    No thread outlives a call, so an engine at rest is safe to fork or to forget.
    """

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool: Executor | None = None

    def run_together(self, jobs: Iterable[Callable[[], object]]) -> None:
        """Run the first job on this thread and each other on a helper, and wait for them all."""
        first, *others = jobs
        if others and self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self._threads - 1, "lifewright")
        helpers = [self._pool.submit(job) for job in others] if self._pool else []
        first()
        for helper in helpers:
            helper.result()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_exception: object) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown()
