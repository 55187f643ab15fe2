import json

import pytest

from core.datasets.rules.question import ASK
from core.engine.intake import import_file, import_source
from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.files.fetch import get_source, released_questions
from core.files.formats import read_trials
from core.store.filters import Filter

ITEM = {
    "context": "Mia is keen. Keen people are swift.",
    "question": f"{ASK} Mia is swift.",
    "options": ["A) True", "B) False", "C) Unknown"],
    "answer": "A",
}


def test_a_recorded_row_keeps_its_prompt_and_its_files_model():
    sent = f"Reason step by step.\n# Context:\n{ITEM['context']}\n\n# Question:\n{ITEM['question']}"
    row = ITEM | {"cot.some role_input": sent, "cot.some role_output": "The correct option is: C"}
    (read,) = read_trials("output.ProofWriter.cot.some_role.tiny-1.5.json", json.dumps([row]).encode())
    trial = read.trial
    assert trial.model == "tiny-1.5"
    assert trial.prompt == sent
    assert trial.style == "step_by_step"
    assert trial.outcome == "wrong"


def test_a_gold_label_is_no_reply():
    with pytest.raises(SnowlabError, match="needs a column"):
        list(read_trials("items.json", json.dumps([ITEM]).encode()))


def test_a_table_may_keep_the_theory_in_a_column_of_its_own():
    table = f'Theory,Question,Response\n{ITEM["context"]},"{ITEM["question"]}",True.\n'
    (read,) = read_trials("mine.csv", table.encode())
    assert (read.trial.task, read.trial.outcome) == ("rules", "correct")


def test_the_items_can_be_run(shared, store):
    with pytest.raises(SnowlabError, match="snowlab fetch proofwriter"):
        released_questions("rules")
    assert "ready" in str(import_source(store, get_source("proofwriter"), shared))
    examples = make_plan(tasks={"rules": 3600}, models=["openai:small"], questions="released").examples("rules")
    assert {(example.recipe, example.factors["worked_examples"]) for example in examples} == {("released", 3)}


def test_a_file_of_replies_is_known_under_any_name(shared, store):
    content = next((shared / "proofwriter_recorded").glob("*gpt-4.json")).read_bytes()
    assert import_file(store, "theirs", "renamed.json", content).added == 600
    assert store.models() == ["gpt-4"]
    assert "No licence is stated" in store.runs()[0].settings["credit"]
    flagged = sum(row["cot0shot.math teacher_result"] for row in json.loads(content))
    assert flagged == 425
    assert len(store.matching(Filter(outcome=("correct",)))) == 426


def test_a_renamed_file_is_found_in_a_folder(shared, store):
    import_source(store, get_source("eqasc"), shared)
    assert get_source("eqasc").held
