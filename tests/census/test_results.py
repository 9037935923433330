import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lifewright as lw
from lifewright.census.sources import Span, joined

spans = st.builds(
    Span,
    st.sampled_from(["a", "a0", "a1", "a12", "a2", "ab", "", "1"]),
    st.integers(0, 130),
    st.integers(1, 130),
)


@given(st.lists(spans, min_size=2, max_size=4))
def test_spans_are_refused_just_when_they_share_an_id(some):
    ids = [f"{span.seed}{span.first + n}" for span in some for n in range(span.soups)]
    if len(set(ids)) < len(ids):
        with pytest.raises(lw.LifeError) as caught:
            joined(some)
        assert ids.count(str(caught.value).split("'")[1]) > 1
    else:
        assert sum(span.soups for span in joined(some)) == len(ids)


def test_seed_may_end_in_more_digits_than_python_converts():
    some = Span("a", 0, 10**18), Span("a" + "1" * 5000, 0, 1)
    assert joined(some) == some


def test_merged_halves_are_the_whole(cli, folder):
    cli("census", "--soups", 90, "--seed", "m", "-o", "a.json")
    cli("census", "--soups", 210, "--seed", "m", "--first", 90, "-o", "b.json.gz")
    assert cli("census", "--merge", "b.json.gz", "a.json", "-o", "a.json").status == 0
    assert lw.Census.read("a.json") == lw.run_census(300, seed="m")


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (["--seed", "a1"], "b.json: cannot merge: both have counted the soup 'a10'"),
        (["--seed", "b", "--symmetry", "D2_x"], "different symmetries, C1 and D2_x"),
        (["--seed", "b", "--max-generations", "9"], "different limits on generations"),
    ],
)
def test_merge_that_would_mislead_is_refused(cli, other, message):
    cli("census", "--soups", 11, "--seed", "a", "-o", "a.json")
    cli("census", "--soups", 1, *other, "-o", "b.json")
    status, out, err = cli("census", "--merge", "a.json", "b.json")
    assert (status, out) == (2, "")
    assert message in err


def test_table_json_and_csv_say_the_same(cli):
    arguments = "census", "--soups", 50, "--seed", "=s"
    fields, table = json.loads(cli(*arguments, "--json").out), cli(*arguments).out
    rows = list(csv.DictReader(cli(*arguments, "--to", "csv").out.splitlines()))
    assert (fields["version"], fields["soups"], fields["seconds"] > 0) == (1, 50, True)
    assert {row["apgcode"]: int(row["count"]) for row in rows if row["count"]} == fields["objects"]
    assert [row["apgcode"] for row in rows if row["section"] == "rare"] == fields["rare"] != []
    assert all(row["soups"].startswith("'=s") for row in rows)
    assert sum(each["frequency"] for each in fields["details"].values()) == pytest.approx(1)
    assert all(code in table for code in fields["objects"])
    assert (
        f"{fields['longest_lived'][0]['lifespan']:,}  {fields['longest_lived'][0]['id']}" in table
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "needs a newer Lifewright"),
        ({"format": "other"}, "not a census"),
        ({"objects": {"xs4_33": -1}}, "'objects' is missing or damaged"),
        ({"objects": {"xs4_33": 10**320}}, "'objects' is missing or damaged"),
        ({"details": {}}, "lacks 'xs"),
        ({"soups": 6}, "do not add up"),
        ({"rule": "B9"}, "B9"),
        ({"sources": [{"file": "f"}]}, "'sources' is missing or damaged"),
    ],
)
def test_damaged_result_is_refused_by_name(folder, change, message):
    fields = json.loads(lw.run_census(5, seed="d").to_text("json"))
    (folder / "d.json").write_text(json.dumps(fields | change))
    with pytest.raises(lw.LifeError, match=f"^d.json: .*{message}"):
        lw.Census.read("d.json")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("census --soups 0", "--soups must be"),
        ("census --max-generations 10^5000 --json", "at most"),
        ("census --symmetry D6", "unknown symmetry 'D6'; choose from C1, "),
        ("census --rule B3/S23:T20,20", "infinite plane"),
        ("census glider --seed 1", "no seed"),
        ("census glider --soups 1", "not both"),
        ("census --merge examples/board.txt", "board.txt:1:3: expected a census in JSON"),
        ("census --merge a --soups 5", "no use for --soups"),
        ("census --checkpoint examples/matrix.json", "not a census checkpoint"),
        ("census --checkpoint a -o a", "different files"),
        ("census --workers 2 --scheduler x", "workers of its own"),
        ("census -o missing/a.json", "no such folder"),
        ("soup", "give a size"),
        ("soup 4x4 --id a", "takes no size"),
    ],
)
def test_bad_usage_gets_one_message(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_own_soups_must_agree_on_their_rule(cli):
    soups = "3o!\nx = 2, y = 2, rule = B36/S23\n2o$2o!\n"
    assert ">:2: this soup is in B36/S23" in cli("census", "-", stdin=soups).err
    assert json.loads(cli("census", "-", "--rule", "Life", "--json", stdin=soups).out)["soups"] == 2
