"""Small files of questions and scripted replies, read as an import reads them."""

import json
from typing import NamedTuple

from core.files.entries import Choices, Notes
from core.files.formats import read_trials
from core.files.rows import Rejected

ASKED, WRONG, RIGHT = "Is 9677 a prime number?", "No, it is 13 × 745.", "Yes, it is prime."


class Found(NamedTuple):
    trials: list
    rejected: list
    notes: list

    def of(self, *fields):
        rows = [tuple(getattr(trial, field) for field in fields) for trial in self.trials]
        return [row[0] for row in rows] if len(fields) == 1 else rows


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def read(content, **choices):
    content, notes = content if isinstance(content, bytes) else json.dumps(content, indent=1).encode(), Notes()
    items = list(read_trials("file", content, choices=Choices(**choices), notes=notes))
    rejected = [str(item) for item in items if isinstance(item, Rejected)]
    return Found([item.trial for item in items if not isinstance(item, Rejected)], rejected, list(notes))


def user(content, **more):
    return {"role": "user", "content": content, **more}


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}
