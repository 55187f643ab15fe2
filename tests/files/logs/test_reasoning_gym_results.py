import json

import pytest

from core.engine.intake import import_source
from core.files.fetch import get_source
from core.files.formats import read_trials
from tests.support.imports import ASKED, RIGHT, WRONG, read


def result(*replies, question=ASKED, key="Yes"):
    completions = [
        one if isinstance(one, dict) else {"model_answer": key, "full_model_response": one} for one in replies
    ]
    return {"question": question, "expected_answer": key, "best_full_model_response": RIGHT, "completions": completions}


def results(*rows):
    return {"average_best_score": 1.0, "config": {}, "system_prompt": "Think step by step.", "results": rows}


@pytest.mark.parametrize("indent", [None, 2])
def test_each_completion_is_a_reply_and_the_best_is_not_counted_twice(indent):
    found = read(json.dumps(results(result(WRONG, RIGHT)), indent=indent).encode())
    assert found.of("response", "outcome", "repeat") == [(WRONG, "wrong", 0), (RIGHT, "correct", 1)]
    assert set(found.of("origin", "style", "prompt")) == {
        ("imported", "step_by_step", f"Think step by step.\n\n{ASKED}")
    }


def test_neither_the_key_nor_an_error_stands_in_for_a_reply():
    error = {"full_model_response": "Error: no route", "error": "no route"}
    found = read(results(result("", error, {"model_answer": "Yes"})))
    assert found.of("response", "outcome") == [("", "unreadable")]
    assert ["its call failed" in reason for reason in found.rejected] == [True, True]


def test_a_damaged_result_costs_only_itself():
    found = read(results({"expected_answer": "Yes"}, result(RIGHT)))
    assert (found.of("outcome"), len(found.rejected)) == (["correct"], 1)


def test_thinking_is_not_graded():
    assert read(results(result(f"<think>{WRONG}</think>{RIGHT}"))).of("outcome", "false_claims") == [("correct", [])]


def test_another_task_is_graded_against_its_key():
    found = read(
        results(result("<answer>6</answer>", "<answer>8</answer>", question="How many legs has an ant?", key=6))
    )
    assert found.of("gold", "outcome") == [("6", "correct"), ("6", "wrong")]


def test_a_published_file_names_its_model_under_any_name(shared):
    content = (shared / "reasoning_gym/products/hard-o3-mini.json").read_bytes()
    trials = [item.trial for item in read_trials("x.json", content)]
    assert {trial.model for trial in trials} == {"o3-mini"}
    assert (len(trials), sum(trial.outcome == "correct" for trial in trials)) == (50, 13)  # published: 0.26


def test_fetching_gives_a_run_for_each_difficulty(shared, store):
    source = get_source("reasoning_gym")
    intake = import_source(store, source, shared / "reasoning_gym")
    assert (intake.added, intake.rejected) == (source.replies, [])
    assert store.run_sizes() == {"reasoning-gym-easy": 2400, "reasoning-gym-hard": 800}
    assert (store.models(), store.distinct("task")) == (sorted(source.models), sorted(source.tasks))
