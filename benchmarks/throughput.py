"""500 prime trials at 200 ms a call and 32 at a time, beside Inspect AI: `python -m benchmarks.throughput`.

Each time is of a whole process, on an empty home. Inspect (`make tools`) gets the same number of calls.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from core.settings import ROOT

from .common import SNOWLAB, free_port, listening
from .slow_endpoint import LATENCY

CONCURRENCY, ROUNDS = 32, 3
_INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

@task
def primes():
    return Task([Sample(input=f"Is {1000 + i} a prime number?", target="Yes") for i in range(CALLS)], scorer=includes())
"""


def _timed(command: list[str], address: str, folder: Path, cwd: Path) -> tuple[int, float]:
    env = {**os.environ, "SNOWLAB_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    env |= {"OPENAI_BASE_URL": f"{address}/v1", "OPENAI_API_KEY": "none"}
    before, began = int(urlopen(address).read()), time.perf_counter()
    subprocess.run(command, env=env, cwd=cwd, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    return int(urlopen(address).read()) - before, time.perf_counter() - began


def main() -> None:
    address = f"http://127.0.0.1:{(port := free_port())}"
    run = [*SNOWLAB, "run", "primes:500", "--model", "openai:m", "--name", "b", "--concurrency", str(CONCURRENCY)]
    inspect = [str(ROOT / ".tools/inspect/bin/inspect"), "eval", "primes.py", "--model", "openai-api/openai/m"]
    inspect += ["--max-connections", str(CONCURRENCY), "--display", "none"]
    ours, theirs = [], []
    with listening([sys.executable, "-m", "benchmarks.slow_endpoint", str(port)], port):
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                calls, seconds = _timed(run, address, folder, ROOT)
                (folder / "primes.py").write_text(_INSPECT_TASK.replace("CALLS", str(calls)))
                their_calls, their_seconds = _timed(inspect, address, folder, folder)
            print(f"snowlab {calls} calls in {seconds:.2f} s; Inspect {their_calls} calls in {their_seconds:.2f} s")
            ours.append(seconds)
            theirs.append(their_seconds * calls / their_calls)
    floor = calls * LATENCY / CONCURRENCY
    print(f"Median {median(ours):.2f} s; floor {floor:.2f} s; allowed {1.3 * floor + 2:.2f} s")
    print(f"Calls a second, against Inspect: {median(theirs) / median(ours):.2f} times")


if __name__ == "__main__":
    main()
