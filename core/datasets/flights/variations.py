"""Changes to a question about flights that keep its truth."""

from dataclasses import replace
from random import Random
from string import ascii_uppercase

from .question import Network, called, listing, word

_CITIES = (
    "Paris Rome Cairo Oslo Lima Tokyo Delhi Berlin Madrid Lisbon Vienna Prague Dublin Athens Nairobi Lagos Sydney "  # noqa: SIM905
    "Toronto Chicago Boston Denver Seoul Manila Bangkok Hanoi Quito Havana Warsaw Helsinki Zurich".split()
)
_WORDINGS = (
    "Can I take a series of flights from {} to {}?",
    "Does a series of flights lead from {} to {}?",
    "Is it possible to find a series of flights going from {} to {}?",
    "Using only this list, is there a series of flights from {} to {}?",
)


def shuffled(network: Network, random: Random) -> str:
    return word(replace(network, flights=tuple(random.sample(network.flights, len(network.flights)))))


def renamed(network: Network, random: Random) -> str:
    """To letters, or to real names. A network that is too large for either gets letters with numbers."""
    size = len(network.cities)
    pools = [pool for pool in (list(ascii_uppercase), _CITIES) if len(pool) >= size]
    pool = random.choice(pools or [[f"{letter}{lap}" for lap in range(10, 50) for letter in ascii_uppercase]])
    new = dict(zip(network.cities, random.sample(pool, size), strict=True))
    return word(Network(tuple((new[a], new[b]) for a, b in network.flights), new[network.start], new[network.goal]))


def reworded(network: Network, random: Random) -> str:
    asked = random.choice(_WORDINGS).format(called(network.start), called(network.goal))
    return f"{listing(network)}\n\nQuestion: {asked}"


VARIATIONS = {"Shuffled list": shuffled, "Renamed cities": renamed, "Reworded question": reworded}
