from random import Random

import pytest

from core.analysis.threshold import Tally, most_telling, threshold


def searched(rates, questions, random, guessable=False):
    tallies = [Tally(0, 0, 0)] * len(rates)
    for _ in range(questions // 2):
        place = most_telling(tallies, guessable=guessable)
        wrong, held = sum(random.random() < rates[place] for _ in range(2)), tallies[place]
        tallies[place] = Tally(held.wrong + wrong, held.right + 2 - wrong, held.asked + 2)
    return threshold(tallies, guessable=guessable)


@pytest.mark.parametrize(
    ("rates", "finding", "place"),
    [*(([0] * k + [1] * (12 - k), "breaks", k) for k in (1, 5, 11)), ([0] * 12, "never", 12), ([1] * 12, "easiest", 0)],
)
def test_a_sharp_threshold_is_found_exactly(rates, finding, place):
    found = searched(rates, 40, Random(0))
    assert (found.finding, found.low, found.place, found.high) == (finding, place, place, place)


@pytest.mark.parametrize(
    ("rates", "guessable"),
    [([0.02, 0.05, 0.15, 0.35, 0.65, 0.85, 0.95, 1], False), ([0, 0.05, 0.1, 0.25, 0.5, 0.5, 0.5, 0.5], True)],
)
def test_the_interval_covers_a_noisy_threshold(rates, guessable):
    found = [searched(rates, 60, Random(seed), guessable) for seed in range(100)]
    assert sum(one.low <= 4 <= one.high for one in found) >= 90


@pytest.mark.parametrize("levels", [2, 60])
def test_no_answers_decide_nothing(levels):
    found = threshold([Tally(0, 0, 4, 4)] * levels, guessable=False)
    assert (found.finding, found.low, found.high) == ("undecided", 0, levels)


def test_never_needs_answers_at_the_hardest_level():
    assert threshold([*[Tally(0, 9, 9)] * 99, Tally(0, 0, 0)], guessable=False).finding == "undecided"


def test_replies_that_are_cut_off_send_the_search_to_easier_levels():
    tallies = [Tally(0, 0, 0)] * 30
    for _ in range(20):
        place = most_telling(tallies, guessable=False)
        n = tallies[place].asked + 2
        tallies[place] = Tally(0, n, n) if place < 2 else Tally(n, 0, n) if place < 5 else Tally(0, 0, n, n)
    found = threshold(tallies, guessable=False)
    assert (found.low, found.place, found.high) == (2, 2, 2)
    assert sum(one.unclear for one in tallies) <= 16
