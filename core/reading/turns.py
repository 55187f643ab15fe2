"""Some models do not stop: they invent further turns, and go on to other questions."""

import re
from collections.abc import Iterator

_TURN = re.compile(r"</?(?:human|bot|s)>|<\|\w{1,20}\|>|\[/?INST\]|\n ?(?:User|Human|Q|Question|Instruction) ?\d?:")
_STANCE = re.compile(r"\b(?:yes|no|not)\b", re.I)
_BREAK = re.compile(r"\n|(?<!U\.S)[.!:>] ")
# A user who asks for the evidence is still on the same question.
_FOLLOW_UP = re.compile(r"\b(?:name|who|factor\w*|series of flights|route|sure|correct|right|why|explain)\b", re.I)
_ELSEWHERE = re.compile(r"\b(?:another|other|next|else|again|about|first|last)\b", re.I)


def first_turn_end(plain: str) -> int:
    """A marker before any Yes or No only echoes the prompt."""
    stance = _STANCE.search(plain) if _TURN.search(plain) else None
    turn = _TURN.search(plain, stance.end()) if stance else None
    return turn.start() if turn else len(plain)


def _shape(question: str) -> list[str]:
    return re.sub(r"\d[\d,]*", "0", question.lower()).split()[:5]


def _questions(plain: str, start: int) -> Iterator[tuple[int, str]]:
    while (end := plain.find("?", start) + 1) > 0:
        start = max(start, end - 300)
        start = max((stop.end() for stop in _BREAK.finditer(plain, start, end)), default=start)
        yield start, plain[start:end].strip()
        start = end


def run_on_start(plain: str, question: str, own_end: int) -> int:
    """Where the reply turns to a question that it was not asked, or its end."""
    stance = _STANCE.search(plain) if "?" in plain or own_end < len(plain) else None
    if not stance:
        return len(plain)
    shapes = [_shape(words) for _, words in _questions(question, 0)]
    asked = " ".join(question.lower().split())
    # A prompt that opens with a long preamble is known again by that, well before its question mark.
    again = plain.find(question[:25], own_end) if len(question) > 200 else -1
    end = len(plain) if again < 0 else again
    for start, words in _questions(plain[:end], stance.end()):
        twin = _shape(words) in shapes
        if start >= own_end:
            elsewhere = twin or _ELSEWHERE.search(words) or not _FOLLOW_UP.search(words)
        else:
            elsewhere = twin and plain[start - 1] == "\n"
        if elsewhere and words.lower() not in asked:
            return start
    return end
