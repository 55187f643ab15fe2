"""Who is asking: the owner at their own computer, or a visitor known by a token that their browser keeps."""

import hashlib
import re
import secrets
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

OWNER = "owner"
TOKEN = "(?:[0-9a-f]{48}){1,2}"  # the browser's lasting secret, and then that of the owner's latest sign-in
ANNOUNCEMENT = "The owner's passcode, until the server stops: {}\nSet SNOWLAB_PASSCODE to choose a lasting one."
# Proxies and tunnels arrive from loopback, and some rewrite Host. These headers give them away.
_FORWARDING = re.compile(r"forward|real-?ip|client-?ip|connecting-ip|^via$|^x-original-|^(cf|tailscale|ngrok|x-envoy)-")


def is_loopback(host: str | None) -> bool:
    """By its spelling alone: a name that only resolves to loopback is how DNS rebinding begins."""
    try:
        return (host or "").lower() == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def _host_of(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return None if "@" in parts.netloc else parts.hostname


def is_local(listening: str | None, headers: Iterable[tuple[str, str]], *, hosted: bool) -> bool:
    """Whether a request has the owner's rights with no passcode."""
    named = [(name.lower().replace("_", "-"), value) for name, value in headers]
    hosts = [_host_of(f"//{value}") for name, value in named if name == "host"]
    origins = [_host_of(value) for name, value in named if name == "origin"]
    if hosted or not hosts or not origins or any(_FORWARDING.search(name) for name, _ in named):
        return False
    return all(map(is_loopback, [listening, *hosts, *origins]))


def new_passcode() -> str:
    """80 random bits, in letters that are hard to misread."""
    return "-".join("".join(secrets.choice("abcdefghijkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(4))


def new_token() -> str:
    return secrets.token_hex(24)


def is_token(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(TOKEN, text) is not None


def browser_of(token: str) -> str:
    """The part that no sign-in changes, so that a visitor's trials stay theirs."""
    return token[:48]


def visitor_id(token: str) -> str:
    """Stored with a visitor's trials and notes, where others can read it. It does not reveal the token."""
    return "visitor-" + hashlib.sha256(browser_of(token).encode()).hexdigest()[:32]
