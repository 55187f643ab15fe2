"""A reply about a number: whether it calls the number prime, and the factors that it gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...reading.stance import (
    NEGATION,
    RETRACTION,
    Stance,
    abstains,
    as_answer,
    final,
    lead_up,
    lowered,
    spoken,
    supposed,
)
from ...reading.text import Text
from ...records import Assertion, Reading
from .numbers import LIST, NUMBER, PRODUCT, Number, numbers, product_terms, subject_is, value

_ADVERBS = r"(?: (?:indeed|also|actually|therefore|thus|in fact|still|\w+ly|itself|most likely)){0,2}"
_VERDICT = re.compile(
    rf"(?:\b(?:is|be|isn't|as|making it|makes it|remains)|'s){_ADVERBS}(?: not| no| never)?{_ADVERBS}(?: considered| classified as)?"
    r"(?: an?)? (?P<word>prime|composite|non-?prime)\b(?! (?:factor|divisor|numbers))"
    r"|(?:^|[:→—-] |so )(?:not )?(?:a )?(?P<alone>prime|composite)(?: number)?\W{0,3}$"
)
_CONDITION_AFTER = re.compile(r"[^,.;(]{0,20}\b(?:if|when|unless|or not|or composite|or prime)\b")
_DIVISIBLE = re.compile(
    rf"\b(?:divisible(?: \w+ly)? by|(?:\w+ly divided|divided \w+ly|be divided|divides (?:evenly|exactly))(?: without a remainder)? "
    rf"(?:by|into)|multiple of)(?: both| (?:the )?(?:prime )?(?:numbers?|factors?|primes?))?:? (?P<list>{LIST})"
)
_OTHER_THAN = r"(?:,? (?:other than|besides|apart from|aside from|in addition to) 1 and (?:itself|[\d,]*\d))?"
_NAMED = re.compile(
    rf"\b(?:factors?|divisors?|factori[sz]ation|factored|factori[sz]ed|product|divisible by (?:\w+ ){{0,2}}numbers)"
    rf"(?: (?:of|for) (?P<of>{NUMBER})(?=,? (?:are|is|include|other|besides|apart)|:))?{_OTHER_THAN}"
    r"(?: of (?:(?:two|three|four|its|the|smaller|prime|other|positive|whole|distinct) ){0,4}(?:numbers|primes|integers|factors))?"
    r"(?:,? (?:which |that )?(?:are|is|include|includes|including|such as|namely|like|into|as|of|being|specifically|e\.g\.|for example)"
    rf"(?: the (?:prime )?(?:numbers|primes|factors))?[:,]?\s|:\s{{1,3}}|, |,? \(| [-–—] | )(?P<list>{LIST})"
)
_DIVIDES = re.compile(
    rf"(?P<list>{LIST}) (?:(?:is|are){_ADVERBS}(?: not)? (?:an? |both |all |its |one of (?:the|its) |the )?(?:\w+ )?(?:factor|divisor)s?\b"
    rf"|(?:does |do |can )?(?:not )?(?:\w+ly )?(?:divides?|go(?:es)?(?= (?:\w+ly )?into))\b)(?: \w+ly)?(?: of| into)?(?: (?P<of>{NUMBER}))?"
)
_DIVISION = re.compile(
    rf"(?P<whole>{NUMBER}) ?(?:÷|/|divided by|(?P<mod>mod|%|modulo)|by) ?(?P<by>{NUMBER})\)?,?"
    rf" ?(?:=+|is|equals|gives(?: us)?|yields|results in|(?:we|you) get|to get)(?: exactly| a quotient of)? ?(?P<result>{NUMBER})(?![.,]?\d|\.\.)"
)
_LEFT_OVER = re.compile(
    r"remainder(?: of| is|:| =)? ?[1-9]|\b(?:r|rem)\.? ?[1-9]|\bwith (?:a |some )?remainder(?!(?: of| is)? (?:0|zero))|^ ?[+−-] ?[1-9]"
    r"|^ \d+/\d|\bleft over|\bnot\b(?! (?:a )?prime| leav| hav)|n't\b(?! (?:a )?prime)|approx|\bno\W*$|[✗❌]|\bfraction|\bdecimal"
)
_EXACT = re.compile(
    r"\b(?:no|without(?: an?y?)?|zero) remainder|remainder(?: of| is|:| =)? ?(?:0|zero)\b|exact|evenly|whole number|integer"
)
_FACTORING = re.compile(
    r"factor|product|expressed|written|decompos|broken|divisible|composite|not (?:a )?prime|^no\b|equal|multipl"
)
_TICKED = re.compile(
    rf"(?:divisib\w+ by |^\W{{0,3}}(?:by )?)(?P<by>{NUMBER}) ?[?:|→–-]+ ?(?:[\d.,]+ ?\| ?)?(?:0 ?\| ?)?(?:yes|divisible|[✓✔✅])"
)
_EVEN = re.compile(rf"\b(?:is|'s){_ADVERBS} (?:an )?(?P<even>even)\b(?! (?:or|if|though|more|when))")
_BULLET = re.compile(rf"[-•] (?P<list>{LIST})\W{{0,2}}$")
_HINT = re.compile(r"divi|factor|multiple|product|even|[=×x·⋅÷/|%?:]|times|go(?:es)? ")


@dataclass
class _Found:
    factors: dict[int, Number] = field(default_factory=dict)
    products: dict[tuple[str, ...], tuple[int, int]] = field(default_factory=dict)
    doubtful: set[int] = field(default_factory=set)  # from a bare division, which may have dropped its remainder

    def deny(self, divisor: int) -> None:
        self.factors.pop(divisor, None)
        self.products = {terms: span for terms, span in self.products.items() if str(divisor) not in terms}


class _Reader:
    def __init__(self, n: int, text: Text) -> None:
        self.n, self.text, self.found = n, text, _Found()
        self.stances = spoken(text)
        self.lower = self.previous = ""
        self.offset = 0
        self.latest: list[int] = []  # the factors that the last sentence to give any added
        self.remainder_column: int | None = None
        self.listing = False  # the line before announced a list of factors

    def take(self, found: list[Number], *, firm: bool = True) -> None:
        for number in found:
            if number.value not in (0, 1, self.n):
                if firm:
                    self.found.doubtful.discard(number.value)
                elif number.value not in self.found.factors:
                    self.found.doubtful.add(number.value)
                self.found.factors.setdefault(number.value, number.moved(self.offset))

    def read(self) -> None:
        for sentence in self.text.sentences:
            self.previous, self.lower, self.offset = self.lower, lowered(sentence.text), sentence.start
            if self.latest and RETRACTION.search(self.lower):
                for divisor in self.latest:
                    self.found.deny(divisor)
            known = len(self.found.factors)
            if "prime" in self.lower or "composite" in self.lower:
                self.stances += self.verdicts()
            self.lists()
            if _HINT.search(self.lower):
                self.statements()
                self.divisions()
                self.products()
            self.latest = list(self.found.factors)[known:] if len(self.found.factors) < 200 else []

    def verdicts(self) -> Iterator[Stance]:
        lower = self.lower
        for match in _VERDICT.finditer(lower):
            before = lead_up(lower, match.start())
            if supposed(lower, match.start()) or _CONDITION_AFTER.match(lower, match.end()):
                continue
            if re.search(r"\b(?:would|could|might|may|for \S+ to|otherwise)\b", before[-30:]):
                continue
            if match["alone"] and (self.offset and re.search(r"\d", lower) and str(self.n) not in lower):
                continue
            if match["alone"] or subject_is(self.n, lower, match.start()):
                denied = bool(NEGATION.search(before[-14:] + match[0]))
                yield Stance(
                    self.offset + match.start(), as_answer(((match["word"] or match["alone"]) == "prime") != denied)
                )

    def statements(self) -> None:
        lower = self.lower
        for pattern, hint in (
            (_DIVISIBLE, "divi|multiple"),
            (_NAMED, "factor|divis|product"),
            (_DIVIDES, "factor|divisor|divide|go"),
        ):
            for match in pattern.finditer(lower) if re.search(hint, lower) else ():
                if supposed(lower, match.start()) or not self.about_n(match):
                    continue
                listed = numbers(lower, *match.span("list"), ceiling=self.n)
                if NEGATION.search(lead_up(lower, match.start()) + match[0]):
                    for number in listed if pattern is not _NAMED else ():
                        self.found.deny(number.value)
                elif not re.match(
                    r" ?(?:\?|[:|] ?no\b|[=÷/^]|[×x*] ?\d|(?:is|are)(?: not|n't)|would|will|digits)",
                    lower[match.end() :][:12],
                ):
                    self.take(listed)
        if (
            (match := _EVEN.search(lower))
            and not supposed(lower, match.start())
            and subject_is(self.n, lower, match.start())
        ):
            self.take([Number(2, *match.span("even"))], firm=False)
        if match := _TICKED.search(lower):
            self.take(numbers(lower, *match.span("by")))

    def about_n(self, match: re.Match[str]) -> bool:
        if match.re is _DIVISIBLE:
            return subject_is(self.n, self.lower, match.start())
        if match["of"]:
            return value(match["of"]) == self.n or value(match["of"]) in self.found.factors
        before = lead_up(self.lower, match.start())
        if re.search(r"\b(?:possible|potential|candidate|any|sum|digits?|for|need)\b|\bnext\b", before[-40:]):
            return False
        return not re.match(r" (?:the )?(?:sum|digits|result|difference)", self.lower[match.end() :][:12])

    def divisions(self) -> None:
        lower = self.lower
        for match in _DIVISION.finditer(lower):
            whole, by, result = value(match["whole"]), value(match["by"]), value(match["result"])
            rest = re.split(r";|\d ?[÷/] ?\d+ ?=", lower[match.end() :][:120])[0]
            if whole != self.n or by in (0, 1, self.n) or re.match(r"\W*if\b(?! (?:we|you))", lower):
                continue
            if match["mod"]:
                self.take(numbers(lower, *match.span("by")) if result == 0 else [])
            elif not _LEFT_OVER.search(rest):
                self.take(numbers(lower, *match.span("by")), firm=bool(_EXACT.search(rest)))
                span = self.offset + match.start(), self.offset + match.end()
                self.found.products.setdefault((str(by), str(result)), span)

    def products(self) -> None:
        lower = self.lower
        for match in PRODUCT.finditer(lower):
            before, after = lower[max(0, match.start() - 60) : match.start()], lower[match.end() :][:80]
            left = re.search(rf"({NUMBER}) ?(?:=|is|equals|is equal to) ?\(?$", before)
            right = re.match(
                rf"\)?,? ?(?:=|is|equals|which (?:is|equals)|gives(?: us)?|makes|is equal to) ?({NUMBER})", after
            )
            totals = {value(side[1]) for side in (left, right) if side}
            if re.match(r"\)? ?(?:[+−-] ?\(?\d|[≠≈<>]|!=|\.\d)", after) or re.search(
                r"[+−≠≈<>] ?\(?$|\d ?- ?\(?$|!= ?$", before
            ):
                continue
            if supposed(lower, match.start()) and self.n not in totals or re.match(r"\W*if\b(?! (?:we|you))", lower):
                continue
            if NEGATION.search(re.sub(r"(?:not|n't) (?:a )?prime|^no\b", "", lead_up(lower, match.start()))):
                continue
            if self.n in totals and right and _LEFT_OVER.match(after[right.end() :]):
                continue
            alone = not re.search(r"[a-z]{2}", before + after)
            announced = _FACTORING.search(before) or (alone and (_FACTORING.search(self.previous) or not self.previous))
            if self.n in totals or (announced and not totals):
                terms = product_terms(lower, *match.span())
                self.take([number for number, _ in terms])
                written = tuple(
                    f"{number.value}^{power}" if power > 1 else str(number.value) for number, power in terms
                )
                if set(written) != {"1", str(self.n)}:
                    self.found.products.setdefault(written, (self.offset + match.start(), self.offset + match.end()))
            elif left and value(left[1]) in self.found.factors:  # a factor, factored in its turn
                self.take([number for number, _ in product_terms(lower, *match.span())])

    def lists(self) -> None:
        """Factors set out down the page: under a heading, or in a table with a column of remainders."""
        lower = self.lower
        if self.listing and (match := _BULLET.match(lower) or re.match(rf"(?P<list>{LIST})\.?$", lower)):
            self.take(numbers(lower, *match.span("list"), ceiling=self.n))
            return
        self.listing = bool(
            lower.endswith(":")
            and re.search(r"\b(?:factors|divisors|divisible by)\b", lower)
            and not re.search(
                r"\b(?:check|test|try|possible|potential|if|not|no|up to|less than)\b", lead_up(lower, len(lower) - 1)
            )
        )
        if lower.startswith("|"):
            cells = [cell.strip() for cell in lower.split("|")]
            if column := next(
                (
                    i
                    for i, cell in enumerate(cells)
                    if re.search(r"remainder|\bmod\b|%", cell)
                    and not cell[0].isdigit()
                    or re.search(r"\d (?:mod|%) [a-z]", cell)
                ),
                None,
            ):
                self.remainder_column = column
            elif self.remainder_column and cells[self.remainder_column :][:1] == ["0"]:
                self.take([number for number in numbers(lower, 0, len(lower)) if number.value != self.n][:1])


def read(n: int, text: Text) -> Reading:
    reader = _Reader(n, text)
    reader.read()
    found = reader.found
    answer = final(reader.stances)
    if answer is None and not text.cut and set(found.factors) - found.doubtful:
        answer = "no"  # to give a factor is to say that the number is not prime
    for divisor in found.doubtful if answer != "no" else ():
        found.deny(divisor)
    factors = [
        Assertion(kind="factor", about=(str(number.value),), span=text.span(number.start, number.end))
        for number in found.factors.values()
    ]
    products = [
        Assertion(kind="product", about=(" × ".join(terms),), span=text.span(*span))
        for terms, span in found.products.items()
    ]
    return Reading(answer=answer, abstained=answer is None and abstains(text), assertions=(*factors, *products))
