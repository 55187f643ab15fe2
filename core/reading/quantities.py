"""Numbers as people write them: with separators, in words, as fractions, and with a scale or a unit."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from .dates import MONTH
from .words import at_the_ends

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: i for i, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())}
_WORDS |= {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "K": 10**3, "M": 10**6, "mn": 10**6, "B": 10**9, "bn": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8"}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


class Unit(NamedTuple):
    measures: str
    size: Fraction = Fraction(1)  # in the first unit of what it measures
    zero: Fraction = Fraction(0)


_UNITS = {
    r"\\?%|per ?cent(?:age points?)?": Unit("share", Fraction(1, 100)),
    r"km/h|kph|kilomet(?:er|re)s? (?:per|an) hour": Unit("speed", Fraction(5, 18)),
    r"km/s|kilomet(?:er|re)s? (?:per|a) second": Unit("speed", Fraction(1000)),
    r"mph|miles (?:per|an) hour": Unit("speed", Fraction("0.44704")),
    r"m/s|met(?:er|re)s? (?:per|a) second": Unit("speed"),
    r"km|kilomet(?:er|re)s?": Unit("length", Fraction(1000)),
    r"cm|centimet(?:er|re)s?": Unit("length", Fraction(1, 100)),
    r"mm|millimet(?:er|re)s?": Unit("length", Fraction(1, 1000)),
    r"m|met(?:er|re)s?": Unit("length"),
    r"mi|miles?": Unit("length", Fraction("1609.344")),
    r"ft|feet|foot": Unit("length", Fraction("0.3048")),
    r"inch(?:es)?": Unit("length", Fraction("0.0254")),
    r"kg|kilo(?:gram)?s?": Unit("mass", Fraction(1000)),
    r"mg|milligrams?": Unit("mass", Fraction(1, 1000)),
    r"g|grams?": Unit("mass"),
    r"lbs?": Unit("mass", Fraction("453.59237")),
    r"ml|millilit(?:er|re)s?": Unit("volume", Fraction(1, 1000)),
    r"l|lit(?:er|re)s?": Unit("volume"),
    r"secs?|seconds?": Unit("time"),
    r"mins?|minutes?": Unit("time", Fraction(60)),
    r"h|hrs?|hours?": Unit("time", Fraction(3600)),
    r"days?": Unit("time", Fraction(86_400)),
    r"weeks?": Unit("time", Fraction(604_800)),
    r"months?": Unit("time", Fraction(2_629_800)),
    r"years?": Unit("time", Fraction(31_557_600)),
    r"° ?c|(?:degrees? )?celsius|degrees? c": Unit("temperature"),
    r"° ?f|(?:degrees? )?fahrenheit|degrees? f": Unit("temperature", Fraction(5, 9), Fraction(-160, 9)),
    r"kelvins?": Unit("temperature", zero=Fraction("-273.15")),
    r"usd|dollars?": Unit("dollars"),
    r"cents?": Unit("dollars", Fraction(1, 100)),
    r"€|eur|euros?": Unit("euros"),
    r"£|gbp": Unit("sterling"),
    r"bce?": Unit("years BC"),
    r"ad|ce": Unit("years AD"),
}
UNITS = tuple(_UNITS.values())
_UNIT = re.compile(rf"[ -]?(?<![a-z])(?:{'|'.join(f'({names})' for names in _UNITS)})(?![a-z])")
_WORD, _SCALE = (f"(?:{'|'.join(sorted(names, key=len, reverse=True))})" for names in (_WORDS, _SCALES))
_NUMBER = re.compile(
    rf"""(?<![\w.^])(?<![a-z]-)(?P<minus>(?<![\d)%])(?<![\d)]\ )[-−](?=[\d.€£])|(?:minus|negative)\ )?
    (?P<sign>[€£]\ ?)?
    (?: (?:(?P<whole>\d{{1,9}})\ ?)??(?P<ratio>(?<!\d)\d{{1,9}}\ ?[/÷]\ ?[1-9]\d{{0,8}}(?![\d/]|[.,]\d)
          | [½⅓⅔¼¾⅛])
      | (?P<digits>\d{{1,3}}(?:\ \d{{3}}){{1,20}}(?![\d,])(?:\.\d{{1,30}})?
          | \d[\d,.']{{0,2000}}(?<=\d)|\.\d{{1,30}})(?!\d)
        (?:(?:e|\ ?[×x]\ ?10\^?)\(?(?P<power>[-−+]?\d{{1,2}}|⁻?[⁰¹²³⁴-⁹]{{1,2}})(?<!10\d)(?!\d)\)?)?
        (?:\ (?P<scale>{_SCALE})\b|(?P<short>k|m|mn|b|bn)\b)?
      | (?P<count>an?|{_WORD})[ -](?P<part>{"|".join(_PARTS)})s?\b
      | (?P<words>(?:a(?=\ {_SCALE})|{_WORD})(?:(?:[ -]|(?<=[dn])\ and\ )(?:{_WORD}|{_SCALE})\b){{0,20}})\b
    )""",
    re.X,
)
_ROUGHLY = re.compile(r"(?:\b(?:about|around|approx\w*\.?|roughly|nearly|almost|some|circa|close to)|[~≈]) ?$")
_BOUND = re.compile(r"(?:\b(?:over|under|above|below|(?:more|less|fewer) than|at (?:least|most)|up to)|[<>≤≥]) ?$")
_NUMBERING = re.compile(r"(?:^|\n)[- ]{0,3}(?=\d{1,2}[.)] \S)|\b(?:step|option|page|section) (?=\d)")
_DAY = re.compile(rf"\b(?=\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}\b)|\b{MONTH}\.? (?=\d\d?(?!\d))")
_PRONOUN = re.compile(r"\b(?:the|this|that|which|no|each|any|every|\w+y) (?=one\b)|\b(?=one (?:of|might|can|could)\b)")


class Quantity(NamedTuple):
    start: int
    end: int
    value: Fraction
    step: Fraction = Fraction(1)  # what its last digit stands for; 0 for a fraction, which is exact
    unit: Unit | None = None
    rough: bool = False  # "about 40"
    bound: bool = False  # "more than 40"
    other: Fraction | None = None  # "1.234" is 1234 to much of the world


def _of_words(words: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", words):
        if word in _WORDS:
            group = group * (100 if group % 100 > 9 and _WORDS[word] > 9 else 1) + _WORDS[word]  # nineteen sixty
        elif _SCALES.get(word, 0) > 100:
            total, group = total + (group or 1) * _SCALES[word], 0
        elif word in _SCALES:
            group = (group or 1) * _SCALES[word]
    return total + group


def _of_digits(digits: str) -> tuple[Fraction, Fraction] | None:
    """The value and its step. None for "1.2.3" and "1,2,3", which are no one number."""
    digits = re.sub("[ ']", "", digits)
    if re.fullmatch(r"\d+,(?:\d\d?|\d{4,})|0,\d+|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}", digits):
        digits = digits.replace(".", "").replace(",", ".")
    if not re.fullmatch(r"(?:\d*|\d{1,3}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?", digits):
        return None
    return Fraction(digits.replace(",", "")), Fraction(1, 10 ** len(digits.partition(".")[2]))


def _amount(found: re.Match[str], short: int) -> tuple[Fraction, Fraction] | None:
    if found["ratio"]:
        ratio = _GLYPHS.get(found["ratio"]) or found["ratio"].replace("÷", "/").replace(" ", "")
        return int(found["whole"] or 0) + Fraction(ratio), Fraction(0)
    if found["part"]:
        return Fraction(_WORDS.get(found["count"], 1), _PARTS[found["part"]]), Fraction(0)
    if found["words"]:
        return Fraction(_of_words(found["words"])), Fraction(1)
    scale = _SCALES.get(found["scale"], short) * Fraction(10) ** int((found["power"] or "0").translate(_RAISED))
    amount = _of_digits(found["digits"])
    return amount and (amount[0] * scale, amount[1] * scale)


def _unit(found: re.Match[str] | None) -> Unit | None:
    return UNITS[found.lastindex - 1] if found and found.lastindex else None


def units_named(lower: str) -> list[Unit]:
    """The units that a text spells out, in order."""
    return [unit for found in _UNIT.finditer(lower) if len(found[0].strip()) > 1 and (unit := _unit(found))]


def quantities(plain: str, lower: str) -> Iterator[Quantity]:
    """Each number of a text, but for those that count its steps and the days of its dates."""
    skipped = {found.end() for pattern in (_NUMBERING, _DAY, _PRONOUN) for found in pattern.finditer(lower)}
    for found in at_the_ends(_NUMBER.finditer(lower)):
        start, end = found.span()
        short = _SHORT_SCALES.get(plain[slice(*found.span("short"))], 1)
        if start in skipped or (amount := _amount(found, short)) is None:
            continue
        if found["short"] and short == 1:  # "100m" is a length
            end = found.start("short")
        unit, before = _UNIT.match(lower, end), lower[max(0, start - 20) : start]
        value, step = amount
        rough, bound = _ROUGHLY.search(before), _BOUND.search(before)
        yield Quantity(
            start - len(qualifier[0]) if (qualifier := rough or bound) else start,
            unit.end() if unit else end,
            -value if found["minus"] else value,
            step,
            _unit(_UNIT.match(found["sign"] or "") or unit),
            bool(rough),
            bool(bound),
            value * 1000 if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", found["digits"] or "") else None,
        )
