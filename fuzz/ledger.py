"""The folder in which a target keeps its corpus, its findings and the time that it has had."""

import json
import traceback
from pathlib import Path
from typing import NamedTuple


class Progress(NamedTuple):
    """CPU seconds in the fuzzing loop, without start-up, and the inputs that were tried."""

    seconds: float = 0.0
    executions: int = 0


class Ledger:
    """`current` is the input under way, which is what is left of a worker that dies."""

    def __init__(self, state: Path, target: str) -> None:
        self.folder = state / target
        self.corpus, self.current = self.folder / "corpus", self.folder / "current"
        self._findings, self._progress = self.folder / "findings", self.folder / "progress.json"
        for folder in self.corpus, self._findings:
            folder.mkdir(parents=True, exist_ok=True)

    @property
    def progress(self) -> Progress:
        """Of every run so far."""
        is_begun = self._progress.exists()
        return Progress(**json.loads(self._progress.read_bytes())) if is_begun else Progress()

    def record(self, progress: Progress) -> None:
        """Replace the totals at one stroke."""
        draft = self._progress.with_suffix(".new")
        draft.write_text(json.dumps(progress._asdict()))
        draft.replace(self._progress)

    def findings(self) -> list[Path]:
        """An input for each distinct failure. Its report is beside it, as `.txt`."""
        return sorted(self._findings.glob("*.input"))

    def keep(self, name: str, data: bytes, report: str) -> None:
        """Keep an input, unless a shorter one fails in the same way."""
        path = self._findings / f"{name}.input"
        if not path.exists() or len(data) < path.stat().st_size:
            path.write_bytes(data)
            path.with_suffix(".txt").write_bytes(report.encode(errors="backslashreplace"))


def name_of(error: BaseException) -> str:
    """What tells one failure from another: its type, and the last place in our own code."""
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
    ours = [each for each in frames if {"lifewright", "targets"} & set(Path(each.filename).parts)]
    last = (ours or frames)[-1]
    return f"{type(error).__name__}-{Path(last.filename).stem}-{last.lineno}"
