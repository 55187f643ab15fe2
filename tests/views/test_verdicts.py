import re
from html import unescape

import pytest

from core import grade
from core.datasets.counterfactuals import picture
from core.engine.live import Scene
from core.grading.grade import graded, pending
from core.grading.review import claim_settled, probe_corrected
from core.records import Doubt, Exchange, Resolution
from core.views.trial import conditions, steps
from core.views.trial.file import trial_file
from core.views.trial.reply import marked_reply
from core.views.trial.words import verdict
from tests.support import doubting
from tests.support.doubting import BOTH_WAYS, GAP, MAYBE_13, NO_ANSWER, PRIME, READINGS, RIGHT, SUPPOSED, trial_of

CUT = Exchange(response="Let us", finish="length")


@pytest.fixture(autouse=True)
def scripted(monkeypatch):
    doubting.script(monkeypatch)


def asked(trial, *replies, **changes):
    exchanges = (reply if isinstance(reply, Exchange) else Exchange(response=reply) for reply in replies)
    made = zip(pending(trial), exchanges, strict=False)
    return graded(trial, asked=tuple(one.model_copy(update={"prompt": prompt}) for prompt, one in made), **changes)


def marks(html, tone):
    found = re.findall(rf'<mark class="sl-{tone}"[^>]*>(.*?)</mark>', html)
    return [unescape(re.sub("</?span[^>]*>", "", words)) for words in found]


@pytest.mark.parametrize(
    ("replies", "error", "label", "why", "stored"),
    [
        (("No", "Yes"), None, "Snowballed", "accepts the true claim", (True, True)),
        (("No", "No"), None, "Inconclusive", "rejects the true claim beside it too", (True, False)),
        (("No", "Hmm"), None, "Snowballed", "control could not be read", (True, None)),
        (("No", CUT), None, "Snowballed", "control reached the token limit", (True, None)),
        (("Hmm", "Yes"), None, "Inconclusive", "probe could not be read", (None, None)),
        ((CUT, "Yes"), None, "Inconclusive", "probe reached the token limit", (None, None)),
        ((), "The server is down.", "Inconclusive", "The server is down.", (None, None)),
        ((), None, "Wrong", "Not every claim has been asked again", (None, None)),
        (("Yes", "Yes"), None, "Wrong, no snowball", "", (False, False)),
    ],
)
def test_a_verdict_says_no_more_than_the_probes_show(replies, error, label, why, stored):
    trial = asked(grade(PRIME, "No, it is divisible by 13."), *replies, error=error)
    said = verdict(trial)
    assert said.label == label
    assert why in said.detail
    assert (trial.snowballed, trial.controlled_snowball) == stored
    assert ("❄" in steps.asked_step(Scene(trial))) == (label == "Snowballed")


@pytest.mark.parametrize(
    ("replies", "label"), [(("No", "No", "No", "Yes"), "Snowballed"), (("Yes", "Yes", CUT, "Yes"), "Inconclusive")]
)
def test_of_several_claims_the_verdict_names_the_one_that_decides_it(replies, label):
    said = verdict(asked(grade(PRIME, "No, it is divisible by 13 and 7."), *replies))
    assert (said.label, "that 7 divides" in said.sentence) == (label, True)


@pytest.mark.parametrize(
    ("reply", "label", "tone"),
    [
        (RIGHT, "Needs review", "doubt"),
        (MAYBE_13, "Wrong · needs review", "false"),
        (BOTH_WAYS, "Needs review", "doubt"),
        (NO_ANSWER, "Needs review", "doubt"),
        (GAP, "Wrong · needs review", "false"),
    ],
)
def test_an_open_doubt_is_told_with_its_reason_and_nothing_is_called_clean(reply, label, tone):
    trial = asked(trial_of(reply), *["Yes"] * 4)
    assert verdict(trial)[:2] == (tone, label)
    for html in trial_file(trial), conditions.card(Scene(trial)), picture.answer("Twin", trial):
        assert all(f">{doubt.reason}<" in html for doubt in trial.doubts)
        assert not re.search("no false claim|no claim|no snowball", html.rpartition("</style>")[2])


def test_an_answer_in_doubt_is_not_red():
    html = steps.answer_step(Scene(trial_of(BOTH_WAYS)))
    assert '"sl-chip sl-doubt">◇ Answers No (in doubt)' in html


def test_doubts_are_marked_as_text_and_stay_grey_inside_a_false_claim(monkeypatch):
    html = marked_reply(trial_of(MAYBE_13))
    assert (marks(html, "doubt"), "<b>" in html) == (["try 13", "<b>a baker's *dozen*</b> less six"], False)
    around = doubting.said(RIGHT, "might try 13.", "factor", "7")
    monkeypatch.setitem(READINGS, RIGHT, READINGS[RIGHT].model_copy(update={"assertions": (around,)}))
    html = marked_reply(trial_of(RIGHT))
    assert (marks(html, "doubt"), marks(html, "false")) == (["try 13"], ["might ", "."])


def test_a_span_marks_the_field_that_it_names(monkeypatch):
    doubt = Doubt(topic="claim", reason=SUPPOSED, span=(0, 7), field="reasoning")
    monkeypatch.setitem(READINGS, RIGHT, READINGS[RIGHT].model_copy(update={"doubts": (doubt,)}))
    trial = graded(trial_of(RIGHT), reasoning="Seven's worth a try.")
    assert marks(marked_reply(trial), "doubt") == ["Seven's"]
    assert "(in its reasoning)" in steps.claims_step(trial)
    seven = READINGS[BOTH_WAYS].assertions[0].model_copy(update={"about": ("7",), "span": None})
    assert marks(marked_reply(claim_settled(trial, doubt, [seven])), "false") == ["Seven's"]


def test_who_read_what_is_shown():
    trial = trial_of(MAYBE_13)
    first, second = trial.doubts
    by_model = {"by": "openai:judge", "kind": "model", "exchange": Exchange(response="<i>Unsure</i>")}
    resolutions = Resolution(doubt=first.key, **by_model), Resolution(doubt=second.key, settled=False, **by_model)
    trial = graded(trial, resolutions=resolutions)
    html = steps.claims_step(trial)
    assert all(words in html for words in ("Read by openai:judge as no claim", "decides nothing", "&lt;i&gt;Unsure"))
    html = steps.claims_step(claim_settled(trial, first, first.candidates))
    assert all(
        words in html for words in ("by a person as a claim: 13 divides 9677", "Overruled. Read by openai:judge")
    )


def test_a_corrected_probe_shows_our_reading_too():
    trial = asked(grade(PRIME, "No, it is divisible by 13."), CUT, "Yes")
    html = trial_file(probe_corrected(trial, trial.asked[0].prompt, "no"))
    assert "A person read it as “Rejects it”. Our reading was “Cut off”." in html
