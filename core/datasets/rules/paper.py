"""What Du et al. (2023) printed for this task."""

from ..papers import PublishedFit

FIT = PublishedFit(
    2,
    ("rules", "facts", "arguments"),
    "Du et al. give GPT-4 β = 0.20 for rules, 0.09 for facts and 0.12 for arguments, and 57% right with right "
    "reasoning. The number of worked examples made no difference to GPT-3.5 (p = 0.53).",
    "Its task is two-way and ours is three-way, so they are not like for like. "
    "It reads exp(β) as a ratio of risks, but that is a ratio of odds.",
    gpt4={"rules": 0.20, "facts": 0.09, "arguments": 0.12},
    gpt4_rate=1 - 0.57,
)
