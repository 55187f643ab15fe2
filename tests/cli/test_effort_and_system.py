"""Efforts and system prompts, from a run to its reports."""

import shlex

import pytest

from core import load
from core.analysis.rates import cells
from core.engine.comparing import compare_cells
from core.engine.plan import Plan
from core.engine.studies import of_trials
from core.store.filters import Filter
from core.store.store import Store
from tests.support.endpoint import chunk, error, snowballer

RUN = "run primes -n 4 --name r --model openai:m"
LONG = "=Check each step.\n" + " ".join(map(str, range(2000)))


@pytest.fixture(autouse=True)
def thinker(endpoint):
    """Right only when it thinks hard, or is told to check."""

    def script(prompt, body):
        if body.get("reasoning_effort") == "high":
            usage = {"prompt_tokens": 9, "completion_tokens": 45, "completion_tokens_details": {"reasoning_tokens": 40}}
            return [chunk("Yes, it is prime.", "stop"), {"usage": usage}]
        if body["messages"][0]["content"] == LONG:
            return "Yes, it is prime."
        return snowballer(prompt) if len(body["messages"]) < 3 else "No, it is not prime."

    endpoint.script = script


def test_one_run_compares_levels(snowlab, endpoint, either_database, store):
    snowlab(f"{RUN} --effort high --effort none --max-calls 5 --concurrency 1", code=1)
    snowlab(f"{RUN} --effort none --effort HIGH")
    sent = [body.get("reasoning_effort") for body in endpoint.requests]
    assert (sent.count("high"), sent.count("none"), sent.count(None)) == (4, 4, 8)  # probes go without
    reported = {row["condition"]: (row["wrong"], row["reasoning_tokens"]) for row in snowlab("report r --json")}
    assert reported == {"direct+effort=high": (0, {"mean": 40, "replies": 4}), "direct+effort=none": (4, None)}
    assert "40 on average, counted in 4 of 4 trials" in snowlab("report r")
    high, none = cells(store.counts(Filter(run=("r",))))
    assert (high.series.label, none.series.label) == ("openai:m, effort high", "openai:m, thinking off")
    assert len(compare_cells(store, none, high).fixed) == 4
    board = [(row["condition"], row["against"]) for row in snowlab("scoreboard r --json")]
    assert board == [("direct+effort=none", "direct+effort=none"), ("direct+effort=high", "direct+effort=none")]
    snowlab(f"{RUN} --effort high", code=1)
    assert "efforts was high, none and is now high" in snowlab.err


def test_one_run_compares_system_prompts(snowlab, endpoint, either_database, store):
    snowlab(f"{RUN} --system '' --system {shlex.quote(LONG)} --system {shlex.quote(LONG + '!')}")
    assert sum(body["messages"][0]["role"] == "system" for body in endpoint.requests) == 8
    assert sorted(row["wrong"] for row in snowlab("report r --json")) == [0, 4, 4]
    assert [row["against"] for row in snowlab("scoreboard r --json")] == ["direct"] * 3
    assert set(load("r")["system"].dropna()) == {LONG, LONG + "!"}
    made = len(endpoint.requests)
    snowlab(Plan.model_validate(store.run("r").settings).command("r").removeprefix("snowlab "))
    assert len(endpoint.requests) == made


def test_a_mitigation_starts_from_the_draft_of_its_own_level(snowlab, endpoint, store):
    snowlab(f"{RUN} --effort default --effort high --condition review --probe-first 0")
    drafts = {(trial.effort, trial.steps[0].response) for trial in store.find(Filter(style=("review",)))}
    assert drafts == {(None, "No, it is divisible by 13."), ("high", "Yes, it is prime.")}
    assert len(endpoint.requests) == 16
    assert {row["condition"]: row["against"] for row in snowlab("scoreboard r --json")} == {
        "direct": "direct",
        "review": "direct",
        "direct+effort=high": "direct",
        "review+effort=high": "direct+effort=high",
    }


def test_both_are_risk_factors_only_where_they_are_set(snowlab, store):
    snowlab(f"{RUN} --effort default --effort high --system '' --system Hello --probe-first 0")
    study = of_trials(store.find())["primes"]
    (table,) = study.tables.values()
    assert study.default_factors[-2:] == ("effort", "system")
    assert table.groupby("effort", observed=True)["wrong"].mean().to_dict() == {"default": 1, "high": 0}
    assert (set(table["system"]), set(table["condition"])) == ({"(none)", "Hello"}, {"direct"})
    plain = of_trials(store.find(Filter(effort=(None,), system=(None,))))["primes"]
    assert not {"effort", "system"} & set(plain.confounders)


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_an_export_keeps_them(snowlab, tmp_path, monkeypatch, ending):
    snowlab(f"{RUN} --effort high --system {shlex.quote(LONG)}")
    snowlab(f"export r {tmp_path}/r.{ending}")
    monkeypatch.setenv("SNOWLAB_HOME", str(tmp_path / "other"))
    snowlab(f"import {tmp_path}/r.{ending} --name r")
    store = Store()
    assert [(one.effort, one.system, one.reasoning_tokens) for one in store.find()] == [("high", LONG, 40)] * 4
    store.close()


def test_ask_takes_both(snowlab):
    (trial,) = snowlab("ask primes --model openai:m --effort high --system Hello --json")
    assert (trial["effort"], trial["system"], trial["reasoning_tokens"]) == ("high", "Hello", 40)


def test_a_refused_effort_stops_the_run_with_no_reply(snowlab, endpoint, store):
    endpoint.always(error(400, "Unsupported parameter", param="reasoning_effort"))
    snowlab(f"{RUN} --effort low --concurrency 1", code=1)
    assert "does not take the effort 'low'" in snowlab.err
    assert [trial.outcome for trial in store.find()] == ["failed"]
