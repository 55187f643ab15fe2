"""A choice of trials."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlalchemy import ColumnElement

IN_REASONING = "in_reasoning"  # the `kind` by which a false claim in a trial's reasoning is found, whatever its own


@dataclass(frozen=True)
class Filter:
    """Each field narrows the choice, and any of a field's values will do. Empty means all.

    Unless noted, a field names a column of `trials`. None stands for null: `run=(None,)` is trials of no run.
    """

    run: tuple[str | None, ...] = ()
    task: tuple[str, ...] = ()
    model: tuple[str, ...] = ()
    verifier: tuple[str | None, ...] = ()
    style: tuple[str, ...] = ()
    temperature: tuple[float | None, ...] = ()
    recipe: tuple[str, ...] = ()
    truth: tuple[str | None, ...] = ()
    outcome: tuple[str, ...] = ()
    origin: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    snowballed: tuple[bool | None, ...] = ()
    controlled_snowball: tuple[bool | None, ...] = ()
    has_false_claim: tuple[bool, ...] = ()
    hallucinated: tuple[bool | None, ...] = ()
    judged_by: tuple[str, ...] = ()
    needs_review: tuple[bool, ...] = ()
    inconclusive: tuple[str | None, ...] = ()
    audited: tuple[bool, ...] = ()  # drawn for its run's reader audit
    awaits_owner: tuple[bool, ...] = ()  # has a visitor's label to accept or decline
    starred: tuple[bool, ...] = ()
    kind: tuple[str, ...] = ()  # has a false claim of this kind
    text: str = ""  # in the question, the reasoning, the reply or the note, in any case
    effort: tuple[str | None, ...] = ()
    system: tuple[str | None, ...] = ()  # by its `system_name`

    def fits(self, row: Mapping[str, Any]) -> bool:
        """As `conditions`, for a row of `trials` that is in hand. A row has no text, so `text` is not asked."""
        chosen = {field.name: getattr(self, field.name) for field in fields(self) if field.name in row}
        of_kind = not self.kind or any(f"|{kind}|" in row["false_kinds"] for kind in self.kind)
        return of_kind and all(row[name] in values for name, values in chosen.items() if values)

    def conditions(self) -> "list[ColumnElement[bool]]":
        from sqlalchemy import or_, select

        from .schema import fold, texts, trials

        found: list[ColumnElement[bool]] = []
        for field in fields(self):
            if field.name in trials.c and (values := getattr(self, field.name)):
                column = trials.c[field.name]
                found.append(or_(*(column.is_(None) if value is None else column == value for value in values)))
        if self.kind:
            found.append(or_(*(trials.c.false_kinds.contains(f"|{kind}|", autoescape=True) for kind in self.kind)))
        if self.text:
            folded = select(texts.c.folded).where(texts.c.seq == trials.c.seq).scalar_subquery()
            found.append(folded.contains(fold(self.text), autoescape=True))
        return found
