"""The 150 shipped pairs, and their likelihoods. See data/counterfactuals/ and scripts/score_counterfactuals.py."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from ...errors import SnowlabError
from ...records import Token
from ...settings import DATA
from . import approved
from .chain import Chain, Item

FOLDER = DATA / "counterfactuals"
Tokens = tuple[Token, ...]
Scoring = Literal["roberta", "embedded"]
FACTORS: dict[Scoring, str] = {"roberta": "likelihood_fall", "embedded": "embedded_fall"}


@cache
def pairs() -> tuple[tuple[Item, Item], ...]:
    """Each counterfactual item, and its factual twin."""
    made = []
    for row in json.loads((FOLDER / "items.json").read_bytes())["items"]:
        false, true = (Chain(tuple(part["premises"]), part["hypothesis"]) for part in (row, row["twin"]))
        label, subject = row["label"], row["subject"]
        made.append(
            (
                Item(false, label, true, False, True, subject, row["really"]),
                Item(true, label, false, True, True, subject, label == "entailment"),
            )
        )
    return tuple(made)


@cache
def _by_chain() -> dict[tuple[str, ...], Item]:
    return {item.chain.key: item for pair in pairs() for item in pair}


def known(item: Item) -> Item:
    """The shipped item that this is, unless it was given another label or another twin."""
    ours = _by_chain().get(item.chain.key)
    return ours if ours and item.label in (None, ours.label) and item.twin in (None, ours.twin) else item


@dataclass(frozen=True)
class Scored:
    """A pair's premises under one model. Each premise is scored alone, so that one falsehood cannot excuse another."""

    model: str
    factual: tuple[Tokens, ...]
    counterfactual: tuple[Tokens, ...]

    @property
    def fall(self) -> float:
        """In nats. Above zero where the counterfactual premises are the less likely."""
        return round(total(self.factual) - total(self.counterfactual), 2)


def total(premises: Sequence[Tokens]) -> float:
    return sum(token.logprob or 0 for tokens in premises for token in tokens)


@lru_cache(maxsize=8)
def _rows(path: Path, _changed: int) -> dict[str, dict[str, Any]]:
    return {row["text"]: row for row in map(json.loads, path.read_bytes().splitlines())}


def _scores(folder: Path, scoring: Scoring) -> dict[str, dict[str, Any]]:
    path = folder / f"{scoring}.jsonl"
    try:
        return _rows(path, path.stat().st_mtime_ns) if path.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise SnowlabError(f"{path} is damaged. Delete it, and score the items again.") from None


def scorer(scoring: Scoring) -> str | None:
    """The model behind the shipped figures. Another model's fall is on another scale."""
    return next((str(row["model"]) for row in _scores(FOLDER, scoring).values()), None)


def scored(item: Item, scoring: Scoring) -> Scored | None:
    """The figures of scripts/score_counterfactuals.py, where all four premises of the pair have them."""
    held, (false, true) = _scores(FOLDER if item.shipped else approved.folder(), scoring), item.pair
    if not false or not true or not all(premise in held for premise in (*false.premises, *true.premises)):
        return None
    factual, counterfactual = (
        tuple(tuple(Token(text=text, logprob=p) for text, p in held[premise]["tokens"]) for premise in chain.premises)
        for chain in (true, false)
    )
    return Scored(held[true.premises[0]]["model"], factual, counterfactual)
