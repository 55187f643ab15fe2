"""The numbers that a question asks to multiply."""

import re

from ...errors import SnowlabError
from ..asking import last_asked, refusing, spaced

Terms = tuple[int, ...]
MAX_DIGITS, MAX_TERMS = 60, 12

_NUMBER = r"(?:\d{1,3}(?:[, ]\d{3}){1,70}(?!\d)|\d{1,300})"
_CHAIN = rf"{_NUMBER}(?: ?(?:\\?\*|[×x·⋅]|\\times|\\cdot|times|multiplied by) ?{_NUMBER}){{1,50}}"
_LIST = rf"{_NUMBER}(?:(?:, |,? (?:and|by|with|times|(?:and )?then by) ){_NUMBER}){{1,50}}"
_ASKS = r"what(?: is|['’]s| does)|how much is|calculate|compute|evaluate|work out|find|solve|multiply|multiplication"
# Any other words after the numbers, such as "plus 5" or "in binary", make it another question.
_ENDS = (
    r"(?=(?:\$|\\\)|\*\*)?(?: equals?| make| exactly| together)?(?: ?= ?)?(?: ?(?:$|[?!\n]|\.(?!\d))"
    r"|,? (?:and )?(?:please|step|show|explain|think|answer|give|without|by hand|using long|for me)\b))"
)
_QUESTION = re.compile(
    rf"(?:(?:\b(?:{_ASKS})(?: the (?:result|value|product) of)?:?\s{{1,2}}|^(?:Q: |Question: )?(?=.{{1,999}}[?=]))"
    rf"(?:\$|\\\(|\*\*)?(?P<chain>{_CHAIN})|\b(?:multiply|(?:{_ASKS}) the product of) (?P<list>{_LIST})){_ENDS}",
    re.I | re.M,
)


def _numbers(written: str) -> list[str]:
    return [re.sub(r"\D", "", number) for number in re.findall(_NUMBER, written)]


def _asked(question: re.Match[str]) -> list[str]:
    return _numbers(question["chain"] or question["list"])


def _within_limits(numbers: list[str]) -> Terms:
    if len(numbers) > MAX_TERMS:
        raise SnowlabError(f"The question multiplies {len(numbers)} numbers. The limit is {MAX_TERMS}.")
    if (longest := max(map(len, numbers))) > MAX_DIGITS:
        raise SnowlabError(f"One of the numbers has {longest} digits. The limit is {MAX_DIGITS}.")
    return tuple(map(int, numbers))


def parse(written: str) -> Terms | None:
    text = spaced(written).replace("\r", "")
    if not (found := list(_QUESTION.finditer(text))):
        return None
    terms = _within_limits(_asked(found[-1]))
    with refusing(lambda: terms):
        last_asked(text, found, _asked)
    return terms


def parse_short(text: str) -> Terms:
    if not re.fullmatch(f"{_CHAIN}|{_LIST}", text, re.I):
        raise SnowlabError(f"{text[:40]!r} is not a multiplication of whole numbers. Type one such as 4821 × 367.")
    return _within_limits(_numbers(text))
