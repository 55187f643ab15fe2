"""Du et al.'s way to make an item: a model rewrites a factual chain, for a person to check."""

import threading
from dataclasses import dataclass, field

from ...engine.calls import Caller
from ...errors import SnowlabError, Stopped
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


@dataclass
class Rewriting:
    """A thread fills this, and a page draws it."""

    original: Chain
    label: Verdict
    model: str
    text: str = ""
    error: str | None = None
    running: bool = True
    stop: threading.Event = field(default_factory=threading.Event)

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

        try:
            caller = Caller(model, stop=self.stop, on_retry=lambda _retry: setattr(self, "text", ""))
            self.text = caller(Request(prompt(self.original, self.label), settled=_ran_on), hear).response
        except Stopped:
            self.error = "Stopped. You can finish the lines yourself."
        except SnowlabError as error:
            self.error = str(error)
        finally:
            self.running = False


def start(chain: Chain, label: Verdict, model: Model) -> Rewriting:
    rewriting = Rewriting(chain, label, model.name)
    threading.Thread(target=rewriting.work, args=(model,), name="rewriting", daemon=True).start()
    return rewriting
