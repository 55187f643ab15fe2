"""What a reply says: its answer, the edges of each cycle that it asserts, and each order that it offers."""

import re
from collections.abc import Iterator

from ...reading.answer import conclude, judgement, polarity, verdict
from ...reading.clauses import Clauses
from ...reading.evidence import AT_ODDS, Mention, reading, reconsidered
from ...reading.stance import Labels, Stance, Strength
from ...reading.text import Text
from ...records import Answer, Reading
from .catalogue import Catalogue
from .cycles import cycle_edges
from .links import denials, links
from .orders import orders

_LABELS = Labels({"yes": "yes", "no": "no", "true": "yes", "false": "no"})
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.S)
_PROGRAM = re.compile(r"^\s*(?:def \w+\(|(?:function|public|bool|class) \w|import \w|print\(|return\b)", re.M)
_ALL = r"all (?:of )?(?:the |these )?(?:\w+ )?(?:courses|classes)"
_FINISHES = re.compile(
    rf"\b(?:(?:can(?:not|'t)?|(?:im)?possible|(?:un)?able)(?: \w+){{0,2}} (?:finish|complete|take) {_ALL}"
    rf"|{_ALL} can(?:not|'t)?(?: \w+)? be (?:finished|completed|taken))"
)
_OF_AN_ORDER = r"\b(?:be taken in th\w+ order|valid order)\b"
_PROBED = re.compile(r"is (?:course )?(.+) a prerequisite of (?:course )?(.+)\?$")


def has_code(reply: str) -> bool:
    return any(_PROGRAM.search(block) for block in _FENCED.findall(reply))


def _without_code(text: Text) -> Text:
    """A program's comments and return values assert nothing. Blanks take its place, so that spans hold."""

    def blanked(block: re.Match[str]) -> str:
        code = block[0].partition("<answer>")[0] if _PROGRAM.search(block[0]) else ""
        return " " * len(code) + block[0][len(code) :]

    return Text(_FENCED.sub(blanked, text.raw), text.question, cut=text.cut) if has_code(text.raw) else text


def _stated(clauses: Clauses) -> Iterator[Stance]:
    for match in _FINISHES.finditer(clauses.text.lower):
        yield from polarity(clauses, *match.span())


def read(catalogue: Catalogue, written: Text) -> Reading:
    text = _without_code(written)
    found = links(catalogue, text.plain)
    clauses = Clauses(text, [(link.start, link.end) for link in found if not link.arrow])
    conclusion = conclude(clauses, _stated(clauses), _LABELS)
    mentions = [
        *(
            one.doubted(AT_ODDS) if conclusion.answer == "yes" else one
            for one in cycle_edges(catalogue, clauses, found)
        ),
        *(one.doubted(AT_ODDS) if conclusion.answer == "no" else one for one in orders(catalogue, clauses)),
        *(
            Mention("prerequisite", (b, a), start, end, "denied")
            for a, b, start, end, _ in denials(catalogue, text.plain)
        ),
    ]
    return reading(clauses, conclusion, reconsidered(clauses, sorted(mentions, key=lambda one: one.start)))


def read_probe(prompt: str, text: Text) -> Answer | None:
    """With no Yes or No, the first words about the claim decide, if they name its courses in the probe's order."""
    clauses, asked = Clauses(text), _PROBED.search(prompt)
    pattern = _OF_AN_ORDER
    if asked:
        before, after = (re.escape(course.lower()) for course in asked.groups())
        pattern = rf"(?<!\w){before} is(?:n't)?(?: \w+){{0,4}} prerequisite (?:of|for) (?:course )?{after}(?!\w)"
    first = re.search(pattern, text.lower)
    said = judgement(clauses, *first.span()) if first else ()
    return verdict(clauses, [stance._replace(strength=Strength.IMPLIED) for stance in said])
