"""How a reply looks once it is formatted. The layout lies over the text as written, which keeps every character.

So a mark's offsets hold, and CSS alone turns the formatted text back into the raw one.
"""

from itertools import groupby, pairwise

from markupsafe import Markup, escape

from ...records import Span
from ..html import span

SYNTAX = "sl-syntax"  # shown only in the raw text


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        self.styles = [""] * len(text)  # each character's classes
        self.symbols: dict[int, str] = {}  # what is shown in place of the syntax that starts here
        self.tags: dict[int, Markup] = {}  # of tables, by the character that they precede

    @property
    def formatted(self) -> bool:
        return any(self.styles)

    def style(self, start: int, end: int, name: str) -> None:
        self.styles[start:end] = [held if name in held else f"{held} {name}" for held in self.styles[start:end]]

    def hide(self, start: int, end: int, symbol: str = "") -> None:
        self.style(start, end, SYNTAX)
        if symbol:
            self.symbols[start] = symbol

    def tag(self, at: int, html: str) -> None:
        self.tags[at] = self.tags.get(at, Markup()) + Markup(html)

    def shows(self, where: Span) -> bool:
        places = range(max(0, where[0]), min(where[1], len(self.text)))
        return any(at in self.symbols or (SYNTAX not in self.styles[at] and self.text[at].strip()) for at in places)

    def html(self, start: int, end: int) -> Markup:
        """A stretch that has no tag inside it."""
        pieces: list[Markup] = []
        for classes, run in groupby(self.styles[start:end]):
            stop = start + len(list(run))
            inner = [at for at in range(start + 1, stop) if at in self.symbols] if SYNTAX in classes else []
            for first, last in pairwise([start, *inner, stop]):
                if symbol := self.symbols.get(first):
                    pieces.append(span(classes.replace(SYNTAX, "sl-symbol").strip(), symbol))
                words = self.text[first:last]
                pieces.append(span(classes.strip(), words) if classes else escape(words))
            start = stop
        return Markup("".join(pieces))
