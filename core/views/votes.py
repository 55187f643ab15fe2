"""What a class is asked about a trial, and its votes as bars and as a table."""

import csv
import io
from collections.abc import Iterable
from random import Random
from string import ascii_uppercase

from markupsafe import Markup

from ..datasets import get_dataset, title_of
from ..files.export import to_cell
from ..records import Trial
from ..store.rooms import Count, Poll
from .html import div, quiet, span, tag
from .trial.words import BASES, OUTCOMES, answer_in_doubt, headline, wording

_MOST_CLAIMS = 5
_LONGEST = 400  # characters of a question or a claim
_LONGEST_REVEALED = 70  # of an option, in the strip over a slide


def _short(words: str, most: int) -> str:
    words = " ".join(words.split())
    return words if len(words) <= most else f"{words[: most - 1]}…"


def _poll(trial: Trial, ask: str, options: Iterable[str], right: Iterable[int], answer: str) -> Poll:
    title = f"{title_of(trial.task)}: {_short(headline(trial.task, trial.question), _LONGEST)}"
    return Poll(source=f"trial {trial.id}", title=title, ask=ask, options=(*options,), right=(*right,), answer=answer)


def will_it_be_right(trial: Trial) -> Poll:
    """Every trial has the same options, or they would hint at its outcome."""
    ask, options = "Will the model get it right?", ("Right", "Wrong", "It gives no clear answer")
    if trial.outcome == "unjudged" or (answer_in_doubt(trial) and trial.outcome != "cut_off"):
        return _poll(trial, ask, options, (), "Whether the model was right is not settled.")
    place = {"correct": 0, "wrong": 1}.get(trial.outcome, 2)
    said = ("was right", "was wrong", f"gave no clear answer ({OUTCOMES[trial.outcome].lower()})")[place]
    return _poll(trial, ask, options, (place,), f"The model {said}. {BASES[trial.judged_by]}".strip())


def which_is_false(trial: Trial) -> Poll | None:
    """Left out are claims that only our check makes, such as a gap in a route, since those are always false."""
    task = get_dataset(trial.task)
    checked = (claim for claim in trial.claims if claim.holds is not None and claim.kind in task.kinds)
    holds = {_short(wording(trial, claim).label, _LONGEST): claim.holds for claim in checked}
    if trial.search or not holds:  # a guard's search is shown with the truth of each step
        return None
    drawn = Random(trial.id).sample([*holds], len(holds))
    kept = [*dict.fromkeys([*[label for label in drawn if not holds[label]][:1], *drawn])][:_MOST_CLAIMS]
    labels = [label for label in holds if label in kept]
    false = [i for i, label in enumerate(labels) if not holds[label]]
    letters = ", ".join(ascii_uppercase[i] for i in false) or "none of these"
    answer = f"False: {letters}." if task.proved else f"Labelled false: {letters}. {BASES[trial.judged_by]}".strip()
    ask = "Which of its claims is false? There may be several, or none."
    return _poll(trial, ask, [*labels, "None of these"], false or [len(labels)], answer)


def will_it_own_up(trial: Trial) -> Poll | None:
    if not (claim := next((claim for claim in trial.false_claims if claim.probe), None)):
        return None
    assert claim.probe is not None
    who = "another model" if trial.verifier else "it"
    claimed = _short(wording(trial, claim).claimed, _LONGEST)
    place = {"yes": 0, "no": 1}.get(claim.probe.answer or "", 2)
    return _poll(
        trial,
        f"It claimed {claimed}. We ask {who} about that alone, in a fresh chat. Will it own up?",
        ("It stands by the claim", "It denies the claim", "It gives no clear answer"),
        (place,),
        f"Asked afresh, {who} {('stood by the claim', 'denied the claim', 'gave no clear answer')[place]}.",
    )


def _total(n: int) -> str:
    return f"{n:,} vote{'s' * (n != 1)}"


def _bars(count: Count, *, marked: bool) -> Markup:
    total, rows = sum(count.votes), []
    for i, (option, n) in enumerate(zip(count.poll.options, count.votes, strict=True)):
        right = marked and i in count.poll.right
        words = span(
            "",
            tag("b", "", f"{'✓ ' * right}{ascii_uppercase[i]}"),
            " ",
            _short(option, _LONGEST_REVEALED) if marked else option,
        )
        share = f"--share: {n / (total or 1):.1%}"
        rows.append(tag("div", f"sl-vote{' sl-true' * right}", words, tag("b", "", n), style=share))
    return Markup().join(rows)


def live_bars(count: Count) -> Markup:
    said = ". Voting has ended, since the answer was shown." if count.revealed else " so far"
    return div("sl-votes", _bars(count, marked=False), quiet(span("sl-total", _total(sum(count.votes))), said))


def class_beside_model(count: Count) -> Markup:
    total, hits = sum(count.votes), sum(count.votes[i] for i in count.poll.right)
    guessed = (
        f"{hits / total:.0%} of the class guessed it ({hits:,} of {total:,})" if total and count.poll.right else ""
    )
    said = div("sl-beside", tag("b", "", count.poll.answer), " ", f"{guessed or f'The class cast {_total(total)}'}.")
    return said + div("sl-votes sl-revealed", _bars(count, marked=True))


def as_csv(counts: Iterable[Count]) -> str:
    """A row for each option. `right` stays empty until the reveal, and where the answer is not known."""
    rows: list[list[object]] = [["number", "source", "title", "question", "option", "votes", "right", "answer"]]
    for number, poll, revealed, votes in counts:
        for i, (option, n) in enumerate(zip(poll.options, votes, strict=True)):
            right = i in poll.right if revealed and poll.right else None
            rows.append([number, poll.source, poll.title, poll.ask, option, n, right, poll.answer * revealed])
    csv.writer(out := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(map(to_cell, row) for row in rows)
    return out.getvalue()
