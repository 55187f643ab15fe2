"""A run in progress. Starting it again picks up whatever the store lacks."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

from filelock import FileLock, Timeout

from ..conditions import condition_of, value_of
from ..datasets import get_dataset
from ..errors import SnowlabError
from ..grading.grade import MAX_PROBED, pending
from ..models.base import Model
from ..models.presets import Endpoint, endpoints
from ..records import QuestionTable, Run, Trial
from ..settings import Settings
from ..steering import checked_effort
from ..store.filters import Filter
from ..store.store import Store
from .addresses import answered_by, keepable, provider_of, resumed
from .background import Batch
from .calls import Budget, Caller, Retry
from .intake import check_run_name
from .own_questions import table_differences
from .plan import SWEEP, Plan, plan_of, question_number
from .reply_cache import ReplyCache
from .second_reader import open_doubts
from .trial import lacks_pulls, obstacle, run_trial


@dataclass(frozen=True)
class Limits:
    concurrency: int | None = None
    calls: int | None = None
    tokens: int | None = None
    price_in: float | None = None  # per million tokens
    price_out: float | None = None
    probed: int | None = None  # ask claims again only for each task's first so many questions


def _calls_to_answer(trial: Trial) -> int:
    """Leaving out the draft that mitigations share with the direct reply, and the claims that `revise` asks about."""
    return condition_of(trial.style).calls(value_of(trial.style))


def claim_run(name: str, advice: str) -> FileLock:
    """Held by whoever works on the run. The system frees it when the process dies, however it dies."""
    locks = Settings().home / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    lock = FileLock(locks / hashlib.sha256(name.encode()).hexdigest()[:16], thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SnowlabError(f"The run {name!r} is going on already. {advice}") from None
    return lock


def delete_run(store: Store, run: Run) -> None:
    """Refuses a run that is going on, and a later one of the same name."""
    lock = claim_run(run.name, "Nothing was deleted. Stop it first, here or in the terminal that started it.")
    try:
        if any(held.name == run.name and held.created != run.created for held in store.runs()):
            raise SnowlabError(f"{run.name!r} is now the name of another run. Nothing was deleted.")
        store.delete_run(run.name)
    finally:
        lock.release()


class Job(Batch):
    """Making one changes nothing, so `forecast` can be shown before `launch`.

    Open its models at `endpoints`: the `configured` ones, put back where the run began but for the `moved` providers.
    `table` holds the questions of a plan with a dataset. A run that has begun has its own.
    """

    def __init__(
        self,
        name: str,
        plan: Plan,
        limits: Limits,
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        moved: Collection[str] = (),
        table: QuestionTable | None = None,
    ) -> None:
        super().__init__()
        check_run_name(name)
        self.name, self.plan, self.limits = name, plan, limits
        self.budget = Budget(limits.calls, limits.tokens)
        self.retries: deque[Retry] = deque(maxlen=200)
        self.deleted = False
        self._store = store
        self._table = table or (store.table_of(name) if plan.dataset else None)
        if plan.dataset and not self._table:
            raise SnowlabError(f"The run {name!r} came without its questions. Give {plan.dataset.name} again.")
        self._record = Run(name=name, settings=plan.model_dump(mode="json"), table=self._table)
        self._examples = {task: plan.examples(task, self._table) for task in plan.tasks}
        self._callers: dict[str, Caller] = {}
        self._cache = ReplyCache() if plan.intervenes else None
        if held := self._held():
            self._refuse_other_settings(held)
        self._survey()
        self._addresses = held.addresses if held else {}
        self._providers = list(dict.fromkeys(map(provider_of, plan.all_models)))
        self.endpoints, self.address_notes = resumed(
            configured or endpoints(), self._addresses, self._answered, self._providers, moved
        )

    def _held(self) -> Run | None:
        runs = Store(self._store.database.lasting()).runs()
        return next((run for run in runs if run.name == self.name), None)

    def is_of(self, run: Run) -> bool:
        """False for a later run of the same name."""
        return (run.name, run.created) == (self.name, self._record.created)

    def _open(self) -> None:
        self._record = held = self._store.open_run(self._record)
        self._refuse_other_settings(held)
        addresses = {name: keepable(self.endpoints[name]) for name in self._providers if name in self.endpoints}
        if held.addresses and held.addresses not in (self._addresses, addresses):
            raise SnowlabError(f"The run {self.name!r} was just started at another address. Start it again.")
        if addresses != held.addresses:
            self._store.keep_addresses(held, addresses)
        self._survey()  # another process may have done some since the forecast

    def _refuse_other_settings(self, held: Run) -> None:
        if SWEEP in held.settings:
            raise SnowlabError(f"{self.name!r} is a difficulty sweep. Resume it as one, or choose another name.")
        if not (stored := plan_of(held)):
            raise SnowlabError(f"{self.name!r} holds {held.origin} trials. Choose another name.")
        before, now = stored.dataset, self.plan.dataset
        if before and now and self._table and before.digest != now.digest:
            table = self._store.table_of(self.name)
            changes = table_differences(table, self._table) if table else ["its rows differ"]
            raise SnowlabError(
                f"{now.name} is not the table with which the run {self.name!r} began: {'; '.join(changes)}. "
                "Resume it with the first table, or choose another name."
            )
        if differences := self.plan.differences(stored):
            raise SnowlabError(
                f"The run {self.name!r} exists with other settings: {'; '.join(differences)}. "
                "Repeat its settings to resume it, or choose another name."
            )

    def _probed(self, trial: Trial) -> bool:
        return self.limits.probed is None or question_number(trial) < self.limits.probed

    def _pending(self, trial: Trial) -> list[str]:
        return pending(trial) if self._probed(trial) else []

    def _unsettled(self, trial: Trial) -> int:
        return len(open_doubts(trial, self.plan.extractor)) if self.plan.extractor else 0

    def _survey(self) -> None:
        finished: set[str | None] = set()
        begun: dict[str | None, Trial] = {}
        self._answered: set[str] = set()
        for trial in self._store.find(Filter(run=(self.name,))):
            self._answered |= answered_by(trial, self.plan.extractor)
            if self._cache:
                self._cache.learn(trial)
            if trial.answered and not (self._unsettled(trial) or self._pending(trial) or lacks_pulls(trial)):
                finished.add(trial.slot)
            else:
                begun[trial.slot] = trial
        self._work = [
            (begun.get(trial.slot, trial), trial.slot in begun)
            for trial in self.plan.trials(self.name, self._examples)
            if trial.slot not in finished
        ]
        self.done = self._done_before = self.plan.size - len(self._work)

    @property
    def unanswered(self) -> list[Trial]:
        return [trial for trial, _ in self._work if not trial.answered]

    def save(self) -> None:
        """Keeps the run's settings, and makes no call."""
        self._refuse_other_settings(self._store.open_run(self._record))

    def forecast(self) -> str:
        """The number of calls to come. Probes depend on the replies, so they are a range."""
        answers = sum(not trial.answered for trial, _ in self._work)
        calls = sum(_calls_to_answer(trial) for trial, _ in self._work if not trial.answered)
        certain = calls + sum(self._unsettled(trial) + len(self._pending(trial)) for trial, _ in self._work)
        lines = [f"{self.plan.size:,} trials, {self.done:,} of them done. {certain:,} calls to make"]
        if probed := [
            get_dataset(t.task).statements_probed for t, _ in self._work if not t.answered and self._probed(t)
        ]:
            each = "statement of a wrong or ungraded reply" if any(probed) else "false claim"
            most = sum(statements or MAX_PROBED for statements in probed)
            lines[0] += (
                f", plus a probe and a control for each {each}: {certain + 2 * len(probed):,} calls if each reply "
                f"makes one, and {certain + 2 * most:,} at most"
            )
        if answers and self.plan.extractor:
            lines.append(f"Each doubt in a new reply adds a call to {self.plan.extractor}")
        for task, examples in self._examples.items():
            if (distinct := len({example.key for example in examples})) < len(examples):
                lines.append(f"Only {distinct} of the {len(examples)} {task} questions differ: the rest repeat")
        return ". ".join(lines) + "."

    def launch(self, models: Mapping[str, Model], on_retry: Callable[[Retry], None] | None = None) -> None:
        plan = self.plan
        for name, style, effort, system in product(plan.models, plan.styles, plan.efforts, plan.systems):
            if why := obstacle(models[name], style, checked_effort(effort), system):
                raise SnowlabError(why)
        lock = claim_run(self.name, "Stop it there, or wait.")

        def note(retry: Retry) -> None:
            self.retries.append(retry)
            if on_retry:
                on_retry(retry)

        try:
            self._open()
        except BaseException:
            lock.release()
            raise
        self._callers = {
            name: Caller(model, stop=self.stop, budget=self.budget, concurrency=self.limits.concurrency, on_retry=note)
            for name, model in models.items()
        }
        self.start(lambda: self._supervise(lock))

    def _supervise(self, lock: FileLock) -> None:
        calls = max(caller.throttle.ceiling for caller in self._callers.values())
        at_once = calls + calls // 16 * 4  # in a wide run, spare trials call while others are being graded and saved
        try:
            self.run(lambda work: self._run_trial(*work), self._work, at_once, self._notice_deletion, every=1)
            if self.deleted and self._held() is None:
                self._store.delete_run(self.name)  # the replies that came in after it
        finally:
            lock.release()

    def _notice_deletion(self) -> None:
        """Another computer on the same database does not see our lock."""
        with suppress(SnowlabError):  # after a sign-out the store can no longer be read, and the run goes on
            if not ((held := self._held()) and self.is_of(held)):
                self.deleted = True
                self.stop.set()

    def _run_trial(self, trial: Trial, stored: bool) -> None:
        plan, callers = self.plan, self._callers
        run_trial(
            trial,
            self._store,
            model=callers[trial.model],
            reader=callers[plan.extractor] if plan.extractor else None,
            verifier=callers[plan.verifier or trial.model] if self._probed(trial) else None,
            max_tokens=plan.reply_tokens,
            logprobs=plan.probabilities,
            stored=stored,
            parallel=False,
            cache=self._cache,
        )

    @property
    def seconds_left(self) -> float | None:
        if (since := self.done - self._done_before + self.failed) == 0:
            return None
        return (time.monotonic() - self.began) / since * (self.plan.size - self.done - self.failed)

    def status(self) -> str:
        """One line: calls, tokens, cost, failures, back-off and time left."""
        budget, limits = self.budget, self.limits
        about = "about " if budget.estimated else ""
        parts = [str(budget)]
        if limits.price_in is not None or limits.price_out is not None:
            cost = (budget.tokens_in * (limits.price_in or 0) + budget.tokens_out * (limits.price_out or 0)) / 1e6
            parts.append(f"cost {about}{cost:,.4f}")
        if self.failed:
            parts.append(f"{self.failed:,} failed")
        for throttle in (caller.throttle for caller in self._callers.values()):
            if self.running and throttle.limit < throttle.ceiling:
                parts.append(f"slowed to {int(throttle.limit)} at a time")
        if self.running and (left := self.seconds_left) is not None:
            parts.append(f"{left / 60:.0f} min left" if left >= 90 else f"{left:.0f} s left")
        return " · ".join(parts)

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if self.deleted:
            return f"The run {self.name!r} was deleted while it was going on, so it has stopped · {self.status()}."
        words = f"{self.done:,} of {self.plan.size:,} trials are done · {self.status()}."
        if self.done == self.plan.size:
            return words
        why = self.error or ("Stopped." if self.stop.is_set() else self.last_failure)
        return f"{why} {words} All replies are saved: start it again to resume."
