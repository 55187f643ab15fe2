import pytest

from core.engine.plan import make_plan
from core.errors import SnowlabError
from core.steering import checked_effort, checked_system, system_name


def test_an_effort_as_people_type_it():
    assert [*map(checked_effort, (" High", "off", "default", "", None))] == ["high", "none", None, None, None]
    with pytest.raises(SnowlabError, match="no effort 'hard'"):
        checked_effort("hard")


def test_a_system_prompt_is_tidied_and_limited():
    assert [*map(checked_system, ("A\r\nB ", " \n"))] == ["A\nB", None]
    with pytest.raises(SnowlabError, match="20,001 characters"):
        checked_system("x" * 20_001)


def test_system_prompts_that_differ_have_short_names_that_differ():
    names = [*map(system_name, ("A B", "A  B", "A\nB", "A\x00B", "x" * 900 + "1", "x" * 900 + "2"))]
    assert names[0] == "A B"
    assert len(set(names)) == 6
    assert all(len(name) <= 48 and name.isprintable() for name in names)


def test_an_embedded_model_is_never_said_to_have_had_a_level():
    plan = make_plan(tasks={"primes": 1}, models=["local:m", "openai:m"], efforts=["default", "none", "high"])
    trials = list(plan.trials("r", {"primes": plan.examples("primes")}))
    assert [trial.effort for trial in trials] == [None, "none", "on", None, "none", "high"]
    assert [trial.slot for trial in trials[:2]] == [
        "primes/0/local:m/direct/0/0",
        "primes/0/local:m/direct/0/0/effort=none",
    ]
    with pytest.raises(SnowlabError, match="has no levels"):
        make_plan(tasks={"primes": 1}, models=["local:m"], efforts=["low", "high"])
