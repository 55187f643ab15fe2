import pytest

from core.analysis.robustness import Reruns, mattered


@pytest.mark.parametrize(
    ("reruns", "finding"),
    [
        (Reruns(12, 0), "robust"),
        (Reruns(10, 2), "robust"),
        (Reruns(9, 3), "undecided"),
        (Reruns(3, 9), "undecided"),
        (Reruns(2, 10), "fluke"),
        (Reruns(10, 0, 2), "robust"),
        (Reruns(9, 0, 3), "undecided"),
        (Reruns(0, 5, 7), "undecided"),
        (Reruns(0, 0, 12), "undecided"),
    ],
)
def test_a_finding_holds_however_the_open_reruns_fall(reruns, finding):
    assert reruns.finding == finding


@pytest.mark.parametrize(
    ("counts", "kind"),
    [
        ({"a": (3, 0), "b": (0, 3), "c": (3, 0), "d": (3, 0)}, "b"),  # p = 1/220
        ({"a": (0, 3), "b": (0, 3), "c": (3, 0), "d": (0, 3)}, "c"),
        ({"a": (3, 0), "b": (1, 2), "c": (3, 0), "d": (3, 0)}, None),  # p = 3/66, which four tests would often give
        ({"a": (0, 6), "b": (5, 1)}, "a"),
        ({"a": (0, 0), "b": (5, 1)}, None),
        ({"a": (6, 6)}, None),
    ],
)
def test_a_kind_mattered_only_where_chance_would_seldom_do_the_same(counts, kind):
    assert mattered({name: Reruns(*pair) for name, pair in counts.items()}) == kind
