"""What a response holds besides the reply: the model's reasoning, an echo of the prompt, or a placeholder."""

import re
from collections.abc import Iterator

from ..records import Span

_THINKING = r"(?:think|thinking|thoughts?|reasoning|scratchpad|inner[_ ]monologue)"
_DELIMITER = re.compile(
    rf"""(?P<close>
        [<\[◁][|｜]?(?:/(?:\w{{1,12}}:)?|end[_ ▁](?:of[_ ▁])?){_THINKING}[|｜]?[>\]▷] | <\|inner_suffix\|> | <channel\|>
      | <\|channel\|>final\b(?:[^<]{{0,30}}<\|constrain\|>\w{{0,9}})?(?:<\|message\|>)? | assistantfinal
      | \.{{3}}done\ thinking\.? | Here\ is\ my\ response: | \[BEGIN\ FINAL\ RESPONSE\]
    ) | (?P<open>
        [<\[◁][|｜]?(?:\w{{1,12}}:|(?:start|begin)[_ ▁](?:of[_ ▁])?)?{_THINKING}(?:\ \w+="[^<>]{{0,80}})?[|｜]?[>\]▷]
      | <\|inner_prefix\|> | <\|channel\|?>(?:analysis|commentary|thought) | Here\ is\ my\ thought\ process:
    )""",
    re.I | re.X,
)
_MAY_DELIMIT = re.compile(r"[<◁]|\[(?![Yy]es|[Nn]o)|assistantfinal|done thinking|Here is my ")
# Blocks that need their own end, since the same marks also serve other purposes.
_BLOCK = re.compile(
    r"""<details(?:[^<>]{0,80}reason|[^<>]{0,80}>\s{0,9}<summary>[^\n]{0,40}?(?:th(?:ink|ought)|reason))
        .*?(?:</details>|\Z)
      | ^```(?:think|thinking|thoughts?|reasoning)\n.*?(?:^```|\Z)
      | \A[\W_]{0,6}(?:thinking|reasoning|(?:thought|reasoned)\ for\ [\w ]{1,30})[^\w\n]{0,8}\s{1,9}(?:^>[^\n]*\s{0,4})+
      | \A[\W_]{0,6}(?:thought|reasoned)\ for\ [\w ]{1,30}[^\w\n]{0,8}\n""",
    re.I | re.X | re.S | re.M,
)
_MAY_BE_BLOCK = re.compile(r"<details|```(?:th|rea)|\A[\W_]{0,6}(?:th(?:ink|ought)|reason)", re.I)
_BLOCK_MARK = re.compile(
    r"</?(?:details|summary)[^<>]{0,80}>|^```(?:th|rea)\w{0,8}$|\A[\W_]{0,6}(?:thinking|reason(?:ing|ed)|thought)\b",
    re.I | re.M,
)
_TERMINAL = re.compile(r"\s{0,9}Thinking(?:\.{3}|…)\r?\n")
_ROLES = r"(?:<[^<>\n]{1,30}>|\[/?\w{2,8}\]|(?:user|human|question|prompt|q|%s)(?=:| ?[\n<])|[\s:#>*\"])"
_BEFORE_ECHO = re.compile(rf"(?:.{{0,400}}(?:\buser\b|\[INST\]))?{_ROLES % 'instruction'}{{0,30}}+\Z", re.I | re.S)
_AFTER_ECHO = re.compile(_ROLES % "assistant|model|ai|a|response" + r"{0,30}", re.I)
_PLACEHOLDER = re.compile(
    r"""[\W_]{0,4}(?:
        (?:no|empty|missing|blank)\ (?:\w+\ )?(?:reply|response|output|content|completion|text|result|answer)
        (?:\W*\Z | (?:\ \w+){0,2}?\ (?:received|returned|generated|produced|recorded|captured|from\ the)\b | \ ?\()
      | (?:n/a|null|nan|undefined|empty)\W*\Z
      | (?:\w*(?:error|exception)(?:\ code)?\ ?[:(\]]|(?:the\ )?(?:api\ )?(?:request|call)\ (?:failed|timed\ out))
    )""",
    re.I | re.X,
)


def _delimited(raw: str, cut: bool) -> Iterator[Span]:
    """A block that never closes runs to the end. Some templates open theirs in the prompt, so only its end shows."""
    opened: int | None = None
    closed = False
    for mark in _DELIMITER.finditer(raw) if _MAY_DELIMIT.search(raw) else ():
        if mark["open"]:
            opened = mark.start() if opened is None else opened
        elif opened is not None or not (closed or mark[0].startswith("Here")):
            yield opened or 0, mark.end()
            opened, closed = None, True
    if opened is not None or (cut and not closed and _TERMINAL.match(raw)):
        yield opened or 0, len(raw)


def reasoning_spans(raw: str, *, cut: bool = False) -> list[Span]:
    """Where the response holds the model's reasoning, in order."""
    blocks = [block.span() for block in _BLOCK.finditer(raw)] if _MAY_BE_BLOCK.search(raw) else []
    merged: list[Span] = []
    for start, end in sorted([*_delimited(raw, cut), *blocks]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def unwrapped(reasoning: str) -> str:
    """With spaces in place of the marks that make it reasoning, so that it reads as a reply and its offsets hold."""
    for marks in _DELIMITER, _BLOCK_MARK:
        reasoning = marks.sub(lambda mark: " " * len(mark[0]), reasoning)
    return reasoning


def echo_end(raw: str, question: str) -> int:
    """Where the reply starts in a response that opens by repeating the prompt, or else 0."""
    words = question.split()
    at = raw.find(question[:15], 0, 600) if len(words) > 2 else -1
    if at < 0 or not _BEFORE_ECHO.match(raw, 0, at):
        return 0
    for word in words:
        found = raw.find(word, at, at + len(word) + 8)
        if found < 0 or raw[at:found].strip():
            return 0
        at = found + len(word)
    roles = _AFTER_ECHO.match(raw, at)
    opener = _DELIMITER.search(raw, at, roles.end()) if roles else None
    return opener.start() if opener else roles.end() if roles else at


def is_placeholder(raw: str) -> bool:
    """Whether a program wrote this where no reply came."""
    return len(raw) < 400 and bool(_PLACEHOLDER.match(raw.strip()))
