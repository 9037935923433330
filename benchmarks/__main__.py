"""Run Lifewright beside its peers, check that the answers agree, and print a Markdown table."""

import argparse
import platform
import tempfile
from pathlib import Path

from benchmarks import census, plane, processes, rle_files, stepping, viewer
from benchmarks.contenders import Baseline
from lifewright.native.recipe import Target
from lifewright.system.limits import usable_cores

GROUPS = (
    "start",
    "baseline",
    "cache",
    "scipy",
    "golly",
    "threads",
    "file",
    "rle",
    "cap",
    "plane",
    "soups",
    "workers",
    "dask",
    "viewer",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="PATH", help="the C baseline, dense.c")
    parser.add_argument("--repeats", type=int, default=5, help="timings behind each median")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    arguments = parser.parse_args()
    if arguments.baseline and not arguments.baseline.is_file():
        parser.error(f"there is no baseline at {arguments.baseline}")

    processes.compile_bytecode()
    print(f"{Target.current().cpu}, {usable_cores()} cores, Python {platform.python_version()}\n")
    print("| Work | Lifewright | Peer | Result | Target | Met |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder, repeats = Path(name), arguments.repeats
        baseline = Baseline(arguments.baseline, folder) if arguments.baseline else None
        groups = {
            "start": processes.start_up(repeats),
            "baseline": stepping.against_baseline(repeats, baseline),
            "cache": stepping.out_of_cache(repeats),
            "scipy": stepping.against_scipy(repeats),
            "golly": stepping.against_golly(repeats, folder),
            "threads": stepping.two_threads(repeats, baseline),
            "file": processes.large_file(repeats, folder),
            "soups": census.soup_cost(min(repeats, 3), baseline, 100_000),
            "workers": census.scaling(min(repeats, 3)),
            "dask": census.board_on_dask(folder),
            "viewer": viewer.in_chromium(repeats, folder),
            "cap": plane.memory_cap(folder),
            "plane": plane.against_golly(min(repeats, 3), folder),
            "rle": rle_files.against_golly(repeats, folder),
        }
        for group in arguments.only:
            for row in groups[group]:
                print(row, flush=True)


if __name__ == "__main__":  # Dask's workers import this module again.
    main()
