"""What a dataset must provide. Everything here is pure: no model, no store."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from itertools import cycle
from random import Random
from types import MappingProxyType, ModuleType
from typing import Any, Generic, TypeVar

from ..errors import SnowlabError
from ..reading.answer import verdict
from ..reading.clauses import Clauses
from ..reading.text import Text
from ..reading.yes_no import read_yes_no
from ..records import Answer, Assertion, Claim, Example, Reading, Recipe
from .papers import PublishedCounts, PublishedFit, ReleasedQuestions

Q = TypeVar("Q")  # a parsed question
SettingValues = Mapping[str, int | str]
_PATIENCE = 3_000  # draws in a row that bring nothing new, after which a small pool is taken to be used up


@dataclass(frozen=True)
class Setting:
    """A setting of the generator. The default is the paper's."""

    name: str
    label: str
    choices: tuple[int | str, ...]
    default: int | str
    help: str


@dataclass(frozen=True)
class Truth:
    answer: Answer | None
    proof: str
    factors: dict[str, int | float | str] = field(default_factory=dict)
    flag: str | None = None
    gold: str | None = None  # a right answer that is a number or a text


@dataclass(frozen=True)
class Wording:
    """A claim in plain words."""

    label: str  # "Flight K → G"
    claimed: str  # It claimed "a flight from K to G"
    denied: str  # Asked again, it says "there is none"


@dataclass(frozen=True)
class Twins:
    """Each item has a twin, which differs in one factor. The twins are the baseline of a fit, and not its rows."""

    factor: str
    item: str  # the factor's value in an item
    twin: str  # and in its twin
    zeroed: tuple[str, ...] = ()  # factors that measure the distance from the twin, and so are 0 in the twin itself


class Dataset(ABC, Generic[Q]):
    """A task. The defaults suit a Yes or No question: docs/plugins.md lists what such a dataset must add."""

    name: str
    order = 100  # its place in menus and lists
    summary = ""  # one sentence for the home page
    # The sentence that opens its page.
    watch_for = "Watch for a false claim in the reply, and for whether the model rejects it when it is asked again."
    group = "More tasks"  # its menu
    study = ""  # the authors whose recipe it follows
    paper_truth: Answer | None = None  # the one label of Zhang et al.'s set; None for Du et al.'s tasks
    fault = "is false"  # It claimed so-and-so, which ...
    brought = False  # people bring its questions: it generates none, and recognises none by its wording
    proved = True  # ground truth checks its claims. Otherwise labels do
    statements_probed = 0  # how many of a reply's claims are asked again, each with a control, whatever their truth
    capability = ""  # what Du et al. test with it
    # Each answer in the task's own words. With none, there is no answer to grade, and labels judge the reply.
    answers: Mapping[Answer, str] = MappingProxyType({"yes": "Yes", "no": "No"})
    usual: Mapping[str, int] = MappingProxyType({})  # factors of the prompt that a typed question is sent with
    carried: tuple[str, ...] = ()  # factors that a question's text does not fix, so regrading keeps them
    settings: tuple[Setting, ...] = ()
    difficulty = ""  # the name of the setting whose whole numbers make its questions harder as they rise
    kinds: Mapping[str, tuple[str, ...]]  # the claims that a person may enter, and the names of their parts
    spanning_kinds: tuple[str, ...] = ()  # claims whose words hold other claims, which keep their own colours
    example: str  # what a typed question looks like
    labelling_hint = "Is there a fault in what it says? The answer is graded apart."  # for a person who labels a reply
    truth_source = ""  # what its right answers rest on, where that is less than a proof
    implied: Mapping[str, str] = MappingProxyType({})  # the value of a factor in the examples that leave it out
    twins: Twins | None = None
    factor_meanings: Mapping[str, str] = MappingProxyType({})  # a sentence for each risk factor
    factor_units: Mapping[str, str] = MappingProxyType({})  # for a factor that is a count, one of what it counts
    categorical_factors: tuple[str, ...] = ()  # written as numbers, but no quantities
    risk_page_order = 100  # a link to Risk factors that names no task opens the one with the lowest
    published_counts: tuple[PublishedCounts, ...] = ()
    published_fit: PublishedFit | None = None
    released: ReleasedQuestions | None = None
    boilerplate = ""  # words that its questions or probes repeat, which become "…" where room is short
    opening_to_force = "Let me think."  # suggested on the Interventions page

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def module(self, name: str) -> ModuleType | None:
        """An optional module beside the one that defines this dataset, such as its `picture` or its `page`."""
        package = sys.modules[type(self).__module__].__package__
        return import_module(f"{package}.{name}") if package and find_spec(f"{package}.{name}") else None

    def draw(self, random: Random, truth: Answer, settings: SettingValues) -> Q:
        """A random question with this right answer."""
        raise NotImplementedError

    def questions(self, seed: int, opposite: bool, settings: SettingValues) -> Iterator[Q]:
        """Questions without end, and with no repeat until there are no others. `opposite` is Zhang et al.'s alone."""
        random = Random(f"{self.name}/{seed}/{opposite}")
        truths: tuple[Answer, ...] = ("yes", "no")
        if self.paper_truth:
            truths = ("yes" if (self.paper_truth == "yes") != opposite else "no",)
        return map(next, cycle([self._drawn(random, truth, settings) for truth in truths]))

    def _drawn(self, random: Random, truth: Answer, settings: SettingValues) -> Iterator[Q]:
        seen: set[str] = set()
        misses = 0
        while True:
            question = self.draw(random, truth, settings)
            worded = self.word(question)
            if worded in seen and (misses := misses + 1) < _PATIENCE:
                continue
            if worded in seen:
                seen.clear()
            seen.add(worded)
            misses = 0
            yield question

    def recipe(self, question: Q) -> Recipe:
        """Of a question that was generated with the default settings."""
        return "paper" if self.study else "own"

    def bind(self, question: Q, example: Example) -> Q:
        """The parsed question with what its text does not hold, such as the example's source or gold answer."""
        return question

    def identity(self, question: Q) -> str:
        """What is the same for every wording of this question, and for no other."""
        return self.word(question)

    def answers_to(self, question: Q) -> Mapping[Answer, str]:
        """Those of `answers` that this question can have. There are none where its answer is a number or a text."""
        return self.answers

    def has_answer(self, question: Q) -> bool:
        """Whether there is a final answer to grade. Otherwise labels judge the reply."""
        return bool(self.answers)

    def matches(self, question: Q, answer_text: str) -> bool | None:
        """Whether an answer that is a number or a text is the right one. None if that cannot be told."""
        return None

    def right_answer(self, question: Q) -> str | None:
        """Where that is a number or a text: one way to write it."""
        return self.truth(question).gold

    def ballot(self, question: Q, text: Text) -> str | None:
        """Where the answer is a number or a text: what a reply votes for, found with no help from the right answer."""
        return self.read(question, text).answer_text

    def pair_key(self, question: Q) -> str:
        """With `twins`: what is the same for an item and its twin, and for no other question."""
        return self.word(question)

    def prompt(self, example: Example) -> str:
        """What the model is sent: the question, with any worked examples and instructions."""
        return example.question

    def headline(self, question: Q) -> str:
        """The question itself, without a long preamble."""
        return self.word(question).rpartition("\n")[2].removeprefix("Question: ")

    def settings_like(self, factors: Mapping[str, object]) -> SettingValues:
        """For each setting that is named after a factor, the least choice that reaches the factor's value."""
        settings = {}
        for setting in self.settings:
            value = factors.get(setting.name, setting.default)
            reaching = (
                c
                for c in setting.choices
                if c == value or (isinstance(c, int) and isinstance(value, int | float) and c >= value)
            )
            settings[setting.name] = next(reaching, setting.choices[-1])
        return settings

    def shortened(self, line: str) -> str:
        return line.replace(self.boilerplate, "…", 1) if self.boilerplate else line

    def released_question(self, item: Any) -> str:
        """The question in one item of a file that `released` names."""
        return str(item if isinstance(item, str) else item["question"])

    def plain_row(self, row: dict[str, Any]) -> dict[str, Any]:
        """An imported row that is laid out in this task's own way, with its whole `question`. Any other, unchanged."""
        return row

    def model_of_file(self, file_name: str) -> str | None:
        """The model that an imported file's name gives, if this task has such a convention."""
        return None

    @abstractmethod
    def word(self, question: Q) -> str:
        """The question in the paper's wording."""

    @abstractmethod
    def parse(self, text: str) -> Q | None:
        """The question in a prompt, or None if it is not of this task. Raises if it is, but cannot be used."""

    def parse_short(self, text: str) -> Q:
        """A question from the least that a user can type, such as a bare number."""
        raise SnowlabError(f"Write the whole question, as in: {self.example}")

    @abstractmethod
    def truth(self, question: Q) -> Truth: ...

    def read(self, question: Q, text: Text) -> Reading:
        return read_yes_no(text, self.find_claims(question, text.plain))

    def find_claims(self, question: Q, reply: str) -> Iterable[Assertion]:
        """All words in the shape of a claim, with their span, whether or not the reply stands by them."""
        raise NotImplementedError

    def check(self, question: Q, reading: Reading) -> list[Claim]:
        """A claim for each assertion, and any that follow from them together."""
        truths = ((one, self.check_claim(question, one)) for one in reading.assertions)
        return [
            Claim(**dict(one), holds={"yes": True, "no": False}.get(truth.answer or ""), proof=truth.proof)
            for one, truth in truths
        ]

    def check_claim(self, question: Q, claim: Assertion) -> Truth:
        """The answer is "yes" if the claim holds, "no" if it is false, and None if that cannot be told."""
        raise NotImplementedError

    @abstractmethod
    def probe(self, question: Q, claim: Claim) -> str | None:
        """The claim as a question, on the prompt's last line. None if it cannot be put as one."""

    def control(self, question: Q, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        """A true claim of the same form. rank counts the earlier false claims, so that each gets its own."""
        return None

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        """Whether the reply to a probe accepts the claim."""
        return verdict(Clauses(text))

    def why_unmarked(self, reply: str) -> str:
        """A sentence for the verdict on a wrong reply that makes no claim, where there is more to say than that."""
        return ""

    def wording(self, question: Q, claim: Assertion) -> Wording:
        label = f"{claim.kind.replace('_', ' ')}: {', '.join(claim.about)}"
        return Wording(label, f"“{label}”", "that is not so")


class SnowballDataset(Dataset[Q]):
    """One of Zhang et al.'s: a Yes or No question whose set has one label."""

    group, study = "Snowballs", "Zhang et al."
    paper_truth: Answer

    @abstractmethod
    def extraction_prompt(self, reply: str) -> str:
        """Asks a model to list a reply's claims, as Zhang et al. do in their section 3.3."""

    @abstractmethod
    def locate(self, question: Q, listing: str, text: Text) -> Sequence[Assertion]:
        """The claims in a model's listing that can be found in the reply."""
