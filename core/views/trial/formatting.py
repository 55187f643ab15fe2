"""Finds a reply's Markdown and LaTeX. Links, images and HTML stay text, and list numbers stay as they were written."""

import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from .formulas import typeset
from .layout import Layout

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST = 60_000  # a longer text stays raw
_MAY_FORMAT = re.compile(r"[*`#|$\\]|</?(?:response|think)>|^ *- |^---", re.M)
# What Markdown must not read, in order of precedence. Code is passed over.
_APART = re.compile(
    r"""(?P<code>^[ ]{0,8}```(?s:.*?)(?:^[ ]{0,8}```|\Z) | `[^`\n]{1,300}`)
      | (?P<display>\\\[(?s:(?!\\\[).){1,4000}?\\\] | \\\((?:(?!\\\().){1,1000}?\\\) | \$\$[^$]{1,4000}\$\$)
      | (?P<inline>(?<![\w$])\$(?![\s$])(?:(?=[^$\n]{0,300}\\)|(?![^$\n]{0,300}?\s[A-Za-z]{2}))
          [^$\n]{1,300}(?<![\s\\*(-])\$(?![\w$]))
      | (?P<boxed>\\boxed\{(?:[^{}\n]|\{[^{}\n]{0,200}\}){1,300}\})
      | (?P<escaped>\\[*$|\#_`]) | (?P<wrapper></?(?:response|think)>)
      | (?<=[^\W_]|\))\*+(?=[^\W_]|\() | (?<=[\d)][ ])\*(?=[\d(]) | (?<=\d)\*(?=[ ][\d(]) | _+""",
    re.X | re.M,
)
_FENCES = {"display": 2, "inline": 1, "boxed": 0}
_EMPHASIS = {"strong": "sl-strong", "em": "sl-em"}


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["heading", "list", "table", "fence", "hr", "emphasis", "backticks", "newline"])


def _masked(layout: Layout) -> str:
    """The text at the same length, with letters in place of formulas, multiplication signs and underscores."""

    def mask(found: re.Match[str]) -> str:
        if found.lastgroup == "code":
            return found[0]
        if found.lastgroup in _FENCES:
            typeset(layout, *found.span(), _FENCES[found.lastgroup])
        elif found.lastgroup == "escaped":
            layout.hide(found.start(), found.start() + 1)
        elif found.lastgroup == "wrapper":
            layout.hide(*found.span())
            return " " * len(found[0])
        return "x" * len(found[0])

    return re.sub("[\r\0]", " ", _APART.sub(mask, layout.text))


class _Markdown:
    """The parser gives lines but no columns, so each token is found in the text, after the one before it."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.text, self.at = layout, _masked(layout), 0
        self.lines = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def _next(self, words: str) -> tuple[int, int]:
        start = self.text.index(words, self.at)
        self.at = start + len(words)
        return start, self.at

    def _line(self, number: int) -> tuple[int, int]:
        return self.lines[number], self.lines[number + 1] - 1

    def _inline(self, tokens: "list[Token]") -> None:
        opened = []
        for token in tokens:
            if token.type == "text":
                self._next(token.content)
            elif token.type == "code_inline":
                before = self._next(token.markup)
                for word in token.content.split():
                    self._next(word)
                after = self._next(token.markup)
                self.layout.hide(*before)
                self.layout.hide(*after)
                self.layout.style(before[1], after[0], "sl-code")
            elif token.tag in _EMPHASIS:
                start, end = self._next(token.markup)
                self.layout.hide(start, end)
                if token.nesting > 0:
                    opened.append(end)
                else:
                    self.layout.style(opened.pop(), start, _EMPHASIS[token.tag])

    def _table(self, first: int, last: int) -> None:
        """Every cell of a row is kept, even one that has no heading."""
        layout = self.layout
        layout.tag(self.lines[first], '<div class="sl-grid"><table>')
        for number in (first, *range(first + 2, last)):
            (start, end), cell = self._line(number), "th" if number == first else "td"
            stop = min(self.lines[number + 1 + (number == first)], len(self.text))  # a header takes its rule along
            layout.tag(start, f"<tr><{cell}>")
            for bar in re.compile(r" *\| *").finditer(self.text, start, end):
                layout.hide(*bar.span())
                if start < bar.start() and bar.end() < end:
                    layout.tag(bar.end(), f"</{cell}><{cell}>")
            layout.hide(end, stop)
            layout.tag(stop, f"</{cell}></tr>")
        layout.tag(min(self.lines[last], len(self.text)), "</table></div>")

    def _block(self, token: "Token", first: int, last: int) -> None:
        layout, (start, end) = self.layout, self._line(first)
        self.at = max(self.at, start)
        match token.type:
            case "list_item_open":
                marker = self._next(token.info + token.markup)
                if token.markup in "*-" and re.match(r" +[^\d\s]", self.text[self.at : self.at + 9]):
                    layout.hide(*marker, "•")  # before a number it may be an operator
            case "heading_open":
                marker = self._next(token.markup)
                layout.hide(marker[0], min(end, marker[1] + 1))
                layout.style(marker[1], end, "sl-strong")
            case "hr" if self.text.endswith("\n\n", 0, start):  # right under a line, it may rule off a sum
                layout.hide(start, end, "⸺")
            case "fence":
                self.at = min(self.lines[last], len(self.text))
                layout.style(start, self.at, "sl-code")
            case "table_open":
                self._table(first, last)

    def read(self) -> None:
        for token in _parser().parse(self.text):
            if token.map:
                self._block(token, *token.map)
            self._inline(token.children or [])


def laid_out(text: str) -> Layout:
    layout = Layout(text)
    if len(text) <= LONGEST and _MAY_FORMAT.search(text):
        try:
            _Markdown(layout).read()
        except ValueError:  # the parser rewrote a token's words, so that they cannot be found
            return Layout(text)
    return layout
