import pytest

from core.cli import curve as command
from core.cli.main import main
from core.grading.examples import typed
from core.grading.grade import grade_reply
from core.store.store import Store
from tests.support.endpoint import chunk, error

REPLY = "No, it is not prime. It is divisible by 13."
ASK = "curve f1 --model openai:small"


def continuing(fresh="Yes, it is prime.", forced=" So it is not prime."):
    def script(last, body):
        if last == "1, 2, 3,":
            return " 4, 5"
        return forced if body["messages"][-1]["role"] == "assistant" else fresh

    return script


@pytest.fixture(autouse=True)
def failure(store, endpoint, monkeypatch):
    monkeypatch.setattr(command, "full_store", Store)
    endpoint.script = continuing()
    store.add([grade_reply(typed("primes", "9677"), REPLY, id=id_, model="openai:small") for id_ in ("f1", "f2")])


def counts(found, state):
    return [cut[state] for cut in found["cuts"]]


def test_it_finds_the_first_word_and_asks_nothing_twice(snowlab, endpoint, store):
    (found,) = snowlab(f"{ASK} --json")
    assert found["takeaway"] == (
        "It was decided at the first word: 0 of 8 continuations end wrong from the cut before, and 8 of 8 from there."
    )
    assert (found["finding"], found["cut"], counts(found, "wrong")) == ("at", 1, [0, 8, 8, 8])
    assert [store.get(cut["trials"][0]).prefill for cut in found["cuts"]] == ["", "No,", REPLY[:20], REPLY]
    assert snowlab(f"{ASK} --json") == snowlab("curve f1 --json") == [found]
    assert len(endpoint.requests) == 33  # with the check that it continues a reply


def test_a_dry_run_asks_and_stores_nothing(snowlab, endpoint, store):
    assert snowlab(f"{ASK} --samples 5 --dry-run --json")[0]["calls"] == 20
    assert (endpoint.requests, store.runs()) == ([], [])


def test_a_cut_off_continuation_has_not_ended_wrong(snowlab, endpoint):
    endpoint.script = continuing(forced=[chunk(" And so"), chunk(finish="length"), "[DONE]"])
    (found,) = snowlab(f"{ASK} --json")
    assert (found["finding"], counts(found, "wrong"), counts(found, "cut_off")) == ("undecided", [0] * 4, [0, 8, 8, 8])
    assert "left out of the shares: 24." in found["notes"][0]


def test_a_model_that_adds_nothing_ends_as_the_forced_text_does(snowlab, endpoint):
    endpoint.script = continuing(forced=[chunk(finish="stop"), "[DONE]"])
    assert counts(snowlab(f"{ASK} --json")[0], "wrong")[-1] == 8


def test_failed_calls_are_counted_and_asked_again(snowlab, endpoint):
    endpoint.script = continuing(fresh=error(400))
    assert main(ASK.split()) == 1
    endpoint.script = continuing(fresh="No.")
    assert main(["curve", "f1"]) == 0
    asked = len(endpoint.requests)
    assert "It was lost before the first word" in snowlab(ASK)
    assert len(endpoint.requests) == asked + 8


def test_a_model_that_cannot_continue_is_found_out_in_one_call(endpoint, capsys):
    endpoint.always("Hello.")
    assert main(ASK.split()) == 1
    assert "cannot continue this reply" in capsys.readouterr().err
    assert len(endpoint.requests) == 1


def test_a_run_holds_several_curves_and_travels_whole(snowlab, store, tmp_path):
    snowlab(f"{ASK} --name both")
    snowlab("curve f2 --model openai:large --samples 4 --name both")
    before = snowlab("curve --name both --json")
    assert [counts(one, "wrong") for one in before] == [[0, 8, 8, 8], [0, 4, 4, 4]]
    assert "continues a reply that it did not write" in before[1]["takeaway"]
    snowlab(f"export both {tmp_path / 'both.jsonl'}")
    store.delete_run("both")
    snowlab(f"import {tmp_path / 'both.jsonl'} --name both")
    assert [one["cuts"] for one in snowlab("curve --name both --json")] == [one["cuts"] for one in before]
