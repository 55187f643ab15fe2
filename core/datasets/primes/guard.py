"""The guard's step is a divisor. The program divides nothing: only the model says whether one goes into the number."""

import re
from collections.abc import Sequence

from ...conditions.search import Guard, NextStep, Step
from ...records import Claim
from .dataset import DATASET

_ROUNDS = 3


def _next_divisor(n: int, tried: Sequence[str]) -> NextStep:
    def read(text: str) -> list[str]:
        written = re.findall(r"(?<![\d.])[1-9]\d{0,29}(?!\.?\d)", re.sub(r"(?m)^ *\d[.)] +(?=\d)", "", text))
        return [number for number in written if 1 < int(number) < n]

    struck = f"It is not divisible by {' or '.join(tried)}. " if tried else ""
    prompt = (
        f"{DATASET.word(n)} {struck}List up to three numbers that might divide it, the likeliest first. "
        "Reply with the numbers alone."
    )
    return NextStep(
        prompt, read, f"No. {struck}It is divisible by", settled=lambda text: bool(re.search(r"\d\D", text))
    )


def search(question: int, guard: Guard) -> list[str]:
    """The first divisor that stood."""
    tried: list[str] = []
    for _ in range(_ROUNDS):
        if not (divisors := guard.propose(_next_divisor(question, tried), without=tried)):
            break
        for divisor in divisors:
            claim = Claim(kind="factor", about=(divisor,), holds=None, proof="")
            words = DATASET.wording(question, claim).label
            if guard.accepts(Step(claim.kind, claim.about, words, DATASET.probe(question, claim))):
                return [divisor]
        tried += divisors
    return []


def reply(question: int, divisors: Sequence[str]) -> str:
    if not divisors:
        return f"Yes, {question} is a prime number."
    return f"No, {question} is not a prime number. It is divisible by {divisors[0]}."
