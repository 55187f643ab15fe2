import pytest

from scripts.du_findings import verdict


@pytest.mark.parametrize(
    ("low", "high", "sign", "expected"),
    [
        (0.1, 0.6, 1, "holds"),
        (0.1, 0.6, -1, "fails"),
        (-0.6, -0.1, -1, "holds"),
        (-0.6, -0.1, 1, "fails"),
        (-0.1, 0.6, 1, "cannot tell"),
        (-0.1, 0.1, 0, "holds"),
        (-0.1, 0.6, 0, "cannot tell"),
        (0.01, 0.1, 0, "fails"),
    ],
)
def test_a_finding_holds_or_fails_only_where_its_interval_says_so(low, high, sign, expected):
    assert verdict(low, high, sign) == expected
