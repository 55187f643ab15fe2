"""Changes to a theory that keep what follows from it."""

import re
from dataclasses import replace
from random import Random

from .english import capital, conditional, parse_sentence
from .generator import ANIMALS, PEOPLE
from .logic import Problem, Rule, entities_of
from .question import ASK, word

_MORE_PEOPLE = ("Irene", "Jonas", "Karen", "Leo", "Maya", "Oscar", "Petra", "Simon")
_MORE_ANIMALS = ("the otter", "the hare", "the crow", "the toad", "the lynx", "the mole", "the swan", "the camel")


def _sentences(problem: Problem) -> list[str]:
    return re.split(r"(?<=\.) ", problem.context)


def shuffled(problem: Problem, random: Random) -> str:
    sentences = _sentences(problem)
    return word(replace(problem, context=" ".join(random.sample(sentences, len(sentences)))))


def renamed(problem: Problem, random: Random) -> str:
    """A person gets another's name, and anything that has an article becomes an animal."""
    names = entities_of((*problem.theory.parts, problem.statement))
    people, animals = (random.sample(pool, len(pool)) for pool in (PEOPLE + _MORE_PEOPLE, ANIMALS + _MORE_ANIMALS))
    new = {name.lower(): (animals if name.startswith("the ") else people).pop() for name in names}
    named = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, new))})(?![\w-])", re.I)

    def other(found: re.Match[str]) -> str:
        name = new[found[0].lower()]
        return capital(name) if found[0][0].isupper() else name

    return ASK.join(named.sub(other, part) for part in word(problem).split(ASK))


def reworded(problem: Problem, random: Random) -> str:
    def written(sentence: str) -> str:
        if not isinstance(rule := parse_sentence(sentence), Rule):
            return sentence
        joint = random.choice((" then ", ", then ", ", "))
        return f"{capital(conditional(rule, problem.of_people)).replace(' then ', joint)}."

    return word(replace(problem, context=" ".join(map(written, _sentences(problem)))))


VARIATIONS = {"Shuffled theory": shuffled, "Other names": renamed, "Reworded rules": reworded}
