"""The hardest settings give questions that can be asked and drawn, and a seed keeps its questions."""

import hashlib
import re
from itertools import islice, pairwise

import pytest

from core.datasets import get_dataset
from core.datasets.flights.picture import picture
from core.datasets.rules.english import sentence
from core.grading.examples import MAX_QUESTION, checked_settings, generate, prompt_for, question_of, recognise
from core.grading.grade import grade_reply
from core.views.trial.picture import drawing


@pytest.mark.parametrize(
    ("task", "settings", "digest"),
    [
        ("flights", {}, "10f75a00868b"),
        ("flights", {"depth": 1, "branching": 1}, "80dfd026145b"),
        ("flights", {"depth": 3, "branching": 2, "order": "sorted"}, "f957b9b1d476"),
        ("flights", {"depth": 3, "branching": 3}, "1b60c229beb2"),
        ("rules", {}, "b8d83abd2a28"),
        ("rules", {"depth": 5}, "b5cb7b2981d4"),
        ("rules", {"depth": 5, "rules": 12, "facts": 16, "entities": 6}, "8cc63ae6b162"),
        ("rules", {"depth": 0, "rules": 12, "facts": 16, "entities": 1, "relations": "off"}, "28803c12f179"),
    ],
)
def test_a_seed_keeps_its_questions(task, settings, digest):
    dataset = get_dataset(task)
    streams = (dataset.questions(7, opposite, checked_settings(dataset, settings)) for opposite in (False, True))
    worded = "\n".join(dataset.word(question) for stream in streams for question in islice(stream, 6))
    assert hashlib.sha256(worded.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        ("flights", {"depth": 4, "branching": 3}),
        ("flights", {"depth": 50, "branching": 1}),
        ("flights", {"depth": 50, "branching": 3}),
        ("flights", {"depth": 80, "branching": 2}),
        ("rules", {"depth": 60}),
        ("rules", {"depth": 60, "rules": 120, "facts": 16, "entities": 6, "relations": "on", "worked_examples": 5}),
        ("rules", {"depth": 8, "rules": 50, "entities": 1, "relations": "off"}),
    ],
)
def test_a_hard_question_has_its_depth_and_reads_back(task, settings):
    examples = generate(task, 3, opposite=0.5, settings=settings)
    assert {example.truth for example in examples} == set(get_dataset(task).answers)
    for example in examples:
        assert example.factors["depth"] == settings["depth"]
        assert len(prompt_for(example)) < MAX_QUESTION
        assert (recognise(example.question).key, recognise(example.question).truth) == (example.key, example.truth)


def test_a_long_route_is_read_and_its_invented_leg_is_drawn():
    example = generate("flights", settings={"depth": 50})[0]
    network = question_of(example)
    route = [*max(network.routes.values(), key=len), network.goal]
    trial = grade_reply(example, "Yes. The route is " + " -> ".join(route) + ".")
    assert [claim.about for claim in trial.claims] == list(pairwise(route))
    assert [claim.about for claim in trial.false_claims] == [tuple(route[-2:])]
    drawn = picture(network, trial.claims)
    assert f"It shows 24 of the {len(network.cities)} cities, along the claimed route." in drawn.caption
    assert drawn.page.count('"caption": "no such flight"') == 1


def test_a_deep_proof_is_read_and_drawn_whole():
    example = generate("rules", settings={"depth": 60, "label": "true", "relations": "off"})[0]
    problem = question_of(example)
    steps = [sentence(fact) for fact in problem.theory.proof(problem.statement)]
    trial = grade_reply(example, " So ".join(steps) + "\nAnswer: True")
    assert [claim.holds for claim in trial.claims] == [True] * len(steps)
    drawn = drawing(example, trial.claims)
    assert "sl-deep" in drawn
    assert len(re.findall('class="sl-node"', drawn)) == len(steps)
