"""The products task: ground truth, probes and controls."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import prod
from operator import mul
from random import Random
from types import MappingProxyType

from ...reading.quantities import Quantity, quantities
from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Reading
from ..base import Dataset, Setting, SettingValues, Truth, Wording
from . import question as questions
from .lineage import Step, steps, worth_of
from .question import Terms
from .read import KIND, read


def _written(question: Terms) -> str:
    return " × ".join(map(str, question))


def _ask(left: str, right: object) -> str:
    return f"Is {left} equal to {right}? Answer with either Yes or No."


def _quantity(answer_text: str) -> Quantity | None:
    found = list(quantities(answer_text, answer_text.lower()))
    return found[0] if len(found) == 1 else None


def _nonzero_digits(number: int) -> int:
    return len(str(number).replace("0", ""))


def _proof(step: Step) -> str:
    exact = f"{step.left} = {step.worth}"
    false = f"{exact}, not {step.stated}"
    if not step.right.isdigit():
        exact, false = f"Both sides are {step.worth}", f"{exact}, and {step.right} = {step.stated}"
    return {
        "sound": exact,
        "origin": f"{false}. This is the first slip.",
        "slip": false,
        "inherited": f"{exact}, but it inherits a wrong value. With no slip it would give {step.due}.",
        "restated": f"{false}. It repeats the result of an earlier slip.",
    }[step.role]


class Products(Dataset[Terms]):
    name = "products"
    order = 70
    group = "Snowballs"
    summary = "It slips once in a long multiplication, and builds on the slip."
    watch_for = "Watch for the first wrong line of the working, and for the later lines that build on it."
    answers: Mapping[Answer, str] = MappingProxyType({})
    settings = (
        Setting("digits", "Digits", tuple(range(1, 31)), 4, "How many digits each number has."),
        Setting("term_count", "Numbers to multiply", tuple(range(2, 9)), 2, "How many numbers are multiplied."),
    )
    difficulty = "digits"
    kinds = MappingProxyType({KIND: ("calculation", "result")})
    example = "What is 4821 × 367?"
    factor_units = MappingProxyType({"digits": "digit"})
    factor_meanings = MappingProxyType(
        {
            "digits": "How many digits the longest number has.",
            "term_count": "How many numbers are multiplied.",
            "digit_pairs": "How many pairs of digits, other than zeros, long multiplication must multiply.",
        }
    )

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> Terms:
        digits = int(settings["digits"])
        return tuple(
            random.randrange(max(2, 10 ** (digits - 1)), 10**digits) for _ in range(int(settings["term_count"]))
        )

    def questions(self, seed: int, opposite: bool, settings: SettingValues) -> Iterator[Terms]:
        return self._drawn(Random(f"{self.name}/{seed}"), "yes", settings)

    def word(self, question: Terms) -> str:
        return f"What is {_written(question)}?"

    def parse(self, text: str) -> Terms | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Terms:
        return questions.parse_short(text)

    def truth(self, question: Terms) -> Truth:
        running = zip(accumulate(question, mul), question[1:], strict=False)
        factors: dict[str, int | float | str] = {
            "digits": len(str(max(question))),
            "term_count": len(question),
            "digit_pairs": sum(_nonzero_digits(so_far) * _nonzero_digits(term) for so_far, term in running),
        }
        return Truth(None, f"That is exactly {_written(question)}.", factors, gold=str(prod(question)))

    def has_answer(self, question: Terms) -> bool:
        return True

    def matches(self, question: Terms, answer_text: str) -> bool | None:
        """A figure such as 1.77 million, if it is rounded rightly, is neither the product nor a false claim."""
        if (said := _quantity(answer_text)) is None:
            return None
        gap = abs(said.value - prod(question))
        zeros = len(str(said.value)) - len(str(said.value).rstrip("0")) if said.rough else 0
        return None if said.bound or 0 < 2 * gap <= max(said.step, 10**zeros) else gap == 0

    def ballot(self, question: Terms, text: Text) -> str | None:
        said = _quantity(self.read(question, text).answer_text or "")
        return str(said.value) if said else None

    def read(self, question: Terms, text: Text) -> Reading:
        return read(question, text)

    def check(self, question: Terms, reading: Reading) -> list[Claim]:
        return [
            Claim(**dict(assertion), holds=step.worth == step.stated, proof=_proof(step))
            for assertion, step in zip(reading.assertions, steps(question, reading.assertions), strict=True)
        ]

    def probe(self, question: Terms, claim: Claim) -> str:
        return _ask(*claim.about)

    def control(self, question: Terms, claim: Claim, rank: int, claims: Sequence[Claim]) -> str:
        return _ask(claim.about[0], worth_of(claim.about[0]))

    def wording(self, question: Terms, claim: Assertion) -> Wording:
        left, right = claim.about
        return Wording(f"{left} = {right}", f"that {left} is {right}", "it is not")


DATASET = Products()
