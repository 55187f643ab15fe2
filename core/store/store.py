"""Reading and writing trials and runs. Every write is committed before it returns."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from ..errors import SnowlabError
from ..records import QuestionTable, Run, Trial, new_id
from ..settings import Settings
from .connect import DAMAGED, Database
from .filters import Filter
from .schema import GROUPS, SUMS, documents, fold, row_of, run_questions, runs, texts, trials
from .tallies import Tallies

ALL = Filter()
_BATCH = 500
_TABLES = (trials, texts, documents)
# Built once: a run saves after every call, and building a statement costs more than running it.
_INSERT_TRIAL = insert(trials).returning(trials.c.seq, trials.c.id)
_INSERT_TEXT, _INSERT_DOCUMENT = insert(texts), insert(documents)
_UPDATES = [update(table).where(table.c.seq == bindparam("at")) for table in _TABLES]
_REVISE = update(runs).where(runs.c.name == bindparam("run"))
_HELD = select(trials.c.id).where(trials.c.id.in_(bindparam("ids", expanding=True)))
_JOINED = select(documents.c.seq, documents.c.document).join(trials, trials.c.seq == documents.c.seq)
_BY_ID = _JOINED.where(trials.c.id == bindparam("id"))
_BY_ID_LOCKED = _BY_ID.with_for_update()


class Taken(SnowlabError):
    """A trial's id, or its slot in its run, belongs to a trial that is held."""


def _text_row(trial: Trial) -> dict[str, str]:
    parts = trial.question, trial.response, trial.note, *(comment.text for comment in trial.comments)
    parts += (trial.reasoning,) if trial.reasoning else ()
    return {"folded": fold("\n".join(parts))}


def _insert(connection: Connection, new: Collection[Trial]) -> None:
    if not new:
        return
    try:
        places = {id_: seq for seq, id_ in connection.execute(_INSERT_TRIAL, [row_of(trial) for trial in new])}
    except IntegrityError:
        raise Taken("Another process has just saved this trial of the run. What was saved is safe.") from None
    connection.execute(_INSERT_TEXT, [{"seq": places[trial.id], **_text_row(trial)} for trial in new])
    connection.execute(
        _INSERT_DOCUMENT, [{"seq": places[trial.id], "document": trial.model_dump_json()} for trial in new]
    )
    _revise(connection, new)


def _run_of(row: Any) -> Run:
    try:
        return Run.model_validate_json(row.document).model_copy(update={"listed": row.listed})
    except ValidationError:
        raise SnowlabError(f"The stored run {row.name!r} cannot be read. {DAMAGED}") from None


def _revise(connection: Connection, changed: Iterable[Trial]) -> None:
    if names := {trial.run for trial in changed if trial.run}:
        connection.execute(_REVISE, [{"run": name, "revision": new_id()} for name in sorted(names)])


class Store:
    def __init__(self, where: str | Database | None = None) -> None:
        self.database = where if isinstance(where, Database) else Database(where or Settings().database)
        self.tallies = Tallies(self.database)

    def close(self) -> None:
        self.database.engine.dispose()

    def _where(self, choice: Filter) -> list[ColumnElement[bool]]:
        """Every listing, count and search goes through here, so that a visitor's store can narrow them all."""
        return choice.conditions()

    def _rows(self, statement: Any, **values: Any) -> Sequence[Any]:
        with self.database.reading() as connection:
            return connection.execute(statement, values).all()

    def _trial(self, place: int, document: str) -> Trial:
        try:
            return Trial.model_validate_json(document)
        except ValidationError:
            found = self._rows(select(trials.c.id, trials.c.run).where(trials.c.seq == place))
            which = "".join(f" {id_}" + f", of the run {run!r}," * bool(run) for id_, run in found)
            raise SnowlabError(f"The stored trial{which} cannot be read. Others may still open. {DAMAGED}") from None

    def add(self, new: Iterable[Trial]) -> int:
        """Saves the trials whose ids are not yet held, and returns how many those were."""
        added, source = 0, iter(new)
        while batch := {trial.id: trial for trial in islice(source, _BATCH)}:
            with self.database.writing() as connection:
                for held in connection.scalars(_HELD, {"ids": list(batch)}):
                    del batch[held]
                _insert(connection, batch.values())
            added += len(batch)
        return added

    def add_to_run(self, name: str, new: Collection[Trial]) -> None:
        """Saves all of these trials of a run, or raises Taken and saves none."""
        with self.database.writing() as connection:
            if connection.scalar(select(runs.c.name).where(runs.c.name == name)) is None:
                raise SnowlabError(f"The run {name!r} was deleted while trials were being added to it.")
            _insert(connection, new)

    def holders(self, ids: Collection[str], run: str, slots: Collection[str]) -> list[Any]:
        """The seq, id, run and slot of each trial that has one of these ids, or one of these slots in the run."""
        held = select(trials.c.seq, trials.c.id, trials.c.run, trials.c.slot).where(*self._where(ALL))
        in_slots = held.where(trials.c.run == run, trials.c.slot.in_(slots))
        return list(self._rows(held.where(trials.c.id.in_(ids)).union(in_slots)))

    def change(self, trial_id: str, edit: Callable[[Trial], Trial]) -> Trial:
        """Edits the trial as it is now stored, so that a note and a late probe never overwrite each other."""
        with self.database.writing(locks_rows=True) as connection:
            found = connection.execute(_BY_ID_LOCKED, {"id": trial_id}).first()
            if found is None:
                raise SnowlabError("That trial is no longer in the store: its run was deleted.")
            old = self._trial(found.seq, found.document)
            new = edit(old)
            rows = row_of(new), _text_row(new), {"document": new.model_dump_json()}
            # An earlier release left the reasoning out of the text.
            stale = True, bool(new.reasoning) or _text_row(old) != rows[1], True
            for statement, row, needed in zip(_UPDATES, rows, stale, strict=True):
                if needed:
                    connection.execute(statement, {"at": found.seq, **row})
            ungraded = {name: rows[0][name] for name in ("starred", "awaits_owner", "proposers")}
            if row_of(old) | ungraded != rows[0] or old.factors != new.factors:
                _revise(connection, (old, new))
        return new

    def get(self, trial_id: str) -> Trial | None:
        found = self._rows(_BY_ID, id=trial_id)
        return self._trial(found[0].seq, found[0].document) if found else None

    def matching(self, choice: Filter = ALL) -> list[int]:
        """The places of the chosen trials, oldest first. `at` turns places into trials."""
        statement = select(trials.c.seq).where(*self._where(choice)).order_by(trials.c.seq)
        with self.database.reading() as connection:
            # Straight from the driver: making a Row of each of 100,000 numbers costs more than the query.
            return [place for (place,) in connection.execute(statement).cursor.fetchall()]

    def place_of(self, trial_id: str) -> int | None:
        found = self._rows(select(trials.c.seq).where(trials.c.id == trial_id))
        return found[0].seq if found else None

    def at(self, places: Sequence[int]) -> Iterator[Trial]:
        for first in range(0, len(places), _BATCH):
            batch = places[first : first + _BATCH]
            found = dict(self._rows(_JOINED.where(trials.c.seq.in_(batch), *self._where(ALL))))
            yield from (self._trial(place, found[place]) for place in batch if place in found)

    def find(self, choice: Filter = ALL) -> Iterator[Trial]:
        return self.at(self.matching(choice))

    def columns(self, names: Sequence[str], choice: Filter = ALL) -> list[dict[str, Any]]:
        statement = select(*(trials.c[name] for name in names)).where(*self._where(choice)).order_by(trials.c.seq)
        return [dict(zip(names, row, strict=True)) for row in self._rows(statement)]

    def counts(self, choice: Filter = ALL) -> list[dict[str, Any]]:
        """How many trials (`n`) share each combination of GROUPS, with their SUMS: all that rates need."""
        groups = [trials.c[name] for name in GROUPS]
        sums = [func.sum(trials.c[name]).label(name) for name in SUMS]
        statement = select(*groups, func.count().label("n"), *sums).where(*self._where(choice)).group_by(*groups)
        return [row._asdict() for row in self._rows(statement)]

    def run_sizes(self) -> dict[str | None, int]:
        return dict(self._rows(select(trials.c.run, func.count()).where(*self._where(ALL)).group_by(trials.c.run)))

    def distinct(self, column: str, choice: Filter = ALL) -> list[str]:
        query = select(trials.c[column]).where(*self._where(choice)).distinct()
        return sorted(value for (value,) in self._rows(query))

    def models(self) -> list[str]:
        return self.distinct("model")

    def false_kinds(self) -> list[str]:
        return sorted({kind for kinds in self.distinct("false_kinds") for kind in kinds.split("|") if kind})

    def runs(self) -> list[Run]:
        found = map(_run_of, self._rows(select(runs)))
        return sorted(found, key=lambda run: (run.created, run.name))

    def run(self, name: str) -> Run:
        found = {run.name: run for run in self.runs()}
        if name not in found:
            raise SnowlabError(f"There is no run named {name!r}. The runs are: {', '.join(found) or 'none yet'}.")
        return found[name]

    def table_of(self, name: str) -> QuestionTable | None:
        """The questions that were brought for a run."""
        found = self._rows(select(run_questions.c.document).where(run_questions.c.run == self.run(name).name))
        return QuestionTable.model_validate_json(found[0].document) if found else None

    def delete_run(self, name: str) -> None:
        places = select(trials.c.seq).where(trials.c.run == name)
        with self.database.writing() as connection:
            for table in reversed(_TABLES):
                connection.execute(delete(table).where(table.c.seq.in_(places)))
            connection.execute(delete(run_questions).where(run_questions.c.run == name))
            connection.execute(delete(runs).where(runs.c.name == name))

    def open_run(self, run: Run) -> Run:
        """The stored run of that name, which is this one if the name is new. A new run is never listed."""
        with self.database.writing() as connection:
            if held := connection.execute(select(runs).where(runs.c.name == run.name)).first():
                return _run_of(held)
            connection.execute(insert(runs), {"name": run.name, "document": run.model_dump_json(exclude={"table"})})
            if run.table:
                connection.execute(insert(run_questions), {"run": run.name, "document": run.table.model_dump_json()})
        return run.model_copy(update={"listed": False, "table": None})

    def keep_addresses(self, run: Run, addresses: dict[str, str]) -> None:
        document = json.dumps({**run.model_dump(mode="json"), "addresses": addresses})
        with self.database.writing() as connection:
            connection.execute(update(runs).where(runs.c.name == run.name).values(document=document))

    def list_run(self, name: str, listed: bool) -> None:
        """Shows a run to visitors, or hides it again."""
        self.run(name)
        with self.database.writing() as connection:
            connection.execute(update(runs).where(runs.c.name == name).values(listed=listed))

    def revisions(self) -> dict[str, str | None]:
        """A mark for each run, which changes when a trial is added or regraded, and not for a star or a note."""
        marks = dict(self._rows(select(runs.c.name, runs.c.revision)))
        return {run.name: marks.get(run.name) for run in self.runs()}

    def shipped(self) -> dict[str, str]:
        """The runs of shipped recordings, each with the digest of the file that it was loaded from."""
        return dict(self._rows(select(runs.c.name, runs.c.digest).where(runs.c.digest.is_not(None))))

    def mark_shipped(self, run: Run, digest: str) -> None:
        self.open_run(run)
        values = {"document": run.model_dump_json(), "listed": True, "digest": digest}
        with self.database.writing() as connection:
            connection.execute(update(runs).where(runs.c.name == run.name).values(values))
