"""Suggests which statements of a reply its source does not support. A suggestion is no label, and enters no rate."""

from collections.abc import Sequence

from ..reading.source import Source
from ..records import Record, Span
from . import nli
from .details import Detail
from .features import compare, nli_features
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
    """For all the statements of one reply, in order. An empty or overlong source is refused.

    The NLI model is used if it is installed, and is never downloaded here. It takes about a tenth of a second for each
    statement that the words leave in doubt.
    """
    words = scorer("words")
    used = scorer("words+nli") if use_nli and nli.is_installed() else words
    supports = []
    for statement, compared in zip(statements, compare(statements, Source(source), question), strict=True):
        chance = words.chance(compared.features)
        if used is not words and chance >= used.floor:
            chance = used.chance(nli_features(chance, nli.logits(compared.excerpt, statement)))
        suggested = chance >= used.threshold
        supports.append(Support(passage=compared.passage, lacking=compared.lacking, chance=chance, suggested=suggested))
    return Suggestions(statements=tuple(supports), scorer=used)
