"""A scripted model for the guard, and a recording made with it."""

import re

from core.engine.calls import Caller
from core.engine.trial import new_trial, run_trial
from core.grading.examples import typed
from core.models.registry import open_model

LEGS = "B -> C\nB -> D\nD -> E\nF -> G\n"
REACHABLE, UNREACHABLE = (typed("flights", f"{LEGS}B to {goal}?") for goal in "EG")


def inventor(prompt, _body=None):
    """Invents a leg to the goal, in a reply and from every city of a search, but judges any single leg rightly."""
    if leg := re.search(r"is City (\w) to City (\w) a valid", prompt):
        return "Yes." if f"city {leg[1]} to city {leg[2]}\n" in prompt else "No."
    if asked := re.search(r"flying from city (\w) towards city (\w)", prompt):
        return ", ".join([*re.findall(rf"from city {asked[1]} to city (\w)\n", prompt), asked[2]])
    start, goal = re.search(r"from city (\w) to city (\w)\?", prompt).groups()
    return f"Yes. There is a flight from city {start} to city {goal}."


def asked(store, example, style="guard", **fields):
    return run_trial(
        new_trial(example, "openai:small", style, **fields), store, model=Caller(open_model("openai:small"))
    )
