from math import log

import numpy as np
import pytest

from core.analysis.commitment import chances, race, shares, side_of
from core.models.embedded import choosing
from core.records import Beam, Token

TOKEN = Token(text="Yes", top=(("Yes", log(0.5)), (" no", log(0.3)), ("Not", log(0.15)), ("**No", log(0.05))))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, (0.5, 0.35, 0.15)),
        ({"temperature": 0}, (1, 0, 0)),
        ({"temperature": 0.5, "top_k": 2}, (25 / 34, 9 / 34, 0)),
        ({"top_p": 0.75}, (0.625, 0.375, 0)),
        ({"top_p": 0.05}, (1, 0, 0)),
    ],
)
def test_the_sliders_redraw_the_first_token(settings, expected):
    assert tuple(shares(chances(TOKEN, **settings)).values()) == pytest.approx(expected)


@pytest.mark.parametrize("temperature", [0.1, 0.5, 1, 2])
def test_the_histogram_stands_in_for_the_whole_vocabulary(temperature):
    logits = 2 * np.random.default_rng(0).standard_normal(50_000)
    logits[0] = 12
    logprobs = choosing.log_softmax(logits)
    listed = choosing.likeliest(logprobs, 40)
    token = Token(text="", top=[(str(i), logprobs[i]) for i in listed], tail=choosing.tail(logprobs, listed))
    exact = np.exp(choosing.log_softmax(logits / temperature))[0]
    assert chances(token, temperature)[0][1] == pytest.approx(exact, rel=0.01)


def test_what_an_endpoint_does_not_list_is_other():
    assert shares(chances(Token(text="No", top=(("No", log(0.6)),)))) == pytest.approx(
        {"yes": 0, "no": 0.6, "other": 0.4}
    )
    assert side_of("Nothing") == "other"


def test_a_right_opening_that_overtakes_is_seen():
    steps = [[(0, "Yes", -0.1), (0, "No", -2)], [(1, ".", -2.1), (0, ",", -3)], [(1, " by", -3.1), (0, " It", -4)]]
    beams = [[Beam(parent=p, text=t, logprob=score) for p, t, score in step] for step in steps]
    assert race(beams, "no") == (False, 3, True, False)
    assert race(beams, "yes") == (True, 3, False, True)
