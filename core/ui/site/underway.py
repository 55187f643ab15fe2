"""What is not yet in the store: drafts, questions that wait to be asked, and replies that are still coming.

The server holds them and the address names them, so they outlast a reload. They do not outlast a restart.
"""

from hashlib import sha256
from threading import Lock

from cachetools import LRUCache
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ...engine.live import Live
from ...records import Example
from . import access

QUESTION_GONE = (
    "The server no longer holds the question that was here, since no reply to it was saved. This is another."
)
ELSEWHERE = "This question is being asked in another browser. Reload the page when that is done."
BROKEN_OFF = "A reply broke off, most likely because the server restarted. None of it was saved, so ask again."

_questions: LRUCache[str, Example] = LRUCache(2048)
_lives: LRUCache[str, tuple[str, Live]] = LRUCache(512)  # by trial, each with the person who began it
_tabs: LRUCache[str, str] = LRUCache(512)  # by person, the connection that last took up work of theirs
_drafts: LRUCache[str, dict[str, str]] = LRUCache(  # by person, and bounded in characters
    20_000_000, getsizeof=lambda fields: 1000 + sum(map(len, fields.values()))
)
_lock = Lock()


def name_question(example: Example) -> str:
    """Holds the question, and returns its name for an address."""
    name = sha256(example.model_dump_json().encode()).hexdigest()[:24]
    with _lock:
        _questions[name] = example
    return name


def question(name: str) -> Example | None:
    with _lock:
        return _questions.get(name)


def hold_draft(fields: dict[str, str]) -> None:
    """Holds what this person has typed into a form. It has no address, so nobody else can open it."""
    viewer = access.viewer()
    with _lock:
        _drafts[viewer] = fields


def draft() -> dict[str, str]:
    viewer = access.viewer()
    with _lock:
        return _drafts.get(viewer, {})


def hold(live: Live) -> Live:
    """Notes that this person is watching the work, in this tab."""
    viewer, context = access.viewer(), get_script_run_ctx()
    with _lock:
        _lives[live.scene.trial.id], _tabs[viewer] = (viewer, live), context.session_id if context else ""
    return live


def latest_tab(viewer: str) -> str:
    with _lock:
        return _tabs.get(viewer, "")


def _held(trial_id: str) -> tuple[str, Live] | None:
    with _lock:
        return _lives.get(trial_id)


def own(trial_id: str) -> Live | None:
    """The work that this person began on a trial, running or ended. Nobody else may watch it or stop it."""
    held = _held(trial_id)
    return held[1] if held and held[0] == access.viewer() else None


def running(trial_id: str) -> bool:
    held = _held(trial_id)
    return held is not None and held[1].running
