import json
import re
from dataclasses import replace
from math import log

import pytest

from core.analysis.scoreboard import scoreboards
from core.cli.main import main
from core.conditions import checked_style, label_of
from core.conditions.search import naming
from core.datasets.courses.catalogue import Catalogue
from core.datasets.rules.logic import Theory
from core.engine import asking
from core.engine.calls import Caller
from core.engine.trial import new_trial, run_trial
from core.errors import SnowlabError
from core.files.backtracking import backtracking_lines
from core.grading.examples import generate, question_of, typed
from core.models.base import Capabilities, ModelError
from core.models.registry import open_model
from core.records import Exchange, Token, Trial
from core.store.filters import Filter
from core.views.interventions.scoreboard import scoreboard
from tests.support.endpoint import chunk

LEGS = "B -> C\nB -> D\nD -> E\nF -> G\n"
REACHABLE, UNREACHABLE = (typed("flights", f"{LEGS}B to {goal}?") for goal in "EG")
CYCLE = typed("courses", "Art requires Math. Math requires Law. Law requires Math. Can I finish all the courses?")
THEORY = "Ivy is tall. All tall people are calm. If someone is calm then they are not loud."


def traveller(prompt, _body=None):
    """Proposes the goal from everywhere, besides the real flights, and judges any single leg rightly."""
    if leg := re.search(r"is City (\w) to City (\w) a valid", prompt):
        return "Yes." if f"city {leg[1]} to city {leg[2]}\n" in prompt else "No."
    if asked := re.search(r"flying from city (\w) towards city (\w)", prompt):
        return ", ".join([*re.findall(rf"from city {asked[1]} to city (\w)\n", prompt), asked[2]])
    return "Yes."


def student(prompt, _body=None):
    if asked := re.search(r"which courses does (\w+) require", prompt):
        return {"Art": "Law and Math", "Math": "law", "Law": "1. Math"}[asked[1]]
    course, required = re.search(r"does (\w+) require (\w+)", prompt).groups()
    return "Yes." if f"{course} requires {required}" in prompt else "No."


def logician(prompt, _body=None):
    if "List up to three" in prompt:
        return "- Ivy is not loud." if "So Ivy is calm" in prompt else "1. Ivy is loud.\n2. Ivy is calm."
    return "No." if "“Ivy is loud”" in prompt else "Yes."


def divider(prompt, _body=None):
    return "1, 7, 31, 1147" if "List up to three" in prompt else "Yes" if "by 31" in prompt else "No"


TASKS = {
    "flights": (REACHABLE, traveller),
    "courses": (CYCLE, student),
    "rules": (typed("rules", f"{THEORY} Ivy is loud?"), logician),
    "primes": (typed("primes", "1147"), divider),
}


def guarded(store, example, style="guard", model=None, **options):
    return run_trial(
        new_trial(example, "openai:m", style), store, model=Caller(model or open_model("openai:m")), **options
    )


def moves(trial):
    return [("".join(move.about), move.result) for move in trial.search.moves]


def scored(text, top):
    event = chunk(text, "stop")
    listed = [{"token": token, "logprob": log(p)} for token, p in top.items()]
    event["choices"][0]["logprobs"] = {"content": [{"token": text, "logprob": log(top[text]), "top_logprobs": listed}]}
    return [event]


def test_a_rejected_leg_is_struck_and_a_dead_end_backtracks(endpoint, store):
    endpoint.script, events = traveller, []
    trial = guarded(store, REACHABLE, on_event=events.append)
    assert moves(trial) == [
        *(("BE", "rejected"), ("BC", "accepted"), ("CE", "rejected"), ("BC", "abandoned")),
        *(("BD", "accepted"), ("DE", "accepted")),
    ]
    assert (trial.outcome, [claim.about for claim in trial.claims]) == ("correct", [("B", "D"), ("D", "E")])
    assert trial.search.program_text == ((0, len(trial.response)),)
    assert {len(one.search.moves) for one in events if isinstance(one, Trial)} == set(range(7))
    assert all(len(body["messages"]) == 1 for body in endpoint.requests)  # fresh, and with no forced opening
    assert store.get(trial.id) == trial


def test_with_the_check_off_the_invented_leg_stands(endpoint, store):
    endpoint.script = traveller
    off, on = (guarded(store, UNREACHABLE, style) for style in ("guard_off", "guard"))
    assert (moves(off), off.outcome, len(off.steps)) == ([("BG", "accepted")], "wrong", 1)
    assert not list(backtracking_lines([off]))  # the wrong words are not the model's
    assert (on.outcome, on.claims, on.search.spent) == ("correct", (), False)


@pytest.mark.parametrize(
    ("task", "answer", "claims"),
    [
        ("flights", "yes", [("B", "D"), ("D", "E")]),
        ("courses", "no", [("Law", "Math"), ("Math", "Law")]),
        ("rules", "no", [("Ivy is calm",), ("Ivy is not loud",)]),
        ("primes", "no", [("31",)]),
    ],
)
def test_what_was_found_is_read_with_no_doubt(task, answer, claims, endpoint, store):
    example, endpoint.script = TASKS[task]
    trial = guarded(store, example)
    assert (trial.answer, trial.outcome, trial.doubts) == (answer, "correct", ())
    assert [(tuple(part.rstrip(".") for part in claim.about), claim.holds) for claim in trial.claims] == [
        (about, True) for about in claims
    ]


@pytest.mark.parametrize(
    ("task", "answer"), {"flights": "no", "courses": "yes", "rules": "unknown", "primes": "yes"}.items()
)
def test_a_spent_budget_answers_as_if_nothing_was_found(task, answer, endpoint, store):
    example, endpoint.script = TASKS[task]
    trial = guarded(store, example, "guard:1")
    assert (trial.search.spent, len(trial.search.tried)) == (True, 1)
    assert (trial.answer, trial.outcome, trial.doubts, trial.claims) == (answer, "wrong", (), ())


def _other_truth(task, question, monkeypatch):
    """The question with other edges, facts or factors, behind the same prompts."""
    if task == "flights":
        from core.datasets.flights import dataset, guard

        other = replace(question, flights=(("C", "B"), ("D", "B"), ("E", "D"), ("G", "F")))
    elif task == "courses":
        from core.datasets.courses import dataset, guard

        other = Catalogue(question.courses, ())
    elif task == "rules":
        return replace(question, theory=Theory((question.statement,), ()))
    else:

        class Prime(int):
            """Prints as the number, and leaves a remainder for every divisor."""

            def __mod__(self, _divisor):
                return 1

            def __divmod__(self, divisor):
                return self // divisor, 1

        return Prime(question)
    listed = guard.listing(question)
    for module in dataset, guard:
        monkeypatch.setattr(module, "listing", lambda _question: listed)
    return other


@pytest.mark.parametrize("style", ["guard", "guard_off"])
@pytest.mark.parametrize("task", TASKS)
def test_another_truth_behind_the_same_prompts_changes_nothing(task, style, endpoint, store, monkeypatch):
    example, endpoint.script = TASKS[task]
    before = guarded(store, example, style)
    sent, other = list(endpoint.requests), _other_truth(task, question_of(example), monkeypatch)
    dataset = asking.get_dataset(task)
    assert dataset.truth(other).answer != example.truth or (task == "primes" and other % 31)
    monkeypatch.setattr(asking, "question_of", lambda _trial: other)
    endpoint.requests.clear()
    after = guarded(store, example.model_copy(update={"truth": "yes" if example.truth == "no" else "no"}), style)
    assert (endpoint.requests, after.search, after.response) == (sent, before.search, before.response)


def test_probabilities_give_the_verdict_and_more_candidates(endpoint, store):
    def script(prompt, _body):
        if "valid" in prompt:
            return scored(
                "Yes", {"Yes": 0.3, "No": 0.25, " no": 0.2} if "to City C" in prompt else {"Yes": 0.9, "No": 0.1}
            )
        return scored("C", {"C": 0.5, "The": 0.2, "D": 0.1}) if "from city B towards" in prompt else "E"

    endpoint.script = script
    trial = guarded(store, REACHABLE)
    assert moves(trial) == [("BC", "rejected"), ("BD", "accepted"), ("DE", "accepted")]
    assert [move.p_yes for move in trial.search.moves] == pytest.approx([0.4, 0.9, 0.9], abs=0.001)


def test_an_unreadable_verdict_strikes_the_step(endpoint, store):
    endpoint.script = lambda prompt, _: "Bananas." if "valid" in prompt else "E"
    (move,) = guarded(store, REACHABLE).search.moves
    assert (move.result, move.probe.answer, move.p_yes) == ("rejected", None, None)


def test_a_model_that_thinks_first_is_given_the_room(endpoint, store):
    def script(prompt, body):
        thought = chunk(reasoning_content="Is it C, or G? No.")
        return [thought, chunk(finish="length") if body["max_tokens"] < 100 else chunk(traveller(prompt), "stop")]

    endpoint.script = script
    assert guarded(store, REACHABLE).outcome == "correct"


class Steerable:
    """Goes on from an opening, and gives nothing of a verdict in one token if it `thinks`."""

    name, capabilities = "openai:m", Capabilities(1, 100, stops_early=True)

    def __init__(self, thinks=False, fails_at=None):
        self.thinks, self.fails_at, self.requests = thinks, fails_at, []

    def stream(self, request, on_delta=None):
        if len(self.requests) == self.fails_at:
            self.fails_at = None
            raise ModelError("refused", "Not now.")
        self.requests.append(request)
        if request.prefill:
            top = {"B": (" C", " D"), "C": (" Z",), "D": (" E",)}[request.prefill.split()[-3]]
        else:
            top = ("<think>",) if self.thinks else (traveller(request.prompt).rstrip("."),)
        token = Token(text=top[0], top=tuple((text, -0.1 - rank) for rank, text in enumerate(top)))
        whole = not request.prefill and request.max_tokens > 1
        said = traveller(request.prompt) if whole else request.prefill + token.text
        ending = "stop" if whole else "length"
        return Exchange(prompt=request.prompt, prefill=request.prefill, response=said, tokens=(token,), finish=ending)


@pytest.mark.parametrize(("thinks", "limits"), [(False, [1, 1, 1]), (True, [1, 256] * 3)])
def test_a_steerable_model_checks_in_one_token_where_that_decides(thinks, limits, store):
    model = Steerable(thinks)
    assert guarded(store, REACHABLE, model=model).outcome == "correct"
    assert [request.max_tokens for request in model.requests if not request.prefill] == limits


@pytest.mark.parametrize("fails_at", range(6))
def test_a_resumed_search_repeats_no_call(fails_at, store):
    model = Steerable(fails_at=fails_at)
    with pytest.raises(ModelError):
        guarded(store, REACHABLE, model=model)
    (begun,) = store.find()
    trial = run_trial(begun, store, model=Caller(model), stored=True)
    assert len(model.requests) == 6
    assert trial.search == guarded(store, REACHABLE, model=Steerable()).search


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("I would fly to city A and then to B.", ["A", "B"]),
        ("A flight goes to I, or to new york", ["I", "New York"]),
        ("1. B\n2. 2", ["B", "2"]),
        (" New", ["New York"]),
        ("None", []),
    ],
)
def test_names_are_read_from_a_proposal(reply, names):
    assert naming("", "", ["A", "B", "I", "2", "New York"]).read(reply) == names


def test_a_task_with_no_step_refuses_before_any_call(endpoint, capsys):
    with pytest.raises(SnowlabError, match="senators does not say what a step is"):
        new_trial(generate("senators")[0], "openai:m", "guard_off")
    assert main(["run", "flights:1", "senators:1", "--model", "openai:m", "--name", "r", "--condition", "guard"]) == 1
    assert "does not say what a step is" in capsys.readouterr().err
    assert not endpoint.requests


def test_only_an_unusual_budget_is_in_the_name():
    assert [checked_style(one) for one in ("guard", "guard:24", "guard-off:16")] == ["guard", "guard", "guard_off:16"]
    assert label_of("guard:16") == "guard, 16 steps"


def test_the_terminal_marks_the_programs_text_and_a_spent_budget(endpoint, capsys):
    endpoint.script = traveller
    question = ["--question", REACHABLE.question]
    assert main(["ask", "flights", *question, "--model", "openai:m", "--condition", "guard:2"]) == 0
    out = capsys.readouterr().out
    assert "The program wrote this reply" in out
    assert "Rejected   Flight B → E: the model says No" in out
    assert "The budget was spent" in out


def test_a_run_sets_guard_off_beside_the_guard_and_scores_its_checks(endpoint, store, capsys):
    endpoint.script = traveller
    assert main(["run", "flights:4", "--balanced", "--model", "openai:m", "--name", "r", "--condition", "guard"]) == 0
    capsys.readouterr()
    assert main(["scoreboard", "r", "--json"]) == 0
    direct, off, on = map(json.loads, capsys.readouterr().out.splitlines())
    assert [row["condition"] for row in (direct, off, on)] == ["direct", "guard_off", "guard"]
    assert [row["error_rate"]["value"] for row in (direct, off, on)] == [0.5, 0.5, 0]
    assert "search" not in direct
    assert (off["search"]["calls"], off["search"]["tokens_read"], off["search"]["discernment"]) == (1, 10, None)
    assert (on["search"]["discernment"]["value"], on["search"]["against_guard_off"]["change"]) == (1, -0.5)
    assert main(["scoreboard", "r"]) == 0
    out = capsys.readouterr().out
    assert "Against guard off     −50 points" in out
    assert "Budget spent          0 of 4" in out
    (scores,) = scoreboards(store.find(Filter(run=("r",)))).values()
    assert re.search(r"Discernment.*\+100 points.*true steps and 0/\d+ false", scoreboard(scores), re.S)


@pytest.mark.parametrize(
    ("proposal", "facts"),
    [
        (", Ivy is tall and calm.", ["Ivy is tall", "Ivy is calm"]),
        ("1) The yak does not feed the crab (given", ["The yak does not feed the crab"]),
        ("So Ivy is calm because she is tall", ["Ivy is calm"]),
        ("Nothing shows whether Ivy is calm. If someone is tall then they are calm. None", []),
    ],
)
def test_facts_are_read_from_a_proposal(proposal, facts, endpoint, store):
    endpoint.always(proposal)
    assert [move.words for move in guarded(store, TASKS["rules"][0], "guard_off").search.moves] == facts
