"""`snowlab serve`."""

import socket
from typing import Annotated

import typer

from ..errors import SnowlabError
from ..settings import ROOT
from .common import show


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
) -> None:
    """Serve the app."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise SnowlabError(f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host.") from None
    if host not in ("127.0.0.1", "localhost", "::1"):
        show(f"Anyone who can reach {host}:{port} can use your models, keys and trials: there is no sign-in.", err=True)
    from streamlit.web.cli import main

    options = {"server.address": host, "server.port": port, "browser.gatherUsageStats": "false"}
    main(
        ["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in options.items())], standalone_mode=False
    )
