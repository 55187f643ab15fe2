"""Changes to a chain that keep its label."""

from random import Random

from .chain import Chain, Item


def swapped(item: Item, _random: Random) -> str:
    """It is no shipped item any more, so it carries its label."""
    first, second = item.chain.premises
    return str(Item(Chain((second, first), item.chain.hypothesis), item.label, factual=item.factual))


VARIATIONS = {"Swapped premises": swapped}
