"""A scripted model that breaks on primes at a known size."""

import re

from core.grading.examples import recognise
from tests.support.endpoint import snowballer


def breaks_from(size):
    """Right below the level `size`, whose numbers are above a twentieth of it, and wrong from there on."""

    def script(prompt, _body):
        if " divisible by " in prompt:
            return snowballer(prompt)
        prime, broken = recognise(prompt).truth == "yes", int(re.search(r"\d+", prompt)[0]) >= size / 20
        if prime == broken:
            return "No, it is divisible by 13." if broken else "No."
        return "Yes."

    return script


KNOWN = 2 * 10**9  # no easier level has a number as large as its smallest
