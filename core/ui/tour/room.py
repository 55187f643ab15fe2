"""The lecturer's side of a room. Only a tab whose link says `room=CODE` drives it, so another tab may look ahead."""

import time
from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from ...hosting import identity
from ...hosting.phones import routes
from ...hosting.rooms import open_room
from ...store.rooms import HOURS_OPEN, MOST_VOTERS, Poll, Rooms
from ...views import votes
from ...views.html import div, note, quiet
from .. import safe_text
from ..site import access, server, sharing

ROOM, JOINING = "room", "join"
_SECONDS = 0.5
_NOT_SERVED = (
    "This site was started with “streamlit run”, as Community Cloud does, and so cannot serve the phones' page. "
    "To vote, start it with: snowlab serve --hosted --host 0.0.0.0"
)
_HOSTED = "With --hosted, the class are visitors, and you sign in under This site with the passcode that it prints."


def _rooms() -> Rooms:
    return Rooms(server.whole_store().database)


def _viewer() -> str:
    access.require_admitted()
    return access.viewer()


def _own() -> str | None:
    return next((room.code for room in _rooms().of(_viewer()) if room.is_open), None)


def driven() -> str | None:
    """The room in this tab's link, if it is open and this person's."""
    linked = st.query_params.get(ROOM)
    return linked if linked and routes.served.is_set() and linked == _own() else None


def drive(code: str, poll: Poll | None, *, reveal: bool) -> None:
    with safe_text.errors():
        _rooms().show(code, _viewer(), poll, reveal=reveal)


def _address(code: str) -> str:
    return sharing.link(f"{routes.PATH}/{code}", {})


def _spoken(code: str) -> str:
    return _address(code).removeprefix("http://")


def _only_here(code: str) -> bool:
    host = urlsplit(_address(code)).hostname
    return identity.is_loopback(host) or host in ("0.0.0.0", "::")


def _caution(code: str) -> str:
    if not _only_here(code):
        if access.is_local():
            return (
                f"A tunnel or proxy could pass for the owner here. Start again with: snowlab serve --hosted. {_HOSTED}"
            )
        return (
            "" if sharing.database_lasts() else "This site's database may not outlive a restart, so download the votes."
        )
    if identity.is_loopback(st.get_option("server.address")):
        return (
            "Phones cannot reach this address, which works only on this computer. Start again with: "
            f"snowlab serve --hosted --host 0.0.0.0, and open the Network URL that it prints. {_HOSTED}"
        )
    return (
        "Phones cannot reach this address, which works only on this computer. Open this page at the Network URL that "
        "the server printed and sign in there, or set SNOWLAB_PUBLIC_URL."
    )


def _enter() -> None:
    st.query_params.update({JOINING: "1", **({ROOM: code} if (code := _own()) else {})})


def _open() -> None:
    st.query_params[ROOM] = open_room(server.whole_store().database, _viewer())


def _close(code: str) -> None:
    _rooms().close(code, _viewer())
    st.query_params.pop(ROOM, None)


def button(code: str | None) -> None:
    st.button("Room" if code else "Let the class vote", on_click=_enter)


def corner(code: str) -> None:
    """In the place of the slide's own QR code, which would lead to the answer."""
    sharing.qr_code(_address(code), 130)


def reminder(code: str | None) -> None:
    if code:
        st.html(div("sl-join", f"Vote at {_spoken(code)}", " · Phones cannot reach it: see Room." * _only_here(code)))
    elif ROOM in st.query_params:
        safe_text.quiet("The room in this link is closed or is not yours, so these slides do not drive it.")


def bars(code: str, poll: Poll) -> None:
    @st.fragment(run_every=_SECONDS)
    def live() -> None:
        for count in _rooms().counts(code, _viewer(), poll):
            st.html(votes.live_bars(count))

    live()


def result(code: str, poll: Poll) -> None:
    for count in _rooms().counts(code, _viewer(), poll):
        st.html(votes.class_beside_model(count))


def poster(code: str | None) -> None:
    if code:
        with st.container(key="poster", horizontal_alignment="center"), st.container(width="content"):
            sharing.qr_code(_address(code))
    else:
        st.html(div("sl-sentence", "Students vote from their phones on each guess, and the bars fill here."))
        safe_text.quiet(
            f"They need no account or passcode, and votes are anonymous. A room stays open for {HOURS_OPEN} hours, "
            f"and takes {MOST_VOTERS:,} voters."
        )


def _downloads() -> None:
    rooms, viewer, check = _rooms(), _viewer(), access.pass_check()

    def table(code: str) -> str:
        check()
        return votes.as_csv(rooms.counts(code, viewer))

    opened = {room.code: time.strftime("%d %b %Y, %H:%M UTC", time.gmtime(room.opened)) for room in rooms.of(viewer)}
    if opened:
        with st.container(horizontal=True, vertical_alignment="bottom", key="downloads"):
            code = st.selectbox("Your rooms", opened, format_func=lambda code: f"{code}, {opened[code]}")
            name = f"snowlab-votes-{code}.csv"
            st.download_button("Download the votes", partial(table, code), name, "text/csv", on_click="ignore")


def desk(code: str | None) -> None:
    if not routes.served.is_set():
        safe_text.note(_NOT_SERVED, "unknown")
    elif code:
        caution = note(said, "unknown") if (said := _caution(code)) else None
        st.html(div("", quiet("Scan the code, or go to"), div("sl-address", _spoken(code)), caution))
        st.button("Close the room", on_click=_close, args=(code,))
    else:
        st.button("Open a room", type="primary", on_click=_open)
    _downloads()
