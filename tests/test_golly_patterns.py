"""Every file in Golly's own collection opens and runs as in `bgolly`, or is refused by name."""

import gzip
import re
from pathlib import Path

import pytest

import lifewright as lw
from tests import golly

PATTERNS = Path("/usr/share/golly/Patterns")
FILES = sorted(path for path in PATTERNS.rglob("*") if path.is_file() and path.suffix != ".lua")
GENERATIONS = 30
# Patterns past both of these are compared at generation 0 only.
MOST_AREA, MOST_SCATTERED_CELLS = 10**8, 1000

TWO_STATES = r"(?i)(?:LifeHistory|[BS][-0-9a-z]*(?:[/_][BS][-0-9a-z]*)?)(?::.*)?"
REFUSALS = {
    r"\.mcl$": "MCell",
    r"\.zip$": "zip archive",
    r"^[0-9]*/[0-9]*/[0-9]+": "Generations rule",
    r"^R[0-9]+,": "Larger than Life",
    r"^w[0-9]+$": "Wolfram rule",
    r"": "rule table",
}


def rule_in(text):
    found = re.search(r"(?m)^x.*rule *= *(\S+)|^#R ([^-\s]\S*)\s*$", text)
    return found[1] or found[2] if found else "B3/S23"


def two_state_rewrite(text):
    comments, header, body = re.fullmatch(
        r"(?s)(.*?)(x *=[^\n]*LifeHistory[^\n]*)(.*)", text
    ).groups()
    cells = body.partition("!")[0].translate(str.maketrans("ACE.BDF", "ooobbbb"))
    return f"{comments}{header.replace('LifeHistory', 'B3/S23')}{cells}!\n"


def measures(pattern):
    dx, dy = golly.centre(pattern)
    box = pattern.bbox and (pattern.bbox[0] - dx, pattern.bbox[1] - dy, *pattern.bbox[2:])
    return pattern.population, box


def test_the_collection_is_there(bgolly):
    assert len(FILES) > 300


@pytest.mark.filterwarnings("ignore:.*only the first pattern in a file is read")
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_file(bgolly, tmp_path, path):
    data = path.read_bytes()
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
    rule = path.suffix if path.suffix in (".mcl", ".zip") else rule_in(text)
    if not (re.fullmatch(TWO_STATES, rule) and re.match(r"Life|.[0-9/]", rule)):
        name = next(name for pattern, name in REFUSALS.items() if re.search(pattern, rule))
        with pytest.raises(lw.LifeError, match=name):
            lw.read(path)
        return

    if "History" in rule:
        with pytest.warns(lw.LifeWarning, match="LifeHistory is read as its live cells"):
            pattern = lw.read(path)
        path = tmp_path / "two-states.rle"
        path.write_text(two_state_rewrite(text), "latin-1")
    else:
        pattern = lw.read(path)

    _, _, width, height = pattern.bbox
    is_huge = width * height > MOST_AREA and pattern.population > MOST_SCATTERED_CELLS
    for generations in [0] if is_huge else [0, GENERATIONS]:
        ours = pattern.advance(generations)
        if re.match("B0[^S]*S[^8]*$", rule):  # Only QuickLife runs it, and gives no position.
            theirs = golly.run_quicklife(bgolly, path, tmp_path, ours.generation)
            assert set(ours.shift(-ours.bbox[0], -ours.bbox[1]).cells()) == theirs
        else:
            theirs = golly.run(bgolly, path, tmp_path, ours.generation)
            assert (measures(ours), ours.generation) == (
                theirs.population_and_box(),
                theirs.generation,
            )
