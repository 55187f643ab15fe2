"""A browser's half of Streamlit's protocol, with no drawing: enough to click through the real app, many at once."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qs

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed
from websockets.typing import Origin, Subprotocol

from core.hosting.identity import new_token

_PATIENCE = 120
_KEPT_FOR_RUNS = 2  # as the browser keeps large messages, which the server then need not send again


class Visitor:
    def __init__(self, port: int, on_bytes: Callable[[bytes], None] = lambda _: None) -> None:
        self.token = new_token()
        self.errors: list[str] = []
        self.pages: dict[str, str] = {}  # the navigation's, with their hashes
        self.buttons: dict[str, str] = {}  # those that can be pressed, with their ids
        self.html: list[str] = []
        self._site, self._on_bytes = f"127.0.0.1:{port}", on_bytes
        self._socket: ClientConnection | None = None
        self._page = self._query = ""
        self._runs = 0
        self._kept: dict[str, int] = {}
        self._timers: dict[str, asyncio.Task[None]] = {}
        self._drawn = asyncio.Event()

    @property
    def trial(self) -> str | None:
        return parse_qs(self._query).get("trial", [None])[0]

    async def leave(self) -> None:
        self._stop_timers()
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def load(self, page: str, query: str = "") -> float:
        """As by a link, or a reload: a new connection, with the same cookie. Each act returns its seconds."""
        await self.leave()
        began = time.monotonic()
        self._socket = await connect(
            f"ws://{self._site}/_stcore/stream",
            origin=Origin(f"http://{self._site}"),
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"Cookie": f"snowlab_visitor={self.token}"},
            proxy=None,
            compression=None,
            max_size=None,
            open_timeout=_PATIENCE,
            ping_interval=None,
        )
        self._kept, self._listening = {}, asyncio.create_task(self._listen(self._socket))
        await self.go(page, query)
        return time.monotonic() - began

    async def go(self, page: str, query: str = "") -> float:
        self._page, self._query = page, query
        return await self._act(self._rerun())

    async def press(self, label: str) -> float:
        message = self._rerun()
        message.rerun_script.widget_states.widgets.add(id=self.buttons[label], trigger_value=True)
        return await self._act(message)

    async def watch(self) -> None:
        """Until the stage has stopped streaming."""
        async with asyncio.timeout(_PATIENCE):
            while "Stop" in self.buttons or not self._drawn.is_set():
                await asyncio.sleep(0.05)

    def _rerun(self) -> BackMsg:
        message = BackMsg()
        state = message.rerun_script
        state.query_string, state.page_name = self._query, self._page
        state.page_script_hash = self.pages.get(self._page, "")
        state.context_info.url = f"http://{self._site}/{self._page}"
        state.cached_message_hashes.extend(self._kept)
        return message

    async def _act(self, message: BackMsg) -> float:
        assert self._socket is not None
        self._stop_timers()
        began = time.monotonic()
        self._drawn.clear()
        await self._socket.send(message.SerializeToString())
        await asyncio.wait_for(self._drawn.wait(), _PATIENCE)
        return time.monotonic() - began

    def _stop_timers(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()

    async def _tick(self, fragment: str, seconds: float) -> None:
        with suppress(ConnectionClosed):
            while socket := self._socket:
                await asyncio.sleep(seconds)
                message = self._rerun()
                message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = fragment, True
                await socket.send(message.SerializeToString())

    def _see(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        if element.HasField("exception"):
            self.errors.append(f"/{self._page}: an exception")
        elif element.HasField("html"):
            self.html.append(element.html.body)
            self.errors += [f"/{self._page}: {said}" for said in re.findall(r'role="alert">([^<]*)', element.html.body)]
        elif element.HasField("button") and not element.button.disabled:
            self.buttons[element.button.label] = element.button.id

    def _hear(self, message: ForwardMsg) -> None:
        if message.metadata.cacheable or message.ref_hash:
            self._kept[message.ref_hash or message.hash] = self._runs
        match message.WhichOneof("type"):
            case "delta":
                self._see(message)
            case "new_session" if not message.metadata.run.fragment_ids:
                self._stop_timers()
                self._drawn.clear()
                self.buttons, self.html = {}, []
            case "navigation":
                self.pages = {page.url_pathname: page.page_script_hash for page in message.navigation.app_pages}
                shown = message.navigation.page_script_hash
                self._page = next((name for name, hashed in self.pages.items() if hashed == shown), self._page)
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "page_not_found":
                self.errors.append(f"/{message.page_not_found.page_name}: no such page")
            case "auto_rerun" if (fragment := message.auto_rerun.fragment_id) not in self._timers:
                self._timers[fragment] = asyncio.create_task(self._tick(fragment, message.auto_rerun.interval))
            case "stop_auto_rerun":
                for fragment in self._timers.keys() & set(message.stop_auto_rerun.fragment_ids):
                    self._timers.pop(fragment).cancel()
            case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self._runs += 1
                self._kept = {name: run for name, run in self._kept.items() if self._runs - run <= _KEPT_FOR_RUNS}
                self._drawn.set()

    async def _listen(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            async for frame in socket:
                assert isinstance(frame, bytes)
                self._on_bytes(frame)
                if socket is self._socket:
                    self._hear(ForwardMsg.FromString(frame))
        if socket is self._socket:
            self.errors.append("The server closed the connection")
