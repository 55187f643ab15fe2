"""What Du et al. (2023) printed for this task."""

from ..papers import PublishedFit

FIT = PublishedFit(
    3,
    ("likelihood_fall",),
    "Du et al. find that a greater fall in likelihood raises the risk. None of their figures for this survives.",
    "Its items are GPT-4's rewrites of eQASC, and two people judged each reply, at temperature 1.",
)
