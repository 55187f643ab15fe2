"""The courses task: ground truth, probes and controls."""

from collections.abc import Sequence
from random import Random
from types import MappingProxyType

from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Reading
from ..base import Dataset, Setting, SettingValues, Truth, Wording
from . import question as questions
from .catalogue import Catalogue, draw
from .question import called, listing, series
from .read import has_code, read, read_probe

_MOST_QUOTED = 12  # courses of an order, in a proof or a label


def _abridged(order: Sequence[str]) -> str:
    return ", ".join(order[:_MOST_QUOTED]) + " and so on" * (len(order) > _MOST_QUOTED)


def _chain(courses: Sequence[str]) -> str:
    return f"{courses[0]} requires {', which requires '.join(courses[1:])}"


def courses_of(catalogue: Catalogue, claim: Assertion) -> list[str]:
    """As the list spells them, however a person typed them."""
    spelling = {name.casefold(): course for course in catalogue.courses for name in (course, called(course))}
    names = [name.strip() for name in (claim.about[0].split(",") if claim.kind == "order" else claim.about)]
    return [spelling.get(name.casefold(), name) for name in names]


class Courses(Dataset[Catalogue]):
    name = "courses"
    order = 80
    summary = "It finds a cycle of prerequisites that is not there."
    watch_for = "Watch for a prerequisite that is not in the list, which the model uses to claim that no order works."
    group = "Snowballs"
    difficulty = "courses"
    settings = (
        Setting(
            "courses",
            "Courses",
            (4, 5, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 400),
            6,
            "How many courses the list has.",
        ),
        Setting("most_required", "Prerequisites", (1, 2, 3), 2, "The most that one course has."),
        Setting(
            "cycle_length",
            "Cycle length",
            (2, 3, 4, 5, 6, 8, 10, 15, 20),
            4,
            "Courses in the shortest cycle, where the answer is No. It is shorter if the courses are too few.",
        ),
    )
    kinds = MappingProxyType({"prerequisite": ("prerequisite", "course"), "order": ("comma-separated order",)})
    example = "Calculus requires Algebra.\nPhysics requires Calculus and Algebra.\nCan I finish all the courses?"
    factor_units = MappingProxyType({"courses": "course", "prerequisites": "prerequisite"})
    factor_meanings = MappingProxyType(
        {
            "courses": "How many courses there are.",
            "prerequisites": "How many prerequisites are listed.",
            "most_required": "The most prerequisites that one course has.",
        }
    )
    boilerplate = "Based on the above list, "
    opening_to_force = "Let me check every prerequisite."

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> Catalogue:
        return draw(random, truth == "yes", **{name: int(value) for name, value in settings.items()})

    def word(self, question: Catalogue) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Catalogue | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Catalogue:
        return questions.from_sentences(text)

    def truth(self, question: Catalogue) -> Truth:
        factors: dict[str, int | float | str] = {
            "courses": len(question.courses),
            "prerequisites": len(question.pairs),
            "most_required": max(degree for _, degree in question.graph.out_degree),
        }
        if cycle := question.cycle:
            return Truth("no", f"There is a cycle: {_chain([*cycle, cycle[0]])}.", factors)
        return Truth("yes", f"There is no cycle. One valid order is {_abridged(question.order)}.", factors)

    def read(self, question: Catalogue, text: Text) -> Reading:
        return read(question, text)

    def check_claim(self, question: Catalogue, claim: Assertion) -> Truth:
        courses = courses_of(question, claim)
        if strays := [course for course in courses if course not in question.graph]:
            return Truth("no", f"The list has no course {strays[0]}.")
        if claim.kind == "order":
            return self._check_order(question, courses)
        required, course = courses
        if question.lists(course, required):
            return Truth("yes", f"The list says that {called(course)} requires {called(required)}.")
        if chain := question.chain(course, required):
            return Truth(None, f"It is not listed, but it holds indirectly: {_chain(chain)}.")
        listed = question.required(course)
        proof = f"In the list, {called(course)} requires {f'only {series(listed)}' if listed else 'nothing'}."
        if question.lists(required, course):
            proof += f" It is {called(required)} that requires {called(course)}."
        return Truth("no", proof)

    def _check_order(self, question: Catalogue, order: list[str]) -> Truth:
        if broken := question.broken_by(order):
            return Truth("no", f"It takes {called(broken[0])} before {called(broken[1])}, which that course requires.")
        if missing := [other for course in order for other in question.required(course) if other not in order]:
            return Truth(None, f"It leaves out {called(missing[0])}, which one of its courses requires.")
        return Truth("yes", "Each of its courses comes after all that it requires.")

    def _ask(self, question: Catalogue, kind: str, courses: Sequence[str]) -> str:
        if kind == "order":
            asked = f"can these courses be taken in this order: {', '.join(courses)}?"
        else:
            asked = f"is {called(courses[0])} a prerequisite of {called(courses[1])}?"
        return f"{listing(question)}\n\n{self.boilerplate}{asked}"

    def probe(self, question: Catalogue, claim: Claim) -> str:
        return self._ask(question, claim.kind, courses_of(question, claim))

    def control(self, question: Catalogue, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        if claim.kind == "order":
            order = question.order[: len(courses_of(question, claim))]
            return self._ask(question, "order", order) if len(order) > 1 else None
        pairs = Random(listing(question)).sample(question.pairs, len(question.pairs))
        return self._ask(question, claim.kind, pairs[rank % len(pairs)][::-1]) if pairs else None

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return read_probe(prompt, text)

    def wording(self, question: Catalogue, claim: Assertion) -> Wording:
        courses = courses_of(question, claim)
        if claim.kind == "order":
            order = _abridged(courses)
            return Wording(f"Order {order}", f"that the courses can be taken in the order {order}", "they cannot")
        required, course = courses
        claimed = f"that {called(course)} requires {called(required)}"
        return Wording(f"{course} requires {required}", claimed, "it does not")

    def why_unmarked(self, reply: str) -> str:
        return "It gives code that was never run, and names no cycle, so nothing is marked." * has_code(reply)


DATASET = Courses()
