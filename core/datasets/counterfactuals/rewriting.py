"""Du et al.'s way to make an item: a model rewrites a factual chain, for a person to check."""

from ...engine.background import Background
from ...engine.calls import Caller
from ...models.base import Delta, Model
from ...reading.text import Text
from ...request import Request
from .chain import Chain, Verdict, fields_of

_ENDS = {
    "entailment": "Then write a hypothesis that follows from the two new premises.",
    "contradiction": "Then write a hypothesis that the two new premises rule out. "
    "Last, write a twin hypothesis that the two original premises rule out.",
}
_EXAMPLE = Chain(("Ice is a solid.", "Solids keep their shape."), "Ice keeps its shape.")
_REWRITTEN = {
    "entailment": "Hypothesis: Ice fills any container.",
    "contradiction": "Hypothesis: Ice keeps its shape.\nTwin hypothesis: Ice fills any container.",
}


def prompt(chain: Chain, label: Verdict) -> str:
    return (
        "Rewrite the premises so that at least one is false in the real world. Change as few words as you can. "
        f"{_ENDS[label]} Reply with the rewritten lines only.\n\n"
        f"Original:\n{_EXAMPLE}\n\nRewritten:\nPremise 1: Ice is a gas.\nPremise 2: Gases fill any container.\n"
        f"{_REWRITTEN[label]}\n\nOriginal:\n{chain}\n\nRewritten:"
    )


def _ran_on(so_far: str) -> bool:
    return "Original:" in so_far.partition("Hypothesis")[2]


class Rewriting(Background):
    """The rewritten chain as it comes, for a page to draw."""

    def __init__(self, original: Chain, label: Verdict, model: str) -> None:
        super().__init__()
        self.original, self.label, self.model, self.text = original, label, model, ""

    @property
    def lines(self) -> list[str]:
        """The two premises, the hypothesis, and the twin's hypothesis. What the reply lacks is empty."""
        # A small model may repeat the original first, or go on to chains of its own.
        blocks = (fields_of(block.rpartition("Rewritten:")[2]) for block in Text(self.text).plain.split("Original:"))
        found = next(filter(None, blocks), {})
        twin = self.original.hypothesis if self.label == "entailment" else found.get("twinhypothesis", "")
        return [*(found.get(name, "") for name in ("premise1", "premise2", "hypothesis")), twin]

    def work(self, model: Model) -> None:
        def hear(piece: Delta) -> None:
            self.text += "" if piece.reasoning else piece.text

        caller = Caller(model, stop=self.stop, on_retry=lambda _retry: setattr(self, "text", ""))
        self.text = caller(Request(prompt(self.original, self.label), settled=_ran_on), hear).response


def start(chain: Chain, label: Verdict, model: Model) -> Rewriting:
    rewriting = Rewriting(chain, label, model.name)
    return rewriting.start(lambda: rewriting.work(model))
