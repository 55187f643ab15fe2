"""What the benchmarks share."""

import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from core.settings import ROOT
from tests.support.servers import free_port, serving

__all__ = ["SNOWLAB", "free_port", "listening", "real_reply_files"]
SNOWLAB = [sys.executable, "-m", "core.cli"]


def listening(
    command: list[str], port: int, env: dict[str, str] | None = None, health: str = ""
) -> AbstractContextManager[subprocess.Popen[bytes]]:
    quiet = subprocess.DEVNULL
    return serving(command, f"http://127.0.0.1:{port}/{health}", cwd=ROOT, env=env, stdout=quiet, stderr=quiet)


def real_reply_files() -> list[Path]:
    """LLMDrift, SAC3 and HALoGEN, in the folder that the command line names."""
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else sys.exit("Name the folder that holds the fetched sources."))
    return sorted(path for source in ("halogen", "llmdrift", "sac3") for path in folder.glob(f"{source}/*.*"))
