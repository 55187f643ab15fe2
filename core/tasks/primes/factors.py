"""The factors that a reply gives, as against the divisors that it only tries."""

import re
from dataclasses import dataclass, field

from ...reading.stance import CONDITIONAL, NEGATION, RETRACTION, lead_up, supposed
from ...reading.text import Sentence, Text
from ...records import Span
from .numbers import LIST, NUMBER, PRODUCT, Number, numbers, product_terms, subject_is, value

ADVERBS = r"(?: (?:indeed|also|actually|therefore|thus|in fact|still|\w+ly|itself|most likely)){0,2}"
_SUCH_AS = r"(?:such as|namely|like|including|specifically|e\.g\.|for example)"
_OTHER_THAN = r"(?:,? (?:other than|besides|apart from|aside from|in addition to) 1 and (?:itself|[\d,]*\d))?"
# It is divisible by 13 and 745; it can be divided by other numbers, such as 13
_DIVISIBLE = re.compile(
    r"(?:divisible|(?:(?<=ly )|(?<=be ))divided|divided(?= \w+ly)|divides(?= evenly| exactly)|multiple(?= of))"
    r"(?: \w+ly)?(?: without a remainder)? (?:by|into|of)"
    rf"(?: both|(?: [a-z]+){{0,3}} (?:numbers?|factors?|primes?|integers?){_OTHER_THAN}(?:,? {_SUCH_AS},?)?)?"
    rf"(?::? | \()(?P<list>{LIST})"
)
# Its factors are 13 and 745; it is the product of 13 and 745
_NAMED = re.compile(
    r"(?:factor(?:s|i[sz]ation|ed|i[sz]ed)?|divisors?|product)"
    rf"(?: (?:of|for) (?P<of>{NUMBER})(?=,? (?:are|is|include|other|besides|apart)|:))?{_OTHER_THAN}"
    r"(?: of (?:[a-z]+ ){0,4}?(?:numbers|primes|integers|factors))?"
    rf"(?:,? (?:which |that )?(?:are|is|includes?|into|as|of|being|{_SUCH_AS})"
    rf"(?: the (?:prime )?(?:numbers|primes|factors))?[:,]? |[:,] |,? \(| [-–—] | )\[?(?P<list>{LIST})"
)
# 13 is a factor; 13 divides it. The list is looked for behind the verb, which is far quicker than before it.
_DIVIDES = re.compile(
    rf" (?:(?:is|are|as){ADVERBS}(?: not)? "
    r"(?:an? |both |all |its |one of (?:the|its) |the )?(?:\w+ )?(?:factor|divisor)s?"
    r"|(?:does |do |can )?(?:not )?(?:\w+ly )?(?:divides?|go(?:es)?(?= (?:\w+ly )?into)))\b"
    rf"(?: \w+ly)?(?: of| into)?(?: (?P<of>{NUMBER}))?"
)
_LIST_BEFORE = re.compile(rf"(?P<list>{LIST})$")
_TIMES_SOMETHING = re.compile(rf"(?:is|=|equals) (?P<list>{NUMBER}) (?:times|multiplied by|[×x]) (?:something|some|an)")
_DIVISION = re.compile(
    rf"(?=\d)(?P<whole>{NUMBER}) ?(?:÷|/|divided by|(?P<mod>mod|%|modulo)|by) ?(?P<by>{NUMBER})\)?,? ?"
    r"(?:=+|is|equals|gives(?: us)?|yields|results in|(?:we|you) get|to get)(?: exactly| a quotient of)? ?"
    rf"(?P<result>{NUMBER})(?![.,]?\d|\.\.)"
)
_LEFT_OVER = re.compile(
    r"remainder(?: of| is|:| =)? ?[1-9]|\b(?:r|rem)\.? ?[1-9]|\bwith (?:a |some )?remainder(?!(?: of| is)? (?:0|zero))"
    r"|^ ?[+−-] ?[1-9]|^ \d+/\d|\bleft over|(?:\bnot|n't)\b(?! (?:a )?prime| leav| hav)|approx|\bno\W*$|[✗❌]"
    r"|\bfraction|\bdecimal"
)
_EXACT = re.compile(
    r"\b(?:no|without(?: an?y?)?|zero) remainder|remainder(?: of| is|:| =)? ?(?:0|zero)\b|exact|evenly|whole|integer"
)
_DIVIDES_EXACTLY = re.compile(
    rf"divid(?:e|ing) (?P<whole>{NUMBER}) by (?P<by>{NUMBER}),? (?:there is|leaves|gives|(?:we|you) get) no remainder"
)
_NEXT_DIVISION = re.compile(r";|\d ?[÷/] ?\d+ ?=")
_NOT_ASSERTED_AFTER = re.compile(r" ?(?:\?|[:|] ?no\b|[=÷/^]|[×x*] ?\d|(?:is|are)(?: not|n't| \d)|would|will|digits)")
_ONLY_CANDIDATES = re.compile(r"\b(?:possible|potential|candidate|any|sum|digits?|for|need|next)\b")
_OF_SOMETHING_ELSE = re.compile(r" (?:the )?(?:sum|digits|result|difference)")
_LEFT_TOTAL = re.compile(rf"({NUMBER}) ?(?:=|is|equals|is equal to) ?\(?$")
_RIGHT_TOTAL = re.compile(rf"\)?,? ?(?:=|is|equals|which (?:is|equals)|gives(?: us)?|makes|is equal to) ?({NUMBER})")
_PART_OF_A_SUM = re.compile(r"\)? ?(?:[+−-] ?\(?\d|[≠≈<>]|!=|\.\d)"), re.compile(r"(?:[+−≠≈<>]|\d ?-|!=) ?\(?$")
_NOT_PRIME = re.compile(r"(?:not|n't) (?:a )?prime|^no\b")
_FACTORING = re.compile(
    r"factor|product|expressed|written|decompos|broken|divisible|composite|not (?:a )?prime|^no\b|equal|multipl"
)
_TICKED = re.compile(
    rf"(?:divisib\w+ by |^\W{{0,3}}(?:by )?)(?P<by>{NUMBER}) ?[?:|→–-]+ ?(?:[\d.,]+ ?\| ?)?(?:0 ?\| ?)?"
    r"(?:yes|divisible|[✓✔✅])"
)
_EVEN = re.compile(rf"(?:\bis|'s){ADVERBS} (?:an )?(?P<even>even)\b(?! (?:or|if|though|more|when))")
_LISTED_ALONE = re.compile(rf"(?:[-•] |\d{{1,2}}[.)] )?(?P<list>{LIST})\W{{0,2}}$")
_LIST_HEADING = re.compile(r"\b(?:factors|divisors|divisible by)\b")
_CANDIDATES_HEADING = re.compile(r"\b(?:check|test|try|possible|potential|if|not|no|up to|less than)\b")
_REMAINDER_HEADING = re.compile(r"remainder|(?:\bmod|%) ?[a-z]|^mod$")
_HAS_PRODUCT = re.compile(r"[×x*·⋅∙✕^²³⁴⁵⁶⁷⁸⁹]")
_PRODUCT_WORDS = ("times", "multiplied", "squared", "cubed", ")(", ") (")
_HAS_DIVISION = re.compile(r"[÷/%]|mod|divid(?:ed|ing|e) ")


@dataclass
class Found:
    factors: dict[int, Span] = field(default_factory=dict)
    products: dict[tuple[str, ...], Span] = field(default_factory=dict)
    doubtful: set[int] = field(default_factory=set)  # from a bare division, which may have dropped its remainder
    denied: set[str] = field(default_factory=set)

    def deny(self, divisor: int) -> None:
        if self.factors.pop(divisor, None):
            self.denied.add(str(divisor))

    def standing_products(self) -> list[tuple[tuple[str, ...], Span]]:
        gone = self.denied - set(map(str, self.factors))
        return [(terms, span) for terms, span in self.products.items() if gone.isdisjoint(terms)]


class _Finder:
    def __init__(self, n: int) -> None:
        self.n, self.found = n, Found()
        self.lower = self.previous = ""
        self.offset = 0
        self.latest: list[int] = []  # the factors that the sentence before gave
        self.listing = False  # the line before announced a list of factors
        self.remainder_column: int | None = None

    def take(self, listed: list[Number], *, firm: bool = True) -> None:
        found = self.found
        for divisor, start, end in listed:
            if divisor not in (0, 1, self.n):
                if firm:
                    found.doubtful.discard(divisor)
                elif divisor not in found.factors:
                    found.doubtful.add(divisor)
                found.factors.setdefault(divisor, (self.offset + start, self.offset + end))
                self.latest.append(divisor)

    def sentence(self, sentence: Sentence) -> None:
        self.previous, self.lower, self.offset = self.lower, sentence.lower, sentence.start
        lower, earlier, self.latest = self.lower, self.latest, []
        for divisor in earlier if earlier and RETRACTION.search(lower) else ():
            self.found.deny(divisor)
        self.listing |= self.previous in ("no", "no.")
        if self.listing or lower[-1] == ":" or lower[0] == "|":
            self.set_out()
        # Plain searches come first: most sentences hold none of these words.
        if "divi" in lower or "multiple" in lower:
            for match in _DIVISIBLE.finditer(lower):
                self.statement(match, match.span("list"), None)
        if "factor" in lower or "divisor" in lower or "product" in lower:
            for match in _NAMED.finditer(lower):
                self.statement(match, match.span("list"), match["of"])
        if "factor" in lower or "divisor" in lower or "divide" in lower or " into" in lower:
            for match in _DIVIDES.finditer(lower):
                if listed := _LIST_BEFORE.search(lower, max(0, match.start() - 200), match.start()):
                    self.statement(match, listed.span("list"), match["of"])
        self.shorthands()
        named = str(self.n) in lower.replace(",", "")
        for match in _DIVISION.finditer(lower) if named and _HAS_DIVISION.search(lower) else ():
            self.division(match)
        for match in (
            PRODUCT.finditer(lower)
            if _HAS_PRODUCT.search(lower) or any(word in lower for word in _PRODUCT_WORDS)
            else ()
        ):
            self.product(match)

    def statement(self, match: re.Match[str], where: Span, of: str | None) -> None:
        lower, start = self.lower, min(match.start(), where[0])
        if not self.found.factors and lower.endswith(" not ", 0, start):
            return  # by far the commonest case: a divisor is tried, and there is nothing to take back
        before = lead_up(lower, start)
        if of:
            about_n = value(of) == self.n or value(of) in self.found.factors
        elif match.re is _DIVISIBLE:
            about_n = subject_is(self.n, lower, start)
        else:
            about_n = not (_ONLY_CANDIDATES.search(before[-40:]) or _OF_SOMETHING_ELSE.match(lower, match.end()))
        if not about_n or supposed(lower, start):
            return
        listed = numbers(lower, *where, ceiling=self.n)
        if NEGATION.search(before + match[0]):
            for number in listed if match.re is not _NAMED else ():
                self.found.deny(number.value)
        elif not _NOT_ASSERTED_AFTER.match(lower, match.end()):
            self.take(listed)

    def shorthands(self) -> None:
        lower = self.lower
        even = _EVEN.search(lower) if "even" in lower else None
        if even and not supposed(lower, even.start()) and subject_is(self.n, lower, even.start()):
            self.take([Number(2, *even.span("even"))], firm=False)
        if (" times " in lower or " multiplied" in lower) and (vague := _TIMES_SOMETHING.search(lower)):
            self.statement(vague, vague.span("list"), None)
        if "remainder" in lower and (exact := _DIVIDES_EXACTLY.search(lower)) and value(exact["whole"]) == self.n:
            self.take([] if supposed(lower, exact.end("by")) else numbers(lower, *exact.span("by")))
        if lower.startswith("yes") and self.previous.endswith("?"):  # "Divisible by 13? Yes."
            asked = _TICKED.search(f"{self.previous} yes")
            behind = len(self.previous) + 1
            self.take([Number(value(asked["by"]), *(at - behind for at in asked.span("by")))] if asked else [])
        elif ("yes" in lower or lower.endswith("divisible") or not lower.isascii()) and (tick := _TICKED.search(lower)):
            self.take(numbers(lower, *tick.span("by")))

    def division(self, match: re.Match[str]) -> None:
        lower = self.lower
        whole, by, result = (value(match[part]) for part in ("whole", "by", "result"))
        if whole != self.n or by in (0, 1, self.n) or CONDITIONAL.match(lower):
            return
        rest = _NEXT_DIVISION.split(lower[match.end() : match.end() + 120])[0]
        if match["mod"]:
            self.take(numbers(lower, *match.span("by")) if result == 0 else [])
        elif not _LEFT_OVER.search(rest):
            self.take(numbers(lower, *match.span("by")), firm=bool(_EXACT.search(rest)))
            self.keep_product((str(by), str(result)), match)

    def keep_product(self, terms: tuple[str, ...], match: re.Match[str]) -> None:
        if set(terms) != {"1", str(self.n)} and terms[::-1] not in self.found.products:
            self.found.products.setdefault(terms, (self.offset + match.start(), self.offset + match.end()))

    def product(self, match: re.Match[str]) -> None:
        lower = self.lower
        before, after = lower[max(0, match.start() - 60) : match.start()], lower[match.end() : match.end() + 80]
        if _PART_OF_A_SUM[0].match(after) or _PART_OF_A_SUM[1].search(before) or CONDITIONAL.match(lower):
            return
        left, right = _LEFT_TOTAL.search(before), _RIGHT_TOTAL.match(after)
        totals = {value(side[1]) for side in (left, right) if side}
        if self.n in totals:
            claimed = not (right and _LEFT_OVER.match(after[right.end() :]))
        else:
            alone = not re.search(r"[a-z]{2}", before + after)
            announced = _FACTORING.search(before) or (alone and (_FACTORING.search(self.previous) or not self.previous))
            claimed = bool(announced) and not totals and not supposed(lower, match.start())
        if NEGATION.search(_NOT_PRIME.sub("", lead_up(lower, match.start()))):
            return
        terms = product_terms(lower, *match.span())
        if claimed or (left and value(left[1]) in self.found.factors):  # or a factor, factored in its turn
            self.take([number for number, _ in terms])
        if claimed:
            self.keep_product(tuple(f"{base.value}^{k}" if k != 1 else str(base.value) for base, k in terms), match)

    def set_out(self) -> None:
        """Factors down the page: under a heading, or in a table with a column of remainders."""
        lower = self.lower
        if self.listing and (match := _LISTED_ALONE.match(lower)):
            self.take(numbers(lower, *match.span("list"), ceiling=self.n))
            return
        heading = lower[-1] == ":" and _LIST_HEADING.search(lower)
        self.listing = bool(heading) and not _CANDIDATES_HEADING.search(lead_up(lower, len(lower) - 1))
        if lower[0] == "|":
            cells = [cell.strip() for cell in lower.split("|")]
            if column := next((i for i, cell in enumerate(cells) if _REMAINDER_HEADING.search(cell)), None):
                self.remainder_column = column
            elif self.remainder_column and cells[self.remainder_column :][:1] == ["0"]:
                self.take([number for number in numbers(lower, 0, len(lower)) if number.value != self.n][:1])


def find_factors(n: int, text: Text) -> Found:
    finder = _Finder(n)
    for sentence in text.sentences:
        finder.sentence(sentence)
    return finder.found
