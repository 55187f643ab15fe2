"""What Du et al. (2023) printed for this task."""

from ..papers import PublishedFit

FIT = PublishedFit(
    1,
    ("frequency", "article_length"),
    "Du et al. find that rarer and more complex terms raise the risk. GPT-4 hallucinated on 19.5% of tail terms.",
    "Its terms come from WikiText and two people judged each reply, at temperature 1. "
    "It gives the tail as 30% in one place and 10% in another.",
    log=True,
    gpt4_rate=0.195,
)
