"""What a phone asks for. The room's code is all that it needs, and no limit goes by address, which a class shares.

GET /vote/CODE                  the page, with a cookie by which the browser is known again
GET /vote/CODE/poll             the question on show
GET /vote/CODE/NUMBER           this browser's vote
PUT /vote/CODE/NUMBER/CHOICE    a vote
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from cachetools import TTLCache, cached
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from ...errors import SnowlabError
from ...settings import Settings
from .. import identity
from ..limits import DAY

if TYPE_CHECKING:
    from ...store.rooms import Rooms

PATH = "vote"
_COOKIE = "snowlab_voter"  # apart from a visitor's, so that nothing ties a vote to their notes
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'; img-src data:; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'",
}
_LARGEST_NUMBER = 2**31 - 1  # that PostgreSQL compares with an integer
Answer = dict[str, object]
served = threading.Event()


@cached({}, condition=threading.Condition())
def _rooms(address: str) -> "Rooms":
    from ...store.connect import Database
    from ...store.rooms import Rooms

    return Rooms(Database(address))


@cached(TTLCache(256, ttl=0.25), condition=threading.Condition())
def _on_show(address: str, code: str) -> Answer:
    """The same for every phone, so that a class costs the database no more than one does."""
    if (count := _rooms(address).showing(code)) is None:
        return {}
    asked = {"number": count.number, **count.poll.model_dump(include={"title", "ask", "options"})}
    if not count.revealed:
        return asked
    return {**asked, "right": count.poll.right, "answer": count.poll.answer, "votes": count.votes}


@cache
def _html() -> str:
    return Path(__file__).with_name("page.html").read_text("utf-8")


def _browser(request: Request) -> str | None:
    held = request.cookies.get(_COOKIE)
    return held if identity.is_token(held) else None


def _page(request: Request) -> Response:
    page = HTMLResponse(_html(), headers=_HEADERS)
    secret, secure = _browser(request) or identity.new_token(), request.url.scheme == "https"
    page.set_cookie(_COOKIE, secret, max_age=DAY, httponly=True, secure=secure)
    return page


def _without_the_slash(request: Request) -> Response:
    """Streamlit would answer that address with the whole app."""
    return RedirectResponse(f"../{quote(request.path_params['code'])}")


def _poll(request: Request, code: str) -> Answer:
    return _on_show(Settings().database, code)


def _own_vote(request: Request, code: str) -> Answer:
    number = min(request.path_params["number"], _LARGEST_NUMBER)
    return {"choice": _rooms(Settings().database).choice_of(_browser(request) or "", code, number)}


def _vote(request: Request, code: str) -> Answer:
    if not (browser := _browser(request)):
        return {"error": "Voting needs a cookie, so that you count once. Allow cookies, and reload this page."}
    number, choice = request.path_params["number"], request.path_params["choice"]
    _rooms(Settings().database).vote(browser, code, number, choice)
    return {"choice": choice}


def _as_json(answer: Callable[[Request, str], Answer]) -> Callable[[Request], Response]:
    def endpoint(request: Request) -> Response:
        from ...store.rooms import Refused

        try:
            said = answer(request, request.path_params["code"].lower())
        except Refused as refusal:
            said = {"error": str(refusal)}
        except SnowlabError as fault:  # whose words may hold the database's address
            logging.getLogger(__name__).error("%s", fault)
            return JSONResponse({"error": "The server cannot reach its database."}, 503, _HEADERS)
        return JSONResponse(said, 409 if "error" in said else 200, _HEADERS)

    return endpoint


def routes() -> list[Route]:
    """Also under any prefix, since `server.baseUrlPath` is not read until the server starts."""
    served.set()
    endpoints = (
        ("", _page, "GET"),
        ("/", _without_the_slash, "GET"),
        ("/poll", _as_json(_poll), "GET"),
        ("/{number:int}", _as_json(_own_vote), "GET"),
        ("/{number:int}/{choice:int}", _as_json(_vote), "PUT"),
    )
    return [
        Route(f"{prefix}/{PATH}/{{code}}{path}", endpoint, methods=[method])
        for prefix in ("", "/{prefix:path}")
        for path, endpoint, method in endpoints
    ]
