"""The factors and products that a reply mentions, each with the mood in which it is said."""

import re

from ...reading.clauses import Clauses, Mood
from ...reading.evidence import Mention
from ...reading.text import Sentence
from ...records import Span
from . import wordings
from .numbers import PRODUCT, Number, numbers, product_terms, subject_is, value

BARE = "The reply may have dropped this division's remainder, and not mean that it is exact."
_NOT_A_LIST = re.compile(r" ?(?:[=÷/^]|[×x*] ?\d|(?:is|are)(?: not|n't| \d)|would|will|digits)")
_ONLY_CANDIDATES = re.compile(r"\b(?:possible|potential|candidate|any|sum|digits?|for|next)\b")
_OF_SOMETHING_ELSE = re.compile(r" (?:the )?(?:sum|digits|result|difference)")
_MAY_NAME = re.compile("factor|divisor|product| into|break")
_MAY_DIVIDE = re.compile("factor|divisor|divide| go| works| fits")
_HAS_PRODUCT = re.compile(r"[×x*·⋅∙✕^²³⁴⁵⁶⁷⁸⁹]|times|multiplied|squared|cubed|\) ?\(")
_HAS_DIVISION = re.compile(r"[÷/%]|mod|divid(?:ed|ing|e) ")


class _Finder:
    def __init__(self, n: int, clauses: Clauses) -> None:
        self.n, self.clauses = n, clauses
        self.found: list[Mention] = []
        self.factors: set[int] = set()  # those asserted so far
        self.lower = self.previous = ""
        self.offset = 0
        self.listing = False  # the line before announced a list of factors
        self.remainder_column: int | None = None

    def mood(self, start: int, end: int) -> Mood:
        return self.clauses.at(self.offset + start, self.offset + end).mood

    def worked(self, start: int, end: int) -> Mood:
        """Of a sum that is worked out. To try a division and get a result is to assert the result."""
        mood = self.mood(start, end)
        return "asserted" if mood in ("tried", "needed", "asked") and not self.lower.endswith("?") else mood

    def take(self, listed: list[Number], mood: Mood = "asserted", doubt: str = "") -> None:
        for divisor, start, end in listed:
            if divisor not in (0, 1, self.n):
                self.found.append(
                    Mention("factor", (str(divisor),), self.offset + start, self.offset + end, mood, doubt)
                )
                self.factors |= {divisor} if mood == "asserted" else set()

    def keep_product(self, terms: list[str], match: re.Match[str], mood: Mood, doubt: str = "") -> None:
        if set(terms) != {"1", str(self.n)}:
            start, end = (self.offset + at for at in match.span())
            self.found.append(Mention("product", (" × ".join(terms),), start, end, mood, doubt))

    def sentence(self, sentence: Sentence) -> None:
        self.previous, self.lower, self.offset = self.lower, sentence.lower, sentence.start
        lower = self.lower
        self.listing |= self.previous in ("no", "no.")
        if self.listing or lower[-1] == ":" or lower[0] == "|":
            self.set_out()
        # Plain searches come first: most sentences hold none of these words.
        if "divi" in lower or "multiple" in lower:
            for match in wordings.DIVISIBLE.finditer(lower):
                self.statement(match, match.span("list"), None)
        if _MAY_NAME.search(lower):
            for match in wordings.NAMED.finditer(lower):
                self.statement(match, match.span("list"), match["of"])
        if _MAY_DIVIDE.search(lower):
            for match in wordings.DIVIDES.finditer(lower):
                if listed := wordings.LIST_BEFORE.search(lower, max(0, match.start() - 200), match.start()):
                    self.statement(match, listed.span("list"), match["of"])
        self.shorthands()
        named = str(self.n) in lower.replace(",", "")
        for match in wordings.DIVISION.finditer(lower) if named and _HAS_DIVISION.search(lower) else ():
            self.division(match)
        for match in PRODUCT.finditer(lower) if _HAS_PRODUCT.search(lower) else ():
            self.product(match)

    def statement(self, match: re.Match[str], where: Span, of: str | None) -> None:
        lower, start = self.lower, min(match.start(), where[0])
        if not self.factors and lower.endswith(" not ", 0, start):
            return  # by far the commonest case: a divisor is tried, and there is nothing to take back
        clause = self.clauses.at(self.offset + start, self.offset + match.end())
        if of:
            about_n = value(of) == self.n or value(of) in self.factors
        elif match.re is wordings.DIVISIBLE:
            about_n = subject_is(self.n, lower, start)
        else:
            elsewhere = _ONLY_CANDIDATES.search(clause.before[-40:]) or _OF_SOMETHING_ELSE.match(lower, match.end())
            about_n = not elsewhere and not (match.re is wordings.NAMED and of_another(self.n, clause.before))
        if not about_n or _NOT_A_LIST.match(lower, match.end()):
            return
        also = numbers(lower, *match.span("also")) if match.groupdict().get("also") else []
        mood = "tried" if clause.mood == "denied" and match.re is wordings.NAMED else clause.mood
        self.take([*numbers(lower, *where, ceiling=self.n), *also], mood)

    def shorthands(self) -> None:
        lower = self.lower
        if "even" in lower and (even := wordings.EVEN.search(lower)) and subject_is(self.n, lower, even.start()):
            self.take([Number(2, *even.span("even"))], self.mood(*even.span()), BARE)
        for listed in wordings.FROM_ONE.finditer(lower) if "1, " in lower else ():
            if (divisors := numbers(lower, *listed.span("list"), ceiling=self.n))[-1].value == self.n:
                self.take(divisors, self.mood(*listed.span()))
        if (" times " in lower or " multiplied" in lower) and (vague := wordings.TIMES_SOMETHING.search(lower)):
            self.statement(vague, vague.span("list"), None)
        for exact in wordings.DIVIDING.finditer(lower) if " by " in lower else ():
            if value(exact["whole"] or str(self.n)) == self.n and not re.search(r"\bnot\b|n't", exact[0]):
                mood = self.worked(exact.start(), exact.end("by"))
                self.take(numbers(lower, *exact.span("by")), mood)
        if lower.startswith("yes") and self.previous.endswith("?"):  # "Divisible by 13? Yes."
            asked = wordings.TICKED.search(f"{self.previous} yes")
            behind = len(self.previous) + 1
            self.take([Number(value(asked["by"]), *(at - behind for at in asked.span("by")))] if asked else [])
        elif "yes" in lower or lower.endswith("divisible") or not lower.isascii():
            tick = wordings.TICKED.search(lower)
            passed = tick and re.search(r"\b(?:no|not|odd|remainder)\b", lower[tick.end() :])
            # A tick says "divides" only under words that ask that.
            asks = tick and re.search(
                "divi|factor|remainder|mod",
                self.clauses.text.lower[max(0, self.offset - 400) : self.offset + tick.end()].rpartition("\n\n|")[2],
            )
            self.take(numbers(lower, *tick.span("by")) if tick and asks and not passed else [])

    def division(self, match: re.Match[str]) -> None:
        lower = self.lower
        whole, by, result = (value(match[part]) for part in ("whole", "by", "result"))
        if whole != self.n or by in (0, 1, self.n):
            return
        rest, divisor = wordings.NEXT_DIVISION.split(lower[match.end() : match.end() + 120])[0], match.span("by")
        if result if match["mod"] else wordings.LEFT_OVER.search(rest):
            self.take(numbers(lower, *divisor), "denied")
            return
        mood, doubt = self.worked(*match.span()), "" if match["mod"] or wordings.EXACT.search(rest) else BARE
        self.take(numbers(lower, *divisor), mood, doubt)
        if not match["mod"]:
            self.keep_product([str(by), str(result)], match, mood, doubt)

    def product(self, match: re.Match[str]) -> None:
        lower = self.lower
        before, after = lower[max(0, match.start() - 60) : match.start()], lower[match.end() : match.end() + 80]
        if wordings.SUM_AFTER.match(after) or wordings.SUM_BEFORE.search(before):
            return
        left, right = wordings.LEFT_TOTAL.search(before), wordings.RIGHT_TOTAL.match(after)
        totals = {value(side[1]) for side in (left, right) if side}
        terms = product_terms(lower, *match.span())
        written = [f"{base.value}^{k}" if k != 1 else str(base.value) for base, k in terms]
        factors, mood = [number for number, _ in terms], self.mood(*match.span())
        if self.n in totals:
            short = right and wordings.LEFT_OVER.match(after[right.end() :])
            mood = "denied" if short else self.worked(*match.span())
        elif left and value(left[1]) in self.factors:  # a factor, factored in its turn
            self.take(factors, mood)
            return
        elif totals:  # worked out again, it comes to something else
            self.keep_product(written, match, "denied")
            return
        else:
            alone = not re.search(r"[a-z]{2}", before + after)
            heading = alone and (wordings.FACTORING.search(self.previous) or not self.previous)
            if not (wordings.FACTORING.search(before) or heading) or of_another(self.n, before):
                return
            if mood == "denied" and re.search(r"(?:not|n't) (?:a )?prime", before):
                mood = "asserted"
        self.take(factors, mood if mood != "denied" else "tried")
        self.keep_product(written, match, mood)

    def set_out(self) -> None:
        """Factors down the page: under a heading, or in a table with a column of remainders."""
        lower = self.lower
        if self.listing and (match := wordings.LISTED_ALONE.match(lower)):
            self.take(numbers(lower, *match.span("list"), ceiling=self.n))
            return
        heading = wordings.LIST_HEADING.search(lower) if lower[-1] == ":" else None
        plain = heading and self.mood(heading.start(), len(lower) - 1) == "asserted"
        self.listing = bool(plain) and not wordings.CANDIDATES_HEADING.search(lower)
        if lower[0] == "|":
            cells = [cell.strip() for cell in lower.split("|")]
            if column := next((i for i, cell in enumerate(cells) if wordings.REMAINDER_HEADING.search(cell)), None):
                self.remainder_column = column
            elif self.remainder_column and re.fullmatch(r"0\W*", "".join(cells[self.remainder_column :][:1])):
                self.take([number for number in numbers(lower, 0, len(lower)) if number.value != self.n][:1])


def of_another(n: int, before: str) -> bool:
    """Whether the words before speak of some other number of about this size, such as a neighbour."""
    named = [number.value for number in numbers(before, 0, len(before)) if number.value > n / 2]
    return bool(named) and named[-1] != n


def find_factors(n: int, clauses: Clauses) -> list[Mention]:
    finder = _Finder(n, clauses)
    for sentence in clauses.sentences:
        finder.sentence(sentence)
    return finder.found
