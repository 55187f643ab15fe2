"""Many visitors open Risk factors on one large run: `python -m benchmarks.shared_fits [TRIALS]`.

The run is listed on a hosted server. It has 100,000 trials unless told otherwise: 2,000 generated questions about
primes, each with a scripted reply, copied under two models' names. Each visitor is a real Streamlit session with a
cookie of its own and no browser, so a time runs from connecting until the server has sent the whole page.

One visitor first opens a shipped run, so that no figure includes the server's imports. Then 60 arrive together, and
stay. Then 11 more arrive one by one, and their median is given. Last, one trial changes, and one more arrives.
CPU time and memory are the server's, from /proc, so this needs Linux. On a busy machine, trust the CPU time.
"""

import asyncio
import os
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from core.grading.examples import generate
from core.grading.grade import grade_reply
from core.records import Run, new_id
from core.store.store import Store

from .common import SNOWLAB, free_port, listening
from .visitor import Visitor

_TOGETHER, _LATER = 60, 11
_LINK = "run=large&task=primes"


def _fill(store: Store, size: int) -> None:
    store.open_run(Run(name="large", origin="imported"))
    store.list_run("large", True)
    replies, random = ("Yes, it is prime.", "No, it is divisible by 13."), Random(0)
    made = [grade_reply(one, random.choice(replies), run="large") for one in generate("primes", 2_000, opposite=0.5)]
    copies = enumerate(islice(cycle(made), size))
    store.add(trial.model_copy(update={"id": new_id(), "model": "ab"[2 * i // size]}) for i, trial in copies)


def _cpu(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid: int, name: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{name}:")[2].split()[0]) / 1024


async def _measure(store: Store, port: int, pid: int) -> None:
    present: list[Visitor] = []

    async def arrive(count: int, link: str = _LINK) -> tuple[float, float]:
        """The wall time until all have the page, and the server's CPU time."""
        visitors, began, used = [Visitor(port) for _ in range(count)], time.monotonic(), _cpu(pid)
        await asyncio.gather(*(visitor.load("risks", link) for visitor in visitors))
        assert not (errors := [error for visitor in visitors for error in visitor.errors]), errors
        present.extend(visitors)
        return time.monotonic() - began, _cpu(pid) - used

    def report(what: str, wall: float, cpu: float) -> None:
        memory = f"{_megabytes(pid, 'VmRSS'):.0f} MB (peak {_megabytes(pid, 'VmHWM'):.0f})"
        print(f"{what}: {wall:.2f} s, {cpu:.2f} s of CPU, {memory}", flush=True)

    await arrive(1, "task=primes")
    report("a shipped run", *await arrive(1, "task=primes"))
    report(f"{_TOGETHER} together", *await arrive(_TOGETHER))
    walls, cpus = zip(*[await arrive(1) for _ in range(_LATER)], strict=True)
    report("a later visitor", median(walls), median(cpus))
    store.change(next(store.at([1])).id, lambda trial: trial.model_copy(update={"hallucinated": None}))
    report("the first after a change", *await arrive(1))
    await asyncio.gather(*(visitor.leave() for visitor in present))


def main() -> None:
    with TemporaryDirectory() as home:
        _fill(store := Store(f"sqlite:///{home}/snowlab.db"), int(sys.argv[1]) if sys.argv[1:] else 100_000)
        env = {**os.environ, "SNOWLAB_HOME": home, "SNOWLAB_HOSTED": "true", "SNOWLAB_WARM": "false"}
        env["STREAMLIT_SERVER_HEADLESS"] = "true"
        with listening([*SNOWLAB, "serve", "--port", str(port := free_port())], port, env) as server:
            asyncio.run(_measure(store, port, server.pid))


if __name__ == "__main__":
    main()
