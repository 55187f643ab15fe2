"""Servers on loopback: a handler in a thread, or a program in a process. The benchmarks use these too."""

import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.request import urlopen


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def reply(self, body: bytes, status: int = 200, kind: str = "application/json", **headers: object) -> None:
        self.send_response(status)
        for name, value in {"Content_Type": kind, "Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


class Loopback(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False

    def __init__(self, handler: type[Handler]) -> None:
        super().__init__(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, *_: object) -> None:
        pass  # clients hang up on purpose

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as held:
        return int(held.getsockname()[1])


def until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)


@contextmanager
def serving(command: list[str], health: str, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    def healthy() -> bool:
        assert process.poll() is None, f"{command[0]} ended early"
        try:
            return bool(urlopen(health, timeout=5).status == 200)
        except OSError:
            return False

    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, **options)
    try:
        until(healthy, 120)
        yield process
    finally:
        process.kill()
        process.wait()
