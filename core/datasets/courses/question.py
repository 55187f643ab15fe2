"""A question's text: in our wording, in everyday words, or as Reasoning Gym's list of pairs."""

import re
from collections.abc import Iterator, Sequence

from ...errors import SnowlabError
from ..asking import answer_end, cited, refuse_negated, refuse_worked_example, refusing, spaced, two_questions
from .catalogue import Catalogue, Pair

MAX_COURSES = 500
ASK = "Can all the courses be finished?"
FORMS = "Write each prerequisite as “Calculus requires Algebra”."
REQUIRES = r"(?:also |in turn |directly )?(?:requires?|needs?|depends? on|has (?:the |a )?prerequisites?(?: of)?:?)"
PRECEDES = (
    r"(?:also |in turn )?(?:(?:is|are) (?:also )?(?:an? |the )?(?:prerequisites? (?:for|of|to)|(?:required|needed) "
    r"(?:by|for|before))|(?:must be taken|must come|comes?) before)"
)
_ALL = r"(?:all|every one) (?:of )?(?:the |my |these |those )?(?:\w+ )?(?:courses|classes)"
_ASKED = re.compile(
    rf"(?:\b(?:can|could|possible|able)\b[a-z' ]{{0,24}}? (?:finish|complete|take) (?:{_ALL}|every course)"
    rf"|\b(?:can|could) (?:{_ALL}|every course) be (?:finished|completed|taken))(?P<tail>[^.?\n]{{0,200}})[.?]?",
    re.I,
)
_PLAIN_TAIL = re.compile(
    r"(?:,? (?:considering|given|with|under) (?:\w+ ){0,2}prerequisites)?(?:,? or (?:return )?false otherwise)?\W*",
    re.I,
)
_COUNT = re.compile(r"(?:there are|have)(?: a total of)? (\d{1,9}) (?:courses|classes)|numCourses ?= ?(\d{1,9})", re.I)
_FIRST = re.compile(r"\b(?:label+ed|numbered)(?: from)? (\d{1,9}) (?:to|through)\b", re.I)
_PAIR = re.compile(r"[(\[] ?(\d{1,9}), ?(\d{1,9}) ?[)\]]")
_PAIRS = re.compile(rf"\[\s*(?:{_PAIR.pattern},?\s*)*\]")
_TAKEN_FIRST = re.compile(r"must (?:first take course ([ab])_?i?\b|take course ([ab])_?i? first)", re.I)
_VERB = re.compile(rf" (?:(?P<requires>{REQUIRES})|{PRECEDES}|(?P<free>has no prerequisites?$))(?: |$)", re.I)
_TO_TAKE = re.compile(
    r"(?:to take|before(?: taking)?) (.+?),? (?:you|i) (?:must|need|have)(?: to)?(?: first)? (?:take )?"
)
_MARK = re.compile(r"[*`]|^ ?(?:[-•]|\d{1,3}[.)]) |^ ?(?:q|question|prerequisites):", re.I | re.M)
_NOT_A_NAME = re.compile(
    r"\b(?:or|either|not?|never|none|nothing|unless|if|but|except|which|that|it|they|each|every|all|any|you|first"
    r"|requires?|needs?|before|after|only|also|\w+n['’]t)\b|[^\w '’&+#/-]",
    re.I,
)
_INTRODUCES = re.compile(r"(?:these|here) are (?:all )?(?:the|my) (?:courses|prerequisites)", re.I)
_RELATES = re.compile(r"requir|prereq|depend|\bneeds?\b|\bbefore\b|\bafter\b|->|→", re.I)


def called(course: str) -> str:
    """A number or a letter needs the word before it. A real name does not."""
    return f"course {course}" if course.isdecimal() or len(course) == 1 else course


def series(courses: Sequence[str]) -> str:
    if len(courses) == 1:
        return called(courses[0])
    return f"{'courses ' * (called(courses[0]) != courses[0])}{', '.join(courses[:-1])} and {courses[-1]}"


def listing(catalogue: Catalogue) -> str:
    courses = catalogue.courses
    lines = [
        f"{called(course).replace('course ', 'Course ')} requires {series(required)}."
        if (required := catalogue.required(course))
        else f"{called(course).replace('course ', 'Course ')} has no prerequisites."
        for course in courses
    ]
    return "\n".join([f"There are {len(courses)} courses. These are all the prerequisites:", *lines])


def word(catalogue: Catalogue) -> str:
    return f"{listing(catalogue)}\n\nQuestion: {ASK}"


def _names(words: str, sentence: str) -> list[str]:
    parts = re.split(r",? and |, ?", re.sub(r"(?i)^both | (?:first|as (?:a )?prerequisites?)$", "", words.strip()))
    names = [re.sub(r"(?i)^(?:courses?|class) ", "", part.strip()) for part in parts]
    if any(not re.match(r"\w", name) or len(name) > 40 or _NOT_A_NAME.search(name) for name in names):
        raise SnowlabError(f"{cited(sentence)} cannot be read as a prerequisite. {FORMS}")
    return [str(int(name)) if name.isdecimal() else name for name in names]


def _statement(sentence: str) -> tuple[list[str], list[str]] | None:
    """Some courses, and those that each of them requires."""
    if lead := _TO_TAKE.match(sentence.lower()):
        return _names(sentence[slice(*lead.span(1))], sentence), _names(sentence[lead.end() :], sentence)
    if not (verb := _VERB.search(sentence)):
        return None
    subjects = _names(sentence[: verb.start()], sentence)
    if len(subjects) > 1 and verb[0].split()[0].endswith("s"):
        raise SnowlabError(f"{cited(sentence)} may be about one course or several. Write “&” inside a course's name.")
    objects = [] if verb["free"] else _names(sentence[verb.end() :], sentence)
    return (subjects, objects) if verb["requires"] or verb["free"] else (objects, subjects)


def _sentences(text: str) -> Iterator[str]:
    return filter(None, (piece.strip() for piece in re.split(r"[.;:](?=\s|$)|\n", _MARK.sub("", text))))


def _built(text: str, named: Sequence[str], pairs: Sequence[Pair]) -> Catalogue:
    """Numbered courses that no prerequisite names are filled in from the stated count."""
    courses, count = list(dict.fromkeys(named)), _COUNT.search(text)
    size = int(count[1] or count[2]) if count else len(courses)
    if not 0 < max(size, len(courses)) <= MAX_COURSES:
        raise SnowlabError(f"List from 1 to {MAX_COURSES} courses, not {max(size, len(courses)):,}.")
    if len(courses) > size:
        raise SnowlabError(f"The question says that there are {size} courses, and names {len(courses)}.")
    if all(course.isdecimal() for course in courses):
        stated = _FIRST.search(text)
        first = int(stated[1]) if stated else int(str(size) in courses)
        numbers = [str(number) for number in range(first, first + size)]
        strays = [course for course in courses if course not in numbers]
        if strays and stated:
            raise SnowlabError(f"Course {strays[0]} is not among those numbered {numbers[0]} to {numbers[-1]}.")
        courses = sorted(courses, key=int) if strays else numbers
    places = {course: place for place, course in enumerate(courses)}
    return Catalogue(tuple(courses), tuple(sorted(set(pairs), key=lambda pair: (places[pair[0]], places[pair[1]]))))


def from_sentences(text: str, after: str = "") -> Catalogue:
    """`after` follows the question. It may hold instructions, and nothing about the courses."""
    spellings: dict[str, str] = {}
    pairs, others = list[Pair](), list[str]()
    for sentence in _sentences(text):
        if _COUNT.search(sentence) and not _RELATES.search(sentence):
            continue
        if statement := _statement(sentence):
            courses, required = ([spellings.setdefault(name.casefold(), name) for name in side] for side in statement)
            pairs += [(course, other) for course in courses for other in required]
        elif not _INTRODUCES.fullmatch(sentence):
            others.append(sentence)
    if not spellings:
        raise SnowlabError(f"The question lists no prerequisite. {FORMS}")
    names = "|".join(map(re.escape, spellings.values()))
    named = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    for sentence in others:
        if named.search(sentence) or _RELATES.search(sentence):
            raise SnowlabError(f"{cited(sentence)} cannot be read as a prerequisite. {FORMS}")
    for sentence in _sentences(after):
        if named.search(sentence) and _RELATES.search(sentence):
            raise SnowlabError(f"{cited(sentence)} comes after the question. List every prerequisite before it.")
    return _built(text, list(spellings.values()), pairs)


def _from_pairs(text: str) -> Catalogue:
    lists, meaning = list(_PAIRS.finditer(text)), _TAKEN_FIRST.search(text)
    if len(lists) != 1 or _PAIR.search(_PAIRS.sub("", text)):
        raise SnowlabError("The pairs cannot be read. Give them as one list of numbers, such as [(1, 0), (2, 1)].")
    if not meaning:
        raise SnowlabError("Say which of a pair comes first: “(a, b) means that you must take course b first”.")
    pairs = [(str(int(a)), str(int(b))) for a, b in _PAIR.findall(lists[0][0])]
    if (meaning[1] or meaning[2]).lower() == "a":
        pairs = [(b, a) for a, b in pairs]
    return _built(text, [course for pair in pairs for course in pair], pairs)


def _lead_in(text: str, at: int) -> str:
    """The words of a sentence before a place in it. A capital before a full stop is a course here, and no initial."""
    return re.split(r"[.?!:;]\s|\n", text[max(0, at - 300) : at])[-1]


def _own_part(text: str, questions: list[re.Match[str]]) -> str:
    """What stands before the last question, and after any worked example."""
    last = questions[-1]
    before = text[: last.start() - len(_lead_in(text, last.start()))]
    if len(questions) > 1:
        before = before[questions[-2].end() :]
        if answer_end(before) is None:
            raise two_questions(questions[-2][0], last[0])
        return before[answer_end(before) :].partition("\n")[2]
    return re.split(r"(?im)^(?:a|answer|assistant):.*$", before)[-1]


def parse(written: str) -> Catalogue | None:
    text = spaced(written)
    questions = list(_ASKED.finditer(text))
    if not questions or not (_RELATES.search(text) or _PAIRS.search(text) or _PAIR.search(text)):
        return None
    last = questions[-1]
    with refusing(lambda: None):
        refuse_worked_example(last[0], text[last.end() :])
        lead = _lead_in(text, last.start())
        refuse_negated(re.sub(r"(?i)whether or not", "", lead) + text[last.start() : last.start("tail")], ASK)
        if not _PLAIN_TAIL.fullmatch(last["tail"]) or _VERB.search(lead):
            raise SnowlabError(f"{cited(lead + last[0])} adds a condition that cannot be checked. Ask: {ASK}")
        own, after = _own_part(text, questions), text[last.end() :]
        if _PAIRS.search(own + after) or _PAIR.search(own):
            return _from_pairs(f"{own}\n{after}")
        return from_sentences(own, after)
