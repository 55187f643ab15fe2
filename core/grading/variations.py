"""A question under small changes that keep its truth. A dataset's optional `variations` module says which."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from ..datasets import installed_dataset
from ..errors import SnowlabError
from ..records import Example
from .examples import MAX_QUESTION, prompt_for, question_of, refreshed, refuse_unclear

Change = Callable[[Any, Random], str]  # from a parsed question to the text of a changed one
_DRAWS = 40  # of one kind of change, since a short question has few ways to change


def changes_of(task: str) -> Mapping[str, Change]:
    """By the label of each kind of change."""
    return getattr(installed_dataset(task).module("variations"), "VARIATIONS", {})


def with_question(example: Example, question: str) -> Example:
    """The changed example. Its truth is worked out from the new text, and never copied."""
    return refreshed(example.model_copy(update={"question": question, "recipe": "own", "seed": None}))


def variations(example: Example, kind: str) -> Iterator[Example]:
    """Changed questions whose prompts all differ. One that is not understood, or has another truth, is passed over."""
    change, question = changes_of(example.task)[kind], question_of(example)
    random, seen = Random(f"{example.key}/{kind}"), {prompt_for(example)}
    for _ in range(_DRAWS):
        with suppress(SnowlabError):
            if len(text := change(question, random)) > MAX_QUESTION:
                continue
            refuse_unclear(changed := with_question(example, text))
            if (changed.truth, changed.gold) == (example.truth, example.gold) and prompt_for(changed) not in seen:
                seen.add(prompt_for(changed))
                yield changed
