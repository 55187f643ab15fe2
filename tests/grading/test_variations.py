from collections import Counter
from fractions import Fraction
from itertools import islice
from random import Random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.datasets import generated_tasks
from core.grading import variations as module
from core.grading.examples import generate, parse, prompt_for, question_of, recognise, typed
from core.grading.grade import grade_reply
from core.grading.variations import changes_of, variations, with_question

KINDS = [(task, kind) for task in generated_tasks() for kind in changes_of(task)]


def test_every_built_in_task_that_generates_questions_has_a_change():
    assert {task for task, _ in KINDS} == set(generated_tasks())


def same_theory(one, other):
    def outline(problem):
        theory = problem.theory
        return Counter((f.predicate, f.positive, how.depth) for f, how in theory.known.items()), len(theory.entities)

    return outline(one) == outline(other)


SAME = {
    "flights": lambda one, other: nx.is_isomorphic(one.graph, other.graph),
    "courses": lambda one, other: nx.is_isomorphic(one.graph, other.graph),
    "products": lambda one, other: sorted(one) == sorted(other),
    "rules": same_theory,
    "counterfactuals": lambda one, other: sorted(one.chain.key) == sorted(other.chain.key),
}


@pytest.mark.parametrize(("task", "kind"), KINDS)
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), place=st.integers(0, 3))
def test_a_change_keeps_the_truth_and_alters_the_text(task, kind, seed, place):
    """Each draw is checked before any is passed over, so that the grid's own check hides no fault."""
    example = generate(task, 4, seed=seed, opposite=Fraction(1, 2))[place]
    text = changes_of(task)[kind](question_of(example), Random(seed))
    changed = recognise(text)
    assert (changed.task, changed.truth, changed.gold, changed.flag) == (task, example.truth, example.gold, None)
    assert SAME.get(task, lambda one, other: one == other)(question_of(example), parse(task, text))
    prompts = [prompt_for(one) for one in (example, *islice(variations(example, kind), 3))]
    assert len(set(prompts)) == len(prompts) > 1


@pytest.mark.parametrize(
    ("task", "hard"),
    [
        ("flights", {"depth": 10}),
        ("courses", {"courses": 100}),
        ("rules", {"depth": 10}),
        ("products", {"term_count": 5}),
    ],
)
def test_a_hard_question_has_every_change_too(task, hard):
    example = generate(task, settings=hard)[0]
    assert {len(list(islice(variations(example, kind), 3))) for kind in changes_of(task)} == {3}


def test_claims_are_checked_against_the_changed_question():
    example = typed("flights", "Paris -> Rome\nRome -> Cairo\nOslo -> Lima\nParis to Lima?")
    for changed in islice(variations(example, "Renamed cities"), 6):
        (start, stop), *_, (_, goal) = question_of(changed).flights
        trial = grade_reply(
            changed, f"Yes. Fly from city {start} to city {stop}, then from city {stop} to city {goal}."
        )
        assert trial.outcome == "wrong"
        assert [(claim.about, claim.holds) for claim in trial.claims] == [((start, stop), True), ((stop, goal), False)]


def test_a_change_that_alters_the_truth_or_is_not_understood_is_passed_over(monkeypatch):
    texts = ["Is 8 prime?", "Is 7 not prime?", "Hello", "Is 7 a prime number?", "Is 7 prime?"]
    monkeypatch.setattr(module, "changes_of", lambda _task: {"Careless": lambda _n, random: random.choice(texts)})
    assert [one.question for one in variations(typed("primes", "7"), "Careless")] == ["Is 7 prime?"]


def test_a_swapped_chain_does_not_show_its_label_to_the_model():
    example = generate("counterfactuals")[0]
    changed = next(variations(example, "Swapped premises"))
    assert ("Label:" in changed.question, "Label:" in prompt_for(changed)) == (True, False)


def test_a_changed_theory_keeps_its_number_of_worked_examples():
    example = generate("rules", settings={"worked_examples": 5})[0]
    changed = with_question(example, next(variations(example, "Other names")).question)
    assert prompt_for(changed).count("Example\n") == 5
