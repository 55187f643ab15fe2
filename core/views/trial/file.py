"""One trial as one HTML file, picture and all, for when a link cannot be relied on."""

from markupsafe import Markup

from ...engine.live import Scene
from ...records import Comment, Trial, now
from ..document import document
from ..html import div, quiet, tag
from . import steps
from .conditions import way_there
from .picture import drawing
from .words import verdict


def comment_html(comment: Comment) -> Markup:
    who = f"{comment.by or 'Someone'}{' (the owner)' * (comment.owner == 'owner')}"
    return div("sl-comment", quiet(f"{who} · {comment.created:%Y-%m-%d %H:%M} UTC"), div("sl-text", comment.text))


def trial_file(trial: Trial, credit: object = None) -> str:
    scene, title = Scene(trial), f"Snowball Lab: {trial.task}"
    notes = [div("sl-comment sl-text", trial.note)] * bool(trial.note) + [*map(comment_html, trial.comments)]
    sent = [*trial.history, trial.prompt]
    body = [
        tag("h1", "", title),
        steps.banner(verdict(trial)),
        div(
            "sl-columns",
            div("", steps.question_step(trial), drawing(trial, trial.claims)),
            div("", steps.answer_step(scene), way_there(trial)),
        ),
        div("sl-columns", div("", steps.claims_step(trial)), div("", steps.asked_step(scene))),
        div("", tag("h2", "", "Notes"), *notes) if notes else None,
        tag("details", "", tag("summary", "", "What was sent"), *(div("sl-text", turn) for turn in sent)),
        quiet(f"Trial {trial.id}, from {trial.model}. Saved on {now():%Y-%m-%d}. ", credit),
    ]
    return document(title, tag("main", "", *body))


def notebook_card(trial: Trial) -> Markup:
    """The same file in a frame, so that its styles and the notebook's do not meet."""
    style = "width: 100%; height: 60rem; border: none; background: white; color-scheme: light"
    return tag("iframe", "", srcdoc=trial_file(trial), sandbox="allow-scripts", style=style, title="A trial's card")
