"""A collection as one JSON file, which comes back whole."""

import json

from pydantic import ValidationError

from ..collection import MOST_BYTES, Collection
from ..errors import SnowlabError

FORMAT, VERSION = "snowlab-collection", 1
MOST_FILE_BYTES = 5 * MOST_BYTES  # indents and escapes take room


def collection_json(whole: Collection) -> str:
    return json.dumps({"format": FORMAT, "version": VERSION, **whole.model_dump(mode="json")}, indent=1) + "\n"


def refuse_large(name: str, size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise SnowlabError(f"{name} is over {MOST_FILE_BYTES // 10**6} MB, which is more than any collection holds.")


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    match first["loc"]:
        case ("items", int(place), *inside):
            where = f"in item {place + 1}, {'.'.join(map(str, inside)) or 'the item'}"
        case path:
            where = ".".join(map(str, path)) or "the whole"
    return f"{where[:200]} is wrong ({first['msg'][:200].removeprefix('Value error, ')})"


def read_collection(name: str, content: bytes) -> Collection:
    refuse_large(name, len(content))
    wanted = "Choose the .json file that a collection's Export wrote."
    try:
        found = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise SnowlabError(f"{name} is not one whole JSON document ({error}). {wanted}") from None
    if not isinstance(found, dict) or found.pop("format", None) != FORMAT:
        raise SnowlabError(f"{name} is not a collection of Snowball Lab's. {wanted}")
    if (version := found.pop("version", None)) != VERSION:
        if isinstance(version, int) and version > VERSION:
            raise SnowlabError(f"{name} was written by a newer Snowball Lab. Upgrade this one to read it.")
        raise SnowlabError(f"{name} is damaged: its version should be {VERSION}. Nothing was imported.")
    if lacking := [key for key in Collection.model_fields if key not in found]:
        raise SnowlabError(f"{name} is damaged: it has no {lacking[0]}. Nothing was imported.")
    try:
        return Collection.model_validate_json(json.dumps(found, allow_nan=False))  # as it will be read from the store
    except ValidationError as error:
        raise SnowlabError(f"{name} is damaged: {_fault(error)}. Nothing was imported.") from None
    except ValueError:
        raise SnowlabError(f"{name} is damaged: a number in it is NaN or infinite. Nothing was imported.") from None
