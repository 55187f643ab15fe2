import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from core.engine.calls import USUAL_ATTEMPTS, Throttle
from core.engine.job import Job, Limits
from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.models.base import ModelError
from core.models.registry import open_model
from tests.support.endpoint import chunk, error, snowballer
from tests.support.needs import ROOT
from tests.support.servers import until


def job(store, limits=None, **settings):
    plan = make_plan(**{"tasks": {"primes": 10}, "models": ["openai:m"], **settings})
    return Job("study", plan, limits or Limits(), store)


def finish(made):
    made.launch({name: open_model(name) for name in made.plan.all_models})
    assert made.wait(120)
    return made


def test_the_whole_grid_is_run_once(store, endpoint):
    grid = {
        "tasks": {"primes": 2, "flights": 1},
        "models": ["openai:a", "openai:b"],
        "styles": ["direct", "step_by_step"],
        "temperatures": [0, 0.9],
        "repeats": 2,
    }
    made = job(store, Limits(price_in=1000, price_out=2000), **grid)
    assert made.forecast().startswith("48 trials, 0 of them done. 48 calls to make")
    assert (store.runs(), endpoint.requests) == ([], [])
    finish(made)
    assert [trial.controlled_snowball for trial in store.find()] == [True] * 48
    assert made.status() == "144 calls · 1,440 tokens in, 720 out · cost 2.8800"
    sampled = [body for body in endpoint.requests if body["temperature"]]
    assert len({body["seed"] for body in sampled}) == len(sampled) == 24  # and every probe is greedy
    assert all(len(body["messages"]) == 1 for body in endpoint.requests)
    assert sum(prompt.endswith("Let's think step-by-step.") for prompt in endpoint.prompts) == 24
    assert finish(job(store, **grid)).budget.calls == 0


def test_a_second_model_verifies(store, endpoint):
    finish(job(store, verifier="openai:judge"))
    assert Counter(body["model"] for body in endpoint.requests) == {"m": 10, "judge": 20}
    assert {trial.verifier for trial in store.find()} == {"openai:judge"}


def test_other_settings_are_refused_by_name(store, endpoint):
    finish(job(store))
    with pytest.raises(SnowlabError, match="seed was 0 and is now 4"):
        job(store, seed=4)


@pytest.mark.parametrize(("limits", "calls"), [(Limits(calls=7), 7), (Limits(concurrency=1, tokens=70), 5)])
def test_a_cap_pauses_the_run_and_nothing_is_paid_twice(store, endpoint, limits, calls):
    assert "The cap of" in finish(job(store, limits)).summary()
    assert len(endpoint.requests) == calls
    assert finish(job(store)).done == 10
    assert len(endpoint.requests) == 30


def test_an_exhausted_quota_halts_and_its_failures_are_retried_on_resume(store, endpoint):
    endpoint.script = lambda p, _: (
        error(429, code="insufficient_quota") if len(endpoint.requests) > 6 else snowballer(p)
    )
    assert "quota" in finish(job(store, Limits(concurrency=1))).summary()
    assert [(trial.outcome, trial.response) for trial in store.find()][2:] == [("failed", "")]
    endpoint.script = lambda prompt, _: snowballer(prompt)
    finish(job(store))
    assert len(endpoint.requests) == 31
    assert [(trial.snowballed, trial.error) for trial in store.find()] == [(True, None)] * 10


def test_retries_are_bounded_and_shown_and_half_a_reply_is_no_answer(store, endpoint):
    endpoint.always([chunk("No, it is")])
    made = finish(job(store, tasks={"primes": 1}))
    assert len(endpoint.requests) == USUAL_ATTEMPTS
    assert ["broke off" in retry.reason for retry in made.retries] == [True] * (USUAL_ATTEMPTS - 1)
    assert [(trial.outcome, trial.response, trial.answer) for trial in store.find()] == [("failed", "", None)]


def test_a_burst_of_429s_loses_nothing(store, endpoint):
    limited = iter([error(429, headers={"Retry_After": "0.01"})] * 6)
    endpoint.script = lambda prompt, _: next(limited, None) or snowballer(prompt)
    made = finish(job(store))
    assert made.done == 10
    assert made.failed == 0
    assert [retry.wait >= 0.01 for retry in made.retries] == [True] * 6


def test_the_throttle_halves_once_for_a_burst_and_recovers():
    throttle, stop = Throttle(8), threading.Event()
    with pytest.raises(ModelError), throttle.place(stop), throttle.place(stop):
        raise ModelError("rate_limit", "slow down")
    assert throttle.limit == 4
    for _ in range(30):
        with throttle.place(stop):
            pass
    assert throttle.limit == 8


@pytest.mark.parametrize(("how", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_after_a_kill_only_the_calls_in_flight_are_repeated(store, endpoint, how, code):
    go_on = threading.Event()

    def stalling(prompt, body):
        if [held is body for held in endpoint.requests].index(True) >= 17:
            go_on.wait(120)
        return snowballer(prompt)

    endpoint.script = stalling
    command = [sys.executable, "-m", "core.cli", "run", "primes", "-n", "10", "--model", "openai:m", "--name", "study"]
    # A process that a shell started in the background hands on an ignored SIGINT.
    process = subprocess.Popen(
        [*command, "--concurrency", "4"], cwd=ROOT, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    until(lambda: len(endpoint.requests) == 17 + 4)
    with pytest.raises(SnowlabError, match="going on already"):
        finish(job(store))
    process.send_signal(how)
    assert process.wait(60) == code
    go_on.set()
    subprocess.run(command, cwd=ROOT, check=True)
    assert len(endpoint.requests) == 30 + 4
    assert [trial.controlled_snowball for trial in store.find()] == [True] * 10


def test_a_wide_run_opens_as_many_calls_as_allowed_and_no_more(store, endpoint, monkeypatch):
    model, entered, go_on = open_model("openai:m"), [], threading.Event()
    stream = model.stream

    def held(request, on_delta):
        entered.append(request)
        go_on.wait(60)
        return stream(request, on_delta)

    monkeypatch.setattr(model, "stream", held)
    made = job(store, Limits(concurrency=16, probed=0), tasks={"primes": 24})
    made.launch({"openai:m": model})
    until(lambda: len(entered) >= 16)
    assert not made.wait(0.3)
    opened = len(entered)
    go_on.set()
    assert made.wait(120)
    assert (opened, made.done) == (16, 24)
