"""The words around a fact or a rule, which say whether the reply asserts it, doubts it, or only raises it."""

import re
from typing import Literal

Stance = Literal["asserted", "given", "affirmed", "denied", "raised", "unstated", "unproved", "open"]

_BOUNDARY = re.compile(
    r"[;()]|[-=]>|[→⇒]|\b(?:but|however|although|though|while|whereas|because|since|so|therefore|thus|hence"
    r"|other than|except|apart from|aside from|besides|just that|only that"
    r"|as(?= (?:@|we|there|it|the|no|neither|per|stated))|and(?= (?:we|there|this|no|nothing|none|it)\b))\b"
    r"|,(?= (?:and )?(?:we|there|it|i|this|which|the statement|no|nothing|meaning|implying|making|let|given)\b)"
)
_OPENS_REASON = re.compile(r"\W*(?:\d+\W+)?(?:since|because|as|given|from|according|based|with|without|using|by)\b")
_REASON = re.compile(r"\W*(?:\d+\W+)?(?:since|because|as|given that)\b")
_DRAWS = re.compile(
    r"\b(?:so|therefore|thus|hence|then|consequently|conclu\w+|infer\w*|deduc\w+|means?|meaning|impl(?:y|ies|ying)"
    r"|follows that|must|mak(?:es|ing)|derive\w*)\b|[-=]>|[→⇒]"
)
_NOT = r"(?:\bnot|n't|\bcannot|\bnever|\bunable|\bimpossible|\bneither|\bnor)"
_SAYING = r"stat(?:e|es|ed|ing)|mention\w*|specif\w+|given|listed|told|say(?:s|ing)|include[sd]?|contain\w*"
_DOUBT = re.compile(
    r"\b(?:no|any|enough|sufficient|insufficient|lack\w*|without|absence)(?: [\w/]+){0,4}? (?:information|evidence"
    r"|indication|mention|way|statements?|rules?|facts?|data|details?|basis|proof|knowledge|conditions?|premises?"
    r"|connection|link|relationship|reason)\b"
    rf"|{_NOT},?(?: \w+){{0,4}}? (?:know|determin|conclu|infer|say|tell|information|provid|confirm|deduc|establish"
    r"|prov(?:e|en)\b|show|indicat|sure|clear|certain|assume|evidence|deriv|follow|support|verif|give|assert|suggest"
    rf"|{_SAYING})|\b(?:nothing|nowhere|none of|unknown|unclear|uncertain|undetermined)\b"
)
_ONLY_UNSTATED = re.compile(
    rf"\b(?:direct|explicit|specific)|(?:{_NOT}|\bno|\bnothing|\bnowhere|\bnone of)(?: \w+){{0,4}}? (?:{_SAYING})\b"
    r"(?! (?:information|context|facts|rules|statements?|premises))|\b(?:no|any) (?:\w+ )?statements?\b"
)
_BEYOND_STATED = re.compile(r"indirect|impli|infer|deduc|deriv|conclude|determine")
_EITHER_WAY = re.compile(r"\b(?:whether|if|about|regarding|on|to)\b[^@]{0,30}$")
# What one rule or fact fails to show says nothing of the theory as a whole.
_LOCAL = re.compile(
    rf"{_NOT}(?: \w+){{0,2}} (?:mean|impl[yi]|guarantee|help|affect|contradict|appl[yi]|relevant|relate|matter|negate"
    r"|necessarily|make|lead|change|impact|use|satisf|meet|met)|irrelevant"
    r"|\b(?:(?:this|that|these|those|which)(?: \w+)?|(?:statement|rule|point|fact|premise)s? \d+|the rule)"
    r" (?:\w+ )?do(?:es)?(?:n't| not)|\b(?:from|on) (?:this|that) (?:statement|rule|fact)|\balone\b"
    r"|^\W*(?:but )?(?:it )?do(?:es)?(?:n't| not)(?! follow)"
)
_RAISED = re.compile(
    r"\b(?:whether|if|unless|suppos\w+|assum\w+|in order|needs?|needed|requires?|required|asks?|asked|asking|question"
    r"|to (?:determine|check|find|see|verify|know|decide|evaluate|prove|show|conclude|be true)|possible|possibility"
    r"|check\w*|look(?:ing)? for|would have|conditions? (?:for|of|that(?= $))|even|for(?= $))\b"
)
# "For Ivy to be calm, she must be tall" and "it could be because she is tall" assert nothing of Ivy.
_PURPOSE = re.compile(r"\bfor @+(?: to be true)?,[^;]{0,80}$|\b(?:could|might|may) be because[^,;]{0,80}$")
_NAMED = re.compile(r"""(?:\b(?:statement|claim|conclusion|assertion|opposite)\b[^@.]{0,24}|["'])\W*$""")
_GIVEN = re.compile(
    r"\b(?:(?:are|is|'re) (?:\w+ly |also )?(?:given|told|stated)|(?:context|text|theory|passage|information|problem)"
    r"(?: provided| given)? (?:\w+ly |also )?(?:states|says))"
    r"(?: in the \w+)?(?: that| the (?:statement|fact))?[\s:,\"']*$"
)
_IS = r"""\W{0,3}(?:is|was|must be|would be|remains|has been)(?: (?:\w+ly|also|indeed|therefore|already|still|a))*"""
_THEN_GIVEN = re.compile(rf"{_IS} (?:given|stated|mentioned|provided|listed)")
_MARKED_GIVEN = re.compile(r"""[\s."']*\((?:as )?(?:given|stated)(?: in the \w+| information| fact)?\)""")
_THEN_VERDICT = re.compile(rf"""{_IS} ["']?(?:[abc]\) )?(?P<word>true|false|unknown|uncertain|unclear)""")
_THEN_DOUBT = re.compile(r"(?: or not)?\W{0,3}(?:is|are|was|does|can|has) ?(?:\w+ly )?(?:not|n?'t|never)")
ABOUT = re.compile(r"(?: \w+){1,3}? (?:mention|involv|referr|relevant|relat|subject|part|includ|list|present|only|one)")
TOPIC = re.compile(r"\bonly (?:\w+ )?(?:information|statement|rule|fact|condition)s?\b[^@]*$")
LINK = re.compile(r"\b(?:link|connect|relat(?:e|ing|ionship)|between|associat)")
INTRODUCES = re.compile(r"(?:or unknown\?|\b(?:statement|question)(?: is| to \w+)?:)\W*$")


def with_article(lower: str, start: int) -> int:
    """A rule starts at its "all"."""
    return start - 4 if lower[max(0, start - 4) : start] == "all " else start


class Frame:
    """The clause around a place in a masked sentence."""

    def __init__(self, masked: str, lower: str, start: int, end: int, following: str = "") -> None:
        self.masked, self.lower, self.start = masked, lower, start
        edges = [0, *(edge.start() for edge in _BOUNDARY.finditer(masked)), len(masked)]
        first, last = max(edge for edge in edges if edge <= start), min(edge for edge in edges if edge >= end)
        self.after_reason = False
        if _OPENS_REASON.match(masked, first) and (comma := re.compile(r'@"?(, )"?@').search(masked, first, last)):
            self.after_reason = comma.start(1) < start
            first, last = (comma.end(1), last) if self.after_reason else (first, comma.start(1))
        self.bounds = (first + len(masked[first:last]) - len(masked[first:last].lstrip(" ,;()")), last)
        self.before, self.after = masked[first:start], masked[end:last]
        self.rest = masked[end:] + following
        self.reason = bool(_REASON.match(self.before))

    @property
    def words(self) -> str:
        return self.masked[slice(*self.bounds)]

    def concludes(self, end: int) -> bool:
        if self.reason or "(" in self.before:
            return False
        return bool(
            self.after_reason
            or _DRAWS.search(self.lower, max(0, self.bounds[0] - 14), end)
            or re.match(r"\W*(?:because|since)\b", self.rest)
        )

    def _doubt(self, words: str) -> Stance:
        if _LOCAL.search(f"{self.before} @ {self.after}") or "contradict" in words:
            return "raised"
        if _ONLY_UNSTATED.search(words) and not _BEYOND_STATED.search(words):
            return "unstated"
        return "open" if _EITHER_WAY.search(self.before.rstrip("@ ,or")) or "or not" in self.after else "unproved"

    def stance(self, *, asked: bool) -> Stance:
        """`asked` is for the question's own statement, which a reply often names without asserting it."""
        verdict = _THEN_VERDICT.match(self.after)
        if _DOUBT.search(self.before):
            stance = self._doubt(self.before)
            return "open" if stance == "unproved" and (verdict or "~" in self.after) else stance
        if _LOCAL.search(self.before) or _PURPOSE.search(self.masked, 0, self.start):
            return "raised"
        if verdict and verdict["word"] not in ("true", "false"):
            return "open"
        if _THEN_DOUBT.match(self.after):
            return self._doubt(self.after) if _DOUBT.search(self.after) else "raised"
        if _RAISED.search(self.before) or self.after.lstrip("\"' ").startswith("is ~"):
            return "raised"
        if verdict:
            return "affirmed" if verdict["word"] == "true" else "denied"
        if _THEN_GIVEN.match(self.after) or _MARKED_GIVEN.match(self.rest):
            return "given"
        if _GIVEN.search(self.before):
            return "raised" if asked and "the statement" in self.before else "given"
        quotes = re.search(r"\b(?:states?|says|know|infer|conclude|deduce)\b", self.before)
        return "raised" if asked and _NAMED.search(self.before) and not quotes else "asserted"
