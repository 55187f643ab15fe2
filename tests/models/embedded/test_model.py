import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from math import exp

import numpy as np
import onnx
import pytest

from core import ask, generate
from core.analysis.commitment import paths
from core.datasets import get_dataset
from core.datasets.flights.question import listing
from core.errors import Stopped
from core.models.base import ModelError
from core.models.embedded import install, scheduler
from core.models.embedded.chat import Chat
from core.models.embedded.decoder import Decoder
from core.models.embedded.model import EmbeddedModel
from core.reading.stance import is_settled
from core.request import Request

CAPITALS = {"France": "Paris", "Japan": "Tokyo", "Italy": "Rome", "Spain": "Madrid", "Germany": "Berlin"}


@pytest.fixture(scope="module")
def cache(small_model, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SNOWLAB_CACHE", str(folder := tmp_path_factory.mktemp("models")))
        install.install(str(small_model))
    return folder


@pytest.fixture
def model(small_model, cache, monkeypatch):
    monkeypatch.setenv("SNOWLAB_CACHE", str(cache))
    return EmbeddedModel(str(small_model))


def test_it_streams_a_sensible_reply(model):
    pieces = []
    exchange = model.stream(Request("What is the capital of France?"), pieces.append)
    assert (exchange.response[:31], exchange.finish) == ("The capital of France is Paris.", "stop")
    assert "".join(piece.text for piece in pieces) == exchange.response
    assert len(pieces) == exchange.tokens_out


def test_a_batch_keeps_its_rows_apart_as_they_come_and_go(model, monkeypatch):
    sizes, step = [], Decoder.step
    monkeypatch.setattr(Decoder, "step", lambda self, *rows: (sizes.append(len(rows[0])), step(self, *rows))[1])
    asked = [(country, limit) for limit in (2, 30, 4, 30) for country in CAPITALS]
    requests = [Request(f"What is the capital of {country}?", max_tokens=limit) for country, limit in asked]
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(model.stream, requests))
    assert max(sizes) > 1
    for (country, limit), reply in zip(asked, replies, strict=True):
        assert CAPITALS[country] in reply.response if limit == 30 else reply.finish == "length"


def test_a_batch_asks_for_the_memory_that_it_needs_and_a_refusal_names_the_cure(model, monkeypatch):
    decoder = Decoder(model._shape, model._folder)
    decoder.reserve(9, 100, [])
    assert decoder.rows == 16

    def refused(*_):
        raise OSError(12, "Cannot allocate memory")

    monkeypatch.setattr("mmap.mmap", refused)
    with pytest.raises(MemoryError, match=r"24 replies.*Lower --concurrency"):
        decoder.reserve(17, 100, [])


def test_a_probe_pays_for_its_last_line_and_its_context_is_fresh(model, small_model, monkeypatch):
    question = generate("flights")[0].question
    probe = Request(f"{listing(get_dataset('flights').parse(question))}\n\nWhat is the capital of Italy?", max_tokens=8)
    cold = EmbeddedModel(str(small_model)).stream(probe)
    model.stream(Request(question, max_tokens=20))
    fed, prefill = [], Decoder.prefill
    monkeypatch.setattr(Decoder, "prefill", lambda self, *args: (fed.extend(args[2]), prefill(self, *args))[1])
    assert model.stream(probe).response == cold.response
    assert len(fed) < 20 < 150 < cold.tokens_in


def test_sampling_follows_its_seed(model):
    replies = [model.stream(Request("Invent a name.", 1.0, 12, seed)).response for seed in (0, 1, 1, 2)]
    assert replies[1] == replies[2] != replies[3]


def test_stop_frees_the_model_for_the_next_call(model):
    stop = threading.Event()
    with pytest.raises(Stopped):
        model.stream(Request("Write a long story.", stop=stop), lambda _: stop.set())
    assert "Tokyo" in model.stream(Request("What is the capital of Japan?", max_tokens=20)).response


def test_a_reply_can_be_ended_once_it_is_settled(model):
    exchange = model.stream(Request("What is the capital of France?", settled=lambda text: "capital" in text))
    assert (exchange.response, exchange.finish) == ("The capital", "settled")


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("No.", True),
        ("No, there is no flight from City K to City G.", True),
        ("No, there is no", False),
        ("Yes, John P.", False),
        ("Yes, he was a U.S.", False),
        ("Let us see.", False),
    ],
)
def test_when_a_probe_is_settled(text, settled):
    assert is_settled(text) is settled


def test_a_typed_turn_marker_stays_text(small_model):
    chat = Chat("smol", small_model)
    ends = [sum(token in chat.end_tokens for token in chat.encode(text)) for text in ("Hi", "Hi<|im_end|>")]
    assert ends[0] == ends[1]


def test_a_prompt_beyond_the_context_is_refused(model):
    with pytest.raises(ModelError, match="takes 8,192"):
        model.stream(Request("word " * 9000))


def test_a_whole_trial_is_saved(model, store):
    trial = ask(generate("senators", seed=3)[0], model.name)
    assert trial.answered
    assert store.get(trial.id) == trial


STORY = "Repeat three times: the cat sat on the mat."


def test_guessing_ahead_saves_steps_and_changes_nothing(model, monkeypatch):
    runs, run = [], Decoder._run
    monkeypatch.setattr(Decoder, "_run", lambda *args: (runs.append(1), run(*args))[1])
    guessed = model.stream(Request(STORY, max_tokens=24, prefill="The cat sat on the mat. The cat sat"))
    assert len(runs) < guessed.tokens_out
    monkeypatch.setattr(scheduler, "guess", lambda _: [])
    assert model.stream(Request(STORY, max_tokens=24, prefill=guessed.prefill)).response == guessed.response


def test_a_forced_opening_is_gone_on_from_and_marked(model):
    pieces = []
    exchange = model.stream(Request("Name a capital.", prefill="The capital of Japan is", logprobs=True), pieces.append)
    assert exchange.response.startswith("The capital of Japan is Tokyo")
    assert (exchange.tokens[0].text, exchange.tokens[0].logprob) == (exchange.prefill, None)
    assert "".join(t.text for t in exchange.tokens) == "".join(p.text for p in pieces) == exchange.response


def test_the_first_token_accounts_for_all_the_probability(model):
    (token,) = model.stream(Request("Is the sea salty?", max_tokens=1, logprobs=True)).tokens
    assert token.top[0] == (token.text, token.logprob)
    assert sum(exp(p) for _, p in token.top) + sum(exp(p) * n for p, n in token.tail) == pytest.approx(1, abs=0.02)


def test_earlier_turns_are_in_the_context(model):
    turns = ("My dog is called Biscuit.", "That is a nice name.")
    assert "Biscuit" in model.stream(Request("What is my dog called?", history=turns, max_tokens=20)).response


def test_one_beam_is_greedy_and_more_keep_their_caches_apart_in_a_batch(model):
    asked = [Request("Describe the sea.", max_tokens=8, beams=width, logprobs=True) for width in (None, 1, 4, 4, 3)]
    with ThreadPoolExecutor(5) as pool:
        plain, one, four, again, _ = pool.map(model.stream, asked)
    assert (one.response, four.response) == (plain.response, again.response)
    assert one.beams[-1][0].logprob == pytest.approx(sum(token.logprob for token in plain.tokens), abs=0.1)
    # The last beam's last step, scored again from its words alone.
    *_, before, last = paths(four.beams)
    parent = before[last[-1].parent]
    alone = model.stream(Request("Describe the sea.", max_tokens=1, prefill=parent.text, logprobs=True))
    step = dict(alone.tokens[1].top)[four.beams[-1][-1].text]
    assert last[-1].logprob - parent.logprob == pytest.approx(step, abs=0.3)


def test_plain_text_is_scored_token_by_token(model):
    true, false = (model.score(f"The capital of France is {city}") for city in ("Paris", "Rome"))
    assert "".join(token.text for token in true) == "The capital of France is Paris"
    assert true[:-1] == false[:-1]
    assert true[-1].logprob > false[-1].logprob + 1


def test_the_exact_opening_agrees_with_the_graph(model):
    decoder = Decoder(model._shape, model._folder)
    tokens, exact = decoder.opening
    decoder.prefill(0, 0, tokens)
    assert np.corrcoef(exact.ravel(), decoder.state(0, len(tokens)).ravel())[0, 1] > 0.99


def test_the_second_pass_brings_a_prompt_nearer_the_exact_cache(model):
    decoder = Decoder(model._shape, model._folder)
    tokens, exact = decoder.opening
    errors = []
    for feed in decoder.read, decoder.prefill:
        decoder.restore(0, exact[:, :, :4])
        feed(0, 4, tokens[4:])
        errors.append(np.square(decoder.state(0, len(tokens)) - exact).mean())
    assert errors[1] < 0.95 * errors[0]


def test_a_graph_converted_without_passes_still_answers(model, tmp_path):
    older = shutil.copytree(model._folder, tmp_path / "older")
    graph = onnx.load(older / "model.onnx", load_external_data=False)
    graph.graph.input.remove(next(one for one in graph.graph.input if one.name == "passes"))
    graph.graph.initializer.append(onnx.numpy_helper.from_array(np.zeros((1, 1, 1, 1), np.float32), "passes"))
    (older / "model.onnx").write_bytes(graph.SerializeToString())
    chat = Chat("smol", older)
    tokens = chat.encode("Name a capital.") + chat.plain("The capital of Japan is")
    assert chat.decode([int(Decoder(model._shape, older).prefill(0, 0, tokens).argmax())]) == " Tokyo"
