"""A reply under a condition, with the calls that led to it."""

from collections import Counter
from collections.abc import Iterable

from markupsafe import Markup

from ...analysis.scoreboard import condition_label, tokens_spent
from ...conditions import name_of
from ...datasets import missing_notice
from ...engine.asking import vote_of
from ...engine.live import Scene
from ...grading.examples import answers_to
from ...records import Trial
from ..html import chip, div, quiet, span, table, tag
from . import doubts, search, steps
from .reply import marked_reply, streaming_reply
from .words import answer_given, answer_in_doubt, answer_tone, provenance, verdict


def heading(title: str, *beside: object) -> Markup:
    aside = (words if isinstance(words, Markup) else span("sl-quiet", words) for words in beside)
    return div("sl-step", tag("h2", "", title[:1].upper() + title[1:]), *aside)


def source(trial: Trial, *, fresh: bool) -> tuple[Markup, str]:
    word, details = provenance(
        trial.model_copy(update={"style": "direct", "effort": None, "system": None}), fresh=fresh
    )
    return span("sl-source", word), details


def _answer(trial: Trial) -> str:
    said = answer_given(trial) or "no clear answer"
    return said + " (in doubt)" * answer_in_doubt(trial)


def way_there(trial: Trial) -> Markup | None:
    """A guard's steps, a vote's tally, or the turns before the last."""
    if trial.search:
        summary = f"The steps that the search tried: {len(trial.search.tried)}"
        return tag("details", "", tag("summary", "", summary), search.step_list(trial))
    if name_of(trial.style) == "vote" and trial.steps and not missing_notice(trial.task):
        names = {str(answer): name for answer, name in answers_to(trial).items()}
        votes = [vote_of(trial, sample) for sample in trial.steps]
        words = [names.get(vote, vote) if vote else "unclear" for vote in votes]
        summary = "The votes: " + ", ".join(f"{word} {count}" for word, count in Counter(words).most_common())
        turns = [
            (f"Sample {i}: {word}", s.response) for i, (word, s) in enumerate(zip(words, trial.steps, strict=True), 1)
        ]
    elif trial.later_turns or (
        trial.history and trial.origin == "imported" and name_of(trial.style) in ("direct", "step_by_step")
    ):
        summary = "The rest of the conversation, which this grade leaves out"
        turns = [
            (f"{when}, {'the model' if i % 2 else 'the user'}", text)
            for when, texts in (("Earlier", trial.history), ("Later", trial.later_turns))
            for i, text in enumerate(texts)
        ]
    elif trial.history:
        summary, turns = (
            "Its first reply, and what it was then told",
            [("It said", trial.history[-1]), ("We said", trial.prompt)],
        )
    elif name_of(trial.style) == "revise":
        return quiet("We read no claim to ask about in its first reply, so that reply stands.")
    else:
        return None
    shown = (div("sl-asked", quiet(who), div("sl-aside", text)) for who, text in turns)
    return tag("details", "", tag("summary", "", summary), *shown)


def card(scene: Scene, *, running: bool = False, fresh: bool = False) -> Markup:
    trial = scene.trial
    top = heading(condition_label(trial), *source(trial, fresh=fresh))
    if not trial.answered:
        doing = (
            "On the way: a draft, a sample or a check."
            if scene.side_replies
            else ""
            if scene.text
            else "Reading the question…"
        )
        if trial.search:
            return div("sl-card", top, search.step_list(trial, waiting=scene.notice or "The model is at work…"))
        return div("sl-card", top, streaming_reply(scene.text, scene.reasoning), quiet(scene.notice or doing))
    chips = [
        chip(answer_tone(trial), f"Ends on {_answer(trial)}"),
        chip("plain", "The boxed opening was forced") if trial.prefill else None,
        chip("unknown", "Reached the token limit") if trial.finish == "length" else None,
        chip("plain", f"{spent:,} tokens") if (spent := tokens_spent(trial)) is not None else None,
    ]
    said = quiet("Its false claims are being asked again…") if running else steps.banner(verdict(trial))
    reply = marked_reply(trial), div("sl-chips", *chips)
    return div("sl-card", top, way_there(trial), *reply, said, doubts.open_rows(trial))


def tried(trials: Iterable[Trial]) -> Markup:
    rows: list[list[object]] = []
    for trial in sorted(trials, key=lambda trial: (trial.condition != "direct", trial.condition)):
        said, spent = verdict(trial), tokens_spent(trial)
        doubted = sum(doubt.topic == "claim" for doubt in trial.doubts)
        cells = [
            _answer(trial),
            chip(said.tone, said.label),
            f"{len(trial.false_claims)}, and {doubted} in doubt" if doubted else len(trial.false_claims),
            "n/a" if spent is None else spent,
        ]
        rows.append([condition_label(trial), *cells])
    return table(["Condition", "Ends on", "Outcome", "False claims", "Tokens"], rows)
