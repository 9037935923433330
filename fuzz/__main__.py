"""Fuzz the parsers with Atheris. Stop it at any time: the next run goes on from there."""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs

from fuzz import campaign
from fuzz.targets import TARGETS


def main() -> bool:
    """Whether nothing was found."""
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--minutes", type=float, default=10, help="CPU time for each, in all")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="targets at a time")
    folder = platformdirs.user_cache_path("lifewright-fuzz")
    parser.add_argument("--state", type=Path, default=folder, help=f"default: {folder}")
    parser.add_argument("--report", action="store_true", help="only show the progress")
    parser.add_argument("--replay", choices=["findings", "all"], help="only try kept inputs again")
    arguments = parser.parse_args()
    names, state = arguments.targets or list(TARGETS), arguments.state
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    if arguments.replay:
        with_corpus = arguments.replay == "all"
        passes = [campaign.replay(state, name, with_corpus=with_corpus) for name in names]
        return all(passes)
    if not arguments.report:
        with ThreadPoolExecutor(arguments.jobs) as pool:
            list(pool.map(lambda name: campaign.fuzz(state, name, 60 * arguments.minutes), names))
    return campaign.report(state, names)


sys.exit(0 if main() else 1)
