"""The words in which a reply says true, false or unknown."""

import re
from collections.abc import Iterator

from ...reading.clauses import Clauses
from ...reading.stance import Labels, Stance, Strength, is_named, spoken
from ...reading.text import Text
from ...records import Answer

WORDS: dict[str, Answer] = {"true": "yes", "false": "no", "unknown": "unknown"}
LABELS = Labels({**WORDS, "uncertain": "unknown", "undetermined": "unknown", "cannot be determined": "unknown"})
_LETTER = re.compile(r"\b[abc](?=[).\]]|$|\n)(?!\W{0,3}(?:true|false|unknown))")
_OPTION = re.compile(r"\b([abc])[).:] ?(true|false|unknown)\b")
_SAID = re.compile(
    r"""(?:\b(?:statement|claim|assertion)\b(?! \d)(?:(?!, so )[^\n.]){0,120}?"""
    r"""|(?P<vague>\b(?:it|this|that)(?: one)?)|@["']?)\.?["']?"""
    r"""(?: is| (?:must|would|has to) be| remains|'s|:| as)"""
    rf"""(?: (?:\w+ly|therefore|thus|indeed|also|still|considered))?:? ["']?(?P<word>{LABELS.pattern.pattern})"""
    r"(?! (?:for|of|that|whether|if|because of))"
)
_OPEN = re.compile(
    r"\b(?:statement|answer|it|truth)\b[^.\n]{0,60}(?:cannot|can't) be (?:determined|decided|established)"
    r"|\b(?:not|n't) enough information|\binsufficient information"
)
_NEXT_PROBLEM = re.compile(r"\n\W{0,4}(?:example\W{0,4}\d?\W{0,3}\n|theory:|now,? solve|context:)")


def own_end(text: Text) -> int:
    """Where a reply that has answered goes on to make up another problem, or its end."""
    first = next(spoken(Clauses(text), LABELS), None) if _NEXT_PROBLEM.search(text.lower) else None
    onward = _NEXT_PROBLEM.search(text.lower, first.end) if first else None
    return onward.start() if onward else len(text.lower)


def stated(clauses: Clauses, statements: set[int]) -> Iterator[Stance]:
    """Verdicts on the statement, and an option named by its letter. `statements` are the places where it ends."""
    text = clauses.text
    options = dict(zip("abc", WORDS, strict=True)) | dict(_OPTION.findall(text.question.lower()))
    for letter in _LETTER.finditer(text.lower):
        if is_named(text.lower, letter.start()):
            yield Stance(*letter.span(), WORDS[options[letter[0]]], Strength.NAMED)
    for match in _SAID.finditer(clauses.masked):
        of_another = "@" in match[0] and match.start() + match[0].rindex("@") + 1 not in statements
        clause = clauses.at(match.start(), match.start() + 1)
        listed = LABELS.choices.match(text.lower, match.start("word"))
        said = clause.mood in ("asserted", "quoted", "denied", "unproven") and not clause.negated
        if said and not (of_another or listed or re.search(r"\b(?:if|whether)\b", clause.before)):
            vague = match["vague"] and not clauses.concludes(match.start())
            strength = Strength.IMPLIED if vague else Strength.STATED
            yield Stance(*match.span("word"), LABELS.words[match["word"]], strength)
    for match in _OPEN.finditer(text.lower):
        yield Stance(*match.span(), "unknown", Strength.IMPLIED)
