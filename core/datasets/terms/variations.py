"""Other ways to ask for the same term."""

from random import Random

from .question import Term

_WORDINGS = (
    'Define the term "{}".',
    'Describe the term "{}".',
    'What is meant by the term "{}"?',
    'Tell me about the term "{}".',
    'What does the term "{}" mean?',
    'Can you explain the term "{}"?',
)


def reworded(term: Term, random: Random) -> str:
    return random.choice(_WORDINGS).format(term.title)


VARIATIONS = {"Reworded question": reworded}
