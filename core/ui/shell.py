"""What surrounds every page: navigation, styles, and the last word on errors."""

from contextvars import ContextVar
from functools import partial
from urllib.parse import urlsplit

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..conditions import CONDITIONS
from ..datasets import DATASETS, get_dataset
from ..errors import SnowlabError
from ..settings import ROOT
from ..views.html import stylesheet
from . import safe_text
from .model_choice import queue_notice
from .model_choice.download import install_listed
from .site import access, cold_start, history, server

_OWN_PAGES = {  # by menu. Each dataset names its menu, and comes before these.
    "": {"home": "Snowball Lab", "tour": "Tour", "present": "Present"},
    "Snowballs": {"interventions": "Interventions"},
    "Causes": {"risks": "Risk factors", "why": "Why did this one fail?"},
}
_LAST_MENUS = {
    "Studies": {"results": "Results", "failures": "Failures", "published": "Large models", "sweep": "Difficulty sweep"},
    "Your own": {"runs": "Runs", "labelling": "Labelling", "collection": "Collections", "data": "Data"},
    "This site": {"access": "Sign in and limits"},
}
ROUTE = "route on show"  # in the session's state
_MISSING = "tasks without a plugin"
_inside: ContextVar[bool] = ContextVar("inside the shell", default=False)


def menus() -> dict[str, dict[str, str]]:
    """Each menu's pages: their titles, by their routes."""
    own = _OWN_PAGES | _LAST_MENUS
    groups = [*_OWN_PAGES, *(one.group for one in DATASETS.values() if one.group not in own), *_LAST_MENUS]
    return {
        group: {name: one.title for name, one in DATASETS.items() if one.group == group} | own.get(group, {})
        for group in groups
    }


def titles() -> dict[str, str]:
    return {name: title for menu in menus().values() for name, title in menu.items()}


def _dataset_page(task: str) -> None:
    from .dataset_page import page, stored

    (page.show if task in DATASETS else stored.show)(task)


def page(name: str) -> "st.Page":
    """A page by its route. A task whose plugin is gone has one too, outside the menus, for its stored trials."""
    title, path = titles().get(name), ROOT / "pages" / f"{name}.py"
    if title is None:
        st.session_state.setdefault(_MISSING, set()).add(get_dataset(name).name)
    return st.Page(
        path if path.exists() else partial(_dataset_page, name),
        title=title or get_dataset(name).title,
        url_path=name,
        default=name == "home",
        visibility="hidden" if name in ("present", "failures") or title is None else "visible",
    )


def _navigation() -> "st.Page":
    pages = {group: [*map(page, menu)] for group, menu in menus().items()}
    # A menu's entry can carry no parameters, and a bare /failures lists every trial. So this entry leads on.
    wrong_answers = st.Page(ROOT / "pages" / "wrong_answers.py", title=titles()["failures"], url_path="wrong_answers")
    pages["Studies"].insert(list(menus()["Studies"]).index("failures"), wrong_answers)
    missing = {*st.session_state.get(_MISSING, ())}
    if "trial" in st.query_params:
        missing.add(urlsplit(st.context.url or "").path.rstrip("/").rpartition("/")[2])
    pages[""] += map(page, filter(DATASETS.is_free, sorted(missing)))
    return st.navigation(pages, position="top")


def _name_broken_plugins() -> None:
    for fault in *DATASETS.broken, *CONDITIONS.broken:
        # An error's own words may hold a path, which is for the owner alone.
        safe_text.note(fault if access.is_owner() else f"{fault.partition(': ')[0]}.")


def _admit(chosen: "st.Page", greeting: DeltaGenerator) -> None:
    with st.container(key="unseen"):
        access.recognise()
        history.keep()
    if server.settings().install_models:
        install_listed(server.settings().visitor_models)
    if access.is_admitted():
        if chosen.url_path != "present":
            _name_broken_plugins()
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
    st.html(f"<style>{stylesheet()}</style>")
    greeting = cold_start.greeting()
    chosen = _navigation()  # after the greeting, since it imports the datasets
    st.session_state[ROUTE] = chosen.url_path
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
