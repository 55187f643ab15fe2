"""What a way of asking is: its label, its needs and its behaviour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ..errors import SnowlabError
from ..records import Answer, Exchange, Probe, Search, Style
from ..request import Feature, Request


class Parameter(NamedTuple):
    """The number after a condition's colon, as in `vote:5`."""

    label: str
    default: float
    least: float
    most: float
    whole: bool = True


class Asking(Protocol):
    """All that a condition can see and do: the question and the model's own words, and never the truth."""

    @property
    def first(self) -> Request:
        """The plain request for the question."""

    @property
    def answers(self) -> Sequence[str]:
        """The possible answers, in the dataset's words. There are none where the reply is free text."""

    @property
    def has_answer(self) -> bool:
        """Whether the reply should end in an answer, which may be a number or a text."""

    def call(self, requests: Sequence[Request]) -> list[Exchange]:
        """Makes calls on the way to the reply. They are stored, and a resumed trial does not repeat them."""

    def answer_of(self, reply: Exchange) -> str | None:
        """Yes, No, a number or a text, in a form that is the same for two replies that give the same answer."""

    def probes_of(self, reply: Exchange) -> list[str]:
        """Each of the reply's claims as a question, true or false, in the reply's order."""

    def verdicts(self, probes: Sequence[str]) -> list[Answer | None]:
        """Puts each probe to the model in a fresh context."""

    @property
    def steerable(self) -> bool:
        """Whether the model surely goes on from an opening, stops on request, and gives its probabilities."""

    def probe_request(self, probe: str) -> Request:
        """The request that puts a probe in a fresh context."""

    def verdict_of(self, reply: Exchange) -> Probe:
        """The reply to a probe, as it is read."""

    def words_of(self, reply: Exchange) -> str:
        """The model's own words, without a forced opening, reasoning or markup."""

    def search(self, guard: Any) -> Sequence[str]:
        """For a `stepwise` condition: what the dataset's search finds with this Guard, which may be nothing."""

    def reply_from(self, found: Sequence[str]) -> str:
        """For a `stepwise` condition: the reply that the dataset writes from that."""

    def keep(self, search: Search) -> None:
        """Saves a search as it stands, and announces it."""


@dataclass(frozen=True)
class Condition:
    """As it stands, this sends the question with its `instruction`. Override `reply` to do more.

    Methods take `value`: what follows the colon in the condition's name, or "".
    """

    name: str
    label: str  # {} stands for the value
    about: str
    instruction: str = ""  # a sentence to add to the question
    needs: Feature | None = None  # what the model must be able to do
    parameter: Parameter | None = None
    temperature: float = 0  # used when the user gives none, by a condition that has no point without sampling
    mitigation: bool = True  # the others are baselines, or experiments on the opening
    order: int = 100  # its place in lists
    yes_no: bool = False  # it has no point where the answer is a number or a text
    stepwise: bool = False  # it needs the dataset's `guard` module, which says what a step is

    def reply(self, asking: Asking, value: str) -> Request | Exchange:
        """The request whose reply is the trial's, or that reply where it is in hand already."""
        return asking.first

    def prompt(self, question: str) -> str:
        return f"{question} {self.instruction}" if self.instruction else question

    def calls(self, value: str) -> int:
        """For a run's forecast: the calls that are certain, less a draft that is shared with the direct reply."""
        return 1

    def beside(self, value: str) -> tuple[Style, ...]:
        """The conditions without which its figures would mislead. A run that asks for it gets them too."""
        return ()

    def opening(self, value: str) -> str:
        """The words with which the reply is made to begin."""
        return ""

    def decoding(self, style: Style, temperature: float) -> tuple[Style, float]:
        """The style and temperature that the trial is stored under."""
        return style, temperature or self.temperature

    def described(self, value: str) -> str:
        return self.label.format(value)

    def style(self, value: str | None) -> Style:
        """The condition as it is stored: checked, and with its value spelt out, so that no later default changes it."""
        if self.parameter is None:
            if value is not None:
                raise SnowlabError(
                    f"The condition {self.name} takes no setting. Leave out the colon and what follows it."
                )
            return self.name
        _, default, least, most, whole = self.parameter
        try:
            number = default if value is None else float(value)
        except ValueError:
            number = float("nan")
        if not least <= number <= most or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            raise SnowlabError(f"After {self.name}: put {kind} from {least:g} to {most:g}.")
        return f"{self.name}:{number:g}"
