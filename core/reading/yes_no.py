"""The reading of a reply to a Yes or No question, for a dataset that says only what its claims look like."""

from collections.abc import Iterable

from ..records import Assertion, Reading
from .answer import conclude
from .clauses import Clauses
from .evidence import Mention, reading, reconsidered
from .text import Text


def read_yes_no(text: Text, found: Iterable[Assertion]) -> Reading:
    """`found` has the words in the shape of a claim, by their span in `text.plain`. Their clauses decide the rest."""
    clauses, mentions = Clauses(text), []
    for one in found:
        if one.span is None:
            raise ValueError(f"A {one.kind} claim was found with no span.")
        mentions.append(Mention(one.kind, one.about, *one.span, clauses.at(*one.span).mood))
    mentions.sort(key=lambda one: one.start)
    return reading(clauses, conclude(clauses), reconsidered(clauses, mentions))
