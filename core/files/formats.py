"""From any file that we take to graded trials. `grade`, `import`, `fetch` and the uploader all read through here."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..conditions import style_of
from ..datasets import DATASETS, brought_task
from ..errors import SnowlabError
from ..grading.examples import Unrelated, own_example, recognise
from ..grading.grade import grade_reply
from ..records import Example, Finish, Recipe, Trial, valid_text
from .dispatch import read_entries
from .entries import NO_CHOICES, Brought, Choices, Entry, Note, Notes
from .fetch import identify
from .own_exports import Read as Read
from .rows import Content, Rejected

_FINISHES: dict[str, Finish | None] = {
    r"^(?:|unknown|none|null|nan|n/a)$": None,  # the file does not know
    r"error|fail|abort|interrupt|cancel|incomplete|unfinished|rate_limit|time": "unknown",
    r"length|max\w*tok|limit|context_window|truncat": "length",
    r"refusal": "refusal",
    r"stop|eos|end_?turn|complete|finished|success|done|^(?:end|word|true|yes|\d+|<.*>)$": "stop",
}
_HOW_TO_BRING = "To bring it as your own, give the table a gold or a source column, or use --own-questions."
_FILTERED = re.compile(r"filter|safety|recitation|block|prohibited|guardrail")


def finish_of(ended: str | None) -> Finish | None:
    word = (ended or "").strip().lower()
    if _FILTERED.search(word):
        raise SnowlabError(f"it has no reply of the model's own: a filter stopped it ({ended!r:.40}).")
    return next((finish for pattern, finish in _FINISHES.items() if re.search(pattern, word)), "unknown")


def clean(text: str) -> str:
    return valid_text(text).replace("\r\n", "\n")


def _example(entry: Entry, recipe: Recipe, choices: Choices, notes: Notes) -> Example:
    question = clean(entry.question.strip())
    own = entry.brought or (Brought(True, question) if choices.own_questions else None)
    if not (own and own.forced):
        try:
            return recognise(question, recipe)
        except Unrelated as error:
            if own is None:
                raise Unrelated(f"{error} {_HOW_TO_BRING}") from None
    if own.fault:
        raise SnowlabError(own.fault)
    if own.note:
        notes.add(Note(own.note))
    return own_example(brought_task(), clean(own.question), own.source, own.gold, factors=own.factors or {})


def _graded(entry: Entry, example: Example, finish: Finish | None, model: str | None, repeat: int) -> Trial:
    question = example.question
    prompt = f"{clean(entry.system)}\n\n{question}" if entry.system else question
    return grade_reply(
        example,
        clean(entry.response),
        origin="imported",
        prompt=prompt,
        style=style_of(prompt),
        model=valid_text(entry.model or model or "unknown"),
        temperature=entry.temperature,
        finish=finish,
        finish_reason=clean(entry.ended or "")[:80] if finish == "unknown" else "",
        reasoning=valid_text(entry.reasoning),
        history=tuple(map(clean, entry.history)),
        later_turns=tuple(map(clean, entry.later_turns)),
        prefill=clean(entry.prefill),
        repeat=repeat,
    )


def read_trials(
    name: str,
    content: Content,
    model: str | None = None,
    recipe: Recipe = "own",
    choices: Choices = NO_CHOICES,
    notes: Notes | None = None,
) -> Iterator[Read | Rejected]:
    """A trial or a reason for each row, in order. `model` stands in where the file names none.

    `notes` gathers how the file was read, and what was left out.
    """
    if pinned := identify(content):
        model = model or pinned[1].model
    if halogen := re.match(r"(.+)_yesno_response_AU\b", name):
        model = model or halogen[1]
    named = (dataset.model_of_file(name) for dataset in DATASETS.values())
    model, notes = model or next(filter(None, named), None), notes or Notes()
    repeats: Counter[tuple[Any, ...]] = Counter()
    empty, lacking_gold = True, []
    for entry in read_entries(name, content, choices):
        if isinstance(entry, Note):
            notes.add(entry)
            continue
        empty = False
        if not isinstance(entry, Entry):
            yield entry
            continue
        try:
            finish, example = finish_of(entry.ended), _example(entry, recipe, choices, notes)
            same = example.question, example.key, entry.model, entry.temperature
            trial = _graded(entry, example, finish, model, repeats[same])
        except SnowlabError as error:
            yield Rejected(entry.number, str(error))
        else:
            repeats[same] += 1
            if entry.brought and entry.brought.lacks_gold and trial.task == brought_task():
                lacking_gold.append(str(entry.number))
            yield Read(entry.number, trial)
    if lacking_gold:
        rows = ", ".join(lacking_gold[:20]) + f" and {len(lacking_gold) - 20:,} more" * (len(lacking_gold) > 20)
        notes.add(Note(f"Rows with no gold answer are kept, and labels judge their replies: {rows}."))
    if empty:
        raise SnowlabError(" ".join([f"{name} has no rows of questions and replies.", *notes]))
