"""Progress in labelling, agreement between judges, and the replies on which they differ."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from ...analysis.agreement import Agreement
from ...engine.labelling import Pair, Standing
from ...grading.labels import Judge, judge_of
from ...records import Label, Trial
from ..html import chip, div, quiet, table, tag, tone_of
from ..trial.words import headline
from .reply import reply

VERDICTS = {True: "Clean", False: "Faulty", None: "Cannot tell"}


def kappa_words(found: Agreement) -> str:
    if found.kappa is None:
        return found.withheld or ""
    interval = " (95%: {:.2f} to {:.2f})".format(*found.interval) if found.interval else ""
    return f"Kappa {found.kappa:.2f}{interval}."


def _kappa(found: Agreement) -> Markup:
    if found.kappa is None:
        return quiet(found.withheld)
    interval = "95%: {:.2f} to {:.2f}".format(*found.interval) if found.interval else "No interval at this extreme"
    return div("", tag("b", "", f"{found.kappa:.2f}"), quiet(interval))


def _agreed(found: Agreement) -> Markup:
    share = found.share
    if share is None:
        return quiet("None that both could judge")
    counts = quiet(f"{found.agreed:,} of {found.n:,} · 95%: {share.low:.0%} to {share.high:.0%}")
    return div("", tag("b", "", f"{share.value:.0%}"), counts)


def pairs_table(pairs: Sequence[Pair], first: str, second: str) -> Markup:
    faults = [f"Only the {side.lower()} finds a fault" for side in (first, second)]
    return table(
        [first, second, "Agree", "Cohen's kappa", *faults, "One cannot tell"],
        [[a, b, _agreed(x), _kappa(x), x.only_second_clean, x.only_first_clean, x.unsure] for a, b, _, x in pairs],
    )


def progress(found: Standing) -> Markup:
    tiles = {
        "Replies": found.replies,
        "Settled by people": found.settled,
        "Clean, awaiting a second person": found.waiting,
        "People disagree": len(found.disputed),
    }
    judges = [
        chip("plain", f"{name}{' (a model)' * (judge.kind == 'model')}: {found.labelled[judge]:,}")
        for judge, name in found.names.items()
    ]
    figures = (div("", quiet(name), div("sl-count", f"{count:,}")) for name, count in tiles.items())
    return div("sl-counts", *figures) + div("sl-chips", *judges)


def label_row(label: Label, name: str) -> Markup:
    who = f"Model-labelled ({name})" if label.kind == "model" else name
    false = [quiet(f"✗ {said} {mark.reason}") for said, mark in label.marks.items() if mark.holds is False]
    words = div("", tag("b", "", who), " ", label.reason, *false)
    return div("sl-claim", div("sl-label-verdict", chip(tone_of(label.clean), VERDICTS[label.clean])), words)


def dispute(trial: Trial, names: Mapping[Judge, str]) -> Markup:
    labels = div("", *(label_row(label, names[judge_of(label)]) for label in trial.labels))
    asked = div("sl-question", headline(trial.task, trial.question))
    return div("sl-pair", div("", asked, reply(trial, {}, None)), labels)
