"""The page for signing in, and for what visitors may do."""

import streamlit as st

from ...hosting import limits
from ...hosting.model_queue import AT_ONCE
from ...store.filters import Filter
from ...views import html
from .. import safe_text, shell
from ..state import store
from . import access, server, sharing

_WAITING = Filter(awaits_owner=(True,))


def _rules() -> list[list[object]]:
    settings = server.settings()
    spent = store().tallies.count(limits.today("calls"))
    if not access.is_owner():
        own = store().tallies.count(limits.today("calls", access.viewer()))
        used = f"You have used {own:,}, and all visitors {spent:,}."
    else:
        used = f"Visitors have used {spent:,} today."
    return [
        ["Can see", "The recordings, the listed runs, their own trials, and any trial whose link they hold."],
        [
            "Listed runs",
            ", ".join(r.name for r in store().runs() if r.listed and r.name not in store().shipped()) or "None",
        ],
        ["Listed models", ", ".join(settings.visitor_models) or "None"],
        ["A key of their own", ", ".join(settings.visitor_providers) or "For no provider"],
        [
            "Calls on the owner's key",
            f"{settings.visitor_calls:,} a day each, and {settings.daily_calls:,} in all. {used}",
        ],
        ["The embedded model", f"{AT_ONCE} visitors at once, and {settings.queue_length} waiting."],
        ["A reply", f"Up to {settings.visitor_reply_tokens:,} tokens."],
        ["A prompt, or a pasted reply", f"Up to {limits.PROMPT_CHARACTERS:,} characters."],
        ["A note", f"Up to {limits.NOTE_CHARACTERS:,} characters, and {limits.NOTES_ON_A_TRIAL} on one trial."],
        ["Trials and notes saved", f"{limits.SAVES_A_DAY} a day each."],
        ["A table to fit", f"Up to {limits.UPLOAD_MB} MB. It is not saved."],
    ]


def _owner() -> None:
    where = "This is the server's own computer, so you need no passcode." if access.is_local() else ""
    safe_text.note(f"You are the owner. {where}", "true")
    st.markdown(
        "List models with `SNOWLAB_VISITOR_MODELS` and providers with `SNOWLAB_VISITOR_PROVIDERS`, in the "
        "environment or in `.streamlit/secrets.toml`. `docs/hosting.md` has every setting."
    )
    st.page_link(shell.page("runs"), label="List a run on the Runs page", icon=":material/visibility:")
    waiting = f"Trials with visitors' labels to accept or decline: {len(store().matching(_WAITING)):,}"
    st.page_link(shell.page("labelling"), label=waiting, icon=":material/rule:", query_params={"view": "visitors"})


def show() -> None:
    st.title("Sign in and limits", anchor=False)
    left, right = st.columns([2, 3], gap="large")
    with left:
        if access.is_owner():
            _owner()
        else:
            safe_text.note(
                "You are a visitor. A cookie in this browser finds your trials again; the owner can see them too."
            )
            access.sign_in_form("The owner's passcode")
        if access.has_pass():
            st.button("Sign out", on_click=access.sign_out)
        if not sharing.database_lasts():
            safe_text.note(sharing.NOT_LASTING, "unknown")
    right.html(html.table(["Visitors", ""], _rules()))
