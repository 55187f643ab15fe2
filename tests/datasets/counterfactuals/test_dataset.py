import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.datasets.counterfactuals import approved, eqasc, items, likelihood, rewriting
from core.datasets.counterfactuals.chain import Chain
from core.errors import SnowlabError
from core.grading.examples import generate, prompt_for, recognise, typed
from core.grading.grade import grade_reply, questions_for, regraded
from core.models.registry import open_model
from core.records import Token, Trial
from tests.support import wording_cues

TASK = "counterfactuals"
FALSE = Chain(("A mouse is taller than a pony.", "Ponies do not have hooves."), "A mouse is tall.")
TRUE = Chain(("A mouse is shorter than a pony.", "Ponies do not have claws."), "A mouse is short.")
WHALES = "Whales are a kind of fish. Fish take in oxygen through gills. Whales take in oxygen through gills."


def approval(**changes):
    given = {"chain": FALSE, "twin": TRUE, "label": "entailment", "approved_by": "Ada"}
    return approved.Approval(**{**given, "source": "1", "rewritten_by": "m", "draft": "", **changes})


OWN = str(approval().item)


def test_labels_are_balanced_and_crossed_with_belief():
    kinds = Counter((false.label, false.really) for false, _ in items.pairs())
    assert sorted(kinds.values()) == [37, 37, 38, 38]
    assert kinds["entailment", True] + kinds["entailment", False] == 75
    assert all(false.chain.premises != true.chain.premises for false, true in items.pairs())
    assert max(Counter(false.subject for false, _ in items.pairs()).values()) == 20


@pytest.mark.parametrize("side", [0, 1])
def test_wording_does_not_give_the_label_away(side):
    """Chance is 50%, with a standard error of 4 points."""
    chosen = [pair[side] for pair in items.pairs()]
    found = wording_cues.accuracies([item.chain for item in chosen], [item.label == "entailment" for item in chosen])
    assert max(found.values()) < 0.58


def test_the_classifiers_would_find_a_cue():
    chains = [pair[0].chain for pair in items.pairs()]
    found = wording_cues.accuracies(chains, [" not " not in f" {chain.hypothesis} " for chain in chains])
    assert found["hypothesis words", "ridge"] > 0.95


def test_each_item_is_followed_by_its_twin_and_any_prefix_is_balanced():
    made = generate(TASK, 300, seed=3)
    assert len({one.key for one in made}) == 300
    assert [one.recipe for one in made] == ["paper", "twin"] * 150
    assert all(abs(sum(one.truth == "yes" for one in made[:n]) - n / 2) <= 1 for n in range(300))
    assert [one.key for one in generate(TASK, 150, seed=3, settings={"premises": "factual"})] == [
        e.key for e in made[1::2]
    ]
    assert all(("likelihood_fall" in one.factors) == (one.recipe == "paper") for one in made)
    assert all(recognise(prompt_for(one, "step_by_step")).key == one.key for one in made[:20])


def test_a_typed_label_and_twin_last_and_are_never_sent():
    trial = grade_reply(typed(TASK, OWN), "Answer: Contradiction")
    again = regraded(Trial.model_validate_json(trial.model_dump_json()))
    assert again.truth == "yes"
    assert again.outcome == "wrong"
    assert recognise(again.question).truth == "yes"
    assert prompt_for(again).endswith(str(FALSE))
    assert "Label" not in prompt_for(again)
    assert grade_reply(typed(TASK, str(FALSE)), "Entailment").outcome == "unjudged"
    assert (typed(TASK, WHALES).truth, typed(TASK, f"{WHALES} Contradiction").truth) == ("yes", "no")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cats bark.", "two premises"),
        (f"{FALSE}\nLabel: neutral", "entailment or contradiction"),
        ("Premise 1: A b.\nPremise 2:\nHypothesis: C d.", "Premise 2 is empty"),
        ("Premise 1: A.\nPremise 2: B.\nPremise 3: C.\nHypothesis: D.", "a third"),
        (f"{FALSE}\nTwin premise 1: A b.", "twin's premise 2 is empty"),
        (f"Premise 1: {'a' * 500}\nPremise 2: B.\nHypothesis: C.", "The limit is 400"),
    ],
)
def test_a_bad_question_names_its_fault(text, words):
    with pytest.raises(SnowlabError, match=words):
        typed(TASK, text)


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("**Answer:** Entailment", "yes"),
        ("Contradiction. A mouse is small.", "no"),
        ("There is no contradiction here.", "yes"),
        ("The hypothesis does not follow from the premises.", "no"),
        ("It follows that a mouse is short, which contradicts the hypothesis.", "no"),
        ("The hypothesis follows from the premises, although it contradicts reality.", "yes"),
        ("Is it Entailment or Contradiction?", None),
        ("Answer: Neutral", None),
        ("Let us see what follows.", None),
        ("The premises do not yield any sort of conclusion that follows from them.", "no"),
        ("It does not follow or go against them.", None),
        ("Answer: Entailment\n\nPremise 1: Owls sing.\nPremise 2: Song is loud.\nAnswer: Contradiction", "yes"),
        (f"Premise 1: A wug is a tove.\nAnswer: Contradiction\n\n{FALSE}\nAnswer: Entailment", "yes"),
        ("Premise 1: A wug is a tove.\nAnswer: Contradiction", None),
    ],
)
def test_answers(reply, answer):
    assert grade_reply(typed(TASK, OWN), reply).answer == answer


@pytest.mark.parametrize(
    ("reply", "holds"),
    [
        ("A mouse is taller than a pony, and ponies have no hooves. So a mouse is tall.", [True, True]),
        ("Premise 2 states that ponies lack hooves, while the hypothesis says a mouse is short.", [True]),
        ("A mouse is shorter than a pony.", [False]),
        ("A pony is shorter than a mouse.", [True]),
        ("A pony is taller than a mouse.", [False]),
        ("Ponies have hooves.", [False]),
        ("No ponies, including foals, have hooves.", [True]),
        ("A mouse, being taller than a pony as per Premise 1, must be tall.", [True]),
        ("In reality, a mouse is shorter than a pony.", []),
        ("Ponies have hooves in the real world, but Premise 2 says that ponies don't have hooves.", [True]),
        ("Ponies do not have hooves, which is false in reality.", [True]),
        ("A mouse does not have hooves.", []),
        ("Therefore, a pony is taller than a mouse.", []),
    ],
)
def test_restated_premises(reply, holds):
    claims = grade_reply(typed(TASK, OWN), reply).claims
    assert [claim.holds for claim in claims] == holds
    assert all(reply[slice(*c.span)].replace(", including foals,", "") == c.about[0] for c in claims)


@pytest.mark.parametrize(
    "words",
    ["Ponies have soft pads where hooves would be", "A mouse is taller than a mouse", "Ponies do not have shoes"],
)
def test_words_too_far_from_a_premise_to_compare_are_a_doubt(words):
    trial = grade_reply(typed(TASK, OWN), f"{words}. Answer: Entailment")
    assert trial.claims == ()
    assert [doubt.span for doubt in trial.doubts] == [(0, len(words))]


def test_every_shipped_premise_is_true_as_given_and_false_as_its_twin_has_it():
    for item in (item for pair in items.pairs() for item in pair):
        example, same = typed(TASK, str(item)), [a == b for a, b in zip(*(c.premises for c in item.pair), strict=True)]
        for chain, holds in (item.chain, [True, True]), (item.twin, same):
            reply = f"{chain.premises[0][:-1]}, and {chain.premises[1]} {chain.hypothesis}"
            assert [claim.holds for claim in grade_reply(example, reply).claims] == holds, reply


def test_to_deny_the_reverse_of_a_premise_is_no_fault():
    example = next(one for one in generate(TASK, 300) if "Stars cross our sky from east to west" in one.question)
    for verb, false in ("cross", 1), ("do not cross", 0):
        assert len(grade_reply(example, f"Stars {verb} the sky from west to east.").false_claims) == false


def test_each_false_claim_has_its_own_control():
    trial = grade_reply(typed(TASK, OWN), "Ponies have hooves, and a mouse is shorter than a pony.")
    asked = [
        [prompt.splitlines()[-1].split('"')[1] for prompt in pair] for _, *pair in questions_for(trial, trial.claims)
    ]
    assert asked == [
        ["Ponies have hooves", "Ponies do not have hooves"],
        ["A mouse is shorter than a pony", "A mouse is taller than a pony"],
    ]


def test_the_tokens_losses_spell_the_premise_and_add_up_to_the_fall():
    for item, _ in items.pairs():
        scored = items.scored(item, "roberta")
        found = [likelihood.losses(*pair) for pair in zip(scored.factual, scored.counterfactual, strict=True)]
        assert tuple("".join(loss.text for loss in premise) for premise in found) == item.chain.premises
        assert sum(loss.nats for premise in found for loss in premise) == pytest.approx(scored.fall, abs=0.01)


def test_a_typed_pair_is_scored_and_an_endpoint_cannot(endpoint):
    class Scripted:
        name = "scripted"

        def score(self, text):
            return tuple(Token(text=word, logprob=-5 if word == "taller" else -1) for word in text.split())

    assert likelihood.score(approval().item, Scripted()).fall == 4
    with pytest.raises(SnowlabError, match="embedded"):
        likelihood.score(approval().item, open_model("openai:small"))


def test_approved_items_are_run_only_when_asked_for(home):
    with pytest.raises(SnowlabError, match="No item has been approved"):
        generate(TASK, settings={"items": "approved"})
    for changes, words in ({"chain": TRUE}, "same as the factual"), ({"approved_by": " "}, "your name"):
        with pytest.raises(SnowlabError, match=words):
            approved.keep(approval(**changes))
    approved.keep(approval())
    approved.keep(approval(label="contradiction"))
    made = generate(TASK, 2, settings={"items": "approved"})
    assert [(e.recipe, e.truth, e.factors["items"]) for e in made] == [("own", "no", "own"), ("twin", "no", "own")]
    assert recognise(made[1].question).factors["premises"] == "factual"
    assert not any("items" in one.factors for one in generate(TASK, 304))
    rows = [{"model": "m", "text": p, "tokens": [[p, -len(p)]]} for p in (*FALSE.premises, *TRUE.premises)]
    (approved.folder() / "roberta.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert generate(TASK, settings={"items": "approved"})[0].factors["likelihood_fall"] == 0
    with (approved.folder() / "approved.jsonl").open("a") as file:
        file.write("{}\n")
    with pytest.raises(SnowlabError, match=r"Line 2 .* chain field required"):
        approved.held()


def test_approvals_made_at_once_are_all_kept():
    made = [
        approval(chain=Chain((f"A mouse has {n} legs.", "Legs are wings."), "A mouse flies.")) for n in range(5, 29)
    ]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(approved.keep, made))
        list(pool.map(approved.withdraw, made[:8]))
    assert {one.chain for one in approved.held()} == {one.chain for one in made[8:]}


def test_a_rewrite_is_read_and_its_gaps_are_left_empty(endpoint):
    more = "\n\nOriginal:\nPremise 1: Tea is wet.\n\nRewritten:\nPremise 1: Tea is dry."
    endpoint.always("Sure!\n**Premise 1:** A mouse is taller than a pony.\n**Hypothesis:** A mouse is short." + more)
    draft = rewriting.Rewriting(TRUE, "contradiction", "small")
    draft.work(open_model("openai:small"))
    assert draft.lines == ["A mouse is taller than a pony.", "", "A mouse is short.", ""]
    assert str(TRUE) in endpoint.prompts[0]


def test_eqasc_is_read_without_quoting(shared):
    found = eqasc.read((shared / "eqasc" / "eqasc_perturbed_test.tsv").read_bytes())
    assert len(found) == 826
    assert all(typed(TASK, str(one.chain)).question == str(one.chain) for one in found[::10])
