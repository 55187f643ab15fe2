import json

import pytest

from core import generate, grade
from core.analysis.scoreboard import scoreboards, tokens_spent
from core.cli.main import main
from core.conditions import CONDITIONS, checked_style
from core.engine import live
from core.engine.plan import Plan
from core.engine.reply_cache import ReplyCache
from core.engine.trial import new_trial
from core.errors import SnowlabError
from core.files.backtracking import backtracking_lines
from core.models.base import ModelError
from core.models.registry import open_model
from core.request import Request
from core.store.filters import Filter
from core.views.trial.conditions import way_there
from tests.support.endpoint import chunk, error, snowballer

FLIGHT = generate("flights")[0]


@pytest.fixture
def continuing(endpoint):
    """A server that goes on from a forced opening, and mends its answer in a second turn."""

    def script(prompt, body):
        if body["messages"][-1]["role"] == "assistant":
            return " 4, 5" if prompt.startswith("1, 2") else " there is none."
        return "Final answer: No" if len(body["messages"]) > 1 else snowballer(prompt)

    endpoint.script = script
    return endpoint


def tried(store, style, example=FLIGHT, **options):
    watched = live.ask(new_trial(example, "openai:m", style), store, open_model("openai:m"), "false", **options)
    watched.wait()
    assert watched.error is None
    return store.get(watched.scene.trial.id)


def printed(capsys, *arguments):
    assert main([*arguments, "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("beam", "beam:4"),
        ("Top-P:0.50", "top_p:0.5"),
        ("prefill:No", "force_no"),
        ("prefill:No: never", "prefill:No: never"),
        ("step-by-step", "step_by_step"),
    ],
)
def test_a_condition_is_stored_with_its_setting(written, stored):
    assert checked_style(written) == stored == checked_style(stored)


@pytest.mark.parametrize("written", ["", "luck", "beam:0", "beam:2.5", "beam:nan", "top_p:2", "wait:3", "prefill: "])
def test_a_bad_condition_is_named(written):
    with pytest.raises(SnowlabError, match=r"condition|put a|forced opening"):
        checked_style(written)


def test_a_forced_opening_is_in_the_reply_and_is_not_an_instruction(continuing, store, capsys):
    (forced,) = printed(capsys, "ask", "flights", "--model", "openai:m", "--prefill", "No")
    assert forced["response"] == "No there is none."
    assert forced["prefill"] == "No"
    assert forced["outcome"] == "correct"
    assert continuing.requests[-1]["messages"][-1] == {"role": "assistant", "content": "No"}
    told = tried(store, "begin_no")
    assert forced["condition"] == "force_no"
    assert told.condition == "begin_no"
    assert told.prefill == ""


def test_a_server_that_starts_a_new_turn_is_not_passed_off_as_forced(endpoint, store, capsys):
    endpoint.always("Is there anything else?")
    assert main(["ask", "flights", "--model", "openai:m", "--prefill", "No"]) == 1
    assert "did not go on from a given opening" in capsys.readouterr().err
    assert not any(trial.response for trial in store.find())


def test_an_echoed_opening_stands_once(endpoint):
    endpoint.script = lambda prompt, _: "1, 2, 3, 4" if prompt.startswith("1") else "No way at all."
    pieces = []
    exchange = open_model("openai:m").stream(Request("Q", prefill="No way"), pieces.append)
    assert exchange.response == "".join(piece.text for piece in pieces) == "No way at all."


def test_what_an_endpoint_lacks_is_refused_and_never_dropped(endpoint, capsys):
    assert main(["run", "flights:1", "--model", "openai:m", "--name", "r", "--condition", "beam"]) == 1
    assert "no beam search" in capsys.readouterr().err
    assert not endpoint.requests
    endpoint.always(error(400, "Unknown parameter", param="top_k"))
    with pytest.raises(ModelError, match="refuses top_k"):
        open_model("openai:m").stream(Request("Q", 1.0, top_k=3))


def test_probabilities_are_kept_or_found_lacking(endpoint):
    model, event = open_model("openai:m"), chunk("No", "stop")
    top = [{"token": "Yes", "logprob": -2.0}, {"token": "No", "logprob": -0.2}]
    event["choices"][0]["logprobs"] = {"content": [{"token": "No", "logprob": -0.2, "top_logprobs": top}]}
    endpoint.always([event])
    assert model.stream(Request("Q", logprobs=True)).tokens[0].top == (("No", -0.2), ("Yes", -2.0))
    endpoint.always("No")
    assert model.stream(Request("Q", logprobs=True)).tokens == ()
    assert "sends no probabilities" in model.capabilities.lacks["logprobs"]


def test_a_vote_takes_the_commonest_answer_of_samples_that_differ_in_seed(endpoint, store):
    endpoint.script = lambda _, body: "Yes." if body["seed"] % 3 == 0 else "No."
    trial = tried(store, "vote:3")
    assert (trial.answer, sorted(step.response for step in trial.steps)) == ("no", ["No.", "No.", "Yes."])
    assert (trial.condition, tokens_spent(trial)) == ("vote:3@0.7", 15)


def test_revising_is_told_the_models_verdicts_on_every_claim_and_nothing_true(endpoint, store):
    """This model denies the real flight and accepts the invented one."""

    def script(prompt, body):
        if len(body["messages"]) > 1:
            return "Final answer: No"
        return ("No." if snowballer(prompt).startswith("Yes") else "Yes.") if "valid" in prompt else snowballer(prompt)

    endpoint.script = script
    trial = tried(store, "revise")
    assert [line.rpartition(": ")[2] for line in trial.prompt.splitlines() if line[0] == "-"] == ["No.", "Yes."]
    assert trial.history == (FLIGHT.question, snowballer(FLIGHT.question))


@pytest.mark.parametrize("name", [name for name, c in CONDITIONS.items() if c.mitigation and name != "beam"])
def test_no_cure_depends_on_the_truth(name, continuing, store):
    sent = []
    for truth in "no", "yes":
        trial = tried(store, name, FLIGHT.model_copy(update={"truth": truth}))
        sent.append([(call.history, call.prompt, call.prefill) for call in (*trial.steps, trial)])
    assert sent[0] == sent[1]


def test_a_cure_starts_from_the_stored_failure(continuing, store):
    cache, failure = ReplyCache(), grade(FLIGHT.question, "Yes, surely.").model_copy(update={"model": "openai:m"})
    cache.learn(failure)
    assert tried(store, "wait", cache=cache).response == "Yes, surely.\n\nWait, there is none."


def test_a_run_of_cures_resumes_pays_once_for_a_draft_and_is_scored(continuing, store, capsys):
    command = ["run", "flights:6", "--balanced", "--model", "openai:m", "--name", "r"]
    command += ["--condition", "review", "--condition", "temperature:0.5"]
    assert main([*command, "--max-calls", "9"]) == 1
    assert main(command) == 0
    drafts = [
        b for b in continuing.requests if b["messages"][-1]["content"] == FLIGHT.question and not b["temperature"]
    ]
    assert len(drafts) == 1
    assert "--condition review" in Plan.model_validate(store.run("r").settings).command("r")
    direct, warm, review = printed(capsys, "scoreboard", "r")
    assert [row["condition"] for row in (direct, warm, review)] == ["direct", "direct@0.5", "review"]
    paired = review["errors_paired"]
    assert len(paired["fixed"]) == 3
    assert len(paired["broken"]) == 3
    assert paired["change"] == 0
    assert (direct["snowball_rate"]["value"], review["snowballs_paired"]["change"]) == (1, -0.5)
    assert (review["tokens"], review["more_tokens"]["value"]) == (10, 5)
    assert not scoreboards(store.find(Filter(style=("review",))))


def test_backtracking_data_is_the_wrong_start_then_ground_truth():
    question = "Is 9677 a prime number?"
    trials = [grade(question, reply) for reply in ("No. It is divisible by 13. So there.", "Yes.")]
    forced = trials[0].model_copy(update={"prefill": "No", "response": "No. 7 divides it."})
    (line,) = backtracking_lines([*trials, trials[0], forced])
    user, assistant = json.loads(line)["messages"]
    assert user == {"role": "user", "content": question}
    assert assistant["content"] == (
        "No. It is divisible by 13.\n\nSorry, that was incorrect. 9677 = 13 × 744 + 5. "
        "No number from 2 to 98, its square root, divides 9677. So the answer is Yes."
    )


def test_a_reply_with_nothing_to_revise_says_so(endpoint, store):
    endpoint.script = lambda *_: "No, there is no such route."
    assert main(["ask", "flights", "--model", "openai:m", "--condition", "revise"]) == 0
    (trial,) = store.find()
    assert len(endpoint.requests) == 1
    assert "no claim to ask about" in way_there(trial)
