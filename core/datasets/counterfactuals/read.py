"""Where a reply ends up, and the premises as it restates them."""

import re
from collections.abc import Iterator

from ...reading import cues
from ...reading.answer import conclude, judgement, polarity, undecided, verdict
from ...reading.clauses import Clause, Clauses
from ...reading.evidence import Mention, reading, reconsidered
from ...reading.stance import YES_NO, Labels, Stance, Strength, is_named, spoken
from ...reading.text import Text
from ...records import Answer, Reading, Span
from .chain import Item
from .restating import restatement, words

KIND = "premise"
LABELS = Labels(
    {
        **YES_NO.words,
        **dict.fromkeys(("entailment", "entailed", "entails"), "yes"),
        **dict.fromkeys(("contradiction", "contradicted", "contradicts", "contradictory"), "no"),
    }
)
_OF_THE_WORLD = "This may be a remark about the real world, and not about the premises."
_NEW_CHAIN = re.compile(r"(?m)^\W{0,4}premise 1 ?: ?(?P<premise>.{1,400})")
_NEITHER = re.compile(r"\b(?:neutral|neither)\b")
_IMPLIED = re.compile(
    r"(?<!what )\b(?:(?P<yes>entail(?:ment|ed|s)?|follows?(?! (?:that|this|the (?:same|steps)))"
    r"|consistent|supports?|supported|aligns? with|hypothesis (?:does not |doesn't )?holds?|hypothesis (?:is|must be) "
    r"(?:not )?(?:true|correct"
    r"|valid))"
    r"|(?P<no>contradict(?:ion|ory|ed|s|ing)?|go(?:es)? against|inconsistent|conflicts? with"
    r"|hypothesis (?:is|must be) (?:not )?(?:false|incorrect|invalid)))\b"
)
_BOTH = re.compile(
    r"entailment\b.{0,40}\bor\b.{0,40}contradiction|contradiction\W{1,3}or\W{1,3}entailment|follow n?or go"
)
_VERB = (
    r"(?:states?|says?|tells? us|asserts?|claims?|indicates?|establish(?:es)?|suggests?|specif(?:y|ies)|implies|notes?"
    r"|adds?|confirms?|stipulates?|explains?|gives us|has it|shows?|describes?|places?|puts?|treats?|calls?|makes?"
    r"|defines?|identifies)"
)
_PREMISE = (
    r"(?:(?:the|both|your) )?(?:(?:first|second|given|two) )?(?:premises?(?: [12](?: and [12])?)?|p[12]|first|second)"
)
# Words that give what follows to the premises.
_CITES = re.compile(
    rf"\b(?:(?:(?:according to|(?:as )?per|from|in|by|given|based on|under|with|as) )?{_PREMISE}"
    rf"(?: ?[:|]|,|(?: \w+ly| also)? {_VERB}(?: that|:|,)?| that)"
    r"|we(?:'re| are)? (?:also )?(?:told|given|know|accept|assume)(?: that)?|given that)"
)
_CITED_AFTER = re.compile(r"\W{0,3}\((?:\w+ ){0,2}(?:premise|p) ?[12]\)")
_DRAWN = re.compile(
    r"\b(?:so|therefore|thus|hence|then|consequently|follows that|conclude|means|meaning|implying|implies|suggesting"
    r"|indicating|conclusion|hypothesis)\b"
)
_PARTS = re.compile(r'[|"]|,(?! (?:not|being)\b)|\b(?:and|if)\b')
_SAID_FALSE = re.compile(r"\b(?:actually|in fact|(?:is|are|be) (?:\w+ )?(?:false|untrue|incorrect|not true|wrong))\b")
# An aside parts a subject from its verb, as in "No adult, including judges, is ten".
_ASIDE = re.compile(
    r", (?:including|according to|as (?:per|stated)|such as|like|however|in turn)\b[^,.;]{0,40},(?= \w)", re.I
)
_NO_SUBJECT = re.compile(r"(?:is|are|was|were|has|have|do|does|can|cannot|including|being|which)\b")
_OPENERS = re.compile(r"(?:[\W_]|\d{1,2}[.)] |that |also |no: )*+")
_SAYS = re.compile(r"\b(?:says?|states?|stated|mentions?)\b(?P<opposite> (?:\w+ )?the (?:\w+ )?(?:opposite|reverse))?")


def _own_start(item: Item, text: Text) -> int:
    """A small model may copy the worked examples first, or go on to chains of its own, which are then cut off."""
    given = set(words(item.chain.premises[0]).stems)
    chains = {m.start(): bool(given & set(words(m["premise"]).stems)) for m in _NEW_CHAIN.finditer(text.lower)}
    others = [at for at, ours in chains.items() if not ours]
    if not others:
        return 0
    answered = any(s.start < others[0] and s.strength == Strength.NAMED for s in spoken(Clauses(text), LABELS))
    start = 0 if answered else next((at for at, ours in chains.items() if ours), 0)
    text.end_at(min((at for at in others if at >= start), default=len(text.lower)))
    return start


def _stated(clauses: Clauses) -> Iterator[Stance]:
    for at, _, lower, _ in clauses.sentences:
        for match in () if _BOTH.search(lower) else _IMPLIED.finditer(lower):
            if not cues.REAL_WORLD.search(lower, match.end(), match.end() + 25):
                start, end = at + match.start(), at + match.end()
                clause = clauses.at(start, end)
                if clause.mood in ("supposed", "unproven", "hedged") and not re.search(
                    r"\b(?:if|whether)\b", clause.before
                ):
                    yield Stance(start, end, "yes" if bool(match["yes"]) != clause.negated else "no", Strength.IMPLIED)
                elif clause.mood == "quoted":  # the hypothesis is the subject here
                    yield Stance(start, end, "yes" if bool(match["yes"]) != clause.negated else "no")
                elif clause.mood != "aside":
                    yield from polarity(clauses, start, end, affirms=bool(match["yes"]))


def _parts(text: Text, span: Span, given: str) -> Iterator[tuple[Span, bool | None]]:
    """A clause's statements, and whose each is: True for the premises', False for the reply's own, None if unsaid."""
    lower = text.lower[slice(*span)]
    for aside in cues.ASIDE, _ASIDE:
        lower = aside.sub(lambda found: " " * len(found[0]), lower)
    marks: list[tuple[int, int, bool | None]]
    marks = [
        (m.start(), m.end(), voice) for cue, voice in ((_CITES, True), (_DRAWN, False)) for m in cue.finditer(lower)
    ]
    for part in _PARTS.finditer(lower):
        if part.start() < 4 or lower[part.start() - 4 : part.end() + 3] not in given:  # "long ears and short tails"
            marks.append((part.start(), part.end(), None))
    at, voice = 0, None
    for start, end, turn in [*sorted(marks, key=lambda mark: (mark[0], -mark[1])), (len(lower), len(lower), None)]:
        if start < at:
            continue
        openers = _OPENERS.match(lower, at, start)
        first = openers.end() if openers else at
        yield (span[0] + first, span[0] + first + len(lower[first:start].rstrip(" .,:!'"))), voice
        at, voice = end, voice if turn is None else turn


def _of_the_world(clauses: Clauses, clause: Clause, end: int) -> bool:
    lower = clauses.text.lower
    cited = [cite.end() for cite in _CITES.finditer(lower, clause.sentence.start, end)]
    said = lower[max([clause.sentence.start, *cited]) : min(clause.end + 15, clause.sentence.end)]
    return bool(cues.REAL_WORLD.search(said) or _SAID_FALSE.search(lower, clause.start, clause.end))


def _restatements(item: Item, clauses: Clauses, start: int) -> Iterator[Mention | Span]:
    """Each statement that speaks for the premises. One that is given to them, and matches neither, is unread."""
    text, given = clauses.text, " ".join(item.chain.premises).lower()
    broken_off = text.cut and not text.ran_on and not text.plain.rstrip().endswith(".")
    worldly = bool(cues.REAL_WORLD.search(text.lower))
    for sentence in (one for one in clauses.sentences[: -1 if broken_off else None] if one.start >= start):
        cited: bool | None = None
        for opens, closes, link in clauses.spans(sentence):
            cited = None if link in ("because", "since", "as") else False if _DRAWN.match(link) else cited
            cited = True if _CITES.search(text.lower, max(sentence.start, opens - 12), opens) else cited
            for (first, last), voice in _parts(text, (opens, closes), given):
                cited = cited if voice is None else voice
                said = _ASIDE.sub("", text.plain[first:last])
                if not said or cited is False or _NO_SUBJECT.match(said):
                    continue
                found, attributed = restatement(said, item), cited or _CITED_AFTER.match(text.lower, last)
                if not (found or (attributed and _is_new(said, item))):
                    continue
                clause = clauses.at(first)
                if clause.mood in ("asked", "quoted", "aside") or _of_the_world(clauses, clause, last):
                    continue
                if found and found.holds is not None:
                    plain = found.holds is not False or attributed or (clause.mood == "asserted" and not worldly)
                    yield Mention(KIND, (said,), first, last, "asserted", "" if plain else _OF_THE_WORLD)
                else:
                    yield first, last


def _is_new(statement: str, item: Item) -> bool:
    """Whether it starts as a premise does, and brings a word that the chain lacks."""
    stems, premises = words(statement).stems, [words(premise).stems for premise in item.chain.premises]
    known = {stem for premise in premises for stem in premise}
    return len(stems) > 1 and bool(known & {*stems[:2]}) and bool({*stems} - known)


def read(item: Item, text: Text) -> Reading:
    start, clauses = _own_start(item, text), Clauses(text)
    stated = [] if text.cut else [stance for stance in _stated(clauses) if stance.start >= start]
    conclusion = conclude(clauses, stated, LABELS)
    neither = any(is_named(text.lower, word.start()) for word in _NEITHER.finditer(text.lower))
    if neither or (conclusion.stance and conclusion.stance.start < start):
        conclusion = undecided(text)
    elif conclusion.stance and conclusion.stance.strength == Strength.IMPLIED:
        conclusion = conclusion.doubted(text, "The reply names no label, and only hints at one.")
    found = list(_restatements(item, clauses, start))
    distinct: dict[object, Mention] = {}
    for one in reconsidered(clauses, [one for one in found if isinstance(one, Mention)]):
        match = restatement(one.about[0], item)
        distinct.setdefault((match.premise if match and match.holds else words(one.about[0]), one.firm), one)
    unread = [one for one in found if not isinstance(one, Mention)]
    return reading(clauses, conclusion, distinct.values(), unread, unfinished=text.cut and not conclusion.answer)


def read_probe(text: Text) -> Answer | None:
    clauses = Clauses(text)
    said = (judgement(clauses, *m.span(), affirms=not m["opposite"]) for m in _SAYS.finditer(text.lower))
    stances = [stance for found in said for stance in found]
    # "The text says that..." may go on to say something else, so only a denial is a verdict.
    return verdict(clauses, [stance._replace(strength=Strength.IMPLIED) for stance in stances if stance.answer == "no"])
