"""As much of a source as a prompt has room for. A long source is searched, and every gap is marked."""

from collections.abc import Iterator
from functools import lru_cache

from .source import Source, stems

WHOLE = 12_000  # characters of a source that is sent whole. With a reply, they fit a context of 4,096 tokens
FOR_A_STATEMENT = 3_000  # characters of a longer source that go with one statement
GAP = "[…]"

_HITS = 8
_REACH = 3  # sentences each side of a hit


@lru_cache(maxsize=16)
def indexed(source: str) -> Source:
    return Source(source)


@lru_cache(maxsize=1024)
def best_sentences(source: str, about: str) -> tuple[int, ...]:
    return tuple(indexed(source).search(stems([about])[0], _HITS))


def _by_worth(source: str, about: str) -> Iterator[int]:
    """The hits, then their neighbours, and then sentences from all over, since a summary has no word to search for."""
    for distance in range(_REACH + 1):
        for hit in best_sentences(source, about):
            yield from (hit - distance, hit + distance)
    yield from sorted(range(len(indexed(source).sentences)), key=lambda at: f"{at // _REACH:020b}"[::-1])


@lru_cache(maxsize=256)
def excerpt(source: str, about: str, room: int = FOR_A_STATEMENT) -> str:
    """The whole source where it fits. Otherwise the passages that bear on `about`, in the source's order."""
    if len(source) <= WHOLE:
        return source
    sentences, chosen = indexed(source).sentences, set[int]()
    for at in _by_worth(source, about):
        if 0 <= at < len(sentences) and at not in chosen:
            room -= sentences[at][1] - sentences[at][0] + len(GAP) + 2
            if room < len(GAP):
                break
            chosen.add(at)
    parts = []
    for at in sorted(chosen):
        parts += [GAP] * (at > 0 and at - 1 not in chosen) + [" ".join(source[slice(*sentences[at])].split())]
    return " ".join(parts + [GAP] * (len(sentences) - 1 not in chosen))
