"""Changes to a multiplication that keep its result."""

from random import Random

from .question import Terms

_WORDINGS = (
    ("What is {}?", " times "),
    ("Calculate {}.", " * "),
    ("Find the product of {}.", " and "),
    ("How much is {}?", " multiplied by "),
    ("Work out {}.", " × "),
)


def swapped(terms: Terms, random: Random) -> str:
    return f"What is {' × '.join(map(str, random.sample(terms, len(terms))))}?"


def reworded(terms: Terms, random: Random) -> str:
    asking, sign = random.choice(_WORDINGS)
    return asking.format(sign.join(map(str, terms)))


VARIATIONS = {"Swapped factors": swapped, "Reworded question": reworded}
