"""The reader audit. All of its state is in the store and the address, so a reload goes on where it was."""

from functools import partial

import streamlit as st

from ...engine.audit import MAX_SAMPLE, STALE, RunAudit, as_read, audit_of, checked, draw, is_stale, replies_in
from ...engine.intake import regrade
from ...engine.live import Scene
from ...grading.grade import reading_of
from ...records import Reading, Trial
from ...store.filters import Filter
from ...views.labelling import audit, reply
from ...views.trial import steps
from .. import safe_text, shell
from ..dataset_page import correction
from ..site import access
from ..state import store

_ITEM = "item"  # in the address: a checked reply that is opened again, counted from 1
_USUAL_SIZE = 50
ABOUT = (
    "How often are this run's replies misread? Draw a random sample, and confirm or correct each reading. "
    "The reader's error then shows here and in the run's report."
)


def _draw_form(run: str, found: RunAudit | None) -> None:
    held = len(found.sample) if found else 0
    if (most := min(MAX_SAMPLE, replies_in(store(), run))) <= held:
        if not found:
            safe_text.note("This run has no whole reply to audit.")
        return
    with st.form(f"audit.draw.{run}.{held}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        size = st.number_input("Sample size", held + 1, most, min(most, held + _USUAL_SIZE), 10, width=170)
        seed = st.number_input("Seed", 0, 2**31, found.seeds[-1] if found else 0, width=170)
        if st.form_submit_button("Enlarge the sample" if found else "Draw the sample", type="primary"):
            with safe_text.errors():
                draw(store(), run, size, seed)
                st.rerun()


def _go_to(position: int | None) -> None:
    """With None, to the first reply that is still to be checked."""
    if position is None:
        st.query_params.pop(_ITEM, None)
    else:
        st.query_params[_ITEM] = str(position + 1)


def _position(found: RunAudit) -> int | None:
    """Replies are checked in the order of drawing, so that those checked so far are a random sample too."""
    due, given = next(iter(found.unchecked), None), st.query_params.get(_ITEM)
    opened = {str(i + 1): i for i, (_, one) in enumerate(found.sample) if one.check or i == due}
    if given is not None and given not in opened:
        safe_text.note(f"The link's item, {given[:20]!r}, is not among the checked replies.", "unknown")
    return opened.get(given or "", due)


def _save(seen: Trial, right: Reading | None) -> None:
    with safe_text.errors():
        store().change(seen.id, partial(checked, seen=seen, right=right))
        _go_to(None)
        st.rerun()


def _verdicts(run: str, trial: Trial, read: Trial) -> None:
    if is_stale(trial):
        safe_text.note(STALE, "unknown")
        if st.button("Regrade the run"):
            with st.spinner("Regrading"):
                regrade(store(), Filter(run=(run,)))
            st.rerun()
        return
    reading = reading_of(read)
    key = f"{trial.id}.{hash(reading)}"  # so that a key pressed twice never judges a reading that was not seen
    asked = "Are these the reply's answer and all of its claims? Judge the reading, and not whether the reply is true."
    safe_text.quiet(asked + " Words in doubt count as no claim." * any(doubt.topic == "claim" for doubt in read.doubts))
    with st.container(horizontal=True, gap="xsmall"):
        confirmed = st.button("It is read right", f"audit.right.{key}", type="primary", shortcut="1")
        unsure = st.button("Cannot tell", f"audit.unsure.{key}", shortcut="3")
    if confirmed or unsure:
        _save(read, reading if confirmed else None)


def _card(run: str, found: RunAudit, position: int) -> None:
    trial, drawn = found.sample[position]
    read = as_read(trial)
    left, right = st.columns(2, gap="medium")
    with left.container(gap="xsmall"):
        st.html(steps.question_step(read))
        st.html(steps.answer_step(Scene(read)))
        with st.expander("The whole question"):
            st.html(reply.question(read))
    with right.container(gap="xsmall"):
        st.html(steps.claims_step(read))
        if drawn.check:
            st.html(audit.verdict(drawn.check))
        if trial.read_by == "person":
            safe_text.quiet(
                "A person has corrected this trial. You see the reader's own reading, without that correction."
            )
        _verdicts(run, trial, read)
    if not is_stale(trial):
        with st.expander("It is misread: correct it", key=f"audit.correct.{trial.id}"):
            if meant := correction.form(read):
                _save(read, meant)


def _navigation(found: RunAudit, position: int | None) -> None:
    before = (len(found.sample) if position is None else position) - 1
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.text("All checked." if position is None else f"Reply {position + 1:,} of {len(found.sample):,}")
        st.button("Previous", icon=":material/undo:", disabled=before < 0, on_click=_go_to, args=(before,))
        if position is not None and found.sample[position][1].check:
            st.button("Keep this check", on_click=_go_to, args=(None,))
        if found.changed and position not in found.changed:
            st.button("Check a changed reading again", on_click=_go_to, args=(found.changed[0],))
        if position is not None:
            trial = found.sample[position][0]
            st.page_link(shell.page(trial.task), label="See the trial", query_params={"trial": trial.id})


def show(run: str) -> None:
    found = audit_of(store(), run)
    if found:
        st.html(audit.summary(found))
    else:
        safe_text.note(ABOUT if access.is_owner() else "This run has no reader audit.")
    if not access.is_owner():
        safe_text.quiet("Only the owner of this site can audit a run, since a check may correct its trials.")
    elif found is None:
        _draw_form(run, None)
    else:
        _navigation(found, position := _position(found))
        _draw_form(run, found) if position is None else _card(run, found, position)
    if found:
        safe_text.quiet(audit.KEY)
