"""What stands in for a dataset whose plugin is gone. Its trials can be shown and exported, but not read again."""

from collections.abc import Sequence
from types import MappingProxyType

from ..errors import SnowlabError
from ..reading.text import Text
from ..records import Claim, Reading
from .base import Dataset, Truth


class MissingDataset(Dataset[str]):
    answers = MappingProxyType({"yes": "Yes", "no": "No", "unknown": "Unknown"})
    example = ""

    def __init__(self, name: str) -> None:
        self.name = name
        self.notice = (
            f"No working plugin gives the task {name!r}, so its trials keep their stored grades "
            "and cannot be regraded until one is installed."
        )

    def word(self, question: str) -> str:
        return question

    def parse(self, text: str) -> str:
        return text

    def truth(self, question: str) -> Truth:
        return Truth(None, self.notice)

    def read(self, question: str, text: Text) -> Reading:
        raise SnowlabError(self.notice)

    def probe(self, question: str, claim: Claim) -> str | None:
        return claim.probe.question if claim.probe else None

    def control(self, question: str, claim: Claim, rank: int, claims: Sequence[Claim]) -> str | None:
        return claim.control.question if claim.control else None
