"""Where a reply ends up, and the premises as it restates them."""

import re
from collections.abc import Iterator

from ...reading.stance import NEGATION, Stance, abstains, as_answer, final, lead_up, spoken, supposed
from ...reading.text import Sentence, Text
from ...records import Answer, Assertion, Reading
from .chain import Item
from .restating import restatement, words

KIND = "premise"
_NEW_CHAIN = re.compile(r"(?m)^\W{0,4}premise 1 ?: ?(?P<premise>.{1,400})")
_LABEL = r"(?P<label>entail(?:ment|ed|s)?|contradict(?:ion|ory|ed|s)?|neutral|neither)\b"
_NAMED = re.compile(
    rf"(?:\b(?:answer|label|verdict|conclusion|relationship)(?: is| would be)?:?|^)[\s\"'(\[-]{{0,6}}(?:an? )?{_LABEL}"
    r"(?!\)? (?:or|and|means|is|occurs|would)\b|/)",
    re.M,
)
_IMPLIED = re.compile(
    r"(?<!what )\b(?:(?P<yes>entail(?:ment|ed|s)?|follows?(?! (?:that|this|the (?:same|steps)))"
    r"|consistent|supports?|supported|aligns? with|hypothesis is (?:not )?(?:true|correct|valid))"
    r"|(?P<no>contradict(?:ion|ory|ed|s|ing)?|go(?:es)? against|inconsistent|conflicts? with"
    r"|hypothesis is (?:not )?(?:false|incorrect|invalid)))\b"
)
_BOTH = re.compile(
    r"entailment\b.{0,40}\bor\b.{0,40}contradiction|contradiction\W{1,3}or\W{1,3}entailment|follow n?or go"
)
_VERB = r"(?:states?|says?|tells?\ us|asserts?|claims?|indicates?|establish(?:es)?|suggests?|specif(?:y|ies)|implies)"
# What a clause follows. Each group names whose words come next.
_BOUNDARY = re.compile(
    rf"""(?P<premise>(?:(?:according\ to|(?:as\ )?per|from|in|by|given|based\ on)\ )?
            (?:(?:the|both)\ )?(?:(?:first|second|given)\ )?
            premises?(?:\ [12](?:\ and\ [12])?)?(?:\ ?:|,|(?:\ \w+ly|\ also)?\ {_VERB}(?:\ that|:|,)?|\ that))
      | (?P<hypothesis>\bhypothesis\b)
      | (?P<inference>\b(?:so|therefore|thus|hence|then|consequently|follows\ that|conclude|means|meaning|implying
            |implies|suggesting|indicating|conclusion)\b)
      | (?P<reason>\b(?:because|since|given(?:\ that)?|reasoning:|(?<=,\ )as)(?=\W))
      | [;()"] | ,(?!\ (?:not|being)\b)
      | \b(?:and|but|while|whereas|however|yet|if|although|which(?=\ [^,]{{0,200}}$))\b
      | \ [-–—]\ """,
    re.X,
)
_OF_REALITY = re.compile(
    r"\b(?:reality|real[- ](?:world|life)|actually|in fact|factually|scientifically|normally|common knowledge"
    r"|(?:is|are|be) (?:\w+ )?(?:false|untrue|incorrect|not true|wrong))\b"
)
# An aside parts a subject from its verb, as in "No adult, including judges, is ten".
_ASIDE = re.compile(
    r", (?:including|according to|as (?:per|stated)|such as|like|however|in turn)\b[^,.;]{0,40},(?= \w)", re.I
)
_NO_SUBJECT = re.compile(r"(?:is|are|was|were|has|have|do|does|can|cannot|including|being|which)\b")
_EDGES = re.compile(r"(?:[\W\d]{0,4}\s|that |we know that |also )*(?P<words>\w.*?)[\s.,:!']*$")


def _own_part(item: Item, text: Text) -> tuple[int, int]:
    """A small model may copy the worked examples first, or go on to chains of its own."""
    given = set(words(item.chain.premises[0]).stems)
    others = [m for m in _NEW_CHAIN.finditer(text.lower) if not given & set(words(m["premise"]).stems)]
    if not others:
        return 0, len(text.lower)
    if _NAMED.search(text.lower, 0, others[0].start()):
        return 0, others[0].start()
    starts = {other.start() for other in others}
    start = next((m.start() for m in _NEW_CHAIN.finditer(text.lower) if m.start() not in starts), None)
    if start is None:
        return 0, others[0].start()
    return start, min((at for at in starts if at > start), default=len(text.lower))


def _answer(text: Text, start: int, end: int, sentences: list[Sentence]) -> Answer | None:
    if named := list(_NAMED.finditer(text.lower, start, end)):
        label = named[-1]["label"]
        return None if label.startswith("ne") else as_answer(label.startswith("entail"))
    if text.cut:
        return None
    stances = [stance for stance in spoken(text) if start <= stance.at < end]
    for at, _, lower, _ in sentences:
        for match in () if _BOTH.search(lower) else _IMPLIED.finditer(lower):
            about_reality = _OF_REALITY.search(lower, match.end(), match.end() + 25)
            if not about_reality and not (supposed(lower, match.start()) and "," not in lower[: match.start()]):
                negated = bool(NEGATION.search(lead_up(lower, match.start()) + match[0]))
                stances.append(Stance(at + match.start(), as_answer(bool(match["yes"]) != negated)))
    return final(stances)


def _clauses(sentence: Sentence, given: str) -> Iterator[tuple[int, int]]:
    """The clauses that speak for the premises: not for the hypothesis, an inference or the real world."""
    lower = _ASIDE.sub(lambda aside: aside[0] if _OF_REALITY.search(aside[0]) else " " * len(aside[0]), sentence.lower)
    at, voice, remark = 0, "premise", False
    for mark in [*_BOUNDARY.finditer(lower), None]:
        if mark and mark.lastgroup is None:
            joined = lower[max(0, mark.start() - 4) : mark.end() + 3]
            if at < mark.start() and joined in given:
                continue  # as in "long ears and short tails"
        end = mark.start() if mark else len(lower)
        trailing = mark is not None and mark[0] in "(," and bool(_OF_REALITY.match(lower[mark.end() :].lstrip(" in")))
        remark = remark or trailing or bool(_OF_REALITY.search(lower, at, end))
        found = _EDGES.match(lower, at, end) if voice == "premise" and not remark else None
        if found and not _NO_SUBJECT.match(found["words"]):
            yield found.span("words")
        at = mark.end() if mark else end
        if mark and mark.lastgroup:
            voice = "premise" if mark.lastgroup == "reason" else mark.lastgroup
            remark = remark and mark.lastgroup != "premise"


def read(item: Item, text: Text) -> Reading:
    start, end = _own_part(item, text)
    sentences = [sentence for sentence in text.sentences if start <= sentence.start < end]
    answer, given = _answer(text, start, end, sentences), " ".join(item.chain.premises).lower()
    assertions: dict[object, Assertion] = {}
    broken_off = text.cut and end == len(text.plain) and not text.plain.rstrip().endswith(".")
    for sentence in sentences[: -1 if broken_off else None]:
        for first, last in () if sentence.lower.endswith("?") else _clauses(sentence, given):
            said = _ASIDE.sub("", sentence.text[first:last])
            if found := restatement(said, item):
                span = text.span(sentence.start + first, sentence.start + last)
                key = found.premise if found.holds else words(said)
                assertions.setdefault(key, Assertion(kind=KIND, about=(said,), span=span))
    return Reading(
        answer=answer,
        abstained=answer is None and not text.cut and abstains(text),
        unfinished=text.cut and answer is None,
        assertions=tuple(assertions.values()),
    )
