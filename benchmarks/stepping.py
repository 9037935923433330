"""The rate of the dense engine, against the C baseline, SciPy and Golly."""

import base64
import importlib.util
import random
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.contenders import NO_BASELINE, NO_GOLLY, Baseline, dense, golly, scipy_loop, soup
from benchmarks.measure import Row, Run, interleaved

# Cell updates in one timing: about half a second.
UPDATES = 1 << 35
# Two that people explore, which settle and so suit Golly, and one with no order at all to exploit.
NON_TOTALISTIC = {
    "B3/S2-i34q": "B3/S2-i34q",
    "B2-a/S12": "B2-a/S12",
    "a random MAP rule": "MAP" + base64.b64encode(b"\0" + random.Random(1).randbytes(63)).decode(),
}


def rate(updates: float, seconds: float) -> str:
    return f"{updates / seconds / 1e9:.3g} Gcell/s"


def against_baseline(repeats: int, baseline: Baseline | None) -> Iterator[Row]:
    for side in 512, 2048, 16384:
        work, pattern, generations = f"{side}² torus, one thread", soup(side), UPDATES // side**2
        if baseline is None:
            (ours,) = interleaved(repeats, partial(dense, pattern, generations))
            yield Row.skipped(work, NO_BASELINE)._replace(ours=rate(UPDATES, ours))
            continue
        ours, theirs = interleaved(
            repeats,
            partial(dense, pattern, generations),
            partial(baseline.run, baseline.prepare(pattern), generations),
        )
        least, lead = 1 if side > 2048 else 0.9, theirs / ours
        peer = f"`dense.c`: {rate(UPDATES, theirs)}"
        yield Row(work, rate(UPDATES, ours), peer, f"{lead:.2f}x", f"≥ {least}x", lead >= least)


def out_of_cache(repeats: int) -> Iterator[Row]:
    small, large = soup(2048), soup(16384)
    inside, outside = interleaved(
        repeats,
        lambda: Run(dense(small, UPDATES // 2048**2).seconds),
        lambda: Run(dense(large, UPDATES // 16384**2).seconds),
    )
    share, peer = inside / outside, f"our 2048²: {rate(UPDATES, inside)}"
    work = "16384² torus, one thread"
    yield Row(work, rate(UPDATES, outside), peer, f"{share:.0%}", "≥ 70%", share >= 0.7)


def against_scipy(repeats: int) -> Iterator[Row]:
    work, generations = "2048² torus, 32 generations", 32
    if importlib.util.find_spec("scipy") is None:
        yield Row.skipped(work, "SciPy is not installed")
        return
    pattern, updates = soup(2048), generations * 2048**2
    ours, theirs = interleaved(
        repeats,
        partial(dense, pattern, generations, by_cells=True),
        partial(scipy_loop, pattern, generations),
    )
    lead, peer = theirs / ours, f"`convolve2d`: {rate(updates, theirs)}"
    yield Row(work, rate(updates, ours), peer, f"{lead:,.0f}x", "≥ 200x", lead >= 200)


def against_golly(repeats: int, folder: Path) -> Iterator[Row]:
    yield _golly_row(repeats, folder, "", "B3/S23", 1000, least=10)
    for name, rule in NON_TOTALISTIC.items():
        yield _golly_row(repeats, folder, f", {name}", rule, 300, least=3)


def _golly_row(
    repeats: int, folder: Path, name: str, rule: str, generations: int, least: int
) -> Row:
    work = f"2048² torus{name}, {generations:,} generations"
    if shutil.which("bgolly") is None:
        return Row.skipped(work, NO_GOLLY)
    pattern, updates, rle = soup(2048, rule), generations * 2048**2, folder / "soup.rle"
    pattern.write(rle)
    ours, theirs = interleaved(
        repeats, partial(dense, pattern, generations), partial(golly, rle, generations)
    )
    lead, peer = theirs / ours, f"`bgolly`: {rate(updates, theirs)}"
    return Row(work, rate(updates, ours), peer, f"{lead:.0f}x", f"≥ {least}x", lead >= least)


def two_threads(repeats: int, baseline: Baseline | None) -> Iterator[Row]:
    work = "4096² torus, gain from a second thread"
    if baseline is None:
        yield Row.skipped(work, NO_BASELINE)
        return
    pattern, generations = soup(4096), UPDATES // 4096**2
    board = baseline.prepare(pattern)
    one, two, alone, together = interleaved(
        3 * repeats,  # A ratio of two ratios gathers the noise of four timings.
        *(partial(dense, pattern, generations, threads) for threads in (1, 2)),
        *(partial(baseline.run, board, generations, copies) for copies in (1, 2)),
    )
    ours, theirs = one / two, 2 * alone / together
    share, peer = ours / theirs, f"two copies of `dense.c`: {theirs:.2f}x"
    yield Row(work, f"{ours:.2f}x", peer, f"{share:.0%}", "≥ 85%", share >= 0.85)
