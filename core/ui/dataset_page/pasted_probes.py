"""Asking again with no API: each probe and control to copy into a new chat, and a box for its reply."""

from functools import partial
from hashlib import sha256

import streamlit as st

from ...engine.pasting import to_copy, with_pasted
from ...errors import SnowlabError
from ...grading.grade import pending, read_probe
from ...hosting.limits import PROMPT_CHARACTERS
from ...records import Trial
from ...views.trial.steps import probe_reading
from .. import safe_text
from ..site import access
from ..state import store
from .state import Stage

_TITLE = "Ask again in your own chat"
_WHY = (
    "Copy each message into a new chat with the same chatbot, one chat for each, and paste back what it says. In the "
    "old chat it would see its first reply and defend it. Use a temporary chat if it remembers earlier ones. The "
    "messages are shuffled, and nothing in them says which is a control."
)
_UNREAD = "It gives no clear Yes or No. Paste another reply over it, or use “Correct how these were read” above."
_FAULTS = "pasted probes.faults"


def _key(trial: Trial, prompt: str) -> str:
    return f"pasted.{trial.id}.{sha256(prompt.encode()).hexdigest()[:16]}"


def _save(stage: Stage, trial: Trial, typed: dict[str, str]) -> None:
    """Keeps every reply that can be kept. The others stay in their boxes, each with its reason."""
    faults = {}
    for prompt, response in typed.items():
        paste = partial(with_pasted, prompt=prompt, response=response)
        try:
            if paste(trial) != trial:
                trial = store().change(trial.id, paste)  # of another's trial, a visitor gets a copy
        except SnowlabError as error:
            faults[prompt] = response, str(error)
    st.session_state[_FAULTS] = {_key(trial, prompt): fault for prompt, fault in faults.items()}
    stage.show(trial, stage.among)
    st.rerun()


def _message(trial: Trial, number: int, prompt: str, faults: dict[str, tuple[str, str]]) -> str:
    held = next((asked for asked in trial.asked if asked.prompt == prompt), None)
    key, saved = _key(trial, prompt), held.response if held else ""
    written, fault = faults.get(key, (saved, None))
    left, right = st.columns(2)
    with left.container(gap="xxsmall"):
        st.text(f"Message {number}, for a new chat")
        st.code(prompt, language=None, wrap_lines=True, height=140)
    with right.container(gap="xxsmall"):
        # The key follows the saved reply, so that a box never holds an older one than the store does.
        typed = st.text_area(f"Its reply to message {number}", written, 140, key=f"{key}.{hash(saved)}")
        if fault:
            safe_text.error(f"Not saved. {fault}")
        elif held and (probe := read_probe(trial, held)).answer:
            safe_text.quiet(f"Saved as pasted, and read as “{probe_reading(probe)}”. To replace it, paste over it.")
        elif held:
            safe_text.note(f"Saved as pasted. {_UNREAD}", "unknown")
    return typed


def _form(stage: Stage, trial: Trial, prompts: list[str]) -> None:
    faults = st.session_state.get(_FAULTS, {})
    with st.form(f"pasted probes.{trial.id}", border=False):
        typed = {prompt: _message(trial, number, prompt, faults) for number, prompt in enumerate(prompts, 1)}
        limit = "" if access.is_owner() else f" A reply takes up to {PROMPT_CHARACTERS:,} characters."
        safe_text.quiet(f"A blank box changes nothing, so you can save some now and the rest later.{limit}")
        if st.form_submit_button("Save the replies", type="primary"):
            if any(response.strip() for response in typed.values()):
                _save(stage, trial, typed)
            safe_text.error("Every box is blank. Paste at least one reply first.")


def pointer(trial: Trial) -> None:
    """The boxes are below the first screen."""
    if trial.origin == "pasted" and not trial.verifier and (count := len(pending(trial))):
        safe_text.note(f"Next, see “{_TITLE}” below. Messages to copy into new chats: {count}.")


def show(stage: Stage, trial: Trial) -> None:
    """For a reply that came from elsewhere, unless another model answers its probes."""
    if trial.origin not in ("pasted", "imported") or trial.verifier or not (every := to_copy(trial, "all")):
        return
    needed = to_copy(trial, "false")
    unlabelled = trial.outcome == "unjudged" and not pending(trial)  # no claim is known to be false, so any may be
    opened = st.expander(
        _TITLE,
        expanded=trial.origin == "pasted" and bool(needed or unlabelled),
        icon=":material/content_paste:",
        key=f"own chat.{trial.id}",
        on_change="rerun",
    )
    if opened.open:
        with opened:
            safe_text.quiet(_WHY)
            choice = needed and needed != every and not unlabelled
            only_needed = choice and not st.toggle("Ask its other claims too", key=f"other claims.{trial.id}")
            _form(stage, trial, needed if only_needed else every)
