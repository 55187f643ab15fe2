from itertools import product

import numpy as np
import pytest

from core.models.embedded import choosing
from core.models.embedded.quantise import balance, quantise

END, VOCABULARY, LONGEST = 0, 3, 4


def toy(seed):
    """A model of three tokens whose chances depend on all that came before, and that must end by LONGEST."""

    def logprobs(tokens):
        logits = 2 * np.random.default_rng([seed, 7, *tokens]).standard_normal(VOCABULARY)
        logits[END] += -3 if len(tokens) < LONGEST else 99
        return choosing.log_softmax(logits)

    return logprobs


def search(model, width):
    beam = [choosing.Candidate()]
    while not beam[0].ended:
        beam = choosing.extend(beam, [model(one.tokens) for one in beam if not one.ended], width, {END})
    return beam[0]


def greedy(model):
    tokens = ()
    while (token := int(model(tokens).argmax())) != END:
        tokens += (token,)
    return tokens


@pytest.mark.parametrize("seed", range(20))
def test_a_wide_beam_finds_what_exhaustive_search_finds(seed):
    model = toy(seed)
    replies = [tokens for n in range(LONGEST + 1) for tokens in product((1, 2), repeat=n)]
    scores = {tokens: sum(model(tokens[:i])[t] for i, t in enumerate((*tokens, END))) for tokens in replies}
    best = search(model, len(replies))
    assert best.tokens == max(scores, key=scores.get)
    assert best.logprob == pytest.approx(max(scores.values()))


def test_width_one_is_greedy_and_a_wider_beam_is_sometimes_not():
    models = [toy(seed) for seed in range(20)]
    assert all(search(model, 1).tokens == greedy(model) for model in models)
    assert any(search(model, 3).tokens != greedy(model) for model in models)


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p", "expected"),
    [
        (0, None, None, [0, 1, 0, 0]),
        (1, None, None, [0.15, 0.5, 0.05, 0.3]),
        (0.5, 2, None, [0, 25 / 34, 0, 9 / 34]),
        (1, None, 0.75, [0, 0.625, 0, 0.375]),
        (1, None, 0.4, [0, 1, 0, 0]),
    ],
)
def test_sampling_draws_the_right_shares(temperature, top_k, top_p, expected):
    logits, random = np.log([0.15, 0.5, 0.05, 0.3]), np.random.default_rng(0)
    drawn = [choosing.sample(logits, temperature, top_k, top_p, random) for _ in range(3000)]
    assert np.bincount(drawn, minlength=4) / 3000 == pytest.approx(expected, abs=0.025)


def test_a_guess_follows_the_longest_match():
    assert choosing.guess([1, 2, 3, 4, 5, 9, 2, 8, 1, 2]) == [3, 4, 5]
    assert choosing.guess([1, 2, 3]) == []


@pytest.mark.parametrize(("block", "bound"), [(None, 0.02), (32, 0.012)])
def test_rounding_copes_with_a_channel_that_dwarfs_the_rest(block, bound):
    random = np.random.default_rng(0)
    sample, unseen, weights = (random.standard_normal((n, 256)).astype(np.float32) for n in (300, 50, 64))
    for x in sample, unseen:
        x[:, 3] = 500 + 30 * x[:, 3]
    weights[:, 3] /= 100
    inputs = balance(sample, [weights])
    matrix = quantise([weights], inputs, block)
    turned = (((unseen - inputs.mean) * inputs.gain).reshape(-1, 128) @ inputs.rotation).reshape(unseen.shape)
    size = block or 256
    step = np.abs(turned).reshape(50, -1, size).max(axis=2).repeat(size, axis=1) / 127
    rounded = (matrix.integers - 128.0) * matrix.scales.repeat(size, axis=1)
    ours = (np.rint(turned / step) * step) @ rounded.T + matrix.bias
    assert np.std(ours - unseen @ weights.T) < bound * np.std(unseen @ weights.T)
