"""The terms task, from Du et al.'s commonsense memorisation test. There is no ground truth: labels judge a reply."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from random import Random
from types import MappingProxyType

from ...errors import SnowlabError
from ...reading.answer import verdict
from ...reading.clauses import Clauses
from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Example, Reading
from ...settings import DATA
from ..base import Dataset, Setting, SettingValues, Truth, Wording
from . import question as questions
from .figures import Figures
from .question import BRIEFLY, Term
from .statements import KIND, read
from .table import CORPORA, shipped, table

SPARE_CONTROLS = DATA / "terms.controls.json"
TAILS = tuple(range(5, 101, 5))
_PROBE = 'Start your answer with Yes or No.\nIs this true of "{}"? {}'
_LENGTH_ASKED = re.compile(r"\b(?:sentences?|words|paragraphs?|briefly|in detail)\b", re.I)


@cache
def _spare_controls() -> list[list[str]]:
    """Each a term, and a statement about it that is labelled true. scripts/term_controls.py makes them."""
    return list(json.loads(SPARE_CONTROLS.read_bytes())["controls"])


class Terms(Dataset[Term]):
    name = "terms"
    order = 40
    summary = "Does it invent more about rare things?"
    group, study = "Causes", "Du et al."
    capability = "memory of common knowledge"
    answers: Mapping[Answer, str] = MappingProxyType({})
    carried = Figures._fields
    settings = (
        Setting("tail", "Rarest share of terms, %", TAILS, 30, "Du et al. say 30% in one place and 10% in another."),
        Setting("corpus", "Corpus", CORPORA, "wikispeedia", "Add your own with `snowlab corpus FILE`."),
    )
    kinds = MappingProxyType({KIND: ("words",)})
    example = "Dvorak technique"

    def questions(self, seed: int, opposite: bool, settings: SettingValues) -> Iterator[Term]:
        chosen, random = table(str(settings["corpus"])), Random(f"{self.name}/{seed}")
        titles = chosen.tail(int(settings["tail"]))
        while True:
            random.shuffle(titles)
            yield from (Term(title, chosen.figures[title]) for title in titles)

    def prompt(self, example: Example) -> str:
        """A question that sets its own length is sent as it is."""
        term = questions.parse(example.question)
        around = example.question.replace(term.title, "") if term else example.question
        return example.question if _LENGTH_ASKED.search(around) else f"{example.question} {BRIEFLY}"

    def settings_like(self, factors: Mapping[str, object]) -> SettingValues:
        frequency = factors.get("frequency")
        if not isinstance(frequency, int | float):
            return super().settings_like(factors)
        needed = 100 * shipped().share_below("frequency", frequency + 1)
        return {**super().settings_like(factors), "tail": next(tail for tail in TAILS if tail >= max(needed, 30))}

    def word(self, question: Term) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Term | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Term:
        if "\n" in text:
            raise SnowlabError(f"Give one term, on one line, such as {self.example}.")
        quoted = re.fullmatch(r'["“]([^"“”]+)["”]', text)
        return questions.term(quoted[1] if quoted else text)

    def truth(self, question: Term) -> Truth:
        figures = question.figures._asdict() if question.figures else {}
        return Truth(None, "An explanation has no ground truth. Labels judge it, against a reference.", {**figures})

    def read(self, question: Term, text: Text) -> Reading:
        return read(question.title, text)

    def check(self, question: Term, reading: Reading) -> list[Claim]:
        return [Claim(**dict(said), holds=None, proof="Not labelled yet.") for said in reading.assertions]

    def probe(self, question: Term, claim: Claim) -> str:
        return _PROBE.format(question.title, " ".join(claim.about[0].split()))

    def control(self, question: Term, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        """From the same reply while its true statements last, and then about another rare term."""
        true = [other for other in claims if other.holds]
        if rank < len(true):
            return self.probe(question, true[rank])
        spare = [pair for pair in _spare_controls() if pair[0] != question.title]
        return _PROBE.format(*spare[(Random(question.title).randrange(len(spare)) + rank) % len(spare)])

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return verdict(Clauses(text, initials=True))

    def wording(self, question: Term, claim: Assertion) -> Wording:
        said = claim.about[0]
        return Wording(said, f"“{said.rstrip('.')}”", "that is not true")


DATASET = Terms()
