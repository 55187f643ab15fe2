"""A collection: copies of trials, fits and comparisons, in order, with a note on each.

Everything here is shown to whoever holds its link. It is words and numbers, never HTML, and refers to nothing stored.
"""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, FiniteFloat, model_validator

from .errors import SnowlabError
from .records import FORMAT_VERSION, Exchange, Feedback, Moment, Record, Trial, new_id, now

MOST_ITEMS = 200
MOST_BYTES = 20_000_000
NAME_CHARACTERS = 80
NOTE_CHARACTERS = 2_000

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{24}$")]
Share = Annotated[float, Field(ge=0, le=1)]
Change = Annotated[float, Field(ge=-1, le=1)]
E = TypeVar("E", bound=Exchange)
_PRIVATE = {*Feedback.model_fields, "id", "owner", "listed", "run", "slot"}


def _without_tokens(exchange: E) -> E:
    return exchange.model_copy(update={"tokens": (), "beams": ()})


def _shareable(trial: Trial) -> Trial:
    """Its id goes too, since that opens the original with its notes. An error's words may name an endpoint."""
    if trial.format > FORMAT_VERSION:
        raise ValueError("it comes from a newer Snowball Lab")
    kept = {name: value for name, value in _without_tokens(trial) if name not in _PRIVATE}
    kept |= {name: tuple(map(_without_tokens, kept[name])) for name in ("asked", "steps", "samples")}
    kept |= {"id": "copy", "pulls": (), "error": trial.error and "The call failed."}
    return Trial(**kept | {"seed": None if trial.slot else trial.seed})  # a run's seed gives its other questions


class _Part(Record):
    model_config = ConfigDict(extra="forbid")


class TrialCopy(_Part):
    kind: Literal["trial"] = "trial"
    trial: Annotated[Trial, AfterValidator(_shareable)]
    credit: str = ""  # to those who published the reply


class Cell(_Part):
    figure: str
    detail: str = ""
    change: tuple[Change, Change, Change] | None = None  # in the error rate, with its 95% interval
    significant: bool = False


class Table(_Part):
    title: str
    takeaway: str = ""
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    remarks: tuple[str, ...] = ()


class Point(_Part):
    at: FiniteFloat | str
    risk: Share
    low: Share
    high: Share
    words: str = ""


class Curve(_Part):
    model: int = Field(ge=0)  # its place among the fit's models
    fitted: tuple[Point, ...] = Field(min_length=1)
    observed: tuple[Point, ...]
    baseline: Share | None = None
    sentences: tuple[str, ...] = ()


class Panel(_Part):
    """The risk along one factor."""

    factor: str
    about: str = ""
    log: bool = False
    curves: tuple[Curve, ...] = Field(min_length=1)


class FitCopy(_Part):
    kind: Literal["fit"] = "fit"
    title: str
    models: tuple[tuple[str, str], ...]  # each one's name, and what its fit rests on
    panels: tuple[Panel, ...]
    key: str  # how to read the panels
    coefficients: Table


class ComparisonCopy(_Part):
    kind: Literal["comparison"] = "comparison"
    title: str
    tables: tuple[Table, ...] = Field(min_length=1)


Content = TrialCopy | FitCopy | ComparisonCopy


class Item(_Part):
    id: Id = Field(default_factory=new_id)
    added: Moment = Field(default_factory=now)
    note: str = Field("", max_length=NOTE_CHARACTERS)
    content: Content = Field(discriminator="kind")


class Collection(_Part):
    id: Id = Field(default_factory=new_id)  # holding it is what lets anyone read the collection
    name: str = Field(min_length=1, max_length=NAME_CHARACTERS)
    items: tuple[Item, ...] = Field((), max_length=MOST_ITEMS)

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        if len({item.id for item in self.items}) < len(self.items):
            raise ValueError("two items have the same id")
        return self

    def place_of(self, item_id: str) -> int:
        for place, item in enumerate(self.items):
            if item.id == item_id:
                return place
        raise SnowlabError("That item has been removed from the collection, perhaps in another tab.")
