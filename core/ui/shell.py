"""What surrounds every page: navigation, styles, and the last word on errors."""

from contextvars import ContextVar

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..errors import SnowlabError
from ..settings import ROOT
from ..views.html import stylesheet
from . import safe_text
from .model_choice import queue_notice
from .site import access, cold_start, history, server

_GROUPS = {
    "": {"home": "Snowball Lab", "tour": "Tour"},
    "Snowballs": {"flights": "Flights", "primes": "Primes", "senators": "Senators", "interventions": "Interventions"},
    "Causes": {"terms": "Terms", "rules": "Rules", "counterfactuals": "Counterfactuals", "risks": "Risk factors"},
    "Studies": {"results": "Results", "failures": "Failures", "runs": "Runs", "labelling": "Labelling", "data": "Data"},
    "This site": {"access": "Sign in and limits"},
}
PAGES = {name: title for group in _GROUPS.values() for name, title in group.items()} | {"present": "Present"}
_inside: ContextVar[bool] = ContextVar("inside the shell", default=False)


def page(name: str) -> "st.Page":
    path = ROOT / "pages" / f"{name}.py"
    return st.Page(
        path,
        title=PAGES[name],
        url_path=name,
        default=name == "home",
        visibility="hidden" if name == "present" else "visible",
    )


def _admit(chosen: "st.Page", greeting: DeltaGenerator) -> None:
    with st.container(key="unseen"):
        access.recognise()
        history.keep()
    if server.settings().install_models:
        from .model_choice.download import install_listed

        install_listed(server.settings().visitor_models)
    if access.is_admitted():
        with cold_start.turn(chosen.url_path, greeting, shared=not access.is_local()):
            chosen.run()
        queue_notice.show()
        if server.settings().warm:
            from .model_choice.models import warm_the_usual

            warm_the_usual()
    else:
        st.title("Snowball Lab", anchor=False)
        st.markdown("This site is for a class. Your teacher has its passcode.")
        access.sign_in_form("Passcode")


def _said(error: Exception) -> bool:
    if isinstance(error, SnowlabError):
        safe_text.error(error)
    return isinstance(error, SnowlabError)


def _hear_errors() -> None:
    """Streamlit itself catches what a fragment or a callback raises, and would show our message as a crash."""
    if (context := get_script_run_ctx()) is None:
        return
    context.on_script_error = _said
    sessions = getattr(runtime.get_instance(), "_session_mgr", None) if runtime.exists() else None
    if sessions and (held := sessions.get_session_info(context.session_id)):
        held.session._on_script_error = _said  # for this visit's later runs


def run() -> None:
    _hear_errors()
    # An emoji or a Material icon here would be fetched from a CDN.
    st.set_page_config(page_icon=str(ROOT / "data" / "icon.svg"), layout="wide", initial_sidebar_state=260)
    groups = {title: [page(n) for n in group] for title, group in _GROUPS.items()}
    groups[""] += [page("present")]
    chosen = st.navigation(groups, position="top")
    st.html(f"<style>{stylesheet()}</style>")
    greeting = cold_start.greeting()
    entered = _inside.set(True)
    try:
        _admit(chosen, greeting)
    except SnowlabError as error:
        safe_text.error(error)
    finally:
        _inside.reset(entered)
    greeting.empty()


def guard() -> None:
    """Each page calls this first. On a cold server, a deep link runs the page's file and skips app.py."""
    if not _inside.get():
        run()
        st.stop()
