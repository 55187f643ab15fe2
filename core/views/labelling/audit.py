"""The result of a reader audit, for the Labelling page and for reports."""

from markupsafe import Markup

from ...engine.audit import RunAudit
from ...records import AuditCheck
from ..html import chip, div, note, quiet, tag

TITLES = {
    "misread": "Misread",
    "misread_without_warning": "Misread with no warning",
    "wrong_red_mark": "With a wrong red mark",
    "sent_to_review": "Sent to review",
}
KEY = (
    "A reply is misread when its answer or any claim had to be corrected. It had no warning if it was not marked as "
    "needing review. A wrong red mark is a false claim or a wrong answer that the reply does not give."
)


def progress(found: RunAudit) -> str:
    seeds = f"seed{'s' * (len(found.seeds) > 1)} {', '.join(map(str, found.seeds))}"
    unsure = f" Checked as “cannot tell”, and so left out: {found.unsure:,}." if found.unsure else ""
    return (
        f"{len(found.checks):,} of {len(found.sample):,} checked, "
        f"drawn at random from {found.drawn_from:,} replies ({seeds}).{unsure}"
    )


def cautions(found: RunAudit) -> list[str]:
    said = []
    if found.changed:
        said.append(
            f"A regrade or a second reader has since changed {len(found.changed):,} of the {len(found.checks):,} "
            "checked readings. These figures are of the readings as they were checked."
        )
    if found.drawn_from != found.replies:
        said.append(f"The run now holds {found.replies:,} replies, so the sample does not stand for it evenly.")
    return said


def summary(found: RunAudit) -> Markup:
    tiles = [
        div("", quiet(TITLES[name]), tag("b", "", f"{one.value:.1%}"), quiet(f"{one.fraction} · 95%: {one.interval}"))
        for name, one in found.rates.items()
        if one.value is not None
    ]
    warnings = (note(words, "unknown") for words in cautions(found))
    return div("", div("sl-audit-figures", *tiles) if tiles else None, quiet(progress(found)), *warnings)


def verdict(check: AuditCheck) -> Markup:
    if check.misread:
        return chip("unknown", f"Checked: misread{', with a wrong red mark' * check.wrong_red}")
    return chip("plain", "Checked: cannot tell" if check.misread is None else "Checked: read right")
