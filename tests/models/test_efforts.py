"""A reasoning effort and a system prompt at an endpoint."""

import pytest

from core.models.base import ModelError
from core.models.presets import endpoints
from core.models.registry import open_model
from core.request import Request
from tests.support.endpoint import chunk, error

THINKS = [chunk(reasoning_content="Hmm."), chunk("Yes", "stop")]


def counted(**usage):
    return [chunk("Yes", "stop"), {"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 5, **usage}}]


@pytest.fixture
def provider(endpoint):
    return lambda name: open_model(f"{name}:m", {name: endpoints()[name].at(endpoint.url, "key-1")})


@pytest.mark.parametrize(
    ("name", "level", "sent"),
    [
        ("openai", "high", {"reasoning_effort": "high"}),
        ("openai", "none", {"reasoning_effort": "none"}),
        ("openrouter", "low", {"reasoning": {"effort": "low"}}),
        ("anthropic", "medium", {"thinking": {"type": "enabled", "budget_tokens": 4096}}),
        ("deepseek", "none", {"thinking": {"type": "disabled"}}),
        ("deepseek", "max", {"thinking": {"type": "enabled"}, "reasoning_effort": "max"}),
    ],
)
def test_each_provider_gets_its_own_parameter(endpoint, provider, name, level, sent):
    endpoint.always("Yes" if level == "none" else THINKS)
    exchange = provider(name).stream(Request("Q", effort=level, system="Be brief."))
    (body,) = endpoint.requests
    assert body["messages"] == [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Q"}]
    for held in body, exchange.sent:
        assert {key: held[key] for key in held if key.startswith(("reasoning", "thinking"))} == sent
    assert body["max_tokens"] == (2048 if level == "none" else 16_384)


@pytest.mark.parametrize(("name", "level"), [("deepseek", "medium"), ("anthropic", "minimal"), ("openai", "on")])
def test_a_level_that_a_provider_lacks_is_refused_without_a_call(endpoint, provider, name, level):
    with pytest.raises(ModelError, match=f"has no effort '{level}'. Choose from none, "):
        provider(name).stream(Request("Q", effort=level))
    assert endpoint.requests == []


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("openai", error(400, "Unsupported parameter", param="reasoning_effort")),
        ("openai", error(400, "Unrecognized request argument supplied: reasoning_effort")),
        ("ollama", error(400, '"m" does not support thinking')),
        ("openrouter", error(404, "No endpoints found that can handle the requested parameters.")),
    ],
)
def test_a_refused_effort_is_never_left_out(endpoint, provider, name, refusal):
    endpoint.script = lambda _, body: refusal if body.keys() & {"reasoning", "reasoning_effort"} else "Yes"
    model = provider(name)
    for _ in range(2):
        with pytest.raises(ModelError, match="does not take the effort 'high'") as raised:
            model.stream(Request("Q", effort="high"))
    assert raised.value.fatal
    assert model.stream(Request("Q")).sent["temperature"] == 0


def test_a_temperature_that_is_refused_while_thinking_is_still_sent_to_probes(endpoint, provider):
    refusal = error(400, "`temperature` may only be set to 1 when thinking is enabled.")
    endpoint.script = lambda _, body: refusal if {"thinking", "temperature"} <= body.keys() else "Yes"
    model = provider("anthropic")
    assert model.stream(Request("Q", effort="low")).sent.keys() == {"max_tokens", "thinking"}
    assert model.stream(Request("Q")).sent["temperature"] == 0


@pytest.mark.parametrize(
    ("level", "reply", "words"),
    [
        ("high", "Yes", "shows no reasoning"),
        ("high", counted(completion_tokens_details={"reasoning_tokens": 0}), "shows no reasoning"),
        ("none", THINKS, "reasoned all the same"),
        ("none", "<think>\nHmm.</think> Yes", "reasoned all the same"),
    ],
)
def test_an_ignored_effort_gives_no_reply(endpoint, provider, level, reply, words):
    endpoint.always(reply)
    with pytest.raises(ModelError, match=words):
        provider("llamacpp").stream(Request("Q", effort=level))


def test_a_model_may_skip_its_thinking(endpoint, provider):
    model = provider("vllm")
    for level, reply in (
        ("high", THINKS),
        ("high", "Yes"),
        ("low", counted(completion_tokens_details={"reasoning_tokens": 0})),
        ("none", "<think>\n\n</think>Yes"),
    ):
        endpoint.always(reply)
        assert model.stream(Request("Q", effort=level)).sent["reasoning_effort"] == level


@pytest.mark.parametrize(
    ("usage", "count"),
    [
        ({"completion_tokens_details": {"reasoning_tokens": 4}}, 4),
        ({"completion_tokens_details": {"reasoning_tokens": 0}}, 0),
        ({"completion_tokens_details": None, "reasoning_tokens": 3}, 3),
        ({"total_tokens": 115}, 100),
        ({"total_tokens": 15}, None),
        ({"completion_tokens_details": {"reasoning_tokens": "many"}}, None),
    ],
)
def test_reasoning_tokens_are_the_servers_count(endpoint, provider, usage, count):
    endpoint.always(counted(**usage))
    assert provider("openai").stream(Request("Q")).reasoning_tokens == count
