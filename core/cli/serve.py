"""`snowlab serve`."""

import os
import socket
import sys
import tomllib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from ..errors import SnowlabError
from ..hosting import identity
from ..settings import ROOT, Settings
from .common import show


def _passcode_in_secrets() -> bool:
    """Streamlit reads these files later, and puts what they hold in the environment."""
    for folder in Path.home(), Path.cwd(), ROOT:
        with suppress(OSError, ValueError):
            if tomllib.loads((folder / ".streamlit" / "secrets.toml").read_text("utf-8")).get("SNOWLAB_PASSCODE"):
                return True
    return False


def _run(host: str, port: int) -> None:
    """As `streamlit run app.py` does, but with the routes for a class's phones."""
    import asyncio

    import streamlit as st
    from streamlit.cli_util import open_browser
    from streamlit.runtime.pages_manager import PagesManager
    from streamlit.web.server.server_util import get_display_address, get_url

    from ..hosting.phones.routes import routes

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        if not st.get_option("server.headless"):
            asyncio.get_running_loop().call_soon(open_browser, get_url(get_display_address(host)))
        yield

    PagesManager.uses_pages_directory = False  # so that a cold deep link is greeted before its page is imported
    sys.argv = [str(ROOT / "app.py")]  # beside which Streamlit looks for its settings and secrets
    app = st.App(sys.argv[0], routes=routes(), lifespan=lifespan)
    with suppress(KeyboardInterrupt):
        app.run(config={"server.address": host, "server.port": port, "browser.gatherUsageStats": False})


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    hosted: Annotated[
        bool, typer.Option("--hosted", help="Treat everyone as a visitor, on this computer too, until they sign in.")
    ] = False,
    warm: Annotated[
        bool,
        typer.Option("--warm", help="Load the embedded model as soon as any page opens, before any question."),
    ] = False,
) -> None:
    """Serve the app."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise SnowlabError(f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host.") from None
    os.environ.update({name: "true" for name, given in (("SNOWLAB_HOSTED", hosted), ("SNOWLAB_WARM", warm)) if given})
    settings = Settings()
    if settings.hosted or not identity.is_loopback(host):
        show("Everyone is a visitor until they sign in, under This site.", err=True)
    if not settings.passcode and not _passcode_in_secrets():
        os.environ["SNOWLAB_PASSCODE"] = identity.new_passcode()
        show(identity.ANNOUNCEMENT.format(os.environ["SNOWLAB_PASSCODE"]), err=True)
    _run(host, port)
