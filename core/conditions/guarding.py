"""Conditions in which the program searches on the model's behalf, with each step checked by the model or unchecked."""

from dataclasses import dataclass

from ..records import Exchange, Style
from .base import Asking, Condition, Parameter
from .search import BudgetSpentError, Guard

_BUDGET = Parameter("Steps", 24, 1, 200)


@dataclass(frozen=True)
class _Guarded(Condition):
    checked: bool = True

    def reply(self, asking: Asking, value: str) -> Exchange:
        guard = Guard(asking, checked=self.checked, budget=int(value or _BUDGET.default))
        asking.keep(guard.search)
        try:
            found, spent = asking.search(guard), False
        except BudgetSpentError:
            found, spent = [], True
        words = asking.reply_from(found)
        asking.keep(guard.search.model_copy(update={"spent": spent, "program_text": ((0, len(words)),)}))
        return Exchange(prompt=asking.first.prompt, response=words, finish="stop", tokens_in=0, tokens_out=0)

    def calls(self, value: str) -> int:
        return 2 if self.checked else 1

    def style(self, value: str | None) -> Style:
        """The usual budget goes without saying, since the trial's search records it."""
        return super().style(value).removesuffix(f":{_BUDGET.default:g}")

    def described(self, value: str) -> str:
        return f"{self.label}, {value} steps" if value else self.label

    def beside(self, value: str) -> tuple[Style, ...]:
        return (guard_off.style(value or None),) if self.checked else ()


guard_off = _Guarded(
    "guard_off",
    "guard off",
    "The guard's search with the check off: every step that the model proposes is accepted.",
    parameter=_BUDGET,
    stepwise=True,
    checked=False,
    order=30,
)
guard = _Guarded(
    "guard",
    "guard",
    "Each step is put to the model afresh before it is said, and struck out if it is rejected. We add no truth.",
    parameter=_BUDGET,
    stepwise=True,
    order=31,
)
