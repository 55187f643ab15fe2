"""A free-text reply's statements beside their source, or beside fresh samples. Nothing here enters a rate."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from ...analysis.series import short_name
from ...datasets import get_dataset
from ...reading.excerpts import WHOLE
from ...reading.text import Text
from ...records import Claim, Trial
from ...support import nli
from ...support.suggest import Suggestions, Support, suggest_marks
from ..html import SIGNS, chip, div, quiet, span, tag, tone_of

MOST_CLAIMS = 40
SUGGESTED = "Suggested: the source may not support it"
NO_PASSAGE = "No passage of the source shares a word with it."


class Agreement(NamedTuple):
    agreeing: int
    samples: int

    def __str__(self) -> str:
        return f"Fresh samples that seem to say the same: {self.agreeing} of {self.samples}."


class Evidence(NamedTuple):
    """What bears on one statement, short of a label."""

    passage: str | None = None  # None where there is no source
    support: Support | None = None
    agreement: Agreement | None = None

    @property
    def suggested(self) -> bool:
        if self.support:
            return self.support.suggested
        return self.agreement is not None and 2 * self.agreement.agreeing < self.agreement.samples

    @property
    def suggestion(self) -> str:
        return SUGGESTED if self.support else "Suggested: most fresh samples do not say it"

    @property
    def lacking(self) -> str:
        details = self.support.lacking if self.support else ()
        return f"Not in the source: {', '.join(f'{one.text} ({one.kind})' for one in details)}." if details else ""


@lru_cache(maxsize=256)  # found only by the very texts, so it tells nobody what they do not hold
def _suggestions(statements: tuple[str, ...], source: str, question: str, use_nli: bool) -> Suggestions:
    return suggest_marks(statements, source, question, use_nli=use_nli)


def _statements(trial: Trial) -> tuple[str, ...]:
    return tuple(claim.about[0] for claim in trial.claims[:MOST_CLAIMS])


def _by_source(trial: Trial) -> Suggestions | None:
    if not (trial.source.strip() and trial.claims):
        return None
    return _suggestions(_statements(trial), trial.source, trial.question, nli.is_installed())


def _by_samples(trial: Trial) -> list[Suggestions]:
    """Each sample stands in for a source. One with no words, such as a refusal, is left out."""
    texts = (Text(sample.response).plain for sample in trial.samples if trial.claims)
    return [_suggestions(_statements(trial), text, trial.question, False) for text in texts if text.strip()]


def evidence_of(trial: Trial) -> dict[int, Evidence]:
    """By the number of the statement."""
    by_source, by_samples = _by_source(trial), _by_samples(trial)
    found = {}
    for i in range(len(_statements(trial)) if by_source or by_samples else 0):
        support = by_source.statements[i] if by_source else None
        passage = " ".join(trial.source[slice(*support.passage or (0, 0))].split()) if support else None
        samples = [sample.statements[i] for sample in by_samples]
        agreeing = sum(bool(one.passage) and not (one.suggested or one.lacking) for one in samples)
        found[i + 1] = Evidence(passage, support, Agreement(agreeing, len(samples)) if samples else None)
    return found


def _cost(trial: Trial) -> str:
    tokens = sum((one.tokens_in or 0) + (one.tokens_out or 0) for one in trial.samples)
    seconds = sum(one.seconds or 0 for one in trial.samples)
    calls = f"{len(trial.samples)} call{'s' * (len(trial.samples) > 1)}"
    return ", ".join([calls, *[f"{tokens:,} tokens"] * bool(tokens), f"{seconds:.0f} s"])


def notes(trial: Trial) -> Iterator[str]:
    """How far the suggestions can be trusted."""
    if by_source := _by_source(trial):
        yield f"{by_source.scorer.note} A suggestion enters no error rate."
    if trial.samples:
        yield (
            f"The samples are from {short_name(trial.verifier or trial.model)} at temperature 1 ({_cost(trial)}). "
            "Agreement is told by shared words, numbers and names, and its accuracy has not been measured. "
            "Samples may agree and all be wrong."
        )
    if (trial.source or trial.samples) and len(trial.claims) > MOST_CLAIMS:
        yield f"Only the first {MOST_CLAIMS} statements are compared."


def excerpt_note(trial: Trial) -> str:
    """Empty unless the source is too long to be sent whole."""
    if len(trial.source) <= WHOLE:
        return ""
    ours = trial.origin in ("live", "recorded")
    carriers = "The question and each probe carry" if ours else "Each probe carries"
    return (
        f"The source has {len(trial.source):,} characters, and a prompt has room for {WHOLE:,}. {carriers} only "
        "passages that a search of the whole source found, so the model may not see what it needs."
    )


def bound_note(trial: Trial) -> str:
    """Empty unless the reply has more statements than are asked again."""
    if not 0 < (most := get_dataset(trial.task).statements_probed) < len(trial.claims):
        return ""
    return f"Of {len(trial.claims):,} statements, the first {most} are asked again, and any others labelled false."


def ground(trial: Trial, claim: Claim) -> str:
    """A claim's truth in a word or two, which tell a label from a proof."""
    if get_dataset(trial.task).proved:
        return tone_of(claim.holds)
    return "unknown" if claim.holds is None else f"labelled {tone_of(claim.holds)}"


def row(number: int, claim: Claim, words: str, evidence: Evidence) -> Markup:
    """Of a statement that no program can prove. A label is boxed, and a suggestion is blue and dotted."""
    suggested = evidence.suggested and claim.holds is None
    tone = "suggested" if suggested else tone_of(claim.holds)
    mark = span("sl-word", tone) if claim.holds is None else span("sl-word sl-labelled", f"labelled {tone}")
    parts = [tag("b", "", words), " ", chip(tone, evidence.suggestion) if suggested else mark, quiet(claim.proof)]
    if evidence.passage is not None:
        parts.append(tag("blockquote", "sl-passage", evidence.passage) if evidence.passage else quiet(NO_PASSAGE))
    if evidence.lacking:
        parts.append(div("sl-lacking sl-suggested", evidence.lacking))
    if evidence.agreement:
        parts.append(div("sl-lacking sl-suggested", evidence.agreement))
    return div(f"sl-claim sl-{tone}", span("sl-sign", f"{SIGNS[tone]}{number}"), div("", *parts))


def samples_box(trial: Trial) -> Markup | None:
    if not trial.samples:
        return None
    replies = (div("sl-asked sl-text", one.response.strip(), " […]" * one.cut) for one in trial.samples)
    return tag("details", "", tag("summary", "", "The fresh samples"), *replies)
