"""A question's text: the theory, then the statement in ProofWriter's wording."""

import re

from ...errors import SnowlabError
from ..asking import Unclear, cited, refuse_worked_example, refusing, spaced, two_questions
from .english import clause, parse_sentence, sentence
from .logic import Fact, Problem, Rule, Theory
from .vetting import speaks_of, vet_sentence, vet_words

ASK = "Based on the above information, is the following statement true, false, or unknown?"
MAX_SENTENCES, MAX_ENTITIES = 150, 12
_ASKED = re.compile(
    r"(?:based\s+on\s+the\s+above\s+information,?\s+)?is\s+the\s+following\s+statement\s+true,\s+false,?\s+or\s+unknown\?",
    re.IGNORECASE,
)
_HEADING = re.compile(r"\b(?:context|theory)[*_]*:[*_]*", re.IGNORECASE)
_SECTION = re.compile(r"[#*_]*[ \t]?\b(?:question|q|facts|rules|statement)[*_]*:[*_]*", re.IGNORECASE)
_ANSWERED = re.compile(r"^.*\b(?:answer|option)\b.*$", re.IGNORECASE | re.MULTILINE)
_MARKUP = re.compile(r"[*`]|^[ \t]*(?:[-•]|\d{1,3}[.)]) ", re.MULTILINE)  # emphasis, and the marks of a list
_INSTRUCTION = re.compile(r"\b(?:solve|answer|read|decide|consider|following|explain|please|you)\b", re.IGNORECASE)
_CLOSED_WORLD = re.compile(r"(?<!not a )(?<!no )\bclosed[- ]world\b", re.IGNORECASE)
_FORMS = (
    "Write facts as “Ivy is tall” or “The fox helps the owl”, and rules as “If someone is tall then they are calm”."
)


def word(problem: Problem) -> str:
    return f"{problem.context}\n{ASK} {sentence(problem.statement)}"


def _sentences(text: str) -> list[str]:
    pieces = (" ".join(piece.split()) for piece in re.split(r"[.\n]", _MARKUP.sub("", text)))
    return [piece for piece in pieces if piece]


def _build(written: list[str], asked: str) -> Problem:
    if not written:
        raise SnowlabError(f"The question has no theory before it. {_FORMS}")
    if len(written) > MAX_SENTENCES:
        raise SnowlabError(f"The theory has {len(written):,} sentences. The limit is {MAX_SENTENCES}.")
    parsed = [parse_sentence(line) for line in written]
    if None in parsed:
        place = parsed.index(None)
        raise SnowlabError(f"Sentence {place + 1} is not a fact or a rule: “{written[place][:80]}”. {_FORMS}")
    statement = parse_sentence(asked)
    if not isinstance(statement, Fact):
        raise SnowlabError(f"The statement must be one fact, such as “Ivy is calm”, and it is “{asked[:80]}”.")
    facts = tuple(dict.fromkeys(fact for fact in parsed if isinstance(fact, Fact)))
    theory = Theory(facts, tuple(rule for rule in parsed if isinstance(rule, Rule)))
    if len(theory.entities) > MAX_ENTITIES:
        raise SnowlabError(f"The theory names {len(theory.entities)} entities. The limit is {MAX_ENTITIES}.")
    if clash := theory.contradiction:
        raise SnowlabError(
            f"The theory contradicts itself: it gives both “{clause(clash)}” and “{clause(clash.opposite)}”."
        )
    return Problem(theory, statement, " ".join(f"{line}." for line in written))


def _theory(before: str) -> list[str]:
    """What stands before the question, less any instruction and worked examples."""
    if headings := list(_HEADING.finditer(before)):
        return _sentences(_SECTION.sub("\n", before[headings[-1].end() :]))
    first, _, rest = before.strip().partition("\n")
    if _INSTRUCTION.search(first) and not any(map(parse_sentence, _sentences(first))):
        before = rest
    paragraphs = [found for part in re.split(r"\n\s*\n", _SECTION.sub("\n", before)) if (found := _sentences(part))]
    while len(paragraphs) > 1 and not any(map(parse_sentence, paragraphs[0])):
        del paragraphs[0]
    return [line for paragraph in paragraphs for line in paragraph]


def _parts(text: str, asks: list[re.Match[str]]) -> tuple[str, list[str]]:
    """What stands between the worked examples and the last question, and the sentences after that question."""
    before = text[asks[-2].end() if len(asks) > 1 else 0 : asks[-1].start()]
    if len(asks) > 1 and not _HEADING.search(before):
        answered = list(_ANSWERED.finditer(before))
        before = before[answered[-1].end() :] if answered else before.rstrip().rpartition("\n\n")[2]
    return before, _sentences(re.sub(r'[?"“”]', ".", _SECTION.sub("", text[asks[-1].end() :]))) or [""]


def _guess(text: str) -> Problem | None:
    if not (asks := list(_ASKED.finditer(text))):
        return None
    before, after = _parts(text, asks)
    return _build(_theory(before), after[0])


def _vetted(written: list[str], asked: str) -> Problem:
    places = [*(f"Sentence {i}" for i in range(1, len(written) + 1)), "The statement"]
    problem = _build(written, asked)
    for place, line in zip(places, [*written, asked], strict=True):
        if parsed := parse_sentence(line):
            vet_sentence(place, line, parsed)
    vet_words(problem)
    return problem


def _asked(text: str, asks: list[re.Match[str]]) -> Problem:
    before, (statement, *rest) = _parts(text, asks)
    refuse_worked_example(statement, text[asks[-1].end() :])
    if (
        len(asks) > 1
        and before.strip() == text[asks[-2].end() : asks[-1].start()].strip()
        and not _HEADING.search(before)
    ):
        raise two_questions(before, statement)
    if closed := _CLOSED_WORLD.search(text):
        raise Unclear(f"The prompt speaks of a {cited(closed[0])}. Here, what cannot be derived is unknown.")
    written = _theory(before)
    problem = _vetted(written, statement)
    # What was passed over as an instruction must not be part of the theory, nor a second statement.
    for line in () if _HEADING.search(before) else _sentences(_SECTION.sub("\n", before)):
        if line not in written and not _INSTRUCTION.search(line) and speaks_of(problem, re.findall(r"\w+", line)):
            raise Unclear(f"{cited(line)} is not a fact or a rule. {_FORMS}")
    if rest and parse_sentence(rest[0]) and not _INSTRUCTION.search(rest[0]) and speaks_of(problem, rest[0].split()):
        raise two_questions(statement, rest[0])
    return problem


def parse(written: str) -> Problem | None:
    """The last question of a prompt: any before it are worked examples."""
    text = spaced(written)
    asks = list(_ASKED.finditer(text))
    with refusing(lambda: _guess(written)):
        return _asked(text, asks) if asks else None


def parse_short(text: str) -> Problem:
    """A theory, and then the statement with a question mark."""
    written = _sentences(text.removesuffix("?"))
    if len(written) < 2 or not text.endswith("?"):
        raise SnowlabError("Write the facts and rules, and end with the statement and a question mark: Ivy is calm?")
    return _vetted(written[:-1], written[-1])
