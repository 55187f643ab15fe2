"""Suggests which statements of a reply its source does not support. A suggestion is no label, and enters no rate."""

from collections.abc import Sequence

from ..reading.source import Source
from ..records import Record, Span
from .details import Detail
from .features import compare
from .scorers import Scorer, scorer


class Support(Record):
    """How one statement stands to the source."""

    passage: Span | None  # in the source; None if the two share no telling word
    lacking: tuple[Detail, ...]  # the statement's numbers, dates and names that the source lacks
    chance: float  # that the statement is unsupported
    suggested: bool


class Suggestions(Record):
    statements: tuple[Support, ...]  # in the order given
    scorer: Scorer


def suggest_marks(statements: Sequence[str], source: str, question: str = "", *, use_nli: bool = True) -> Suggestions:
    """For all the statements of one reply, in order. An empty or overlong source is refused."""
    used, supports = scorer("words"), []
    for compared in compare(statements, Source(source), question):
        chance = used.chance(compared.features)
        suggested = chance >= used.threshold
        supports.append(Support(passage=compared.passage, lacking=compared.lacking, chance=chance, suggested=suggested))
    return Suggestions(statements=tuple(supports), scorer=used)
