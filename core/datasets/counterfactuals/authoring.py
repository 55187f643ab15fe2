"""Make more: an eQASC chain, a model's rewrite, and a person's approval. For the owner alone."""

import random

import streamlit as st

from ...files.fetch import fetch, sources
from ...grading.examples import typed
from ...ui import safe_text
from ...ui.dataset_page.sidebar import Choices
from ...ui.dataset_page.state import Stage
from ...ui.model_choice import download, models
from ...ui.site import access
from ...views.html import div
from . import approved, eqasc, picture, rewriting
from .chain import Item, chain_of, verdict_of
from .rewriting import Rewriting

_DRAFT = "counterfactuals.draft"


def _progress(draft: Rewriting) -> None:
    @st.fragment(run_every=0.4)
    def frame() -> None:
        if not draft.running:
            st.rerun()
        st.html(div("sl-reply sl-text", draft.text or "The model is reading the chain…"))
        st.button("Stop rewriting", on_click=draft.stop.set)

    frame()


def _approval(stage: Stage, source: str, draft: Rewriting) -> None:
    *lines, twin_hypothesis = draft.lines
    if draft.error:
        safe_text.error(draft.error)
    elif draft.stop.is_set():
        safe_text.note("Stopped. You can finish the lines yourself.", "unknown")
    elif not all(draft.lines):
        safe_text.note("The reply lacks some of the lines. Write them yourself, or try a stronger model.", "unknown")
    st.html(div("sl-reply sl-text", draft.text))
    with st.form(f"approval.{id(draft)}"):
        safe_text.quiet(f"Check that a premise is really false, and that each chain is a clear case of {draft.label}.")
        left, right = st.columns(2)
        names = "Premise 1", "Premise 2", "Hypothesis"
        false = [left.text_input(f"Rewritten {n.lower()}", line) for n, line in zip(names, lines, strict=True)]
        originals = (*draft.original.premises, twin_hypothesis)
        true = [right.text_input(f"Factual {n.lower()}", line) for n, line in zip(names, originals, strict=True)]
        name = st.text_input("Approved by", st.session_state.get("approver", ""), max_chars=80, width=300)
        if st.form_submit_button("Approve", type="primary", disabled=stage.busy):
            with safe_text.errors():
                approval = approved.Approval(
                    chain=chain_of(*false),
                    twin=chain_of(true[0], true[1], true[2], "the twin's"),
                    label=draft.label,
                    source=source,
                    rewritten_by=draft.model,
                    draft=draft.text,
                    approved_by=name.strip(),
                )
                approved.keep(approval)
                st.session_state["approver"] = name
                del st.session_state[_DRAFT]
                stage.pose(typed(stage.task, str(approval.item)))
                st.rerun()


def _rewrite(stage: Stage, choices: Choices) -> None:
    chains, state = eqasc.originals(), st.session_state
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.number_input("Chain", 1, len(chains), key="eqasc.chain", persist_state="session", width=140)
        st.button("Another chain", on_click=lambda: state.update({"eqasc.chain": random.randint(1, len(chains))}))
        label = verdict_of(st.selectbox("Make it a case of", ("entailment", "contradiction"), width=190))
        asked = st.button("Rewrite it", help="With the model in the sidebar.")
    original = chains[number - 1]
    st.html(picture.side_by_side(Item(original.chain, factual=True)))
    if asked and (absent := models.missing(name := models.required(choices.model))):
        download.request(absent)
        st.rerun()
    elif asked:
        if _DRAFT in state:
            state[_DRAFT].stop.set()
        state[_DRAFT] = rewriting.start(original.chain, label, models.get_model(name))
    draft: Rewriting | None = state.get(_DRAFT)
    if draft and draft.original == original.chain:
        _progress(draft) if draft.running else _approval(stage, original.id, draft)


def _kept(stage: Stage) -> None:
    if not (held := approved.held()):
        return
    entailed = sum(one.label == "entailment" for one in held)
    safe_text.quiet(
        f"Approved so far: {entailed} of entailment and {len(held) - entailed} of contradiction. They are kept apart "
        "from the shipped items. To run them: snowlab run counterfactuals --set items=approved …"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        one = held[
            st.selectbox("Approved item", range(len(held)), format_func=lambda i: " ".join(held[i].chain.premises))
        ]
        if st.button("Open it above", disabled=stage.busy):
            stage.pose(typed(stage.task, str(one.item)))
            st.rerun()
        st.button("Withdraw it", on_click=access.confirmed(lambda: approved.withdraw(one)))


def show(stage: Stage, choices: Choices) -> None:
    source = sources()[eqasc.SOURCE]
    safe_text.quiet(f"Du et al.'s way: a chain from eQASC, a model's rewrite, and your approval. {source.terms}")
    with safe_text.errors():
        if source.held:
            _rewrite(stage, choices)
        elif st.button("Fetch eQASC", icon=":material/download:"):
            with st.spinner("Fetching"):
                fetch(source, source.files[0])
            st.rerun()
    with safe_text.errors():
        _kept(stage)
