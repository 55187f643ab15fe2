"""Many visitors at once on one hosted server, over loopback: `python -m benchmarks.load`.

Each is a real Streamlit session. It acts about every 10 seconds, and one time in five it replays or asks a scripted
endpoint. `--visitors 5 --seconds 30` is a quick trial. SNOWLAB_DATABASE_URL may name an empty PostgreSQL database.
It reads /proc, so it needs Linux.
"""

import argparse
import asyncio
import os
import re
import secrets
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from tempfile import TemporaryDirectory

from core import grade
from core.hosting.identity import visitor_id
from core.records import Run
from core.settings import ROOT
from core.store.filters import Filter
from core.store.store import Store
from tests.support.servers import Handler, Loopback, serving

from .cold_start import first_content
from .common import SNOWLAB, free_port
from .visitor import Visitor

_STAGES = ("flights", "primes", "senators")
_LINKS = (
    *(("results", f"view={view}") for view in ("hallucinated", "rates", "compare")),
    *(("failures", query) for query in ("run=", "text=private", "snowballed=yes")),
)
# In every scripted reply, in the owner's key and in the owner's unlisted trials.
_MARK = re.compile(rb"private[0-9a-f]{12}")


def _mark() -> str:
    return f"private{secrets.token_hex(6)}"


class _Endpoint(Handler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(0.3)
        said = f"{_mark()}. No, it is divisible by 13. There is a flight from city A to city Z. John Glenn did."
        choice = f'{{"choices": [{{"delta": {{"content": "{said}"}}, "finish_reason": "stop"}}]}}'
        self.reply(f"data: {choice}\n\ndata: [DONE]\n\n".encode(), kind="text/event-stream")


@dataclass
class Person:
    port: int
    random: Random
    times: defaultdict[str, list[float]]
    asked: list[str | None] = field(default_factory=list)
    saw: set[bytes] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.browser = Visitor(self.port, lambda frame: self.saw.update(_MARK.findall(frame)))

    async def _browse(self) -> None:
        browser, luck = self.browser, self.random.random()
        if luck < 0.25 and "Next recording" in browser.buttons:
            self.times["next recording"].append(await browser.press("Next recording"))
        elif luck < 0.35:
            self.times["reload"].append(await browser.load(self.random.choice(_STAGES)))
        else:
            page, query = self.random.choice([*((page, "") for page in browser.pages), *_LINKS])
            self.times[f"/{page}"].append(await browser.go(page, query))

    async def _perform(self) -> None:
        browser, stage = self.browser, self.random.choice(_STAGES)
        self.times[f"/{stage}"].append(await browser.go(stage))
        await asyncio.sleep(1)
        if self.random.random() < 0.5 or "Ask" not in browser.buttons:  # a replay is still going
            self.times["replay"].append(await browser.press("Replay"))  # it streams on, until the next act
        else:
            self.times["ask"].append(await browser.press("Ask"))
            await browser.watch()
            self.asked.append(browser.trial)

    async def visit(self, until: float) -> None:
        await asyncio.sleep(self.random.uniform(0, 10))
        try:
            self.times["arrival"].append(await self.browser.load(""))
            due = time.monotonic()
            while (due := due + self.random.uniform(5, 15)) < until:
                await asyncio.sleep(due - time.monotonic())
                await (self._perform() if self.random.random() < 0.2 else self._browse())
        except Exception as error:
            self.browser.errors.append(f"The visit broke off: {error!r}")
        await self.browser.leave()


async def _crowd(people: list[Person], seconds: float, pid: int) -> list[float]:
    """Returns the server's resident megabytes, second by second."""
    visits, memory = asyncio.gather(*(person.visit(time.monotonic() + seconds) for person in people)), []
    while not visits.done():
        memory.append(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6)
        await asyncio.sleep(1)
    await visits
    return memory


def _trial_checks(people: list[Person], store: Store) -> list[tuple[bool, str]]:
    lost = foreign = own_seen = 0
    for person in people:
        own = [t for t in store.find(Filter(run=(None,))) if t.owner == visitor_id(person.browser.token)]
        whole = {trial.id for trial in own if trial.answered and trial.error is None}
        lost += len(person.asked) - len(whole & set(person.asked))
        marks = {mark for trial in own for mark in _MARK.findall(trial.model_dump_json().encode())}
        foreign += len(person.saw - marks)
        own_seen += sum(trial.response.partition(".")[0].encode() in person.saw for trial in own)
    asked = sum(len(person.asked) for person in people)
    return [
        (lost == 0, f"lost trials: {lost} of {asked}"),
        (foreign == 0, f"marks of another's trial or of the owner's key, in any byte received: {foreign}"),
        (own_seen == asked, f"own replies seen, which shows that the marks are found: {own_seen} of {asked}"),
    ]


def _speed_checks(times: dict[str, list[float]], memory: list[float]) -> list[tuple[bool, str]]:
    for name, own in sorted(times.items()):
        print(f"{name:<18}{len(own):>5} times, median {median(own):.2f} s, slowest {max(own):.2f} s")
    every = [one for own in times.values() for one in own]
    share, p95 = mean(one < 1 for one in every), quantiles(every, n=20, method="inclusive")[-1]
    fifth = max(1, len(memory) // 5)
    middle, last = mean(memory[2 * fifth : 3 * fifth]), mean(memory[-fifth:])
    return [
        (share >= 0.95, f"under 1 s: {share:.1%} of {len(every):,} (median {median(every):.2f} s, 95th {p95:.2f} s)"),
        (max(memory) < 1000, f"most memory: {max(memory):.0f} MB"),
        (last < 1.1 * middle, f"level memory, within 10%: {middle:.0f} MB in the middle fifth, {last:.0f} in the last"),
    ]


def measure(visitors: int, seconds: float, home: Path) -> list[tuple[bool, str]]:
    port, times, log = free_port(), defaultdict[str, list[float]](list), home / "server.log"
    people = [Person(port, Random(i), times) for i in range(visitors)]
    os.environ.update(SNOWLAB_HOME=str(home), SNOWLAB_VISITOR_MODELS="openai:scripted", OPENAI_API_KEY=_mark())
    os.environ.update(SNOWLAB_PASSCODE=_mark(), SNOWLAB_DAILY_CALLS="100000", STREAMLIT_SERVER_HEADLESS="true")
    store = Store()
    store.open_run(Run(name=(unlisted := _mark()), origin="imported"))
    store.add(grade("Is 7 a prime number?", _mark()).model_copy(update={"run": run}) for run in (None, unlisted))
    with Loopback(_Endpoint) as endpoint, log.open("wb") as written:
        os.environ["OPENAI_BASE_URL"] = f"{endpoint.address}/v1"
        command = [*SNOWLAB, "serve", "--hosted", "--port", str(port)]
        with serving(command, f"http://127.0.0.1:{port}/", cwd=ROOT, stdout=written, stderr=written) as server:
            memory = asyncio.run(_crowd(people, seconds, server.pid))
            ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    used = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    print(
        f"{visitors} visitors for {seconds:.0f} s, from a cold start. The server used {used:.0f} s of processor time."
    )
    errors = [error for person in people for error in person.browser.errors]
    errors += re.findall(r"Traceback.*?\n\S[^\n]*", log.read_text(), re.S)
    return [
        (not errors, f"errors, on a page or in the server's log: {len(errors)} {' | '.join(sorted(set(errors))[:5])}"),
        *_trial_checks(people, store),
        *_speed_checks(times, memory),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--cold-starts", type=int, default=5, help="rounds of first content, in Chromium; 0 for none")
    given = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # the server, the visitors and the endpoint share two
    checks = []
    if given.cold_starts:
        checks += first_content(given.cold_starts)
    if given.visitors:
        with TemporaryDirectory() as home:
            checks += measure(given.visitors, given.seconds, Path(home))
    for met, words in checks:
        print(f"{'met' if met else 'MISSED':<8}{words}")
    sys.exit(not all(met for met, _ in checks))


if __name__ == "__main__":
    main()
