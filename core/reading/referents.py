"""Puts a name in place of "He", "It" or "The company". A wrong name is worse than a pronoun, so doubt leaves it be."""

import re

_CAPITAL = r"(?:[A-Z]\.(?:[A-Z]\.){0,3}|(?:St|Dr|Mr|Mrs|Ms|Jr|Sr|Mt|Inc)\.|[A-ZÀ-ÞĀ-Ž][\w-]{0,30}(?:'[A-Z]\w{1,20})?#?)"
_NAME = rf"{_CAPITAL}(?: (?:(?:of the|of|de|da|del|van|von|der|bin|al|la|&) )?{_CAPITAL}){{0,6}}"
_NAMES = re.compile(rf"(?<![\w'-]){_NAME}")
_FUNCTION_WORDS = frozenset(
    """a an the this that these those there here it its he his him she her they their them i we our you your my in on
    at by for from with of to as if when while after before during since until although though however but and or so
    yes no not some many most all both each other another such one what which who whom whose where why how is are was
    were do does did can despite because according today then also""".split()  # noqa: SIM905
)
_NO_PERSON = re.compile(
    r"\b(?:University|College|School|Institute|Academy|Company|Inc|Corporation|Group|Party|Court|States|Kingdom|City|"
    r"County|River|Lake|Mount|Island|Tower|Bridge|Museum|War|Prize|Awards?|Cup|Games|League|Union|Church|Act|Park|"
    r"Street|Bank|Club|Airlines|Press|Times|News|North|South|East|West|New|Minister|Justice|\w+(?:ican|ese))$"
    r"|^(?:University|Mount|Lake|New|North|South|San|Los)\b"
)
_NOT_BEFORE_PERSON = re.compile(r"\b(?:[Tt]he|[Aa]n?|[Ii]n|[Aa]t|[Nn]ear|[Oo]n) $|\"$")
_BEFORE_PERSON = re.compile(r"(?:ed|by|with|met|wife|husband|son|daughter|ing to) $")
VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|can|cannot|could|will|would|may|might|must|should|does|do|did"
    r"|[a-z]{2,20}[^e\W]ed|became|began|won|wrote|made|took|led|lies|stands|stood|runs|ran|grew|sold|built|held|went|came|gave"
    r"|fell|rose|met|lost|got|paid|spent|bought|brought|kept|sent|told|knew|chose|drew|flew|spoke|taught|fought|sank"
    r"|said|left|contains|includes|consists|refers|means|occurs|flows|makes|takes|provides|remains|employs|sells)\b"
)
# Words before the subject: "However,", "In 1865,", "After the war,".
_OPENING = re.compile(
    r"(?:(?:Yes|No|However|Today|Later|Then|Also|Still|Overall|Therefore|Thus|Moreover|Furthermore|\w{3,15}ly), "
    r"|(?:In|On|At|By|From|After|Before|During|Since|Until|Throughout|Despite|As|For|With|Born|According) "
    r"(?:[^,]|, (?=\d{4})){1,80}, (?!\d)){0,2}"
)
_NAMED_SUBJECT = re.compile(rf"(?:[Tt]he )?{_NAME}(?=(?: \([^()]{{1,100}}\))?(?:,[^,]{{1,100}},)? (?P<next>[a-z]+))")
_DESCRIBED_SUBJECT = re.compile(rf"(?:[Tt]he )?(?:[\w'-]+ ){{1,5}}?(?={VERB.pattern})")
_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|Her|her(?= (?!(?:to|a|an|the|in|as|and|for|with|that|on)\b)\w))\b")
_IMPERSONAL = re.compile(r"(?:[Ii]ts?|[Tt]hey|[Tt]heir)\b")
_EMPTY_IT = re.compile(
    r"[Ii]t(?:'s| (?:\w+ly |also |can |may |might |would |should |must |has |will |not )*(?:is|was|be|been))\b"
    r"(?!(?: \w+ly)? (?:used|designed|made|built|intended|located|known|related|native) to\b)"
    r"(?:(?: \w+){1,4} (?:to|that|whether|if|how|why|what|when|who|which)\b"
    r"|(?: \w+){0,2} (?:worth|not until|\w+ for)\b)"
    r"|[Ii]t (?:\w+ly |also |can |may |will |would )?(?:depend|seem|appear|t[ao]\w?k|turn|rain|snow|mean|help|all)"
)
_DEFINITE = re.compile(r"(?:[Tt]he|[Tt]his) (?P<noun>[a-z]{3,20})(?='s | (?P<next>[a-z]+))")
_IS_A = re.compile(
    r"(?: \([^()]{1,100}\))?(?:,| is| was) an? (?:[\w-]+ ){0,4}?(?P<noun>[a-z]{3,20})"
    r"(?=[,.]| (?:in|of|on|by|that|which|who|from|with|for|based|\w+ed)\b)"
)
_ADVERB = re.compile(r"also|then|later|first|now|still|\w+ly")
_ITEM = re.compile(rf"(?P<name>{_NAME})(?::| [-–—]) (?=(?:He|She) )")  # "Ann Berg: She leads it."
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_PLACE = re.compile(rf"\b(?:in|to|at) (?!{_MONTH})(?P<place>(?:the )?{_NAME})")
_FURTHEST = 3  # sentences that may pass without a word of a person, before "he" is no longer surely they


def _names(sentence: str) -> list[re.Match[str]]:
    """Runs of capitalised words, without a first word such as "In" or "When"."""
    found = []
    for run in _NAMES.finditer(sentence):
        first = run[0].partition(" ")[0]
        name = _NAMES.search(sentence, run.start() + len(first), run.end()) if first.lower() in _FUNCTION_WORDS else run
        found += [name] if name else []
    return found


def _before(name: re.Match[str]) -> str:
    return name.string[max(0, name.start() - 10) : name.start()]


def _may_be_person(name: re.Match[str]) -> bool:
    return not (_NO_PERSON.search(name[0]) or _NOT_BEFORE_PERSON.search(_before(name)))


def _people(sentence: str) -> list[str]:
    """The names that are likely to be a person's."""
    names = filter(_may_be_person, _names(sentence))
    return [name[0] for name in names if " " in name[0] or _BEFORE_PERSON.search(_before(name))]


def _same(one: str, other: str) -> bool:
    first, second = set(one.split()), set(other.split())
    return first <= second or second <= first


def _subject_start(sentence: str) -> int:
    return opening.end() if (opening := _OPENING.match(sentence)) else 0


def _subject(sentence: str) -> tuple[str, bool]:
    """The sentence's subject, or "" where it is not plain to see, and whether it is a name."""
    at = _subject_start(sentence)
    named = _NAMED_SUBJECT.match(sentence, at)
    is_name = bool(named and (VERB.match(named["next"]) or _ADVERB.fullmatch(named["next"]) or " " in named[0]))
    is_name = is_name and bool(
        named and named["next"] not in _FUNCTION_WORDS - {"is", "are", "was", "were", "did", "can"}
    )
    found = named if is_name else _DESCRIBED_SUBJECT.match(sentence, at)
    words = re.sub(r"^The ", "the ", found[0].strip()) if found else ""
    inner = set(words.removeprefix("the ").lower().split()) - {"of", "the"}
    return ("", False) if not inner or inner & _FUNCTION_WORDS else (words, is_name)


def _put(sentence: str, start: int, end: int, name: str) -> str:
    if sentence.startswith("'", end) and " " not in sentence[start:end]:  # "He's" may be "is" or "has"
        return sentence
    if sentence[start:end].lower() in ("his", "her", "its", "their"):
        name += "'" if name.endswith("s") and sentence[start:end].lower() == "their" else "'s"
    return f"{sentence[:start]}{name if start else name[0].upper() + name[1:]}{sentence[end:]}"


class Referents:
    """Who and what a reply is speaking of. Give `resolved` each sentence in turn."""

    def __init__(self, question: str) -> None:
        asked = set(_people(question[:1].lower() + question[1:]))
        self._person = asked.pop() if len(asked) == 1 else ""
        self._sex = ""  # of the pronoun that has stood for the person
        self._unmentioned = 0
        self._rivals = False  # the last sentence named someone else too
        self._thing, self._plural = "", False
        self._place = ""
        self._kinds: dict[str, str] = {}  # "company": its name, or "" where there are two
        self._note_kinds(question)

    def resolved(self, sentence: str) -> str:
        if (item := _ITEM.match(sentence)) and _people(item["name"]) == [item["name"]]:
            self._person, self._sex, self._rivals = item["name"], "", False
            return self.resolved(sentence[item.end() :])
        ends_quotation = sentence.count('"') % 2 and sentence.rstrip(".").endswith('"')
        said = sentence if ends_quotation else self._with_person(self._with_thing(self._with_place(sentence)))
        self._note(said)
        return said

    def _with_person(self, sentence: str) -> str:
        pronoun = _PERSONAL.search(sentence)
        if not pronoun or not self._person or '"' in sentence[: pronoun.start()]:
            return sentence
        sex, at = "f" if pronoun[0].lower() in ("she", "her") else "m", _subject_start(sentence)
        if any(_same(name[0], self._person) for name in _names(sentence)):
            self._sex = self._sex or (sex if len(_people(sentence)) < 2 else "")
            return sentence
        own = pronoun.start() == at or (pronoun.start() < at and _PERSONAL.match(sentence, at))
        if not own or _people(sentence[:at]) or self._sex not in ("", sex) or (self._rivals and not self._sex):
            return sentence
        self._sex, subject = sex, _PERSONAL.match(sentence, at) or pronoun
        return _put(sentence, *subject.span(), self._person)

    def _with_thing(self, sentence: str) -> str:
        at = _subject_start(sentence)
        if pronoun := _IMPERSONAL.match(sentence, at):
            fits = self._thing and self._plural == (pronoun[0][0] in "Tt") and not _EMPTY_IT.match(sentence, at)
            if fits and not _names(sentence[:at]):
                return _put(sentence, *pronoun.span(), self._thing)
        elif (noun := _DEFINITE.match(sentence, at)) and (name := self._kinds.get(noun["noun"])):
            whole = not noun["next"] or VERB.match(noun["next"]) or _ADVERB.fullmatch(noun["next"])
            if whole and name.removeprefix("the ") not in sentence:
                return _put(sentence, *noun.span(), name)
        return sentence

    def _with_place(self, sentence: str) -> str:
        there = re.match(r"There, ", sentence)
        return f"In {self._place}, {sentence[there.end() :]}" if there and self._place else sentence

    def _note(self, sentence: str) -> None:
        (subject, is_name), people = _subject(sentence), _people(sentence)
        verb = VERB.search(sentence, _subject_start(sentence) + len(subject))
        equated = bool(verb and not is_name and re.match(r"(?:is|was) (?:the )?[A-Z]", sentence[verb.start() :]))
        self._note_person(sentence, subject if is_name else "", people)
        self._plural = bool(verb and verb[0] in ("are", "were", "have"))
        self._thing = "" if equated or (self._sex and _same(subject, self._person)) else subject
        if self._thing and not is_name and not subject.startswith("the "):
            self._thing = subject[0].lower() + subject[1:] if not _names(subject[1:]) else subject
        places = {found["place"] for found in _PLACE.finditer(sentence)}
        self._place = places.pop() if len(places) == 1 else ""
        self._note_kinds(sentence)

    def _note_person(self, sentence: str, subject: str, people: list[str]) -> None:
        if subject and not subject.startswith("the ") and not _NO_PERSON.search(subject):
            person = subject
        elif self._person and any(_same(name[0], self._person) for name in _names(sentence)):
            person = self._person
        elif people:
            person = people[0] if len(people) == 1 and " " in people[0] and not self._sex else ""
        else:
            self._unmentioned += 1
            others = any(name.start() and _may_be_person(name) for name in _names(sentence))
            self._person = self._person if self._unmentioned < _FURTHEST and not others else ""
            return
        if not (person and self._person and _same(person, self._person)):
            self._person, self._sex = person, ""
        self._unmentioned = 0
        self._rivals = any(not _same(name, person) for name in people)

    def _note_kinds(self, sentence: str) -> None:
        """The Eiffel Tower is a tower by its name, and so is whatever the reply calls one."""
        for name in _names(sentence):
            article = "the " * _before(name).lower().endswith("the ")
            nouns = [name[0].rpartition(" ")[2].lower()] if article and " " in name[0] else []
            said = (
                _IS_A.match(sentence, name.end()) if name.start() - len(article) == _subject_start(sentence) else None
            )
            for noun in nouns + ([said["noun"]] if said else []):
                held = self._kinds.setdefault(noun, article + name[0])
                self._kinds[noun] = held if held and _same(held, article + name[0]) else ""
