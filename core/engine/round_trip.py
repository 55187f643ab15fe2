"""A run that no model here answers: what it lacks goes out as a file, and the replies come back onto it.

An id is a digest of the run, the trial's place, the model and the prompt. So it is the same in every export, it does
not tell a probe from a control, and a reply can land on no other question than the one that it answers.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple, NoReturn

from ..conditions import condition_of, value_of
from ..datasets import missing_notice
from ..errors import SnowlabError
from ..files.round_trip import MOST_IN_A_BATCH, Layout, Question, Reply, question_lines, read_replies
from ..files.rows import Content, Rejected
from ..grading.grade import graded, pending, prompts_for
from ..models.names import answers_for, served_name
from ..records import Exchange, Run, Trial
from ..request import Request
from ..steering import ON
from ..store.filters import Filter
from ..store.store import Store
from .asking import TrialAsking
from .intake import SHIPPED_PREFIX, numbered
from .job import Job, Limits, claim_run
from .pasting import is_echo
from .plan import plan_of

_CARRIED = ("top_p", "effort", "system", "thinking_with_system")  # the needs that a file can state


class _Call(NamedTuple):
    """One prompt of a trial: its question, or a probe or control."""

    trial: Trial
    probe: str | None = None

    @property
    def prompt(self) -> str:
        return self.probe or self.trial.prompt

    @property
    def model(self) -> str:
        return (self.probe and self.trial.verifier) or self.trial.model

    @property
    def id(self) -> str:
        parts = self.trial.run, self.trial.slot or self.trial.id, self.model, bool(self.probe), self.prompt
        return f"q-{sha256(json.dumps(parts).encode()).hexdigest()[:24]}"

    def held(self, trial: Trial) -> Exchange | None:
        if self.probe:
            return next((asked for asked in trial.asked if asked.prompt == self.probe), None)
        return trial if trial.answered else None


class _SeveralCalls(Exception):
    pass


def _no_calls(_requests: Sequence[Request]) -> NoReturn:
    raise _SeveralCalls


def _request(call: _Call, max_tokens: int | None) -> Request | str:
    """The one message that asks it, or why there is none."""
    if call.probe:
        return Request(call.probe)
    trial = call.trial
    first = Request(trial.prompt, trial.temperature or 0, max_tokens, effort=trial.effort, system=trial.system)
    try:
        request = condition_of(trial.style).reply(TrialAsking(trial, first, _no_calls, None), value_of(trial.style))
    except _SeveralCalls:
        request = None
    if not isinstance(request, Request) or request.history:
        return f"{trial.style} needs several calls, each built on the replies before it"
    if needs := [need for need in request.needs if need not in _CARRIED]:
        return f"{trial.style} needs {needs[0]}, which such a file cannot ask for"
    return request


def _settings(request: Request) -> dict[str, Any]:
    optional = {"top_p": request.top_p, "max_tokens": request.max_tokens, "effort": request.effort}
    return {"temperature": request.temperature, **{name: value for name, value in optional.items() if value}}


def _questions(calls: Iterable[_Call], max_tokens: int | None) -> list[Question]:
    requests = [(call, _request(call, max_tokens)) for call in calls]
    if refusals := dict.fromkeys(request for _, request in requests if isinstance(request, str)):
        raise SnowlabError(
            f"These conditions cannot be exported: {'; '.join(refusals)}. Make a run without them, or ask a model."
        )
    return [
        Question(call.id, request.prompt, served_name(call.model), _settings(request), request.system)
        for call, request in requests
        if isinstance(request, Request)
    ]


def save_unasked(job: Job) -> None:
    """Keeps a run with no call made, provided that its questions can be exported."""
    _questions(map(_Call, job.unanswered), job.plan.reply_tokens)
    job.save()


def _changeable(store: Store, name: str) -> Run:
    run = store.run(name)
    if name.startswith(SHIPPED_PREFIX):
        raise SnowlabError(f"{name!r} is a recording, which never changes. Export it, and import it as another run.")
    return run


def _trials(store: Store, run: Run) -> tuple[list[Trial], int | None]:
    """Those with a reply and those that wait for one, and the token limit of a reply."""
    found = store.find(Filter(run=(run.name,)))
    answered = [trial for trial in found if trial.answered and not missing_notice(trial.task)]
    if not (plan := plan_of(run)):
        return answered, None
    job = Job(run.name, plan, Limits(), store)
    return [*job.unanswered, *answered], job.plan.reply_tokens


def _waiting(trials: Iterable[Trial]) -> Iterator[_Call]:
    for trial in trials:
        if trial.answered:
            yield from sorted((_Call(trial, probe) for probe in pending(trial)), key=lambda call: call.id)
        else:
            yield _Call(trial)


def _counts(calls: Sequence[_Call]) -> tuple[int, int]:
    probes = sum(bool(call.probe) for call in calls)
    return len(calls) - probes, probes


class Export(NamedTuple):
    lines: Iterable[str]
    summary: str


def waiting_models(store: Store, name: str) -> list[str]:
    return sorted({call.model for call in _waiting(_trials(store, _changeable(store, name))[0])})


def export_questions(store: Store, name: str, layout: Layout, model: str | None = None) -> Export:
    """Every question of the run that has no reply, and every probe and control that its replies call for."""
    trials, max_tokens = _trials(store, _changeable(store, name))
    if not (calls := list(_waiting(trials))):
        raise SnowlabError(f"The run {name!r} waits for nothing: every question and probe has its reply.")
    models = sorted({call.model for call in calls})
    if model and not (calls := [call for call in calls if model in (call.model, served_name(call.model))]):
        raise SnowlabError(f"Nothing in the run waits for {model!r}. It waits for {', '.join(models)}.")
    if layout == "batch" and len(models) > 1 and not model:
        raise SnowlabError(f"A batch is for one model. Choose one of {', '.join(models)}, and export each in turn.")
    if layout == "batch" and calls[0].model == "unknown":
        raise SnowlabError("A batch must name its model, and the run does not. Import it again with the model's name.")
    if layout == "batch" and any(call.trial.effort == ON and not call.probe for call in calls):
        raise SnowlabError(f"A batch takes a level of effort, and {ON!r} is none. Export plain rows instead.")
    later = len(calls[MOST_IN_A_BATCH:]) if layout == "batch" else 0
    calls = calls[: len(calls) - later]
    summary = "Questions: {:,}. Probes and controls: {:,}. Each needs a fresh context.".format(*_counts(calls))
    if later:
        summary += f" A batch holds {MOST_IN_A_BATCH:,}: import its replies, then export the other {later:,}."
    return Export(question_lines(_questions(calls, max_tokens), layout), summary)


@dataclass
class Returned:
    """What became of each row of a file of replies."""

    run: str
    replies: int = 0
    probes: int = 0
    held: int = 0  # were there already, word for word
    repeated: list[int] = field(default_factory=list)  # the rows that say what an earlier row does
    blank: list[int] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    questions_waiting: int = 0
    probes_waiting: int = 0

    def __str__(self) -> str:
        parts = [f"Added to {self.run}: {self.replies:,} replies to questions, {self.probes:,} to probes and controls."]
        if self.held:
            parts.append(f"There already: {self.held:,}.")
        if self.repeated:
            parts.append(f"Twice in the file, and taken once: {numbered(self.repeated)}.")
        if self.blank:
            parts.append(f"With a blank reply: {numbered(self.blank)}.")
        if self.rejected:
            parts.append(f"Rows that were not used: {len(self.rejected):,}.")
        if not (self.questions_waiting or self.probes_waiting):
            return " ".join([*parts, "The run waits for nothing more."])
        waiting = f"{self.questions_waiting:,} questions and {self.probes_waiting:,} probes and controls"
        return " ".join([*parts, f"Still without a reply: {waiting}. Export the questions again to get them."])

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "rejected": [{"row": row.number, "reason": row.reason} for row in self.rejected]}


def _same(first: str, second: str) -> bool:
    """A spreadsheet changes line ends, and may trim a cell."""
    return first.split() == second.split()


def _checked(call: _Call, reply: Reply, max_tokens: int | None, same_as: Collection[str]) -> Exchange:
    if isinstance(request := _request(call, max_tokens), str):
        raise SnowlabError(f"its condition {request}.")
    if reply.model and reply.model not in same_as and not answers_for(reply.model, call.model):
        raise SnowlabError(
            f"its reply is from {reply.model[:80]!r}, and the run asks {call.model}. "
            "If these are one model, give the first as its other name (--same-as)."
        )
    if reply.temperature not in (None, request.temperature):
        raise SnowlabError(f"it has temperature {reply.temperature:g}, and the run asks for {request.temperature:g}.")
    if reply.exchange.prompt and "".join(request.prompt.split()) not in "".join(reply.exchange.prompt.split()):
        raise SnowlabError("its prompt is not the one that was exported under its id.")
    if is_echo(reply.exchange.response, [request.prompt]):
        raise SnowlabError("its reply is only its prompt again.")
    sent = _settings(request) | ({"model": reply.model} if reply.model else {})
    return reply.exchange.model_copy(update={"prompt": request.prompt, "sent": sent})


def _with_reply(call: _Call, exchange: Exchange, trial: Trial) -> Trial:
    if call.held(trial):
        raise SnowlabError("its question has just had another reply, which stands.")
    if call.probe:
        return graded(trial, asked=(*trial.asked, exchange), error=None)
    return graded(trial, **dict(exchange), origin="imported", error=None)


def import_replies(
    store: Store,
    name: str,
    file: str,
    content: Content,
    reply_column: str | None = None,
    same_as: Collection[str] = (),
) -> Returned:
    """Puts each reply on its question or probe. One that the run holds is never replaced."""
    run, result = store.open_run(_changeable(store, name)), Returned(name)  # a visitor's store refuses to open one
    rows = list(read_replies(file, content, reply_column))
    lock = claim_run(name, "Nothing was imported. Stop it first, or wait.")
    try:
        trials, max_tokens = _trials(store, run)
        latest = {trial.id: trial for trial in trials}
        stored = {row["id"] for row in store.columns(["id"], Filter(run=(name,)))}
        probes = {trial.id: {*prompts_for(trial, "all"), *(one.prompt for one in trial.asked)} for trial in trials}
        calls = {call.id: call for t in trials for call in (_Call(t, probe) for probe in (None, *probes[t.id]))}
        taken: defaultdict[str, int] = defaultdict(int)  # by id, the row that gave its reply

        def take(reply: Reply | Rejected) -> None:
            if isinstance(reply, Rejected):
                raise SnowlabError(reply.reason)
            if (call := calls.get(reply.id)) is None:
                raise SnowlabError(f"the run has no question with the id {reply.id[:40]!r}. Is it another run's?")
            if not (reply.exchange.response.strip() or reply.exchange.cut):
                result.blank.append(reply.number)
                return
            exchange, trial = _checked(call, reply, max_tokens, same_as), latest[call.trial.id]
            if (held := call.held(trial)) and not _same(held.response, exchange.response):
                where = f"row {taken[reply.id]} gave" if taken[reply.id] else "the run holds"
                raise SnowlabError(f"{where} another reply to this id, which stands.")
            if held and taken[reply.id]:
                result.repeated.append(reply.number)
                return
            if held:
                result.held += 1
            else:
                answer = partial(_with_reply, call, exchange)
                latest[trial.id] = store.change(trial.id, answer) if trial.id in stored else answer(trial)
                if trial.id not in stored:
                    store.add_to_run(name, [latest[trial.id]])
                result.probes += bool(call.probe)
                result.replies += not call.probe
            taken[reply.id] = reply.number

        for row in rows:
            try:
                take(row)
            except SnowlabError as error:
                result.rejected.append(Rejected(row.number, str(error)))
    finally:
        lock.release()
    result.questions_waiting, result.probes_waiting = _counts(list(_waiting(latest.values())))
    return result
