"""The numbers, dates and names of a statement that a source lacks, however each of the two writes them."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from ..records import Record, Span

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(_MONTHS, 1)}
_MONTH = rf"(?:{'|'.join(_MONTHS)}|(?:Sept|{'|'.join(name[:3] for name in _MONTHS)})\b\.?)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?!\w|[.,:]\d)"
_DATE = re.compile(
    rf"\b(?:(?P<iso>\d{{4}}-\d\d-\d\d)(?!\d)|(?P<figures>\d\d?[/.]\d\d?[/.]\d{{4}})\b"
    rf"|(?:(?P<before>{_DAY})\s(?:of\s)?)?(?P<month>{_MONTH})(?!\w)"
    rf"(?(before)|(?:\s(?P<after>{_DAY}))?)(?:,?\s(?P<year>[12]\d{{3}})\b)?)"
)
_WEEKDAY = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{"twice": 2, "dozen": 12, "hundred": 100, "thousand": 1000},
}
_OFTEN_NO_NUMBER = {"one", "first", "second", "third"}  # "one of them", "second, stir"
_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "m": 6, "billion": 9, "bn": 9, "trillion": 12}
_NUMBER = re.compile(
    r"(?:(?P<digits>\d{1,3}(?:[,\u2009\u202f]\d{3}){1,6}(?!\d)(?:\.\d{1,20})?|\d{1,30}(?:\.\d{1,20})?)"
    rf"|\b(?P<tens>{'|'.join(_TENS.split())})[- ](?P<units>{'|'.join(_UNITS.split()[1:10] + _ORDINALS.split()[:9])})\b"
    rf"|\b(?P<word>{'|'.join(_SPELLED)})\b)(?:\s?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.I,
)
_POINTER = re.compile(r"\[\d{1,3}(?:, ?\d{1,3})*\]|\b(?:step|passage|source)s? \d\d?\b(?:(?:,| and| &) \d\d?\b)*", re.I)

_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W\d_]+")
_LABEL = re.compile(r"[^:.]{1,60}:(?= )")  # "Better Sleep: ..." has capitals and no name
_ACTS = re.compile(r"['’]s\b| (?:said|says|told|was|had|wrote|won|died|founded|and [A-Z])")
_OPENERS = """a according after also although an and another as at based because before both but by despite during each
    everyone everything for from he her here his however i if in it its let many no nobody none nothing on one she since
    so some someone that the their there these they this those to unlike we what when which while who with yes you"""
_NO_NAMES = frozenset([*_OPENERS.split(), "mr", "mrs", "ms", "dr"])


class Detail(Record):
    kind: Literal["number", "date", "name"]
    span: Span  # in the statement
    text: str


class _Date(NamedTuple):
    month: int
    day: int | None
    year: int | None


def _dates(text: str) -> Iterator[tuple[Span, list[_Date]]]:
    """Each date with its readings: 3/4/2020 has two."""
    for found in _DATE.finditer(text):
        if found["iso"]:
            year, month, day = map(int, found["iso"].split("-"))
            yield found.span(), [_Date(month, day, year)]
        elif found["figures"]:
            first, second, year = map(int, re.split(r"[/.]", found["figures"]))
            yield found.span(), [_Date(first, second, year), _Date(second, first, year)]
        elif (written := found["before"] or found["after"]) or found["year"] or found["month"] in _MONTHS:
            month = _MONTH_NUMBERS[found["month"][:3].lower()]
            days, years = int(written.rstrip("stndrh")) if written else None, found["year"]
            yield found.span(), [_Date(month, days, int(years) if years else None)]


def _values(number: re.Match[str]) -> set[Decimal]:
    """With its scale and without: "5m" may be metres, and "3 to 4 million" scales both."""
    if number["digits"]:
        value = Decimal(re.sub(r"[^\d.]", "", number["digits"]))
    else:
        value = Decimal(sum(_SPELLED.get(word.lower(), 0) for word in number.group("tens", "units", "word") if word))
    return {value, value.scaleb(_SCALES.get((number["scale"] or "").lower(), 0))}


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(filter(str.isalpha, letters))


def _capitalised(text: str) -> Iterator[list[re.Match[str]]]:
    """Runs of capitalised words."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        capital = word[0][0].isupper() and word[0].lower() not in _NO_NAMES
        gap = text[run[-1].end() : word.start()] if run else ""
        if run and word[0] == "of" and gap == " ":
            continue
        if run and not (capital and gap in (" ", "-", "'", "’", " of ")):
            yield run
            run = []
        if capital:
            run.append(word)
    if run:
        yield run


def _initials(run: list[re.Match[str]]) -> str:
    return _folded("".join(word[0][0] for word in run))


class Details:
    """The numbers, dates and names that a text holds."""

    def __init__(self, text: str) -> None:
        text = unicodedata.normalize("NFKC", text.replace("\u2009", ",").replace("\u202f", ","))
        self._dates = {date for _, readings in _dates(text) for date in readings}
        self._numbers = {value for number in _NUMBER.finditer(text) for value in _values(number)}
        written = set(_WORD.findall(text))
        self._words = {_folded(word) for word in written}
        self._acronyms = {_folded(word) for word in written if word.isupper() and len(word) > 1}
        self._initials = {_initials(run[at:]) for run in _capitalised(text) for at in range(len(run) - 1)[-6:]}

    def lacking(self, statement: str) -> tuple[Detail, ...]:
        """In the statement's order. A number that was worked out, or converted, counts as lacking."""
        found: list[Detail] = []
        rest = _POINTER.sub(lambda pointer: "#" * len(pointer[0]), statement)
        for (start, end), readings in _dates(rest):
            if statement[start:end] == "May" and not start:
                continue
            rest = rest[:start] + "#" * (end - start) + rest[end:]
            if not any(map(self._has_date, readings)):
                found.append(Detail(kind="date", span=(start, end), text=statement[start:end]))
        for number in _NUMBER.finditer(rest):
            if number[0].lower() not in _OFTEN_NO_NUMBER and not _values(number) & self._numbers:
                is_year = _YEAR.fullmatch(number[0])
                found.append(Detail(kind="date" if is_year else "number", span=number.span(), text=number[0]))
        for start, end in self._lacking_names(rest):
            name = statement[start:end]
            found.append(Detail(kind="date" if _WEEKDAY.fullmatch(name) else "name", span=(start, end), text=name))
        return tuple(sorted(found, key=lambda detail: detail.span))

    def _has_date(self, date: _Date) -> bool:
        """A text often gives the year once, and days without it."""
        return any(
            held.month == date.month
            and date.day in (None, held.day)
            and (date.year in (None, held.year) or (held.year is None and date.year in self._numbers))
            for held in self._dates
        )

    def _has_word(self, word: str) -> bool:
        folded = _folded(word)
        forms = {folded, folded.removesuffix("s"), folded + "s", folded.removesuffix("n"), folded + "n"}
        return bool(forms & self._words) or (word.isupper() and folded in self._initials) or len(folded) < 2

    def _lacking_names(self, statement: str) -> Iterator[Span]:
        """A capital that opens a sentence or a quotation shows a name only if the word goes on to act like one."""
        label = _LABEL.match(statement)
        for run in _capitalised(statement):
            if (label and run[0].start() < label.end()) or _initials(run) in self._acronyms:
                continue
            opens = not re.search(r"[\w,;#%)]\s*\(?$", statement[max(0, run[0].start() - 4) : run[0].start()])
            named = len(run) > 1 or run[0][0].isupper() or _ACTS.match(statement, run[0].end())
            words = [word for word in run if word[0].lower() not in _SPELLED]
            if (named or not opens) and not all(self._has_word(word[0]) for word in words):
                yield words[0].start(), words[-1].end()
