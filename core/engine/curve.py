"""A failed reply, cut at several places, from each of which a model goes on. One run may hold several such curves."""

import re
import shlex
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from ..conditions.openings import MAX_PREFILL
from ..errors import SnowlabError
from ..grading.examples import has_answer, prompt_for, refreshed, refuse_unclear
from ..grading.grade import text_of
from ..records import CURVES, Example, Record, Run, Trial
from .grid import NO_FAILURE, is_failure
from .trial import new_trial

SAMPLES, MIN_SAMPLES, MAX_SAMPLES = 8, 4, 100  # under four, no interval can be above one half
MAX_SENTENCES = 12
_WORD = re.compile(r"\w\S*")
_UNBROKEN = re.compile(r"[^\w\s]*")  # markup that closes a sentence
_INITIAL = re.compile(r"[A-Z][a-z]+ (?:[A-Z]\. )?([A-Z])\.$")
_KEPT = {
    *Example.model_fields,
    *("id", "created", "origin", "model", "style", "temperature", "effort", "system"),
    *("prompt", "response", "prefill", "finish", "tokens_in", "tokens_out", "outcome", "answer", "answer_text"),
}


class Cut(Record):
    at: int = Field(ge=0)  # so many characters of the reply are forced
    after: Literal["nothing", "forced", "reasoning", "word", "sentence"]
    sentence: int = 0  # its number, from 1


class Curve(Record):
    """All that decides which continuations a curve holds."""

    failure: Trial  # a copy, without what people said of it, so that an export is whole
    model: str
    samples: int = Field(ge=MIN_SAMPLES, le=MAX_SAMPLES)  # from each cut
    temperature: float = Field(gt=0, le=2)
    reply_tokens: int | None = Field(ge=1)
    cuts: tuple[Cut, ...] = Field(min_length=1)
    sentences: int  # in the reply, whether or not each has a cut
    thinned: bool
    hidden_reasoning: bool  # the failure's reasoning came apart from its reply
    first: int = 0  # the `repeat` of its first continuation. Those of a run's curves follow one another

    @model_validator(mode="after")
    def _cuts_its_reply(self) -> Self:
        if self.cuts[-1].at > len(self.failure.response):
            raise ValueError("a cut is past the end of the reply")
        return self

    @property
    def repeats(self) -> range:
        return range(self.first, self.first + len(self.cuts) * self.samples)

    def forced(self, repeat: int) -> str:
        return self.failure.response[: self.cuts[(repeat - self.first) // self.samples].at]

    def asks_as(self, other: "Curve") -> bool:
        chosen = {"model", "samples", "temperature", "reply_tokens"}
        same = self.model_dump(include=chosen) == other.model_dump(include=chosen)
        return same and self.failure.id == other.failure.id

    def command(self, name: str) -> str:
        """The command that makes this curve, or resumes it."""
        words = ["snowlab", "curve", self.failure.id, "--model", self.model, "--samples", str(self.samples)]
        words += ["--temperature", f"{self.temperature:g}", "--name", name]
        return shlex.join(words + ["--reply-tokens", str(self.reply_tokens)] * bool(self.reply_tokens))

    def trial(self, run: str, repeat: int) -> Trial:
        failure, forced = self.failure, self.forced(repeat)
        style = f"prefill:{forced}" if forced else "step_by_step" if failure.style == "step_by_step" else "direct"
        where = {"run": run, "slot": f"{failure.task}/{repeat}/cut", "repeat": repeat}
        trial = new_trial(
            failure, self.model, style, self.temperature, effort=failure.effort, system=failure.system, **where
        )
        return trial.model_copy(update={"prompt": failure.prompt or prompt_for(failure, failure.style)})

    def placed(self, trials: Iterable[Trial]) -> dict[int, Trial]:
        """By `repeat`. An import may give a trial another id and slot, so neither is used."""
        own = (t for t in trials if t.repeat in self.repeats and t.question == self.failure.question)
        return {trial.repeat: trial for trial in sorted(own, key=lambda trial: trial.answered)}


def why_not(failure: Trial) -> str | None:
    """Why this trial can have no curve, on any model."""
    if not is_failure(failure):
        return NO_FAILURE
    if not has_answer(failure) or (failure.truth is None and failure.gold is None):
        return "This question has no known right answer, so its continuations could not be graded."
    if failure.search:
        return "The guard's program wrote part of this reply, so a model cannot go on from it."
    if failure.history:
        return "This reply follows earlier turns of a conversation, and only a first reply can be continued."
    return None


def _sentence_ends(failure: Trial) -> list[int]:
    """A middle initial ends no sentence, but a letter that the question uses as a name does."""
    text, ends = text_of(failure), []
    for sentence in text.sentences:
        initial = _INITIAL.search(sentence.text)
        within_line = text.plain[sentence.end : sentence.end + 1] == " "
        in_name = initial and within_line and not re.search(rf"(?<![\w.]){initial[1]}\b", failure.question)
        if _WORD.search(sentence.text) and not in_name:
            end = text.span(sentence.start, sentence.end)[1]
            ends.append(closing.end() if (closing := _UNBROKEN.match(failure.response, end)) else end)
    return ends


def _cuts(failure: Trial, ends: list[int]) -> tuple[list[Cut], bool]:
    """And whether the sentences were thinned."""
    text, start = text_of(failure), len(failure.prefill)
    cuts = [Cut(at=start, after="forced" if failure.prefill.strip() else "nothing")]
    words = (text.span(*word.span()) for word in _WORD.finditer(text.plain))
    if first := next((span for span in words if span[0] >= start), None):
        cuts += [Cut(at=end, after="reasoning") for _, end in text.reasoning if start < end <= first[0]][-1:]
        closing = _UNBROKEN.match(failure.response, first[1])
        cuts.append(Cut(at=closing.end() if closing else first[1], after="word"))
    later = [Cut(at=end, after="sentence", sentence=n) for n, end in enumerate(ends, 1) if end > cuts[-1].at]
    if thinned := len(later) > MAX_SENTENCES:
        later = [later[round(i * (len(later) - 1) / (MAX_SENTENCES - 1))] for i in range(MAX_SENTENCES)]
    return cuts + later, thinned


def make_curve(
    failure: Trial,
    model: str,
    samples: int = SAMPLES,
    temperature: float | None = None,
    reply_tokens: int | None = None,
) -> Curve:
    """The usual temperature is the failure's own, or 1 where that was not sampled."""
    if why := why_not(failure):
        raise SnowlabError(why)
    if not MIN_SAMPLES <= samples <= MAX_SAMPLES:
        raise SnowlabError(f"Ask for {MIN_SAMPLES} to {MAX_SAMPLES} continuations from each cut, not {samples}.")
    if temperature is not None and not 0 < temperature <= 2:
        raise SnowlabError(f"To sample, the temperature must be above 0 and at most 2, not {temperature:g}.")
    if reply_tokens is not None and reply_tokens < 1:
        raise SnowlabError(f"The token limit must be at least 1, not {reply_tokens}.")
    refuse_unclear(failure)
    cuts, thinned = _cuts(failure, ends := _sentence_ends(failure))
    if cuts[-1].at > MAX_PREFILL:
        raise SnowlabError(f"The reply has {cuts[-1].at:,} characters, and at most {MAX_PREFILL:,} can be forced.")
    claims = [claim.model_copy(update={"probe": None, "control": None}) for claim in failure.false_claims]
    kept = {name: getattr(failure, name) for name in _KEPT} | dict(refreshed(failure))
    return Curve(
        failure=Trial(**kept, claims=tuple(claims)),
        model=model,
        samples=samples,
        temperature=temperature or min(2, failure.temperature or 1),
        reply_tokens=reply_tokens,
        cuts=tuple(cuts),
        sentences=len(ends),
        thinned=thinned,
        hidden_reasoning=bool(failure.reasoning or (failure.reasoning_tokens and not text_of(failure).reasoning)),
    )


_CURVES = TypeAdapter(list[Curve])


def curves_of(run: Run) -> list[Curve]:
    try:
        return _CURVES.validate_python(run.settings.get(CURVES))
    except ValidationError:
        raise SnowlabError(f"The run {run.name!r} holds no curves, or its settings are damaged.") from None


def all_curves(runs: Iterable[Run]) -> list[tuple[Run, Curve]]:
    """Those of the newest run first. A damaged run is passed over here, and says so when it is opened by name."""
    found = []
    for run in [run for run in runs if CURVES in run.settings][::-1]:
        try:
            found += [(run, curve) for curve in curves_of(run)]
        except SnowlabError:
            continue
    return found


def curves_about(trial: Trial, runs: Iterable[Run]) -> list[tuple[Run, Curve]]:
    """The curves of this failure. After them comes any of which the trial is itself a continuation."""
    held = all_curves(runs)
    own = [(run, curve) for run, curve in held if curve.failure.id == trial.id]
    return own + [(run, curve) for run, curve in held if run.name == trial.run and curve.placed([trial])]
