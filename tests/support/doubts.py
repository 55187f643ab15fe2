"""Doubts made to order, so that tests of what follows a doubt do not depend on what the reader finds hard."""

import re

from core.datasets import get_dataset
from core.records import Assertion, Doubt

SECOND_READER = "Below is a reply"  # how its prompts begin


def doubt(monkeypatch, task, words, *candidates, topic="claim"):
    """The task's reader doubts these words wherever they stand, and reads no claim in them."""
    chosen = type(get_dataset(task))
    read = chosen.read

    def doubting(self, question, text):
        reading = read(self, question, text)
        spans = [found.span() for found in re.finditer(re.escape(words), text.raw)]
        if not spans:
            return reading

        def outside(one):
            return not one.span or all(one.span[1] <= start or end <= one.span[0] for start, end in spans)

        made = [
            Doubt(
                topic=topic,
                reason="It can be read two ways.",
                span=span,
                candidates=tuple(Assertion(kind=kind, about=tuple(about), span=span) for kind, *about in candidates),
            )
            for span in spans
        ]
        kept = {name: tuple(filter(outside, getattr(reading, name))) for name in ("assertions", "doubts")}
        return reading.model_copy(update={**kept, "doubts": (*kept["doubts"], *made)})

    monkeypatch.setattr(chosen, "read", doubting)
