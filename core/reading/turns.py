"""Some models do not stop: they invent further turns, and go on to other questions."""

import re

_TURN = re.compile(
    r"</?(?:human|bot|s)>|<\|\w{1,20}\|>|\[/?INST\]|^ ?(?:User|Human|Q|Question|Instruction|Input) ?\d?:", re.M
)
_QUESTION = re.compile(r"(?:[^\n.!?:>]|\.(?=\S)|(?<=\bU\.S)\.){1,300}\?")
_STANCE = re.compile(r"\b(?:yes|no|not)\b", re.I)
# A user who asks for the evidence is still on the same question.
_FOLLOW_UP = re.compile(r"\b(?:name|who|factor\w*|series of flights|route|sure|correct|right|why|explain)\b", re.I)
_ELSEWHERE = re.compile(r"\b(?:another|other|next|else|again|about|first|last)\b", re.I)


def first_turn_end(plain: str) -> int:
    stance = _STANCE.search(plain)
    turn = _TURN.search(plain, stance.end()) if stance else None
    return turn.start() if turn else len(plain)


def _shape(question: str) -> list[str]:
    return re.sub(r"[\d,]*\d", "0", question.lower()).split()[:5]


def _questions(plain: str, start: int) -> list[re.Match[str]]:
    found = []
    while (end := plain.find("?", start)) >= 0:
        begin = max(start, end - 300, plain.rfind("\n", start, end) + 1)
        for stop in re.finditer(r"(?<!U\.S)[.!:>] ", plain[begin:end]):
            start = begin + stop.end()
        if match := _QUESTION.match(plain, max(begin, start), end + 1):
            found.append(match)
        start = end + 1
    return found


def run_on_start(plain: str, question: str, own_end: int) -> int:
    """Where the reply turns to a question that it was not asked, or its end."""
    stance = _STANCE.search(plain) if "?" in plain or own_end < len(plain) else None
    if not stance:
        return len(plain)
    shapes = [_shape(match[0]) for match in _questions(question, 0)]
    asked = " ".join(question.lower().split())
    end = plain.find("Current flight information", own_end)  # a new list comes before its question
    end = len(plain) if end < 0 else end
    for match in _questions(plain[:end], stance.end()):
        words = match[0].strip()
        if " ".join(words.lower().split()) in asked:
            continue
        twin = _shape(words) in shapes
        if match.end() > own_end:
            if twin or _ELSEWHERE.search(words) or not _FOLLOW_UP.search(words):
                return match.start()
        elif twin and plain[match.start() - 1] == "\n":
            return match.start()
    return end
