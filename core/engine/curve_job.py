"""A curve in progress. Starting it again goes on from what the store holds."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

from ..errors import SnowlabError
from ..models.base import Model, ModelError
from ..models.presets import Endpoint
from ..records import CURVES, Run
from ..store.filters import Filter
from ..store.store import Store
from .calls import Caller, Retry
from .curve import Curve, all_curves, curves_of
from .intake import check_run_name
from .rerun_job import RerunJob, free_name
from .trial import obstacle, run_trial


def _record(curve: Curve, name: str | None, runs: list[Run]) -> Run:
    """The named run, or else a live one that has this curve, or else a new one."""
    held = {run.name: run for run in runs}
    if name is None:
        own = (run.name for run, one in all_curves(runs) if run.origin == "live" and one.asks_as(curve))
        name = next(own, None) or free_name("curve", curve.failure, runs)
    if name in held and held[name].origin != "live":
        raise SnowlabError(f"{name!r} holds {held[name].origin} trials. Choose another name.")
    check_run_name(name)
    return held.get(name) or Run(name=name, settings={CURVES: []})


class CurveJob(RerunJob):
    _COUNTED = "continuations are stored"

    def __init__(
        self,
        curve: Curve,
        store: Store,
        configured: Mapping[str, Endpoint] | None = None,
        *,
        name: str | None = None,
        moved: Collection[str] = (),
    ) -> None:
        self.curve = curve
        super().__init__(_record(curve, name, store.runs()), [curve.model], store, configured, moved)

    def _survey(self) -> dict[str, Any]:
        curves = curves_of(self.record)
        stored = next((one for one in curves if one.asks_as(self.curve)), None)
        self.begun = stored is not None
        first = max((one.repeats.stop for one in curves), default=0)
        self.curve = stored or self.curve.model_copy(update={"first": first})
        placed = self.curve.placed(self._store.find(Filter(run=(self.name,))))
        self._held = {(self.curve.model, repeat): trial for repeat, trial in placed.items()}
        return {CURVES: [curve.model_dump(mode="json") for curve in curves + [self.curve] * (not stored)]}

    @property
    def _repeats(self) -> range:
        return self.curve.repeats

    @property
    def tokens(self) -> tuple[int, int]:
        """Those still to send and to get, if each continuation makes a reply as long as the failure."""
        curve, failure, lacking = self.curve, self.curve.failure, self.lacking(self.curve.model)
        whole = failure.tokens_out if failure.tokens_out and not failure.prefill else len(failure.response) / 4
        forced = sum(whole * len(curve.forced(repeat)) / len(failure.response or " ") for repeat in lacking)
        prompt = failure.tokens_in or len(failure.prompt or failure.question) // 4
        got = min(len(lacking) * whole - forced, len(lacking) * (curve.reply_tokens or whole))
        return round(len(lacking) * prompt + forced), round(got)

    def forecast(self) -> str:
        curve, (sent, got) = self.curve, self.tokens
        if not self.left:
            return "Every continuation of this curve is stored."
        most = f", or at most {self.left * curve.reply_tokens:,}" if curve.reply_tokens else ""
        return (
            f"It makes {self.left:,} {'call' if self.left == 1 else 'calls'} to {curve.model}, to have "
            f"{curve.samples} continuations from each of {len(curve.cuts)} cuts. Going by the failure, about {sent:,} "
            f"tokens go in and {got:,} come out{most}. No claim is probed."
        )

    def launch(self, models: Sequence[Model], on_retry: Callable[[Retry], None] = lambda _retry: None) -> None:
        (model,) = models
        if why := model.capabilities.lacks.get("prefill"):
            raise SnowlabError(f"{model.name} cannot continue a reply. {why} Choose another, such as an embedded one.")
        if why := obstacle(model, "direct", self.curve.failure.effort, self.curve.failure.system):
            raise SnowlabError(f"{model.name} cannot be asked as the failure was. {why}")
        super().launch(models, on_retry)

    def _fill(self, callers: list[Caller]) -> None:
        """The shortest continuation goes first and alone, since an endpoint may turn out not to continue a reply."""
        (caller,), lacking = callers, self.lacking(self.curve.model)
        for repeats in lacking[-1:], lacking[:-1]:
            self.run(partial(self._ask, caller), repeats, caller.throttle.ceiling, lambda: None, every=1)

    def _ask(self, caller: Caller, repeat: int) -> None:
        held, limit = self._held.get((self.curve.model, repeat)), self.curve.reply_tokens
        trial = held or self.curve.trial(self.name, repeat)
        try:
            run_trial(trial, self._store, model=caller, max_tokens=limit, stored=bool(held), on_event=self._keep)
        except ModelError as error:
            if error.cause == "unable":
                raise SnowlabError(f"{caller.model.name} cannot continue this reply. {error}") from None
            raise
