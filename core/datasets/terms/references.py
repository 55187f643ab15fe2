"""What an explanation is judged against: the user's corpus, or a Wikipedia article that was fetched on request."""

import time
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ...atomic_write import atomic_write
from ...errors import SnowlabError
from ...reading.passages import Reference
from ...records import now, valid_text
from ...settings import Settings
from .corpus import own_article

_QUERY = {
    **{"action": "query", "prop": "extracts|info|pageprops", "ppprop": "disambiguation"},
    **{"explaintext": "1", "exsectionformat": "plain", "redirects": "1", "format": "json", "formatversion": "2"},
}
_ATTEMPTS = 3
_LONGEST_WAIT = 60  # seconds: Wikipedia counts requests by the minute


class NoArticle(SnowlabError):
    """Wikipedia answered, and has no one article of that title."""


class _Site(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SNOWLAB_", env_ignore_empty=True)

    wikipedia: str = "https://en.wikipedia.org"


def _kept(term: str) -> Path:
    return Settings().home / "wikipedia" / f"{sha256(term.encode()).hexdigest()[:32]}.json"


def reference_for(term: str) -> Reference | None:
    """What is at hand. It never goes to the network."""
    if article := own_article(term):
        return Reference(title=article.title, text=article.text, credit=f"“{article.title}”, from the local corpus")
    try:
        return Reference.model_validate_json(_kept(term).read_bytes())
    except (OSError, ValidationError):
        return None


def _page(site: str, title: str) -> dict[str, Any]:
    import httpx2

    contact = quote(Settings().contact or Settings().public_url, safe="@:/+~ ")
    agent = f"SnowballLab/0.1 ({contact or 'a hallucination explorer; one article for each request of its user'})"
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            reply = httpx2.get(f"{site}/w/api.php", params={**_QUERY, "titles": title}, headers={"User-Agent": agent})
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise SnowlabError(
                f"Could not reach {site} ({type(error).__name__}). Check the network, or SNOWLAB_WIKIPEDIA."
            ) from None
        if reply.status_code != 429:
            break
        asked = reply.headers.get("retry-after", "")
        wait = int(asked) if asked.isdecimal() else _LONGEST_WAIT // 2
        if not attempts_left or wait > _LONGEST_WAIT:
            cure = "" if contact else " Set SNOWLAB_CONTACT to your email address, and it allows many more."
            raise SnowlabError(f"{site} is limiting the rate of requests. Try again in {wait} s.{cure}")
        time.sleep(wait)
    if reply.status_code != 200:
        raise SnowlabError(f"{site} answered with status {reply.status_code}. Try later, or check SNOWLAB_WIKIPEDIA.")
    try:
        return dict(reply.json()["query"].get("pages", [{}])[0])  # a title of another wiki gives no pages
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SnowlabError(f"{site} did not answer as Wikipedia does. Check SNOWLAB_WIKIPEDIA.") from None


def fetch_article(term: str, title: str | None = None) -> Reference:
    """Fetches the article of this title, by default the term itself, and keeps it as the term's reference."""
    site, title = _Site().wikipedia.rstrip("/"), (title or "").strip() or term
    if set(title) & set("|#<>[]{}"):  # Wikipedia would read these as two titles, or as a section
        raise NoArticle(f"“{title}” cannot be a title on Wikipedia. Give the article's own title.")
    page = _page(site, title)
    if "disambiguation" in page.get("pageprops", {}):
        raise NoArticle(f"“{title}” has several meanings on Wikipedia. Give the title of the one that you mean.")
    if not (text := str(page.get("extract") or "").strip()):
        raise NoArticle(f"Wikipedia has no article “{title}”. Check its spelling and capitals.")
    found = valid_text(str(page.get("title", title)))
    reference = Reference(
        title=found,
        text=valid_text(text),
        credit=f"“{found}”, by Wikipedia's contributors, CC BY-SA 4.0, fetched on {now():%Y-%m-%d}",
        url=f"{site}/w/index.php?oldid={page.get('lastrevid', '')}",
    )
    path = _kept(term)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as draft:
            draft.write_text(reference.model_dump_json(), encoding="utf-8")
    except OSError as error:
        raise SnowlabError(f"Cannot keep the article in {path.parent}: {error.strerror}.") from None
    return reference
