"""A beam search as a race between openings."""

import plotly.graph_objects as go
from markupsafe import Markup

from ...analysis.commitment import paths, race, side_of
from ...records import Trial
from ..html import Rows, chip, div, table
from ..results.figures import plain_text

_LINES = {
    "true": ("✓ Opens rightly", "#16a34a", "solid"),
    "false": ("✗ Opens wrongly", "#ef4444", "dash"),
    "plain": ("Opens with neither", "#94a3b8", "dot"),
}


def _tone(trial: Trial, text: str) -> str:
    side = side_of(text)
    return (
        "plain" if side == "other" or trial.truth not in ("yes", "no") else "true" if side == trial.truth else "false"
    )


def figure(trial: Trial) -> go.Figure:
    """How far each beam trails the leader, step by step. A line that ends was dropped."""
    steps = paths(trial.beams)
    gaps = [[path.logprob - step[0].logprob for path in step] for step in steps]
    points: dict[str, list[tuple[int | None, float | None, str]]] = {tone: [] for tone in _LINES}
    for i, step in enumerate(steps):
        for path, gap in zip(step, gaps[i], strict=True):
            line, hover = points[_tone(trial, path.text)], plain_text(" ".join(path.text[-60:].split()))
            line += [(i, gaps[i - 1][path.parent], "")] if i else []
            line += [(i + 1, gap, hover), (None, None, "")]
    traces = []
    for tone, (name, colour, dash) in _LINES.items():
        if points[tone]:
            x, y, hovers = zip(*points[tone], strict=True)
            look = {"line": {"color": colour, "dash": dash, "width": 1.5}, "marker": {"size": 4}}
            traces.append(
                go.Scatter(x=x, y=y, hovertext=hovers, hoverinfo="text", name=name, mode="lines+markers", **look)
            )
    layout = {
        "height": 270,
        "margin": {"l": 0, "r": 0, "t": 30, "b": 0},
        "legend": {"orientation": "h", "y": 1.15},
        "showlegend": True,
        "xaxis": {"title": "Tokens written"},
        "yaxis": {"title": "Log-probability, less the leader's"},
    }
    return go.Figure(traces, layout)


def rows(trial: Trial) -> Rows:
    for number, step in enumerate(paths(trial.beams), 1):
        for rank, path in enumerate(step, 1):
            place = {"step": number, "rank": rank, "parent_rank": path.parent + 1 if number > 1 else None}
            chance = {"logprob": path.logprob, "behind_leader": path.logprob - step[0].logprob}
            yield {**place, **chance, "opens": side_of(path.text), "ended": path.ended, "text": path.text}


def story(trial: Trial) -> str:
    if trial.truth not in ("yes", "no"):
        return "No first word is the right one here."
    ran, word = race(trial.beams, trial.truth), trial.truth.title()
    if not ran.steps_alive:
        return f"No beam ever opened with {word}."
    if ran.led_at_first:
        return f"A beam that opens with {word} led from the start, and {'won' if ran.won else 'lost'}."
    if ran.overtook:
        return f"A beam that opens with {word} overtook, and {'won' if ran.won else 'then fell back'}."
    return f"A beam that opens with {word} lasted {ran.steps_alive} of {len(trial.beams)} steps, and never led."


def at_step(trial: Trial, step: int) -> Markup:
    rows: list[list[object]] = []
    for path in paths(trial.beams)[step - 1]:
        words = " ".join(path.text.split())
        words = words if len(words) < 150 else f"{words[:40]} … {words[-100:]}"
        opens = chip(_tone(trial, path.text), side_of(path.text).title())
        rows.append([opens, f"{path.logprob:.1f}", div("sl-text", words, " (ended)" * path.ended)])
    return table(["Opens", "Log-prob.", "Beam"], rows)
