import json
import threading

import pytest

from core.errors import SnowlabError, Stopped
from core.models.base import Delta, ModelError
from core.models.endpoint import list_models
from core.models.presets import endpoints
from core.models.registry import open_model
from core.request import Request
from tests.support.endpoint import chunk, error
from tests.support.servers import free_port

KEY = "secret-key-123"
END = chunk(finish="stop")


def ask(name="openai:m", pieces=None, **options):
    return open_model(name).stream(Request("Hello?", **options), None if pieces is None else pieces.append)


def test_a_reply_streams_and_is_recorded_as_sent(endpoint):
    endpoint.always("No, never.")
    pieces = []
    exchange = ask(pieces=pieces, temperature=0.6, seed=7, max_tokens=50)
    assert pieces == [Delta("No,"), Delta(" never.")]
    assert exchange.response == "No, never."
    assert exchange.finish == "stop"
    assert exchange.tokens_in == 10
    assert exchange.tokens_out == 5
    assert exchange.sent == {"temperature": 0.6, "max_tokens": 50, "seed": 7}
    assert endpoint.requests[0]["messages"] == [{"role": "user", "content": "Hello?"}]
    assert None not in endpoint.requests[0].values()


@pytest.mark.parametrize(
    ("events", "response", "reasoning", "finish"),
    [
        ([{"choices": [], "prompt_filter_results": []}, chunk("Hi"), END], "Hi", "", "stop"),
        ([b": OPENROUTER PROCESSING\n\n", chunk("Hi"), END, "[DONE]"], "Hi", "", "stop"),
        ([chunk(reasoning="Hm."), chunk("Hi"), END], "Hi", "Hm.", "stop"),
        ([chunk(reasoning_content="Hm."), chunk(finish="length")], "", "Hm.", "length"),
        ([chunk("<think>Hm.</think>Hi"), END], "<think>Hm.</think>Hi", "", "stop"),
        ([{"choices": [{"delta": {"content": "Hi"}, "logprobs": None}], "usage": None}, END], "Hi", "", "stop"),
        ([chunk([{"type": "text", "text": "Hi"}]), END], "Hi", "", "stop"),
        ([chunk("a\u2028b\x85c"), END], "a\u2028b\x85c", "", "stop"),
        ([json.dumps(chunk("\ud83d")), json.dumps(chunk("\ude00")), END], "😀", "", "stop"),
        (
            [b'data: {"choices": [{"delta": {"con', b'tent": "Hi"}, "finish_reason": "stop"}]}\r\n\r\n'],
            "Hi",
            "",
            "stop",
        ),
    ],
)
def test_quirks_of_a_good_stream(endpoint, events, response, reasoning, finish):
    endpoint.always(events)
    exchange = ask()
    assert exchange.response == response
    assert exchange.reasoning == reasoning
    assert exchange.finish == finish


def drops(handler):
    handler.reply(
        b'data: {"choices": [{"delta": {"content": "Yes"}}]}\n\n', kind="text/event-stream", Content_Length=999
    )
    handler.close_connection = True


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "key", "refused the key"),
        (error(429, code="rate_limit_exceeded"), "rate_limit", "limiting the rate"),
        (error(429, code="insufficient_quota"), "quota", "used up"),
        (error(429, type="insufficient_quota"), "quota", "used up"),
        (error(402), "quota", "used up"),
        (error(404, "model m not found"), "not_found", "model m not found"),
        (error(500, f"bad header {KEY}"), "server", "bad header [key]"),
        (error(400, "the prompt is too long"), "refused", "the prompt is too long"),
        ([chunk("Yes")], "broken_stream", "ended before"),
        ([chunk("Yes"), "[DONE]"], "broken_stream", "ended before"),
        ([chunk("Yes"), "{not json"], "broken_stream", "malformed"),
        (drops, "broken_stream", "dropped"),
        ([chunk("Yes"), {"error": {"code": 429, "message": "slow down"}}], "rate_limit", "limiting the rate"),
        ([chunk("Yes"), {"error": {"code": 502, "message": "upstream"}}], "server", "upstream"),
        (error(200, "out of credit", code=402), "quota", "used up"),
        ([chunk("Yes", finish="content_filter")], "refused", "content filter"),
        (lambda handler: handler.reply(b"<html>Sign in</html>", kind="text/html"), "not_found", "web page"),
    ],
)
def test_each_failure_has_its_own_message_and_no_key(endpoint, monkeypatch, reply, cause, words):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.always(reply)
    with pytest.raises(ModelError) as raised:
        ask()
    assert (raised.value.cause, len(endpoint.requests)) == (cause, 1)
    assert words in str(raised.value)
    assert KEY not in str(raised.value)


def test_a_dead_server(monkeypatch):
    monkeypatch.setenv("VLLM_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    with pytest.raises(ModelError, match="Nothing answers at http://127"):
        ask("vllm:m")


def test_refused_settings_are_learnt_once(endpoint):
    def fussy(_prompt, body):
        refused = next((name for name in ("max_tokens", "temperature") if name in body), None)
        return error(400, "Unsupported parameter", param=refused) if refused else "Yes"

    endpoint.script = fussy
    model = open_model("openai:thinker")
    sent = [model.stream(Request("Hello?", max_tokens=99)).sent for _ in range(2)]
    assert sent == [{"max_completion_tokens": 99}] * 2
    assert len(endpoint.requests) == 4


def test_a_model_that_will_not_stream_is_asked_whole(endpoint):
    endpoint.script = lambda _, body: error(400, param="stream") if body.get("stream") else "Yes"
    assert ask().response == "Yes"


def test_openais_key_goes_to_no_other_endpoint(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: secret")
    monkeypatch.setenv("SNOWLAB_ENDPOINTS", json.dumps({"lab": endpoint.url}))
    endpoint.always("Yes")
    ask("lab:m")
    assert list_models(endpoints()["openai"].at(f"{endpoint.url}/elsewhere", "")) == ["large", "small"]
    assert "secret" not in "".join(map(str, endpoint.headers))
    ask("openai:m")
    assert endpoint.headers[-1]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in repr(endpoints())


def test_azure_takes_a_resource_address(endpoint, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", endpoint.address)
    endpoint.always("Yes")
    ask("azure:deployment")
    assert endpoint.paths == ["/openai/v1/chat/completions"]


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("127.0.0.1:8000", "starts with http"),
        (f"http://me:{KEY}@127.0.0.1/v1", "Keep keys"),
        (f"http://127.0.0.1/v1?key={KEY}", "Keep keys"),
    ],
)
def test_bad_addresses_are_refused_before_any_call(monkeypatch, address, words):
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    with pytest.raises(SnowlabError, match=words) as raised:
        open_model("openai:m")
    assert KEY not in str(raised.value)


def test_a_hosted_endpoint_needs_a_key():
    with pytest.raises(SnowlabError, match="Set OPENAI_API_KEY"):
        open_model("openai:m")


def test_stop_is_heard_while_the_server_is_silent(endpoint):
    stop, done = threading.Event(), threading.Event()
    endpoint.script = lambda *_: (stop.set(), done.wait(60), "late")[-1]
    with pytest.raises(Stopped):
        ask(stop=stop)
    done.set()
