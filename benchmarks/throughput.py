"""500 prime trials (1,500 calls) at 200 ms a call and 32 at a time: `python -m benchmarks.throughput [--alone]`.

Each time is of a whole process, on an empty home. The floor is the time that the calls alone must take.
Inspect AI (`make tools`) gets the same number of calls, unless `--alone` is given.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple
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


class Timing(NamedTuple):
    calls: int
    seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        cpu = f"{1000 * self.cpu_seconds / self.calls:.1f} ms of processor time a call"
        return f"{self.calls:,} calls in {self.seconds:.2f} s, with {cpu}"


def _timed(command: list[str], address: str, folder: Path, cwd: Path) -> Timing:
    env = {**os.environ, "SNOWLAB_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    env |= {"OPENAI_BASE_URL": f"{address}/v1", "OPENAI_API_KEY": "none"}
    calls, cpu, began = int(urlopen(address).read()), _cpu_seconds(), time.perf_counter()
    subprocess.run(command, env=env, cwd=cwd, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    return Timing(int(urlopen(address).read()) - calls, time.perf_counter() - began, _cpu_seconds() - cpu)


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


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
                timing = _timed(run, address, folder, ROOT)
                print(f"snowlab: {timing}")
                ours.append(timing.seconds)
                if "--alone" not in sys.argv:
                    (folder / "primes.py").write_text(_INSPECT_TASK.replace("CALLS", str(timing.calls)))
                    their = _timed(inspect, address, folder, folder)
                    print(f"Inspect: {their}")
                    theirs.append(their.seconds * timing.calls / their.calls)
    floor = timing.calls * LATENCY / CONCURRENCY
    print(f"Median {median(ours):.2f} s: {median(ours) / floor:.2f} times the floor of {floor:.2f} s")
    if theirs:
        print(f"Calls a second, against Inspect: {median(theirs) / median(ours):.2f} times")


if __name__ == "__main__":
    main()
