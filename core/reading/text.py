"""A reply as plain prose, with a way back from any place in it to the reply as written.

Every pattern in the readers has bounded reach, so that time is linear in the reply's length.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..errors import SnowlabError
from ..records import Span
from .turns import first_turn_end, run_on_start

MAX_REPLY = 200_000

_THINK = re.compile(r"<(/?)(?:think|thinking|thought|reasoning|scratchpad)>|\[(/?)THINK\]|(assistantfinal)", re.I)
_SYMBOLS = {
    **dict.fromkeys(("times", "cdot", "ast"), " × "),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "longrightarrow", "implies", "mapsto"), " → "),
    **dict.fromkeys(("mod", "bmod", "pmod"), " mod "),
    **dict.fromkeys(("neq", "ne"), " ≠ "),
    **{"div": " ÷ ", "approx": " ≈ ", "mid": " divides ", "nmid": " does not divide ", "sqrt": " √", "equiv": " = "},
    **{"ldots": "...", "dots": "...", "cdots": "...", "quad": " ", "qquad": " "},
}
_SINGLES = {"’": "'", "‘": "'", "“": '"', "”": '"', "\r": "", "\t": " ", "\xa0": " ", "{,}": ",", "\\,": ""}
_MARKUP = re.compile(
    r"""
      \\[dt]?frac\{(?P<over>[\d,]{1,40})\}\{(?P<under>[\d,]{1,40})\}
    | \\boxed\{(?:\\text(?:bf)?\{)?\s?(?P<boxed>[Yy]es|[Nn]o|YES|NO)\.?\}
    | \\(?P<command>[A-Za-z]{1,20}) | \{,\} | \\[,;!()\[\]\\ ] | ~~[^~\n]{1,200}~~
    | (?P<times>(?:(?<=[\d)²³])|(?<=[\d)²³][ ]))\\?\*(?=[ ]?[\d(]))
    | (?P<power>(?<=\d)(?:\*\*(?=\d)|<sup>))
    | (?P<line><br[ ]?/?>|</?(?:li|p|tr)>) | </?(?:b|i|u|em|strong|sup|code|ul|ol|response|answer)>
    | (?P<bullet>(?:^|(?<=[\n ]))\*(?=[ ]))
    | \\?[*`$\#{}]+ | (?<!\w)_+ | _{1,4}(?!\w) | (?<=\d)[\u2009\u202f](?=\d{3})
    | (?P<accented>\w[\u0300-\u036f]+) | \x1b\[[\d;]{0,20}m
    | (?P<down>\n[ ]?[↓⬇]\ufe0f?[ ]?\n)
    | (?P<space>[ ]{2,}|[\u2009\u202f]|&nbsp;) | [\t\r\xa0\u200b\ufeff’‘“”]""",
    re.X,
)
# Finding where markup may start is ten times quicker than trying all its forms at every character.
_MARKUP_START = re.compile(r"[\\*_`$#{}<&~\t\r\xa0\u2009\u202f\u200b\ufeff’‘“”\x1b\u0300-\u036f]|  |\n(?= ?[↓⬇])")
_SENTENCE_END = re.compile(r"""\n|[.!?]["')\]]?(?= |$)""")
_ABBREVIATIONS = {"St", "Ft", "Mt", "Mr", "Mrs", "Ms", "Dr", "Sen", "Gov", "Rep", "vs", "approx", "e.g", "i.e", "U.S"}
_INITIAL = re.compile(r"(?<!\w)(?:[A-Z]|Jr|Sr)$")
_LONGEST_SENTENCE = 1_500


class Sentence(NamedTuple):
    start: int
    text: str
    lower: str
    opens_line: bool


def thoughts(raw: str) -> list[Span]:
    """The think blocks. One that never closes runs to the end; some templates open theirs in the prompt."""
    spans: list[Span] = []
    opened: int | None = None
    for tag in _THINK.finditer(raw) if "<" in raw or "THINK" in raw or "assistantfinal" in raw else ():
        if not any(tag.groups()):
            opened = tag.start() if opened is None else opened
        elif opened is not None or not spans:
            spans.append((opened or 0, tag.end()))
            opened = None
    return spans if opened is None else [*spans, (opened, len(raw))]


def _markup(raw: str, at: int, end: int) -> Iterator[re.Match[str]]:
    while start := _MARKUP_START.search(raw, at, end):
        accent = bool(unicodedata.combining(start[0][0])) and start.start() > at  # it belongs to the letter before
        mark = _MARKUP.match(raw, start.start() - accent, end)
        at = mark.end() if mark else start.end()
        if mark:
            yield mark


def _replacement(mark: re.Match[str]) -> str:
    match mark.lastgroup:
        case "under":
            return f"{mark['over']} ÷ {mark['under']}"
        case "boxed":
            return f"[{mark['boxed']}]"
        case "accented":
            return unicodedata.normalize("NFC", mark[0])
        case "command":
            return _SYMBOLS.get(mark["command"], "")
        case None:
            return _SINGLES.get(mark[0], "")
    return {"times": "×", "power": "^", "line": "\n", "bullet": "-", "down": " → ", "space": " "}[mark.lastgroup]


class Text:
    """`plain` has no think blocks, no markup, and no run-on turns about other questions."""

    def __init__(self, raw: str, question: str = "", *, cut: bool = False) -> None:
        if len(raw) > MAX_REPLY:
            raise SnowlabError(f"The reply has {len(raw):,} characters. The limit is {MAX_REPLY:,}: shorten it.")
        self.raw, self.question, self.cut = raw, question, cut
        self._pieces: list[str] = []
        self._starts: list[int] = []  # of each piece, in plain
        self._sources: list[tuple[int, int, bool]] = []  # its start and end in raw, and whether it is verbatim
        self._length = at = 0
        for start, end in [*thoughts(raw), (len(raw), len(raw))]:
            for mark in _markup(raw, at, start):
                self._append(raw[at : mark.start()], at, mark.start(), verbatim=True)
                self._append(_replacement(mark), *mark.span(), verbatim=False)
                at = mark.end()
            self._append(raw[at:start], at, start, verbatim=True)
            at = end
        whole = "".join(self._pieces)
        self.own_end = first_turn_end(whole)  # past this, the model is playing other parts
        self.plain = whole[: run_on_start(whole, question, self.own_end)]
        self.lower = _lowered(self.plain)
        self.ran_on = len(self.plain) < len(whole)

    def _append(self, piece: str, start: int, end: int, *, verbatim: bool) -> None:
        if piece[:1] == " " and (not self._pieces or self._pieces[-1][-1] in " \n"):
            piece, start = piece[1:], start + verbatim
        if piece:
            self._pieces.append(piece)
            self._starts.append(self._length)
            self._sources.append((start, end, verbatim))
            self._length += len(piece)

    def _source(self, at: int) -> Span:
        index = bisect_right(self._starts, at) - 1
        start, end, verbatim = self._sources[index]
        start += at - self._starts[index] if verbatim else 0
        return start, start + 1 if verbatim else end

    def span(self, start: int, end: int) -> Span:
        """Where plain[start:end] stands in the reply as written."""
        return self._source(start)[0], self._source(end - 1)[1]

    @property
    def run_on(self) -> Span | None:
        """The part of the reply, as written, that is about other questions."""
        return (self._source(len(self.plain))[0], len(self.raw)) if self.ran_on else None

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.split(initials=False)

    def split(self, *, initials: bool) -> list[Sentence]:
        """Sentences, and lines. With `initials`, the stop in "John P. Hale" ends nothing."""
        plain, found, start, opens_line = self.plain, [], 0, True
        for stop in _SENTENCE_END.finditer(plain + "\n"):
            if stop[0] == ".":
                word = plain[max(start, stop.start() - 7) : stop.start()].rpartition(" ")[2].lstrip("(")
                numbered = opens_line and word.isdecimal() and stop.start() - start < 4
                if numbered or word in _ABBREVIATIONS or (initials and _INITIAL.search(word)):
                    continue
            words = plain[start : stop.end()]
            end = start + len(words.rstrip())
            for at in range(start + len(words) - len(words.lstrip()), end, _LONGEST_SENTENCE):
                until = min(end, at + _LONGEST_SENTENCE)
                found.append(Sentence(at, plain[at:until], self.lower[at:until], opens_line))
            start, opens_line = stop.end(), stop[0] == "\n"
        return found


def _lowered(text: str) -> str:
    """Lower case of the same length, so that offsets hold."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(c if len(c.lower()) > 1 else c.lower() for c in text)
