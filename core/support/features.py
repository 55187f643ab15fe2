"""What the words of a statement and of its source say about whether the one rests on the other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from ..reading.source import COMMON, Source, stems
from ..records import Span
from .details import Detail, Details

_ABOUT_THE_SOURCE = """according answer article based context document given information mention passage provide
    question source specific summary text unable"""
_EMPTY = COMMON | set(stems([_ABOUT_THE_SOURCE])[0])
_ROOT = 5  # letters that two forms of one word share, where the stemmer leaves them apart
_NEARBY = 25  # sentences each side of the best one. Somewhere in a long source, nearly any word occurs


@dataclass(frozen=True)
class Comparison:
    passage: Span | None
    excerpt: str  # the best sentences of the source, wherever they stand
    lacking: tuple[Detail, ...]
    features: dict[str, float]


def _share_outside(said: Sequence[str], *texts: Sequence[str]) -> float:
    roots = {stem[:_ROOT] for text in texts for stem in text}
    return sum(stem[:_ROOT] not in roots for stem in said) / max(1, len(said))


def compare(statements: Sequence[str], source: Source, question: str = "") -> list[Comparison]:
    """The statements are those of one reply, in order: an invention seldom stands alone."""
    details, (asked, *stemmed) = Details(source.text), stems([question, *statements])
    telling = [[stem for stem in said if stem not in _EMPTY] for said in stemmed]
    found = [source.search(said) for said in telling]
    new = [
        _share_outside(said, asked, *(source.stems[max(0, best[0] - _NEARBY) : best[0] + _NEARBY + 1] if best else []))
        for said, best in zip(telling, found, strict=True)
    ]
    comparisons = []
    for at, (statement, said, best) in enumerate(zip(statements, telling, found, strict=True)):
        lacking = details.lacking(statement)
        features = {
            "new_words": new[at],
            "new_words_of_neighbours": fmean(new[max(0, at - 1) : at] + new[at + 1 : at + 2] or [new[at]]),
            "words_outside_best_sentence": _share_outside(said, *(source.stems[i] for i in best[:1])),
            "lacks_number_or_date": float(any(detail.kind != "name" for detail in lacking)),
            "lacks_name": float(any(detail.kind == "name" for detail in lacking)),
        }
        comparisons.append(Comparison(source.passage(best), source.excerpt(best), lacking, features))
    return comparisons


def nli_features(words_chance: float, logits: Mapping[str, float]) -> dict[str, float]:
    """Log-odds: of the words' own chance, and of each of the NLI model's other two classes against entailment."""
    against = {name: logits[name] - logits["entailment"] for name in ("neutral", "contradiction")}
    return {"words": math.log(words_chance / (1 - words_chance)), **against}
