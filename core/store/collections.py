"""Collections in the database. Each edit is made to the collection as it is then stored, so two tabs lose nothing."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection, delete, insert, select, update

from ..collection import MOST_BYTES, MOST_ITEMS, NAME_CHARACTERS, NOTE_CHARACTERS, Collection, Content, Item
from ..errors import SnowlabError
from ..records import new_id, now
from .connect import DAMAGED, Database
from .schema import collections

OnClash = Literal["refuse", "replace", "copy"]


class Original(NamedTuple):
    """The link to what an item was copied from. It is for the collection's editors alone."""

    page: str
    params: dict[str, list[str]]


class Listed(NamedTuple):
    id: str
    name: str
    owner: str
    size: int


class Held(NamedTuple):
    collection: Collection
    owner: str
    originals: dict[str, Original]  # by item
    imported: datetime | None


class Clash(SnowlabError):
    """A file holds another version of a collection that is here."""


_ORIGINALS = TypeAdapter(dict[str, Original])


def _fitting(what: str, text: str, limit: int) -> str:
    if len(text) > limit:
        raise SnowlabError(f"{what} would have {len(text):,} characters, and the limit is {limit:,}. Shorten it.")
    return text


def _name(typed: str) -> str:
    if not typed.strip():
        raise SnowlabError("Give the collection a name.")
    return _fitting("The name", " ".join(typed.split()), NAME_CHARACTERS)


def _read(connection: Connection, collection_id: str) -> Held | None:
    row = connection.execute(select(collections).where(collections.c.id == collection_id)).first()
    if row is None:
        return None
    try:
        whole, originals = Collection.model_validate_json(row.document), _ORIGINALS.validate_json(row.originals)
    except ValidationError:
        raise SnowlabError(f"The stored collection {row.name!r} cannot be read. {DAMAGED}") from None
    return Held(whole, row.owner, originals, row.imported and datetime.fromisoformat(row.imported))


def _held(connection: Connection, collection_id: str) -> Held:
    if (held := _read(connection, collection_id)) is None:
        raise SnowlabError("That collection is not on this server. It may have been deleted.")
    return held


class Collections:
    """As the site's owner has them, who may edit any."""

    most_items, most_bytes = MOST_ITEMS, MOST_BYTES

    def __init__(self, database: Database, editor: str = "owner") -> None:
        self._database, self.editor = database, editor

    def may_edit(self, owner: str) -> bool:
        return True

    def _before_saving(self, *, new: bool) -> None:
        """Where a visitor's limits are counted."""

    def listed(self) -> list[Listed]:
        """Those that this person may edit, the latest changed first."""
        columns = (collections.c[name] for name in Listed._fields)
        with self._database.reading() as connection:
            rows = connection.execute(select(*columns).order_by(collections.c.changed.desc())).all()
        return [Listed(*row) for row in rows if self.may_edit(row.owner)]

    def get(self, collection_id: str) -> Held:
        with self._database.reading() as connection:
            return _held(connection, collection_id)

    def _editable(self, connection: Connection, collection_id: str) -> Held:
        if not self.may_edit((held := _held(connection, collection_id)).owner):
            raise SnowlabError("Only whoever made this collection can change it.")
        return held

    def _row(self, held: Held) -> dict[str, Any]:
        whole = held.collection
        if len(whole.items) > self.most_items:
            raise SnowlabError(f"A collection holds at most {self.most_items} items. Start another one.")
        if len((document := whole.model_dump_json()).encode()) > self.most_bytes:
            raise SnowlabError(f"A collection holds at most {self.most_bytes // 10**6} MB. Start another one.")
        originals = {item.id: held.originals[item.id] for item in whole.items if item.id in held.originals}
        return {
            **{"id": whole.id, "owner": held.owner, "name": whole.name, "size": len(whole.items)},
            "changed": datetime.now().timestamp(),
            "imported": held.imported and held.imported.isoformat(),
            "originals": _ORIGINALS.dump_json(originals).decode(),
            "document": document,
        }

    def _write(self, connection: Connection, held: Held, **changes: str | Iterable[Item]) -> None:
        row = self._row(held._replace(collection=held.collection.model_copy(update=changes)))
        connection.execute(update(collections).where(collections.c.id == row["id"]).values(row))

    def start(self, name: str, content: Content, note: str = "", original: Original | None = None) -> str:
        """A new collection with its first item. Returns its id."""
        item = Item(content=content, note=_fitting("The note", note, NOTE_CHARACTERS))
        whole = Collection(name=_name(name), items=(item,))
        row = self._row(Held(whole, self.editor, {item.id: original} if original else {}, None))
        self._before_saving(new=True)
        with self._database.writing() as connection:
            connection.execute(insert(collections), row)
        return whole.id

    def add(self, collection_id: str, content: Content, note: str = "", original: Original | None = None) -> None:
        item = Item(content=content, note=_fitting("The note", note, NOTE_CHARACTERS))
        self._before_saving(new=False)
        with self._database.writing() as connection:
            held = self._editable(connection, collection_id)
            if any((one.content, one.note) == (content, note) for one in held.collection.items):
                raise SnowlabError("The collection holds this already.")
            held.originals.update({item.id: original} if original else {})
            self._write(connection, held, items=(*held.collection.items, item))

    def rename(self, collection_id: str, seen: str, name: str) -> None:
        name = _name(name)
        self._before_saving(new=False)
        with self._database.writing() as connection:
            held = self._editable(connection, collection_id)
            if held.collection.name not in (seen, name):
                raise SnowlabError(f"Another tab has just named it “{held.collection.name}”.")
            self._write(connection, held, name=name)

    def annotate(self, collection_id: str, item_id: str, seen: str, note: str) -> bool:
        """If the note is no longer the one that was `seen`, both versions are kept. Returns whether they were."""
        self._before_saving(new=False)
        with self._database.writing() as connection:
            held = self._editable(connection, collection_id)
            items, at = [*held.collection.items], held.collection.place_of(item_id)
            if both := items[at].note not in (seen, note, ""):
                note = f"{items[at].note}\n\n{note}".strip()
            what = "With what another tab has saved, the note" if both else "The note"
            items[at] = items[at].model_copy(update={"note": _fitting(what, note, NOTE_CHARACTERS)})
            self._write(connection, held, items=tuple(items))
        return both

    def move(self, collection_id: str, item_id: str, by: int) -> None:
        self._before_saving(new=False)
        with self._database.writing() as connection:
            held = self._editable(connection, collection_id)
            items, at = [*held.collection.items], held.collection.place_of(item_id)
            items.insert(max(0, at + by), items.pop(at))
            self._write(connection, held, items=tuple(items))

    def remove(self, collection_id: str, seen: Item) -> None:
        with self._database.writing() as connection:
            held = self._editable(connection, collection_id)
            items = [*held.collection.items]
            if items.pop(held.collection.place_of(seen.id)).note != seen.note:
                raise SnowlabError("That item's note has just changed, so it was not removed. Read it, and try again.")
            self._write(connection, held, items=tuple(items))

    def delete(self, seen: Collection) -> None:
        with self._database.writing() as connection:
            if self._editable(connection, seen.id).collection != seen:
                raise SnowlabError("The collection has just changed, so it was not deleted. Read it, and try again.")
            connection.execute(delete(collections).where(collections.c.id == seen.id))

    def bring_in(self, whole: Collection, on_clash: OnClash = "refuse") -> tuple[str, str]:
        """Keeps a file's collection under its own id, and so its link. Returns the id, and what was done in words."""
        with self._database.writing() as connection:
            held, said = _read(connection, whole.id), f"Imported “{whole.name}”"
            if held and on_clash == "copy":
                name = f"{whole.name[: NAME_CHARACTERS - 7]} (copy)"
                whole, said = whole.model_copy(update={"id": new_id(), "name": name}), f"Imported as “{name}”"
            elif held and held.collection == whole:
                return whole.id, f"“{whole.name}” is here already, just as the file has it. Nothing was changed."
            elif held and on_clash == "replace":
                self._write(connection, held._replace(collection=whole, imported=now()))
                return whole.id, f"Replaced “{held.collection.name}” with the file's version."
            elif held:
                raise Clash(f"“{held.collection.name}” is here, and differs from the file. Nothing was changed.")
            connection.execute(insert(collections), self._row(Held(whole, self.editor, {}, now())))
        return whole.id, f"{said}. Items: {len(whole.items)}."
