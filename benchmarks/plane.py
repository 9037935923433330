"""The engines for the infinite plane beside Golly's, as whole processes on one thread."""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import lifewright as lw
from benchmarks.contenders import NO_GOLLY
from benchmarks.measure import Row, Run, interleaved, timed
from benchmarks.processes import COMMAND, peak_megabytes

PATTERNS = Path("/usr/share/golly/Patterns")
MEGABYTES = 2000
GOLLY_ALGORITHMS = {"hashlife": "HashLife", "tiles": "QuickLife"}
TARGETS = {"hashlife": 3, "tiles": 2}
MOST_FOR_AUTO = 1.5
# Another of our engines is given up once it has taken this many times as long as the job's own.
PATIENCE = 2


class Job(NamedTuple):
    """A file of Golly's, or the side of a soup. Golly needs 5 to 30 seconds for 2^power steps."""

    engine: str
    pattern: str | int
    power: int

    def path(self, folder: Path) -> Path:
        if isinstance(self.pattern, str):
            return next(PATTERNS.rglob(f"{self.pattern}.*"))
        path, side = folder / f"soup-{self.pattern}.rle", self.pattern
        lw.soup(side, side, density=0.37, seed=side, grid="infinite").write(path)
        return path

    def __str__(self) -> str:
        name = f"`{self.pattern}`" if isinstance(self.pattern, str) else f"{self.pattern}² soup"
        return f"{name}, 2^{self.power}"


JOBS = [
    Job("hashlife", 1024, 20),
    Job("hashlife", 4096, 6),
    Job("hashlife", "ark2", 21),
    Job("hashlife", "catacryst", 38),
    Job("hashlife", "metapixel-p216-gun", 22),
    Job("hashlife", "demonoid-c512-hashlife-friendly", 20),
    Job("hashlife", "switch-engine-ping-pong", 29),
    Job("hashlife", "unlimited-novelty", 18),
    Job("tiles", 1024, 20),
    Job("tiles", 4096, 15),
    Job("tiles", "lidka-predecessor", 21),
    Job("tiles", "rabbits", 21),
    Job("tiles", "breeder", 14),
    Job("tiles", "switch-engine-breeder", 16),
    Job("tiles", "ark2", 18),
    Job("tiles", "Turing-Machine-3-state", 16),
    Job("tiles", "catacryst", 17),
    Job("tiles", "metapixel-galaxy", 7),
]


def our_command(
    path: Path | str, power: int, engine: str, megabytes: int = MEGABYTES
) -> list[object]:
    limits = "--threads", 1, "--max-memory", f"{megabytes}M"
    return [*COMMAND, path, "-g", f"2^{power}", "--stats", "--engine", engine, *limits]


def ours(path: Path, power: int, engine: str, seconds: float | None = None) -> Run:
    """A run that fails, or is given up, takes for ever."""
    limit = [] if seconds is None else ["timeout", seconds]
    try:
        spent, output = timed([*limit, *our_command(path, power, engine)], quiet=bool(limit))
    except subprocess.CalledProcessError:
        if seconds is None:
            raise
        return Run(float("inf"))
    return Run(spent, json.loads(output)["population"])


def gollys(path: Path, power: int, engine: str) -> Run:
    algorithm = GOLLY_ALGORITHMS[engine]
    last = lw.read(path).generation + 2**power
    seconds, output = timed(["bgolly", "-a", algorithm, "-M", MEGABYTES, "-m", last, path])
    return Run(seconds, int(output.split()[-1].replace(",", "")))


def against_golly(repeats: int, folder: Path) -> Iterator[Row]:
    if shutil.which("bgolly") is None:
        yield Row.skipped("The infinite plane", NO_GOLLY)
        return
    for engine in "dense", *TARGETS:
        lw.Universe(lw.parse("glider"), engine=engine).advance(1)  # Every kernel is in the cache.
    leads: dict[str, list[float]] = {engine: [] for engine in TARGETS}
    for job in JOBS:
        path = job.path(folder)
        if job.engine == "tiles" and ".mc" in path.name:  # QuickLife reads no macrocell.
            pattern, path = lw.read(path), folder / "flat.rle"
            pattern.write(path)
        own = partial(ours, path, job.power, job.engine)
        patience = PATIENCE * own().seconds
        others = [name for name in ("dense", *TARGETS) if name != job.engine]
        theirs, auto, named, *rest = interleaved(
            repeats,
            partial(gollys, path, job.power, job.engine),
            partial(ours, path, job.power, "auto"),
            own,
            *(partial(ours, path, job.power, name, patience) for name in others),
        )
        lead, cost = theirs / named, auto / min(named, *rest)
        leads[job.engine].append(lead)
        times = f"`{job.engine}`: {named:.2f} s; `auto`: {auto:.2f} s"
        peer = f"{GOLLY_ALGORITHMS[job.engine]}: {theirs:.1f} s"
        result, is_met = f"{lead:.1f}x; {cost:.2f}x", lead >= 1 and cost <= MOST_FOR_AUTO
        yield Row(str(job), times, peer, result, f"≥ 1x; ≤ {MOST_FOR_AUTO}x", is_met)
    for engine, target in TARGETS.items():
        mean, work = statistics.geometric_mean(leads[engine]), f"`{engine}`, geometric mean"
        yield Row(
            work, "", GOLLY_ALGORITHMS[engine], f"{mean:.1f}x", f"≥ {target}x", mean >= target
        )


def memory_cap(folder: Path) -> Iterator[Row]:
    """HashLife on a job that would take many times the cap, less the same command on a tiny job."""
    job, cap = Job("hashlife", 1024, 16), 40
    tiny = our_command("glider", 1, "hashlife", cap)
    timed(tiny)  # A compiler's memory is not the job's.
    base = peak_megabytes(tiny)
    peak = peak_megabytes(our_command(job.path(folder), job.power, "hashlife", cap))
    extra = (peak - base) * 10**6 / 2**20
    work, peer = f"{job}, peak memory of `hashlife`", f"a tiny job: {base:.0f} MB"
    yield Row(
        work, f"+{extra:.0f} MiB", peer, f"{extra / cap:.0%} of the cap", "≤ 100%", 0 < extra <= cap
    )
