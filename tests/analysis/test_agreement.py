import pytest

from core.analysis.agreement import agreement


def judges(both_clean, only_first, only_second, both_faulty, unsure=0):
    kinds = (True, True), (True, False), (False, True), (False, False), (None, True)
    counts = both_clean, only_first, only_second, both_faulty, unsure
    pairs = [pair for pair, count in zip(kinds, counts, strict=True) for _ in range(count)]
    return [{str(i): pair[side] for i, pair in enumerate(pairs)} for side in (0, 1)]


def test_kappa_worked_by_hand():
    first, second = judges(20, 5, 10, 15, unsure=3)
    found = agreement({**first, "only hers": True}, second)
    assert found.n == 50
    assert found.agreed == 35
    assert found.unsure == 3
    assert found.kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert found.interval == pytest.approx((0.151, 0.649), abs=0.001)


@pytest.mark.parametrize(
    ("counts", "why"),
    [((0, 0, 0, 0), "needs 10"), ((4, 1, 0, 4, 9), "needs 10"), ((30, 0, 0, 0), "same"), ((25, 5, 0, 0), "same")],
)
def test_a_kappa_that_would_mean_nothing_is_withheld(counts, why):
    found = agreement(*judges(*counts))
    assert found.kappa is None and why in found.withheld


@pytest.mark.parametrize(("counts", "kappa"), [((6, 0, 0, 6), 1), ((0, 6, 6, 0), -1)])
def test_an_extreme_has_no_interval(counts, kappa):
    found = agreement(*judges(*counts))
    assert (found.kappa, found.interval) == (kappa, None)
