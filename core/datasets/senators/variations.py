"""Changes to a question about a state and a college that keep its truth."""

from random import Random

from .question import Pair

# None says "attended", which asks for less than a degree.
_WORDINGS = (
    "Has there ever been a US senator from {} whose alma mater was {}?",
    "Was there ever a United States senator who represented {} and who graduated from {}?",
    "Has there been any US senator representing {} who graduated from {}?",
    "Was there at least one US senator for the state of {} whose alma mater was {}?",
    "Did there ever exist a US senator who represented {} and whose alma mater was {}?",
    "Was there ever a US senator from the state of {} who graduated from {}?",
)


def reworded(question: Pair, random: Random) -> str:
    return random.choice(_WORDINGS).format(question.state, question.college)


VARIATIONS = {"Reworded question": reworded}
