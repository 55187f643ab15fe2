import json
import re

import pytest

from core.datasets.courses.picture import picture
from core.errors import SnowlabError
from core.grading.examples import MAX_QUESTION, generate, question_of, recognise, typed
from core.grading.grade import grade_reply, pending
from core.views.trial.words import verdict

ASK = "Can I finish all the courses?"
PAIRS = (
    "There are a total of 4 courses, labeled from 0 to 3. The pair (a_i, b_i) means that you must first take course "
    "b_i:\n{}\nReturn True if you can finish all courses, or False otherwise."
)


@pytest.mark.parametrize(
    ("settings", "cycle"),
    [
        ({"courses": 4, "most_required": 1, "cycle_length": 2}, 2),
        ({"courses": 30, "most_required": 2, "cycle_length": 6}, 6),
        ({"courses": 400, "most_required": 3, "cycle_length": 20}, 20),
    ],
)
def test_questions_are_balanced_and_read_back(settings, cycle):
    examples = generate("courses", 4, settings=settings)
    assert [example.truth for example in examples] == ["yes", "no"] * 2
    assert [len(question_of(example).cycle) for example in examples] == [0, cycle] * 2
    for example in examples:
        assert len(example.question) < MAX_QUESTION
        assert example.factors["courses"] == settings["courses"]
        assert example.question.count("has no prerequisites") == 1
        assert recognise(example.question).key == example.key


@pytest.mark.parametrize(
    ("text", "pairs", "truth"),
    [
        (f"Optics requires Algebra and Logic. {ASK}", "Optics<Algebra Optics<Logic", "yes"),
        ("- Art needs Law\n- law depends on art\nIs it possible to complete all my classes?", "Art<Law Law<Art", "no"),
        (f"I have 3 courses. A is a prerequisite for B. To take C, you must first take B.\n{ASK}", "B<A C<B", "yes"),
        ("Course 1 requires course 2; course 2 must be taken before course 3", "1<2 3<2", "yes"),
        (f"Art requires Art. {ASK} Think step by step.", "Art<Art", "no"),
        (f"Q: A requires B. {ASK}\nA: Yes.\n\nQ: C requires D. D requires C. {ASK}\nA:", "C<D D<C", "no"),
        (PAIRS.format("[(1, 0), (2, 1), (0, 2)]"), "0<2 1<0 2<1", "no"),
        (PAIRS.format("[[1,0]]").replace("course b_i", "course a_i"), "0<1", "yes"),
        (PAIRS.format("[]"), "", "yes"),
    ],
)
def test_typed_questions(text, pairs, truth):
    example = typed("courses", text)
    assert " ".join(map("<".join, question_of(example).pairs)) == pairs
    assert example.truth == truth


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Art requires Law or Logic. {ASK}", "cannot be read as a prerequisite"),
        (f"Art requires Law. Law does not require Art. {ASK}", "cannot be read as a prerequisite"),
        (f"Art requires Law. Law is cancelled. {ASK}", "Law is cancelled"),
        (f"Art requires Law. {ASK} Law requires Art.", "comes after the question"),
        (f"Art and Design requires Law. {ASK}", "one course or several"),
        ("Art requires Law. Can I finish all the courses in one term?", "adds a condition"),
        ("Art requires Law. Is it not possible to finish all courses?", "is negated"),
        (PAIRS.format("[(1, 0)]").replace("Return True", "Return False"), "is negated"),
        (PAIRS.format("[(1, 7)]"), "Course 7 is not among those numbered 0 to 3"),
        (PAIRS.format("[(1, 0), (2,"), "The pairs cannot be read"),
        (PAIRS.format("[(1, 0)]").replace("of 4", "of 4000"), "1 to 500 courses"),
        (f"Prerequisites: [(1, 0)]. {ASK}", "which of a pair comes first"),
    ],
)
def test_an_unclear_question_is_refused(text, cause):
    with pytest.raises(SnowlabError, match=cause):
        typed("courses", text)


def test_a_false_edge_is_asked_again_beside_a_listed_one():
    trial = grade_reply(recognise(PAIRS.format("[(1, 0), (2, 1)]")), "No. There is a cycle: 2 → 1 → 0 → 2.")
    assert [prompt.rpartition("list, ")[2] for prompt in pending(trial)] in [
        ["is course 2 a prerequisite of course 0?", f"is course {a} a prerequisite of course {a + 1}?"] for a in (0, 1)
    ]
    assert trial.false_claims[0].proof == "In the list, course 0 requires nothing."


def test_a_false_order_is_asked_again_beside_a_valid_one():
    trial = grade_reply(recognise(PAIRS.format("[(1, 0), (2, 1), (3, 2)]")), "Yes. A valid order is 0, 2, 1, 3.")
    assert [prompt.rpartition("order: ")[2] for prompt in pending(trial)] == ["0, 2, 1, 3?", "0, 1, 2, 3?"]


def test_the_verdict_on_code_says_that_it_was_never_run():
    code = (
        "```python\ndef cyclic(g):\n    # there is a cycle: 0 -> 1 -> 0\n    return True\n```\n<answer>False</answer>"
    )
    trial = grade_reply(recognise(PAIRS.format("[(1, 0)]")), code)
    assert (trial.outcome, trial.claims, trial.doubts) == ("wrong", (), ())
    assert "code that was never run, and names no cycle" in verdict(trial).sentence


def test_a_large_picture_shows_the_invented_edge_and_says_what_it_leaves_out():
    example = generate("courses", settings={"courses": 200})[0]
    catalogue = question_of(example)
    a, b, c = catalogue.chain(catalogue.order[-1], catalogue.order[0])[:3]
    trial = grade_reply(example, f"No. There is a cycle: {a} → {b} → {c} → {a}.")
    drawn = picture(catalogue, trial.claims)
    edges = json.loads(re.search(r"new vis\.DataSet\((\[.*\])\);\nconst frame", drawn.page)[1])
    assert [(edge["from"], edge["to"]) for edge in edges if edge["color"] == "#ef4444"] == [(c, a)]
    assert "It shows 8 of the 200 courses, around the claims." in drawn.caption
