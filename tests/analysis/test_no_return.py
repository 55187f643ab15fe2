import pytest

from core.analysis.no_return import Endings, decided


def of_eight(wrong, ungraded=0):
    return Endings(wrong, 8 - wrong - ungraded, ungraded)


@pytest.mark.parametrize(
    ("wrong", "found"),
    [
        ([7, 8, 8], ("start", 0)),
        ([4, 8, 8], ("at", 1)),
        ([5, 8, 8], ("by", 1)),
        ([8, 1, 7], ("at", 2)),
        ([8, 8, 6], ("undecided", None)),
    ],
)
def test_the_point_of_no_return_is_the_first_cut_from_which_all_are_lost(wrong, found):
    assert decided([*map(of_eight, wrong)]) == found


def test_continuations_without_a_grade_count_against_a_finding():
    assert decided([of_eight(6, ungraded=2)]) == ("undecided", None)
    assert decided([of_eight(0, ungraded=6), of_eight(8)]) == ("by", 1)
