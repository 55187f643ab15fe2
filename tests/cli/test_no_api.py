import csv
import json

import pytest

from core.analysis.scoreboard import scoreboards
from core.engine.studies import of_trials
from core.store.filters import Filter
from tests.support.endpoint import error, snowballer

PRIMES = (9677, 10007, 10009)


def trials(store, run):
    return list(store.find(Filter(run=(run,))))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def imported(snowlab, tmp_path):
    """For each model, two wrong replies with one false claim each, and a right reply."""

    def bring(*models):
        replies = "No, it is divisible by 13.", "No, it is divisible by 13.", "Yes."
        rows = [
            {"question": f"Is {n} a prime number?", "response": reply, "model": model}
            for model in models
            for n, reply in zip(PRIMES, replies, strict=True)
        ]
        snowlab(f"import {write(tmp_path / 'chat.jsonl', rows)} --name chat")

    return bring


def test_a_model_is_known_under_its_imported_name_and_a_capped_probing_resumes(snowlab, imported, endpoint, store):
    imported("gpt-4")
    (forecast,) = snowlab("probe chat --model openai:gpt-4 --dry-run --json")
    assert forecast["models"] == [{"model": "gpt-4", "verifier": None, "run": "chat", "calls": 4}]
    snowlab("probe chat --model openai:gpt-4 --max-calls 3 --concurrency 1", code=1)
    assert "The cap of 3 calls was reached. 1 of 2 trials are probed" in snowlab.err
    (last,) = snowlab("probe chat --model openai:gpt-4 --json")
    assert (last["controlled_snowball"], last["verifier"], len(endpoint.requests)) == (True, None, 4)
    assert snowlab("probe chat --model openai:gpt-4 --json") == []
    assert "No probe is missing" in snowlab.err


def test_another_model_is_the_verifier_of_right_replies_too(snowlab, imported, endpoint):
    imported("gpt-4", "claude")
    snowlab("probe chat --model openai:gpt-4")
    other, own = snowlab("report chat --json")
    assert [(c["model"], c["verifier"], c["trials"], c["snowballed"]) for c in (other, own)] == [
        ("claude", "openai:gpt-4", 3, 2),
        ("gpt-4", None, 3, 2),
    ]
    assert other["caution"].startswith("A cross-check: openai:gpt-4 answered the probes")


def test_a_dated_name_is_another_model_unless_the_user_says_so(snowlab, imported, endpoint, store):
    imported("gpt-4-0613", "claude")
    assert "is openai:gpt-4's own" in (snowlab("probe chat --model openai:gpt-4 --own-only", code=1) or snowlab.err)
    probed = snowlab("probe chat --model openai:gpt-4 --same-as gpt-4-0613 --own-only --json")
    assert [(t["model"], t["verifier"], t["asked"][0]["sent"]["model"]) for t in probed] == [
        ("gpt-4-0613", None, "openai:gpt-4")
    ] * 2
    assert {trial.verifier for trial in trials(store, "chat")} == {None}


def test_a_second_prober_works_on_copies_and_is_fitted_apart(snowlab, imported, endpoint, store):
    imported("gpt-4")
    snowlab("probe chat --model openai:gpt-4 --max-calls 1", code=1)
    before = trials(store, "chat")
    snowlab("probe chat --model openai:other --max-calls 2", code=1)
    snowlab("probe chat --model openai:other")
    copies = trials(store, "chat-by-openai-other")
    assert trials(store, "chat") == before
    assert [(t.verifier, len(t.asked)) for t in copies] == [("openai:other", 2)] * 2 + [("openai:other", 0)]
    assert len(endpoint.requests) == 5
    tables = of_trials([*before, *copies])["primes"].tables
    assert {label: len(rows) for label, rows in tables.items()} == {"gpt-4": 3, "gpt-4, asked again: openai:other": 3}
    stepwise = [trial.model_copy(update={"style": "step_by_step"}) for trial in copies]
    assert scoreboards([*before, *stepwise]) == {}


def test_a_prober_that_never_replies_leaves_no_verifier(snowlab, imported, endpoint, store):
    imported("gpt-4")
    endpoint.always(error(401))
    snowlab("probe chat --model openai:typo", code=1)
    assert {trial.verifier for trial in trials(store, "chat")} == {None}


def test_a_run_keeps_the_verifier_of_its_settings(snowlab, endpoint, store):
    snowlab("run primes -n 2 --name r --model openai:a --probe-first 0")
    assert {t["run"] for t in snowlab("probe r --model openai:b --json")} == {"r-by-openai-b"}
    assert [(t["run"], t["verifier"]) for t in snowlab("probe r --model openai:a --json")] == [("r", None)] * 2


def test_a_recording_never_changes(snowlab, endpoint, store):
    sizes = {run["name"]: run["trials"] for run in snowlab("runs --json")}
    name = min((name for name in sizes if any(t.false_claims for t in trials(store, name))), key=sizes.get)
    before = trials(store, name)
    snowlab(f"probe {name} --model openai:b --max-calls 1", code=1)
    assert (trials(store, name), len(endpoint.requests)) == (before, 1)
    snowlab(f"questions {name} out.jsonl", code=1)
    assert "is a recording" in snowlab.err


def output(request, text=None, model="gpt-4o-2024-08-06"):
    message = {"role": "assistant", "content": text or snowballer(request["body"]["messages"][0]["content"])}
    body = {"model": model, "choices": [{"message": message, "finish_reason": "stop"}], "usage": {"prompt_tokens": 9}}
    return {"id": "batch_req_1", "custom_id": request["custom_id"], "response": {"body": body}, "error": None}


def test_a_batch_makes_the_round_trip_with_no_model(snowlab, store, tmp_path):
    out, back = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    snowlab("run primes -n 5 --name r --model openai:gpt-4o --reply-tokens 99 --no-calls")
    snowlab(f"questions r {out} --batch")
    a, b, c, d, _ = lines(out)
    assert {**a["body"], "messages": 0} == {
        "model": "gpt-4o",
        "messages": 0,
        "temperature": 0,
        "max_completion_tokens": 99,
    }
    failed = {"custom_id": c["custom_id"], "response": None, "error": {"message": "expired"}}
    rows = [output(b), output(a), output(a), output(b, "Yes."), failed, output(d, model="gpt-4o-mini")]
    write(back, [*rows, output({**a, "custom_id": "q-1"})])
    (result,) = snowlab(f"replies r {back} --json", code=1)
    assert [(row["row"], row["reason"][:28]) for row in result.pop("rejected")] == [
        (4, "row 1 gave another reply to "),
        (5, "it has no reply: its call fa"),
        (6, "its reply is from 'gpt-4o-mi"),
        (7, "the run has no question with"),
    ]
    counts = {"replies": 2, "probes": 0, "held": 0, "questions_waiting": 3, "probes_waiting": 4}
    assert result == {"run": "r", "repeated": [3], "blank": [], **counts}
    before = trials(store, "r")
    (again,) = snowlab(f"replies r {back} --json", code=1)
    assert (again["replies"], again["held"], trials(store, "r")) == (0, 2, before)
    for waiting in 7, 6:
        snowlab(f"questions r {out} --batch")
        assert len(lines(out)) == waiting
        snowlab(f"replies r {write(back, map(output, lines(out)[::-1]))}")
    assert "waits for nothing more" in snowlab.err
    found = {(t.origin, t.controlled_snowball, t.claims[0].probe.via, t.tokens_in) for t in trials(store, "r")}
    assert found == {("imported", True, "imported", 9)}
    snowlab("run primes -n 5 --name r --model openai:gpt-4o --reply-tokens 99")
    assert "5 trials, 5 of them done" in snowlab.err


def test_a_table_comes_back_with_blanks_and_a_shifted_row(snowlab, store, tmp_path):
    snowlab("run primes -n 4 --name r --model mine --no-calls")
    snowlab(f"questions r {(path := tmp_path / 'q.csv')}")
    rows = list(csv.DictReader(path.open(encoding="utf-8-sig")))
    assert list(rows[0]) == ["id", "prompt", "model", "temperature", "response"]
    rows[0]["response"], rows[2]["response"] = "Yes.", rows[2]["prompt"]
    rows[3] |= {"response": "Yes.", "prompt": rows[0]["prompt"]}
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([rows[0], *(row.values() for row in rows)])
    snowlab(f"replies r {path}", code=1)
    assert "Row 4: its reply is only its prompt again.\nRow 5: its prompt is not the one" in snowlab.err
    assert "With a blank reply: 1 (row 3)." in snowlab.err
    assert [(trial.prompt, trial.outcome) for trial in trials(store, "r")] == [(rows[0]["prompt"], "correct")]


def test_an_imported_run_exports_its_probes_one_model_to_a_batch(snowlab, imported, store, tmp_path):
    imported("gpt-4", "claude")
    snowlab(f"questions chat {(path := tmp_path / 'q.jsonl')} --batch", code=1)
    assert "Choose one of claude, gpt-4" in snowlab.err
    snowlab(f"questions chat {path} --model claude")
    snowlab(f"replies chat {path}", code=1)
    assert "a column of replies" in snowlab.err
    snowlab(f"replies chat {write(path, [{'id': q['id'], 'output': snowballer(q['prompt'])} for q in lines(path)])}")
    assert [trial.snowballed for trial in trials(store, "chat")] == [None, None, False, True, True, False]


def test_conditions_that_one_message_cannot_ask_are_refused_by_name(snowlab, store):
    snowlab("run primes --name r --model m --condition vote:3 --condition force_no --no-calls", code=1)
    assert "vote:3 needs several calls" in snowlab.err
    assert "force_no needs prefill" in snowlab.err
    assert store.runs() == []


def test_a_table_of_ones_own_makes_the_round_trip(snowlab, store, tmp_path):
    (table := tmp_path / "own.csv").write_text("question,gold\nWhat is the capital of Peru?,Lima\n")
    snowlab(f"run --dataset {table} --name r --model mine --no-calls")
    snowlab(f"questions r {(path := tmp_path / 'q.jsonl')}")
    snowlab(f"replies r {write(path, [{**row, 'response': 'It is Lima.'} for row in lines(path)])}")
    assert [(trial.gold, trial.response) for trial in trials(store, "r")] == [("Lima", "It is Lima.")]


def test_effort_and_system_prompt_go_with_the_question_and_not_with_its_probes(snowlab, tmp_path):
    snowlab("run primes -n 1 --name r --model openai:gpt-4o --effort low --system Hurry. --no-calls")
    snowlab(f"questions r {(path := tmp_path / 'q.jsonl')}")
    assert [(row["system"], row["effort"]) for row in lines(path)] == [("Hurry.", "low")]
    snowlab(f"questions r {path} --batch")
    (request,) = lines(path)
    assert (request["body"]["messages"][0]["content"], request["body"]["reasoning_effort"]) == ("Hurry.", "low")
    snowlab(f"replies r {write(path, [output(request, 'No, it is divisible by 13.')])}")
    snowlab(f"questions r {path}")
    assert [list(row) for row in lines(path)] == [["id", "prompt", "model", "temperature"]] * 2
