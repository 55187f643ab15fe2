"""Probabilities as bars: the first token, a token's alternatives, and the pull of the context on a false claim."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp

from markupsafe import Markup

from ...analysis.commitment import SIDES, Side, chances, odds_of_yes, shares, side_of
from ...engine.trial import pullable
from ...records import Claim, Exchange, Token, Trial
from ..html import SIGNS, Rows, div, quiet, span, tag
from ..trial.words import wording

SHADING = "The more amber a token, the less sure the model was. Dots mark a chance under half."


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    if 0 < share < 0.001 or 0.999 < share < 1 - 1e-9:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def visible(text: str | None) -> str:
    return "all the rest" if text is None else text.replace("\n", "↵").replace(" ", "␣") or "(end of reply)"


def _tone(side: Side, right: str | None) -> str:
    return "plain" if side == "other" or right not in ("yes", "no") else "true" if side == right else "false"


def sides_bar(parts: Mapping[Side, float], right: str | None, *, large: bool = False) -> Markup:
    """Yes, No and other. Green is the side that is right."""
    bar = [tag("span", f"sl-{_tone(side, right)}", style=f"width:{100 * parts[side]:.2f}%") for side in SIDES]
    keys = [
        span(f"sl-{_tone(side, right)}", f"{SIGNS[_tone(side, right)]} {side.title()} {percent(parts[side])}".strip())
        for side in SIDES
    ]
    return div("sl-sides sl-large" if large else "sl-sides", div("sl-keys", *keys), div("sl-stack", *bar))


def token_bar(text: str | None, share: float, tone: str = "plain") -> Markup:
    bar = div("sl-track", tag("span", "", style=f"width:{100 * share:.2f}%"))
    return div(
        f"sl-chance sl-{tone}",
        tag("code" if text is not None else "i", "", visible(text)),
        bar,
        span("", percent(share)),
    )


def first_token(drawn: Sequence[tuple[str | None, float]], truth: str | None, shown: int = 5) -> Markup:
    rows = [token_bar(text, share, _tone(side_of(text or ""), truth)) for text, share in drawn[:-1][:shown]]
    rest = token_bar(None, sum(share for _, share in drawn[len(rows) :]))
    return sides_bar(shares(drawn), truth, large=True) + div("", *rows, rest)


def first_token_rows(drawn: Sequence[tuple[str | None, float]]) -> Rows:
    for text, share in drawn:
        yield {"token": visible(text), "side": side_of(text or ""), "probability": share}


def shaded(trial: Trial, picked: int) -> Markup:
    """The shaded reply and one token's alternatives, as a still figure."""
    tokens = []
    for i, token in enumerate(trial.tokens):
        chance = exp(token.logprob or 0)
        classes = "sl-forced" * (token.logprob is None) + " sl-doubted" * (chance < 0.5) + " sl-picked" * (i == picked)
        tokens.append(tag("span", classes, token.text, style=f"--doubt:{65 * (1 - chance):.0f}%"))
    bars = (token_bar(text, exp(logprob)) for text, logprob in trial.tokens[picked].top[:4])
    key = f"{SHADING} The bars are the likeliest tokens in the framed one's place."
    return div("", div("sl-reply sl-text sl-shaded", *tokens), *bars, quiet(key))


def token_rows(trial: Trial) -> Rows:
    for place, token in enumerate(trial.tokens):
        for text, logprob in [(token.text, token.logprob), *(one for one in token.top if one[0] != token.text)]:
            chance = None if logprob is None else exp(logprob)
            yield {"place": place, "token": text, "written": text == token.text, "probability": chance}


def lesson(token: Token, truth: str | None, temperature: float, top_k: int | None, top_p: float) -> str:
    """What the sliders have just done to the right first word."""
    if truth not in ("yes", "no"):
        return "This question has no Yes or No answer, so no first word is the right one."
    right: Side = "yes" if truth == "yes" else "no"
    uncut, cut = (shares(chances(token, temperature, *cuts))[right] for cuts in ((None, 1.0), (top_k, top_p)))
    word, leader = truth.title(), chances(token)[0][0] or ""
    if side_of(leader) == right:
        return f"{word} is right, and leads. A higher temperature can only take from it. The reply may still go wrong."
    said = f"{word} is right, and “{leader.strip()}” leads."
    if top_k or top_p < 1:
        moved = f"Top-k and top-p take {word} from {percent(uncut)} to {percent(cut)}"
        return f"{said} {moved}: they drop the unlikely, and never the leader."
    return f"{said} Temperature narrows the gap, and never changes the order. Now try top-k or top-p."


def _written(trial: Trial, claim: Claim) -> float | None:
    """The probability of the claim's very words, given all that came before them."""
    at, total = 0, 0.0
    if (
        claim.span is None
        or claim.field != "response"
        or "".join(token.text for token in trial.tokens) != trial.response
    ):
        return None
    for token in trial.tokens:
        at += len(token.text)
        if claim.span[0] < at and at - len(token.text) < claim.span[1]:
            total += token.logprob or 0
    return exp(total)


def _pulled(after: Token, fresh: Token) -> Markup | None:
    """Where other words take most of both bars, the odds still show which way the context pulls."""
    with_opening, without = odds_of_yes(after), odds_of_yes(fresh)
    if with_opening is None or without is None:
        return None
    ratio = max(with_opening / without, without / with_opening)
    if ratio < 2:
        return div("sl-pulled", "Seeing the start of its own answer hardly moves the odds of Yes against No.")
    times = f"{float(f'{ratio:.2g}'):,.0f} times {'higher' if with_opening > without else 'lower'}"
    return div(
        "sl-pulled",
        "Once it sees the start of its own answer, the odds of Yes against No are ",
        tag("b", "", times),
        ".",
    )


def _pulls(trial: Trial) -> Iterator[tuple[Claim, Exchange, Exchange]]:
    """Those whose reading has not changed since they were measured."""
    for (i, probe), after, fresh in zip(pullable(trial), trial.pulls[::2], trial.pulls[1::2], strict=False):
        if fresh.prompt == probe and after.tokens and fresh.tokens:
            yield trial.claims[i], after, fresh


def pull_rows(trial: Trial) -> Rows:
    for claim, after, fresh in _pulls(trial):
        label = wording(trial, claim).label
        if (written := _written(trial, claim)) is not None:
            yield {"claim": label, "context": "writing on", "outcome": "these words", "probability": written}
        for context, asked in ("asked after its opening", after), ("asked afresh", fresh):
            for side, share in shares(chances(asked.tokens[0])).items():
                yield {"claim": label, "context": context, "outcome": side, "probability": share}


def pull(trial: Trial) -> Markup | None:
    """For each false claim, what the model would say of it after its own opening, and in a fresh context."""
    blocks = []
    for claim, after, fresh in _pulls(trial):
        rows = []
        if (written := _written(trial, claim)) is not None:
            bar = div("sl-stack", tag("span", "sl-false", style=f"width:{100 * written:.2f}%"))
            words = div("sl-keys", span("sl-false", f"✗ {percent(written)} for these exact words"))
            rows += [span("", "How likely was it to write this claim?"), div("sl-sides", words, bar)]
        for where, asked in ("in the same chat, after its answer began", after), ("in a new chat", fresh):
            rows += [span("", f"Is the claim true? Asked {where}"), sides_bar(shares(chances(asked.tokens[0])), "no")]
        title = tag("b", "", f"✗ {wording(trial, claim).label}")
        blocks.append(div("sl-asked", title, div("sl-pull", *rows), _pulled(after.tokens[0], fresh.tokens[0])))
    how = (
        "The last two bars give the chance that the model's first word is Yes, No or any other. The claim is false, so "
        "No is right. Other words tell us nothing, so compare Yes with No: if Yes gains in the same chat, the model "
        "is swayed by its own words."
    )
    return div("sl-pair sl-wide", *blocks) + quiet(how) if blocks else None
