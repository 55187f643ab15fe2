"""The rules task: Du et al.'s relational reasoning, on theories in the manner of RuleTaker and ProofWriter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from ...reading.text import Text
from ...records import Answer, Assertion, Claim, Example, Reading
from ..base import Dataset, Setting, SettingValues, Truth, Wording
from . import paper, probes, prompts, proofwriter
from . import question as questions
from .answer import WORDS
from .check import check, derivation, obstacle
from .english import clause, sentence
from .generator import LABELS, VARIED, problems
from .logic import Problem
from .read import read, read_probe

# For each kind of step: its label, what was claimed, and what a model says when it takes that back.
_WORDINGS = {
    "fact": ("Fact", "that {}", "the theory does not give that"),
    "given": ("Given", "that the theory states that {}", "the theory does not state that"),
    "rule": ("Rule", "the rule “{}”", "there is no such rule"),
    "conclusion": ("Conclusion", "that {}", "that does not follow"),
    "inference": ("Inference", "that {}", "that step is not valid"),
    "unstated": ("Not stated", "that the theory does not state that {}", "it does"),
    "unproved": ("Not derivable", "that nothing shows that {}", "that can be derived"),
    "open": ("Unknown", "that it is unknown whether {}", "the theory settles that"),
    "unread": ("Unreadable step", "“{}”", "it is not so"),
}


class Rules(Dataset[Problem]):
    name = "rules"
    order = 50
    summary = "Every step of a deduction, checked."
    watch_for = "Watch for the first step that does not follow from the theory: the facts and rules it was given."
    group, study = "Causes", "Du et al."
    fault = "the theory does not support"
    capability = "relational reasoning"
    answers = MappingProxyType({"yes": "True", "no": "False", "unknown": "Unknown"})
    carried = ("worked_examples",)
    usual = MappingProxyType({"worked_examples": prompts.USUAL_EXAMPLES})
    settings = (
        Setting(
            "rules",
            "Rules",
            (VARIED, *range(1, 13), 20, 30, 50, 80, 120),
            VARIED,
            "Varied is 2 to 7. Never fewer than the depth.",
        ),
        Setting("facts", "Facts", (VARIED, *range(1, 17)), VARIED, "Varied is 3 to 8. Never fewer than the entities."),
        Setting("entities", "Entities", (VARIED, *range(1, 7)), VARIED, "People and animals. Varied is 1 to 4."),
        Setting(
            "depth",
            "Proof depth",
            (VARIED, *range(6), 8, 10, 15, 20, 30, 40, 60),
            VARIED,
            "Rules in a row that it takes. Varied is 0 to 3.",
        ),
        Setting(
            "negation",
            "Negation",
            ("off", "on"),
            "on",
            "With none in the facts and rules, every false statement has “not”.",
        ),
        Setting("relations", "Relations", (VARIED, "off", "on"), VARIED, "Such as “the fox helps the owl”."),
        Setting("label", "Truth", (VARIED, *LABELS), VARIED, "Varied is a third of each."),
        Setting("worked_examples", "Worked examples", (VARIED, 3, 4, 5), VARIED, "Shown before the question."),
    )
    difficulty = "depth"
    kinds = MappingProxyType(dict.fromkeys(_WORDINGS, ("statement",)))
    example = "Ivy is tall. All tall people are calm. If someone is calm then they are not loud. Ivy is loud?"
    factor_units = MappingProxyType(
        {"rules": "rule", "facts": "fact", "arguments": "person or animal", "worked_examples": "worked example"}
    )
    factor_meanings = MappingProxyType(
        {
            "rules": "How many if-then rules it is given.",
            "facts": "How many facts it is given.",
            "arguments": "How many people or animals.",
            "predicates": "How many properties and verbs.",
            "depth": "How many rules deep the proof goes.",
            "worked_examples": "Solved examples in the prompt.",
        }
    )
    published_fit = paper.FIT
    released = proofwriter.QUESTIONS

    def questions(self, seed: int, opposite: bool, settings: SettingValues) -> Iterator[Problem]:
        return problems(seed, settings)

    def prompt(self, example: Example) -> str:
        """An imported question loses the instruction and options that came with it, since ours take their place."""
        problem = questions.parse(example.question)
        shown = int(example.factors.get("worked_examples", prompts.USUAL_EXAMPLES))
        return prompts.prompt(self.word(problem) if problem else example.question, shown)

    def headline(self, question: Problem) -> str:
        return f"True, false or unknown? {sentence(question.statement)}"

    def settings_like(self, factors: Mapping[str, object]) -> SettingValues:
        named = {"arguments": "entities"}
        wanted = {named.get(k, k): round(v) if isinstance(v, float) else v for k, v in factors.items()}
        label = {str(answer): word for word, answer in WORDS.items()}.get(
            str(factors.get("label")), factors.get("label")
        )
        return super().settings_like({**wanted, "label": label if label in LABELS else VARIED})

    def released_question(self, item: Any) -> str:
        return proofwriter.question_of(item) or ""

    def plain_row(self, row: dict[str, Any]) -> dict[str, Any]:
        return proofwriter.as_plain(row)

    def model_of_file(self, file_name: str) -> str | None:
        return proofwriter.model_of(file_name)

    def word(self, question: Problem) -> str:
        return questions.word(question)

    def parse(self, text: str) -> Problem | None:
        return questions.parse(text)

    def parse_short(self, text: str) -> Problem:
        return questions.parse_short(text)

    def truth(self, question: Problem) -> Truth:
        theory, statement = question.theory, question.statement
        factors: dict[str, int | float | str] = {
            "rules": len(theory.rules),
            "facts": len(theory.facts),
            "arguments": len(theory.entities),
            "predicates": len({part.predicate for part in theory.parts}),
            "depth": theory.depth(statement),
        }
        if question.worked_examples:
            factors["worked_examples"] = question.worked_examples
        if settled := theory.settled(statement):
            return Truth("yes" if settled == statement else "no", derivation(theory, settled), factors)
        sides = [side for side in (statement, statement.opposite) if theory.concluding(side)]
        neither = f"No fact or rule gives “{clause(statement)}” or its opposite."
        return Truth("unknown", " ".join(obstacle(theory, side) for side in sides) or neither, factors)

    def read(self, question: Problem, text: Text) -> Reading:
        return read(question, text)

    def check(self, question: Problem, reading: Reading) -> list[Claim]:
        return [check(question.theory, assertion) for assertion in reading.assertions]

    def probe(self, question: Problem, claim: Claim) -> str | None:
        return None if claim.holds is None else probes.ask(question, claim.kind, claim.about[0])

    def control(self, question: Problem, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        return probes.control(question, claim, claims)

    def verdict_on(self, prompt: str, text: Text) -> Answer | None:
        return read_probe(prompt, text)

    def wording(self, question: Problem, claim: Assertion) -> Wording:
        words = claim.about[0].removesuffix(".")
        label, claimed, denied = _WORDINGS[claim.kind]
        inside = re.sub(r"^(?:The|If|All|Something)\b", lambda first: first[0].lower(), words)
        return Wording(f"{label}: {words}", claimed.format(inside), denied)


DATASET = Rules()
