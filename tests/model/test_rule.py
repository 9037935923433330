import pytest

from lifewright import LifeError
from lifewright.model.rule import Rule


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        *((text, "B3/S23") for text in ("B3/S23", "b3s23", "23/3", "S23/B3", "B3/23", "23/B3")),
        (" B33/S32 ", "B3/S23"),
        ("B3_S23", "B3/S23"),
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B2", "B2/S"),
        ("S23", "B/S23"),
        ("B0/S8", "B0/S8"),
    ],
)
def test_each_spelling_has_one_canonical_form(text, canonical):
    assert str(Rule.parse(text)) == canonical


@pytest.mark.parametrize("text", ["", "23", "B9/S23", "B3/B3", "345/2/4", "B2a/S", "23B3", None])
def test_what_is_not_a_rule_is_refused(text):
    with pytest.raises(LifeError, match="rule"):
        Rule.parse(text)
