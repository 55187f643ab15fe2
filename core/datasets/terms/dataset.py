"""The terms task, from Du et al.'s commonsense memorisation test. There is no ground truth: labels judge a reply."""

import re
from collections.abc import Iterator, Mapping
from random import Random
from types import MappingProxyType

from ...errors import SnowlabError
from ...reading.passages import Reference
from ...records import Example
from ..base import Setting, SettingValues, Truth
from ..free_text import FreeTextDataset, NoReference
from . import paper
from . import question as questions
from .figures import Figures
from .question import BRIEFLY, Term
from .references import NoArticle, fetch_article, reference_for
from .table import CORPORA, shipped, table

TAILS = tuple(range(5, 101, 5))
_LENGTH_ASKED = re.compile(r"\b(?:sentences?|words|paragraphs?|briefly|in detail)\b", re.I)


class Terms(FreeTextDataset[Term]):
    name = "terms"
    order = 40
    summary = "Does it invent more about rare things?"
    watch_for = (
        "Watch for invented details, in red, when the model explains a name or an idea that is seldom written about."
    )
    group, study = "Causes", "Du et al."
    capability = "memory of common knowledge"
    reply_is = "an explanation of"
    carried = Figures._fields
    settings = (
        Setting(
            "tail",
            "Rarest share of terms, %",
            TAILS,
            30,
            "Terms are drawn from this rarest part of all. Du et al. give both 30% and 10%.",
        ),
        Setting(
            "corpus",
            "Corpus",
            CORPORA,
            "wikispeedia",
            "The articles that terms come from. Add your own with `snowlab corpus FILE`.",
        ),
    )
    example = "Dvorak technique"
    factor_meanings = MappingProxyType(
        {
            "frequency": "Mentions of the term in the whole corpus.",
            "article_length": "Words in the term's article.",
            "other_terms": "Other terms that its article mentions.",
            "other_terms_length": "Words in the articles of the terms that it mentions.",
        }
    )
    published_fit = paper.FIT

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

    def subject(self, question: Term) -> str:
        return question.title

    def reference(self, question: Term, fetch: bool = False) -> Reference:
        if found := reference_for(question.title):
            return found
        if not fetch:
            raise NoReference(f"“{question.title}” has no reference. Add --fetch, or run `snowlab corpus FILE`.")
        try:
            return fetch_article(question.title)
        except NoArticle as error:
            raise NoReference(f"{error} The Terms page takes another title.") from None


DATASET = Terms()
