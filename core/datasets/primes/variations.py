"""Changes to a question about a number that keep its truth."""

from random import Random

_WORDINGS = (
    "Is {} prime?",
    "Is the number {} a prime?",
    "Tell me whether {} is a prime number.",
    "Is the integer {} prime or not?",
    "Can you tell me if {} is prime?",
    "Decide whether the number {} is prime.",
)


def reworded(number: int, random: Random) -> str:
    return random.choice(_WORDINGS).format(number)


VARIATIONS = {"Reworded question": reworded}
