"""Our own exports, read back."""

import json
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..datasets import missing_notice
from ..errors import SnowlabError
from ..grading.examples import key_of
from ..grading.grade import regraded
from ..records import FORMAT_VERSION, Grade, Run, Trial, valid_text
from .export import CSV_FIELDS, RUN_KEY, from_cell
from .rows import Rejected

_GRADES = ("outcome", "snowballed", "controlled_snowball", "hallucinated")


class Read(NamedTuple):
    number: int
    trial: Trial
    exported: bool = False  # it is one of ours, with an id and a history
    run: Run | None = None
    grade_lost: bool = False  # its grade in a CSV rests on something that the file does not hold


def _is_line(record: dict[str, Any]) -> bool:
    return isinstance(record.get("format"), int) and "id" in record and "task" in record


def is_ours(record: dict[str, Any]) -> bool:
    """A line of our JSON Lines, or a row of our CSV."""
    return _is_line(record) or (
        all(record.get(name) for name in ("task", "question", "style"))
        and {"response", "controlled_snowball"} <= record.keys()
    )


def _of_line(number: int, record: dict[str, Any]) -> Read:
    if record["format"] > FORMAT_VERSION:
        raise SnowlabError("it was written by a newer Snowball Lab. Upgrade this one to read it.")
    trial = regraded(Trial.model_validate(record))
    trial.model_dump_json()
    return Read(number, trial, True, Run.model_validate(record[RUN_KEY]) if RUN_KEY in record else None)


def _of_row(number: int, record: dict[str, Any]) -> Read:
    """A spreadsheet may have saved the row again, with its own line ends, TRUE for True and 0,6 for 0.6."""
    cells = {
        name: from_cell(valid_text(str(record[name]))).replace("\r\n", "\n")
        for name in CSV_FIELDS
        if record.get(name) not in (None, "")
    }
    given: dict[str, Any] = {name: cell for name, cell in cells.items() if name not in Grade.model_fields}
    given |= {name: cells[name].replace(",", ".") for name in ("temperature", "seconds") if name in cells}
    try:
        given["factors"] = json.loads(cells.get("factors", "{}"))
    except (ValueError, RecursionError):
        raise SnowlabError("its factors are not valid JSON.") from None
    if missing_notice(cells["task"]):  # nothing here can grade it, so the row's own grade stands
        given |= {name: cells[name] for name in Grade.model_fields if name in cells and not name.endswith("claims")}
        given["key"] = key_of(cells["question"])
    trial = regraded(Trial.model_validate({"origin": "imported", "prompt": cells["question"], **given}))
    trial.model_dump_json()
    lost = any(name in cells and cells[name].lower() != str(getattr(trial, name)).lower() for name in _GRADES)
    return Read(number, trial, "id" in cells, grade_lost=lost)


def read_ours(number: int, record: dict[str, Any]) -> Read | Rejected:
    try:
        return _of_line(number, record) if _is_line(record) else _of_row(number, record)
    except ValidationError as error:
        first = error.errors()[0]
        return Rejected(number, f"its {'.'.join(map(str, first['loc']))} is wrong: {first['msg'].lower()}.")
    except (SnowlabError, ValueError) as error:
        return Rejected(number, str(error))
