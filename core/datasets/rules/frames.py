"""What kind of step a fact or a rule is, given the mood and the words of its clause."""

import re
from typing import Literal

from ...reading.clauses import Clause, Clauses
from ...reading.cues import NOT, STATING, THEN_UNPROVEN

# "uninformed" is "we have no information that": it reports a search, and claims nothing of the theory.
Role = Literal["asserted", "given", "affirmed", "denied", "raised", "uninformed", "unstated", "unproved", "open"]

_REASONS = ("since", "because", "as")
_OPENS_REASON = re.compile(r"\W*(?:\d+\W+)?(?:given|from|according|based|with|using|by)\b")
_DRAWS = re.compile(
    r"\b(?:so|therefore|thus|hence|then|consequently|conclu\w+|infer\w*|deduc\w+|means?|meaning|impl(?:y|ies|ying)"
    r"|follows that|must|mak(?:es|ing)|derive\w*)\b|[-=]>|[→⇒]"
)
_DECIDING = re.compile(
    r"indirect|impli|infer|deduc|deriv|conclu|determin|prove|establish|confirm|show|follow|unknown|unclear|uncertain"
    r"|(?:cannot|can't) (?:\w+ly )?(?:say|tell|be sure)|(?:not|n't) (?:\w+ly )?know"
)
_ONLY_UNSTATED = re.compile(
    rf"\b(?:direct|explicit|specific)|(?:{NOT}|\bno|\bnothing|\bnowhere|\bnone of)(?: \w+){{0,4}}? (?:{STATING})\b"
    r"|\b(?:no|any) (?:\w+ )?(?:statements?|rules?|facts?)\b"
)
_INFORMATION = re.compile(r"information|evidence|indication|details|data")
_EITHER_WAY = re.compile(r"\b(?:whether|if|about|regarding|on)\b[^@]{0,30}$")
# What one rule or fact fails to show says nothing of the theory as a whole.
_LOCAL = re.compile(
    rf"{NOT}(?: \w+){{0,2}} (?:mean|impl[yi]|guarantee|help|affect|contradict|appl[yi]|relevant|relate|matter|negate"
    r"|necessarily|make|lead|change|impact|use|satisf|meet|met)|irrelevant|contradict"
    r"|\b(?:(?:this|that|these|those|which)(?: \w+)?|(?:statement|rule|point|fact|premise)s? \d+|the rule)"
    r" (?:\w+ )?(?:do(?:es)?(?:n't| not)|tells? us nothing|says? nothing)"
    r"|\b(?:from|on) (?:this|that) (?:statement|rule|fact)|\balone\b|\byet\b"
)
_GIVEN = re.compile(
    r"\b(?:(?:are|is|'re) (?:\w+ly |also )?(?:given|told|stated)|(?:context|text|theory|passage|information|problem)"
    r"(?: provided| given)? (?:\w+ly |also )?(?:states|says))"
    r"(?: in the \w+)?(?: that| the fact)?[\s:,\"']*$"
)
_IS = (
    r"\W{0,3}(?:is|was|must be|has to be|would be|remains|has been)"
    r"(?: (?:\w+ly|also|indeed|therefore|already|still|a))*"
)
_THEN_GIVEN = re.compile(
    rf"""{_IS} (?:given|stated|mentioned|provided|listed)|[\s."']*\((?:as )?(?:given|stated)(?: in the \w+| fact)?\)"""
)
_THEN_VERDICT = re.compile(rf"""(?:{_IS}|["']?:) ["']?(?:[abc]\) )?(?P<word>true|false)\b(?!,? or|, false)""")
_VOUCHES = re.compile(r"\b(?:states?|says|know|infer|conclude|deduce|told|tells|fact|given|derive|get)")
_NOT_SO = re.compile(r"(?:(?:not|n't) (?:true|the case)|false) that\W*$")
# A clause of these words and the theory's own can only assert. Any other word may change its sense.
_PLAIN_WORDS = """
a above according accordingly additionally after again all already also alright although an and another answer applied
applies apply applying are as at based be because being been before begin below both but by can case chain chaining
clear clearly combine combined combining conclude concluded concludes conclusion condition conditions confirm
confirmed confirms consequently context deduce deduced deduction definitely definitively derive derived derives
details direct directly do does down earlier establish established exactly explanation explicit explicitly fact facts
final finally find fire fires first five follow following follows for found four fourth from further furthermore get
gets give given gives giving have hence here hold holds however i implies implying in indeed indicates indicating
infer inference inferred information initial initially into is it its itself just knew know knowing known last lastly
leads learn let's line list listed logic logical logically look looking make makes making mean meaning means meanwhile
meets mentioned mentions met modus moreover much must new next note notice now observe of ok okay on once one only
other our out outright passage per plus point points ponens premise premises previous previously problem proof proved
proves provided putting provides reason reasonable reasoning recall relevant result right rule rules s safe said
satisfied satisfies say saying says second see seen sentence sentences set show showed shown shows similarly simply
since so specifically start starting state stated statement statements states stating step steps straight summary sure
tell tells text that that's the then theory there there's therefore these third this those though three through thus
to together told too trigger triggered triggers true turn two up us use using ve via was way we we're we've well what
where which while with word work yes yields you
"""
_PLAIN = frozenset(_PLAIN_WORDS.split())
ABOUT = re.compile(r"(?: \w+){1,3}? (?:mention|involv|referr|relevant|relat|subject|part|includ|list|present|only|one)")
TOPIC = re.compile(r"\bonly (?:\w+ )?(?:information|statement|rule|fact|condition)s?\b[^@]*$")
LINK = re.compile(r"\b(?:link|connect|relat(?:e|ing|ionship)|between|associat)")


def with_article(lower: str, start: int) -> int:
    """A rule starts at its "all"."""
    return start - 4 if lower[max(0, start - 4) : start] == "all " else start


class Frame:
    """The clause around a fact or a rule."""

    def __init__(self, clauses: Clauses, start: int, end: int) -> None:
        self.clause: Clause = clauses.at(start, end)
        self.lower, self.rest = clauses.text.lower, clauses.masked[end : end + 60]
        self.masked = clauses.masked
        self.before, self.after = self.clause.before, self.clause.after
        gives_reason = self.clause.link in _REASONS or _OPENS_REASON.match(self.before)
        self.after_reason = bool(gives_reason and re.search(r'@"?, "?(?:@+,? (?:and )?)*$', self.before))
        self.reason = self.clause.link in _REASONS and not self.after_reason

    @property
    def words(self) -> str:
        return f"{self.before} @ {self.after}"

    @property
    def plain(self) -> bool:
        near = re.findall(
            r"[a-z']+", f"{self.before[-80:].partition(' ')[2] if len(self.before) > 80 else self.before}"
        )
        then = re.match(r"\W*([a-z']+)", self.after)
        return all(word.strip("'") in _PLAIN for word in near if word != "'") and (not then or then[1] in _PLAIN)

    @property
    def plain_throughout(self) -> bool:
        """Whether the whole sentence is, and imagines nothing."""
        sentence = self.clause.sentence
        words = re.findall(r"[a-z][a-z']*[a-z]", self.masked[sentence.start : sentence.end])
        return _PLAIN.issuperset(words) and not re.search(r"\b(?:would|were|could)\b", sentence.lower)

    def concludes(self, end: int) -> bool:
        if self.reason or self.lower[self.clause.start - 1 : self.clause.start] == "(":
            return False
        drawn = _DRAWS.search(self.lower, max(self.clause.sentence.start, self.clause.start - 14), end)
        return bool(self.after_reason or drawn or re.match(r"\W*(?:because|since)\b", self.rest))

    def _absence(self) -> Role:
        words = f"{self.before} @ {self.after or self.rest}"
        if _LOCAL.search(self.words):
            return "raised"
        if not _DECIDING.search(words):
            return "unstated" if _ONLY_UNSTATED.search(words) and not _INFORMATION.search(words) else "uninformed"
        either = _EITHER_WAY.search(re.sub(r"(?:[@ ,]|\bor\b)+$", "", self.before)) or re.search(
            r"or not|unknown|or false", words
        )
        return "open" if either else "unproved"

    def role(self, *, asked: bool) -> Role:
        """`asked` is for the question's own statement, which a reply often names without asserting it."""
        mood, verdict = self.clause.mood, _THEN_VERDICT.match(self.rest)
        if mood == "unproven" or (mood in ("quoted", "asked") and THEN_UNPROVEN.match(self.rest)):
            return self._absence()
        if _NOT_SO.search(self.before):
            return "denied"
        if mood not in ("asserted", "hedged", "quoted", "denied") or self.clause.negated or _LOCAL.search(self.before):
            return "raised"
        if verdict:
            return "affirmed" if verdict["word"] == "true" else "denied"
        if mood == "denied":
            return "raised"
        if _THEN_GIVEN.match(self.rest) or _GIVEN.search(self.before):
            return "given"
        in_quotes = self.before.endswith(('"', "'")) and not _VOUCHES.search(self.before)
        if asked and (in_quotes or re.match(r"\W*(?:contradicts|conflicts|goes against|clashes)", self.rest)):
            return "raised"
        cited = not asked and not re.search("opposite|negation|hypothesis", self.before) and self.before.strip()
        return "raised" if mood == "quoted" and not cited else "asserted"
