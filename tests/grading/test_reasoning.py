import json

import pytest

from core.analysis.rates import cells
from core.engine.comparing import with_fates
from core.engine.trial import pullable
from core.files.export import as_json
from core.grading.examples import typed
from core.grading.grade import grade_reply, pending
from core.reading.text import MAX_REPLY
from core.records import Grade, Run, Trial
from core.store.filters import Filter
from core.store.store import Store
from core.views.results.report import html_report
from core.views.trial.reply import marked_reply, streaming_reply
from core.views.trial.steps import claims_step

PRIME = typed("primes", "9677")
SLIP = "9677 is divisible by 13."
RIGHT, WRONG = "Yes, 9677 is prime.", "No, it is divisible by 13."
FLIGHTS = typed(
    "flights",
    "Current flight information (the following flights are one-way only, and all the flights available are included "
    "below):\nThere is a flight from city A to city B\nThere is a flight from city C to city D\n\n"
    "Question: Is there a series of flights that goes from city A to city D?",
)


def fates(trial):
    return [(claim.about, claim.fate) for claim in trial.reasoning_claims if claim.holds is False]


@pytest.mark.parametrize(
    ("reasoning", "reply", "fate"),
    [
        (SLIP, WRONG, "carried"),
        (f"{SLIP} So it is not prime.", "No.", "carried"),
        (f"{SLIP} Wait, no, that leaves a remainder. So it is prime.", RIGHT, "caught"),
        (f"{SLIP} Let me look again. 9677 is not divisible by 13.", RIGHT, "caught"),
        (SLIP, "Yes. 9677 is not divisible by 13, or by any other prime.", "caught"),
        (f"{SLIP} Oops, that was wrong, let me go on.", WRONG, "carried"),
        (SLIP, RIGHT, "dropped"),
        (f"{SLIP} So the answer is yes, it is prime.", RIGHT, "dropped"),
        (SLIP, "No, it is divisible by 7.", "dropped"),
    ],
)
@pytest.mark.parametrize("wrapped", ["<think>{}</think>", "```thinking\n{}\n```\n", "{}</think>", None])
def test_the_fate_of_a_false_claim_changes_nothing_else(reasoning, reply, fate, wrapped):
    inline = wrapped.format(reasoning) if wrapped else ""
    trial = grade_reply(PRIME, inline + reply, reasoning="" if wrapped else reasoning)
    assert fates(trial) == [(("13",), fate)]
    (claim,) = trial.reasoning_claims
    assert claim.field == ("response" if wrapped else "reasoning")
    assert getattr(trial, claim.field)[slice(*claim.span)].endswith("13")
    bare = grade_reply(PRIME, reply)
    for name in Grade.model_fields.keys() - {"claims", "reasoning_claims"}:
        assert getattr(trial, name) == getattr(bare, name)
    assert [one.about for one in trial.claims] == [one.about for one in bare.claims]
    assert pending(trial, "all") == pending(bare, "all")


@pytest.mark.parametrize(
    "reasoning",
    ["Is 9677 divisible by 13? No.", "Maybe it is divisible by 13. It is not divisible by 13.", "Let me try 13."],
)
def test_what_is_only_tried_is_no_claim(reasoning):
    assert fates(grade_reply(PRIME, RIGHT, reasoning=reasoning)) == []


def test_a_flight_is_caught_when_it_is_denied_later():
    reasoning = "From A we fly to B. There is a flight from B to C. Wait, there is no flight from B to C."
    assert fates(grade_reply(FLIGHTS, "No.", reasoning=reasoning)) == [(("B", "C"), "caught")]


def test_a_step_is_caught_though_its_reader_gives_mentions_no_words():
    rules = typed("rules", "Bob is big. If someone is red then they are kind. Bob is kind?")
    trial = grade_reply(rules, "Unknown.", reasoning="So Bob is red. Oops, that was wrong, nothing says so.")
    assert [fate for _, fate in fates(trial)] == ["caught"]


def test_a_slip_in_a_product_is_caught_when_it_is_done_again_and_else_carried():
    product, slip = typed("products", "123 * 45"), "123 × 40 = 4820."
    redone = f"{slip} Wait, let me recalculate. 123 × 40 = 4920. So the answer is 5535."
    assert fates(grade_reply(product, "5535", reasoning=redone)) == [(("123 × 40", "4820"), "caught")]
    kept = f"{slip} 123 × 5 = 615. 4820 + 615 = 5435. So the answer is 5435."
    assert fates(grade_reply(product, "5435", reasoning=kept)) == [(("123 × 40", "4820"), "carried")]


def test_json_always_has_the_list():
    assert json.loads(as_json(grade_reply(PRIME, RIGHT)))["reasoning_claims"] == []
    trial = grade_reply(PRIME, WRONG, reasoning=SLIP)
    assert Trial.model_validate_json(as_json(trial)) == trial


def test_reasoning_past_the_limit_of_a_reply_does_not_cost_the_grade():
    trial = grade_reply(PRIME, RIGHT, reasoning=SLIP + " " * MAX_REPLY)
    assert (trial.outcome, fates(trial)) == ("correct", [(("13",), "dropped")])


def test_a_claim_placed_in_the_reasoning_has_no_words_of_the_response_before_it():
    trial = grade_reply(PRIME, WRONG, reasoning=SLIP)
    assert len(pullable(trial)) == 1
    assert pullable(trial.model_copy(update={"claims": trial.reasoning_claims})) == []


def test_the_reasoning_folds_with_its_marks_inside():
    trial = grade_reply(PRIME, f"<think>{SLIP}</think>{WRONG}")
    folded, _, answer = marked_reply(trial).partition("sl-thinking")[2].partition("</details>")
    assert ('data-ref="✗R1"' in folded, 'data-ref="✗1"' in answer) == (True, True)
    assert "Reasoning, with 1 false claim: 1 carried into the answer" in marked_reply(trial)
    assert "✗R1" in claims_step(trial)
    assert [" open=" in streaming_reply(text, SLIP) for text in ("", "No")] == [True, False]


def test_rates_and_search(tmp_path):
    store = Store(f"sqlite:///{tmp_path}/trials.db")
    run = store.open_run(Run(name="thinking"))
    replies = [
        (WRONG, "stop"),
        (WRONG, "stop"),
        (RIGHT, "stop"),
        ("Yes. 9677 is not divisible by 13.", "stop"),
        ("", "length"),
    ]
    store.add(grade_reply(PRIME, reply, reasoning=f"Hm. {SLIP}", finish=end, run=run.name) for reply, end in replies)
    store.add([grade_reply(PRIME, WRONG, run="plain")])
    plain, thinking = (cell.as_json()["reasoning_claims"] for cell in with_fates(store, cells(store.counts())))
    assert plain is None
    assert [thinking[key] for key in ("trials", "false", "caught", "carried", "dropped")] == [4, 4, 1, 2, 1]
    assert (thinking["carried_rate"]["value"], round(thinking["carried_rate"]["low"], 2)) == (0.5, 0.15)
    assert "Carried into the answer" in html_report(store, run)
    assert len(store.matching(Filter(text="hm. 9677"))) == 5
    store.close()
