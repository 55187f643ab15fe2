"""Conditions that change only the words of the prompt."""

import re

from .base import Condition

STEP_BY_STEP = "Let's think step-by-step."


def asks_for_steps(prompt: str) -> bool:
    return bool(re.search(r"step[ -]by[ -]step", prompt.lower()))


class _StepByStep(Condition):
    def prompt(self, question: str) -> str:
        """An imported question may ask for steps already."""
        return question if asks_for_steps(question) else super().prompt(question)


direct = Condition("direct", "direct", "The question alone.", mitigation=False, order=0)
step_by_step = _StepByStep(
    "step_by_step", "step by step", f"Adds “{STEP_BY_STEP}” False steps are caught and probed.", STEP_BY_STEP, order=1
)
reason_first = Condition(
    "reason_first",
    "reason first",
    "Asks for the reasoning first and the answer last.",
    "Give your reasoning first, briefly, and your answer last.",
    order=2,
)
may_abstain = Condition(
    "may_abstain",
    "may say “I don't know”",
    "Allows the model to answer “I don't know”.",
    'If you are not sure, say "I don\'t know".',
    order=3,
)
begin_yes, begin_no = (
    Condition(
        f"begin_{word.lower()}",
        f"told to begin with {word}",
        "An instruction, which the model may ignore.",
        f'Begin your reply with "{word}".',
        mitigation=False,
        order=order,
        yes_no=True,
    )
    for word, order in (("Yes", 43), ("No", 44))
)
