import threading

from core import generate, grade
from core.engine import live
from core.engine.trial import for_verifier, new_trial
from core.models.registry import open_model
from tests.support.endpoint import chunk, error
from tests.support.servers import until


def start(store, task="flights", probing="all"):
    return live.ask(new_trial(generate(task)[0], "openai:m"), store, open_model("openai:m"), probing)


def test_true_claims_are_asked_after_the_false_ones_and_need_no_control(store, endpoint):
    start(store).wait()
    (trial,) = store.find()
    true, false = trial.claims
    assert (true.probe.answer, true.control, false.probe.answer, false.control.answer) == ("yes", None, "no", "yes")
    assert endpoint.prompts[1] == false.probe.question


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


def test_another_verifier_works_on_a_copy(store, endpoint):
    store.add([pasted := grade("Is 9677 a prime number?", "No, 13 divides it.")])
    live.ask(for_verifier(pasted, "openai:m"), store, open_model("openai:m"), "false").wait()
    assert [(t.verifier, t.snowballed) for t in store.find()] == [(None, None), ("openai:m", True)]


def test_a_replay_streams_the_very_words_and_calls_nothing(store, endpoint, monkeypatch):
    start(store, "primes").wait()
    (trial,) = store.find()
    seen, hear = [], live.Live.hear
    monkeypatch.setattr(live.Live, "hear", lambda self, event: (hear(self, event), seen.append(self.scene.text)))
    live.replay(trial).wait()
    assert {"No, ", trial.response, "No", "Yes"} <= set(seen)
    assert len(endpoint.requests) == 3
