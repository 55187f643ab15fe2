"""Each provider's ways, as its documentation and bug reports give them, played by a server on loopback."""

import json

import pytest

from core.models.base import ModelError
from core.models.presets import Endpoint, endpoints
from core.models.registry import open_model
from core.request import Request
from tests.support.endpoint import chunk, error


@pytest.fixture
def provider(endpoint):
    return lambda name: open_model(f"{name}:m", {name: endpoints()[name].at(endpoint.url, "key-1")})


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("max_tokens is too large: 9000. This model supports at most 4096 completion tokens", 4096),
        ("Error code: 400 - max_tokens: 9000 > 4,000, which is the most for model-3-5-20241022", 4000),
        ("The valid range of maxOutputTokens is [1, 3000]", 3000),
        ("max_tokens is too large", 2250),
        ("`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 100 `inputs` tokens", 2250),
        ("This model's maximum context length is 4096 tokens. However, you requested 9100 tokens", 4032),
    ],
)
def test_a_limit_that_is_too_large_is_lowered(endpoint, provider, words, limit):
    endpoint.script = lambda _, body: error(400, words) if body["max_tokens"] > 4096 else "Yes"
    assert provider("vllm").stream(Request("Q", max_tokens=9000)).sent["max_tokens"] == limit


@pytest.mark.parametrize("words", ["Unsupported parameter: {}", "{} must be at least 1, got -20", "Invalid {}"])
def test_a_limit_that_was_set_is_never_left_out(endpoint, provider, words):
    def limits(body):
        return [name for name in body if name.startswith("max_")]

    endpoint.script = lambda _, body: error(400, words.format(*limits(body))) if limits(body) else "Yes"
    with pytest.raises(ModelError):
        provider("openai").stream(Request("Q", max_tokens=1024))
    assert all(body[limits(body)[0]] <= 1024 for body in endpoint.requests)


@pytest.mark.parametrize(
    ("words", "options"),
    [("temperature must be between 0 and 1", {"temperature": 1.5}), ("max_tokens must be at least 1, got -9", {})],
)
def test_one_refused_value_does_not_change_later_calls(endpoint, provider, words, options):
    model = provider("mistral")
    endpoint.always(error(400, words))
    with pytest.raises(ModelError, match=words):
        model.stream(Request("Q", **options))
    endpoint.always("Yes")
    assert model.stream(Request("Q")).sent == {"temperature": 0, "max_tokens": 2048}


def test_anthropic(endpoint, provider):
    both = error(400, "`temperature` and `top_p` cannot both be specified for this model.")
    endpoint.script = lambda _, body: both if "temperature" in body and "top_p" in body else "Yes"
    model = provider("anthropic")
    assert model.stream(Request("Q", 1, seed=3, top_p=0.9, logprobs=True)).sent == {"top_p": 0.9, "max_tokens": 2048}
    assert model.stream(Request("Q")).sent == {"temperature": 0, "max_tokens": 2048}
    with pytest.raises(ModelError, match="no temperature above 1"):
        model.stream(Request("Q", 1.5))


def test_deepseek_ignores_sampling_while_it_thinks(endpoint, provider):
    model = provider("deepseek")
    endpoint.always("Yes")
    assert model.stream(Request("Q", 0.5, seed=3)).sent == {"temperature": 0.5, "max_tokens": 2048}
    endpoint.always([chunk(reasoning_content="Hm"), chunk("Yes", "stop")])
    assert model.stream(Request("Q", 0.5)).sent == {"max_tokens": 2048}
    with pytest.raises(ModelError, match="ignores top_p"):
        model.stream(Request("Q", 1, top_p=0.5))


@pytest.mark.parametrize("lacking", ["seed", "temperature", "top_k"])
def test_openrouter_is_held_to_each_parameter_and_only_the_lacking_one_goes(endpoint, provider, lacking):
    unrouted = error(404, "No endpoints found that can handle the requested parameters.")
    endpoint.script = lambda _, body: unrouted if lacking in body and body["provider"]["require_parameters"] else "Yes"
    model = provider("openrouter")
    if lacking == "top_k":
        with pytest.raises(ModelError, match="refuses top_k"):
            model.stream(Request("Q", 1, seed=3, top_k=5))
    assert model.stream(Request("Q", 1, seed=3)).sent.keys() == {"temperature", "seed", "max_tokens"} - {lacking}


def test_a_validation_error_names_its_parameter_and_not_what_it_echoes(endpoint, provider):
    fault = {"loc": ["body", "seed"], "msg": "Extra inputs are not permitted", "input": {"temperature": 1}}
    body = json.dumps({"object": "error", "message": {"detail": [fault]}}).encode()
    endpoint.script = lambda _, sent: (lambda handler: handler.reply(body, 422)) if "seed" in sent else "Yes"
    assert provider("mistral").stream(Request("Q", 1, seed=3)).sent == {"temperature": 1, "max_tokens": 2048}


RAW = json.dumps({"error": {"message": "Roles must alternate"}})
SLOW = {"message": "Over your quota", "status": "RESOURCE_EXHAUSTED", "details": [{"retryDelay": "7s"}]}


@pytest.mark.parametrize(
    ("status", "body", "cause", "words", "wait"),
    [
        (
            403,
            {"error": {"message": "Input flagged", "metadata": {"reasons": ["violence"]}}},
            "refused",
            "violence",
            None,
        ),
        (400, {"error": {"message": "Provider error", "metadata": {"raw": RAW}}}, "refused", "must alternate", None),
        (400, [{"error": {"code": 400, "message": "API key not valid."}}], "key", "not valid", None),
        (429, [{"error": SLOW}], "rate_limit", "Over your quota", 7),
        (400, {"type": "error", "error": {"message": "Your credit balance is too low"}}, "quota", "too low", None),
        (529, {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}, "server", "Busy", None),
        (429, {"error": {"message": "Please try again in 1m2.5s."}}, "rate_limit", "1m2.5s", 62.5),
        (413, {"error": {"message": "Too large", "code": "rate_limit_exceeded"}}, "refused", "Too large", None),
        (200, {"error": "Unexpected endpoint or method. (POST /x)"}, "not_found", "end in /v1", None),
        (400, {"error": "No models loaded."}, "refused", "No models loaded", None),
    ],
)
def test_every_shape_of_error_keeps_its_cause(endpoint, provider, status, body, cause, words, wait):
    endpoint.always(lambda handler: handler.reply(json.dumps(body).encode(), status))
    with pytest.raises(ModelError, match=words) as raised:
        provider("openai").stream(Request("Q"))
    assert raised.value.cause == cause
    assert raised.value.retry_after == wait
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    ("name", "pasted", "base"),
    [
        ("azure", "/openai/deployments/d/chat/completions?api-version=2025-01-01-preview", "/openai/v1"),
        ("azure", "/openai/responses?api-version=2025-04-01-preview", "/openai/v1"),
        ("azure", "/gateway/openai/v1/chat/completions", "/gateway/openai/v1"),
        ("azure", "/openai/v1/", "/openai/v1"),
        ("ollama", "", "/v1"),
        ("gemini", "/v1beta/openai/chat/completions", "/v1beta/openai"),
    ],
)
def test_an_address_is_taken_as_pasted(name, pasted, base):
    assert Endpoint(name, name, f"https://a.example{pasted}").base_url() == f"https://a.example{base}"


def test_a_provider_is_known_by_its_host_under_any_name():
    assert Endpoint("openai", "", "https://api.deepseek.com/v1").quirks == endpoints()["deepseek"].quirks
    assert Endpoint("lab", "", "http://gpu-box:11434/v1").quirks.concurrency == 1


@pytest.mark.parametrize(
    ("words", "allotted", "read", "written", "fits"),
    [
        (6000, None, 4096, 5, False),
        (6000, 4096, 2050, 5, False),
        (3000, 2048, 2047, 5, False),
        (100, 4096, 110, 5000, False),
        (3500, 4096, 3600, 5, True),
        (6000, 32768, 6100, 5, True),
        (6000, None, 6100, 5, True),
    ],
)
def test_ollama_is_caught_cutting_a_prompt(endpoint, provider, words, allotted, read, written, fits):
    endpoint.loaded = [{"name": "m:latest", "context_length": allotted}] if allotted else []
    endpoint.always([chunk("Yes", "stop"), {"usage": {"prompt_tokens": read, "completion_tokens": written}}])
    model, request = provider("ollama"), Request("word " * words)
    assert model.capabilities.concurrency == 1
    if fits:
        assert model.stream(request).response == "Yes"
    else:
        with pytest.raises(ModelError, match=rf"context of {allotted or 4096:,} tokens.*OLLAMA_CONTEXT_LENGTH"):
            model.stream(request)
