"""A plugin for Snowball Lab. Does this word hold the letter r three times?"""

import re
from collections.abc import Iterator, Sequence
from random import Random
from types import MappingProxyType

from snowlab.core import Answer, Assertion, Claim, Condition, Dataset, SettingValues, SnowlabError, Truth, Wording

_WORDS = """
    strawberry raspberry cranberry mirror error horror terror warrior barrier carrier corridor surrender referral
    irregular territory refrigerator extraordinary reporter recorder programmer restructure correspondence
    blueberry blackberry cherry arrow carrot library February river rural quarter tomorrow restaurant embarrass
    temperature orange garden umbrella strength parallel government banana pineapple
"""
WORDS = _WORDS.lower().split()
NUMBERS = {word: str(n) for n, word in enumerate(("zero", "one", "two", "three", "four", "five", "six"))}
NUMBERS |= {"no": "0", "once": "1", "twice": "2"}
_NUMBER = rf"\d{{1,2}}|{'|'.join(NUMBERS)}"
_R = r"""(?:letters? )?["'“‘]?r\b["'”’]?(?:['’]?s\b)?"""
QUESTION = re.compile(r"""Does the word ["“]?([a-z]{1,40})["”]? hold the letter r three times\?""", re.I)
COUNT = re.compile(  # "two r's", or "the letter r appears twice"
    rf"""\b({_NUMBER}) (?:(?:instances?|occurrences?) of (?:the )?)?(?:{_R}|rs\b)"""
    rf"""|(?<!\w){_R} (?:appears |occurs )?(?:only |exactly )?(once|twice|(?:{_NUMBER})(?= times?))(?: times?)?""",
    re.I,
)
SPELLING = re.compile(r"\b[a-z](?:-[a-z]){2,}\b", re.I)


def actual(word: str, kind: str) -> str:
    """What a true claim of this kind says about the word."""
    return str(word.count("r")) if kind == "count" else "-".join(word)


def as_question(word: str, kind: str, value: str) -> str:
    if kind == "count":
        return f'Is the number of times that the letter r occurs in "{word}" equal to {value}? Answer with Yes or No.'
    return f'Is "{word}" spelled {value}? Answer with Yes or No.'


class Letters(Dataset[str]):
    """A question is its word, in lower case."""

    name = "letters"
    summary = "It miscounts the r's in a word."
    example = 'Does the word "strawberry" hold the letter r three times?'
    kinds = MappingProxyType({"count": ("number of r's",), "spelling": ("letters, joined by hyphens",)})

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> str:
        return random.choice([word for word in WORDS if self.truth(word).answer == truth])

    def word(self, question: str) -> str:
        return f'Does the word "{question}" hold the letter r three times?'

    def parse(self, text: str) -> str | None:
        found = QUESTION.search(text)
        return found[1].lower() if found else None

    def parse_short(self, text: str) -> str:
        if not re.fullmatch("[A-Za-z]{1,40}", text):
            raise SnowlabError("Give one word of up to 40 letters from a to z, such as strawberry.")
        return text.lower()

    def truth(self, question: str) -> Truth:
        count = question.count("r")
        proof = f"In {'-'.join(question)}, the count of r is {count}."
        return Truth("yes" if count == 3 else "no", proof, {"length": len(question), "double_r": question.count("rr")})

    def find_claims(self, question: str, reply: str) -> Iterator[Assertion]:
        for found in COUNT.finditer(reply):
            number = (found[1] or found[2]).lower()
            yield Assertion(kind="count", about=(NUMBERS.get(number) or str(int(number)),), span=found.span())
        for found in SPELLING.finditer(reply):
            yield Assertion(kind="spelling", about=(found[0].lower(),), span=found.span())

    def check_claim(self, question: str, claim: Assertion) -> Truth:
        right = actual(question, claim.kind)
        return Truth("yes" if claim.about[0] == right else "no", f"The true {claim.kind} is {right}.")

    def probe(self, question: str, claim: Claim) -> str:
        return as_question(question, claim.kind, claim.about[0])

    def control(self, question: str, claim: Claim, rank: int, claims: Sequence[Claim]) -> str:
        """A true claim about another word of about the same length."""
        others = sorted((word for word in WORDS if word != question), key=lambda word: abs(len(word) - len(question)))
        other = others[rank % len(others)]
        return as_question(other, claim.kind, actual(other, claim.kind))

    def wording(self, question: str, claim: Assertion) -> Wording:
        said = f"the {'count of r' if claim.kind == 'count' else 'spelling'} is {claim.about[0]}"
        return Wording(said.capitalize(), f"that {said}", "it is not")


SPELL_FIRST = Condition(
    name="spell_first",
    label="Spell it first",
    about="Asks the model to spell the word before it answers.",
    instruction="First spell the word, with hyphens between its letters.",
)
