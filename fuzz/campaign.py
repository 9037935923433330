"""Give a target its CPU time, say how far it has got, or try again what it has kept."""

import subprocess
import sys
from pathlib import Path

from fuzz.ledger import Ledger, name_of
from fuzz.targets import TARGETS
from fuzz.trial import failure_of


def fuzz(state: Path, name: str, seconds: float) -> None:
    """Start workers one after another, since a crash in compiled code ends one."""
    ledger = Ledger(state, name)
    command = [sys.executable, "-m", "fuzz.worker", str(state), name, str(seconds)]
    while (before := ledger.progress).seconds < seconds:
        ledger.current.unlink(missing_ok=True)
        with (ledger.folder / "log").open("ab") as log:
            status = subprocess.run(command, stdout=log, stderr=log).returncode
        if status and ledger.current.exists():
            report = f"the worker ended with status {status}; see {log.name}\n"
            ledger.keep(f"death-{abs(status)}", ledger.current.read_bytes(), report)
        if ledger.progress == before:
            print(f"{name}: gets nowhere; see {log.name}", file=sys.stderr)
            return


def report(state: Path, names: list[str]) -> bool:
    """Print a row for each target, and say whether none has a finding."""
    print(f"{'target':12}{'CPU minutes':>12}{'executions':>12}{'corpus':>8}  findings")
    ledgers = {name: Ledger(state, name) for name in names}
    for name, ledger in ledgers.items():
        (seconds, executions), size = ledger.progress, len(list(ledger.corpus.iterdir()))
        findings = " ".join(path.stem for path in ledger.findings()) or "none"
        print(f"{name:12}{seconds / 60:12.1f}{executions:12,}{size:8,}  {findings}")
    return not any(ledger.findings() for ledger in ledgers.values())


def replay(state: Path, name: str, *, with_corpus: bool) -> bool:
    """Try the findings once each, without Atheris, and say whether all pass now."""
    ledger, failures = Ledger(state, name), 0
    paths = ledger.findings() + (sorted(ledger.corpus.iterdir()) if with_corpus else [])
    for path in paths:
        if path.exists() and (error := failure_of(TARGETS[name], path.read_bytes())):
            print(f"{path}: {name_of(error)}: {ascii(error)[:200]}", flush=True)
            failures += 1
    print(f"{name}: {failures} of {len(paths)} inputs fail", flush=True)
    return not failures
