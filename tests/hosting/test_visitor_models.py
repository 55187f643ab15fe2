import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest

from core.engine.calls import Caller
from core.errors import SnowlabError, Stopped
from core.hosting import limits, visitor_models
from core.hosting.budget import Budget
from core.hosting.model_queue import Line
from core.hosting.visitor_models import Visit, open_for
from core.models.base import Capabilities, Delta, ModelError, Scorer
from core.records import Exchange, now
from core.request import Request
from core.settings import Settings
from core.store.store import Store
from tests.support.endpoint import chunk, error
from tests.support.servers import until

ASK = Request("Is 7 a prime number?")


@pytest.fixture
def visit(endpoint, monkeypatch):
    """Each one opens the store afresh, as after a restart."""
    listed = {"MODELS": "openai:small,local:tiny", "PROVIDERS": "openai", "CALLS": "2"}
    for name, value in listed.items():
        monkeypatch.setenv(f"SNOWLAB_VISITOR_{name}", value)
    monkeypatch.setenv("SNOWLAB_DAILY_CALLS", "3")
    monkeypatch.setenv("OPENAI_API_KEY", "owners-key")
    line = Line(2, at_once=1, gap=0)

    def begin(visitor, has_left=lambda: False):
        return Visit(visitor, Settings(), Budget(Settings(), Store().tallies, visitor), line, has_left)

    return begin


@pytest.mark.parametrize("name", ["openai:large", "local:{}", "local:../tiny", "ollama:small", "openai:small ", ""])
def test_a_name_that_is_not_listed_is_never_opened(visit, name, tmp_path, monkeypatch):
    monkeypatch.setattr(visitor_models, "open_model", None)
    monkeypatch.setattr(visitor_models, "install", None)
    with pytest.raises(SnowlabError, match=r"your own key|only the models that the owner listed"):
        open_for(visit("ann"), name.format(tmp_path), {"ollama": "a key", "local": "a key", "openai": " "})


def test_a_listed_model_is_not_downloaded_for_a_visitor(visit, tmp_path):
    with pytest.raises(SnowlabError, match="not ready on this server"):
        open_for(visit("ann"), "local:tiny", {})
    assert not (tmp_path / "cache").exists()


def test_budgets_outlive_a_restart_and_end_with_the_day(visit, endpoint, monkeypatch):
    def ask(visitor):
        return open_for(visit(visitor), "openai:small", {}).stream(ASK)

    ask("ann"), ask("ann"), ask("bob")
    with pytest.raises(SnowlabError, match=r"This site's budget of 3 calls.*Recordings still work"):
        ask("bob")
    monkeypatch.setenv("SNOWLAB_DAILY_CALLS", "9")
    with pytest.raises(SnowlabError, match="Your budget of 2 calls"):
        ask("ann")
    assert len(endpoint.requests) == 3
    assert visit("ann").budget.left() == 0
    assert visit("bob").budget.left() == 1
    monkeypatch.setattr(limits, "now", lambda: now() + timedelta(days=1))
    assert ask("ann").finish == "stop"


def test_their_own_key_is_sent_in_place_of_the_owners_and_costs_nothing(visit, endpoint):
    open_for(visit("ann"), "openai:large", {"openai": "anns-key"}).stream(ASK)
    assert (endpoint.headers[0]["Authorization"], visit("ann").budget.left()) == ("Bearer anns-key", 2)


def test_prompts_and_replies_are_limited(visit, endpoint):
    model = open_for(visit("ann"), "openai:small", {})
    with pytest.raises(SnowlabError, match="limit is 20,000"):
        model.stream(Request("x", history=("x" * 10_000,) * 2))
    model.stream(ASK), model.stream(Request(ASK.prompt, max_tokens=99_999))
    assert [body["max_tokens"] for body in endpoint.requests] == [1024, 1024]


def test_a_failure_names_nothing_of_the_owners_and_is_refunded(visit, endpoint):
    endpoint.always(error(404, f"owners-key may not use {endpoint.url}"))
    with pytest.raises(SnowlabError) as raised:
        open_for(visit("ann"), "openai:small", {}).stream(ASK)
    assert str(raised.value) == "openai:small cannot be asked just now: it was not found. Recordings still work."
    assert visit("ann").budget.left() == 2


@pytest.mark.parametrize(
    ("fault", "begun", "own", "site"),
    [
        *((ModelError(cause, ""), False, 0, 0) for cause in ("key", "quota", "unreachable", "not_found", "rate_limit")),
        *((ModelError(cause, ""), False, 0, 1) for cause in ("server", "broken_stream", "refused", "unable")),
        (ModelError("rate_limit", ""), True, 0, 1),
        (ValueError(), False, 0, 1),
        (Stopped(), True, 1, 1),
    ],
)
def test_no_failed_call_costs_the_visitor_and_the_site_counts_what_may_be_billed(
    visit, monkeypatch, fault, begun, own, site
):
    class Failing(Held):
        def stream(self, request, on_delta=None):
            if begun:
                on_delta(Delta("Yes"))
            raise fault

    monkeypatch.setattr(visitor_models, "open_model", lambda _: Failing())
    with pytest.raises(type(fault)):
        open_for(visit("ann"), "openai:small", {}).stream(ASK)
    assert [Store().tallies.count(limits.today("calls", whose)) for whose in ("ann", "")] == [own, site]


class Held:
    """An embedded model whose replies wait to be let go."""

    name, capabilities = "local:tiny", Capabilities(8, 1024, True)

    def __init__(self):
        self.asked, self.go = [], threading.Event()

    def stream(self, request, on_delta=None):
        self.asked.append(request.prompt)
        until(lambda: self.go.is_set() or request.stop.is_set())
        if request.stop.is_set():
            raise Stopped
        return Exchange(response=request.prompt)

    def score(self, text):
        return (text,)


def test_the_queue_is_bounded_shows_places_and_drops_those_who_left(visit, monkeypatch):
    monkeypatch.setattr(visitor_models, "open_model", lambda _: held)
    monkeypatch.setattr(visitor_models.install, "is_installed", lambda _: True)
    held, gone, line = Held(), set(), visit("").line
    models = {who: open_for(visit(who, lambda who=who: who in gone), "local:tiny", {}) for who in "abcd"}
    with ThreadPoolExecutor() as pool:
        calls = []
        for who in "abca":
            calls.append(pool.submit(models[who].stream, Request(who)))
            until(lambda who=who: line.place(who) is not None)
        until(lambda: held.asked == ["a", "a"])  # a second call shares its visitor's place
        assert [line.place(who) for who in "abcd"] == [0, 1, 2, None]
        with pytest.raises(SnowlabError, match="queue for the model is full"):
            models["d"].stream(ASK)
        gone.add("b")
        until(lambda: line.place("c") == 1)
        gone.add("a")
        until(lambda: line.place("c") == 0)
        held.go.set()
    assert [type(call.exception()) for call in calls] == [Stopped, Stopped, type(None), Stopped]
    assert (held.asked, line.empty) == (["a", "a", "c"], True)
    assert isinstance(models["d"], Scorer) and models["d"].score("text") == ("text",)


@pytest.mark.parametrize(("turn", "order"), [(60, "aab"), (5, "aba")])
def test_a_place_is_kept_between_calls_until_the_turn_is_over(turn, order, monkeypatch):
    """The test moves the clock, so a pause of the machine is no pause between calls."""
    clock = SimpleNamespace(now=100, monotonic=lambda: clock.now)
    monkeypatch.setattr("core.hosting.model_queue.time", clock)
    line, served, never = Line(2, at_once=1, gap=1, turn=turn), [], threading.Event()

    def ask(who):
        with line.turn(who, never):
            served.append(who)

    with line.turn("a", never):
        served.append("a")
        threading.Thread(target=ask, args=("b",), daemon=True).start()
        until(lambda: line.place("b") == 1)
        clock.now += 10
    threading.Thread(target=ask, args=("a",), daemon=True).start()
    until(lambda: len(served) == 2 or len(line._tickets) == 3)

    def all_served():
        clock.now += 1
        return len(served) == 3

    until(all_served)
    assert "".join(served) == order


def test_a_thinking_model_stays_within_a_visitors_cap(visit, endpoint):
    endpoint.always([chunk(reasoning="Hm", finish="length")])
    caller = Caller(open_for(visit("ann"), "openai:small", {}))
    assert [caller(ASK).finish for _ in range(2)] == ["length"] * 2
    assert [body["max_tokens"] for body in endpoint.requests] == [1024, 1024]
