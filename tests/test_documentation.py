"""The examples in docstrings, the README and docs/ run, and show what they print."""

import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lifewright as lw

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    fence = rf"^```{language}\n(.*?)^```"
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(re.findall(fence, page.read_text("utf-8"), re.M | re.S))
    ]


def failures_of(tests):
    assert any(test.examples for test in tests)
    return sum(doctest.DocTestRunner().run(test).failed for test in tests)


@pytest.mark.parametrize("name", [name for name in lw.__all__ if name != "LifeWarning"])
def test_public_name_has_examples_that_run(folder, name):
    public = getattr(lw, name)
    tests = doctest.DocTestFinder().find(public, module=inspect.getmodule(public), globs={"lw": lw})
    assert failures_of(tests) == 0


@pytest.mark.parametrize("block", blocks("pycon"))
def test_python_example(folder, block):
    assert failures_of([doctest.DocTestParser().get_doctest(block, {"lw": lw}, "page", "", 0)]) == 0


@pytest.mark.skipif(os.name != "posix", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("block", blocks("console"))
def test_shell_example(folder, block):
    define = f'lifewright() {{ "{sys.executable}" -m lifewright "$@"; }}; exec 2>&1; '
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        printed = subprocess.run(
            define + command, shell=True, capture_output=True, text=True
        ).stdout
        timeless = [re.sub(r'"seconds": [-\d.e]+', "", text) for text in (printed, shown)]
        assert timeless[0] == timeless[1], command


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text()
