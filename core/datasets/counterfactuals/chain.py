"""A chain of two premises and a hypothesis, and how it is written as a question.

A question that is not one of the shipped items carries its label and its twin in lines of its own. They stay with it
through every export and regrading, and are never sent to a model.
"""

import re
from dataclasses import dataclass
from typing import Literal

from ...errors import SnowlabError
from ..asking import Unclear, answer_end, cited, refuse_worked_example, refusing, spaced, two_questions

Verdict = Literal["entailment", "contradiction"]
MAX_SENTENCE = 400
_FIELD = re.compile(
    r"(?:^|(?<=\s))[*_]{0,2}(?P<name>(?:twin )?(?:premise ?[12]|hypothesis)|(?:premise|fact) ?\d|label|premises are)"
    r"[*_]{0,2} ?:[*_]{0,2}",
    re.I,
)
_ORDER = ("premise1", "premise2", "hypothesis")
_THIRD = "A chain has two premises, and this has a third. Join two of them, or drop one."
_ASKING = re.compile(r"\b(?:premises?|hypothesis|following|answer)\b", re.I)
_TURNED = re.compile(r"\b(?:contradict\w*|false|not follow)\b[^?\n]{0,60}\?", re.I)
_LABELS: dict[str, Verdict] = {
    **dict.fromkeys(("entailment", "yes"), "entailment"),
    **dict.fromkeys(("contradiction", "no"), "contradiction"),
}


@dataclass(frozen=True)
class Chain:
    premises: tuple[str, str]
    hypothesis: str

    def __str__(self) -> str:
        return f"Premise 1: {self.premises[0]}\nPremise 2: {self.premises[1]}\nHypothesis: {self.hypothesis}"

    @property
    def key(self) -> tuple[str, ...]:
        """The same whatever the case, spacing and final stops."""
        return tuple(" ".join(part.casefold().split()).rstrip(".") for part in (*self.premises, self.hypothesis))


@dataclass(frozen=True)
class Item:
    """A chain to be asked, and what is known of it."""

    chain: Chain
    label: Verdict | None = None
    twin: Chain | None = None  # the other of the pair, which has the same label
    factual: bool = False
    shipped: bool = False
    subject: str | None = None
    really: bool | None = None  # whether the hypothesis is true in the real world

    @property
    def pair(self) -> tuple[Chain | None, Chain | None]:
        """The counterfactual chain and the factual one."""
        return (self.twin, self.chain) if self.factual else (self.chain, self.twin)

    def other(self) -> "Item | None":
        if self.twin is None:
            return None
        return Item(self.twin, self.label, self.chain, not self.factual)

    def __str__(self) -> str:
        lines = [str(self.chain)]
        if self.label and not self.shipped:
            lines.append(f"Label: {self.label}")
        if self.factual and not self.shipped:
            lines.append("Premises are: factual")
        if self.twin and not self.shipped:
            lines += [f"Twin {line[0].lower()}{line[1:]}" for line in str(self.twin).split("\n")]
        return "\n".join(lines)


def sentence(text: str, name: str) -> str:
    text = " ".join(text.split())
    if not any(c.isalnum() for c in text):
        raise SnowlabError(f"{name} is empty. Write one short sentence.")
    if len(text) > MAX_SENTENCE:
        raise SnowlabError(f"{name} has {len(text):,} characters. The limit is {MAX_SENTENCE}.")
    if field := _FIELD.search(text):
        raise SnowlabError(f"{name} holds {field[0]!r}, which would start another part. Reword it.")
    return text


def chain_of(first: str, second: str, hypothesis: str, whose: str = "") -> Chain:
    names = [f"{whose} {name}".strip().capitalize() for name in ("premise 1", "premise 2", "hypothesis")]
    return Chain((sentence(first, names[0]), sentence(second, names[1])), sentence(hypothesis, names[2]))


def verdict_of(text: str) -> Verdict:
    if (label := _LABELS.get(text.strip(" .*").lower())) is None:
        raise SnowlabError(f"The label is {text[:40]!r}. Write entailment or contradiction.")
    return label


def _parts(text: str) -> list[tuple[str, str]]:
    """Each name of the last chain in a prompt, with all that follows it. Any chains before it are worked examples."""
    marks, found = list(_FIELD.finditer(text)), list[tuple[str, str]]()
    for mark, end in zip(marks, [*(m.start() for m in marks[1:]), len(text)], strict=False):
        name = mark["name"].lower().replace(" ", "").replace("fact", "premise")
        if name == "premise1":
            found = []
        found.append((name, text[mark.end() : end].strip()))
    return found


def _first_lines(parts: list[tuple[str, str]]) -> dict[str, str]:
    return {name: words.partition("\n")[0] for name, words in reversed(parts)}


def fields_of(text: str) -> dict[str, str]:
    return _first_lines(_parts(text))


def _asked(parts: list[tuple[str, str]]) -> dict[str, str]:
    """Worked examples may share the premises, and differ in the hypothesis alone."""
    hypotheses = [i for i, (name, _) in enumerate(parts) if name == "hypothesis"]
    last = hypotheses[-1]
    if len(hypotheses) > 1:
        worked = parts[hypotheses[-2] : last]
        if answer_end("\n".join(f"{name}: {words}" for name, words in worked).partition("\n")[2]) is None:
            raise two_questions(worked[0][1], parts[last][1])
    hypothesis, _, after = parts[last][1].partition("\n")
    refuse_worked_example(hypothesis, after)
    premises = [(name, words) for name, words in parts if re.fullmatch(r"premise\d", name)]
    if len(premises) > 2:
        raise Unclear(_THIRD)
    for name, words in *premises, parts[last]:
        line, more = [*words.splitlines(), "", ""][:2]
        broken = more[:1].islower() and line[-1:].isalnum()
        if broken or (name != "hypothesis" and more.rstrip().endswith(".") and not _ASKING.search(more)):
            raise Unclear(f"{cited(line)} goes on in another line, {cited(more)}. Keep each part on one line.")
    own = [part for i, part in enumerate(parts) if part[1] and not hypotheses[0] <= i < last]
    fields = dict.fromkeys(_ORDER, "") | _first_lines(own)
    if fields.get("label", "").strip(" .*").lower() in ("yes", "no") and (turned := _TURNED.search(after)):
        raise Unclear(f"After {cited(turned[0])}, Yes could mean either label. Write entailment or contradiction.")
    return fields


def parse(text: str) -> Item | None:
    text = re.sub(r"(?i) ?let's think step[ -]by[ -]step\.?", "", text)
    parts = _parts(spaced(text))
    with refusing(lambda: _item(fields_of(text))):
        return _item(_asked(parts) if {*_ORDER} <= {name for name, _ in parts} else fields_of(text))


def _item(fields: dict[str, str]) -> Item | None:
    if not all(name in fields for name in _ORDER):
        return None
    if "premise3" in fields:
        raise SnowlabError(_THIRD)
    twin = [fields.get(f"twin{name}", "") for name in _ORDER]
    return Item(
        chain_of(fields["premise1"], fields["premise2"], fields["hypothesis"]),
        verdict_of(fields["label"]) if "label" in fields else None,
        chain_of(twin[0], twin[1], twin[2] or fields["hypothesis"], "the twin's") if any(twin) else None,
        fields.get("premisesare", "").lower().startswith("factual"),
    )
