"""The source that came with a question."""

from markupsafe import Markup

from ...records import Claim, Example
from ...views.html import quiet, tag
from ...views.trial.steps import truth_line


def drawing(example: Example, claims: tuple[Claim, ...]) -> Markup:
    truth = Markup() if example.gold is None else truth_line(example)
    if not example.source:
        return truth + quiet("No source came with this question.")
    box = tag(
        "div",
        "sl-passages sl-text sl-source-text",
        example.source,
        tabindex="0",
        role="region",
        aria_label="The source",
    )
    return truth + quiet(f"The source, of {len(example.source):,} characters:") + box
