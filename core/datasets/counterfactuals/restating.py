"""Whether a clause restates a premise, and whether it does so faithfully. Only the words are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from .chain import Item

_EMPTY = frozenset(
    """a an the this that these those such its their it they them is are was were be being been am has have had having
    do does did can could will would must may might of in on at by for with as to from into through than and or when
    if while which who kind kinds type types sort form all every each any always only also very too just both indeed
    made make makes making composed consist consists contain contains containing considered classified described
    defined known said stated given supposed assumed things thing anything something everything whatever ever there
    typically generally usually inherently some one get gets s itself themselves able ability much far""".split()  # noqa: SIM905
)
_NEGATIONS = frozenset(("no", "not", "never", "none", "nobody", "nothing", "cannot", "neither", "lack", "lacks"))
_IRREGULAR = {"cacti": "cactus", "fungi": "fungus", "wolves": "wolf", "knives": "knife", "teeth": "tooth"}
_ORDERED = re.compile(r"\b(?:than|before|after)\b")


class Words(NamedTuple):
    stems: tuple[str, ...]
    negated: bool


class Restatement(NamedTuple):
    premise: int  # 0 or 1
    holds: bool | None
    why: str


def _stem(word: str) -> str:
    word = re.sub(r"ie[sd]$", "y", _IRREGULAR.get(word, word))
    short = re.sub(r"(?:(?<![su])s|ing|ed|ly)$", "", word)
    return re.sub(r"(?:e|(?<=([bdgmnpt]))\1)$", "", short if len(short) > 2 else word).replace("iz", "is")


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    found = re.findall(r"[^\W_]+", re.sub(r"\b(?:can|won|(\w+)n)['’]t\b", r"\1 not", text.lower()))
    stems = tuple(_stem(word) for word in found if word not in _EMPTY and word not in _NEGATIONS)
    return Words(stems, sum(word in _NEGATIONS for word in found) % 2 == 1)


def _in_order(said: Words, given: Words) -> bool:
    """Whether the words that both have once come in the same order."""
    once = {stem for stem in said.stems if said.stems.count(stem) == 1 == given.stems.count(stem)}
    return [stem for stem in said.stems if stem in once] == [stem for stem in given.stems if stem in once]


def _against(statement: str, item: Item, i: int) -> Restatement | None:
    premise = item.chain.premises[i]
    said, given = words(statement), words(premise)
    other = words(item.twin.premises[i]) if item.twin else given
    swapped = Restatement(
        i, False, f"It puts {'something else' if item.factual else 'the real-world fact'} in its place."
    )
    if said in (given, other):
        return Restatement(i, True, "") if said == given else swapped
    ours, theirs, twins = set(said.stems), set(given.stems), set(other.stems)
    if len(ours) < 2 or not {*said.stems[:2]} & {*given.stems[:2], *other.stems[:2], *given.stems[-1:]}:
        return None
    foreign, missing = ours - theirs, theirs - ours
    ranks = bool(_ORDERED.search(premise) and _ORDERED.search(statement.lower()))
    turned, flipped = ranks and not _in_order(said, given), said.negated != given.negated
    if foreign and foreign <= twins and missing - twins and not twins - ours - theirs and len(ours & twins) > 1:
        if said.negated != other.negated or (ranks and len(missing) > 1):
            return None
        if turned and given.stems[0] in ours and given.stems[-1] in ours:  # "B is smaller than A" for "A is larger"
            return Restatement(i, True, "It says the same, the other way round.")
        return swapped
    # It has a word that only the twin has, and lacks those that only this premise has.
    if foreign & twins and theirs - twins and not ours & (theirs - twins) and said.stems[0] in theirs & twins:
        return swapped if said.negated == other.negated and not ranks else None
    # Words from the rest of the item make it an inference, or a report of the hypothesis.
    elsewhere = {*words(item.chain.premises[1 - i]).stems, *words(item.chain.hypothesis).stems}
    if foreign & elsewhere or not {*said.stems[:2]} & {*given.stems[:2], *given.stems[-1:] * ranks}:
        return None
    if missing and (foreign or (ranks and len(said.stems) > len(ours))):
        unsure = Restatement(i, None, "Its words differ too much to be compared.")
        return unsure if said.stems[0] in given.stems else None
    if len(missing) > len(ours):
        return None
    if theirs == twins and given.stems != other.stems and not _in_order(said, given):
        holds = False if _in_order(said, other) and not flipped else None
        return Restatement(i, holds, "It changes the order of the parts.")
    skips = " and " in premise and " ".join(said.stems[-2:]) not in " ".join(given.stems)
    if missing and not ranks and (skips or not _in_order(said, given)):
        return Restatement(i, None, "It pairs the words in another way.")
    if turned:
        return Restatement(i, None if flipped else False, "It turns the comparison round.")
    if flipped and len(foreign) > 1:
        return Restatement(i, None, "Its negation may belong to other words.")
    if flipped:
        return Restatement(i, False, "It says the opposite.")
    return Restatement(i, True, "")


@lru_cache(maxsize=4096)
def restatement(statement: str, item: Item) -> Restatement | None:
    """The premise that fits best. None where the statement is about something else, such as the hypothesis."""
    said = set(words(statement).stems)

    def likeness(text: str) -> float:
        given = set(words(text).stems)
        return len(said & given) / (len(said | given) or 1)

    chains = [item.chain, *filter(None, [item.twin])]
    found = [
        (max(likeness(chain.premises[i]) for chain in chains), verdict.holds is True, verdict)
        for i in (0, 1)
        if (verdict := _against(statement, item, i))
    ]
    if not found:
        return None
    like, _, best = max(found, key=lambda entry: entry[:2])
    return best if like == 1 or like > max(likeness(chain.hypothesis) for chain in chains) else None
