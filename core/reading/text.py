"""A reply as plain prose, with a way back from any place in it to the reply as written.

Every pattern in the readers has bounded reach, so that time is linear in the reply's length.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..errors import SnowlabError
from ..records import Span
from .turns import first_turn_end, run_on_start
from .wrappers import echo_end, is_placeholder, reasoning_spans

if TYPE_CHECKING:
    from .evidence import Mention

MAX_REPLY = 200_000

_SYMBOLS = {
    **dict.fromkeys(("times", "cdot", "ast"), " × "),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "longrightarrow", "implies", "mapsto", "Longrightarrow"), " → "),
    **dict.fromkeys(("mod", "bmod", "pmod"), " mod "),
    **dict.fromkeys(("neq", "ne"), " ≠ "),
    **{"div": " ÷ ", "approx": " ≈ ", "mid": " divides ", "nmid": " does not divide ", "sqrt": " √", "equiv": " = "},
    **{"ldots": "...", "dots": "...", "cdots": "...", "quad": " ", "qquad": " "},
    **{"notin": " is not in ", "nrightarrow": " does not go to ", "neg": " not ", "therefore": " therefore "},
    **{"checkmark": "✓", "leftarrow": " ← ", "land": " and ", "wedge": " and "},
}
_SINGLES = {"’": "'", "‘": "'", "“": '"', "”": '"', "\r": "", "\t": " ", "\xa0": " ", "{,}": ",", "\\,": ""}
_SINGLES['\\"'] = '"'
_LABEL = r"(?i:yes|no|true|false|unknown|entailment|contradiction)"
_MARKUP = re.compile(
    r"""
      \\[dt]?frac\{(?P<over>[\d,]{1,40})\}\{(?P<under>[\d,]{1,40})\}
    | (?:\\boxed\{(?:\\(?:text|math)\w{0,2}\{)?|<answer>|<\|begin_of_box\|>)\s{0,4}(?P<boxed>LABEL)\.?\s{0,4}(?=[}<])
    | <\|start\|>assistant | <\|(?i:(?:begin|start|end)_(?:of_)?(?:box|response|solution)|return|end|message)\|>
    | (?P<role>(?<=\S)assistant(?=\n\n)) | \[END[ ]FINAL[ ]RESPONSE\] | ^[ ]?```\w{0,12}$
    | \\(?P<command>[A-Za-z]{1,20}) | \{,\} | \\[,;!()\[\]\\ ] | ~~[^~\n]{1,200}~~
    | (?P<times>(?:(?<=[\d)²³])|(?<=[\d)²³][ ]))\\?\*(?=[ ]{0,3}[\d(]))
    | (?P<power>(?<=\d)(?:\*\*(?=\d)|<sup>))
    | (?P<line><br[ ]?/?>|</?(?:li|p|tr)>) | </?(?:b|i|u|em|strong|sup|code|ul|ol|response|answer)>
    | (?P<bullet>(?:^|(?<=[\n ]))\*(?=[ ]))
    | \\?[*`$\#{}]+ | (?<!\w)_+ | _{1,4}(?!\w) | (?<=\d)[\u2009\u202f](?=\d{3})
    | (?P<accented>\w[\u0300-\u036f]+) | \x1b\[[\d;]{0,20}m
    | (?P<down>\n[ ]?[↓⬇]\ufe0f?[ ]?\n)
    | (?P<space>[ ]{2,}|[\u2009\u202f]|&nbsp;) | [\t\r\xa0\u200b\ufeff’‘“”]""".replace("LABEL", _LABEL),
    re.X | re.M,
)
# In JSON, each key opens a line of its own, and the quotation marks go.
_JSON_KEY = r'"(?P<key>[A-Za-z][\w -]{0,40})"\s{0,4}:\s{0,40}'
_IS_JSON = re.compile(r"\{\s{0,40}" + _JSON_KEY)
_JSON = re.compile(rf'(?:,\s{{0,40}})?{_JSON_KEY}|(?P<line>\\n)|\\u(?P<escaped>[0-9a-cA-C][0-9a-fA-F]{{3}})|\\"|"')
# Finding where markup may start is ten times quicker than trying all its forms at every character.
_MARKUP_START = re.compile(
    r"[\\*_`$#{}<&~\t\r\xa0\u2009\u202f\u200b\ufeff’‘“”\x1b\u0300-\u036f]|  |\n(?= ?[↓⬇])|assistant\n|\[END"
)
_JSON_START = re.compile(rf'{_MARKUP_START.pattern}|[",]')
_SENTENCE_END = re.compile(r"""\n|[.!?]["')\]]?(?= |$)""")
_ABBREVIATIONS = {"St", "Ft", "Mt", "Mr", "Mrs", "Ms", "Dr", "Sen", "Gov", "Rep", "vs", "approx", "e.g", "i.e", "U.S"}
_INITIAL = re.compile(r"(?<!\w)(?:[A-Z]|Jr|Sr)$")
_LONGEST_SENTENCE = 1_500


class Sentence(NamedTuple):
    start: int
    text: str
    lower: str
    opens_line: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _markup(raw: str, at: int, end: int, *, structured: bool) -> Iterator[re.Match[str]]:
    while start := (_JSON_START if structured else _MARKUP_START).search(raw, at, end):
        accent = bool(unicodedata.combining(start[0][0])) and start.start() > at  # it belongs to the letter before
        mark = (structured and _JSON.match(raw, start.start(), end)) or _MARKUP.match(raw, start.start() - accent, end)
        at = mark.end() if mark else start.end()
        if mark:
            yield mark


def _replacement(mark: re.Match[str]) -> str:
    match mark.lastgroup:
        case "under":
            return f"{mark['over']} ÷ {mark['under']}"
        case "boxed":
            return f"[{mark['boxed']}]"
        case "key":
            key = mark["key"].replace("_", " ").capitalize()
            return f", {key}: " if key == "To" else f"\n{key}: "  # "From: A, To: B" is one statement
        case "escaped":
            return chr(int(mark["escaped"], 16))
        case "accented":
            return unicodedata.normalize("NFC", mark[0])
        case "command":
            return _SYMBOLS.get(mark["command"], "")
        case None:
            return _SINGLES.get(mark[0], "")
    return {"times": "×", "power": "^", "line": "\n", "role": "\n", "bullet": "-", "down": " → ", "space": " "}[
        mark.lastgroup
    ]


class Text:
    """`plain` has no echo of the prompt, no reasoning, no markup, and no run-on turns about other questions."""

    def __init__(self, raw: str, question: str = "", *, cut: bool = False) -> None:
        if len(raw) > MAX_REPLY:
            raise SnowlabError(f"The reply has {len(raw):,} characters. The limit is {MAX_REPLY:,}: shorten it.")
        self.raw, self.question, self.cut = raw, question, cut
        self._pieces: list[str] = []
        self._starts: list[int] = []  # of each piece, in plain
        self._sources: list[tuple[int, int, bool]] = []  # its start and end in raw, and whether it is verbatim
        self._length = 0
        self.weighed: list[tuple[Mention, Mention]] = []  # once read: each mention as it was made, and as it ends up
        self.start = at = len(raw) if is_placeholder(raw) else echo_end(raw, question)
        self.reasoning = [(max(at, start), end) for start, end in reasoning_spans(raw, cut=cut) if end > at]
        self.structured = "{" in raw and bool(_IS_JSON.search(raw, self.reasoning[-1][1] if self.reasoning else at))
        for start, end in [*self.reasoning, (len(raw), len(raw))]:
            for mark in _markup(raw, at, start, structured=self.structured):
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
    def ungraded(self) -> list[Span]:
        """The parts of the response that are not the reply: an echo, reasoning, and turns about other questions."""
        run_on = [(self._source(len(self.plain))[0], len(self.raw))] if self.ran_on else []
        return [*([(0, self.start)] if self.start else []), *self.reasoning, *run_on]

    def end_at(self, end: int) -> None:
        """Leaves out all from here on, where a task finds that the reply goes on to a problem of its own making."""
        if end < len(self.plain):
            self.plain, self.lower, self.ran_on = self.plain[:end], self.lower[:end], True
            self.__dict__.pop("sentences", None)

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
                goes_on = word.endswith("..") and plain[stop.end() + 1 : stop.end() + 2].islower()
                if numbered or goes_on or word in _ABBREVIATIONS or (initials and _INITIAL.search(word)):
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
