"""A guarded reply and the unguarded one to the same question, in short, so that both fit one screen."""

from markupsafe import Markup

from ...engine.live import Scene
from ...records import Trial
from ..html import chip, div, quiet
from . import search
from .conditions import heading, source
from .reply import marked_reply, streaming_reply
from .words import answer_given, answer_in_doubt, answer_tone, wording

_MOST_NAMED = 2


def _outcome(trial: Trial) -> list[Markup]:
    ends = f"Answers {given}" if (given := answer_given(trial)) else "No clear answer"
    false = [chip("false", f"False: {wording(trial, claim).label}") for claim in trial.false_claims[:_MOST_NAMED]]
    return [chip(answer_tone(trial), ends + " (in doubt)" * answer_in_doubt(trial)), *false]


def unguarded(scene: Scene | None, *, running: bool = False, fresh: bool = False) -> Markup:
    title = "Without the guard"
    if scene is None:
        return heading(title) + quiet("No direct reply of this model to this question is stored.")
    trial = scene.trial
    top = heading(title, *source(trial, fresh=fresh))
    if trial.answered:
        return div("sl-unguarded", top, div("sl-chips", *_outcome(trial)), marked_reply(trial))
    reply = streaming_reply(scene.text, scene.reasoning) if running else quiet(trial.error or "No whole reply came.")
    return div("sl-unguarded", top, reply)


def title(trial: Trial, *, fresh: bool = False) -> Markup:
    unchecked = trial.search and not trial.search.checked
    words = "With the guard's check off" if unchecked else "With the guard"
    return div("sl-guarded", heading(words, *source(trial, fresh=fresh)))


def progress(trial: Trial, until: int | None = None, *, waiting: str = "") -> Markup:
    """The search after this many moves, or all of it and then its reply."""
    if until is None and trial.answered:
        last = marked_reply(trial) + div("sl-chips", *_outcome(trial))
    elif until is None and not waiting:
        last = quiet(trial.error or "The search was stopped before its end, so there is no reply.")
    else:
        last = div("sl-sentence", search.narration(trial, until))
    steps = search.step_list(trial, until, waiting=waiting)
    return div("sl-guarded", steps, div("sl-ending", last), search.legs(trial, until))
