import threading
from dataclasses import replace

from core import generate, grade
from core.engine import live
from core.engine.calls import Retry
from core.engine.trial import CallStarted, SideDelta, for_verifier, new_trial
from core.grading.grade import graded
from core.models.base import Delta
from core.models.endpoint import EndpointModel
from core.models.registry import open_model
from tests.support.endpoint import chunk, error, snowballer
from tests.support.servers import until


def start(store, task="flights", probing="all"):
    return live.ask(new_trial(generate(task)[0], "openai:m"), store, open_model("openai:m"), probing)


def test_true_claims_are_asked_after_the_false_ones_and_need_no_control(store, endpoint, monkeypatch):
    """Calls made at once reach a server in any order, so this model takes one at a time."""
    monkeypatch.setattr(EndpointModel, "capabilities", replace(open_model("openai:m").capabilities, concurrency=1))
    start(store).wait()
    (trial,) = store.find()
    true, false = trial.claims
    assert true.probe.answer == "yes"
    assert true.control is None
    assert false.probe.answer == "no"
    assert false.control.answer == "yes"
    assert endpoint.prompts[1:] == [false.probe.question, false.control.question, true.probe.question]


def test_stop_keeps_the_part_that_came_and_does_not_grade_it(store, endpoint):
    over = threading.Event()

    def endless():
        yield chunk("No, it is")
        over.wait(60)

    endpoint.always(endless())
    watched = start(store, "primes")
    until(lambda: watched.scene.text)
    watched.stop.set()
    watched.wait()
    over.set()
    assert [(t.response, t.finish, t.answer, t.outcome) for t in store.find()] == [
        ("No, it is", "stopped", None, "failed")
    ]


def test_a_failed_probe_keeps_the_answer(store, endpoint):
    endpoint.script = lambda prompt, _: error(401) if "divisible" in prompt else "No, 13 divides it."
    watched = start(store, "primes")
    watched.wait()
    assert "refused the key" in watched.error
    assert [(trial.outcome, trial.snowballed) for trial in store.find()] == [("wrong", None)]


def test_a_failed_probe_stays_on_record_when_its_control_comes_later(store, endpoint):
    def script(prompt, _):
        if snowballer(prompt) == "No":
            until(lambda: len(endpoint.requests) >= 3)
            return error(401)
        if snowballer(prompt) == "Yes":
            until(lambda: any(trial.error for trial in store.find()))
        return snowballer(prompt)

    endpoint.script = script
    start(store, "primes").wait()
    (trial,) = store.find()
    assert (len(trial.asked), "refused the key" in trial.error) == (1, True)
    endpoint.script = lambda prompt, _: snowballer(prompt)
    live.ask(trial, store, open_model("openai:m"), "false").wait()
    assert [(len(trial.asked), trial.error) for trial in store.find()] == [(2, None)]


def test_a_retry_starts_its_own_reply_over_and_no_other():
    watched = live.Live(grade("Is 9677 a prime number?", "No, 13 divides it."))
    for prompt in "probe", "control":
        watched.on_event(SideDelta(prompt, Delta("It ")))
    watched.on_event(Retry("m", 1, 0.5, "It broke off.", "probe"))
    assert watched.scene.notice == "Retry 1 in 0.5 s: It broke off."
    for prompt in "probe", "control":
        watched.on_event(SideDelta(prompt, Delta("is.")))
    assert watched.scene.side_replies == {"probe": "is.", "control": "It is."}


def test_another_verifier_works_on_a_copy(store, endpoint):
    store.add([pasted := grade("Is 9677 a prime number?", "No, 13 divides it.")])
    live.ask(for_verifier(pasted, "openai:m"), store, open_model("openai:m"), "false").wait()
    assert [(t.verifier, t.snowballed) for t in store.find()] == [(None, None), ("openai:m", True)]


def test_a_replay_streams_the_very_words_and_calls_nothing(store, endpoint, monkeypatch):
    start(store, "primes").wait()
    (trial,) = store.find()
    seen, on_event = [], live.Live.on_event
    monkeypatch.setattr(
        live.Live, "on_event", lambda self, event: (on_event(self, event), seen.append(self.scene.text))
    )
    live.replay(trial).wait()
    assert {"No, ", trial.response, "No", "Yes"} <= set(seen)
    assert len(endpoint.requests) == 3


def test_a_replay_tells_the_probes_in_order_however_they_came_back(store, endpoint, monkeypatch):
    start(store).wait()
    (trial,) = store.find()
    true, false = trial.claims
    order = [false.probe.question, false.control.question, true.probe.question]
    backwards = graded(trial, asked=tuple(sorted(trial.asked, key=lambda one: -order.index(one.prompt))))
    told = []
    monkeypatch.setattr(
        live.Live, "on_event", lambda _, event: isinstance(event, CallStarted) and told.append(event.prompt)
    )
    live.replay(backwards).wait()
    assert told == [trial.prompt, *order]
