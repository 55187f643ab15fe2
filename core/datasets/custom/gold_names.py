"""A short text as an answer: where a reply gives one, and whether it is the gold one."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from ...reading.clauses import Clauses
from ...reading.dates import MONTH
from ...reading.final import Candidate, bold_spans, named_spans
from ...reading.words import at_the_ends
from ...records import Span

Words = tuple[str, ...]

_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:\++|'(?!s\b)[^\W_]+)?|'s\b")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "'": "", ".": ""})
_SPELT_OUT = {"mt": "mount", "st": "saint", "one": "1", "two": "2", "three": "3", "ii": "2", "iii": "3", "i": "1"}
_FILLER = re.compile(r"the|an?|of|and|s|in|to")
# Words that say what kind of thing a name is of, so that "Everest" is "Mount Everest".
_KIND = re.compile(
    r"mount|mountain|river|lake|ocean|sea|desert|city|island|planet|sir|dr|president|king|queen|emperor|general|lord"
    r"|inc|ltd|corporation|company|gas|language|empire|prime|minister"
)
_ASKS_WHO = re.compile(r"\b(?:whom?|author|artist|painter|composer|scientist|president|person|director)\b")
_ASKS_PLACE = re.compile(r"\b(?:where|capital|city|town)\b")
# Things of these kinds have one usual name, so that another word is another thing.
_ASKS_NAME = re.compile(
    rf"{_ASKS_WHO.pattern}|\b(?:capital|city|town|country|state|continent|river|ocean|sea|lake|mountain|planet"
    r"|moon|element|symbol|metal|gas|language|company|team|month|day|colou?r|organ|organelle|currency|desert)\b"
)
_OF_A_PEOPLE = re.compile(r"(?:ish|ese|lsh|[nt]ch|[^r]ian|ican|swiss|greek)$")
_CAPITAL = r"(?:[A-ZÀ-ÞĀ-Ž]\.(?: ?[A-Z]\.)*|(?:St|Mt|Dr)\.|[A-ZÀ-ÞĀ-Ž](?:[\w+-]|'(?!s\b)(?=\w))*)"
_NAME = re.compile(
    rf"(?<![\w'-]){_CAPITAL}(?: (?:(?:of|the|de|da|del|di|van|von|der|la|le|bin) ){{0,2}}{_CAPITAL}){{0,7}}"
)
_NO_NAME = re.compile(
    r"(?:(?:The|An?|I'\w+|I|It|That|This|These|There|They|He|She|We|You|In|On|At|By|As|If|So|But|And|Or|Not|No|Yes"
    r"|Sure|Well|Hmm+|Oh|Okay|OK|Wait|Sorry|Oops|Great|Good|Of|Answer|Final|Note|While|Although|Though|However|Many"
    r"|Some|Most|Both|Either|Perhaps|Maybe|Correction|AI|Unknown|None|Thanks|What|Which|Here|Let|Based|According"
    r"|(?:Actual|Certain|Probab|Like|Definite|Absolute|Unfortunate|Possib|Honest)ly)(?!\w|\.\w) ?)+"
)
_AS_SUBJECT = re.compile(
    r" (?:is|was|are|were|has|had|wrote|won|holds|\w+ed)\b|[.!,;]?(?:\n|$)|[.!]| ?[(—–]| or |(?<!ly)(?<!ed),"
)
_DESCRIBES = re.compile(r"(?:an|ish|ese|ch|ic|ss|ek|i|-\w+|ance) (?!(?:is|was|in|on|and|or|but|who|has|\w+ed)\b)[a-z]")
_PREDICATE = re.compile(
    r"(?:\b(?:is|are|was|called|be)|'s) (?:called )?(?:the |an? )?([a-z][\w-]+(?: [\w-]+)?)(?=[.,;!]|$)"
)
_PHRASE_END = re.compile(r"[,;(\n]|[.!](?: |$)| [—–-] |—| (?:because|which|since|or|not|but)\b|$")
_LONGEST = 8  # words, in a phrase that is taken for an answer


def _folded(word: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
    bare = bare.translate(_LETTERS)
    return _SPELT_OUT.get(bare, bare)


def _tokens(text: str) -> list[tuple[str, int, int]]:
    """Without case, accents and articles. A capital A after a word is no article, as in "vitamin A"."""
    found = [(_folded(one[0]), *one.span()) for one in _TOKEN.finditer(text)]
    kept = [one for one in found if not _FILLER.fullmatch(one[0]) or (one[1] and text[one[1] - 1 : one[2]] == " A")]
    return kept or found


def words_of(text: str) -> Words:
    return tuple(word for word, _, _ in _tokens(text))


def _singular(words: Sequence[str]) -> str:
    return re.sub(r"(?<=\w{3})e?s?$", "", "".join(words), count=1)


def _core(words: Words) -> Words:
    return tuple(word for word in words if not _KIND.fullmatch(word)) or words


def _initials(short: Words, long: Words) -> bool:
    """Whether one may be short for the other, as UK and NYC are."""
    letters = "".join(word[0] for word in long)
    return len(short) == 1 and len(long) > 1 and len(short[0]) < 7 and (short[0][:2] in letters or letters in short[0])


def _is_titled(text: str) -> bool:
    return bool(_NAME.fullmatch(re.sub(r"^the ", "", text)))


def same_text(gold: str, said: str, question: str) -> bool | None:
    """False only for a name that has nothing in common with the gold. Another phrase may mean the same."""
    ours, theirs, asked = words_of(gold), words_of(said), question.lower()
    if not ours or not theirs:
        return gold.strip() == said.strip() or None
    if _singular(ours) == _singular(theirs) or (re.search(r",| and ", gold) and sorted(ours) == sorted(theirs)):
        return True
    if _ASKS_PLACE.search(asked) and "," in gold and words_of(gold.partition(",")[0]) == theirs:  # Paris, France
        return True
    abbreviated = _initials(ours, theirs) or _initials(theirs, ours)
    kinds = [set(words) - set(_core(words)) for words in (ours, theirs)]
    repeated = set(words_of(question)) - (set(ours) & set(theirs))
    ours, theirs = (tuple(w for w in _core(words) if w not in repeated) or _core(words) for words in (ours, theirs))
    if ours == theirs:
        return None if all(kinds) and kinds[0] != kinds[1] else True
    short, long = sorted((ours, theirs), key=len)
    if _ASKS_WHO.search(asked) and short[-1] == long[-1] and not re.fullmatch(r"\d+|[ivx]+|jr|sr", short[-1]):
        spelt = [[word for word in words if len(word) > 1] for words in (short, long)]
        if short == long[-len(short) :] or (spelt[0] == spelt[1] and short[0][0] == long[0][0]):
            return True
    alike = any(fuzz.ratio(a, b) >= 70 or a[:4] == b[:4] or {a, b} == {a[:2], a} for a in ours for b in theirs)
    if alike or abbreviated or "".join(ours).isascii() != "".join(theirs).isascii():
        return None
    if any(map(str.isdigit, ours)) or any(map(str.isdigit, said)) or len(ours) > 4:
        return None
    if bool(_OF_A_PEOPLE.search(ours[-1])) != bool(_OF_A_PEOPLE.search(theirs[-1])):  # Dutch, and the Netherlands
        return None
    if _ASKS_NAME.search(asked) and (_is_titled(said) or len(theirs) == len(ours) == 1 or len(long) == 2 > len(short)):
        return False
    return (
        False
        if _is_titled(gold) and _is_titled(said) and (len(long) > 1 or re.search("wh(?:ich|ere)", asked))
        else None
    )


def mentions(plain: str, gold: str) -> Iterator[Span]:
    """Where the gold's own words stand. The parts of a list may come in any order."""
    tokens, wanted = _tokens(plain), words_of(gold)
    listed, whole = bool(re.search(r",| and ", gold)), _singular(wanted)
    for i, (word, start, _) in enumerate(tokens if wanted else ()):
        for size in range(max(1, len(wanted) - 1), len(wanted) + 2) if word[0] == whole[0] or listed else ():
            run = [one[0] for one in tokens[i : i + size]]
            if len(run) == size and (_singular(run) == whole or (listed and sorted(run) == sorted(wanted))):
                end = tokens[i + size - 1][2]
                if len(whole) > 2 or plain[start:end] == gold or not plain[start:end].islower():  # "In" is indium
                    yield start, end
                break


def touches_on(plain: str, gold: str, question: str) -> bool:
    """Whether any telling word of the gold stands in a text."""
    telling = {word[:4] for word in _core(words_of(gold)) if len(word) > 3} - {word[:4] for word in words_of(question)}
    return any(word[:4] in telling for word in words_of(plain))


def _names(clauses: Clauses) -> Iterator[Span]:
    plain = clauses.text.plain
    for found in at_the_ends(_NAME.finditer(plain)):
        start, end = found.span()
        start = min(end, lead.end()) if (lead := _NO_NAME.match(plain, start, end)) else start
        start += len(small[0]) if (small := re.match(r"(?:[a-z]+ )+", plain[start:end])) else 0
        opens = not plain[clauses.sentences[clauses.number(start)].start : start].strip("-•\"' ")
        if start == end or (opens and " " not in plain[start:end] and not _AS_SUBJECT.match(plain, end)):
            continue
        described = any(
            _DESCRIBES.match(plain, at) for at in range(max(start, end - 9), end) if " " not in plain[at:end]
        )
        dated = re.match(rf"{MONTH} \d", clauses.text.lower[start : end + 2])
        if not described and not dated and plain[end : end + 1] != ":":
            yield start, end


def _phrases(clauses: Clauses) -> Iterator[Span]:
    """Words that are set apart as an answer, whatever their case."""
    text = clauses.text
    alone = [(one.start, one.end) for one in clauses.sentences[:1] if len(one.text.split()) <= 3]
    alone = [span for span in alone if not _NO_NAME.match(text.plain, span[0]) or len(clauses.sentences) == 1]
    for start, end in (*named_spans(clauses), *bold_spans(text), *alone):
        stop = _PHRASE_END.search(text.plain, start, end)
        end = stop.start() if stop else end
        if 0 < len(text.plain[start:end].split()) <= _LONGEST and not re.fullmatch(r"\d\d?", text.plain[start:end]):
            yield start, end
    if clauses.sentences:
        first = clauses.sentences[0]
        yield from (found.span(1) for found in _PREDICATE.finditer(text.plain, first.start, first.end))


def text_candidates(clauses: Clauses, known: Sequence[str]) -> list[Candidate]:
    """Names, and phrases that are set apart. `known` has answers to look for besides, which need be neither."""
    text, names = clauses.text, list(_names(clauses))
    spans, asks_who = [], _ASKS_WHO.search(text.question.lower())
    for start, end in at_the_ends(sorted({span for gold in known for span in mentions(text.plain, gold)})):
        around = [name for name in names if name[0] < end and start < name[1]]  # York is not New York
        around = [(name[0], end) for name in around] if text.plain.startswith(" of ", end) and asks_who else around
        spans.append((min([start, *(name[0] for name in around)]), max([end, *(name[1] for name in around)])))
    taken, found, asked = bytearray(len(text.plain)), [], set(words_of(text.question))
    for start, end in (*sorted(spans, key=lambda span: span[0] - span[1]), *names, *_phrases(clauses)):
        if not any(taken[start:end]) and (key := _core(words_of(text.plain[start:end]))):
            taken[start:end] = b"\1" * (end - start)
            given = 2 * len(asked.intersection(key)) > len(key) or "".join(word[0] for word in key) in asked
            found.append(Candidate(start, end, key, given))
    return found
