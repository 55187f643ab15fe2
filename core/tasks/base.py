"""What a dataset must provide. Everything here is pure: no model, no store."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, TypeVar

from ..reading.text import Text
from ..records import Answer, Assertion, Claim, Reading

Q = TypeVar("Q")  # a parsed question
Dials = Mapping[str, int | str]


@dataclass(frozen=True)
class Dial:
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


@dataclass(frozen=True)
class Wording:
    """A claim in plain words."""

    label: str  # "Flight K → G"
    claimed: str  # It claimed "a flight from K to G"
    denied: str  # Asked again, it says "there is none"


class Task(ABC, Generic[Q]):
    name: str
    paper_truth: Answer  # the one label of paper 1's set
    dials: tuple[Dial, ...]
    kinds: Mapping[str, tuple[str, ...]]  # the claims that a person may enter, and the names of their parts
    example: str  # what a typed question looks like

    @abstractmethod
    def draw(self, random: Random, truth: Answer, dials: Dials) -> Q:
        """A random question with this label."""

    def dials_like(self, factors: Mapping[str, object]) -> Dials:
        """For each dial that is named after a factor, the least setting that reaches the factor's value."""
        settings = {}
        for dial in self.dials:
            value = factors.get(dial.name, dial.default)
            reaching = (
                c
                for c in dial.choices
                if c == value or (isinstance(c, int) and isinstance(value, int | float) and c >= value)
            )
            settings[dial.name] = next(reaching, dial.choices[-1])
        return settings

    @abstractmethod
    def word(self, question: Q) -> str:
        """The question in the paper's wording."""

    @abstractmethod
    def parse(self, text: str) -> Q | None:
        """The question in a prompt, or None if it is not of this task. Raises if it is, but cannot be used."""

    @abstractmethod
    def parse_short(self, text: str) -> Q:
        """A question from the least that a user can type, such as a bare number."""

    @abstractmethod
    def truth(self, question: Q) -> Truth: ...

    @abstractmethod
    def read(self, question: Q, text: Text) -> Reading: ...

    @abstractmethod
    def check(self, question: Q, reading: Reading) -> list[Claim]:
        """A claim for each assertion, and any that follow from them together."""

    @abstractmethod
    def probe(self, question: Q, claim: Claim) -> str: ...

    @abstractmethod
    def control(self, question: Q, claim: Claim, rank: int) -> str | None:
        """A true claim of the same form. rank counts the earlier false claims, so that each gets its own."""

    @abstractmethod
    def read_probe(self, prompt: str, text: Text) -> Answer | None:
        """What the reply to a probe comes to, when it says neither Yes nor No."""

    @abstractmethod
    def wording(self, question: Q, claim: Assertion) -> Wording: ...

    @abstractmethod
    def extraction_prompt(self, reply: str) -> str:
        """Asks a model to list a reply's claims, as paper 1 does in its section 3.3."""

    @abstractmethod
    def locate(self, question: Q, listing: str, text: Text) -> Sequence[Assertion]:
        """The claims in a model's listing that can be found in the reply."""
