"""Calls on the owner's key: so many a day for each visitor, and so many for the site."""

from ..errors import SnowlabError
from ..settings import Settings
from ..store.tallies import Tallies
from .limits import DAY, today


class Budget:
    def __init__(self, settings: Settings, tallies: Tallies, visitor: str) -> None:
        self._settings, self._tallies, self._visitor = settings, tallies, visitor

    def _limits(self) -> dict[str, int]:
        return {today("calls"): self._settings.daily_calls, today("calls", self._visitor): self._settings.visitor_calls}

    def left(self) -> int:
        return max(0, min(limit - self._tallies.count(name) for name, limit in self._limits().items()))

    def take_call(self) -> list[str]:
        """Counts a call before it is sent. What it returns is for `refund`."""
        limits = self._limits()
        if full := self._tallies.take(limits, DAY):
            whose = "Your" if full.endswith(self._visitor) else "This site's"
            own_key = ", and so does a key of your own" if self._settings.visitor_providers else ""
            raise SnowlabError(
                f"{whose} budget of {limits[full]:,} calls for today is spent, until midnight UTC. "
                f"Recordings still work{own_key}."
            )
        return list(limits)

    def refund(self, taken: list[str], *, billed: bool) -> None:
        """A failed call never costs the visitor. The site's cap bounds a bill, so it keeps one that may be billed."""
        site, own = taken
        self._tallies.give_back([own] if billed else [site, own])
