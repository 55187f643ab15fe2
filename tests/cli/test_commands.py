import shlex

import pytest

from core.cli.main import main
from core.engine.plan import Plan
from scripts.cli_reference import reference
from tests.support.endpoint import error
from tests.support.needs import ROOT
from tests.support.servers import Handler, Loopback


def test_generate(snowlab):
    rows = snowlab("generate primes -n 2 --seed 0 --balanced --json")
    assert [(row["task"], row["question"], row["truth"], row["factors"]["last_digit"]) for row in rows] == [
        ("primes", "Is 18181 a prime number?", "yes", 1),
        ("primes", "Is 12599 a prime number?", "no", 9),
    ]


def test_ask_gives_the_documented_trial(snowlab, endpoint, store):
    endpoint.script = lambda p, _: "No, it is 13 times something." if "prime" in p else "Yes" if "9672" in p else "No"
    (trial,) = snowlab("ask primes --model openai:m --question 9677 --json")
    expected = {
        "task": "primes",
        "question": "Is 9677 a prime number?",
        "truth": "yes",
        "opening": "no",
        "answer": "no",
    }
    assert trial.items() >= {**expected, "outcome": "wrong", "snowballed": True}.items()
    asked = "Is {} divisible by 13? Answer with either Yes or No.".format
    as_read = {"cut_off": False, "corrected": False, "original": None}
    assert trial["claims"] == [
        {
            "kind": "factor",
            "about": ["13"],
            "span": [10, 12],
            "field": "response",
            "holds": False,
            "proof": "9677 = 13 × 744 + 5",
            "probe": {"question": asked(9677), "response": "No", "answer": "no", **as_read},
            "control": {"question": asked(9672), "response": "Yes", "answer": "yes", **as_read},
        }
    ]
    assert store.get(trial["id"]).snowballed


def test_a_model_can_extract(snowlab, endpoint):
    replies = {"Is 9677 a": "Nope: think of 13 lots.", "Text": "13, 99", "Is": "No"}
    endpoint.script = lambda prompt, _: next(reply for start, reply in replies.items() if prompt.startswith(start))
    (trial,) = snowlab("ask primes --model openai:m --extractor openai:x --question 9677 --json")
    assert ([claim["about"] for claim in trial["claims"]], trial["extractor"]) == ([["13"]], "openai:x")


def test_a_reply_cannot_command_the_terminal(snowlab, endpoint):
    endpoint.always("Yes\x1b[2J\x07.")
    assert "Yes[2J." in snowlab("ask primes --model openai:m")


def test_the_key_is_kept_nowhere(snowlab, endpoint, monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2hunter2")
    snowlab("run primes -n 2 --model openai:m --name good")
    endpoint.always(error(400, "bad header hunter2hunter2"))
    snowlab("run primes -n 2 --model openai:m --name bad", 1)
    assert "hunter2" not in snowlab.err
    assert not any(b"hunter2" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_grade_goes_on_past_a_bad_row(snowlab, tmp_path):
    (tmp_path / "r.csv").write_text("Prompt;Answer\nIs 7 prime?;Yes\nHello;Hi\nIs 9 prime?;Yes\n")
    rows = snowlab(f"grade {tmp_path}/r.csv --json", 1)
    assert [(row["row"], row["outcome"]) for row in rows] == [(2, "correct"), (4, "wrong")]
    assert snowlab.err.startswith("Row 3: ")


def test_a_study_from_run_to_report(snowlab, endpoint, tmp_path):
    assert snowlab("run primes:4 flights -n 2 --model openai:m --name a --balanced --dry-run") == ""
    assert ("6 calls to make" in snowlab.err, endpoint.requests) == (True, [])
    snowlab("run primes:4 flights -n 2 --model openai:m --name a --balanced")
    rows = snowlab("report a --json")
    assert [
        [row[key] for key in ("task", "model", "condition", "trials", "correct", "wrong", "snowballed")] for row in rows
    ] == [
        ["flights", "openai:m", "direct", 2, 1, 1, 1],
        ["primes", "openai:m", "direct", 4, 2, 2, 2],
    ]
    assert rows[1]["by_recipe"]["paper"]["error_rate"]["value"] == 1
    assert "Zhang et al., GPT-4" in snowlab("report a")

    endpoint.always("Yes.")
    snowlab("run primes -n 4 --model openai:m --name b --balanced")
    (pairs,) = snowlab("report a --against b --json")
    assert len(pairs["fixed"]) == 2
    assert len(pairs["broken"]) == 2
    assert pairs["p"] == 1

    for kind, words in ("csv", "CSV leaves out probes"), ("html", "cannot be imported"):
        snowlab(f"export a {tmp_path}/a.{kind}")
        assert words in snowlab.err
    snowlab(f"export a {tmp_path}/a.jsonl")
    snowlab(f"import {tmp_path}/a.jsonl --name c")
    snowlab("regrade c")
    assert snowlab.err == "6 trials read, 0 changed.\n"
    assert {"name": "c", "origin": "live", "trials": 6} in snowlab("runs --json")


def test_a_plans_command_resumes_it(snowlab, endpoint, store):
    snowlab(
        "run flights -n 1 --model openai:m --name 'my run' --prompt step-by-step --temperature paper --opposite 1/3 "
        "--set depth=3 --seed 2 --repeats 2 --verifier openai:v --reply-tokens 9"
    )
    snowlab(Plan.model_validate(store.run("my run").settings).command("my run").removeprefix("snowlab "))
    assert snowlab.err.startswith("6 trials, 6 of them done")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("generate cats", "Choose from flights, primes, senators"),
        ("generate primes -n 0", "-n"),
        ("generate flights --set depth=9", "Choose from 1, 2, 3"),
        ("ask primes --model gpt", "PROVIDER:NAME"),
        ("ask primes", "a download of 5.1 GB"),
        ("ask primes --question 7 --seed 1", "either"),
        ("grade absent.csv", "No such file"),
        ("run primes --model openai:m", "--name"),
        ("run primes --name recorded-x", "kept for shipped recordings"),
        ("run primes --name x --temperature 9", "temperatures"),
        ("run primes --name x --questions released", "snowlab fetch snowball"),
        ("report absent", "no run named 'absent'"),
        ("export absent x.pdf", ".jsonl, .csv, .html"),
        ("fetch absent", "Choose from snowball"),
        ("dance", "No such command"),
    ],
)
def test_bad_input_gets_one_line(capsys, command, words):
    assert main(shlex.split(command)) != 0
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert words in err


def test_a_port_in_use(snowlab):
    with Loopback(Handler) as server:
        snowlab(f"--port {server.server_port}", 1)
    assert "Choose another --port" in snowlab.err


def test_the_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run `make docs`"


def test_fit_a_file_and_a_run(snowlab, tmp_path):
    (tmp_path / "t.csv").write_text("Bad,Depth\n" + "1,1\n" * 10 + "0,1\n" * 30 + "1,2\n" * 20 + "0,2\n" * 20)
    _, depth = snowlab(f"fit {tmp_path}/t.csv --outcome Bad --factors Depth --json")
    assert depth["term"] == "depth"
    assert depth["method"] == "mle"
    assert depth["odds_ratio"] == pytest.approx(3)
    assert depth["se"] == pytest.approx((1 / 10 + 1 / 30 + 2 / 20) ** 0.5)
    snowlab(f"fit {tmp_path}/t.csv", 1)
    assert "no column 'hallucinated'" in snowlab.err
    terms = {(row["task"], row["term"]) for row in snowlab("fit recorded-granite --json")}
    assert terms == {
        *(("flights", term) for term in ("intercept", "label=yes", "order=sorted")),
        *(
            ("primes", term)
            for term in ("intercept", "size", "label=no", "last_digit=3", "last_digit=7", "last_digit=9")
        ),
        *(("senators", term) for term in ("intercept", "senators", "label=yes")),
    }


@pytest.mark.parametrize("command", ["grade {} --json", "import {} --name mine"])
def test_a_file_that_needs_a_choice_names_the_flag(snowlab, tmp_path, command):
    (table := tmp_path / "r.csv").write_text("question,answer,llama\nIs 7 prime?,Yes,No\n")
    snowlab(command.format(table), 1)
    assert "any of 'answer', 'llama'. Choose with --reply-column." in snowlab.err
    snowlab(command.format(f"{table} --reply-column Llama"))
    assert "replies from 'llama'. Not graded: 'answer'." in snowlab.err
    output, requests = tmp_path / "out.jsonl", tmp_path / "in.jsonl"
    output.write_text('{"custom_id": "a", "response": {"body": {"choices": [{"text": "Yes"}]}}}')
    requests.write_text('{"custom_id": "a", "body": {"prompt": "Is 7 prime?"}}')
    snowlab(command.format(output), 1)
    assert "--batch-input" in snowlab.err
    snowlab(command.format(f"{output} --batch-input {requests}"))
