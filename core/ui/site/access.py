"""Who is looking at the page. A pass is looked up whenever a right is asked for, since it may have ended."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import streamlit as st

from ...errors import SnowlabError
from ...hosting import identity, limits
from .. import safe_text
from . import server

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

    from ...hosting.passcodes import Passes

COOKIE = "snowlab_visitor"
ENDED = "This browser is no longer signed in. Whatever needed the sign-in was not done."
# Streamlit cannot set a cookie, and Community Cloud's proxy does not pass ours on, so the page does both.
# It also has the browser's other tabs drawn again after a sign-out, so that nothing private stays on show.
_KEEPER = st.components.v2.component(
    "snowlab_keeper",
    js="""export default ({ data, setStateValue, setTriggerValue }) => {
  const held = document.cookie.match(new RegExp(`(?:^|; )${data.cookie}=(${data.pattern})(?:;|$)`))?.[1];
  const secure = location.protocol === "https:" ? "; Secure" : "";
  if (held && held !== data.token && data.provisional) setStateValue("held", held);
  else if (!held || data.replace) {
    document.cookie = `${data.cookie}=${data.token}; Path=/; Max-Age=31536000; SameSite=Lax${secure}`;
  }
  const tabs = new BroadcastChannel(data.cookie);
  tabs.onmessage = () => data.role && setTriggerValue("left", true);
  if (data.left) tabs.postMessage("signed out");
  return () => tabs.close();
}""",
)


@dataclass(frozen=True)
class _Person:
    token: str  # the secret that proves who they are; empty at the owner's own computer
    role: str | None = None  # of the pass that they hold
    provisional: bool = False  # the token is new, and the browser may hold an older one
    replace: bool = False  # the browser is to keep this token, whatever it holds
    left: bool = False  # they signed out in this tab


def request_headers() -> list[tuple[str, str]]:
    headers = st.context.headers
    return [(name, value) for name in headers for value in headers.get_all(name)]


def request_token() -> object:
    return st.context.cookies.get(COOKIE)


def _passes() -> "Passes":
    from ...hosting.passcodes import Passes

    return Passes(server.settings(), server.whole_store(recordings=False).tallies)


def _arrived() -> _Person:
    if identity.is_local(st.get_option("server.address"), request_headers(), hosted=server.settings().hosted):
        return _Person("", "owner")
    server.ensure_passcode()
    if identity.is_token(token := request_token()):
        return _Person(str(token), _passes().role_of(str(token)))
    return _Person(identity.new_token(), provisional=True)


def _person() -> _Person:
    if "access.person" not in st.session_state:
        st.session_state["access.person"] = _arrived()
    person: _Person = st.session_state["access.person"]
    return person


def _become(token: str, *, replace: bool = False, left: bool = False) -> None:
    """Nothing of the last person stays: not their store, their keys or their stage."""
    person = _Person(token, _passes().role_of(token), replace=replace, left=left)
    st.session_state.clear()
    st.session_state["access.person"] = person


def _has_lapsed() -> bool:
    """Makes a visitor of someone whose pass has ended, or was given up in another tab."""
    person = _person()
    if lapsed := bool(person.token and person.role and _passes().role_of(person.token) != person.role):
        _become(person.token)
        st.session_state["access.ended"] = True
    return lapsed


def _confirm() -> None:
    """Callbacks, fragments and dialogs run without the page. One that outlived its pass goes no further than here."""
    if _has_lapsed():
        st.rerun()


def confirmed(act: Callable[[], object]) -> Callable[[], None]:
    """For a callback that reaches neither the store nor a model, and so would meet no check."""

    def checked() -> None:
        _confirm()
        act()

    return checked


def pass_check() -> Callable[[], None]:
    """What it returns may be called from any thread, and raises once the pass that this person holds has ended."""
    if not has_pass():
        return lambda: None
    person, passes = _person(), _passes()

    def check() -> None:
        if passes.role_of(person.token) != person.role:
            raise SnowlabError(ENDED)

    return check


def is_local() -> bool:
    """The owner at their own computer, who needs no passcode."""
    return not _person().token


def is_owner() -> bool:
    if owner := _person().role == "owner":
        _confirm()
    return owner


def has_pass() -> bool:
    return not is_local() and _person().role is not None


def viewer() -> str:
    """The `owner` of what this person makes: "owner", or a visitor's id, which survives a reload and proves nothing."""
    return identity.OWNER if is_owner() else identity.visitor_id(_person().token)


def is_admitted() -> bool:
    return _person().role is not None or not server.settings().class_passcode


def require_admitted() -> None:
    _confirm()
    if not is_admitted():
        raise SnowlabError("This site needs its passcode. Reload the page to enter it.")


def require_owner(doing: str) -> None:
    if not is_owner():
        raise SnowlabError(f"Only the owner of this site can {doing}.")


def upload_limit() -> int:
    """In megabytes."""
    most: int = st.get_option("server.maxUploadSize")
    return most if is_owner() else min(most, limits.UPLOAD_MB)


def uploaded(file: "UploadedFile") -> bytes:
    if file.size > upload_limit() * 2**20:
        raise SnowlabError(f"That file is over {upload_limit()} MB, which is the limit here.")
    return file.getvalue()


def _adopt() -> None:
    held = st.session_state["keeper"].get("held")
    if _person().provisional and identity.is_token(held):
        _become(held)


def recognise() -> None:
    """Keeps the token in the browser, and hears of a pass that has ended or was given up in another tab."""
    _has_lapsed()
    if st.session_state.pop("access.ended", False):
        st.toast(ENDED, duration="long")
    if (person := _person()).token:
        data = {"cookie": COOKIE, "pattern": identity.TOKEN, **asdict(person)}
        _KEEPER(key="keeper", data=data, on_held_change=_adopt, on_left_change=lambda: None)


def sign_in_form(label: str) -> None:
    with st.form("sign in", border=False, width=420):
        guess = st.text_input(label, type="password", max_chars=200, autocomplete="current-password")
        if st.form_submit_button("Sign in", type="primary"):
            with safe_text.errors():
                _become(_passes().sign_in(_person().token, guess), replace=True)
                st.rerun()


def sign_out() -> None:
    _passes().sign_out(_person().token)
    _become(_person().token, left=True)
