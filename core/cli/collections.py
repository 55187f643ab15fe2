"""The command that lists, exports and imports collections."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import SnowlabError
from .common import Json, show, write_file

if TYPE_CHECKING:
    from ..store.collections import Collections, OnClash


def _export(held: "Collections", which: str, file: Path) -> None:
    from ..files.collection import collection_json
    from ..views.collection.file import collection_file

    if (kind := file.suffix.lower()) not in (".json", ".html"):
        raise SnowlabError("A collection's file must end in .json, which can be imported, or in .html.")
    if len(found := [one.id for one in held.listed() if which in (one.id, one.name)]) != 1:
        fault = f"{len(found)} collections are named {which!r}. Give its id" if found else f"{which!r} is no collection"
        raise SnowlabError(f"{fault}: `snowlab collections` lists them.")
    one = held.get(found[0])
    write_file(file, [collection_json(one.collection) if kind == ".json" else collection_file(one)])
    show(f"Wrote {file}.", err=True)


def _import(held: "Collections", file: Path, on_clash: "OnClash") -> str:
    from ..files.collection import read_collection, refuse_large
    from ..store.collections import Clash
    from ..views.collection.items import check_drawable

    refuse_large(file.name, file.stat().st_size)
    check_drawable(file.name, whole := read_collection(file.name, file.read_bytes()))
    try:
        collection_id, said = held.bring_in(whole, on_clash)
    except Clash as clash:
        raise SnowlabError(f"{clash} Add --keep-both or --replace.") from None
    show(said, err=True)
    return collection_id


def collections(
    which: Annotated[str | None, typer.Argument(metavar="[COLLECTION]", help="Its name or its id.")] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it to a .json or an .html file.")] = None,
    file: Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Bring in an exported one.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="If it is here and differs, keep the file's.")] = False,
    keep_both: Annotated[bool, typer.Option("--keep-both", help="If it is here, import it as a copy.")] = False,
    as_json: Json = False,
) -> None:
    """List the collections, or export or import one."""
    from ..store.collections import Collections
    from ..store.store import Store

    if bool(which) != bool(export) or (export and file):
        raise SnowlabError("Give either a collection and --export FILE, or --import FILE, or nothing to list them.")
    if replace + keep_both > bool(file):
        raise SnowlabError("Give one of --replace and --keep-both at most, and only with --import FILE.")
    held = Collections(Store().database)
    if which and export:
        _export(held, which, export)
        return
    imported = file and _import(held, file, "replace" if replace else "copy" if keep_both else "refuse")
    for one in held.listed():
        if imported in (None, one.id):
            about = {"id": one.id, "name": one.name, "items": one.size}
            show(json.dumps(about) if as_json else "{id}{items:>5} items  {name}".format(**about))
