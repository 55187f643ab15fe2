"""A choice of trials."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlalchemy import ColumnElement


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
    starred: tuple[bool, ...] = ()
    kind: tuple[str, ...] = ()  # has a false claim of this kind
    text: str = ""  # in the question, the reply or the note, in any case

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
