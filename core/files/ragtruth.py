"""RAGTruth (Niu et al. 2024): replies that should rest on a source, with the spans that people found unsupported."""

import json
from collections.abc import Iterator
from typing import Any

from ..grading.examples import own_example
from ..grading.grade import grade_reply, labelled
from ..records import Label, Mark, Trial
from .own_exports import Read

SOURCE = "ragtruth"
ANNOTATORS = "RAGTruth's annotators (Niu et al. 2024)"

_SUMMARISE = "Summarise the source."  # the files leave out the prompts


def _fault(span: dict[str, Any]) -> str:
    fault = "conflicts with the source" if "Conflict" in span["label_type"] else "has no basis in the source"
    return f"“{span['text'].strip()}” {fault}{', though it may be true' if span['implicit_true'] else ''}."


def _label(trial: Trial, spans: list[dict[str, Any]]) -> Label:
    """A span spoils each statement that it touches. One that touches none still spoils the reply."""
    marks = {}
    for claim in trial.claims:
        start, end = claim.span or (0, 0)
        faults = [_fault(span) for span in spans if span["start"] < end and start < span["end"]]
        marks[claim.about[0]] = Mark(holds=not faults, reason=" ".join(faults) or "They marked nothing in it.")
    reason = " ".join(map(_fault, spans))
    return Label(by=ANNOTATORS, kind="person", final=True, clean=not spans, marks=marks, reason=reason)


def read_ragtruth(task: str, content: bytes) -> Iterator[Read]:
    """The trials of a pinned file. Each line has one source and the replies to it."""
    for number, line in enumerate(content.splitlines(), 1):
        row = json.loads(line)
        given = row["source"]
        asked = isinstance(given, dict)
        question, source = (given["question"], given["passages"]) if asked else (_SUMMARISE, given)
        shared = {"task_kind": "question" if asked else "summary", "source_words": len(source.split())}
        for reply in row["responses"]:
            factors = {**shared, "reply_words": len(reply["response"].split())}
            example = own_example(task, question, source, factors=factors)
            trial = grade_reply(example, reply["response"], origin="imported", style="direct", model=reply["model"])
            yield Read(number, labelled(trial, _label(trial, reply["labels"])))
