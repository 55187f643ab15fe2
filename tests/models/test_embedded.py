import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from core import ask, generate
from core.errors import Stopped
from core.models.base import ModelError, Request
from core.models.embedded import install
from core.models.embedded.chat import Chat
from core.models.embedded.decoder import Decoder
from core.models.embedded.model import EmbeddedModel
from core.reading.stance import is_settled
from core.tasks import get_task
from core.tasks.flights.question import listing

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
    assert (exchange.response, exchange.finish) == ("The capital of France is Paris.", "stop")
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


def test_a_probe_pays_for_its_last_line_and_its_context_is_fresh(model, small_model, monkeypatch):
    question = generate("flights")[0].question
    probe = Request(f"{listing(get_task('flights').parse(question))}\n\nWhat is the capital of Italy?", max_tokens=8)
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
