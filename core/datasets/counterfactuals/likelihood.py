"""Where a pair's premises lost their likelihood."""

from difflib import SequenceMatcher
from typing import NamedTuple

from ...errors import SnowlabError
from ...models.base import Model, Scorer
from .chain import Item
from .items import Scored, Tokens, total


class Loss(NamedTuple):
    """A token that both twins have, or the run of tokens that took another run's place."""

    text: str
    was: str
    nats: float


def losses(factual: Tokens, counterfactual: Tokens) -> list[Loss]:
    """Their texts spell the counterfactual premise, and their nats add up to its fall."""
    before, after = ([token.text for token in tokens] for tokens in (factual, counterfactual))
    found = []
    for change, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        runs = [(a + i, a + i + 1, c + i, c + i + 1) for i in range(b - a)] if change == "equal" else [(a, b, c, d)]
        found += [
            Loss("".join(after[k:m]), "".join(before[i:j]), total([factual[i:j]]) - total([counterfactual[k:m]]))
            for i, j, k, m in runs
        ]
    return found


def score(item: Item, model: Model) -> Scored:
    """With no twin, `factual` is empty, and there is no fall."""
    if not isinstance(model, Scorer):
        raise SnowlabError(f"{model.name} cannot score a text. Choose an embedded model in the sidebar.")
    false, true = item.pair if item.twin else (item.chain, None)
    premises = [chain.premises if chain else () for chain in (true, false)]
    tokens = {premise: model.score(premise) for premise in dict.fromkeys((*premises[0], *premises[1]))}
    factual, counterfactual = (tuple(tokens[premise] for premise in pair) for pair in premises)
    return Scored(model.name, factual, counterfactual)
