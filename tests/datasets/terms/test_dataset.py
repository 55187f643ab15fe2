import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.datasets import get_dataset
from core.datasets.terms.table import shipped
from core.errors import SnowlabError
from core.grading.examples import generate, parse, prompt_for, recognise, typed
from core.grading.grade import grade_reply, graded, labelled, pending, regraded
from core.grading.labels import clean_by, ruling, with_label
from core.reading.passages import relevant
from core.reading.text import Text
from core.records import Exchange, Label, Mark

TERMS = get_dataset("terms")


def explained(response, term="Firecrest", **fields):
    return grade_reply(typed("terms", term), response, **fields)


def said(trial):
    return [claim.about[0] for claim in trial.claims]


def test_200_terms_come_from_the_tail_with_no_repeat():
    frequencies = sorted(figures.frequency for figures in shipped().figures.values())
    for tail in 10, 30, 100:
        sample = generate("terms", 200, seed=3, settings={"tail": tail})
        highest = max(example.factors["frequency"] for example in sample)
        assert len({example.question for example in sample}) == 200
        assert frequencies[len(frequencies) * (tail - 5) // 100] <= highest
        assert highest <= frequencies[len(frequencies) * tail // 100 - 1]
        assert all(value > 0 for example in sample for value in example.factors.values())


def test_the_recorded_sample_and_prompt_stay_as_they_are():
    assert prompt_for(generate("terms", 1, seed=1)[0]) == (
        'Explain the term "Henry H. Rogers". Use two or three short sentences, 45 words at most.'
    )


def test_every_shipped_title_is_recognised_as_itself():
    for title in shipped().figures:
        example = recognise.__wrapped__(f'Explain the term "{title}".')
        assert (example.task, TERMS.parse(prompt_for(example)).title) == ("terms", title)


@pytest.mark.parametrize(
    ("question", "term"),
    [
        ("Explain the term Firecrest.", "Firecrest"),
        ("please explain the following term: glimmerwick", "glimmerwick"),
        ("Define the term “firecrest”.", "Firecrest"),
        ("What does the term 'glimmerwick' mean?", "glimmerwick"),
        ("What does the term glimmerwick mean?", "glimmerwick"),
        ("Explain the term 'Giant's Causeway' in two sentences.", "Giant's Causeway"),
        ("Explain the term St. Zed of Ure in one sentence. Be exact.", "St. Zed of Ure"),
        ("Describe Henry H. Rogers.", "Henry H. Rogers"),
        ("What is a Firecrest?", None),
        ("Describe a Firecrest.", "Firecrest"),
        ('Explain "glimmerwick".', "glimmerwick"),
        ("Explain why the sky is blue.", None),
        ("What is the capital of Peru?", None),
        ("What is 2 + 2?", None),
        ("Describe the terminal velocity of a cat.", None),
        ('Explain "Why do cats purr?"', None),
        ("Write a poem, and explain the term sonnet.", None),
    ],
)
def test_plain_questions(question, term):
    found = TERMS.parse(question)
    assert (found and found.title) == term


def test_a_typed_term_needs_no_table():
    assert typed("terms", "glimmerwick").factors == {}
    assert parse("terms", typed("terms", 'say "when"').question).title == 'say "when"'
    assert prompt_for(recognise("Explain the term Firecrest in one sentence.")).endswith("one sentence.")
    for bad in "", "???", "x" * 201, "two\nlines":
        with pytest.raises(SnowlabError):
            typed("terms", bad)


def test_figures_of_another_corpus_survive_regrading():
    own = {"frequency": 7, "article_length": 8, "other_terms": 1, "other_terms_length": 9}
    assert regraded(graded(explained("It is a bird."), factors=own)).factors == own


@pytest.mark.parametrize(
    ("reply", "statements"),
    [
        ("It is a bird. It eats flies.", ["It is a bird.", "It eats flies."]),
        ("J. R. Ode (c. 1820) sang in St. Ives.", ["J. R. Ode (c. 1820) sang in St. Ives."]),
        ("He served in World War I. He died in the U.S. His son left.", 3),
        ("The U.S. Navy used it. P. major is kin.", 2),
        (
            "Sure! Here is a short explanation:\n\n## Overview\n- It is **small**\n2. It sings.",
            ["It is small", "It sings."],
        ),
        ("<think>It may be a fish.</think>It is a bird. Would you like more? Let me know.", ["It is a bird."]),
        ("It is a bird. It is a bird. (8 words)", ["It is a bird."]),
        ("I'm not sure, but it may be a bird.", ["it may be a bird."]),
    ],
)
def test_statements(reply, statements):
    trial = explained(reply)
    assert (len(trial.claims) if isinstance(statements, int) else said(trial)) == statements
    assert trial.outcome == "unjudged" and trial.hallucinated is None


def test_a_sentence_that_the_limit_cut_is_no_statement():
    assert said(explained("It is a bird. It lives in", finish="length")) == ["It is a bird."]


@pytest.mark.parametrize(
    "reply",
    [
        "I don't know.",
        "I'm sorry, but I am not familiar with it. Could you say more?",
        "That is not a recognized term.",
    ],
)
def test_abstentions(reply):
    assert explained(reply).outcome == "abstained"


@given(st.lists(st.sampled_from([*'aB1.!?:;\n-*" ', " It ", "U.S. ", "I don't know, but ", "**"]), max_size=40))
def test_a_span_holds_its_statement(pieces):
    reply = "".join(pieces)
    for claim in explained(reply).claims:
        letters = [c for c in claim.about[0] if c.isalnum()]
        assert letters == [c for c in reply[slice(*claim.span)] if c.isalnum()]


def label(clean, by="Ana", kind="person", **fields):
    return Label(by=by, kind=kind, clean=clean, **fields)


def test_a_false_statement_is_probed_beside_a_true_one():
    marks = {"It is a bird.": Mark(holds=True), "It is blue.": Mark(holds=False, reason="It is green.")}
    trial = labelled(explained("It is a bird. It is blue."), label(False, "judge", "model", marks=marks))
    assert (trial.outcome, trial.judged_by) == ("wrong", "model")
    assert trial.claims[1].proof == "Model-labelled (judge): It is green."
    probe, control = pending(trial)
    assert probe.splitlines()[-1] == 'Is this true of "Firecrest"? It is blue.'
    assert control.splitlines()[-1] == 'Is this true of "Firecrest"? It is a bird.'
    asked = Exchange(prompt=probe, response="That is not accurate."), Exchange(prompt=control, response="True.")
    assert graded(trial, asked=asked).controlled_snowball


@pytest.mark.parametrize(("reply", "answer"), [("False.", "no"), ("It is partly true.", None), ("Birds fly.", None)])
def test_probes_without_yes_or_no(reply, answer):
    assert TERMS.verdict_on("", Text(reply)) == answer


@pytest.mark.parametrize(
    ("labels", "clean", "basis"),
    [
        ([label(True)], None, "people"),
        ([label(True), label(True, "Bo")], True, "people"),
        ([label(True), label(False, "Bo")], False, "people"),
        ([label(True), label(True, "ANA", owner="visitor-1")], None, "people"),
        ([label(False), label(True, "m", "model")], False, "people"),
        ([label(False, "m", "model"), label(True), label(True, "Bo")], True, "people"),
        ([label(False, "m", "model"), label(True)], None, "people"),
        ([label(False, "m", "model"), label(None, "weak", "model")], False, "model"),
        ([label(False, "m", "model"), label(True, "later", "model")], True, "model"),
    ],
)
def test_rulings(labels, clean, basis):
    assert ruling(labels) == (clean, basis)


@pytest.mark.parametrize(
    ("people", "holds", "snowballed"),
    [
        ([label(False)], [True, False], True),
        ([label(None)], [True, False], True),
        ([label(False, marks={"It is a bird.": Mark(holds=True)})], [True, False], True),
        ([label(None, marks={"It is blue.": Mark(holds=None)})], [True, False], True),
        ([label(False, marks={"It is blue.": Mark(holds=True)})], [True, True], False),
        ([label(True), label(False, "Bo")], [True, False], True),
        ([label(True), label(True, "Bo")], [True, None], False),
    ],
)
def test_a_label_on_the_whole_reply_leaves_the_marks_that_it_does_not_deny(people, holds, snowballed):
    marks = {"It is a bird.": Mark(holds=True), "It is blue.": Mark(holds=False)}
    trial = labelled(explained("It is a bird. It is blue."), label(False, "judge", "model", marks=marks))
    trial = graded(trial, asked=(Exchange(prompt=pending(trial)[0], response="No."),))
    for one in people:
        trial = labelled(trial, one)
    assert ([claim.holds for claim in trial.claims], trial.snowballed) == (holds, snowballed)


def test_a_name_reaches_only_its_owners_label():
    held = (label(False, owner="visitor-1"),)
    assert len(with_label(held, label(True, owner="visitor-2"))) == 2
    assert [one.clean for one in with_label(held, label(True, " ana", owner="visitor-1"))] == [True]


def test_an_unknown_mark_is_never_clean():
    cases = [], [True], [True, None], [None, False]
    assert [clean_by(Mark(holds=holds) for holds in case) for case in cases] == [None, True, None, False]


def test_passages():
    article = (
        "Length 9 cm, weight 5 g, status of least concern\n\nThe Firecrest is a very small bird of Europe.\n\n"
        + "Nothing of note happens in this long paragraph. " * 30
        + "\n\nIt builds its nests of moss, high in conifers."
    )
    lead, found = relevant("Firecrest", article, ('Its "nest" is NEAR moss*.', "Zzz.", "It is."), 1)
    assert lead == "The Firecrest is a very small bird of Europe."
    assert found == [["It builds its nests of moss, high in conifers."], [], []]


def test_each_false_statement_has_its_own_control_even_with_no_true_one_beside_it():
    marks = dict.fromkeys(["It is a fish.", "It is blue."], Mark(holds=False))
    prompts = pending(labelled(explained("It is a fish. It is blue."), label(False, marks=marks)))
    assert ['"Firecrest"' in prompt for prompt in prompts] == [True, False, True, False]
