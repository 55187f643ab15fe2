"""Items that a model rewrote and a person approved. They live under SNOWLAB_HOME, apart from the shipped ones."""

from datetime import datetime
from pathlib import Path

from filelock import FileLock
from pydantic import Field, ValidationError

from ...atomic_write import atomic_write
from ...errors import SnowlabError
from ...records import Record, now
from ...settings import Settings
from .chain import Chain, Item, Verdict, chain_of


class Approval(Record):
    chain: Chain
    twin: Chain
    label: Verdict
    source: str  # the eQASC chain's id
    rewritten_by: str
    draft: str  # the model's reply, before any edit
    approved_by: str
    created: datetime = Field(default_factory=now)

    @property
    def item(self) -> Item:
        chain, twin = (chain_of(*one.premises, one.hypothesis) for one in (self.chain, self.twin))
        return Item(chain, self.label, twin)


def folder() -> Path:
    return Settings().home / "counterfactuals"


def held() -> list[Approval]:
    path, found = folder() / "approved.jsonl", []
    for number, line in enumerate(
        path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines() if path.exists() else (), 1
    ):
        try:
            found += [Approval.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            cause = " ".join([*map(str, fault["loc"]), fault["msg"].lower()])
            raise SnowlabError(f"Line {number} of approved.jsonl cannot be read: {cause}. Mend or remove it.") from None
    return found


def _replace(chain: Chain, *new: Approval) -> None:
    """One writer at a time, or two people who approve at once would each write the file without the other's item."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / "approved.lock"), atomic_write(folder() / "approved.jsonl") as draft:
            others = [one for one in held() if one.chain.key != chain.key]
            draft.write_text("".join(one.model_dump_json() + "\n" for one in (*others, *new)), "utf-8")
    except OSError as error:
        raise SnowlabError(f"Could not save in {folder()}: {error.strerror}.") from None


def keep(approval: Approval) -> None:
    """It takes the place of an earlier approval of the same chain."""
    if not approval.approved_by.strip():
        raise SnowlabError("Give your name, so that the item says who approved it.")
    if approval.chain.key[:2] == approval.twin.key[:2]:
        raise SnowlabError("The premises are the same as the factual twin's. Make at least one of them false.")
    _replace(approval.chain, approval)


def withdraw(approval: Approval) -> None:
    _replace(approval.chain)


def pairs() -> tuple[tuple[Item, Item], ...]:
    made = tuple((item, twin) for item in (one.item for one in held()) if (twin := item.other()))
    if not made:
        raise SnowlabError("No item has been approved yet. Do so under “Make more” on the Counterfactuals page.")
    return made
