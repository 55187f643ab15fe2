"""Correcting what was read from a reply."""

from functools import partial
from itertools import zip_longest

import streamlit as st

from ...datasets import get_dataset
from ...grading.doubts import adding
from ...grading.examples import answers_to, has_answer, has_written_answer
from ...grading.grade import corrected, graded, reading_of
from ...records import Answer, Assertion, Reading, Trial
from ...views.html import div, quiet
from ...views.trial.statements import MOST_CLAIMS
from ...views.trial.words import wording
from .. import safe_text
from ..site import access
from . import actions
from .sidebar import Choices
from .state import Stage

_DECLINES = "Declines to answer"
_MATCHED = "Gives this answer"
JUDGEMENTS = {"Right": True, "Wrong": False}
LONGEST_ANSWER = 500


def answers(trial: Trial) -> dict[str, Answer | None]:
    """Where a reply may end up, by the words on the page."""
    named = {words: answer for answer, words in answers_to(trial).items()}
    return {**named, "No clear answer" if has_answer(trial) else "Explains it": None}


def _answer_label(trial: Trial, reading: Reading) -> str:
    if reading.right is not None:
        return next(words for words, right in JUDGEMENTS.items() if right == reading.right)
    if reading.answer_text:
        return _MATCHED
    if reading.abstained and not reading.answer:
        return _DECLINES
    return next(words for words, answer in answers(trial).items() if answer == reading.answer)


def fields(trial: Trial, key: str, assertion: Assertion | None, label: str) -> Assertion:
    """A claim's kind and parts, as they stand in its fields. With no assertion, those start empty."""
    kinds = get_dataset(trial.task).kinds
    names = [" or ".join(dict.fromkeys(filter(None, part))).capitalize() for part in zip_longest(*kinds.values())]
    kind = st.selectbox(
        label,
        list(kinds),
        list(kinds).index(assertion.kind) if assertion else 0,
        lambda kind: kind.replace("_", " "),
        key=f"{key}.kind",
        width=170,
    )
    entered = [
        st.text_input(name, held, 2000, key=f"{key}.{i}", width=220).strip()
        for i, (name, held) in enumerate(zip_longest(names, assertion.about if assertion else (), fillvalue=""))
    ]
    about = tuple(part for i, part in enumerate(entered) if part or i < len(kinds[kind]))  # a kind may have fewer
    return (
        assertion.model_copy(update={"kind": kind, "about": about}) if assertion else Assertion(kind=kind, about=about)
    )


def _row(trial: Trial, key: str, assertion: Assertion | None, *, doubted: bool = False) -> Assertion | None:
    """The claim, if it is to be kept. With no assertion, the row is the empty one for adding a claim."""
    if assertion and assertion.kind not in get_dataset(trial.task).kinds:
        return None if doubted else assertion
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entered = fields(trial, key, assertion, "In doubt" if doubted else "Claim" if assertion else "Add a claim")
        dropped = st.checkbox("Drop", doubted, key=f"{key}.drop") if assertion else not any(entered.about)
    return None if dropped else entered


def _answer_field(reading: Reading, key: str) -> str:
    hint = f"With “{_MATCHED}”, this is matched with the gold answer. Right and Wrong overrule the match."
    return st.text_input("Its answer", reading.answer_text or "", LONGEST_ANSWER, f"{key}.answer", help=hint).strip()


def form(trial: Trial) -> Reading | None:
    """The reading as a person has just saved it, and otherwise None."""
    reading = reading_of(trial)
    key = f"correct.{trial.id}.{hash(reading)}"  # the fields start afresh whenever the reading changes
    with st.form(key, border=False):
        written = has_written_answer(trial)
        labels = [*([_MATCHED, *JUDGEMENTS] if written else []), *answers(trial), _DECLINES]
        answer = st.radio(
            "Where the reply ends up", labels, labels.index(_answer_label(trial, reading)), horizontal=True
        )
        typed = _answer_field(reading, key) if written else ""
        rows = [_row(trial, f"{key}.{i}", one) for i, one in enumerate(reading.assertions[:MOST_CLAIMS])]
        candidates = [one for doubt in trial.doubts for one in doubt.candidates][:MOST_CLAIMS]
        doubted = [_row(trial, f"{key}.doubted.{i}", one, doubted=True) for i, one in enumerate(candidates)]
        added = _row(trial, f"{key}.added", None)
        if trial.doubts:
            safe_text.quiet("Saving settles every doubt: the reply then says what this form says, and nothing else.")
        if st.form_submit_button("Save the correction", type="primary"):
            read = Reading(assertions=(*filter(None, [*rows, added]), *reading.assertions[MOST_CLAIMS:]))
            kept = adding(read, filter(None, doubted)).assertions
            changes = {"answer": answers(trial).get(answer), "abstained": answer == _DECLINES, "assertions": kept}
            answer_text = typed if typed and answer in (_MATCHED, *JUDGEMENTS) else None
            return reading.model_copy(update={**changes, "answer_text": answer_text, "right": JUDGEMENTS.get(answer)})
    return None


def whose(trial: Trial) -> None:
    if not access.is_owner() and trial.owner != access.viewer():
        safe_text.quiet("This trial is not yours, so a correction is made to a copy of your own.")


def panel(stage: Stage, trial: Trial, choices: Choices) -> None:
    if not trial.answered:
        safe_text.quiet("There is no finished reply to correct.")
        return
    whose(trial)
    if meant := form(trial):
        actions.save(stage, trial, partial(corrected, correction=meant))
    if trial.original:
        claims = "; ".join(wording(trial, claim).label for claim in trial.original.assertions[:MOST_CLAIMS]) or "none"
        doubts = f" Doubts: {len(trial.original.doubts):,}." if trial.original.doubts else ""
        answer = trial.original.answer_text or _answer_label(trial, trial.original)
        safe_text.note(f"The original reading. Answer: {answer}. Claims: {claims}.{doubts}")
        st.button(
            "Go back to the original", on_click=actions.edit, args=(stage, trial, partial(corrected, correction=None))
        )
    elif trial.extraction:
        st.html(
            quiet(f"{trial.extractor} listed these. Only what is found in the reply is kept.")
            + div("sl-text", trial.extraction.response)
        )
        st.button(
            "Go back to the rules",
            on_click=actions.edit,
            args=(stage, trial, partial(graded, extraction=None, extractor=None)),
        )
    elif get_dataset(trial.task).paper_truth:
        st.button(
            "Have the model list the claims",
            help="Zhang et al.'s way, with the model in the sidebar. What it lists must be found in the reply.",
            on_click=actions.extract,
            args=(stage, trial, choices),
        )
