import pytest

from lifewright.cli.progress import describe


@pytest.mark.parametrize(
    ("figures", "text"),
    [
        ((5000, 3_730_000, 2000, 2.0), "generation 5,000, 1,000/s, 1:02:05 left"),
        ((3, 10**6, 1, 2.0), "generation 3, 0.5/s, 23 days left"),
        ((1, 10**400, 1, 1.0), "generation 1, 1/s, 3.2e+392 years left"),
    ],
)
def test_line_has_the_rate_and_the_time_left(figures, text):
    assert describe(*figures) == text
