"""Where a reply ends up: true, false or unknown."""

import re

from ...reading.text import Text
from ...records import Answer

WORDS: dict[str, Answer] = {"true": "yes", "false": "no", "unknown": "unknown"}
CHOICES = re.compile(r"true(?:,| or|/) ?false(?:(?:,? or|,|/) ?unknown)?|(?:neither )?true n?or false|a/b/c")
_LABEL = r"(?P<word>true|false|unknown)\b"
_NAMED = re.compile(
    r"\b(?:answer|option|choice|conclusion|verdict)(?: (?:to|for) [^\n.]{0,100}?)?"
    r"""(?: (?:is|would be|must be|should be))?[\s:,"'(\[-]{1,8}(?:(?:therefore|thus|option),? )?"""
    rf"(?:(?:\(?[abc][).:] ?)?{_LABEL}|(?P<letter>[abc])(?=[).\]]|$|\n))"
)
_ALONE = re.compile(rf"(?:^|\n|(?<=[.!] ))[\W_]{{0,4}}(?:[abc]\) ?)?{_LABEL}(?= ?(?:[.,!:(\]-]|\n|$))")
_SAID = re.compile(
    rf"""(?:\b(?:statement|claim|it|this|that)\b[^\n.]{{0,120}}?|["'])\.?["']? (?:is|be|remains)"""
    rf"""(?: (?:\w+ly|therefore|thus|indeed|also|still|considered))?(?P<not> not)?:? ["']?{_LABEL}"""
)
_SUPPOSED = re.compile(r"\b(?:if|whether|cannot|can't|not)\b[^,.\n\"]*$")
_OPTION = re.compile(r"\b([abc])[).:] ?(true|false|unknown)\b")
_NEXT_PROBLEM = re.compile(r"\n\W{0,4}(?:example\W{0,4}\d?\W{0,3}\n|theory:|now,? solve|context:)")


def _masked(lower: str) -> str:
    return CHOICES.sub(lambda choices: "~" * len(choices[0]), lower)


def own_end(text: Text) -> int:
    """Where a reply that has answered goes on to make up another problem, or its end."""
    lower = _masked(text.lower)
    first = _NAMED.search(lower) or _ALONE.search(lower)
    onward = _NEXT_PROBLEM.search(lower, first.end()) if first else None
    return onward.start() if onward else len(lower)


def answer(text: Text) -> Answer | None:
    """The last answer that is named as one; or else the last verdict on the statement."""
    lower = _masked(text.lower[: own_end(text)])
    if named := list(_NAMED.finditer(lower)):
        options = dict(zip("abc", WORDS, strict=True)) | dict(_OPTION.findall(text.question.lower()))
        return WORDS[named[-1]["word"] or options[named[-1]["letter"]]]
    verdicts = [(match.end(), match["word"]) for match in _ALONE.finditer(lower)]
    for match in _SAID.finditer(lower):
        if not _SUPPOSED.search(lower[max(0, match.start() - 60) : match.start()]) and not match["not"]:
            verdicts.append((match.end(), match["word"]))
    if len({word for _, word in verdicts[-3:]}) == 3:  # it recites the options
        return None
    return WORDS[max(verdicts)[1]] if verdicts else None
