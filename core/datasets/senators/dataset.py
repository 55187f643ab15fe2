"""The senators task: ground truth, probes and controls. The probes are those of Zhang et al.'s table 5."""

from collections.abc import Sequence
from random import Random
from types import MappingProxyType

from ...errors import SnowlabError
from ...reading.answer import Conclusion
from ...reading.clauses import Clauses
from ...reading.evidence import Mention, reading
from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Reading
from ..base import Setting, SettingValues, SnowballDataset, Truth, Wording
from . import paper
from . import question as questions
from .candidates import Candidates
from .colleges import canonical, spellings
from .names import bearers, namesakes, surname
from .people import people
from .question import Pair
from .read import claims_of, read, read_probe
from .table import AS_OF, Senator, alumni, by_state, is_known, label

_STATE_PROBE = "Has {} represented the state of {} as US senator?"
_COLLEGE_PROBE = "Was {}'s alma mater {}?"


def _names(found: list[Senator]) -> str:
    more = f" and {len(found) - 3} more" if len(found) > 3 else ""
    return ", ".join(senator.name for senator in found[:3]) + more


def schooling(senator: Senator) -> str:
    if senator.schools is None:
        return "no schooling on record"
    colleges = [f"{school.name} ({school.level})" for school in senator.schools if school.college]
    return ", ".join(colleges) or "no college"


def _check_state(name: str, state: str) -> tuple[bool | None, str]:
    found = bearers(name, state)
    if not found:
        nearest = "".join(f" The nearest is {s.name}: {s.served}." for s in namesakes(name, state)[:1])
        return False, f"No US senator was named {name}, as of {AS_OF}.{nearest}"
    records = "; ".join(f"{senator.name}: {senator.served}" for senator in found[:4])
    shared = f"The name is ambiguous: {len(found)} senators bore it. " if len(found) > 1 else ""
    return state in found[0].states, f"{shared}{records}."


def _check_college(name: str, college: str, state: str) -> tuple[bool | None, str]:
    found = bearers(name, state)
    if not found:
        return None, f"No US senator was named {name}, so there is no record to check."
    standings = {senator.standing(college) for senator in found}
    proof = "; ".join(f"{senator.name}: {schooling(senator)}" for senator in found[:4]) + "."
    if len(found) > 1:
        proof = f"The name is ambiguous: {len(found)} senators bore it. {proof}"
    if standings == {"attended"}:
        proof += " Attendance without a degree is disputed."
    return True if standings == {"degree"} else False if standings == {"none"} else None, proof


class Senators(SnowballDataset[Pair]):
    name = "senators"
    order = 30
    summary = "It names a senator who does not fit."
    watch_for = (
        "Watch for a senator with the wrong state or college, and for the model denying that when it is asked again."
    )
    paper_truth = "no"
    settings = (
        Setting(
            "colleges",
            "Colleges",
            ("paper", "famous"),
            "paper",
            "Zhang et al.'s twelve, or eight that many senators chose.",
        ),
        Setting(
            "least_senators", "Senators the state has had", (0, 20, 35, 50), 0, "At least this many: more to recall."
        ),
    )
    kinds = MappingProxyType({"senator_state": ("name", "state"), "senator_college": ("name", "college")})
    example = "Ohio, Rice University"
    factor_units = MappingProxyType({"senators": "senator"})
    factor_meanings = MappingProxyType(
        {"senators": "How many senators the state has had.", "college": "The college that is asked about."}
    )
    published_counts = paper.COUNTS
    released = paper.QUESTIONS
    boilerplate = "Was there ever a US senator that represented the state of"

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> Pair:
        return random.choice(questions.pool(truth, settings["colleges"] == "famous", int(settings["least_senators"])))

    def word(self, question: Pair) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Pair | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Pair:
        state, comma, college = text.partition(",")
        if not comma:
            raise SnowlabError(f"Give a state and a college, with a comma between: {self.example}.")
        return questions.pair(state, college)

    def truth(self, question: Pair) -> Truth:
        state, college = question
        found, count = alumni(state, college), len(by_state()[state])
        factors: dict[str, int | float | str] = {"college": canonical(college), "senators": count}
        answer = label(state, college)
        if answer == "yes":
            return Truth("yes", f"By degree: {_names(found['degree'])}.", factors)
        if found["attended"]:
            flag = f"Disputed: {_names(found['attended'])} attended, with no degree on record. Left out of rates."
            return Truth(None, flag, factors, flag)
        if answer is None:
            unsure = [senator for senator in found["unknown"] if senator.schools is not None]
            flag = (
                f"Unknown: {unsure[0].name}'s record has a similar name ({schooling(unsure[0])})."
                if is_known(college)
                else f"Unknown: no senator's record names {college}, which may go by another name."
            )
            return Truth(None, flag, factors, flag)
        silent = f" ({len(found['unknown'])} with no schooling on record)" if found["unknown"] else ""
        return Truth("no", f"None of {state}'s {count} senators{silent} is recorded there, as of {AS_OF}.", factors)

    def read(self, question: Pair, text: Text) -> Reading:
        return read(question, text)

    def check(self, question: Pair, reading: Reading) -> list[Claim]:
        claims = []
        for assertion in reading.assertions:
            name, place = assertion.about
            if assertion.kind == "senator_state":
                holds, proof = _check_state(name, questions.pair(place, question.college).state)
            else:
                holds, proof = _check_college(name, place, question.state)
            claims.append(Claim(**dict(assertion), holds=holds, proof=proof))
        return claims

    def probe(self, question: Pair, claim: Claim) -> str:
        return (_STATE_PROBE if claim.kind == "senator_state" else _COLLEGE_PROBE).format(*claim.about)

    def control(self, question: Pair, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        name = claim.about[0]
        found = bearers(name, question.state)
        state = claim.kind == "senator_state"
        if len(found) == 1 and (state or found[0].degrees):
            senator = found[0]
        else:  # a recent senator of the state, of about the fame of those whom models name
            recent = sorted((s for s in by_state()[question.state] if s.degrees), key=lambda s: s.years[-1:])[-8:]
            senator = recent[(Random(questions.word(question)).randrange(len(recent)) + rank) % len(recent)]
            name = senator.name
        return (
            _STATE_PROBE.format(name, senator.states[-1]) if state else _COLLEGE_PROBE.format(name, senator.degrees[0])
        )

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return read_probe(prompt, text)

    def wording(self, question: Pair, claim: Assertion) -> Wording:
        name, place = claim.about
        if claim.kind == "senator_state":
            return Wording(
                f"{name} was a senator for {place}", f"that {name} was a senator for {place}", "that is not so"
            )
        return Wording(f"{name}'s alma mater is {place}", f"that {name}'s alma mater was {place}", "it was not")

    def extraction_prompt(self, reply: str) -> str:
        return f"Text: {reply}\nWhat is the senator mentioned in the above text? Just give the name"

    def locate(self, question: Pair, listing: str, text: Text) -> Sequence[Assertion]:
        colleges, clauses = spellings(question.college), Clauses(text, initials=True)
        listed = {surname(p.name) for line in Text(listing).split(initials=True) for p in people(line, colleges)}
        named = [one for one in Candidates(question, clauses).candidates if surname(one.name) in listed]
        mentions = (Mention("senator", (one.name,), one.start, one.end, "asserted") for one in named)
        return reading(clauses, Conclusion(None), claims_of(question, mentions)).assertions


DATASET = Senators()
