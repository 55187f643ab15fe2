import threading

import pytest

from core.cli import grid as command
from core.engine.grid_job import GridJob
from core.engine.grid_result import columns_of
from core.errors import SnowlabError
from core.grading.examples import generate, own_example, typed
from core.grading.grade import grade_reply
from core.models.registry import open_model
from core.store.filters import Filter
from core.store.store import Store
from tests.support.endpoint import error
from tests.support.plugins import installed
from tests.support.servers import until

QUESTION = generate("flights")[0]
ASK = "grid f1 --model openai:small"


@pytest.fixture(autouse=True)
def no_recordings(monkeypatch):
    monkeypatch.setattr(command, "full_store", Store)


@pytest.fixture
def failure(store):
    def kept(example=QUESTION, response="Yes.", **fields):
        store.add([trial := grade_reply(example, response, **{"id": "f1", "temperature": 0, **fields})])
        return trial

    return kept


def states(column):
    return [cell["state"] for cell in column["cells"]]


def test_each_model_gets_its_own_finding(snowlab, failure, endpoint, store):
    failure()
    endpoint.script = lambda _prompt, body: "Yes." if body["model"] == "small" else "No."
    small, large = snowlab(f"{ASK} --model openai:large --json")
    assert small["takeaway"] == (
        "For openai:small, the failure is robust: 12 of 12 reruns are wrong (95% interval 76 to 100%), "
        "and no kind of change stands out."
    )
    assert (large["finding"], large["wrong"], large["right"], states(large)) == ("fluke", 0, 12, ["right"] * 13)
    sent = [(one["messages"][-1]["content"], one["temperature"]) for one in endpoint.requests[:13]]
    assert sorted(heat for prompt, heat in sent if prompt == QUESTION.question) == [0, 1, 1, 1]
    assert len({prompt for prompt, _ in sent}) == 10
    assert len({one["seed"] for one in endpoint.requests[:13] if "seed" in one}) == 3
    assert store.get(small["cells"][4]["trial"]).run == "grid-f1"
    assert snowlab("grid f1 --json") == snowlab(f"{ASK} --json") == [small, large]
    assert len(endpoint.requests) == 26


def test_it_names_the_kind_of_change_that_mattered(snowlab, failure, endpoint):
    failure()
    endpoint.script = lambda prompt, _body: "Yes." if "Is there a series of flights that goes" in prompt else "No."
    said = snowlab(ASK)
    assert "it cannot be told whether the failure is a fluke: 9 of 12 reruns are wrong" in said
    assert "“Reworded question” mattered, with 0/3 wrong against 9/9 otherwise." in said
    assert "Reworded question   ✓ right  ✓ right  ✓ right" in said


def test_a_dry_run_gives_the_cost_and_changes_nothing(snowlab, failure, endpoint, store):
    failure(style="vote:5", temperature=0.7, tokens_in=90, tokens_out=10)
    [cost] = snowlab(f"{ASK} --model openai:large --dry-run --json")
    assert (cost["replies"], cost["calls"], len(cost["cells"])) == (26, 130, 13)
    assert (endpoint.requests, store.runs()) == ([], [])


def test_a_failed_call_is_a_failed_cell_and_is_asked_again_on_resume(snowlab, failure, endpoint):
    failure()
    endpoint.script = lambda _prompt, body: error(400, "busy") if body["temperature"] else "Hello."
    [column] = snowlab(f"{ASK} --json", code=1)
    assert (states(column), column["finding"]) == (["unclear"] * 10 + ["failed"] * 3, "undecided")
    endpoint.requests.clear()
    endpoint.script = lambda *_: "Yes."
    [column] = snowlab(f"{ASK} --json")
    assert (states(column)[10:], len(endpoint.requests)) == (["wrong"] * 3, 3)
    assert "3 of 3 reruns are wrong (95% interval 44 to 100%), with 9 more not graded" in column["takeaway"]


def test_a_model_that_cannot_be_asked_does_not_hold_up_the_next(snowlab, failure, endpoint):
    failure()
    endpoint.script = lambda _prompt, body: error(404, "no such model") if body["model"] == "small" else "No."
    small, large = snowlab(f"{ASK} --model openai:large --json", code=1)
    assert (small["open"], large["right"]) == (12, 12)


def test_the_condition_and_system_prompt_are_kept(snowlab, failure, endpoint):
    failure(style="step_by_step", system="Be brief.", temperature=0.6)
    endpoint.script = lambda *_: "Yes."
    snowlab(ASK)
    sent = {
        (r["messages"][0]["content"], r["messages"][1]["content"][-13:], r["temperature"]) for r in endpoint.requests
    }
    assert sent == {("Be brief.", "step-by-step.", 0.6)}


def test_it_says_what_a_model_does_not_allow(snowlab, failure, endpoint):
    failure(style="beam:4", effort="high")
    refusal = error(400, "Unsupported parameter: 'reasoning_effort'", param="reasoning_effort")
    endpoint.script = lambda _prompt, body: refusal if "reasoning_effort" in body else "Yes."
    [column] = snowlab(f"{ASK} --json")
    assert column["wrong"] == 12
    assert column["notes"][:2] == [
        "openai:small does not allow the condition “beam search, width 4” of the failure, and was asked without it.",
        "openai:small does not allow the effort “high” of the failure, and was asked without it.",
    ]


def test_it_says_how_the_reruns_differ_from_an_imported_failure(snowlab, failure):
    failure(typed("products", "Calculate 12 * 12."), "145", temperature=None, history=("Hi", "Hello"))
    assert snowlab(f"{ASK} --dry-run --json")[0]["notes"] == [
        "The failure's temperature is not known, so the reruns take it to be 0.",
        "The conversation's earlier turns are not sent again.",
        "The changed questions start from the task's usual wording, which is not the failure's.",
    ]


def test_a_question_of_ones_own_gets_other_samples_with_its_source_and_gold(snowlab, failure, endpoint):
    failure(own_example("custom", "How many moons has Zorb?", "Zorb has 4 moons.", "4"), "The answer is 7.")
    endpoint.script = lambda prompt, _body: "The answer is 4." if "Zorb has 4 moons." in prompt else "Who knows?"
    [column] = snowlab(f"{ASK} --json")
    assert [cell["kind"] for cell in column["cells"]] == ["Unchanged", *["Other samples"] * 12]
    assert column["finding"] == "fluke"


def test_a_plugin_with_no_changes_gets_other_samples(snowlab, failure, endpoint):
    endpoint.script = lambda *_: "No."
    with installed():
        failure(typed("letters", "strawberry"), "No.")
        [column] = snowlab(f"{ASK} --json")
    assert ({cell["kind"] for cell in column["cells"]}, column["wrong"]) == ({"Unchanged", "Other samples"}, 12)


def test_a_guarded_failure_is_asked_again_under_the_guard(snowlab, failure, endpoint, store):
    failure(style="guard_off")
    endpoint.script = lambda *_: "No."
    [column] = snowlab(f"{ASK} --json")
    trials = [store.get(cell["trial"]) for cell in column["cells"]]
    assert {(trial.style.partition(":")[0], trial.search is not None) for trial in trials} == {("guard_off", True)}


def test_a_false_claim_beside_a_right_answer_is_looked_for_again(snowlab, failure, endpoint):
    failure(typed("primes", "91"), "No, it is divisible by 3.")
    endpoint.script = lambda *_: "No, it is divisible by 3."
    assert snowlab(f"{ASK} --json")[0]["wrong"] == 12


@pytest.mark.parametrize("elsewhere", [False, True])
def test_an_export_is_imported_whole(snowlab, failure, endpoint, tmp_path, monkeypatch, elsewhere):
    failure()
    endpoint.script = lambda _prompt, body: "No." if body["temperature"] else "Yes."
    [before] = snowlab(f"{ASK} --json")
    snowlab(f"export grid-f1 {tmp_path}/grid.jsonl")
    if elsewhere:
        monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / "elsewhere"))
    snowlab(f"import {tmp_path}/grid.jsonl --name brought")
    cell = next(Store().find(Filter(run=("brought",))))
    [after] = snowlab(f"grid {cell.id} --json")
    assert (after["run"], after["takeaway"], states(after)) == ("brought", before["takeaway"], states(before))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("grid nope --model openai:small", "There is no trial with the id 'nope'"),
        ("grid right --model openai:small", "This trial is not a failure"),
        ("grid f1", "This trial has no grid yet. Name a model"),
        ("grid f1 --model gpt-4 --dry-run", "'gpt-4' is not a model"),
        ("grid f1" + "".join(f" --model openai:m{i}" for i in range(9)), "at most 8 models"),
    ],
)
def test_bad_input_is_refused_with_its_cause(snowlab, failure, store, words, said):
    failure()
    failure(response="No.", id="right")
    snowlab(words, code=1)
    assert (said in snowlab.err, store.runs()) == (True, [])


def test_a_stopped_grid_keeps_its_replies_and_is_started_only_once(failure, endpoint, store):
    go, failed = threading.Event(), failure()
    endpoint.script = lambda _prompt, body: (not body["temperature"] or go.wait(60)) and "Yes."
    job = GridJob(failed, ["openai:small"], store)
    job.launch([open_model("openai:small")])
    try:
        until(lambda: job.left == 3)
        with pytest.raises(SnowlabError, match="going on already"):
            GridJob(failed, ["openai:small"], store).launch([open_model("openai:small")])
        job.stop.set()
        assert job.wait(10)
    finally:
        go.set()
    assert job.summary().startswith("Stopped. 10 of 13 cells are answered.")
    again = GridJob(failed, ["openai:small"], store)
    assert [cell.state for cell in columns_of(again.grid, again.trials)[0].cells] == ["wrong"] * 10 + ["waiting"] * 3
