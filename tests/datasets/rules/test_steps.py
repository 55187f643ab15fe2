import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import steps
from core.datasets import get_dataset
from core.datasets.rules import picture
from core.datasets.rules.check import check
from core.datasets.rules.english import sentence
from core.datasets.rules.proofwriter import model_of
from core.grading.examples import generate, parse, typed
from core.grading.grade import corrected, grade_reply, graded, pending, questions_for
from core.records import Assertion, Exchange, Reading
from core.views.trial.words import verdict

RULES = get_dataset("rules")
THEORY = (
    "Mia is keen. Mia is old. Zoe is not keen. The kite watches Mia. All keen people are swift. "
    "If someone is swift and old then they are not late. If something watches Mia then it is late. "
    "If someone is not late then they admire the kite."
)
EXAMPLE = typed("rules", f"{THEORY} Mia is late?")


def found(reply, **fields):
    return [(claim.kind, *claim.about, claim.holds) for claim in grade_reply(EXAMPLE, reply, **fields).claims]


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("**Mia** is both keen and old.", [("fact", "Mia is keen", True), ("fact", "Mia is old", True)]),
        ("We know that Zoe is old.", [("fact", "Zoe is old", False)]),
        (
            "Zoe isn't keen, so she cannot be swift.",
            [("fact", "Zoe is not keen", True), ("conclusion", "Zoe is not swift", False)],
        ),
        (
            "Since Mia is keen, she must be swift.",
            [("fact", "Mia is keen", True), ("conclusion", "Mia is swift", True)],
        ),
        ("Mia, being keen, is old.", [("fact", "Mia is keen", True), ("fact", "Mia is old", True)]),
        ("Mia is watched by the kite.", [("fact", "The kite watches Mia", True)]),
        ("The kite watches itself.", [("fact", "The kite watches the kite", False)]),
        ("Mia is purple. Ivy is tall.", [("fact", "Mia is purple", False), ("fact", "Ivy is tall", False)]),
        ("1. Mia is swift. (Given)", [("given", "Mia is swift", False)]),
        ("Anyone who is keen is swift.", [("rule", "If someone is keen then they are swift", True)]),
        ("All swift people are keen.", [("rule", "If someone is swift then they are keen", False)]),
        ("Swift things are not late.", [("rule", "If someone is swift then they are not late", False)]),
        ("Keen, old people are not late.", [("rule", "If someone is keen and old then they are not late", True)]),
        ("If Zoe is keen, then she is swift.", [("rule", "If Zoe is keen then Zoe is swift", True)]),
        ("If Mia is old, it means that she is swift.", [("rule", "If Mia is old then Mia is swift", False)]),
        ("The only way Zoe could be swift is if she is keen.", [("rule", "If Zoe is keen then Zoe is swift", True)]),
        (
            "Mia is swift because she is old.",
            [("inference", "Mia is swift, because Mia is old", False), ("fact", "Mia is old", True)],
        ),
        ("Nothing shows that Zoe is keen.", [("unproved", "Zoe is keen", True)]),
        ("There is no information given that Zoe is old.", []),
        ("We don't know if Zoe is keen or old.", [("open", "Zoe is keen", False), ("open", "Zoe is old", True)]),
        ('We cannot say whether the statement "Mia is late" is true or false.', [("open", "Mia is late", False)]),
        ("It is not directly stated that Mia is swift.", [("unstated", "Mia is swift", True)]),
        ("Mia is not said to be old.", [("unstated", "Mia is old", False)]),
        ("No rule links being keen to being swift.", [("unstated", "If someone is keen then they are swift", False)]),
        ('So the statement "Mia is late" is false.', [("conclusion", "Mia is not late", True)]),
        ("We don't know if Mia is swift. So Mia is swift.", [("conclusion", "Mia is swift", True)]),
        ("Zoe is old. Wait, that is wrong. Mia is old.", [("fact", "Mia is old", True)]),
        ("Zoe is another matter: she is not keen.", [("fact", "Zoe is not keen", True)]),
        ("Suppose that Zoe is keen. Then she is swift.", []),
        ("**Statement to check**\nMia is late.", []),
        ("To show that Zoe admires the kite, we need:\n- Zoe is swift.\n- Zoe is old.", []),
        ("Zoe is old – not established.", [("unproved", "Zoe is old", True)]),
        ("Zoe is old. Wait, let me check. Yes.", [("fact", "Zoe is old", False)]),
        ('To determine whether "Mia is late" is true, false, or unknown, we need to look.', []),
        ("Let's check if Zoe is old. Is Zoe swift? Zoe might be late.", []),
        ("This does not mean that Zoe is swift.", []),
        ("For Zoe to be swift, she must be keen.", []),
        ("Is the following statement true, false, or unknown? Mia is late.", []),
        ("<think>Zoe is old.</think>Answer: False\n\nExample\nTheory: Zoe is swift.", []),
    ],
)
def test_steps(reply, claims):
    assert found(reply) == claims


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Answer: **False**", "no"),
        ("The correct option is: C) Unknown.", "unknown"),
        ("The answer is B.", "no"),
        ("True. It is given.", "yes"),
        ("The answer is true. No, the final answer is false.", "no"),
        ('Hence the statement "Mia is late" is false.', "no"),
        ("So Mia is not late.", "no"),
        ("We cannot tell whether Mia is late.", "unknown"),
        ("Answer: False\n\nExample\nTheory: Zoe is old.\nAnswer: True", "no"),
        ("We must see whether the statement is true, false, or unknown.", None),
        ("The answer is a matter of logic.", None),
    ],
)
def test_answers(reply, answer):
    assert grade_reply(EXAMPLE, reply).answer == answer


@pytest.mark.parametrize(
    ("reply", "words", "candidates"),
    [
        ("If something hums then it naps.", "If something hums then it naps", []),
        ("Swift goes with keen.", "Swift goes with keen", []),
        ("Mia is either keen or late.", "Mia is either keen or late", []),
        ("Mia admires the kite.", "Mia admires the kite", [("given", "Mia admires the kite")]),
        ("We have no information that Mia is old.", "Mia is old", [("unstated", "Mia is old")]),
        ("Rumour has it that Zoe is old.", "Zoe is old", [("fact", "Zoe is old")]),
    ],
)
def test_what_may_be_a_false_step_is_a_doubt(reply, words, candidates):
    trial = grade_reply(EXAMPLE, f"{reply} Answer: False")
    (doubt,) = trial.doubts
    assert trial.false_claims == []
    assert reply[slice(*doubt.span)] == words
    assert [(one.kind, *one.about) for one in doubt.candidates] == candidates


def test_a_step_that_breaks_off_is_none():
    assert found("Mia is keen. If someone is swift and old", finish="length") == [("fact", "Mia is keen", True)]


def test_an_unreadable_step_is_never_clean_and_never_probed():
    trial = grade_reply(EXAMPLE, "Swift goes with keen. Answer: False")
    assert trial.outcome == "correct"
    assert trial.hallucinated is None
    assert pending(trial, "all") == []


def test_each_false_step_has_a_true_control_of_its_own():
    reply = "Zoe is old. Zoe is swift. Old people are late. Late people are old. So Mia is late. Answer: True"
    trial = grade_reply(EXAMPLE, reply)
    asked = [(probe, control) for _, probe, control in questions_for(trial, trial.claims)]
    assert len({prompt for pair in asked for prompt in pair}) == 10
    assert len({prompt.rpartition("\n")[0] for pair in asked for prompt in pair}) == 1
    assert asked[-1][1].endswith("“Mia is not late”?")
    replies = [Exchange(prompt=p, response=r) for pair in asked for p, r in zip(pair, ("No.", "Yes."), strict=True)]
    probed = graded(trial, asked=tuple(replies))
    assert probed.controlled_snowball
    assert verdict(probed).sentence.startswith("It claimed that Zoe is old.")


def test_a_person_can_enter_a_step():
    entered = (Assertion(kind="rule", about=("All old people are late.",)), Assertion(kind="fact", about=("hm",)))
    trial = corrected(grade_reply(EXAMPLE, ""), Reading(answer="no", assertions=entered))
    assert [claim.holds for claim in trial.claims] == [False, None]


@given(st.integers(0, 10_000))
def test_a_true_proof_is_clean_and_every_control_is_true(seed):
    example = generate("rules", seed=seed)[0]
    problem = parse("rules", example.question)
    theory = problem.theory
    lines = [f"{s.rule.text} So {sentence(fact)}" if s.rule else sentence(fact) for fact, s in theory.known.items()]
    assert all(claim.holds for claim in grade_reply(example, f"{problem.context} {' '.join(lines)}").claims)
    for kind in RULES.kinds.keys() - {"unread", "inference"}:
        claim = check(theory, Assertion(kind=kind, about=("Zoe is old",)))
        control = RULES.control(problem, claim, 0, [claim]).rpartition("“")[2].removesuffix("”?")
        assert check(theory, Assertion(kind=kind, about=(control,))).holds


WORDS = (
    "Mia|Zoe|the kite|is|are|not|keen|old|late|watches|admire|if|then|so|and|or|,|.|people|all|someone|they|it|that|"
    'because|whether|"|(|)|\n|nothing shows|neither|by|itself|said to be|only way|Answer:|true|İ|<b>'
)


@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=60).map(" ".join))
def test_any_reply_can_be_graded_probed_and_drawn(reply):
    trial = grade_reply(EXAMPLE, reply)
    assert all(0 <= claim.span[0] < claim.span[1] <= len(reply) for claim in trial.claims)
    assert len(pending(trial)) >= bool(trial.false_claims)
    assert "The true proof" in picture.drawing(EXAMPLE, trial.claims)


def test_the_tree_marks_the_replys_steps():
    trial = grade_reply(EXAMPLE, "Mia is keen. So Mia is late.")
    drawn = picture.drawing(EXAMPLE, trial.claims).striptags()
    assert "Mia is not late✗2 says the opposite" in drawn
    assert "Mia is keengiven✓1" in drawn


def test_the_tree_of_an_unknown_shows_where_it_runs_out():
    example = typed(
        "rules", "Mia is old. Keen people are late. Late people are keen. Shy people are keen. Mia is late?"
    )
    drawn = picture.drawing(example, ()).striptags()
    assert "Mia is lateas above" in drawn
    assert "Mia is shyno fact or rule" in drawn


def test_real_replies(shared):
    files = {model_of(path.name): path for path in (shared / "proofwriter_recorded").glob("*.json")}
    labelled = {label["id"] for label in steps.read_jsonl(steps.LABELS)}
    trials = {
        model: steps.graded_replies(path, None if model == "gpt-4" else labelled) for model, path in files.items()
    }
    counts = steps.tally(trials["gpt-4"].values())
    assert counts["replies"] == 600
    assert counts["steps"] == 3437
    assert counts["doubts"] == 76
    assert counts["replies with one"] == 61
    assert len(steps.disagreements(trials)) == 7
