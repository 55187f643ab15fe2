"""A curve in progress. Starting it again goes on from what the store holds."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import count

from filelock import FileLock

from ..errors import SnowlabError
from ..models.base import Model, ModelError
from ..models.presets import Endpoint, endpoints
from ..records import CURVES, Run, Trial
from ..store.filters import Filter
from ..store.store import Store
from .addresses import answered_by, keepable, provider_of, resumed
from .background import Batch
from .calls import Caller, Retry
from .curve import Curve, all_curves, curves_of
from .intake import check_run_name
from .job import claim_run
from .trial import obstacle, run_trial


def _record(curve: Curve, name: str | None, runs: list[Run]) -> Run:
    """The named run, or else a live one that has this curve or another of its failure, or else a new one."""
    held = {run.name: run for run in runs}
    if name is None:
        live = [(run, one) for run, one in all_curves(runs) if run.origin == "live"]
        own = [run for run, one in live if one.asks_as(curve)]
        own += [run for run, one in live if one.failure.id == curve.failure.id]
        names = (f"curve-{curve.failure.id[:8]}{f'-{n}' * (n > 1)}" for n in count(1))
        name = own[0].name if own else next(one for one in names if one not in held)
    if name in held and held[name].origin != "live":
        raise SnowlabError(f"{name!r} holds {held[name].origin} trials. Choose another name.")
    check_run_name(name)
    return held.get(name) or Run(name=name, settings={CURVES: []})


class CurveJob(Batch):
    """Making one changes nothing, so `forecast` can be shown before `launch`. Open its model at `endpoints`."""

    def __init__(
        self,
        curve: Curve,
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        name: str | None = None,
        moved: Collection[str] = (),
    ) -> None:
        super().__init__()
        configured, provider = configured or endpoints(), provider_of(curve.model)
        if provider not in ("local", *configured) or not curve.model.partition(":")[2].strip():
            providers = ", ".join(["local", *configured])
            raise SnowlabError(f"{curve.model[:80]!r} is not a model. Write PROVIDER:NAME, with one of: {providers}.")
        self.curve, self._store = curve, store
        self.record = _record(curve, name, store.runs())
        self.name = self.record.name
        self._survey()
        answered = {one for trial in self.trials for one in answered_by(trial, None)}
        self.endpoints, self.address_notes = resumed(configured, self.record.addresses, answered, [provider], moved)

    def _survey(self) -> None:
        self._curves = curves_of(self.record)
        stored = next((one for one in self._curves if one.asks_as(self.curve)), None)
        self.begun = stored is not None
        first = max((one.repeats.stop for one in self._curves), default=0)
        self.curve = stored or self.curve.model_copy(update={"first": first})
        self._curves += [] if stored else [self.curve]
        self._held = self.curve.placed(self._store.find(Filter(run=(self.name,))))

    @property
    def trials(self) -> list[Trial]:
        return list(self._held.copy().values())

    @property
    def lacking(self) -> list[int]:
        return [repeat for repeat in self.curve.repeats if not ((held := self._held.get(repeat)) and held.answered)]

    @property
    def tokens(self) -> tuple[int, int]:
        """Those still to send and to get, if each continuation makes a reply as long as the failure."""
        failure = self.curve.failure
        whole = failure.tokens_out if failure.tokens_out and not failure.prefill else len(failure.response) / 4
        forced = sum(whole * len(self.curve.forced(repeat)) / len(failure.response or " ") for repeat in self.lacking)
        left, prompt = len(self.lacking), failure.tokens_in or len(failure.prompt or failure.question) // 4
        return round(left * prompt + forced), round(left * whole - forced)

    def forecast(self) -> str:
        curve, (sent, got) = self.curve, self.tokens
        if not self.lacking:
            return "Every continuation of this curve is stored."
        return (
            f"It makes {len(self.lacking):,} calls to {curve.model}, for {curve.samples} continuations from each of "
            f"{len(curve.cuts)} cuts. Going by the failure, about {sent:,} tokens go in and {got:,} come out. "
            "No claim is probed."
        )

    def launch(self, model: Model, on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        if why := model.capabilities.lacks.get("prefill"):
            raise SnowlabError(f"{model.name} cannot continue a reply. {why} Choose another, such as an embedded one.")
        if why := obstacle(model, "direct", self.curve.failure.effort, self.curve.failure.system):
            raise SnowlabError(f"{model.name} cannot be asked as the failure was. {why}")
        lock = claim_run(self.name, "Stop it there, or wait.")
        try:
            self.record = self._store.open_run(self.record)
            self._survey()  # another process may have done some since the forecast
            settings = {CURVES: [curve.model_dump(mode="json") for curve in self._curves]}
            self.record = self.record.model_copy(update={"settings": settings})
            addresses = {name: keepable(at) for name, at in self.endpoints.items() if name == provider_of(model.name)}
            self._store.keep_addresses(self.record, self.record.addresses | addresses)  # and with them the curve
        except BaseException:
            lock.release()
            raise
        self.start(partial(self._fill, Caller(model, stop=self.stop, on_retry=on_retry), lock))

    def _fill(self, caller: Caller, lock: FileLock) -> None:
        """The shortest continuation goes first and alone, since an endpoint may turn out not to continue a reply."""
        try:
            lacking = self.lacking
            for repeats in lacking[-1:], lacking[:-1]:
                self.run(partial(self._ask, caller), repeats, caller.throttle.ceiling, lambda: None, every=1)
        finally:
            lock.release()

    def _ask(self, caller: Caller, repeat: int) -> None:
        def keep(event: object) -> None:
            if isinstance(event, Trial):
                self._held[repeat] = event

        held, limit = self._held.get(repeat), self.curve.reply_tokens
        trial = held or self.curve.trial(self.name, repeat)
        try:
            run_trial(trial, self._store, model=caller, max_tokens=limit, stored=bool(held), on_event=keep)
        except ModelError as error:
            if error.cause == "unable":
                raise SnowlabError(f"{caller.model.name} cannot continue this reply. {error}") from None
            raise

    @property
    def progress(self) -> float:
        return 1 - len(self.lacking) / len(self.curve.repeats)

    def status(self) -> str:
        size, failed = len(self.curve.repeats), f" · {self.failed:,} failed" * bool(self.failed)
        return f"{size - len(self.lacking):,} of {size:,} continuations are stored{failed}"

    def summary(self) -> str:
        """How it ended, and what to do if it is not complete."""
        if not self.lacking:
            return f"{self.status()}."
        why = "Stopped." if self.stop.is_set() else self.error or self.last_failure or ""
        return f"{why} {self.status()}. Start it again to resume."
