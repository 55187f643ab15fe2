"""What each risk factor means, in words for the page that shows it."""

from ...datasets import DATASETS

_OF_ANY_TASK = {
    "label": "The right answer.",
    "prompt_length": "Characters in the prompt.",
    "condition": "The prompt's style and temperature.",
    "effort": "How hard the model was told to think.",
    "system": "The system prompt.",
}
_EVENTS = {"hallucinated": "a hallucination", "wrong": "a wrong answer", "snowballed": "a snowball"}


def event(outcome: str) -> str:
    return _EVENTS.get(outcome, f"“{spoken(outcome)}”")


def spoken(factor: str) -> str:
    return factor.replace("_", " ")


def meaning(task: str | None, factor: str) -> str:
    """Empty for a table's own columns, which may use our names for other things."""
    dataset = DATASETS.get(task or "")
    return {**_OF_ANY_TASK, **dataset.factor_meanings}.get(factor, "") if dataset else ""
