"""Our own exports, read back."""

from typing import Any, NamedTuple

from pydantic import ValidationError

from ..errors import SnowlabError
from ..records import FORMAT_VERSION, Run, Trial
from ..tasks.grading import regraded
from .export import RUN_KEY
from .files import Rejected


class Read(NamedTuple):
    number: int
    trial: Trial
    exported: bool = False  # it is one of ours, with an id and a history
    run: Run | None = None


def is_ours(record: dict[str, Any]) -> bool:
    return isinstance(record.get("format"), int) and "id" in record and "task" in record


def read_ours(number: int, record: dict[str, Any]) -> Read | Rejected:
    if record["format"] > FORMAT_VERSION:
        return Rejected(number, "it was written by a newer Snowball Lab. Upgrade this one to read it.")
    try:
        trial = regraded(Trial.model_validate(record))
        trial.model_dump_json()
        return Read(number, trial, True, Run.model_validate(record[RUN_KEY]) if RUN_KEY in record else None)
    except ValidationError as error:
        first = error.errors()[0]
        return Rejected(number, f"its {'.'.join(map(str, first['loc']))} is wrong: {first['msg'].lower()}.")
    except (SnowlabError, ValueError) as error:
        return Rejected(number, str(error))
