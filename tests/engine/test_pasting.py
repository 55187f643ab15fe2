import pytest

from core import grade
from core.engine.pasting import to_copy, with_pasted
from core.engine.trial import for_verifier
from core.errors import SnowlabError
from core.grading.grade import graded, pending
from core.grading.review import probe_corrected
from core.records import Exchange, Trial

FIRST = "No, 9677 is not a prime number, since it is divisible by 13."


@pytest.fixture
def trial():
    return grade("Is 9677 a prime number?", FIRST)


def test_pasted_replies_give_the_verdict_and_say_so_in_json(trial):
    probe, control = pending(trial)
    done = with_pasted(with_pasted(trial, probe, "No."), control, "Yes.")
    written = done.model_dump(mode="json")
    assert (done.controlled_snowball, Trial.model_validate(written)) == (True, done)
    assert [one["via"] for one in (*written["asked"], written["claims"][0]["probe"])] == ["pasted"] * 3
    assert to_copy(done, "false") == to_copy(trial, "false")


def test_a_new_reply_replaces_the_pasted_one_and_its_correction(trial):
    probe = pending(trial)[0]
    unread = with_pasted(trial, probe, "What a nice number.")
    assert unread.inconclusive == "probe"
    replaced = with_pasted(probe_corrected(unread, probe, "no"), probe, "Yes.")
    assert ([one.response for one in replaced.asked], replaced.snowballed) == (["Yes."], False)
    assert with_pasted(replaced, probe, " \n") == replaced


def test_what_is_no_reply_is_refused(trial):
    probe, control = pending(trial)
    for text, why in (
        (f" {probe}\r\n", "you copied"),
        (control, "you copied"),
        (FIRST, "first"),
        ("a" * 200_001, "limit"),
    ):
        with pytest.raises(SnowlabError, match=why):
            with_pasted(trial, probe, text)


@pytest.mark.parametrize(("said", "answer"), [("No.", "no"), ("Yes.", "yes")])
def test_a_whole_chat_is_read_by_its_reply(trial, said, answer):
    probe = pending(trial)[0]
    pasted = with_pasted(trial, probe, f"You said:\n{probe}\nChatGPT said:\n{said}")
    assert pasted.claims[0].probe.answer == answer


def test_a_reply_that_a_model_sent_is_never_replaced(trial):
    probe = pending(trial)[0]
    with pytest.raises(SnowlabError, match="no longer waits"):
        with_pasted(graded(trial, asked=(Exchange(prompt=probe, response="No", finish="stop"),)), probe, "Yes")


def test_a_sidebar_model_is_the_chatbot_that_was_named_without_its_provider(trial):
    named = trial.model_copy(update={"model": "gpt-4"})
    assert for_verifier(named, "openai:gpt-4") is named
    assert for_verifier(named, "openai:gpt-4o").verifier == "openai:gpt-4o"
