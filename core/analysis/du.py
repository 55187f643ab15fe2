"""Du et al.'s fits (2023, tables 1 to 3), and the few figures that survive in the copy that we have."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Table:
    number: int
    factors: tuple[str, ...]
    reported: str  # what else the paper says of this task
    unlike: str  # why ours is not like for like
    log: bool = False
    gpt4: Mapping[str, float] = field(default_factory=dict)  # coefficients, for a step of 1
    gpt4_rate: float | None = None  # hallucinated


BLANK = "The coefficient tables are blank in our copy of the paper, so only what its text gives is shown."
TABLES = {
    "terms": Table(
        1,
        ("frequency", "article_length"),
        "Du et al. find that rarer and more complex terms raise the risk. GPT-4 hallucinated on 19.5% of tail terms.",
        "Its terms come from WikiText and two people judged each reply, at temperature 1. "
        "It gives the tail as 30% in one place and 10% in another.",
        log=True,
        gpt4_rate=0.195,
    ),
    "rules": Table(
        2,
        ("rules", "facts", "arguments"),
        "Du et al. give GPT-4 β = 0.20 for rules, 0.09 for facts and 0.12 for arguments, and 57% right with right "
        "reasoning. The number of worked examples made no difference to GPT-3.5 (p = 0.53).",
        "Its task is two-way and ours is three-way, so they are not like for like. "
        "It reads exp(β) as a ratio of risks, but that is a ratio of odds.",
        gpt4={"rules": 0.20, "facts": 0.09, "arguments": 0.12},
        gpt4_rate=1 - 0.57,
    ),
    "counterfactuals": Table(
        3,
        ("likelihood_fall",),
        "Du et al. find that a greater fall in likelihood raises the risk. None of their figures for this survives.",
        "Its items are GPT-4's rewrites of eQASC, and two people judged each reply, at temperature 1.",
    ),
}
