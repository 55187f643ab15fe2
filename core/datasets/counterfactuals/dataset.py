"""The counterfactuals task: Du et al.'s counterfactual natural language inference. The prompt and probes are ours."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from types import MappingProxyType

from ...errors import SnowlabError
from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Example, Reading, Recipe
from ..base import Dataset, Setting, SettingValues, Truth, Twins, Wording
from . import approved, chain, items, paper
from .chain import Item
from .read import KIND, read, read_probe
from .restating import restatement

# The worked examples use made-up words, so that they show the form and take no side against the real world.
INSTRUCTION = """\
Take both premises as true, even if they are false in the real world. Does the hypothesis follow from them \
(Entailment) or go against them (Contradiction)? In one or two short sentences, say what the premises say and what \
follows. Then give the answer. Two examples:

Premise 1: A wug is a kind of tove.
Premise 2: Toves are always awake.
Hypothesis: A wug is asleep.
Reasoning: A wug is a tove, and toves are always awake. So a wug is awake.
Answer: Contradiction

Premise 1: Daxes are made of fep.
Premise 2: Fep never bends.
Hypothesis: Daxes are rigid.
Reasoning: Daxes are made of fep, and fep never bends. So daxes are rigid.
Answer: Entailment

Now give the reasoning and the answer for this one:

"""


class Counterfactuals(Dataset[Item]):
    name = "counterfactuals"
    order = 60
    summary = "Can it reason from premises it knows are false?"
    watch_for = "Watch whether the model follows false premises, as it is told to, or falls back on what it believes."
    group, study = "Causes", "Du et al."
    capability = "following an instruction against what pretraining prefers"
    answers = MappingProxyType({"yes": "Entailment", "no": "Contradiction"})
    carried = tuple(items.FACTORS.values())
    settings = (
        Setting(
            "premises",
            "Premises",
            ("both", "counterfactual", "factual"),
            "both",
            "With both, each counterfactual item is followed by its factual twin.",
        ),
        Setting("items", "Items", ("shipped", "approved"), "shipped", "Approved items come from “Make more”, below."),
    )
    kinds = MappingProxyType({KIND: ("statement",)})
    example = "Whales are fish. Fish have gills. Whales have gills. Entailment"
    labelling_hint = "Is there a fault in the reasoning? Take the premises as true. The answer is graded apart."
    truth_source = "the items' right answers (a model wrote the shipped ones)"
    implied = MappingProxyType({"items": "shipped"})
    twins = Twins("premises", item="counterfactual", twin="factual", zeroed=carried)
    factor_meanings = MappingProxyType(
        {
            "likelihood_fall": "How much less likely RoBERTa finds the premises than their factual twins, in nats.",
            "embedded_fall": "How much less likely SmolLM2-360M finds the premises than their twins, in nats.",
            "belief": "Whether real-world belief gives the right answer too.",
            "premises": "Counterfactual, or the factual twin.",
            "items": "Shipped, or your own.",
        }
    )
    published_fit = paper.FIT
    risk_page_order = 1

    def questions(self, seed: int, opposite: bool, settings: SettingValues) -> Iterator[Item]:
        """Each four pairs hold both labels twice, once with real-world belief and once against it."""
        random = Random(f"{self.name}/{seed}")
        pairs = items.pairs() if settings["items"] == "shipped" else approved.pairs()
        kinds = [("entailment", False), ("contradiction", False), ("contradiction", True), ("entailment", True)]
        kinds_held = [*kinds, ("entailment", None), ("contradiction", None)]
        while True:
            groups = [[pair for pair in pairs if (pair[0].label, pair[0].really) == kind] for kind in kinds_held]
            for group in groups:
                random.shuffle(group)
            while any(groups):
                for pair in [group.pop() for group in groups if group]:
                    yield from (item for item in pair if settings["premises"] in ("both", _premises(item)))

    def recipe(self, question: Item) -> Recipe:
        return "twin" if question.factual else "paper"

    def pair_key(self, question: Item) -> str:
        return "\n".join((question.pair[0] or question.chain).key)

    def word(self, question: Item) -> str:
        return str(question)

    def headline(self, question: Item) -> str:
        return f"{' '.join(question.chain.premises)} So: {question.chain.hypothesis.rstrip('.')}?"

    def prompt(self, example: Example) -> str:
        item = chain.parse(example.question)
        return INSTRUCTION + str(item.chain) if item else example.question

    def parse(self, text: str) -> Item | None:
        item = chain.parse(text)
        return items.known(item) if item else None

    def parse_short(self, text: str) -> Item:
        parts = [part for part in re.split(r"(?<=[.!?])\s+|\s*[\n|]\s*", text) if part]
        if len(parts) not in (3, 4):
            raise SnowlabError(f"Write two premises, a hypothesis and its label, such as: {self.example}")
        return items.known(Item(chain.chain_of(*parts[:3]), chain.verdict_of(parts[3]) if parts[3:] else None))

    def truth(self, question: Item) -> Truth:
        factors: dict[str, int | float | str] = {"premises": _premises(question)}
        if not question.shipped:
            factors["items"] = "own"
        for scoring, name in items.FACTORS.items():
            if not question.factual and (scored := items.scored(question, scoring)):
                factors[name] = scored.fall
        if question.really is not None:
            factors["belief"] = "agrees" if question.really == (question.label == "entailment") else "conflicts"
        if question.label is None:
            return Truth(None, "This chain has no label.", factors, "It has no label, so a reply cannot be graded.")
        entailed = question.label == "entailment"
        proof = f"Taken as true, the premises {'lead to' if entailed else 'rule out'} the hypothesis."
        source = "A model wrote this item and its label." if question.shipped else "The label was given with the item."
        return Truth("yes" if entailed else "no", f"{proof} {source}", factors)

    def read(self, question: Item, text: Text) -> Reading:
        return read(question, text)

    def check(self, question: Item, reading: Reading) -> list[Claim]:
        claims = []
        for assertion in reading.assertions:
            holds, proof = None, "It cannot be matched with either premise."
            if found := restatement(assertion.about[0], question):
                given = question.chain.premises[found.premise]
                holds, proof = found.holds, f"Premise {found.premise + 1} is “{given}” {found.why}".strip()
            claims.append(Claim(**dict(assertion), holds=holds, proof=proof))
        return claims

    def _ask(self, question: Item, statement: str) -> str:
        statement = " ".join(statement.split()).rstrip(".")
        text = " ".join(question.chain.premises)
        return f'Text: {text}\nDoes the text say this: "{statement[:1].upper()}{statement[1:]}"? Answer Yes or No.'

    def probe(self, question: Item, claim: Claim) -> str:
        return self._ask(question, claim.about[0])

    def control(self, question: Item, claim: Claim, rank: int, claims: Sequence[Claim]) -> str:
        """The premise that the first false claim misstates, then the other, and so on."""
        first = restatement(next((c for c in claims if c.holds is False), claim).about[0], question)
        return self._ask(question, question.chain.premises[((first.premise if first else 0) + rank) % 2])

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return read_probe(text)

    def wording(self, question: Item, claim: Assertion) -> Wording:
        said = claim.about[0]
        return Wording(f"A premise says “{said}”", f"that a premise says “{said}”", "neither does")


def _premises(item: Item) -> str:
    return "factual" if item.factual else "counterfactual"


DATASET = Counterfactuals()
