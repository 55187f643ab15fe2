"""Equations that are written along a line, or carried on from one line to the next."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .arithmetic import value
from .notation import NUMBER, Equation, digits_of

_TOKEN = re.compile(
    rf"""(?P<number>(?<![\w.]){NUMBER}(?![\w%!]|[.,]\d|\.\.\.|…|\ (?:thousand|\w+illion|hundred|tens)\b))
    | (?P<inexact>\d[\w.,%!]*(?<![.,]))
    | (?P<rule>[-=]{{3,}}) | (?P<bullet>^\ *-(?=\ )) | (?P<other>[<>!]=|=>|->) | (?P<equals>=)
    | (?P<says>(?:(?:[,:]\ )?(?:which|this|that)\ |,\ we\ )?\b(?:equals|is\ equal\ to|is|gives(?:\ us)?|yields|
        (?:to\ )?get|results\ in)\b:?(?=\s{{1,4}}\d)|→(?=\ ?\d))
    | (?P<onward>\bmultiply(?:ing)?\ (?:(?:th\w+\ )?(?:previous\ )?(?:result|product)\ |(?:this|that|it)\ )?by(?=\ \d))
    | (?P<sign>[-+×÷^]) | (?P<open>[(\[]) | (?P<close>[)\]])
    | (?P<colon>:(?=\s{{1,9}}=)) | (?P<word>[^\W\d]\w*|\S)""",
    re.X | re.M,
)
_MORE_TERMS = re.compile(r"(?: ?\([^()\n]{1,60}\)| [a-z]{1,20})? ?[+×] ?[\d(]|\s{1,40}\+")
_OPERAND_ENDS, _OPERAND_STARTS = ("number", "inexact", "close"), ("number", "inexact", "open")


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def _goes_on(signs: str, last: Token, token: Token) -> bool:
    gap = signs[last.end : token.start]
    if last.kind in _OPERAND_ENDS and token.kind in _OPERAND_STARTS:
        return "\n" not in gap and (token.kind != "open" or not gap or last.kind == "close")
    if "\n" in gap and token.kind == "sign":  # "+ 4 × 20 = 80" is a line of its own
        return "=" not in signs[token.end : token.end + 300].partition("\n")[0] and last.kind != "equals"
    return True


def _runs(signs: str) -> Iterator[list[Token]]:
    """Stretches of arithmetic with no word in them."""
    run: list[Token] = []
    for found in _TOKEN.finditer(signs):
        token = Token(found.lastgroup or "", found[0], *found.span())
        if token.kind == "colon":
            continue
        ends = token.kind in ("word", "rule", "bullet", "other")
        if run and (ends or token.kind == "onward" or not _goes_on(signs, run[-1], token)):
            yield run
            run = []
        run += [] if ends else [token]
    if run:
        yield run


def _balanced(side: Sequence[Token]) -> Sequence[Token]:
    """Without the brackets of the prose around it."""
    if len(side) > 1 and side[0].kind == "close" and side[1].kind != "sign":  # "a) 6 × 7"
        side = side[1:]
    opened: list[int] = []
    for i, token in enumerate(side):
        if token.kind == "open":
            opened.append(i)
        elif token.kind == "close":
            if not opened:
                return side[:i]
            opened.pop()
    if not opened:
        return side
    return side[: opened[0]] if opened[-1] == len(side) - 1 else side[opened[-1] + 1 :]


def _written(side: Sequence[Token]) -> str:
    parts = []
    for i, token in enumerate(side):
        if i and side[i - 1].kind in _OPERAND_ENDS and token.kind == "open":
            parts.append("×")
        spelled = {"open": "(", "close": ")", "inexact": "?"}.get(token.kind, token.text)
        parts.append(digits_of(token.text) if token.kind == "number" else spelled)
    written = " ".join(parts).replace("( ", "(").replace(" )", ")").replace(" ^ ", "^")
    return written[1:-1] if re.fullmatch(r"\([^()]*\)", written) else written


def _sides(run: Sequence[Token]) -> tuple[list[Sequence[Token]], list[str]]:
    """The expressions of a run, and the kind of token that stands between each two."""
    links = [i for i, token in enumerate(run) if token.kind in ("equals", "says")]
    sides = [_balanced(run[start + 1 : end]) for start, end in pairwise([-1, *links, len(run)])]
    return sides, [run[i].kind for i in links]


def _link(left: Sequence[Token], right: Sequence[Token], kind: str, *, unsure: bool) -> Iterator[Equation]:
    if left and left[0].text in "+-":  # a dash, or a sum that began with words
        left, unsure = left[1:], True
    if right and right[-1].kind == "sign":  # "12 + the carry"
        right, unsure = right[:-1], True
    first, second = _written(left), _written(right)
    worth, stated = value(first), value(second)
    if worth is None or stated is None or first == second or (first.isdigit() and second.isdigit()):
        return
    if kind == "says" and not (second.isdigit() and abs(len(second) - len(str(worth))) < 2):
        return  # "the last digit of 12 × 34 is 8"
    if first.startswith(f"{second} + ") and " + " in second:
        return  # "1 + 2 + 3 = 1 + 2 = 3" begins to add piece by piece
    if worth != stated and right[0].kind == "number" and int(digits_of(right[0].text)) == worth:
        right, second = right[:1], digits_of(right[0].text)  # "6 × 7 = 42 + 3 = 45" goes on from its result
    if not first.isdigit():
        yield Equation(first, second, left[0].start, right[-1].end, unsure)
    elif not second.isdigit() and (worth == stated or len(first) > 2):  # "Row 1 = 6 × 7" has a label
        yield Equation(second, first, left[0].start, right[-1].end, unsure)


def in_lines(signs: str, terms: set[str]) -> Iterator[Equation]:
    """ "Multiply by 7" takes up the result before it, where 7 is one of the question's numbers."""
    result, bare_end = "", -1
    for run in _runs(signs):
        sides, links = _sides(run)
        if run[0].kind == "onward":
            if result and len(sides[0]) == 2 and digits_of(sides[0][1].text) in terms:
                sides[0] = [run[0]._replace(kind="number", text=result), run[0]._replace(text="×"), sides[0][1]]
            else:
                sides[0] = []
        # Under another expression, it may be only the last row of a sum.
        stacked = bare_end >= 0 and not signs[bare_end : run[0].start].strip(" \n-•")
        for i, (left, right) in enumerate(pairwise(sides)):
            unsure = bool(stacked and not i and left and right) and "\n" in signs[left[-1].end : right[0].start]
            for equation in _link(left, right, links[i], unsure=unsure):
                result = equation.right if equation.right.isdigit() else ""
                yield equation._replace(unsure=True) if _MORE_TERMS.match(signs, equation.end) else equation
        bare_end = -1 if links else run[-1].end
