"""Signing in. A pass is kept in the database against the browser's token, so only a guess ever tries a passcode."""

import hmac
from typing import Literal

from ..errors import SnowlabError
from ..settings import Settings
from ..store.tallies import Tallies
from .identity import browser_of, new_token, visitor_id
from .limits import DAY

Role = Literal["owner", "class"]
WINDOW = 300  # seconds
GUESSES_A_BROWSER = 5
GUESSES_A_SITE = 50  # since a browser can forget who it is
_LASTS = {"owner": 7 * DAY, "class": 30 * DAY}


def _passes_of(token: str) -> str:
    """How the names of all of a browser's passes begin. Each of its tabs may have signed in by itself."""
    return f"pass/{visitor_id(token)}/"


class Passes:
    def __init__(self, settings: Settings, tallies: Tallies) -> None:
        self._passcodes: dict[Role, str] = {"owner": settings.passcode, "class": settings.class_passcode}
        self._tallies = tallies

    def _pass(self, token: str, role: Role) -> str:
        """A new passcode ends every pass. The database never sees a token, so it gives no hint of the passcode."""
        secret = token if role == "owner" else browser_of(token)
        proof = hmac.new(secret.encode(), f"{role}/{self._passcodes[role]}".encode(), "sha256").hexdigest()
        return _passes_of(token) + proof

    def role_of(self, token: str) -> Role | None:
        held = (role for role, code in self._passcodes.items() if code and self._tallies.count(self._pass(token, role)))
        return next(held, None)

    def sign_in(self, token: str, guess: str) -> str:
        """The token that now holds a pass. The owner's gains a new secret, in case someone has seen the old."""
        limits = {f"guesses/{visitor_id(token)}": GUESSES_A_BROWSER, "guesses": GUESSES_A_SITE}
        if self._tallies.take(limits, WINDOW):  # before the comparison, so that guesses made at once all count
            raise SnowlabError(f"There have been too many wrong passcodes. Try again in {WINDOW // 60} minutes.")
        for role, passcode in self._passcodes.items():
            if passcode and hmac.compare_digest(guess.strip().encode(), passcode.encode()):
                self._tallies.give_back(limits)
                token = browser_of(token) + new_token() if role == "owner" else token
                self._tallies.take({self._pass(token, role): 1}, _LASTS[role])
                return token
        raise SnowlabError("That is not the passcode.")

    def sign_out(self, token: str) -> None:
        self._tallies.end(_passes_of(token))
