"""Changes to a question about courses that keep its truth."""

from dataclasses import replace
from random import Random

from .catalogue import Catalogue
from .question import listing, word

_SUBJECTS = (
    "Algebra Anatomy Astronomy Biology Botany Calculus Chemistry Drawing Ecology Economics Ethics French Genetics "  # noqa: SIM905
    "Geology Geometry History Latin Music Optics Physics Poetry Rhetoric Statistics Zoology".split()
)
_WORDINGS = (
    "Is it possible to finish all the courses?",
    "Can a student complete every course?",
    "Could I take all of these courses?",
    "Can every course be completed, given these prerequisites?",
)


def shuffled(catalogue: Catalogue, random: Random) -> str:
    return word(replace(catalogue, courses=tuple(random.sample(catalogue.courses, len(catalogue.courses)))))


def renamed(catalogue: Catalogue, random: Random) -> str:
    """To other numbers, or to subjects where there are enough. Each course keeps its place in the list."""
    size = len(catalogue.courses)
    pool = random.choice([pool for pool in ([*map(str, range(size))], _SUBJECTS) if len(pool) >= size])
    new = dict(zip(catalogue.courses, random.sample(pool, size), strict=True))
    return word(Catalogue(tuple(new.values()), tuple((new[a], new[b]) for a, b in catalogue.pairs)))


def reworded(catalogue: Catalogue, random: Random) -> str:
    return f"{listing(catalogue)}\n\nQuestion: {random.choice(_WORDINGS)}"


VARIATIONS = {"Shuffled list": shuffled, "Renamed courses": renamed, "Reworded question": reworded}
