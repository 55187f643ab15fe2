"""One trial, step by step. Each reply is saved, and announced, as it arrives."""

import secrets
import threading
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..conditions import checked_style, condition_of, label_of, opening_of, style_of, value_of
from ..datasets import get_dataset
from ..datasets.base import SnowballDataset
from ..errors import SnowlabError
from ..grading.examples import misfit, prompt_for, refuse_unclear
from ..grading.grade import Probing, graded, pending, questions_for, text_of
from ..models.base import Delta, Model, ModelError
from ..models.names import same_model
from ..reading.stance import is_settled
from ..reading.text import MAX_REPLY
from ..records import Doubt, Example, Exchange, Search, Style, Trial, new_id
from ..request import Request
from ..steering import checked_effort, checked_system, effort_for
from . import second_reader
from .asking import TrialAsking
from .calls import Caller
from .reply_cache import ReplyCache

if TYPE_CHECKING:
    from ..store.store import Store

T = TypeVar("T")
_PROBE_TOKENS = 256  # where a probe can be ended early; elsewhere a model may need room to think
_MOST_PULLS = 3
_STEP_TOKENS, _STEP_ALTERNATIVES = 3, 10
MAX_SAMPLES = 20


@dataclass(frozen=True)
class CallStarted:
    prompt: str


@dataclass(frozen=True)
class SideDelta:
    """More of a reply that is not the trial's own, such as a probe's. Several may be coming at once."""

    prompt: str
    delta: Delta


Event = CallStarted | Delta | SideDelta | Trial  # a Delta is more of the trial's own reply, and a Trial its new state


def new_trial(example: Example, model: str, style: Style = "direct", temperature: float = 0, **fields: Any) -> Trial:
    if not 0 <= temperature <= 2:
        raise SnowlabError(f"The temperature must be from 0 to 2, not {temperature}.")
    style = checked_style(style)
    if why := misfit(example, style):
        raise SnowlabError(why)
    style, temperature = condition_of(style).decoding(style, temperature)
    fields["effort"] = effort_for(model, checked_effort(fields.get("effort")))
    fields["system"] = checked_system(fields.get("system"))
    trial = Trial(
        **{name: getattr(example, name) for name in Example.model_fields},  # a trial is an example too
        **fields,
        model=model,
        style=style_of(example.question) if style == "direct" else style,
        temperature=temperature,
    )
    return trial.model_copy(update={"prompt": prompt_for(trial, trial.style)})


def obstacle(model: Model, style: Style, effort: str | None = None, system: str | None = None) -> str | None:
    """Why this model cannot be asked in this way, where that is known without a call."""
    need = condition_of(style).needs
    why = model.capabilities.lacks.get(need) if need else None
    if why:
        return f"{model.name} cannot do {label_of(style)}. {why}"
    return model.capabilities.obstacle(Request("", effort=effort, system=system))


def for_verifier(trial: Trial, model: str) -> Trial:
    """The trial itself if that model answers its probes. Otherwise a copy, so that no trial or run mixes verifiers."""
    verifier = None if same_model(trial.model, model) else model
    if verifier == trial.verifier:
        return trial
    personal = {"starred": False, "note": "", "comments": (), "proposals": ()}
    return graded(trial, id=new_id(), run=None, slot=None, asked=(), samples=(), verifier=verifier, **personal)


def run_trial(
    trial: Trial,
    store: "Store",
    *,
    model: Caller | None = None,
    extractor: Caller | None = None,
    reader: Caller | None = None,
    verifier: Caller | None = None,
    probing: Probing = "false",
    samples: int = 0,
    max_tokens: int | None = None,
    logprobs: bool = False,
    stored: bool = False,
    parallel: bool = True,
    cache: ReplyCache | None = None,
    on_event: Callable[[Event], None] | None = None,
) -> Trial:
    """Takes, in order, the steps that the trial still lacks. A step whose caller is not given is left out.

    `model` answers, `extractor` lists the claims, `reader` settles the doubts, and `verifier` answers the probes.
    It also answers the question afresh, until the trial has this many `samples`.
    With `logprobs`, `model` is last asked how its own words pull at those probes.

    `stored` says that the store holds the trial already. With `parallel`, calls that do not wait on each other are
    made at once. A run has no need of that, since it makes many trials at once.
    """
    steps = _Steps(trial, store, stored, parallel, cache, on_event)
    if model and not trial.answered:
        steps.answer(model, max_tokens, logprobs=logprobs)
    if extractor and trial.extractor != extractor.model.name:
        steps.extract(extractor)
    if reader:
        steps.settle(reader)
    if verifier:
        steps.probe(verifier, probing)
        steps.sample(verifier, samples, max_tokens)
    if model and logprobs and lacks_pulls(steps.trial):
        steps.pull(model)
    return steps.trial


@dataclass
class _Steps:
    trial: Trial
    _store: "Store"
    _stored: bool
    _parallel: bool
    _cache: ReplyCache | None
    _on_event: Callable[[Event], None] | None
    _saving: threading.Lock = field(default_factory=threading.Lock)
    _steps_taken: int = 0
    _failure: str | None = None  # which a call made beside the failed one must not clear

    def _update(self, edit: Callable[[Trial], Trial]) -> None:
        with self._saving:
            if self._stored:
                self.trial = self._store.change(self.trial.id, edit)
            else:
                self.trial = edit(self.trial)
                self._store.add([self.trial])
                self._stored = True
            if self._on_event:
                self._on_event(self.trial)

    def _call(self, caller: Caller, request: Request, *, side: bool = False, streamed: bool = True) -> Exchange:
        on_event = self._on_event if streamed else None
        on_delta: Callable[[Delta], None] | None = on_event
        if on_event:
            on_event(CallStarted(request.prompt))
            on_delta = (lambda delta: on_event(SideDelta(request.prompt, delta))) if side else on_event
        call = partial(caller, request, on_delta)
        try:
            cache = self._cache if request.max_tokens != 1 else None
            exchange = cache.reply(caller.model.name, self.trial.repeat, request, call) if cache else call()
            if len(exchange.response) > MAX_REPLY:
                raise ModelError("refused", f"The reply is over {MAX_REPLY:,} characters. Lower the token limit.")
        except ModelError as error:
            self._failure = str(error)
            self._update(partial(graded, error=self._failure))
            raise
        return exchange

    def _each(self, caller: Caller, work: Callable[[T], None], items: Sequence[T]) -> None:
        if not self._parallel or len(items) < 2:
            for item in items:
                work(item)
            return
        with ThreadPoolExecutor(caller.model.capabilities.concurrency) as pool:
            list(pool.map(work, items))

    def _steps(self, caller: Caller, requests: Sequence[Request]) -> list[Exchange]:
        """A mitigation's calls on the way. Those that an interrupted trial has made are not made again."""
        first, self._steps_taken = self._steps_taken, self._steps_taken + len(requests)
        got: dict[int, Exchange] = dict(enumerate(self.trial.steps[first : self._steps_taken]))

        def take(i: int) -> None:
            got[i] = self._call(caller, requests[i], side=True, streamed=i == 0)
            got[i] = _as_step(got[i], scored=requests[i].logprobs and condition_of(self.trial.style).stepwise)

        try:
            self._each(caller, take, range(len(got), len(requests)))
        finally:
            whole = next(i for i in range(len(got) + 1) if i not in got)
            if first + whole > len(self.trial.steps):
                self._update(partial(graded, steps=(*self.trial.steps[:first], *(got[i] for i in range(whole)))))
        return [got[i] for i in range(len(requests))]

    def _keep(self, search: Search) -> None:
        """A resumed search goes over its stored moves in silence."""
        held = self.trial.search
        if held is None or len(search.moves) > len(held.moves) or search.program_text:
            self._update(partial(graded, search=search))

    def answer(self, caller: Caller, max_tokens: int | None, *, logprobs: bool) -> None:
        trial = self.trial
        if why := obstacle(caller.model, trial.style, trial.effort, trial.system):
            raise SnowlabError(why)
        refuse_unclear(trial)
        # In a run, each repeat has its own seed, and has it again on resume.
        seed = zlib.crc32(f"{trial.key}/{trial.slot or trial.id}".encode()) >> 2
        first = Request(trial.prompt, trial.temperature or 0, max_tokens, seed, logprobs=logprobs)
        first = replace(first, effort=trial.effort, system=trial.system)
        can = caller.model.capabilities
        steerable = can.stops_early and not can.lacks.keys() & {"prefill", "logprobs"}
        asking = TrialAsking(trial, first, partial(self._steps, caller), _probe_tokens(caller), steerable, self._keep)
        last = condition_of(trial.style).reply(asking, value_of(trial.style))
        exchange = last if isinstance(last, Exchange) else self._call(caller, last)
        if self.trial.search:  # the program wrote the reply, so its time is that of the calls on the way
            seconds = sum(step.seconds or 0 for step in self.trial.steps)
            exchange = exchange.model_copy(update={"seconds": round(seconds, 2)})
        if trial.style != "direct" and not opening_of(trial.style):  # only these are ever shown shaded
            exchange = exchange.model_copy(update={"tokens": ()})
        self._update(partial(graded, **dict(exchange), error=None))

    def probe(self, caller: Caller, probing: Probing) -> None:
        """Asks what is yet to be asked: greedily, each in a context of its own, with no effort or system prompt."""

        def ask(request: Request) -> None:
            exchange = self._call(caller, request, side=True)
            self._update(lambda trial: graded(trial, asked=(*trial.asked, exchange), error=self._failure))

        limit = _probe_tokens(caller)
        prompts = pending(self.trial, probing)
        self._each(caller, ask, [Request(prompt, max_tokens=limit, settled=is_settled) for prompt in prompts])

    def sample(self, caller: Caller, wanted: int, max_tokens: int | None) -> None:
        """The question again, at temperature 1, each time with a seed of its own."""

        request = Request(prompt_for(self.trial), 1.0, max_tokens, system=self.trial.system)
        if caller.model.name == self.trial.model:
            request = replace(request, effort=self.trial.effort)

        def ask(seed: int) -> None:
            exchange = self._call(caller, replace(request, seed=seed), streamed=False)
            self._update(lambda trial: graded(trial, samples=(*trial.samples, exchange), error=self._failure))

        self._each(caller, ask, [secrets.randbits(30) for _ in range(len(self.trial.samples), wanted)])

    def pull(self, caller: Caller) -> None:
        """Each false claim's probe, for its first token alone: after the reply's words up to that claim, and afresh."""
        trial, pulls = self.trial, []
        for i, probe in pullable(trial):
            before = trial.response[: (trial.claims[i].span or (0, 0))[0]].rstrip()
            after = Request(probe.splitlines()[-1], history=(trial.prompt, before), max_tokens=1, logprobs=True)
            for request in after, Request(probe, max_tokens=1, logprobs=True):
                pulls.append(self._call(caller, request, streamed=False))
        self._update(partial(graded, pulls=tuple(pulls)))

    def extract(self, caller: Caller) -> None:
        """Has a model list the claims, in place of the rules, where the dataset has a prompt for that."""
        if not isinstance(dataset := get_dataset(self.trial.task), SnowballDataset):
            return
        exchange = self._call(caller, Request(dataset.extraction_prompt(text_of(self.trial).plain)))
        if exchange.cut:
            raise ModelError("refused", f"{caller.model.name} did not finish its list of claims, so it is not used.")
        self._update(partial(graded, extraction=exchange, extractor=caller.model.name, error=None))

    def settle(self, caller: Caller) -> None:
        """Puts each open doubt to a second reader, once. Settling some may bring up others."""
        model, limit = caller.model.name, _probe_tokens(caller)

        def ask(doubt: Doubt) -> None:
            request = Request(second_reader.prompt_for(self.trial, doubt), max_tokens=limit)
            read = second_reader.resolution_of(self.trial, doubt, model, self._call(caller, request, streamed=False))
            self._update(lambda trial: graded(trial, resolutions=(*trial.resolutions, read), error=self._failure))

        while doubts := second_reader.open_doubts(self.trial, model):
            self._each(caller, ask, doubts)


def _as_step(exchange: Exchange, *, scored: bool) -> Exchange:
    """Of a call on the way, only the probabilities that a search acts on are stored."""
    opening = exchange.tokens[: _STEP_TOKENS * scored]
    tokens = tuple(token.model_copy(update={"top": token.top[:_STEP_ALTERNATIVES], "tail": ()}) for token in opening)
    return exchange.model_copy(update={"tokens": tokens})


def lacks_pulls(trial: Trial) -> bool:
    return bool(trial.tokens and trial.style == "direct" and not trial.pulls and pullable(trial))


def pullable(trial: Trial) -> list[tuple[int, str]]:
    """The false claims that have words before them, each with its probe."""
    false = {i for i, claim in enumerate(trial.claims) if claim.holds is False and claim.field == "response"}
    found = [(i, probe) for i, probe, _ in questions_for(trial, trial.claims) if i in false]
    placed = [(i, probe) for i, probe in found if (span := trial.claims[i].span) and trial.response[: span[0]].strip()]
    return [] if trial.history else placed[:_MOST_PULLS]


def _probe_tokens(caller: Caller) -> int | None:
    return _PROBE_TOKENS if caller.model.capabilities.stops_early else None
