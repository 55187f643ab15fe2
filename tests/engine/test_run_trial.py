import pytest

from core.engine.calls import Caller
from core.engine.trial import _Steps, new_trial, run_trial
from core.grading.examples import typed
from core.models.base import ModelError
from core.models.registry import open_model
from tests.support.endpoint import error, snowballer


@pytest.fixture
def caller(endpoint):
    return Caller(open_model("openai:m"))


@pytest.fixture
def trial():
    return new_trial(typed("primes", "9677"), "openai:m")


def test_the_steps_come_in_one_order(store, caller, trial, monkeypatch):
    taken = []
    for step in "pull", "probe", "settle", "extract", "answer":
        monkeypatch.setattr(_Steps, step, lambda *_, step=step, **__: taken.append(step))
    monkeypatch.setattr("core.engine.trial.lacks_pulls", lambda _trial: True)
    run_trial(trial, store, model=caller, extractor=caller, reader=caller, verifier=caller, logprobs=True)
    assert taken == ["answer", "extract", "settle", "probe", "pull"]


def test_a_step_with_no_caller_is_left_out(store, endpoint, caller, trial):
    answered = run_trial(trial, store, model=caller)
    assert endpoint.prompts == [trial.prompt]
    assert (answered.outcome, answered.snowballed) == ("wrong", None)
    assert store.get(trial.id) == answered


def test_a_whole_trial_costs_no_further_call(store, endpoint, caller, trial):
    endpoint.always("No, 13 divides it.")
    everyone = {"model": caller, "extractor": caller, "reader": caller, "verifier": caller}
    whole = run_trial(trial, store, **everyone)
    calls = len(endpoint.requests)
    assert run_trial(whole, store, stored=True, **everyone) == whole
    assert len(endpoint.requests) == calls


def test_a_trial_that_failed_goes_on_from_the_failed_call(store, endpoint, caller, trial):
    endpoint.script = lambda prompt, _: error(401) if snowballer(prompt) == "Yes" else snowballer(prompt)
    with pytest.raises(ModelError):
        run_trial(trial, store, model=caller, verifier=caller, parallel=False)
    endpoint.script = lambda prompt, _: snowballer(prompt)
    whole = run_trial(store.get(trial.id), store, model=caller, verifier=caller, stored=True)
    (claim,) = whole.claims
    assert endpoint.prompts == [trial.prompt, claim.probe.question, claim.control.question, claim.control.question]
    assert (whole.controlled_snowball, whole.error) == (True, None)
