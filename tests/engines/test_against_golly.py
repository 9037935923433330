import re
import subprocess

import pytest

import lifewright as lw
from tests.oracle import as_text, random_board


def golly_cells(bgolly, tmp_path, board, rule, generations):
    """Golly's result, as cells relative to their own bounding box."""
    height, width = board.shape
    body = as_text(board, "o", "b").replace("\n", "$\n")
    (tmp_path / "in.rle").write_text(f"x = {width}, y = {height}, rule = {rule}\n{body}!\n")
    command = [bgolly, "-q", "-q", "-m", str(generations), "-o", "out.rle", "in.rle"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    runs = "".join((tmp_path / "out.rle").read_text().splitlines()[1:])
    rows = re.sub(r"(\d+)(.)", lambda run: run[2] * int(run[1]), runs).split("$")
    return {(x, y) for y, row in enumerate(rows) for x, tag in enumerate(row) if tag == "o"}


@pytest.mark.parametrize("engine", ["reference", "bigint"])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1357/S02468"])
@pytest.mark.parametrize("suffix", [":P31,20", ":T31,20"])
def test_cells_equal_gollys(bgolly, tmp_path, engine, rule, suffix):
    board = random_board(20, 31, density=0.5)
    universe = lw.Universe(lw.Pattern.from_numpy(board, rule=rule + suffix), engine=engine)
    universe.advance(30)
    left, top, _, _ = universe.pattern.bbox
    ours = {(x - left, y - top) for x, y in universe.pattern.cells()}
    assert ours == golly_cells(bgolly, tmp_path, board, rule + suffix, 30)
