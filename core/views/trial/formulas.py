"""LaTeX as Unicode. A formula with anything that cannot be shown faithfully stays as it was written."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from .layout import Layout

_TOKEN = re.compile(
    r"""(?P<environment>\\(?:begin|end)\{(?:align(?:ed)?|equation|gather(?:ed)?|split)\*?\})
      | \\(?P<command>[A-Za-z]+) | \\(?P<escaped>.) | [{}^_&]""",
    re.X | re.S,
)
# What pylatexenc's table lacks, or has as something other than one sign.
_SYMBOLS = {
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "displaystyle"), ""),
    **{"ne": "≠", "implies": "⟹", "iff": "⟺", "checkmark": "✓", "quad": "\u2003", "qquad": "\u2003\u2003"},
    **{"mod": " mod ", "bmod": " mod ", "gcd": "gcd"},
}
_ESCAPED = {**dict.fromkeys(",;: ", "\u2009"), "!": "", "|": "‖", **{sign: sign for sign in "{}%$&#_"}}
_STYLES = {
    **dict.fromkeys(("text", "textrm", "mathrm", "mathit", "textit", "operatorname"), ""),
    **dict.fromkeys(("textbf", "mathbf", "boldsymbol", "boxed"), "sl-strong"),
}
_ATOM = re.compile(r"(?:[\d.,]|\{,\})+|[A-Za-z]")
_DEEPEST = 20
_UNSEEN = "sl-unseen"  # but copied and read aloud, so that 10^3 does not become 103


class _Edit(NamedTuple):
    start: int
    end: int
    symbol: str = ""
    style: str | None = None  # None hides the stretch


class _Unsupported(Exception):
    pass


@lru_cache(maxsize=1024)
def _symbol(command: str) -> str | None:
    if command in _SYMBOLS:
        return _SYMBOLS[command]
    from pylatexenc.latex2text import get_default_latex_context_db

    shown = getattr(get_default_latex_context_db().get_macro_spec(command), "simplify_repl", None)
    is_sign = isinstance(shown, str) and len(shown) == 1 and not unicodedata.combining(shown)
    return shown if is_sign or shown == command else None


class _Formula:
    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.at, self.end = text, start, end
        self.edits: list[_Edit] = []
        self.depth, self.in_script, self.in_words = 0, False, False

    def read(self) -> None:
        """Up to the end of the formula, or of the group that it is in."""
        while token := _TOKEN.search(self.text, self.at, self.end):
            self.at = token.end()
            if token[0] == "}" and self.depth:
                return
            self._token(token)
        if self.depth:
            raise _Unsupported

    def _group(self, start: int, style: str = "", before: str = "", after: str = "", *, bracket: bool = False) -> None:
        """The braces that open here, with the syntax from `start` on. `bracket` is for all but one number or letter."""
        if not self.text.startswith("{", self.at, self.end) or self.depth == _DEEPEST:
            raise _Unsupported
        self.at = opened = self.at + 1
        self.depth += 1
        self.read()
        self.depth -= 1
        closed = self.at - 1
        if bracket and not _ATOM.fullmatch(self.text, opened, closed):
            before, after = f"{before}(", f"){after}"
        self.edits += [_Edit(start, opened, before), _Edit(closed, self.at, after), _Edit(opened, closed, style=style)]

    def _script(self, token: re.Match[str]) -> None:
        style = "sl-sup" if token[0] == "^" else "sl-sub"
        if self.in_script:
            raise _Unsupported
        if re.fullmatch(r"[^\W_](?!\w).?", self.text[self.at : min(self.end, self.at + 2)], re.S):
            self.edits += [_Edit(*token.span(), token[0]), _Edit(self.at, self.at + 1, style=style)]
            self.edits.append(_Edit(*token.span(), style=_UNSEEN))
        elif self.text.startswith("{", self.at):
            self.in_script = True
            self._group(token.start(), style, token[0], bracket=True)
            self.in_script = False
            self.edits += [_Edit(at, at + 1, style=_UNSEEN) for at in (token.start(), self.at - 1)]

    def _command(self, start: int, command: str) -> None:
        apart = "\u2009" * self.text[start - 1 : start].isalnum()  # so that 3\frac{1}{2} is not 31/2
        if command in _STYLES:
            outer, self.in_words = self.in_words, command.startswith("text")
            self._group(start, _STYLES[command])
            self.in_words = outer
        elif command in ("frac", "dfrac", "tfrac"):
            self._group(start, before=apart, after="/", bracket=True)
            self._group(self.at, after="\u2009", bracket=True)
        elif command == "sqrt":
            self._group(start, before="√", after="\u2009", bracket=True)
        elif command == "pmod":
            self._group(start, before=" (mod ", after=")")
        elif (symbol := _symbol(command)) is None or self.text.startswith("{", self.at):
            raise _Unsupported
        else:
            self.edits.append(_Edit(start, self.at, symbol))

    def _token(self, token: re.Match[str]) -> None:
        if token["command"]:
            self._command(token.start(), token["command"])
        elif token["escaped"] == "\\":
            ends_line = not self.text[self.at : self.at + 9].partition("\n")[0].strip()
            self.edits.append(_Edit(*token.span(), "" if ends_line else "\n"))
        elif token["escaped"] in _ESCAPED:
            self.edits.append(_Edit(*token.span(), _ESCAPED[token["escaped"]]))
        elif token["escaped"] or token[0] == "}":
            raise _Unsupported
        elif token[0] == "{":
            self.at = token.start()
            self._group(self.at)
        elif token["environment"] or (token[0] == "&" and not self.in_words):
            self.edits.append(_Edit(*token.span()))
        elif not self.in_words:
            self._script(token)


def typeset(layout: Layout, start: int, end: int, fence: int) -> None:
    """The formula from start to end, with `fence` characters on each side that only say that it is one."""
    formula = _Formula(layout.text, start + fence, end - fence)
    try:
        formula.read()
    except _Unsupported:
        return
    inside = layout.text[start + fence : end - fence]
    opened, closed = end - fence - len(inside.lstrip()), start + fence + len(inside.rstrip())
    for edit in _Edit(start, opened), _Edit(closed, end), *formula.edits:
        if edit.style is None:
            layout.hide(edit.start, edit.end, edit.symbol)
        elif edit.style:
            layout.style(edit.start, edit.end, edit.style)
