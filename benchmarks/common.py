"""What the benchmarks share."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.settings import ROOT

SNOWLAB = [sys.executable, "-m", "core.cli"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as held:
        return int(held.getsockname()[1])


@contextmanager
def listening(command: list[str], port: int, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


def real_reply_files() -> list[Path]:
    """LLMDrift, SAC3 and HALoGEN, in the folder that the command line names."""
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else sys.exit("Name the folder that holds the fetched sources."))
    return sorted(path for source in ("halogen", "llmdrift", "sac3") for path in folder.glob(f"{source}/*.*"))
